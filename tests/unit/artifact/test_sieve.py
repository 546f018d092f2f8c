"""The sieve saves work, and never hides a match."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from htmleval.artifact import Page
from htmleval.artifact.source import Source
from htmleval.patterns.pattern import Pattern

PARTS = (
    "a|b|g|F|0|a|b|:|-|.|#|(|)| | |\n|=|\"|'|;|{|}|/|*|<|>|!|\xa0|é|/**/|/*|*/|//|<!---->|<!--|-->|</>|</ a>|<?a>|"
    "\\|\\61|\\a |&|&amp;|&lt;|&quot;|&nbsp;|&#97;|&copy|&Hat;|"
    "<a |<a a a=|</a |<a style=\"|<a onb='|<a class=|<style>|</style>|"
    "<script>|</script>|<svg>|<![CDATA[|]]>|<noscript>|<title>"
)
PAGES = st.tuples(
    st.sampled_from(["", "<style>", "<script>", '<a style="', "<a "]),
    st.lists(st.sampled_from(PARTS.split("|")), max_size=10).map("".join),
    st.sampled_from(["", '">', ">"]),
).map("".join)


SHOWN_PARTS = (
    "a|b|e|1|2|-|^| |\n|<|>|&lt;|&#97;|&#xff41;|&shy;|&nbsp;|ａ|™|…|²|’|\u2212|\u0301|\u0338|\u200b|\ufdd0|é|"
    "<p>|</p>|<b>|<sup>|<sub>|<br>|<!--b-->|<i hidden>b</i>|<i style='display:none'>|</i>|<script>b</script>|"
    "<iframe title=ab>b</iframe>|<template>b</template>|<img alt='a&#98;'>|<img alt=ａb>|<input type=submit value=ab>|"
    "<table>|<td>|<svg>|<![CDATA[ab]]>|<xmp>|<textarea>|<div><template shadowrootmode=open>a<slot>|</template>"
)


def patterns_found_in(views):
    for view in views:
        for phrase in {view.text[start : start + size] for start in range(len(view.text)) for size in (2, 5)}:
            literal = re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", phrase)
            yield from ((view, Pattern(source, "")) for source in {literal, literal.replace("a", "[a-f]")})


@given(PAGES)
def test_whatever_is_in_a_view_gets_through(text):
    page = Page(Source("", text))
    views = [page.markup.uncommented, page.markup.normal, *page.views("css"), *page.views("js")]
    for _, pattern in patterns_found_in(views):
        assert page._sieve is None or page._sieve.admits(pattern.needs), pattern.source


@given(st.lists(st.sampled_from(SHOWN_PARTS.split("|")), max_size=10).map("".join))
def test_whatever_a_reader_gets_gets_through(text):
    read, unread = Page(Source("", text)), Page(Source("", text))
    for _, pattern in patterns_found_in([next(read.pattern_texts())]):
        for sieve in (read._reader_sieve, unread._reader_sieve):
            assert sieve is None or sieve.admits(pattern.needs), pattern.source


@pytest.mark.parametrize(
    ("source", "page"),
    [
        ("cafe\u0301s", "<p>café<b>s</b>"),  # the pattern is folded too
        ("lorem ipsum", "<p>lorem <i hidden>x</i>ipsum"),
        ("lorem ipsum", "<p>lo&shy;rem</p><p>ipsum"),
        ("lorem", "<p>ｌｏｒｅｍ"),
        ("lorem", '<img alt="&#xff4c;orem">'),
        (r"10\^2", "<p>10<sup>2</sup>"),
    ],
)
def test_a_ban_holds_where_only_the_reader_text_has_the_words(graded, source, page):
    assert graded({"forbidden": source}, page).status == "fail"


@given(
    st.lists(
        st.sampled_from(r"a b ab 1 ( (?: (?! (?<= ) ) | * + ? {2} {0,1} [ab] [^a] \d \x61 \1 . \b".split()), max_size=8
    )
)
def test_a_pattern_needs_only_what_its_matches_hold(parts):
    pattern = Pattern("".join(parts), "")
    try:
        pattern.validate()
    except ValueError:
        return
    for text in ("", "a", "b", "1", "aa", "ab", "ba", "abb", "aab1", "abab", "a1b"):
        page = Page(Source("", text))
        assert page._sieve.admits(pattern.needs) or not list(pattern.spans(page.source))


@pytest.mark.parametrize(
    "source", ["#[0-9a-f]{6}", "display: flex", r"var\(--blue-", '<div[^>]*role="dialog"', r"(?:alert|confirm)\("]
)
def test_a_page_that_cannot_match_is_not_scanned(source):
    text = "<!-- a --><a href=#top role=alert>&copy;</a><style>/* b */ a { display: grid; flex: var(--c) }</style>"
    page = Page(Source("", text))
    assert list(page.views(None, Pattern(source, "i").needs)) == []
    assert not {"markup", "_reader"} & vars(page).keys()
