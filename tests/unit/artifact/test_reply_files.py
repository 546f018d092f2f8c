"""A reply with several files is a folder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import cli, write_suite

import htmleval
from htmleval.artifact import Shape, from_text

PAGE = (
    '<!doctype html>\n<html><link rel=stylesheet href="css/a.css"><h1>Hi</h1><script src="/app.js"></script></html>\n'
)
FILES = {"index.html": PAGE, "css/a.css": "h1 { color: #f00 }\n", "app.js": "say('error')\n"}
STYLES = [
    "**{name}**\n\n```{language}\n{code}```",
    "### 2. The file ({name})\nIt uses Chart.js, as you asked.\n```{language}\n{code}```",
    "Save this as `{name}`:\n```{language}\n{code}```",
    "File: {name}\n```\n{code}```",
    '```{language} title="{name}"\n{code}```',
    "```{language}:{name}\n{code}```",
    "```{name}\n{code}```",
    "```{language}\n{code}```",
    '<file path="{name}">\n{code}</file>',
    '<boltAction type="file" filePath="{name}">\n```{language}\n{code}```\n</boltAction>',
]
COMPONENT = "import './look.css'\nexport default function Card() {\n  return <p>Hi</p>\n}\n"


def written(files, style):
    parts = [style.format(name=name, language=name.rpartition(".")[2], code=code) for name, code in files.items()]
    return "\n\n".join(["Here you are.", *parts, "Open index.html."])


def files_of(reply, **shape):
    artifact = from_text(reply, Shape(**shape or {"wants_page": True}), "reply")
    return {name: artifact.read_bytes(name).decode() for name in artifact.files}


@pytest.mark.parametrize("style", STYLES)
def test_each_way_to_name_a_file(style):
    assert files_of(written(FILES, style)) == FILES


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("```html\n<!-- a.html -->\n<p>\n```\n```html\n<!-- b.html -->\n<p>\n```", ["a.html", "b.html"]),
        ("```html\n<p>\n```\n```js\n// File: src/a.js - the logic\n```", ["index.html", "src/a.js"]),
        ("```html\n<p>\n```\nLink it from a.html:\n```css\na {}\n```\nRun a.js:\n```\nnode a.js\n```", ["index.html"]),
        (f"```html\n{PAGE}```\n**a.css**\n```css\na {{}}\n```", ["index.html", "css/a.css"]),
        ("**login.html**\n```html\n<p>\n```", ["login.html", "index.html"]),
        (f"```tsx\n{COMPONENT}```\n```sh\nnpm i\n```", ["App.tsx"]),
        (f"```js\n{COMPONENT}```\n```css\na {{}}\n```", ["App.jsx", "look.css"]),
        (f"```jsx\n{COMPONENT}```\n```jsx\nexport default function App() {{}}\n```", ["App.jsx", "Card.jsx"]),
        ("```vue\n<template><p>a</p></template>\n```", ["App.vue"]),
    ],
)
def test_names(reply, names):
    assert list(files_of(reply)) == names


@pytest.mark.parametrize(
    ("second", "result"),
    [("a()\nb()\nd()\n", "a()\nb()\nd()\n"), ("b()\n", "a()\nb()\nc()\n"), ("d()\n", "a()\nb()\nc()\nd()\n")],
)
def test_one_name_twice(second, result):
    reply = f"```html\n{PAGE}```\n```app.js\na()\nb()\nc()\n```\n```app.js\n{second}```"
    assert files_of(reply)["app.js"] == result


@given(st.lists(st.text("a./\\~:\0 ", max_size=8).map("{}a.js".format), min_size=1, max_size=4))
def test_no_name_escapes(tmp_path_factory, names):
    root = tmp_path_factory.mktemp("copy")
    reply = written({"index.html": PAGE, **dict.fromkeys([*names, f"{names[0]}/a.js"], "a()")}, STYLES[-2])
    artifact = from_text(reply, Shape(wants_page=True), "reply")
    artifact.write_to(root)
    assert {path.relative_to(root).as_posix() for path in root.rglob("*") if path.is_file()} == set(artifact.files)


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"exists": "css/*.css"}, "pass"),
        ({"command": "grep -q say app.js && grep -q h1 $HTMLEVAL_FILE index.html"}, "pass"),
        ({"tokens": {"literalColors": False}}, "fail"),
        ({"forbidden": "say", "files": "**/*.css", "in": "raw"}, "pass"),
        ({"forbidden": "say", "files": "index.html"}, "pass"),
        ({"selector": "h1", "count": 1, "files": "*.html"}, "pass"),
        ({"text": "error"}, "fail"),
    ],
)
def test_rules_see_the_files(graded, rule, status):
    files = {name.replace("index", "login"): code for name, code in FILES.items()}
    assert graded(rule, written(files, STYLES[0]), "a.md", artifact="html").status == status


def test_a_prose_answer_has_its_files_too(graded):
    reply = "Sure.\n\n**tool.py**\n```python\nprint(6 * 7)\n```"
    assert graded({"all": [{"text": "Sure"}, {"command": "grep -q print tool.py"}]}, reply, "a.md").passed


@pytest.mark.parametrize("style", [STYLES[0], STYLES[-1]])
def test_evidence_keeps_the_lines_of_the_reply(graded, style):
    reply = written(FILES, style)
    (place,) = graded({"forbidden": "#f00"}, reply, "a.md", artifact="html").rules[0].evidence
    assert (place.file, reply.split("\n")[place.line - 1]) == ("a.md", "h1 { color: #f00 }")


def test_a_fence_never_stands_for_an_asset(tmp_path):
    rules = [{"exists": "own.css"}, {"not": {"exists": "kit.css"}}, {"selector": "p"}]
    path = write_suite(tmp_path, *rules, files={"kit.css": "p {}"}, top={"assets": ["kit.css"]})
    reply = "```html\n<link rel=stylesheet href=kit.css><link rel=stylesheet href=own.css><p>\n```\n```css\na {}\n```"
    assert htmleval.load_suite(path).grade_text("e", reply).passed


def test_a_component_that_is_cut_off(graded):
    assert not graded({"complete": True}, "```jsx\nconst a = <p />;\n", "a.md", artifact="html").passed


def test_the_audit_rewrites_a_page_among_its_files(tmp_path):
    rules = [{"selector": "h1", "count": 1}, {"pattern": "say", "in": "js"}]
    write_suite(tmp_path, *rules, files={"r.md": written(FILES, STYLES[0])}, referenceFile="r.md")
    assert "is rejected" not in cli("audit", cwd=tmp_path).stdout


@pytest.mark.parametrize("name", [".env", ".env.example", "Dockerfile", "api/Dockerfile", ".gitignore"])
def test_a_file_with_no_ending_is_named_by_a_line_of_its_own(name):
    assert name in files_of(f"```html\n{PAGE}```\n### {name}\n```bash\nA=1\n```")
    assert name not in files_of(f"```html\n{PAGE}```\nBuild with the {name} like so:\n```bash\nmake\n```")


def test_a_block_comment_names_a_file():
    assert "src/go.js" in files_of(f"```html\n{PAGE}```\n```js\n/**\n * src/go.js\n */\ngo()\n```")


def test_styles_and_scripts_in_fences_with_no_label_belong_to_the_page():
    css, js = "h1 {\n  color: red;\n}\n", "const a = eval(b);\n"
    files = files_of("".join(f"```\n{code}```\n" for code in (PAGE, css, js, "npm install\nnpm start\n")))
    assert (files["css/a.css"], files["app.js"]) == (css, js)


def test_a_named_file_that_the_page_does_not_load_gets_a_note(graded):
    reply = "**index.html**\n```html\n<button>Go</button>%s\n```\n\n**app.js**\n```js\ngo()\n```"
    note = "no page loads app.js"
    assert graded({"selector": "button"}, reply % "", "a.md").notes == (note,)
    assert graded({"selector": "button"}, reply % "<script src=app.js></script>", "a.md").notes == ()
