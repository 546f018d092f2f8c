"""What a Vue, Svelte or Astro template takes from its script, under the tokens and vocabulary rules."""

import pytest

TOKENS = {"tokens": {"literalColors": False, "literalLengths": ["padding*"]}}


def component(language, script, markup):
    if language == "vue":
        return f"<script setup>\n{script}\n</script>\n<template>{markup}</template>"
    return f"<script>\n{script}\n</script>\n{markup}" if language == "svelte" else f"---\n{script}\n---\n{markup}"


@pytest.mark.parametrize(
    ("language", "script", "markup", "found"),
    [
        ("vue", "const s = {color: '#f00'}", '<p :style="s" />', "#f00"),
        ("vue", "const s = {color: '#f00'}", '<p :style="[s, other]" /><p :style="s" />', "#f00"),
        ("vue", "const c = '#f00'", '<p :style="{color: c}" />', "#f00"),
        ("vue", "const color = 'red'", '<p :style="{color}" />', "red"),
        ("vue", "const n = 13", '<p :style="`padding: ${n}px`" />', "13px"),
        ("vue", "const c = {a: '#f00', b: 'var(--b)'}", '<p :style="{color: c[tone]}" />', "#f00"),
        ("vue", "const c = {a: '#f00', b: 'var(--b)'}", '<p :style="{color: c.b}" />', None),
        ("vue", "const c = ref('#f00')", '<p :style="{color: c}" />', "#f00"),
        ("vue", "const c = ref(); on(() => { c.value = '#f00' })", '<p :style="{color: c}" />', "#f00"),
        ("vue", "const c = ref('#f00'), s = computed(() => ({color: c.value}))", '<p :style="s" />', "#f00"),
        ("vue", "const s = reactive({color: '#f00'})", '<p :style="s" />', "#f00"),
        ("vue", "function look() { return {color: '#f00'} }", '<p :style="look()" />', "#f00"),
        ("vue", "const c = <string>'a', s = {color: '#f00'}", '<p :style="s" />', "#f00"),
        ("vue", "const all = {style: {color: '#f00'}}", '<p v-bind="all" />', "#f00"),
        ("vue", "const color = '#f00'", "<Tag :color />", "#f00"),
        ("vue", "const c = 'red'", '<Tag :color="c" />', None),
        ("vue", "const c = 'white'", '<svg><mask><path :fill="c" /></mask></svg>', None),
        ("vue", "const c = '#f00'", '<a :href="c">{{ c }}</a>', None),
        ("vue", "const c = '#f00'", '<p v-for="c in all" :style="{color: c}" />', None),
        ("vue", "const t = {ink: '#f00'}", '<p v-for="n in t.all" :style="{color: t.ink}" />', "#f00"),
        ("vue", "const c = '#f00'", '<p v-if="false" :style="{color: c}" />', None),
        ("vue", "const c = '#f00'", '<p :style="{color: c" /><p :style="{color: c}" />', "#f00"),
        ("svelte", "const s = 'color: #f00'", "<p style={s}></p>", "#f00"),
        ("svelte", "const style = 'color: #f00'", "<p {style}></p>", "#f00"),
        ("svelte", "let c = 'red'", '<p style="top: 0; color: {c}"></p>', "red"),
        ("svelte", "let c = $state('red')", "<p style:color|important={c}></p>", "red"),
        ("svelte", "const color = $derived(on ? 'red' : ink)", "<p style:color></p>", "red"),
        ("svelte", "const all = {style: 'color: red'}", "<p {...all}></p>", "red"),
        ("svelte", "const c = 'red'", "{#each all as c}<p style:color={c}></p>{/each}", None),
        ("astro", "const s = {color: '#f00'}", "<p style={s}></p>", "#f00"),
    ],
)
def test_a_value_is_found_where_the_script_writes_it(graded, language, script, markup, found):
    evidence = graded(TOKENS, component(language, script, markup), f"a.{language}").rules[0].evidence
    expected = [(found, 2, script.index(found.removesuffix("px")) + 1)] if found else []
    assert [(place.note.split()[2], place.line, place.column) for place in evidence] == expected


@pytest.mark.parametrize(
    ("value", "markup"), [("bg-[#f00]", '<p :class="c" />'), ("#f00", '<svg><path :fill="c" /></svg>')]
)
def test_a_colour_in_a_class_or_a_paint(graded, value, markup):
    (place,) = graded(TOKENS, component("vue", f"const c = '{value}'", markup), "a.vue").rules[0].evidence
    assert place.note == "literal colour #f00"


@pytest.mark.parametrize(
    ("css", "status"),
    [
        ("a { color: v-bind(c) }", "fail"),
        ("a:hover { top: 0; border: 1px solid v-bind('theme.ink') }", "fail"),
        ("a { color: v-bind('theme.token') }", "pass"),
        ("a { animation-name: v-bind(c) }", "pass"),
    ],
)
def test_v_bind_in_css(graded, css, status):
    code = component("vue", "const c = 'red', theme = {ink: '#f00', token: 'var(--a)'}", "<a />")
    assert graded(TOKENS, f"{code}<style>{css}</style>", "a.vue").status == status


@pytest.mark.parametrize(
    ("language", "markup"),
    [
        ("vue", """<p :style="{color: '#f00', top: a}" />"""),
        ("vue", """<Tag :color="on ? '#f00' : a" />"""),
        ("svelte", '<p style="color: #f00; top: {a}"></p>'),
        ("svelte", '<p class="bg-[#f00] {a}"></p>'),
    ],
)
def test_a_literal_beside_a_constant_is_one_finding(graded, language, markup):
    assert len(graded(TOKENS, component(language, "const a = '0'", markup), f"a.{language}").rules[0].evidence) == 1


def test_a_component_in_a_reply_keeps_its_lines(graded):
    code = component("vue", "/* ink */ const c = '#f00'", '<p :style="{color: c}" />')
    (place,) = graded(TOKENS, f"Here:\n\n```vue\n{code}\n```\n", None).rules[0].evidence
    assert (place.line, place.column) == (5, 22)


@pytest.mark.parametrize(
    ("script", "markup", "status"),
    [
        ("const c = 'kit-nope'", '<p :class="c" />', "fail"),
        ("const c = computed(() => ({'kit-card': a === 'kit-nope'}))", '<p :class="c" />', "pass"),
        ("const s = {color: 'var(--mine)', '--mine': ink}", '<p :style="s" />', "pass"),
    ],
)
def test_vocabulary_follows_a_constant(graded, script, markup, status):
    rule, kit = {"vocabulary": {"prefix": "kit-", "from": "kit.css"}}, {"kit.css": ".kit-card {}"}
    assert graded(rule, component("vue", script, markup), "a.vue", files=kit).status == status
