"""One loader: a file is read alike alone, in a folder and by a command, whatever its encoding."""

import pytest
from support import write_files, write_suite

import htmleval
from htmleval.artifact import Shape, from_path, from_text
from htmleval.artifact.decoding import decode
from htmleval.errors import CandidateError
from htmleval.system import globs

LOGS_A_PASSWORD = {"forbidden": r"console\.log\(.*password"}
APART = "console.log('ready');\n\nfunction check(password) {}\n"


@pytest.mark.parametrize(
    ("rule", "name", "text", "status"),
    [
        ({"selector": "item"}, "feed.xml", "<rss><item>One</item></rss>", "pass"),
        ({"selector": "p"}, "page", "<!doctype html><p>a", "pass"),
        (LOGS_A_PASSWORD, "a.js", APART, "pass"),
        (LOGS_A_PASSWORD, "a.py", APART, "pass"),
        (LOGS_A_PASSWORD, "a.md", f"Here:\n```js\n{APART}```", "pass"),
        (LOGS_A_PASSWORD, "a.js", "console.log(  'a', password)", "fail"),
        ({**LOGS_A_PASSWORD, "in": "text"}, "a.js", APART, "pass"),
        ({"text": "; function check"}, "a.js", APART, "pass"),
        ({"forbidden": "eval"}, "a.tsx", "a = <p>Q&A & é // </p>; eval(b)", "fail"),
        ({"forbidden": "eval"}, "a.ts", "a = <é>b / 2 + /'/.c; // 😀 eval(b)", "pass"),
        ({"complete": True}, "a.jsx", "export default () => <p>Q&A & more</p>", "pass"),
        ({"complete": True}, "a.jsx", "export default () => <p>Q&A", "fail"),
        ({"complete": True}, "a.js", "a = /'/; /* cut", "fail"),
        (
            {"all": [{"selector": "form"}, {"command": "grep -q query a.php"}]},
            "a.php",
            "<?php query() ?><form>",
            "pass",
        ),
    ],
)
def test_alone_and_in_a_folder(tmp_path, rule, name, text, status):
    suite = htmleval.load_suite(write_suite(tmp_path, rule, files={f"work/{name}": text}))
    assert [suite.grade("e", tmp_path / path).status for path in ("work", f"work/{name}")] == [status, status]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("label", ["utf-8", "utf-16", "windows-1252", "koi8-r", "shift_jis", "nonsense"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", "Write `<meta charset={}>` first. It’s “ok” – £5, déjà vu."),
        ("a.txt", '<meta charset="{}">café'),
        ("a.html", "<!-- <meta charset={}> --><p>café"),
        ("a.html", "<script>head = '<meta charset={}>'</script><p>5 €"),
        ("a.html", "café"),
    ],
)
def test_a_quoted_meta_does_not_change_the_encoding(name, text, label, encoding):
    assert decode(text.format(label).encode(encoding), name) == text.format(label)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ('<meta charset="iso-8859-15">5 €', "iso-8859-15"),
        (" " * 2000 + "<meta charset=iso-8859-2>Łódź", "iso-8859-2"),
        ("<meta charset=shift_jis>こんにちは", "shift_jis"),
        ("<meta charset=koi8-r>café", "utf-8"),
        ("<meta charset=koi8-r>café", "utf-16"),
        ("<meta charset=utf-8>café", "cp1252"),
    ],
)
def test_a_page_is_read_as_it_declares_unless_it_is_unicode_or_cannot_be(text, encoding):
    assert decode(text.encode(encoding), "a.html") == text


def test_utf_16_with_no_mark_is_refused():
    with pytest.raises(CandidateError, match="Save it as UTF-8"):
        decode("<p>café".encode("utf-16-le"), "a.html")


def test_a_copy_holds_the_candidate_and_nothing_else(tmp_path):
    work = write_files(tmp_path / "work", {"a/b.txt": "b", "prompts.json": "{}"})
    from_path(work, Shape(), off_limits=[str(work / "prompts.json")]).write_to(tmp_path / "folder")
    from_text("Talk\n```html\n<p>a\n```", Shape(wants_page=True), "reply").write_to(tmp_path / "reply")
    copies = {path.name: path.read_text() for name in ("folder", "reply") for path in (tmp_path / name).rglob("*.*")}
    assert copies == {"b.txt": "b", "index.html": "<p>a\n"}


@pytest.mark.parametrize(
    ("patterns", "kept"),
    [
        (["**/*.ts", "!**/*.test.ts"], ["a.ts", "[id]/b.ts"]),
        (["!*.test.ts", "*.ts"], ["a.ts"]),
        (["![id]/", "!*.ts"], ["!c"]),
        (["./!c", "{[id]/,none}"], ["[id]/b.ts", "!c"]),
    ],
)
def test_globs_exclude(patterns, kept):
    assert globs.select(patterns, ["a.ts", "a.test.ts", "[id]/b.ts", "!c"]) == kept


def test_a_suite_finds_files_above_itself(tmp_path):
    write_files(tmp_path, {"kit/.x/a.css": "", "kit/a.min.css": "", "suite/b.css": ""})
    found = globs.find_all(tmp_path / "suite", ["../kit/**/*.css", "b.css", "!**/*.min.css"])
    assert [path.name for path in found] == ["a.css", "b.css"]


@pytest.mark.parametrize("glob", ["/a", "!../a", "a/{..,b}/c", "{a,b}" * 11])
def test_a_bad_glob_is_refused(glob):
    with pytest.raises(ValueError, match=r"leads out|alternatives"):
        globs.check(glob)


def test_a_parse_that_runs_away_is_refused(graded, monkeypatch):
    monkeypatch.setattr("htmleval.artifact.script.syntax.PARSE_SECONDS", 0.05)
    with pytest.raises(htmleval.CandidateError, match="to parse"):
        graded({"forbidden": "b"}, "<a>//\n" * 200_000, "a.js")
