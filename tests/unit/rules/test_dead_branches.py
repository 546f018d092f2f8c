"""In Vue, Svelte and Astro, a branch that a constant condition never takes is no part of the page."""

import pytest

BOX = "<dialog open>Hi</dialog>"
OFF = "<script setup>const on = false</script>"


def vue(markup, script=""):
    return "a.vue", f"{script}<template><main>{markup}</main></template>"


def svelte(markup, script=""):
    return "a.svelte", f"<script>{script}</script><main>{markup}</main>"


DEAD = [
    vue('<dialog v-if="false" open>Hi</dialog>'),
    vue(f'<div v-if="a && 0"><div><br><b /></div>{{{{ a <b ? 1 : 2 }}}}{BOX}</div>'),
    vue(f'<template v-if="false || null"><template v-if="a"><p /></template>{BOX}</template>'),
    vue(f'<p v-if="a" /><div v-else-if="!true">{BOX}</div>'),
    vue(f'<p v-if="true"><b v-if="a" /></p> <!-- or --> <div v-else>{BOX}</div>'),
    vue(f'<p v-if="a" /><img v-else-if="1"><p v-else-if="b" /><div v-else>{BOX}</div>'),
    vue(f'<div v-if="on">{BOX}</div>', OFF),
    vue('<p v-if="false">{{ words }}</p><p>{{ a }}</p>', "<script setup>const words = 'Hi'</script>"),
    vue("{{ false && 'Hi' }}"),
    svelte(f"{{#if false}}{BOX}{{/if}}"),
    svelte(f"{{#if false}}{{#if a}}<p />{{:else}}<p />{{/if}}{BOX}{{/if}}"),
    svelte(f"{{#if a}}<p />{{:else if false}}{BOX}{{:else}}<p />{{/if}}"),
    svelte(f"{{#if a || true}}<p />{{:else}}{BOX}{{/if}}"),
    svelte(f"{{#if !on}}{BOX}{{/if}}", "const on = true as boolean"),
    ("a.astro", f"---\nconst on = false\n---\n<main>{{on && {BOX}}}</main>"),
    ("a.jsx", "<main>{true ? 'Bye' : 'Hi'}</main>"),
]
LIVE = [
    vue(f'<p v-if="false" />{BOX}'),
    vue(f'<img v-if="false"><div v-else>{BOX}</div>'),
    vue(f'<p v-if="true" /><p v-if="a" /><div v-else>{BOX}</div>'),
    vue(f'<div v-if="a"><p v-if="true" /></div><div v-else>{BOX}</div>'),
    vue(f'<div v-if="false || a">{BOX}</div>'),
    vue(f'<div v-pre><div v-if="false">{BOX}</div></div>'),
    vue(f'<div v-if="on">{BOX}</div>', "<script setup>const on = ref(false)</script>"),
    vue(f'<div v-if="on">{BOX}</div>', "<script>const on = false; export default {data: () => ({on})}</script>"),
    vue(f'<div v-for="on in flags"><div v-if="on">{BOX}</div></div>', OFF),
    vue(f'<Menu #default="{{ on }}"><div v-if="on">{BOX}</div></Menu>', OFF),
    svelte(f"{{#if false}}<p />{{:else}}{BOX}{{/if}}"),
    svelte(f"{{#if true}}{{#each a as b}}<p />{{:else}}{BOX}{{/each}}{{/if}}"),
    svelte(f"{{#if on}}{BOX}{{/if}}", "let on = false"),
    svelte(f"{{#each flags as on}}{{#if on}}{BOX}{{/if}}{{/each}}", "const on = false"),
    svelte(f"<Menu let:on>{{#if on}}{BOX}{{/if}}</Menu>", "const on = false"),
    svelte(f"<!-- {{#if false}} -->{BOX}<!-- {{/if}} -->"),
]


@pytest.mark.parametrize(("name", "code"), DEAD)
def test_a_dead_branch_meets_no_demand_and_breaks_no_ban(graded, name, code):
    rules = [{"selector": "dialog"}, {"text": "Hi"}, {"selector": "dialog", "count": 0}, {"selector": "main"}]
    assert [graded(rule, code, name).status for rule in rules] == ["fail", "fail", "pass", "pass"]


@pytest.mark.parametrize(("name", "code"), LIVE)
def test_a_branch_that_may_be_taken_counts(graded, name, code):
    assert graded({"selector": "main dialog", "hasText": "Hi"}, code, name).status == "pass"


@pytest.mark.parametrize(("condition", "status"), [("false", "fail"), ("on", "fail"), ("!on", "pass"), ("a", "pass")])
def test_v_show_hides_an_element_and_leaves_it_in_the_page(graded, condition, status):
    name, code = vue(f'<p v-show="{condition}" style="display: flex"><button>Hi</button></p>', OFF)
    rules = [{"role": "button"}, {"text": "Hi"}, {"selector": "button", "count": 0}]
    assert [graded(rule, code, name).status for rule in rules] == [status, status, "fail"]


def test_what_follows_a_dead_branch_keeps_its_place(graded):
    name, code = vue('<p v-if="false">\n\n</p>\n  <img>')
    (place,) = graded({"named": "img"}, code, name).rules[0].evidence
    assert (place.line, place.column) == (4, 3)
