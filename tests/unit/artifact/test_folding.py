"""Text means what it says, in any script."""

import html
import re

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from htmleval.artifact import Shape, from_text
from htmleval.artifact.folding import fold
from htmleval.rules import Context, evaluate
from htmleval.rules.building import lone_rule

LETTERS = st.characters(categories=("L", "M", "N", "P", "S"))
PHRASES = st.lists(
    st.text(LETTERS | st.sampled_from("a1²’！，™−<>&_*.#`\\["), min_size=1, max_size=6), min_size=1, max_size=3
)


def holds(rule, text, name):
    artifact = from_text(text, Shape(wants_prose=name != "a.html"), name, name)
    return evaluate(lone_rule(rule), artifact, Context()).status == "pass"


def as_pattern(phrase):
    return {"pattern": re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", phrase), "in": "text"}


@given(PHRASES.map(" ".join))
def test_a_phrase_is_found_where_it_is_shown(phrase):
    assume(fold(phrase))
    page, reply = f"<p>{html.escape(phrase)}</p>", re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", phrase)
    for rule in ({"text": phrase}, as_pattern(phrase)):
        assert holds(rule, page, "a.html")
        assert holds(rule, reply, "a.md")


@pytest.mark.parametrize(
    "phrase",
    ["42.", "1) Go", "__init__.py", "List<String>", "Map<K, V>", "2*3*4", "# of items", "- 5", r"C:\*.txt", "***"],
)
def test_markdown_eats_nothing(phrase):
    assert holds({"text": phrase}, phrase, "a.txt")
    assert holds(as_pattern(phrase), phrase, "a.md")


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ({"text": "102"}, "10²", False),
        ({"text": "102"}, "10<sup>2</sup>", False),
        ({"text": "10²"}, "10<sup>2</sup>", True),
        ({"text": "11/2"}, "1½", False),
        ({"text": "1 1/2 m2 of H2O, 1st"}, "1½ m² of H<sub>2</sub>O, 1<sup>st</sup>", True),
        ({"text": "-5 Ada!"}, "−5 \u2068Ada\u2069\ufe0f!", True),
        ({"pattern": "don’t", "in": "text"}, "don't", True),
        ({"pattern": "^wait…+$", "in": "text"}, "wait……", True),
        ({"pattern": "你好，世界！"}, "你好，<b>世界</b>！", True),
        ({"forbidden": "[“”]", "in": "text"}, "“a”", False),
        ({"forbidden": "[“”]|’", "in": "text"}, '"it\'s"', True),
        ({"forbidden": "™", "in": "text"}, "Acme&trade;", False),
        ({"forbidden": "™", "in": "text"}, "HTML", True),
        ({"forbidden": "\\u2122", "in": "text"}, "Acme™", False),
    ],
)
@pytest.mark.parametrize("name", ["a.html", "a.md"])
def test_folding(rule, text, expected, name):
    assert holds(rule, text, name) == expected


@pytest.mark.parametrize(
    ("rule", "text", "expected"),
    [
        ({"text": "注意：请保存"}, "**注意：**请保存", True),
        ({"text": "是“重点”的"}, "是**“重点”**的", True),
        ({"text": "2. Save it"}, "1. Open\n2. **Save** it", True),
        ({"text": "a List<Object> here"}, "**a** List<Object> here", True),
        ({"text": "secret"}, "- [a](secret) ~~secret~~ <i hidden>secret</i>\n> <!--\n>\n> secret -->", False),
        ({"forbidden": "[*#]", "in": "text"}, "# A **b**", True),
        ({"text": "end"}, "".join("  " * depth + "- end\n" for depth in range(100)), True),
    ],
)
def test_markdown(rule, text, expected):
    assert holds(rule, text, "a.md") == expected
