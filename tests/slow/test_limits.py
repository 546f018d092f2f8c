"""Each limit under a 2 GB memory cap: a verdict below it, a clear refusal beyond. The time-out only catches hangs."""

import pytest
from support import capped, write_suite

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
    "reasoning": ("a.md", lambda: "end a <think>" * 50_000, None),
    "nested JSON": ("a.json", lambda: "[" * 100_000 + '"end"', None),
}


@pytest.mark.parametrize("case", CASES)
def test_a_verdict_or_a_refusal(tmp_path, case):
    name, make, refusal = CASES[case]
    write_suite(tmp_path, *RULES, files={name: make()})
    done = capped(tmp_path, "e", name)
    if refusal:
        assert (done.returncode, name in done.stderr, refusal in done.stderr) == (2, True, True), done.stderr
    else:
        assert done.returncode in (0, 1), done.stdout + done.stderr


@pytest.mark.parametrize(("count", "code"), [(20_000, 0), (20_001, 2)])
def test_files_in_a_folder(tmp_path, count, code):
    write_suite(tmp_path, {"forbidden": "x"}, files={f"work/{n % 99}/{n}.js": "a" for n in range(count)})
    assert capped(tmp_path, "e", "work").returncode == code


def test_only_lxml_limits_attributes(graded):
    page = CASES["attributes"][1]()
    assert graded({"all": [{"attribute": "a99999"}, {"not": {"attribute": 'a9="2"'}}, {"forbidden": "x"}]}, page).passed
