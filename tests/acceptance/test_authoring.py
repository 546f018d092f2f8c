import pytest
from support import CORPUS, RENDS, ROOT, cli, json_lines, write_files, write_suite

from htmleval.authoring.starter import create

FOLDERS = [ROOT / "reference", CORPUS / "reference", RENDS / "examples"]
REAL = [pytest.param(path, id=f"{f.parent.name}/{path.stem}") for f in FOLDERS for path in sorted(f.rglob("*.html"))]
ODD = {
    "no-controls.html": "<article><p>Rain is due on Monday.</p><p>It clears by Friday.</p></article>",
    "optional-ends.html": "<!doctype html><title>Notes</title><p>First thing to say<p>Second thing to say",
    "row.html": "<tr><td>Ada</td><td><button>Edit</button></td></tr>",
    "unnamed.html": "<form><input><input><button></button></form>",
    "hidden.html": "<main><h1>Hi</h1><div hidden><button>Go</button></div></main>",
    "image.html": '<figure><img src="a.png" alt="A heron"></figure>',
    "quotes.html": '<main><h1>"It’s" &lt;b&gt; \\ 日本語</h1><a href="#">😀</a><input type=" x&quot;"></main>',
    "utf-16.html": "<main>\r\n<h1>Café</h1>\r\n</main>".encode("utf-16"),
    "reply.md": "Here:\n```html\n<main><h1>Hi</h1><button>Go</button></main>\n```\n```css\nh1 { top: 0 }\n```",
    "no-ending": "<main><h1>Hi</h1><button>Go</button></main>",
    "My Page.HTM": "<main><h1>Hi</h1><button>Go</button></main>",
    "long-tail.html": "<h1>Hi</h1><button>Go</button>\n<script>" + "go();\n" * 50 + "</script>",
}
CHECKLIST = "# Done?\n\n- [ ] It has a\n  heading. <!-- rule: heading -->\n- [x] It reads well.\n- Not an item.\n"


def assert_sound(folder):
    done = cli("--all", "--strict", cwd=folder)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    done = cli("audit", cwd=folder)
    assert done.returncode == 0, done.stdout


def test_the_starter_is_sound_and_fully_guarded(tmp_path):
    assert cli("init", cwd=tmp_path).returncode == 0
    assert_sound(tmp_path)
    assert cli("audit", "--min-coverage", "100%", cwd=tmp_path).returncode == 0
    assert cli("checklist", "reference/newsletter.html", cwd=tmp_path).returncode == 0


def test_without_a_browser_the_starters_audit_says_what_it_could_not_try(tmp_path):
    create(tmp_path)
    assert "not tried against its browser rules, which may well kill them: works" in cli("audit", cwd=tmp_path).stdout


@pytest.mark.parametrize("page", REAL)
def test_a_draft_from_a_real_page_is_sound(tmp_path, page):
    create(tmp_path, page)
    assert_sound(tmp_path)


@pytest.mark.parametrize("name", ODD)
def test_a_draft_from_an_odd_page_is_sound(tmp_path, name):
    create(tmp_path / "evals", write_files(tmp_path, {name: ODD[name]}) / name)
    assert_sound(tmp_path)


@pytest.mark.parametrize(
    ("name", "content"), [("a.html", " "), ("a.html", "<!-- a -->"), ("a.md", "Only words."), ("gone.html", None)]
)
def test_no_draft_from_what_is_not_a_good_page(tmp_path, name, content):
    write_files(tmp_path, {name: content} if content else {})
    done = cli("init", "evals", "--from", name, cwd=tmp_path)
    assert (done.returncode, (tmp_path / "evals").exists()) == (2, False)
    assert name in done.stderr


@pytest.mark.parametrize(
    "taken", ["prompts.json", "prompts.yaml", "checklist.md", "fixtures/newsletter-cut-off.html", "reference"]
)
def test_init_writes_nothing_rather_than_overwrite(tmp_path, taken):
    write_files(tmp_path, {taken: "mine"})
    assert cli("init", tmp_path).returncode == 2
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_a_page_already_in_place_is_kept(tmp_path):
    write_files(tmp_path, {"reference/row.html": ODD["row.html"]})
    assert cli("init", "--from", "reference/row.html", cwd=tmp_path).returncode == 0
    assert_sound(tmp_path)


def checklist(folder, text, page, *options):
    library = {"rules": [{"id": "heading", "selector": "h1", "hint": "Add one."}]}
    write_suite(folder, "heading", top=library, files={} if text is None else {"checklist.md": text})
    return cli("checklist", "-", *options, cwd=folder, stdin=page)


@pytest.mark.parametrize(("page", "code", "status"), [("<h1>a</h1>", 0, "pass"), ("<p>a</p>", 1, "fail")])
def test_checklist_decides_only_the_bound_items(tmp_path, page, code, status):
    done = checklist(tmp_path, CHECKLIST, page, "--format", "json")
    assert done.returncode == code
    assert [(item["text"], item["rule"], item["status"]) for item in json_lines(done.stdout)] == [
        ("It has a heading.", "heading", status),
        ("It reads well.", None, "manual"),
    ]


def test_checklist_as_text(tmp_path):
    shown = checklist(tmp_path, CHECKLIST, "<p>a</p>").stdout
    assert shown.startswith("[ ] It has a heading.\n")
    assert "hint: Add one." in shown
    assert shown.endswith("Yours to confirm:\n[ ] It reads well.\n")


def test_a_checklist_with_no_bound_item_is_only_listed(tmp_path):
    done = checklist(tmp_path, "1. Look at it.", "<p>a</p>")
    assert (done.returncode, "[ ] Look at it." in done.stdout) == (0, True)


@pytest.mark.parametrize(
    ("text", "said"),
    [(None, "no such file"), ("Words.", "no items"), ("\n- [ ] a <!-- rule: haeding -->", "checklist.md:2: no rule")],
)
def test_a_broken_checklist(tmp_path, text, said):
    done = checklist(tmp_path, text, "<p>a</p>")
    assert done.returncode == 2
    assert said in done.stderr


def test_a_checklist_reads_a_reply_as_the_suite_does(tmp_path):
    top = {"rules": [{"id": "greets", "text": "Hello"}], "reasoning": [{"start": "[[plan]]", "end": "[[done]]"}]}
    files = {"checklist.md": "- [ ] Greets <!-- rule: greets -->", "a.md": "[[plan]]Say Hello[[done]]\n\nGoodbye."}
    write_suite(tmp_path, "greets", top=top, files=files)
    assert (cli("e", "a.md", cwd=tmp_path).returncode, cli("checklist", "a.md", cwd=tmp_path).returncode) == (1, 1)
