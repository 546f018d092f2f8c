"""Patterns mean what they mean in JavaScript."""

import pytest
import regress
from hypothesis import given
from hypothesis import strategies as st

from htmleval.artifact.source import Source
from htmleval.patterns.dialect import DialectError
from htmleval.patterns.pattern import Pattern

TEXTS = st.lists(st.text("abAB1_ -\n\r\u2028\u00a0é٣{}]/", max_size=8), min_size=1, max_size=6)
ATOMS = st.sampled_from(
    r"a b A é 1 - . \d \D \w \W \s \S \n \x41 \u00e9 \/ [ab] [^a] [a-z] [\w-] [^\W] [\s\S] [^] [] [\b] [\D1]".split()
)
QUANTIFIERS = st.sampled_from(["", "", "", "*", "+", "?", "*?", "+?", "{2}", "{1,}", "{1,2}?"])
TERMS = st.builds(str.__add__, ATOMS, QUANTIFIERS) | st.sampled_from(["^", "$", r"\b", r"\B", "|"])
SEQUENCES = st.lists(TERMS, min_size=1, max_size=3).map("".join)
GROUPS = st.builds("({}{})".format, st.sampled_from(["", "?:", "?=", "?!", "?<=", "?<!"]), SEQUENCES)
PATTERNS = st.lists(SEQUENCES | GROUPS, min_size=1, max_size=3).map("".join)


def first_match(pattern, flags, text):
    source = Source("", text).untouched
    return next((text[start:end] for start, end in Pattern(pattern, flags).spans(source)), None)


@given(PATTERNS, st.sampled_from(["", "i", "m", "s", "u", "ims"]), TEXTS)
def test_matches_agree_with_regress(pattern, flags, texts):
    reference = regress.Regex(pattern, flags)
    for text in texts:
        found = reference.find(text)
        assert first_match(pattern, flags, text) == (text.encode()[found.range()].decode() if found else None)


@given(st.text(r"ab1()[]{}?*+|^$\,-<>=!:kPpcxu", max_size=8), st.sampled_from(["", "u"]))
def test_any_text_is_read_as_regress_reads_it_or_refused(pattern, flags):
    try:
        reference = regress.Regex(pattern, flags)
    except regress.RegressError:
        reference = None
    try:
        Pattern(pattern, flags).validate()
    except DialectError as error:
        assert reference is None, error
        assert str(error)
        return
    for text in ("ab1{", "1,b-a}", "k<p>=!", "cx:u]"):
        ours = first_match(pattern, flags, text)  # we accept more than JavaScript does, but must not crash on it
        if reference:
            found = reference.find(text)
            assert ours == (text[found.range()] if found else None)


@pytest.mark.parametrize(
    ("pattern", "flags", "text", "match"),
    [
        ("a$", "", "a\n", None),
        ("a{,2}", "", "a{,2}", "a{,2}"),
        ("a{e<=1}", "", "b", None),
        ("[[:alpha:]]", "", "a]", "a]"),
        (r"\A\Z\h", "", "AZh", "AZh"),
        (r"(a)?b\1", "", "b", "b"),
        (r"(?<q>['\"])a\k<q>", "", "'a\"'a'", "'a'"),
        (r"\8\101", "", "8A", "8A"),
        (r"\p{Lu}", "u", "aÉ", "É"),
        (r"\p{Lu}", "", "p{Lu}", "p{Lu}"),
        (r"\u{1F600}\uD83D\uDE00", "u", "😀😀", "😀😀"),
        (r"[\uD83C-\uDBFF][\uDC00-\uDFFF]b", "", "😀a😀b", "😀b"),
        (r"[\W]", "i", "ski", None),
        ("#[0-9a-f]{3}|$", "i", "#ab #aBc", "#aBc"),
        ("(?i:a)b", "", "AB Ab", "Ab"),
        ("b", "y", "ab", None),
    ],
)
def test_where_the_dialects_differ(pattern, flags, text, match):
    assert first_match(pattern, flags, text) == match


@pytest.mark.parametrize(
    "pattern", ["(", ")", "[", "a++", "*", "(?i)a", "(?P<a>a)", "[b-a]", "a{2,1}", "\\", "^*", "(a{9999}){9999}"]
)
def test_invalid_patterns_are_refused(pattern):
    with pytest.raises(DialectError):
        Pattern(pattern, "").validate()
