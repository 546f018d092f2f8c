from htmleval import RuleResult, Verdict, feedback
from htmleval.reports import Style
from htmleval.reports.text import record_lines


def test_one_cause_of_several_errors_is_shown_once():
    outcomes = [
        ("a", "error", "no browser"),
        ("b", "fail", "wrong"),
        ("c", "error", "no browser"),
        ("d", "fail", "wrong"),
    ]
    rules = tuple(RuleResult(name, status, 0, 1, message) for name, status, message in outcomes)
    verdict = Verdict("e", "page.html", "fail", 0, 4, 1, rules, {})
    expected = ["  - no browser  [a, c]", "  - wrong  [b]", "  - wrong  [d]"]
    assert list(record_lines(verdict, Style()))[1:] == feedback(verdict).splitlines()[1:] == expected
