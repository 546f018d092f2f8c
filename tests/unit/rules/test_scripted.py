import pytest

FILLS = "<script>list.innerHTML = '<li>Pear</li>'</script>"
ITEM, NO_ITEM = {"selector": "li"}, {"selector": "li", "count": 0}


@pytest.mark.parametrize(
    ("rule", "text", "filename", "is_noted"),
    [
        (ITEM, f"<h1>Fruit</h1><ul id=list></ul>{FILLS}", "a.html", True),
        (NO_ITEM, f"<h1>Fruit</h1><ul id=list></ul>{FILLS}", "a.html", True),  # it passes, on what it cannot see
        ({"not": ITEM}, "<div id=root></div><script type=module src=/main.js></script>", "a.html", True),
        (ITEM, "<p>Hi</p><script>document.body.append(document.createElement('li'))</script>", "a.html", True),
        (ITEM, "```html\n<ul id=list></ul>\n```\n```js\nlist.innerHTML = rows\n```", "a.md", True),
        (ITEM, f"<ul id=list><li>Plum</ul>{FILLS}", "a.html", False),
        (ITEM, "<ul id=list></ul><script>// list.innerHTML = ''\nlist.hidden = true</script>", "a.html", False),
        (ITEM, "<div id=a></div><script src=https://cdn.tailwindcss.com></script>", "a.html", False),
    ],
)
def test_a_static_rule_says_when_a_script_builds_the_page(graded, rule, text, filename, is_noted):
    assert any('"rendered": true' in note for note in graded(rule, text, filename).notes) == is_noted


def test_a_rendered_rule_needs_no_such_note(graded, chromium):
    verdict = graded({"not": ITEM, "rendered": True}, f"<ul id=list></ul><div id=spare></div>{FILLS}")
    assert (verdict.status, verdict.notes) == ("fail", ())


def test_a_page_that_an_error_left_blank_does_not_pass_axe(graded, chromium):
    page = "<!doctype html><html lang=en><title>T</title><div id=root></div>\n<script>Vue.createApp({})</script>"
    (result,) = graded({"axe": True}, page).rules
    assert (result.status, result.evidence[0].line) == ("fail", 2)
    assert "Vue is not defined" in result.message
