"""What is taken for the page, for code and for a comment, in answers as models write them."""

import pytest
from support import cli, write_files, write_suite

import htmleval

PAGE = "<!doctype html><html><body><form method=post><button>Go</button></form></body></html>"
FORM = "<form method=post>\n<button>Go</button>\n</form>"
THE_FORM_ALONE = {
    "all": [
        {"selector": "form[method=post] > button", "count": 1},
        {"selector": "dialog, div, b", "count": 0},
        {"forbidden": "Talk"},
        {"complete": True},
    ]
}
NO_COLOURS = {"tokens": {"literalColors": False}}


@pytest.mark.parametrize("markup", [PAGE, PAGE.replace("><", ">\n<"), FORM])
@pytest.mark.parametrize(
    "reply",
    [
        "Talk:\n\n{}\n\nTalk: I skipped the <dialog> part.",
        "Talk about the <form> you asked for:\n\n{}",
        "Talk.\n{}\nTalk: each <div onclick> is now a <button>, as in <b>this</b>.",
        'Talk: I replaced <div onclick="a()">Save</div>, and added a "<script>" at the end:\n\n{}',
        "Talk: it starts with <!doctype html>, then <html>.\n\n{}\n",
        "Talk:\n<!doctype html>\n<html><div>Talk\n</think>\nTalk:\n{}",
    ],
)
def test_talk_that_mentions_tags_is_not_the_page(graded, reply, markup):
    verdict = graded(THE_FORM_ALONE, reply.format(markup), "a.md")
    assert verdict.passed, verdict.rules[0].message


@pytest.mark.parametrize(
    "reply",
    [
        f"<html><body><div>Old</div></body></html>\nTalk, again:\n{PAGE}",
        f"<dialog> is no good. Talk:\n\n{PAGE}",
        f"{PAGE}\n\nTalk: you could use <dialog>",
        f"Talk:\n<!doctype html>\n<html><div>\n\nTalk, starting over:\n{PAGE}",
        f"Talk with a <script>\n\n{FORM}\n<script>a()</script>",
        f"Talk on **<style>**\n{PAGE}\n<dialog> would be better.",
        f"Talk:\n{PAGE}\nTalk:\n```html\n<link rel=icon href=a.png>\n```",
        f"Talk:\n<html><body><div>Old</div></body></html>\nTalk, again:\n{PAGE}",
        "Talk:\n" + PAGE.replace("<form", "<script>a = '</think></html>'</script><form") + " Talk <b>on</b>",
        f'```html\n{PAGE}\n```\nTalk:\n```html\n<html data-theme="dark">\n```',
        f"```html\n{FORM}\n```\nTalk:\n```\n<project-root>/index.html\n```",
    ],
)
def test_the_page_survives_what_follows_it(graded, reply):
    verdict = graded(THE_FORM_ALONE, reply, "a.md")
    assert verdict.passed, verdict.rules[0].message


@pytest.mark.parametrize(
    "reply",
    [
        f"Here:\n{PAGE}\n<script>eval(a)</script>\nDone.",
        "Here:\n<p>One</p>\n\n<p>\n\nTwo <b>eval</b></p>",
        "Here:\n<p>One</p> and <b>eval</b>",
        "Here:\n<ul><li>One<li>Two</li>\n\nand eval <b>it</b></ul>",
    ],
)
def test_no_part_of_a_bare_page_is_dropped(graded, reply):
    assert graded({"forbidden": "eval"}, reply, "a.md", artifact="html").rules[0].message == "forbidden pattern: eval"


VUE = """<template>
  <!-- <dialog> -->
  <div class="card"><template v-if="a"><img :alt="b"><x-y /></template>{}</div>
</template>
<script>// eval(a)
run()</script>
<style>a {{ color: {} }}</style>"""


@pytest.mark.parametrize(
    ("rule", "name", "text", "status"),
    [
        ({"pattern": r"showModal\("}, "a.md", "A\n```js\n// showModal()\n```", "fail"),
        ({"pattern": "<dialog"}, "a.md", "A\n> ```html\n> <!--\n> <dialog> -->\n> ```", "fail"),
        ({"forbidden": "innerHTML"}, "a.md", "A\n```js\nrun() // no innerHTML\n```", "pass"),
        ({"forbidden": "innerHTML"}, "a.md", "```js\n/* open\n```\nUse innerHTML", "fail"),
        ({"text": "no innerHTML"}, "a.md", "A\n```js\n// no innerHTML\n```", "pass"),
        ({"text": "Done"}, "a.md", "Put it in a <style> tag.\n\nDone.", "pass"),
        ({"text": "Done"}, "a.md", "<script> tags run code.\n\nDone.", "pass"),
        ({"text": "Done"}, "a.md", "A <script>\nDone\n</script> b", "fail"),
        ({"forbidden": "sorry", "in": "text"}, "a.md", "Use the <template> tag. Sorry, no.", "fail"),
        (NO_COLOURS, None, "/* a */\np:hover { color: #fff }", "fail"),
        (NO_COLOURS, None, "@media (width > 1px) { p { color: #fff } }", "fail"),
        (NO_COLOURS, None, "Never write this: p { color: #fff }", "pass"),
        (NO_COLOURS, "a.scss", "$c: #fff;\np { color: $c }", "fail"),
        (NO_COLOURS, "a.less", "@c: #fff;\np { color: @c }", "fail"),
        (NO_COLOURS, "a.css", ":root { --font: Red Hat Display; --sans: Arial Black, sans-serif }", "pass"),
        (NO_COLOURS, "a.css", ":root { --font-color: red }", "fail"),
        (NO_COLOURS, None, '@tailwind base;\n@import url("//a/b@400;700");\n.a {\n  color: #fff;\n', "fail"),
        ({"forbidden": "eval", "in": "js"}, None, "document.on('a', () => {\n  eval(b)\n})\n// done", "fail"),
        ({"pattern": "auth"}, None, "class A {\n  // auth\n}\nexport default A", "fail"),
        ({"text": "Use a.b();"}, None, "- Use `a.b();`\n- Not c => d (ever)", "pass"),
        ({"complete": True}, None, '{"a": [1,\n2,', "fail"),
        ({"complete": True}, "a.ts", "export const a = [\n  { b: '[' },\n", "fail"),
        ({"complete": True}, "a.vue", "<template><p>a</p><a href='", "fail"),
        ({"complete": True}, "a.vue", "<template>\n<p>a</p>\n", "fail"),
        ({"named": "img"}, "a.svelte", "<img {src} {alt} />", "pass"),
        ({"any": [{"component": "p"}, {"pattern": "run"}]}, "a.php", "<?php run();", "pass"),
        ({"forbidden": r"<\?php"}, "a.html", "<p><?php run(); ?></p>", "fail"),
        ({"complete": True}, "a.php", "<p>a</p><?php run();", "pass"),
        ({"selector": "form"}, "a.md", "Sorry. Put it between <form> and </form>.", "fail"),
        ({"selector": "form"}, "a.md", "Here:\n\n<img alt=a>\n\nWrap it in a <form> if you like.", "fail"),
        ({"all": [{"component": "input"}, {"text": "link"}]}, "a.md", "Here:\n<input>\n\nI left out the link.", "fail"),
        ({"named": "button"}, "a.svelte", "<button on:click={() => { n++ }}><svg /></button>", "fail"),
        ({"attribute": "type=submit"}, "a.svelte", '<button on:click={() => a(">")} type=submit>a</button>', "pass"),
        ({"named": "button"}, "a.vue", "<template><textarea /><button /></template>", "fail"),
        ({"named": "button"}, "a.php", "<button><?= $label ?></button>", "pass"),
        ({"selector": "input[required]"}, "a.erb", '<input <%= "disabled" if a %> required>', "pass"),
        ({"component": "card"}, "a.njk", '<p class="card{% if a %} wide{% endif %}">', "pass"),
        ({"selector": "form"}, "a.hbs", "a{{!--\n<form></form>\n--}}", "fail"),
        ({"selector": "form"}, "a.astro", "a{/* <form></form> */}", "fail"),
        ({"selector": "form"}, "a.blade.php", "a{{-- <form></form> --}}", "fail"),
        ({"forbidden": "red"}, "a.vue", "<style lang=scss>// red\n</style>", "pass"),
        ({"forbidden": "eval", "in": "js"}, None, "// A\nconst a = eval(b);", "fail"),
        ({"forbidden": "sorry"}, None, "const a = 1\n\nSee https://example.com, sorry.", "fail"),
        ({"selector": ".card, #top"}, "a.html", "<p class=Card id=Top>a", "fail"),
        ({"selector": r'.w-1\/2#é:not([title=".a"]) > .\31 0'}, "a.html", "<p class=w-1/2 id=é><b class=10>", "pass"),
        ({"complete": True}, "a.html", "<x-card>Hi</x-card>\n<x-divider />", "pass"),
        ({"complete": True}, "a.html", "<x-divider /><x-card>Hi", "fail"),
        ({"complete": True}, "a.css", "p { color: red", "fail"),
        ({"complete": True}, "a.css", "p { content: '{' } /* { */", "pass"),
        ({"complete": True}, "a.json", '{"a": [1,', "fail"),
        ({"complete": True}, "a.js", "function a() {\n  run();\n", "fail"),
        ({"complete": True}, "a.js", "function a() { if (x", "fail"),
        ({"complete": True}, "a.tsx", "const a = () => <p>it's {`{${b}`}{/{/}</p>\nexport default a", "pass"),
        ({"component": "card"}, "a.vue", VUE.format("", "inherit"), "pass"),
        ({"all": [{"named": "img"}, {"complete": True}, NO_COLOURS]}, "a.vue", VUE.format("", "inherit"), "pass"),
        ({"named": "input"}, "a.vue", VUE.format("<input>", "inherit"), "fail"),
        (NO_COLOURS, "a.vue", VUE.format("", "#fff"), "fail"),
        ({"forbidden": "dialog|eval"}, "a.vue", VUE.format("", "inherit"), "pass"),
        ({"forbidden": "run", "in": "js"}, "a.svelte", VUE.format("", "inherit"), "fail"),
        ({"all": [{"component": "card"}, {"pattern": "v-if"}]}, "a.vue", VUE.format("", "inherit"), "pass"),
        ({"pattern": "auth"}, "a.astro", "---\n// auth()\n---\n<p>a</p>", "fail"),
        ({"pattern": "auth", "in": "js"}, "a.astro", "---\nauth()\n---\n<p>a</p>", "pass"),
        ({"all": [{"component": "p"}, {"pattern": "query"}]}, "a.php", "<?php query(); ?><p>a</p>", "pass"),
        ({"forbidden": "query"}, "a.php", "<?php // query() \n?><p>a</p><!-- query -->", "pass"),
        ({"forbidden": "query"}, "a.php", "<!-- <?php query(); ?> -->", "fail"),
        ({"component": "dialog"}, "a.njk", "{# <dialog> #}<p>a</p>", "fail"),
    ],
)
def test_verdict(graded, rule, name, text, status):
    verdict = graded(rule, text, name)
    assert verdict.status == status, verdict.rules[0].message


def test_a_template_keeps_its_lines(graded):
    (place,) = graded({"named": "input"}, VUE.format("\n<input>", "inherit"), "a.vue").rules[0].evidence
    assert (place.line, place.column) == (4, 1)


@pytest.mark.parametrize(
    ("name", "code", "is_live"),
    [
        ("a.sh", "COLOR=#fff; mark", True),
        ("a.sh", 'curl "$URL"#part | mark', True),
        ("a.sh", "curl $URL#part | mark", True),
        ("a.sh", "# mark\nrun;# mark\nrun # mark", False),
        ("a.rs", "/// mark\n/** mark */ fn a() {}", False),
        ("schema.prisma", "// mark\nmodel A {}", False),
        ("deploy", "#!/usr/bin/env bash\n# mark", False),
        ("requirements-dev.txt", "# mark==3", False),
        (".env.example", "# mark\nA=1", False),
        (".env.example", "A=#mark", True),
        (".gitignore", "# mark\ndist", False),
        ("Dockerfile.dev", "# mark\nFROM a", False),
        ("Dockerfile", "RUN a \\\n  # mark\n  && b", False),
        ("a.sql", "select `it's`; -- mark", False),
        ("a.ini", "a=b;mark", True),
        ("a.ps1", "irm https://a.b/c#d | mark", True),
        ("a.ps1", "<# mark #>\nrun # mark", False),
        ("a.sql", "/*!40000 mark */;", True),
        ("a.sql", "/* a /* b */ mark; */", False),
        ("a.sql", "/* a /* b */ mark; /* c */", True),
        ("a.sql", "select 'it\\'s';\n-- mark\nselect 'a';", False),
        ("a.sql", "select 'it\\'s -- ok'; mark;", True),
        ("a.sql", "select 'C:\\'; -- mark", False),
    ],
)
def test_comments_by_language(tmp_path, name, code, is_live):
    suite = htmleval.load_suite(write_suite(tmp_path, {"pattern": "mark"}, files={f"work/{name}": code}))
    assert [suite.grade("e", tmp_path / path).passed for path in ("work", f"work/{name}")] == [is_live, is_live]


def test_a_charset_in_a_comment_does_not_count(tmp_path):
    page = b"<!-- <meta charset=koi8-r> --><p>caf\xe9"
    suite = htmleval.load_suite(write_suite(tmp_path, {"text": "café"}, files={"a.html": page}))
    assert suite.grade("e", tmp_path / "a.html").passed


@pytest.mark.parametrize(
    ("rule", "files", "status"),
    [
        ({"xpath": "not(//img)"}, {"a.html": "<img>", "b.html": "<p>a"}, "fail"),
        ({"xpath": "count(//img) = 0"}, {"a.html": "<p>a", "b.html": "<p>a"}, "pass"),
        ({"xpath": "count(//img) = 1"}, {"a.html": "<img>", "b.html": "<p>a"}, "pass"),
        ({"xpath": "count(//img) = 1"}, {"a.html": "<p>a", "b.html": "<p>a"}, "fail"),
        ({"text": "Sign in"}, {"a.vue": "<template><p hidden>Sign in</p></template>"}, "fail"),
        ({"text": "Sign in"}, {"a.vue": "<template>Sign <b>in</b></template>"}, "pass"),
        ({"named": "img"}, {"a.vue": "<template><img /></template>", "README.md": "Words"}, "fail"),
        ({"named": "img"}, {"a.vue": '<template><img alt="A" /></template>', "README.md": "Words"}, "pass"),
        ({"named": "input"}, {"a.vue": VUE.format("<input>", "inherit"), "b.html": "<p>a"}, "fail"),
        (NO_COLOURS, {"a.svelte": "<style>p { color: #fff }</style>"}, "fail"),
        ({"not": {"all": [{"pattern": "x"}, {"pattern": "x", "files": "*.sql"}]}}, {"a.ts": "a"}, "fail"),
        ({"not": {"any": [{"pattern": "x"}, {"pattern": "x", "files": "*.sql"}]}}, {"a.ts": "a"}, "fail"),
    ],
)
def test_over_several_files(tmp_path, rule, files, status):
    suite = htmleval.load_suite(write_suite(tmp_path, rule))
    assert suite.grade("e", write_files(tmp_path / "work", files)).status == status


@pytest.mark.parametrize("code", ["a = '<img />'", "a = 1"])
def test_a_string_in_code_is_no_page_and_the_failure_says_so(tmp_path, code):
    suite = htmleval.load_suite(write_suite(tmp_path, {"named": "img"}))
    (rule,) = suite.grade("e", write_files(tmp_path / "work", {"a.tsx": code, "README.md": "Words"})).rules
    assert (rule.status, "no page to look in" in rule.message) == ("fail", True)


def test_a_missing_waiver_does_not_lift_a_penalty(tmp_path):
    rule = {"penalty": 3, "any": [{"forbidden": "eval"}, {"pattern": "waived", "files": "WAIVER.md"}]}
    suite = htmleval.load_suite(write_suite(tmp_path, {"exists": "a.ts", "points": 10}, rule))
    assert suite.grade("e", write_files(tmp_path / "work", {"a.ts": "eval(a)"})).score == 7


@pytest.mark.parametrize("place", [".", "evals"])
@pytest.mark.parametrize(("page", "code"), [("<p>Soon", 1), ("<p>Welcome", 0)])
def test_a_suite_inside_the_folder_is_not_graded(tmp_path, place, page, code):
    files = {"good/a.html": "Welcome", "bad.html": "TODO", "checklist.md": "- Welcome, no TODO"}
    rules = [{"text": "Welcome"}, {"forbidden": "TODO"}]
    write_suite(tmp_path / place, *rules, files=files, referenceFile="good", fixtures=["bad.html"])
    done = cli("e", ".", cwd=write_files(tmp_path, {"index.html": page}))
    assert (done.returncode, "the suite's own files" in done.stdout) == (code, True)
    assert htmleval.load_suite(tmp_path).redacted().grade("e", tmp_path).passed == (code == 0)
    assert cli("--all", cwd=tmp_path).returncode == 0
