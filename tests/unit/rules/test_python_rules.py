"""Python rules, and the logic and library that combine rules."""

import pytest
from support import write_suite

import htmleval

PYTHON = {"python": "checks.py:check"}
YES, NO = {"component": "p"}, {"component": "table"}
ODD = '<p>\n<b @click="go" :is="x" x-on:keyup.enter="y" [a]="1" (b)="2" class="k  l">a</b>'


def checks(body):
    return {"checks.py": f"import sys\n\ndef check(page):\n    {body}\n"}


@pytest.mark.parametrize(
    "claim",
    [
        "page.text.startswith('<p>') and page.reader_text.strip() == 'a'",
        "page.tree.xpath('/html/body/p/b')[0].text_content() == 'a'",
        "page.soup.select_one('body > p > b.l').get_text() == 'a'",
        "page.soup.b['class'] == ['k', 'l'] and page.tree.find('.//b').get('class') == 'k  l'",
        "list(page.soup.b.attrs) == ['@click', ':is', 'x-on:keyup.enter', '[a]', '(b)', 'class']",
        "page.tree.find('.//b').keys() == ['@click', ':is', 'x-on:keyup.enter', '[a]', '(b)', 'class']",
        "page.tree.find('.//b').get('@click') == page.soup.b['@click'] == 'go'",
    ],
)
def test_what_the_function_is_given(graded, claim):
    (rule,) = graded(PYTHON, ODD, files=checks(f"return {claim}")).rules
    assert rule.status == "pass", rule.message


@pytest.mark.parametrize("line", [2, 70_000])
@pytest.mark.parametrize("node", ["page.soup.b", "page.tree.find('.//b')"])
def test_both_trees_keep_lines(graded, node, line):
    page = "<p>" + "\n" * (line - 1) + "  <b>a</b>"
    (rule,) = graded(PYTHON, page, files=checks(f"return False, {node}.sourceline, {node}")).rules
    assert (rule.status, rule.message) == ("fail", str(line))
    assert [(place.line, place.column) for place in rule.evidence] == [(line, 3)]


def test_one_rule_cannot_alter_anothers_tree(graded):
    files = checks("page.soup.b.decompose(); page.tree.find('.//b').drop_tree(); return True")
    assert graded({"all": [PYTHON, PYTHON, {"xpath": "//b"}]}, ODD, files=files).passed


@pytest.mark.parametrize("rule", [PYTHON, {"not": PYTHON}, {"any": [NO, PYTHON]}, {"not": {"all": [YES, PYTHON]}}])
@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("1 / 0", "ZeroDivisionError: division by zero (checks.py, line 4)"),
        ("sys.exit(0)", "SystemExit"),
        ("pass", "returned NoneType"),
        ("return 1", "returned int"),
        ("return 'too small'", "returned str"),
        ("return ()", "returned tuple"),
    ],
)
def test_a_broken_function_is_an_error(graded, rule, body, said):
    verdict = graded(rule, "<p>a", files=checks(body))
    assert verdict.status == "error"
    assert said in verdict.rules[0].message


def test_a_broken_function_draws_no_warning_from_python(graded, recwarn):
    assert graded(PYTHON, "<p>a", files=checks("1 / 0")).status == "error"
    assert [str(warning.message) for warning in recwarn if warning.category is DeprecationWarning] == []


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"all": [YES, YES]}, "pass"),
        ({"all": [YES, NO]}, "fail"),
        ({"any": [NO, YES]}, "pass"),
        ({"any": [NO, NO]}, "fail"),
        ({"not": NO}, "pass"),
        ({"not": {"not": NO}}, "fail"),
        # An error that could not change the outcome does not withhold it.
        ({"all": [PYTHON, NO]}, "fail"),
        ({"any": [PYTHON, YES]}, "pass"),
    ],
)
def test_logic(graded, rule, status):
    assert graded(rule, "<p>a", files=checks("1 / 0")).status == status


def test_not_shows_what_it_found(graded):
    (rule,) = graded({"not": {"selector": "b"}}, ODD).rules
    assert [place.line for place in rule.evidence] == [2]


def test_library_rules_may_name_each_other_in_any_order(graded):
    library = [{"id": "outer", "not": "inner", "hint": "Drop it."}, {"id": "inner", **YES}]
    (rule,) = graded("outer", "<p>a", top={"rules": library}).rules
    assert (rule.id, rule.status, rule.hint) == ("outer", "fail", "Drop it.")


@pytest.mark.parametrize(
    ("library", "code", "said"),
    [
        ([{"id": "first", "not": "first"}], "", "contains itself"),
        ([{"id": "first", "all": ["second"]}, {"id": "second", "any": [YES, {"not": "first"}]}], "", "contains itself"),
        ([{"id": "frist", **YES}], "", 'no rule "first".*frist'),
        ([{"id": "first", **YES}, {"id": "first", **NO}], "", "duplicate"),
        ([{"id": "first", **PYTHON}], "def check(", "SyntaxError"),
        ([{"id": "first", **PYTHON}], "raise SystemExit", "cannot be loaded"),
        ([{"id": "first", **PYTHON}], "def checks(page): ...", "no function check.*checks"),
        ([{"id": "first", "python": "checks.py"}], "", "does not name a function"),
        ([{"id": "first", "python": "gone.py:check"}], "", "gone.py"),
    ],
)
def test_refused_at_load(tmp_path, library, code, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_suite(tmp_path, "first", top={"rules": library}, files={"checks.py": code}))
