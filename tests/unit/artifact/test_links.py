"""What a page loads is graded with it, and what it does not load is not run."""

import pytest
from support import write_files, write_suite
from trials import run, statuses

import htmleval

BAN = {"forbidden": "innerHTML|!important"}
BAD = {"app.js": "a.innerHTML = b", "site.css": "p { color: red !important }"}
COUNTER = "<!doctype html><html lang=en><title>A</title><p>0</p><button>Add</button></html>"
SCRIPT = "document.querySelector('button').onclick = () => document.querySelector('p').textContent++"
COUNTS = {"steps": [{"click": "button"}, {"expect": "p", "hasText": "1", "timeout": 0.2}]}


def graded_beside(tmp_path, page, files, rule=BAN, **top):
    suite = htmleval.load_suite(write_suite(tmp_path, rule, files={"out/a.html": page, **files}, top=top))
    return suite.grade("e", tmp_path / "out/a.html")


@pytest.mark.parametrize(
    ("page", "between", "culprit"),
    [
        ("<script src=app.js></script>", {}, "app.js"),
        ("<script src='/app.js?v=2'></script>", {}, "app.js"),
        ("<link rel=Stylesheet href=./site.css>", {}, "site.css"),
        ("<base href=js/><script src=a.js></script>", {"js/a.js": BAD["app.js"]}, "js/a.js"),
        ("<style>@import url(site.css);</style>", {}, "site.css"),
        ("<script type=module>import './app.js'</script>", {}, "app.js"),
        ('<script type=importmap>{"imports": {"app": "./app.js"}}</script>', {}, "app.js"),
        ("<script type=module src=js/main.js></script>", {"js/main.js": "export * from '../app.js'"}, "app.js"),
        ("<link rel=stylesheet href=a.css>", {"a.css": "@import 'a.css'; @import 'site.css';"}, "site.css"),
        ("<p>a<!-- <script src=app.js></script> -->", {}, None),
        ("<a href=app.js>import app.js</a><script>// import './app.js'\n</script>", {}, None),
        ("<p>a<script src=https://example.com/app.js></script><script src=gone.js></script>", {}, None),
    ],
)
def test_source_rules_read_what_a_lone_page_loads(tmp_path, page, between, culprit):
    (rule,) = graded_beside(tmp_path, page, {f"out/{name}": text for name, text in (BAD | between).items()}).rules
    assert [place.file for place in rule.evidence] == ([str(tmp_path / "out" / culprit)] if culprit else [])


def test_a_linked_script_is_code_and_not_text(tmp_path):
    page, files = "<p>a<script src=app.js></script>", {"out/app.js": "alert('Hello')"}
    assert graded_beside(tmp_path, page, files, {"pattern": "alert", "in": "js"}).passed
    assert not graded_beside(tmp_path, page, files, {"text": "Hello"}).passed


@pytest.mark.parametrize(
    ("files", "assets", "status"),
    [
        ({"out/kit/site.css": BAD["site.css"]}, "out/kit", "pass"),
        ({"kit/site.css": BAD["site.css"]}, "kit", "pass"),
        ({"kit/site.css": BAD["site.css"], "out/kit/site.css": BAD["site.css"]}, "kit", "pass"),
        ({"kit/site.css": "p {}", "out/kit/site.css": BAD["site.css"]}, "kit", "fail"),
        ({"out/kit/site.css": BAD["site.css"]}, ".", "fail"),
    ],
)
def test_the_suites_assets_are_not_the_answers(tmp_path, files, assets, status):
    assert graded_beside(tmp_path, "<link rel=stylesheet href=kit/site.css>", files, assets=assets).status == status


@pytest.mark.parametrize("output", [{}, {"output": "index.html"}])
@pytest.mark.parametrize(("script", "status"), [("out/app.js", "fail"), ("given.js", "pass")])
def test_a_trial_reads_the_agents_own_linked_files(tmp_path, output, script, status):
    files = {"start/given.js": BAD["app.js"]}
    folder = write_suite(tmp_path / "suite", BAN, workspace={"path": "start"}, files=files, **output).parent
    agent = f"mkdir out; cp given.js out/app.js; echo '<p>a<script src={script}></script>' > index.html"
    assert statuses(run(folder, agent)[1]) == [status]


def test_a_rule_against_changing_a_file_is_against_deleting_it(tmp_path):
    rule, files = {"not": {"exists": "test.js"}, "changed": True}, {"start/test.js": "a"}
    folder = write_suite(tmp_path / "suite", rule, workspace={"path": "start"}, files=files).parent
    assert statuses(run(folder, 'echo a > a.js; [ "$HTMLEVAL_TRIAL" = 1 ] || rm test.js', trials=2)[1]) == [
        "pass",
        "fail",
    ]


@pytest.mark.parametrize(
    ("reply", "status"),
    [
        (f"```html\n<p>0</p><button>Add</button>\n```\n```js\n{SCRIPT}\n```", "pass"),
        (
            f"```html\n{COUNTER.replace('</html>', '<script src=app.js></script></html>')}\n```\n```js\n{SCRIPT}\n```",
            "pass",
        ),
        (f"**index.html**\n```html\n{COUNTER}\n```\n**app.js**\n```js\n{SCRIPT}\n```", "fail"),
        (f"```html\n{COUNTER}\n```\nYou could add:\n```js\n{SCRIPT}\n```", "fail"),
        (f"```html\n{COUNTER}\n```\nYou could add:\n```html\n<script>{SCRIPT}</script>\n```", "fail"),
    ],
)
def test_a_reply_runs_as_its_reader_would_save_it(chromium, graded, reply, status):
    assert graded(COUNTS, reply, "a.md").status == status


def test_a_suggestion_after_a_whole_page_neither_breaks_nor_meets_a_rule(graded):
    reply = f"```html\n{COUNTER}\n```\nLater:\n```js\n{BAD['app.js']}\n```\n```html\n<footer>Bye</footer>\n```"
    assert graded(BAN, reply, "a.md", artifact="html").passed
    assert not graded({"selector": "footer"}, reply, "a.md").passed


def test_a_lone_component_has_its_stylesheet_but_rules_do_not_read_it(tmp_path):
    write_files(tmp_path, {"App.jsx": "import './site.css'; export default () => <p>a</p>", **BAD})
    for rule in ({"exists": "site.css"}, BAN):
        assert htmleval.load_suite(write_suite(tmp_path, rule)).grade("e", tmp_path / "App.jsx").passed


@pytest.mark.parametrize(("later", "is_kept"), [("a.innerHTML = b", False), ("one()\ntwo()\na.innerHTML = b", True)])
def test_a_fence_after_the_pages_script_is_a_suggestion_unless_it_writes_that_anew(graded, later, is_kept):
    page = COUNTER.replace("</html>", "<script src=app.js></script></html>")
    reply = f"```html\n{page}\n```\n```js\none()\ntwo()\nthree()\n```\nOr:\n```js\n{later}\n```"
    assert graded(BAN, reply, "a.md", artifact="html").passed != is_kept


@pytest.mark.parametrize(
    ("lead", "is_kept"), [("If you like, add this to `app.js`:", False), ("**app.js** (part 2)", True)]
)
def test_a_second_fence_with_the_scripts_name(graded, lead, is_kept):
    page = COUNTER.replace("</html>", "<script src=app.js></script></html>")
    reply = f"```html\n{page}\n```\n**app.js**\n```js\none()\n```\n\n{lead}\n\n```js\n{BAD['app.js']}\n```"
    assert graded(BAN, reply, "a.md", artifact="html").passed != is_kept
