"""The api rule, with a custom-elements manifest."""

import json

import pytest
from support import write_files, write_suite

import htmleval


def typed(name, text, **more):
    return {"name": name, "type": {"text": text}, **more}


DECLARATIONS = [
    {"name": "Base", "attributes": [typed("disabled", "boolean")]},
    {
        "name": "Button",
        "tagName": "kit-button",
        "superclass": {"name": "Base"},
        "attributes": [
            typed("variant", "'brand' | 'neutral' | undefined"),
            typed("size", "Size", parsedType={"text": "| 's'\n | 'l'"}),
            typed("target", "'_blank' | string"),
            typed("delay", "number | 'none'"),
            typed("round", "boolean", deprecated="Use pill."),
        ],
        "members": [typed("withCaret", "boolean"), {"name": "secret", "privacy": "private"}],
        "slots": [{"name": "start"}, {"name": "day-[date]"}],
        "cssParts": [{"name": "label"}, {"name": "base", "deprecated": True}],
        "cssProperties": [{"name": "--old", "deprecated": True}],
        "events": [{"name": "kit-press"}],
    },
    {"name": "Dialog", "tagName": "kit-dialog", "events": [{"name": "kit-hide"}]},
    {"name": "Alert", "deprecated": "Use kit-dialog."},
]
EXPORTS = [{"kind": "custom-element-definition", "name": "kit-alert", "declaration": {"name": "Alert"}}]
MODULES = [{"declarations": DECLARATIONS, "exports": EXPORTS}]
MANIFEST = {"elements.json": json.dumps({"modules": MODULES, "package": {"name": "@a/kit"}})}
WRAPPERS = "import {KitButton, KitDialog} from '@a/kit/dist/react';"
API = {"api": {"from": "elements.json"}}


@pytest.mark.parametrize(
    ("name", "code", "note"),
    [
        ("a.html", "<kit-buton>", "<kit-buton> does not exist (did you mean kit-button?)"),
        ("a.html", "<kit-video>", "<kit-video> does not exist"),
        ("a.html", "<kit-alert>", "<kit-alert> is deprecated (Use kit-dialog)"),
        ("a.html", "<kit-button varient=a>", "<kit-button> has no attribute varient (did you mean variant?)"),
        ("a.html", "<kit-button round>", "the attribute round of <kit-button> is deprecated (Use pill)"),
        ("a.html", "<kit-button variant=bran>", 'variant of <kit-button> cannot be "bran" (did you mean brand?)'),
        ("a.html", "<kit-button size=huge>", 'size of <kit-button> cannot be "huge" (it takes s, l)'),
        ("a.html", "<kit-button delay=1s>", 'delay of <kit-button> cannot be "1s" (it takes none, a number)'),
        ("a.html", "<kit-button disabled=false>", "(any value turns it on, so write it bare or leave it out)"),
        ("a.html", "<kit-button><b slot=prefix>", "<kit-button> has no slot prefix"),
        ("a.html", "<template><kit-button a></template>", "<kit-button> has no attribute a"),
        ("a.html", "<p><style>kit-button::part(lable) {}</style>", "has no part lable (did you mean label?)"),
        ("a.css", ".mine::part(base) {}", "the part base of the design system is deprecated"),
        ("a.css", "a { --old: 1 }", "the custom property --old of <kit-button> is deprecated"),
        ("a.js", "a.addEventListener('kit-pres', b)", "has no event kit-pres (did you mean kit-press?)"),
        ("a.js", "a.innerHTML = `<kit-button size='m'>${b}</kit-button>`", 'cannot be "m" (it takes s, l)'),
        ("a.js", "html`<kit-button @kit-hide=${a}></kit-button>`", "<kit-button> has no event kit-hide"),
        ("a.js", "html`<kit-button .secret=${a}></kit-button>`", "<kit-button> has no property secret"),
        ("a.jsx", "const b = {size: 'm'}; <kit-button {...b} />", 'cannot be "m" (it takes s, l)'),
        ("a.jsx", "<kit-button size={a ? 's' : 'm'} {...b} />", 'cannot be "m" (it takes s, l)'),
        ("a.vue", """<template><kit-button :size="'m'" /></template>""", 'cannot be "m" (it takes s, l)'),
        ("a.vue", '<script setup>const a = {size: "m"}</script><kit-button v-bind="a" />', "(it takes s, l)"),
        ("a.svelte", "<script>const size = 'm'</script><kit-button {size} />", "(it takes s, l)"),
        ("a.jsx", WRAPPERS + "<KitButton size='m' />", 'size of <kit-button> cannot be "m" (it takes s, l)'),
        ("a.js", WRAPPERS + "createElement(KitButton, {withCarat: true})", "has no attribute withcarat"),
        ("a.jsx", WRAPPERS + "<KitButton><b slot='prefix' /></KitButton>", "<kit-button> has no slot prefix"),
        ("a.jsx", WRAPPERS + "<KitButton onKitPres={a} />", "has no event kit-pres (did you mean kit-press?)"),
        ("a.jsx", WRAPPERS + "<KitDialog onKitPress={a}><KitButton /></KitDialog>", "has no event kit-press"),
        ("a.jsx", "import B from '@a/kit/dist/react/button/index.js'; <B size='m' />", "(it takes s, l)"),
        ("a.jsx", "import B from 'https://cdn.test/@a/kit@2/react/button.js'; <B size='m' />", "(it takes s, l)"),
        ("a.jsx", "import * as K from '@a/kit/react'; <K.KitAlert />", "<kit-alert> is deprecated (Use kit-dialog)"),
        ("a.jsx", "import {KitVideo as V} from '@a/kit/react'; <V />", "<kit-video> does not exist"),
        ("a.jsx", "import KitVideo from '@a/kit/react/video/index.js'; <KitVideo />", "<kit-video> does not exist"),
        ("a.svelte", "<kit-button on:old-press={a} />", "<kit-button> has no event old-press"),
    ],
)
def test_each_mistake_has_its_line_and_its_words(graded, name, code, note):
    (place,) = graded(API, f"\n{code}", name, files=MANIFEST).rules[0].evidence
    assert place.line == 2
    assert place.note.endswith(note)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.html", "<kit-button variant=brand disabled target=a delay=-1.5 id=a aria-busy data-b onclick=c() x-show>"),
        ("a.html", '<kit-button size="{{ a }}"><b slot=start></b><b slot=day-1></b><p><b slot=other>'),
        ("a.html", "<kit-own a></kit-own><my-own b></my-own><script>customElements.define('kit-own', A)</script>"),
        ("a.html", "<p><style>kit-button.a::part(label):hover, my-own::part(b) {}</style>"),
        ("a.js", "html`<kit-dialog @kit-press=${a}><kit-button .withCaret=${b} ?disabled=${c}/></kit-dialog>`"),
        ("a.js", "a.addEventListener('kit-mine', b); a.dispatchEvent(new CustomEvent('kit-mine'))"),
        ("a.jsx", "<kit-button className='a' size={b} disabled={false} withCaret onClick={c} ref={d} />"),
        ("a.jsx", WRAPPERS + "<KitButton className='a' size={b} withCaret onClick={c} onKitPress={d} {...e} />"),
        ("a.jsx", "import {Provider} from '@a/kit/react'; <Provider a />"),
        ("a.jsx", "const KitButton = (props) => <p />; <KitButton size='m' />"),
        ("a.vue", '<script setup>const a = "m"</script><kit-button v-for="a in b" :size="a" />'),
        ("a.vue", '<template><kit-button v-if="a" :size="b" :key="c" @click.stop="d" /></template>'),
    ],
)
def test_right_uses(graded, name, code):
    assert graded(API, code, name, files=MANIFEST).rules[0].evidence == ()


def test_a_namesake_from_another_package_is_left_out_with_a_note(graded):
    verdict = graded(API, "import {KitButton} from '@a/kit-icons'; <KitButton size={20} />", "a.jsx", files=MANIFEST)
    assert verdict.passed
    assert verdict.notes == ("a.jsx: <KitButton> was not checked, since @a/kit-icons is not the manifest's package",)


def test_a_manifest_is_of_the_package_that_it_lies_in(graded):
    files = {"kit/package.json": '{"name": "@a/kit"}', "kit/dist/a.json": json.dumps({"modules": MODULES})}
    code = WRAPPERS + "<KitButton size='m' />"
    assert graded({"api": {"from": "kit/dist/a.json"}}, code, "a.jsx", files=files).status == "fail"


@pytest.mark.parametrize(
    ("exported", "used", "is_wrong"),
    [
        ("export const a = {size: 'm'}", "{...a}", True),
        ("export const a = {sise: f()} as const", "{...a}", True),
        ("const b = Object.freeze({size: 'm'}); export {b as a}", "size='s' {...a}", True),
        ("export default {size: 'm'}", "{...all.default}", True),
        ("export const a = {big: {size: 'm'}}", "{...a.big}", True),
        ("export const a = {size: 'm'}", "{...{...all.a, id: 'b'}}", True),
        ("import {b} from './index'; export const b2 = {size: 'm'}, a = {...b}; export {b2 as b}", "{...a}", True),
        ("export const a = {size: 's'}", "size='m' {...a}", False),
        ("export const a = {size: 'm'}", "{...a} size='s'", False),
        ("export const a = {size: pick('m'), children: 'A', ...rest}", "{...a}", False),
        ("export const a = make({size: 'm'})", "{...a}", False),
        ("export let a = {size: 'm'}", "{...a}", False),
        ("export const a = {size: ''}; a.size = 's'", "{...a}", False),
        ("export const a = {size: 'm'}", "{...a} onClick={() => delete a.size}", False),
        ("import {a as b} from './index'; export const a = {...b, ...b}", "{...a}", False),
    ],
)
def test_props_that_are_spread_from_another_file(tmp_path, exported, used, is_wrong):
    files = {
        "App.jsx": f"import {{a}} from './lib'; import * as all from './lib/props.js'; <kit-button {used} />",
        "lib/index.js": "export * from './props'",
        "lib/props.ts": f"\n{exported}",
    }
    suite = htmleval.load_suite(write_suite(tmp_path, API, files=MANIFEST))
    (result,) = suite.grade("e", write_files(tmp_path / "answer", files)).rules
    assert result.status == ("fail" if is_wrong else "pass")
    assert [(place.file, place.line) for place in result.evidence] == [("lib/props.ts", 2)] * is_wrong


def test_allow(graded):
    rule = {"api": {"from": "elements.json", "allow": ["round", "track-*"]}}
    assert graded(rule, "<kit-button round track-id=1>", files=MANIFEST).passed


@pytest.mark.parametrize(
    ("api", "text", "said"),
    [
        ({}, "", "Say what the contract is"),
        ({"from": "b.json"}, "", "matches no file"),
        ({"from": "a.json"}, "{", "not valid JSON"),
        ({"from": "a.json"}, '{"modules": [1, {"declarations": 2}]}', "declares no element"),
        ({"package": "kit@1"}, "", "not the name of a package"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_at_load(tmp_path, api, text, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_suite(tmp_path, {"api": api}, files={"a.json": text}))


@pytest.mark.parametrize(
    ("rule", "installed", "said"),
    [
        ({"api": {"package": "kit"}}, [], "npm install kit"),
        ({"api": {"package": "kit"}}, ["kit"], "npm install typescript"),
        ({"api": {"package": "kit"}}, ["kit", "typescript"], "no node on PATH"),
        ({"vocabulary": {"tailwind": "theme.css"}}, [], "npm install tailwindcss"),
        ({"vocabulary": {"tailwind": "theme.css"}}, ["tailwindcss"], "no node on PATH"),
    ],
)
def test_a_missing_tool_is_an_error(graded, monkeypatch, rule, installed, said):
    monkeypatch.setenv("PATH", "")
    files = {"theme.css": "", **{f"node_modules/{name}/package.json": "{}" for name in installed}}
    (result,) = graded(rule, '<p className="flex" />', "a.jsx", files=files).rules
    assert (result.status, said in result.message) == ("error", True)
