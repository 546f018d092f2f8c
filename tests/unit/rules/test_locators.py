"""Locators on markup: roles, states, containers and columns, and what a miss says."""

import pytest
from support import write_suite

import htmleval

PAGE = """<!doctype html><title>Shop</title>
<header><nav><a href=/ aria-current=page>Home</a><a href=/orders>Orders</a></nav></header>
<main><h1>Sign in</h1><h2>Delete all</h2>
<form><label>Email <input type=text required></label><label><input type=checkbox checked> Stay</label></form>
<button>Sign in</button>
<button disabled>Stop</button>
<div onclick=go()>Send</div>
<button hidden>Secret</button>
<button aria-hidden=true>Muted</button>
<table><tr><th>Number<th colspan=2>Customer<th>Amount
<tr><th rowspan=2>INV-1<td>Ada<td>L.<td>10
<tr><td>Bo<td>K.<td><b>20</b></table>
<details><summary>More</summary>Words</details></main>"""


@pytest.mark.parametrize(
    "rule",
    [
        {"role": "button", "count": 2},
        {"role": "button", "visible": False, "hasName": "Secret"},
        {"role": "button", "exposed": False, "count": 2},
        {"role": ["textbox", "checkbox"], "count": 2, "within": "form"},
        {"role": "heading", "level": 1, "hasName": "sign in", "exact": True, "ignoreCase": True},
        {"role": "link", "current": True, "count": 1, "within": {"role": "navigation", "within": {"role": "banner"}}},
        {"role": "link", "current": False, "hasName": "Orders"},
        {"role": "textbox", "required": True, "hasLabel": "Email"},
        {"selector": "input", "checked": True, "count": 1},
        {"selector": "summary", "expanded": False},
        {"role": "cell", "column": "Customer", "count": 4},
        {"selector": "b", "column": "Amount", "within": {"role": "row", "hasText": "Bo"}},
        {"role": "rowheader", "column": "Number"},
        {"xpath": "//input", "within": {"role": "form"}, "count": 2},
        {"named": {"role": ["button", "link", "textbox"]}},
    ],
    ids=str,
)
def test_it_finds(graded, rule):
    verdict = graded(rule, PAGE)
    assert verdict.passed, verdict.rules[0].message


@pytest.mark.parametrize(
    ("rule", "remark"),
    [
        ({"role": "button", "hasName": "Sign in", "within": "form"}, 'button "Sign in", line 5, is outside the form'),
        ({"selector": "form button", "hasText": "Sign in"}, 'button "Sign in", line 5, is outside the form'),
        ({"selector": "input[type=email]", "hasLabel": "Email"}, 'textbox "Email", line 4, has type="text"'),
        ({"role": "button", "within": {"role": "dialog"}}, "line 5, is outside the dialog, which is missing"),
        ({"role": "button", "hasName": "Stop", "disabled": False}, 'button "Stop", line 6, is disabled'),
        ({"role": "button", "hasName": "Send"}, '<div> "Send", line 7, does not have the role button'),
        ({"role": "button", "hasName": "Secret"}, 'button "Secret", line 8, is hidden'),
        ({"role": "button", "hasName": "Muted"}, "line 9, is hidden from screen readers by aria-hidden"),
        ({"role": "button", "hasName": "Sign up"}, 'button, line 5, has the name "Sign in"'),
        ({"role": "button", "hasName": "Stop", "expanded": False}, "is neither expanded nor collapsed"),
        ({"role": "heading", "hasName": "Delete", "exact": True}, 'has more than that in its name, "Delete all"'),
        ({"role": "heading", "hasName": "Delete all", "level": 3}, "line 3, is of level 2"),
        (
            {"role": "cell", "hasText": "10", "column": "Amount", "within": {"role": "row", "hasText": "Bo"}},
            'cell, line 12, has the text "20"',
        ),
        ({"role": "cell", "hasText": "Send", "column": "Amount"}, 'cell, line 11, has the text "10"'),
        ({"role": "cell", "hasText": "Bo", "column": "Amount"}, 'cell "Bo", line 12, is in the column "Customer"'),
        ({"selector": "button:not([disabled])", "hasText": "Stop"}, "line 6, has the attribute disabled"),
        ({"selector": "input:not(:checked, .a)", "hasLabel": "Stay"}, 'checkbox "Stay", line 4, is checked'),
        ({"selector": "input[type=text]:disabled"}, 'textbox "Email", line 4, is not disabled'),
        ({"selector": "input[type=email], input[type=tel]"}, 'textbox "Email", line 4, has type="text"'),
        ({"selector": "form :is(input, select)[name]"}, "line 4, has no name attribute"),
        ({"selector": "table:has(> caption)"}, "line 10, has no caption directly inside it"),
        ({"selector": "h2:first-child"}, 'heading "Delete all", line 3, is not the first child'),
        ({"selector": "h2 + h1"}, 'heading "Sign in", line 3, is not directly after the h2'),
        ({"selector": r"h1.md\:big"}, "line 3, does not have the class md:big"),
        ({"selector": "nav ul.menu a"}, "line 2, is outside the ul with the class menu in the nav"),
        ({"role": "button", "within": "[role=menu]"}, 'is outside the element with role="menu", which is missing'),
        ({"xpath": "//form//input[@required and @type='email']"}, 'textbox "Email", line 4, has type="text"'),
        ({"xpath": "//button[not(@disabled)][contains(., 'Stop')]"}, "line 6, has the attribute disabled"),
        ({"xpath": "//h2[normalize-space()='Save and close']"}, 'heading, line 3, has the text "Delete all"'),
        ({"xpath": "//header/a"}, 'link "Home", line 2, is not directly inside the header'),
    ],
    ids=str,
)
def test_a_miss_names_the_nearest_element(graded, rule, remark):
    result = graded(rule, PAGE).rules[0]
    assert (result.status, result.message[-len(remark) - 1 :]) == ("fail", f"{remark})")
    assert f"line {result.evidence[0].line}," in result.message


@pytest.mark.parametrize("xpath", ["//input[@a or @b]", "//button[9]", "//a/@title", "//h1[not(@a and @b) and @c]"])
def test_no_element_is_blamed_for_an_xpath_that_is_not_understood(graded, xpath):
    assert graded({"xpath": xpath}, PAGE).rules[0].message == f"missing element: {xpath}"


def test_a_markdown_table_has_cells(graded):
    reply = "| Widget | Removed in |\n|---|---|\n| tabs | 4.0 |\n| modal | 5.0 |"
    rule = {"role": "cell", "column": "Removed in", "within": {"role": "row", "hasText": "tabs"}}
    assert [graded(rule | {"hasText": text}, reply, "plan.md", artifact="prose").passed for text in ("4.0", "5.0")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ({"role": "buton"}, 'Did you mean "button"'),
        ({"role": "button", "within": {"role": "div"}}, 'use "selector"'),
        ({"role": "button", "within": "a["}, "CSS selector"),
        ({"role": "button", "exact": True}, "no words"),
        ({"steps": [{"expect": "p", "changed": True}]}, '"remember"'),
        ({"steps": [{"each": "li", "steps": [{"click": ":scope a"}]}]}, '"within"'),
        ({"steps": [{"each": "li", "steps": [{"assert": {"selector": ":scope"}}]}]}, 'Use "expect"'),
        ({"steps": [{"click": {"role": "button", "hasname": "Go"}}]}, "hasName"),
        ({"steps": [{"assert": {"axe": True, "viewport": {"width": 320}}}]}, "Move viewport"),
        ({"steps": [{"click": {"hasName": "Go"}}]}, "role"),
    ],
    ids=str,
)
def test_a_bad_locator_or_step_is_refused(tmp_path, rule, message):
    with pytest.raises(htmleval.HtmlevalError, match=message):
        htmleval.load_suite(write_suite(tmp_path, rule))
