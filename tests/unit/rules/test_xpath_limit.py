"""An XPath cannot hold up a grading."""

import pytest

from htmleval.patterns.xpath_cost import degree
from htmleval.rules.kinds import xpath

PAGE = "".join(f"<label for=a{n}>a</label>\n<input id=a{n}>" for n in range(400)) + "<label for=none>b</label>"


def test_a_runaway_is_an_error(graded, monkeypatch):
    monkeypatch.setattr(xpath, "XPATH_SECONDS", 0.1)
    (rule,) = graded({"xpath": "//*[//*[//*[//*[@id = 'none']]]]"}, PAGE).rules
    assert (rule.status, "time limit" in rule.message) == ("error", True)


@pytest.mark.parametrize("quick_steps", [0, 10**12])
def test_the_limit_changes_no_result(graded, monkeypatch, quick_steps):
    monkeypatch.setattr(xpath, "_QUICK_STEPS", quick_steps)
    (rule,) = graded({"xpath": "//label[@for and not(id(@for))]/@for", "hasText": "none", "count": 0}, PAGE).rules
    assert [place.line for place in rule.evidence] == [401]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("//a[@b = '//x//y//z']", 2),
        ("//a[@b = //@id or @b = //@name] | //c", 2),
        ("(//a | //b)[//c[preceding::d]]", 3),
        ("//a/following::b", 3),
    ],
)
def test_degree(expression, expected):
    assert degree(expression) == expected
