"""Harmless rewrites change no verdict, and the tree is the one that an independent parser builds."""

import html
import re

import pytest
import turbohtml
from hypothesis import given
from hypothesis import strategies as st
from samples import CASES, SOUP
from selectolax.lexbor import LexborHTMLParser
from support import CORPUS

import htmleval
from htmleval.artifact import Page
from htmleval.artifact.html.tree import attributes
from htmleval.artifact.source import Source

PAGES = [
    case for case in CASES if case["file"].endswith(".html") and case["kind"] not in ("encoding", "reply-saved-as-html")
]


@pytest.fixture(scope="module")
def suite():
    return htmleval.load_suite(CORPUS)


def statuses(verdict):
    return [rule.status for rule in verdict.rules]


def rewritten(text, random):
    """Each start tag with its attributes shuffled and requoted, and perhaps a comment before it."""
    starts = Source("", text).line_starts
    for token in reversed(list(turbohtml.tokenize(text, capture_source=True))):
        if token.type == turbohtml.TokenType.START_TAG:
            written = []
            for name, value in random.sample(token.attrs, len(token.attrs)):
                quote = random.choice(["'", '"', ""] if re.fullmatch(r"[\w-]+", value) else "'\"")
                equals = random.choice(["=", " = "])
                written.append(f"{random.choice([name, name.upper()])}{equals}{quote}{html.escape(value)}{quote}")
            comment = random.choice(["", "<!-- tailwind #abcdef <div onclick> kit-card Sign in novalidate -->"])
            start = starts[token.line - 1] + token.col
            tag = f"{comment}<{token.tag} {' '.join(written)} {'/' * token.self_closing}>"
            text = text[:start] + tag + text[start + len(token.source) :]
    return text


@given(st.sampled_from(PAGES), st.randoms(use_true_random=True))
def test_requoting_reordering_and_comments_change_nothing(suite, case, random):
    text = (CORPUS / case["file"]).read_text(encoding="utf-8")
    before, after = (suite.grade_text(case["eval"], page, "a.html") for page in (text, rewritten(text, random)))
    assert statuses(after) == statuses(before)


@given(
    st.sampled_from([case for case in CASES if case["kind"] != "encoding"]),
    st.sampled_from(["utf-8-sig", "utf-16", "utf-32", "cp1252"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_encodings_and_line_ends_change_nothing(suite, tmp_path_factory, case, encoding, newline):
    original = CORPUS / case["file"]
    text = original.read_text(encoding="utf-8-sig").replace("\n", newline)
    if text.encode(encoding, "replace").decode(encoding) != text:
        encoding = "utf-8"
    path = tmp_path_factory.mktemp("encoded") / original.name
    path.write_bytes(text.encode(encoding))
    before, after = suite.grade(case["eval"], original), suite.grade(case["eval"], path)
    assert statuses(after) == statuses(before)
    assert [e.line for r in after.rules for e in r.evidence] == [e.line for r in before.rules for e in r.evidence]


@given(SOUP)
def test_the_tree_agrees_with_selectolax(text):
    ours = [
        (element.tag.lower(), getattr(element.parent, "tag", "").lower(), attributes(element))
        for element in Page(Source("", text)).tree.elements()
    ]
    theirs = [
        (
            node.tag.lower(),
            "" if node.tag == "html" else node.parent.tag.lower(),
            {k: v or "" for k, v in node.attributes.items()},
        )
        for node in LexborHTMLParser(text).css("*:not(textarea *)")  # it reopens <a> in there; browsers do not
    ]
    assert ours == theirs


@given(SOUP)
def test_removing_comments_never_removes_an_element(text):
    page = Page(Source("", text + "<u id=live>"))
    assert "id=live" in page.markup.uncommented.text or "live" not in page.tree.by_id
