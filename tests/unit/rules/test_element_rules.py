import pytest
from support import write_suite

import htmleval

LIST = "<ul>\n<li>One\n<li hidden>Two\n<li>Three <b hidden>Four</b>\n</ul>"
SVG = '<svg viewBox="0 0 1 1"><linearGradient id=g /></svg>'


def lines(verdict):
    return [place.line for place in verdict.rules[0].evidence]


@pytest.mark.parametrize(
    ("rule", "page", "status"),
    [
        ({"selector": "form > button[type=submit]"}, "<form><button TYPE=SUBMIT>a</button></form>", "pass"),
        ({"selector": "form button"}, "<form></form><button>a</button>", "fail"),
        ({"selector": "table > tbody > tr"}, "<table><tr><td>a</table>", "pass"),
        ({"selector": "p div"}, "<p><div>a</div></p>", "fail"),
        ({"selector": "tr > td"}, "<tr><td>a</td></tr>", "pass"),
        ({"selector": "p:has(> b):not(.x)"}, "<p><b>a</b>", "pass"),
        ({"selector": "p:empty"}, "<p></p>", "pass"),
        ({"selector": "p:empty"}, "<p><!-- a --></p>", "pass"),
        ({"selector": "p:empty"}, "<p> </p>", "fail"),
        ({"selector": "p:not(:EMPTY)"}, "<p> </p>", "pass"),
        ({"selector": '[title=":empty"]'}, '<p title=":empty">a', "pass"),
        ({"selector": "svg[viewBox]"}, SVG, "pass"),
        ({"selector": '[viewBox^="0 0"]'}, SVG, "pass"),
        ({"selector": '[viewBox="1"]'}, SVG, "fail"),
        ({"selector": "svg:not([viewBox])"}, SVG, "fail"),
        ({"selector": "linearGradient"}, SVG, "pass"),
        ({"selector": "b"}, "<template><b>a</b></template>", "fail"),
        ({"selector": "template"}, "<template><b>a</b></template>", "pass"),
        ({"selector": "b"}, "<x-a><template shadowrootmode=open><b>a</b></template></x-a>", "pass"),
        ({"selector": "b"}, "<p><!-- <b> --><script>'<b>'</script><noscript><b></b></noscript>", "fail"),
        ({"selector": r"[\@click]"}, '<p @click="go">a', "pass"),
        ({"selector": "li", "count": 3}, LIST, "pass"),
        ({"selector": "li", "count": 2}, LIST, "fail"),
        ({"selector": "li", "count": {"min": 4}}, LIST, "fail"),
        ({"selector": "li", "count": {"min": 1, "max": 2}}, LIST, "fail"),
        ({"selector": "a", "count": {"max": 2}}, LIST, "pass"),
        ({"selector": "a", "count": 0}, LIST, "pass"),
        ({"selector": "li", "count": 2, "visible": True}, LIST, "pass"),
        ({"selector": "li", "count": 1, "visible": False}, LIST, "pass"),
        ({"selector": "b", "visible": True}, '<p style="visibility:hidden"><b>a</b>', "fail"),
        ({"selector": "b", "visible": True}, "<dialog><b>a</b></dialog>", "pass"),
        ({"selector": "li", "hasText": "Three"}, LIST, "pass"),
        ({"selector": "li", "hasText": "three"}, LIST, "fail"),
        ({"selector": "li", "hasText": "three", "ignoreCase": True}, LIST, "pass"),
        ({"selector": "li", "hasText": "Two"}, LIST, "fail"),
        ({"selector": "li", "hasText": "Four"}, LIST, "fail"),
        ({"selector": "li", "hasText": "Two", "visible": False}, LIST, "pass"),
        ({"selector": "p", "hasText": "It's in"}, "<p>It’s&nbsp;<b>in</b>", "pass"),
        ({"selector": "p", "hasText": "Save it"}, "<p>Save <b hidden>not</b> it", "pass"),
        ({"selector": "input", "hasName": "Email"}, "<label>Email <input></label>", "pass"),
        ({"selector": "input", "hasName": "Email"}, "<p>Email <input>", "fail"),
        ({"selector": "input", "hasLabel": "Email"}, "<label for=a>Email</label><input id=a aria-label=Mail>", "pass"),
        ({"xpath": "//input", "hasLabel": "email", "ignoreCase": True}, "<label><input> Email</label>", "pass"),
        ({"selector": "input", "hasLabel": "Email"}, "<label>Email</label><input placeholder=Email>", "fail"),
        ({"selector": "input", "hasLabel": "Email"}, "<label for=a hidden>Email</label><input id=a>", "fail"),
        ({"selector": "#b", "hasLabel": "Email"}, "<label>Email <input id=a><input id=b></label>", "fail"),
        ({"xpath": "//ul/li[3]/b"}, LIST, "pass"),
        ({"xpath": "//li[4]"}, LIST, "fail"),
        ({"xpath": "/html/body/table/tbody/tr"}, "<table><tr><td>a</table>", "pass"),
        ({"xpath": "count(//li) = 3"}, LIST, "pass"),
        ({"xpath": "count(//a)"}, LIST, "fail"),
        ({"xpath": "//li", "count": 2, "visible": True}, LIST, "pass"),
        ({"xpath": "//a/@href", "hasText": "/help"}, "<a href=/help>a</a>", "pass"),
        ({"xpath": "//p/text()", "hasText": "tail"}, "<p><b>a</b>tail", "pass"),
        ({"xpath": "//label[@for = //input/@id]"}, "<label for=a>A</label><input id=b>", "fail"),
        ({"xpath": "//h1/following-sibling::p"}, "<h1>a</h1><p>b", "pass"),
        ({"xpath": "//a[starts-with(@href, 'mailto:x')]"}, "<a href=mailto:x>a</a>", "pass"),
        ({"xpath": "//svg[@viewBox]"}, SVG, "pass"),
        ({"xpath": "//b"}, "<template><b>a</b></template>", "fail"),
        ({"xpath": "//p[@*[name() = '@click']]"}, '<p @click="go" :x="\x01">a\x02', "pass"),
    ],
)
def test_matching(graded, rule, page, status):
    assert graded(rule, page).status == status


@pytest.mark.parametrize(
    ("rule", "where", "said"),
    [
        ({"selector": "li", "count": 1}, [2, 3, 4], "expected exactly 1 li, found 3"),
        ({"xpath": "//b", "count": 0}, [4], "expected no //b, found 1"),
        ({"xpath": "//li/@hidden", "count": 0}, [3], "found 1"),
        ({"selector": "li", "hasText": "Two"}, [3], 'listitem "Two", line 3, is hidden'),
        ({"selector": "li", "hasText": "three"}, [4], "differs in case"),
        ({"selector": "b", "visible": True}, [4], '<b> "Four", line 4, is hidden'),
        ({"named": "ul"}, [1], "no accessible name"),
    ],
)
def test_evidence(graded, rule, where, said):
    verdict = graded(rule, LIST)
    assert lines(verdict)[: len(where)] == where
    assert said in f"{verdict.rules[0].message} {verdict.rules[0].evidence[0].note}"


@pytest.mark.parametrize("rule", [{"selector": "b", "count": 0}, {"xpath": "//b", "count": 0}])
def test_evidence_far_down_a_file(graded, rule):
    assert lines(graded(rule, "<p>" + "\r\n" * 70_000 + "<b>a</b>")) == [70_001]


def test_a_query_leaves_the_tree_as_it_was(graded):
    rule = {"all": [{"selector": "[viewBox] :empty"}, {"xpath": "count(//@*) = 2"}]}
    assert graded(rule, SVG).passed


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ({"selector": "a["}, "Write a CSS selector"),
        ({"selector": "a:nonsense"}, "Write a CSS selector"),
        ({"named": "a,"}, "Write a CSS selector"),
        ({"not": {"selector": "a["}}, "Write a CSS selector"),
        ({"selector": "a", "count": {"min": 2, "max": 1}}, "min is above its max"),
        ({"xpath": "//a["}, "not a valid XPath"),
        ({"xpath": "//a[contians(., 'x')]"}, "contains"),
        ({"xpath": "//a[@id = $x]"}, "variable"),
        ({"xpath": "//svg:path"}, "prefix"),
        ({"xpath": "count(//a) > 1", "count": 2}, "not nodes"),
    ],
)
def test_a_bad_query_is_refused_at_load(tmp_path, rule, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_suite(tmp_path, rule))


@pytest.mark.parametrize(
    "page",
    [
        "<label for=t>A</label><input id=t>",
        "<label>A <span><input id=t></span></label>",
        "<input id=t aria-label=A>",
        "<input id=t title=A>",
        "<input id=t placeholder=A>",
        "<input id=t type=submit>",
        "<input id=t type=image alt=A>",
        '<p id=a hidden>A</p><input id=t aria-labelledby="gone a">',
        "<button id=t aria-labelledby=gone>A</button>",
        "<button id=t aria-labelledby=t>A</button>",
        "<button id=t><img alt=A></button>",
        "<button id=t><svg><title>A</title></svg></button>",
        "<a id=t href=/><i aria-label=A></i></a>",
        "<div id=t role=tab>A</div>",
        "<fieldset id=t><legend>A</legend></fieldset>",
        "<table id=t><caption>A</caption></table>",
        # Out of assistive technology's reach, so no name is needed.
        '<img id=t alt="">',
        "<img id=t role=presentation>",
        "<input id=t type=hidden>",
        "<p hidden><input id=t>",
        "<p aria-hidden=true><input id=t>",
        "<p inert><input id=t>",
        "<p>Nothing matches.",
    ],
)
def test_named(graded, page):
    assert graded({"named": "#t"}, page).passed


@pytest.mark.parametrize(
    "page",
    [
        "<label>A</label><input id=t>",
        "<label for=other>A <input id=t></label>",
        "<label>A <input><input id=t></label>",
        "<label for=t hidden>A</label><input id=t>",
        "<input id=t value=A>",
        '<input id=t aria-label=" ">',
        "<input id=t aria-labelledby=gone>",
        "<input id=t type=checkbox placeholder=A>",
        "<input id=t type=button>",
        "<select id=t><option>A</select>",
        "<label><select id=t><option>A</select></label>",
        "<textarea id=t>A</textarea>",
        "<button id=t>&nbsp;</button>",
        "<button id=t><i aria-hidden=true>×</i></button>",
        "<button id=t><i hidden>A</i><script>a</script></button>",
        "<button id=t role=none></button>",
        '<a id=t href=/><img alt=""></a>',
        "<img id=t>",
        "<dialog id=t><h2>A</h2></dialog>",
        "<p id=a aria-labelledby=b></p><p id=b>A</p><input id=t aria-labelledby=a>",
    ],
)
def test_unnamed(graded, page):
    assert graded({"named": "#t"}, page).status == "fail"


WHOLE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>A &amp; b</title>
<style>a { color: red }</style>
</head>
<body>
<!-- a note -->
<header><h1>Title</h1></header>
<p>Some words.</p>
<main><ul><li>a</li><li>b</li></ul><svg><path d="M0 0"/></svg><textarea>c</textarea><input></main>
<template><p>d</p></template>
<script>if (a < b) go("</p>")</script>
</body>
</html>
"""


def test_a_page_cut_anywhere_is_incomplete(tmp_path):
    suite = htmleval.load_suite(write_suite(tmp_path, {"complete": True}))
    cuts = [WHOLE[:end] for end in range(1, WHOLE.index("</body>") + len("</body"))]
    assert [cut[-25:] for cut in cuts if suite.grade_text("e", cut, "a.html").status != "fail"] == []
    assert suite.grade_text("e", WHOLE, "a.html").passed


@pytest.mark.parametrize(
    ("text", "filename", "status"),
    [
        ("<!doctype html><title>a</title><p>One<p>Two", "a.html", "pass"),
        ("<!doctype html><html lang=en><title>a</title><body><h1>a</h1>", "a.html", "pass"),
        ("<html><head><title>a</title><body><p>a", "a.html", "pass"),
        ("<ul><li>a<li>b</ul>", "a.html", "pass"),
        ("<table><tr><td>a<td>b</table>", "a.html", "pass"),
        ("<tr><td>a<td>b", "a.html", "pass"),
        ("<p>a</p><input>", "a.html", "pass"),
        ("<svg><path/></svg>", "a.html", "pass"),
        ("<p>a\r\n</p>\r\n<svg/>", "a.html", "pass"),
        ("<html><body><div>a</body></html>", "a.html", "pass"),
        ("<html><body><div>a</body></html>\n<!-- end -->", "a.html", "pass"),
        ("<html><head></head><body><p>a<p>b", "a.html", "pass"),
        ("<html><head></head><body><p>a</p></body>\n<!-- end -->", "a.html", "pass"),
        ("<!doctype html><title>a</title><script>draw()</script>", "a.html", "pass"),
        ("<html><head></head><body><p>a</p>", "a.html", "fail"),
        ("<ul><li>a<li>b", "a.html", "fail"),
        ("<p>a</p><p>b", "a.html", "fail"),
        ("<div><p>a</p>", "a.html", "fail"),
        ("<p>a</p><template><b>", "a.html", "fail"),
        ("<table><tr><td>a</td></tr>text", "a.html", "fail"),
        ("Use this:\n```sh\nls\n```", "a.md", "pass"),
        ("Use this:\n```sh\nls", "a.md", "fail"),
    ],
)
def test_complete(graded, text, filename, status):
    assert graded({"complete": True}, text, filename).status == status


def test_complete_points_at_what_is_open(graded):
    assert lines(graded({"complete": True}, "<main>\n<form>\n<input>\n")) == [2]


@pytest.mark.parametrize(
    ("page", "line", "note"),
    [
        ("<a href=/>Home</a>\n<!-- <a href=/in>Sign in</a> -->", 2, "it appears only in a comment"),
        ("<p>\n\n<span onclick=go()>Sign in</span>", 3, "the words are here, but no element matches"),
        ("<!-- Sign in -->\n<a href=/ hidden>Sign in</a>", 2, 'link "Sign in", line 2, is hidden'),
        ("<!-- Sign in -->\n<h1>Sign in</h1>\n<a href=/>Home</a>", 3, 'link, line 3, has the text "Home"'),
    ],
)
def test_a_missing_element_points_at_what_came_closest(graded, page, line, note):
    (place,) = graded({"selector": "a[href]", "hasText": "Sign in"}, page).rules[0].evidence
    assert (place.line, place.note) == (line, note)
