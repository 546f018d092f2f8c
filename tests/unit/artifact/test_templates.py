"""JSX, Lit, Vue and Svelte as markup."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_files, write_suite

import htmleval
from htmleval.artifact import Shape, from_text
from htmleval.artifact.script.values import HOLE

NO_BARE_IMAGE = {"selector": "img:not([alt])", "count": 0}
SAME_IMAGE = {
    "jsx": 'export default () => (\n  <p>é <img src="a" /></p>);',
    "tsx": 'export const A = <T,>(a: T) =>\n  <p>é <img src="a" /></p>;',
    "js": 'const a = html`\n  <p>é <img src="a"></p>`;',
    "ts": 'const a = <number>b, c = html`\n  <p>é <img src="a"></p>`;',
    "vue": '<template>\n  <p>é <img src="a"></p></template>',
    "svelte": '{#if a}\n  <p>é <img src="a"></p>{/if}',
}


def markup(code, name="a.tsx"):
    return from_text(code, Shape(), name, name).documents[0].tree.root.inner_html.replace(HOLE, "?").strip()


@pytest.mark.parametrize(
    ("code", "html"),
    [
        ('<label className="a" htmlFor="b" key="c" />', '<label class="a" for="b"></label>'),
        ("<p>Fish & chips &lt;{'&lt;'}{/* <b /> */}</p>", "<p>Fish &amp; chips &lt;&amp;lt;</p>"),
        ("<p>Sign\n <b>in</b> now{' '}\n</p>", "<p>Sign<b>in</b> now </p>"),
        ("<><p><div /></p><tr><td /></tr></>", "<p><div></div></p><tr><td></td></tr>"),
        ("<input disabled={false} aria-hidden aria-busy={false} />", '<input aria-hidden="true" aria-busy="false">'),
        ("<p className={cn('a', x && 'b', {c: y}, z)} />", '<p class="a b c ?"></p>'),
        ("<p style={{marginTop: 4, zIndex: 2}} />", '<p style="margin-top: 4px; z-index: 2"></p>'),
        ("<p hidden={a} style={a && {display: 'none'}} />", '<p style="display: ?"></p>'),
        ("const a = 'Hi'; <p>{a}{b}{c ? 'Y' : 'N'}</p>", "<p>Hi?Y N</p>"),
        ("const a = 'Hi'; (a) => <p>{a}</p>", "<p>?</p>"),
        ("const all = [{t: 'A'}, {t: 'B'}]; all.map(({t}) => <p>{t}</p>)", "<p>A B</p>"),
        ("const a = b, b = a; <p>{a}</p>", "<p>?</p>"),
        ("<Card icon={<img />}>{a && <b />}</Card>", '<card? icon="?"><img><b></b></card?>'),
        ("html`<a ?inert=${false} @click=${() => 1 > 2}>${html`<b/>`}</a>`", '<a @click="?"><b></b></a>'),
    ],
)
def test_what_a_script_reads_as(code, html):
    assert markup(code) == html


def test_what_single_file_components_read_as():
    vue = """<template><Table class="a" :class="{b: c}"><tr><td>{{ a < 1 ? "x" : y }}</td></tr></Table></template>"""
    assert markup(vue, "a.vue") == '<table? class="a b" :class="{b: c}"><tr><td>x ?</td></tr></table?>'
    assert markup("<img {alt} class:a on:load={() => a > 1}>", "a.svelte") == (
        '<img alt="?" class:a="" class="a" on:load="?">'
    )


@pytest.mark.parametrize("language", SAME_IMAGE)
@pytest.mark.parametrize("needs_a_page", [False, True])
def test_a_ban_finds_the_true_place_in_a_file_a_folder_and_a_reply(tmp_path, language, needs_a_page):
    code = SAME_IMAGE[language]
    suite = htmleval.load_suite(write_suite(tmp_path, NO_BARE_IMAGE, *[{"selector": "p"}] * needs_a_page))
    folder = write_files(tmp_path / "app", {"index.html": "<div id=root></div>", f"src/App.{language}": code})
    verdicts = [
        suite.grade_text("e", code.replace("\n", "\r\n"), f"App.{language}"),
        suite.grade("e", folder),
        suite.grade_text("e", f"Here it is.\n\n```{language}\n{code}\n```\n"),
    ]
    places = [(place.line, place.column) for verdict in verdicts for place in verdict.rules[0].evidence]
    assert places == [(2, 8), (2, 8), (5, 8)]


@pytest.mark.parametrize("end", ["", "Docs</p>;", "Docs > more</a></p>;"])
def test_a_ban_sees_the_tags_of_broken_code(graded, end):
    assert not graded({"selector": "a[target]", "count": 0}, f'const a = <p><a target="b">{end}', "a.jsx").passed


@pytest.mark.parametrize("reply", ["{}", "Here:\n```\n{}\n```", "Here:\n```react\n{}\n```"])
def test_a_component_with_no_label_or_no_fence(graded, reply):
    text = reply.format('import { Button } from "kit";\nexport default () => <Button><img /></Button>;')
    assert graded({"component": "Button", "from": "kit"}, text, None).passed
    assert not graded(NO_BARE_IMAGE, text, None).passed


def test_a_page_with_jsx_in_a_script(graded):
    page = '<div id="root"></div>\n<script type="text/babel">const A = () => <p>Hello <img /></p></script>'
    assert graded(NO_BARE_IMAGE, page).rules[0].evidence[0].line == 2
    assert graded({"text": "Hello"}, page).passed


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"selector": "button"}, "fail"),
        ({"selector": "button", "count": 0}, "pass"),
        ({"selector": "form > Button[size=lg]", "hasText": "Save"}, "pass"),
        ({"selector": "Form"}, "fail"),
        ({"selector": "Modal\\.Header"}, "pass"),
        ({"xpath": "//form/Button"}, "pass"),
        ({"xpath": "//button"}, "fail"),
        ({"component": "Button"}, "pass"),
        ({"component": "button"}, "fail"),
        ({"component": "Form"}, "fail"),
        ({"component": "kit-form"}, "pass"),
        ({"attribute": 'class="kit-form"'}, "pass"),
        ({"pattern": 'class="kit-form"'}, "pass"),
        ({"text": "Save now"}, "pass"),
        ({"text": "kit-form"}, "fail"),
        ({"text": "Email"}, "pass"),
        ({"forbidden": "className", "in": "text"}, "pass"),
    ],
)
def test_a_component_is_not_the_element_of_that_name(graded, rule, status):
    code = '<form className="kit-form"><Modal.Header title="Email" /><Button size="lg">Save <b>now</b></Button></form>'
    assert graded(rule, code, "a.jsx").status == status


@pytest.mark.parametrize(
    ("files", "status"),
    [
        ({"a.tsx": 'import { Modal } from "kit"; <Modal />'}, "pass"),
        ({"a.tsx": 'import { Modal as M } from "kit"; <M />'}, "pass"),
        ({"a.tsx": 'import * as K from "kit"; const { Modal: M } = K, N = M; <N />'}, "pass"),
        ({"a.tsx": 'import * as K from "kit"; <K.Modal />'}, "pass"),
        ({"a.tsx": 'import M from "kit/Modal"; <M />'}, "pass"),
        ({"a.js": 'const { Modal } = require("kit"); <Modal />'}, "pass"),
        ({"a.tsx": 'import { M } from "./ui"; <M />', "ui/index.ts": 'export { Modal as M } from "kit"'}, "pass"),
        ({"a.tsx": 'import { Modal } from "@/ui"; <Modal />', "src/ui.ts": 'export * from "kit"'}, "pass"),
        ({"a.vue": '<script setup>import { Modal as AB } from "kit"</script><template><AB /></template>'}, "pass"),
        ({"a.tsx": 'import { Drawer as Modal } from "kit"; <Modal />'}, "fail"),
        ({"a.tsx": 'import Modal from "kit/Drawer"; <Modal />'}, "fail"),
        ({"a.tsx": 'import { Modal } from "kit-lookalike"; <Modal />'}, "fail"),
        ({"a.tsx": 'import { Modal } from "kit"; <div />'}, "fail"),
        ({"a.tsx": 'import { Modal } from "kit"; function A() { const Modal = Mine; return <Modal /> }'}, "fail"),
        ({"a.tsx": 'import { Modal } from "./a"; export * from "./a"; <Modal />'}, "fail"),
        ({"a.tsx": 'const Modal = () => <div className="Modal" />; <Modal />'}, "fail"),
    ],
)
def test_component_follows_imports(tmp_path, files, status):
    suite = htmleval.load_suite(write_suite(tmp_path, {"component": "Modal", "from": "kit"}))
    assert suite.grade("e", write_files(tmp_path / "app", files)).status == status


def test_a_look_alike_is_named(graded):
    verdict = graded({"component": "Modal", "from": "kit"}, 'import { Modal } from "other";\n<Modal />', "a.jsx")
    assert "this <Modal> is Modal of other, line 2" in verdict.rules[0].message


def test_nesting_without_end_is_a_clear_error(graded):
    with pytest.raises(htmleval.CandidateError, match="nest"):
        graded(NO_BARE_IMAGE, "<p>" * 3000 + "</p>" * 3000, "a.jsx")


FRAGMENTS = (
    "< > </ /> <p <A.B </p> <img { } {... ${ ` html` css` \" ' = className= style= :class= class: v-for= {{ }} {#if a} "
    "{/if} ( ) [ ] , : ; ? && => a.map( cva( const import from \\u{ é \n <template> <style> <script> /* --x var( #fff"
).split(" ")


@given(st.lists(st.sampled_from([*FRAGMENTS, " "]), max_size=30).map("".join), st.sampled_from(list(SAME_IMAGE)))
def test_broken_code_is_read_without_a_crash_and_places_stay_inside_it(code, language):
    from htmleval.kits import uses

    document = from_text(f"x\n{code}", Shape(), "a", f"a.{language}").documents[0]
    sheets = list(uses.sheets(document))
    classes = list(uses.classes(document, sheets))
    for use in [*uses.tags(document), *classes, *uses.variables(document, sheets, classes)]:
        assert use.place("").line <= code.count("\n") + 2


def test_grading_plain_html_imports_none_of_this(tmp_path):
    rules = [{"component": "card"}, {"selector": "p"}, {"text": "Bye"}, {"attribute": "lang"}, {"named": "a"}]
    write_suite(tmp_path, *rules, {"forbidden": "table"}, {"complete": True})
    program = (
        "import sys, htmleval\n"
        "htmleval.load_suite('prompts.json').grade_text('e', '<p>Hi<script>a.b = `</p>`</script>', 'a.html')\n"
        "print(*sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True, check=True)
    ours = [name for name in done.stdout.split() if name.startswith(("htmleval.kits", "tree_sitter"))]
    ours += [name for name in done.stdout.split() if name.startswith("htmleval.artifact.templates.")]
    assert "htmleval.rules.kinds.selector" in done.stdout
    assert ours == ["htmleval.artifact.templates.template"]
