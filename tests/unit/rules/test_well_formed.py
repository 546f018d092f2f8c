"""`wellFormed` points at each repair, and at nothing else."""

import pytest


@pytest.mark.parametrize(
    "page",
    [
        "<!doctype html><title>a</title><p>One<p>Two<ul><li>a<li>b</ul><dl><dt>a<dd>b</dl>",
        "<html><head><title>a</title><body><p>a</html>",
        "<title>a</title></head><p>a</body></html>\n<!-- end -->",
        "<table><caption>a<colgroup><col><thead><tr><th>a<tbody><tr><td>b<td>c</table>d",
        "<table><tr><td>a</td></tr></tbody></table>",
        "<tr><td>a</td></tr>",
        "\n<!-- a -->\n<!doctype html><p>a",
        "<select><optgroup label=a><option>a<option>b</select><ruby>a<rt>b</ruby>",
        '<br/><img src=a?b=c alt="a > b" /><svg><path/><linearGradient></linearGradient><title>a</title></svg>',
        "<svg><foreignObject><p>a</p></foreignObject><style/><g></g></svg><math><mi>a</mi></math>",
        "<script>a = '<div></b>'</script><textarea></p></textarea><!-- <b> --><noscript><img></noscript>",
        "<template><tr><td>a</td></tr></template><x-y>a < b & c</x-y>",
    ],
)
def test_valid(graded, page):
    verdict = graded({"wellFormed": True}, page)
    assert verdict.passed, verdict.rules[0].evidence


@pytest.mark.parametrize(
    ("page", "lines"),
    [
        ("<body>\n<form>\n</body>", [2]),
        ("<div>\n<span>\n</div>", [2]),
        ("<div></div>\n</div>", [2]),
        ("<b>\n<i>a</b>\n</i>", [2, 3]),
        ("<b><p>a\n</b></p>", [1, 2]),
        ("<p><div></div>\n</p>", [2]),
        ("<form><div>\n</form></div>", [2]),
        ("<form>\n<form></form>", [2]),
        ("<h1>a\n</h2>", [1, 2]),
        ("a\n<div/>", [2]),
        ("<p>a\n<td>b", [2]),
        ("<input>\n</input>", [2]),
        ("<table>\n<div>a</div><tr><td>b</table>", [2]),
        ("<table><tr>\na<td>b</table>", [2]),
        ('a\n<img alt="a"\n<p>b', [2]),
        ("a\n<a id=b id=c></a>", [2]),
        ("<html><body></body></html>\n<script></script>", [2]),
        ("<template>\n<div></template>", [2]),
        ("a\n<!-- b", [2]),
        ("<p>a</p>\n<!doctype html><p>b", [2]),
        ("<meta charset=utf-8>\n<!DOCTYPE html>\n<title>a</title>", [2]),
        ("<!doctype html>\n<!doctype html><p>b", [2]),
        ("Talk.\n```html\n<p>a\n<b>\n```", [4]),
    ],
)
def test_each_repair_has_its_line(graded, page, lines):
    (rule,) = graded({"wellFormed": True}, page).rules
    assert (rule.status, sorted({place.line for place in rule.evidence})) == ("fail", lines), rule.evidence


def test_a_template_is_not_passed_unseen(graded):
    assert not graded({"wellFormed": True}, "<p>a</p>", "a.php").passed
