"""Each limit under a 2 GB memory cap: a verdict below it, a clear refusal beyond. The time-out only catches hangs."""

import os
import resource
import subprocess

import pytest
from support import CORPUS, HTMLEVAL, cli, crashed, write_files, write_suite

RULES = [
    {"text": "end"},
    {"forbidden": "display: flex|#[0-9a-f]{6}"},
    {"not": {"component": "absent"}},
    {"not": {"attribute": 'data-absent="x"'}},
    {"tokens": {"literalColors": False}},
    {"not": {"selector": "div p", "hasText": "absent"}},
    {"not": {"xpath": "//absent"}},
    {"any": [{"named": "button"}, {"complete": True}]},
]
ROW = '<tr><td class="a">A &amp; b</td><td><a href="/x" style="top:0">c</a><!-- d --><button>e</button></td></tr>\n'
CASES = {
    "nested elements": ("a.html", lambda: "<div>" * 100_000, "nest over 500"),
    "nested just enough": ("a.html", lambda: "<div>" * 497 + "<p>end", None),
    "nested templates": ("a.html", lambda: "end" + "<template>" * 100_000, None),
    "nested shadow roots": ("a.html", lambda: "<x-a><template shadowrootmode=open>" * 50_000, "nest over 500"),
    "attributes": (
        "a.html",
        lambda: "<p " + " ".join(f"a{n}=1" for n in range(100_000)) + ">end",
        "over 5,000 attributes",
    ),
    "5 MB page": ("a.html", lambda: f"<table>{ROW * 45_000}</table>end", None),
    "20 MB of text": ("a.html", lambda: "<p>" + "word " * 4_000_000 + "end", None),
    "20 MB of tags": ("a.html", lambda: "<br>" * 5_000_000, "over 1,000,000 tags"),
    "a million tags": ("a.html", lambda: "<BR a=b>" * 999_000 + "end", None),
    "multiplying tags": (
        "a.html",
        lambda: "<p>" + "".join(f"<b id={n}>" for n in range(400)) + "<p>end" * 20_000,
        None,
    ),
    "over 20 MB": ("a.html", lambda: "a" * 21_000_000, "too large"),
    "nested CSS": ("a.html", lambda: "end<style>" + "a{" * 100_000 + "b:" + "c(" * 100_000 + "</style>", None),
    "comments": ("a.html", lambda: "end<svg></svg>" + "<!--a-->" * 200_000, None),
    "script": ("a.html", lambda: "end<script>" + "`${(/[/]/ /* a */ ) / " * 50_000 + "//</script>", None),
    "styles": ("a.html", lambda: "end" + "<i style='/**/a:b' hidden></i>" * 50_000, None),
    "nested quotes": ("a.md", lambda: ">" * 100_000 + " end", "nest over 100"),
    "nested lists": ("a.md", lambda: "".join(" " * 2 * n + "- a\n" for n in range(1000)), "nest over 100"),
    "nested brackets": ("a.md", lambda: "[" * 20_000 + "*a " * 20_000 + "end", None),
    "long prose": ("a.md", lambda: "Some **words** here.\n\n" * 20_000 + "end", None),
    "too much prose": ("a.md", lambda: "words " * 500_000, "too large for prose"),
    "backticks": ("a.md", lambda: "end\n" + "".join("`" * n + " " for n in range(1, 1000)), None),
    "fences": ("a.md", lambda: "end\n" + "```html\n<b>a</b>\n```\n" * 20_000, None),
    "fences in unknown languages": (
        "a.md",
        lambda: "end\n" + "".join(f"```l{n}\n# a\n```\n" for n in range(20_000)),
        None,
    ),
    "a template": ("a.vue", lambda: "end" + "<template a='<?" * 50_000, None),
    "comments before a page": ("a.txt", lambda: "<!--a-->\n" * 300_000 + "<!doctype html><p>end</p>", None),
    "reasoning": ("a.md", lambda: "end a <think>" * 50_000, "nest over 500"),
    "nested JSON": ("a.json", lambda: "[" * 100_000 + '"end"', None),
}


def capped(folder, *arguments, **keywords):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))

    command = [*HTMLEVAL, *arguments]
    done = subprocess.run(
        command, cwd=folder, preexec_fn=cap, capture_output=True, text=True, timeout=180, check=False, **keywords
    )
    assert not crashed(done.stderr)
    return done


@pytest.mark.heavy
@pytest.mark.parametrize("case", CASES)
def test_a_verdict_or_a_refusal(tmp_path, case):
    name, make, refusal = CASES[case]
    write_suite(tmp_path, *RULES, files={name: make()})
    done = capped(tmp_path, "e", name)
    if refusal:
        assert (done.returncode, name in done.stderr, refusal in done.stderr) == (2, True, True), done.stderr
    else:
        assert done.returncode in (0, 1), done.stdout + done.stderr


@pytest.mark.heavy
@pytest.mark.parametrize(("count", "code"), [(20_000, 0), (20_001, 2)])
def test_files_in_a_folder(tmp_path, count, code):
    write_suite(tmp_path, {"forbidden": "x"}, files={f"work/{n % 99}/{n}.js": "a" for n in range(count)})
    assert capped(tmp_path, "e", "work").returncode == code


def test_evidence_is_capped(graded):
    assert len(graded({"forbidden": "x"}, "<p>x\n" * 1000).rules[0].evidence) == 10


def test_deep_json_in_a_suite_or_a_row(tmp_path):
    deep = '{"not":' * 100_000 + "1" + "}" * 100_000
    write_suite(tmp_path, {"text": "a"}, files={"rows.jsonl": deep, "deep.json": deep})
    assert "nests over 50" in capped(tmp_path, "--all", "--suite", "deep.json").stderr
    assert "rows.jsonl:1: invalid JSON" in capped(tmp_path, "batch", "rows.jsonl", "--results", "out").stderr


@pytest.mark.parametrize("name", ["pipe", "loop"])
@pytest.mark.parametrize(
    "command", [["e", "{}"], ["--all", "--suite", "{}"], ["batch", "{}", "--results", "out"], ["report", "{}"]]
)
def test_a_named_pipe_or_a_link_loop(tmp_path, name, command):
    write_suite(tmp_path, {"text": "a"})
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to("loop")
    done = capped(tmp_path, *(word.format(name) for word in command))
    assert (done.returncode, name in done.stderr) == (2, True)


@pytest.mark.parametrize(("redirection", "code"), [(">&-", 1), ("| true", 0), ("2>&- <&-", 1), (">/dev/full", 2)])
def test_a_closed_stdout(tmp_path, redirection, code):
    write_suite(tmp_path, {"text": "a"}, files={"b.html": "b"})
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *HTMLEVAL, "e", "b.html"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, crashed(done.stderr) or "Exception" in done.stderr) == (code, False)


def test_a_read_only_home():
    env = {"HOME": "/proc/nowhere", "HTMLEVAL_CACHE": "", "XDG_CACHE_HOME": ""}
    done = cli("--all", "--suite", CORPUS, env=env)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("form", ["text", "json", "junit", "sarif", "github", "markdown", "html"])
def test_a_locale_that_is_not_utf_8(tmp_path, form):
    write_suite(write_files(tmp_path, {"é\udcff.html": "<p>€ 日本"}), {"forbidden": "日本"})
    env = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "PYTHONIOENCODING": "ascii"}
    done = cli("e", "é\udcff.html", "-", "--format", form, cwd=tmp_path, env=env, stdin="日本")
    assert (done.returncode, done.stderr) == (1, "")
    assert "日本" in done.stdout or "\\u65e5" in done.stdout


def test_only_lxml_limits_attributes(graded):
    page = CASES["attributes"][1]()
    assert graded({"all": [{"attribute": "a99999"}, {"not": {"attribute": 'a9="2"'}}, {"forbidden": "x"}]}, page).passed
