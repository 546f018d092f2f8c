import json

import pytest
from support import write_suite

import htmleval

MANIFEST = {"modules": [{"declarations": [{"tagName": "kit-tabs", "cssProperties": [{"name": "--kit-tab-gap"}]}]}]}
KIT = {
    "dist/kit.css": r"""
        :root { --kit-ink: #111 }
        @property --kit-angle { syntax: "<angle>" }
        /* .kit-retired {} */
        .kit-card, kit-icon::part(kit-glyph) { content: ".kit-quoted"; & .kit-card__title { color: red } }
        @media (width > 1px) { :is(.kit-button, .kit-w-1\/2):hover { color: red } }
        @layer kit-base { a { color: red } }
    """,
    "dist/elements.json": json.dumps(MANIFEST),
    "dist/example.html": '<p class="kit-hook">a</p>',
}
VOCABULARY = {"prefix": "kit-", "from": ["dist/*.css", "dist/*.{json,html}"], "allow": ["kit-js-*"]}
NO_COLOURS = {"tokens": {"literalColors": False}}


@pytest.mark.parametrize(
    ("page", "status"),
    [
        ('<p class="kit-card kit-card__title kit-button kit-w-1/2 kit-hook mine">', "pass"),
        ("<kit-tabs><kit-icon></kit-icon><my-own></my-own></kit-tabs>", "pass"),
        ('<p class="kit-js-toggle">', "pass"),
        ('<p class="kit-retired">', "fail"),
        ('<p class="kit-quoted">', "fail"),
        ('<p class="KIT-card">', "fail"),
        ("<kit-glyph></kit-glyph>", "fail"),
        ("<kit-base></kit-base>", "fail"),
        ("<kit-card></kit-card>", "fail"),
        ('<p class="kit-new"><style>.kit-new { color: red }</style>', "fail"),
        ('<p>kit-new <!-- <p class="kit-new"> -->', "pass"),
        ('<p style="a: var(--kit-ink) var(--kit-angle) var(--kit-tab-gap)">', "pass"),
        ('<p style="color: var(--ink)">', "fail"),
        ('<p style="color: var(--kit-ink, var(--ink))">', "fail"),
        ('<p style="color: var(--ink)"><style>p { --ink: red }</style>', "pass"),
        ("<p style='top: var(--y)'><script>p.style.setProperty('--y', 1)</script>", "pass"),
        ("<p><script>p.innerHTML = '<b class=\"kit-new\">'</script>", "fail"),
        ('<p><script>p.innerHTML = `<b class="kit-${sort}">`</script>', "pass"),
        ('<p><template><template><p class="kit-new"></template></template>', "fail"),
        ('<p class="kit-card{% if a %} kit-button{% endif %}">', "pass"),
        ("""<p :class="{'kit-new': a}">""", "fail"),
        ('<svg><path fill="var(--ink)"/></svg>', "fail"),
        (r'<p><script>p.innerHTML = "<b class=\"kit-new\">"</script>', "fail"),
        ('<p><script>p.classList.add("kit-card", "kit-new")</script>', "fail"),
        ('<p><script>p.classList.add("kit-card"); on("kit-change")</script>', "pass"),
        ('<p><script>p.classList.add("kit-col" + n, `kit-${a}`)</script>', "pass"),
        ('<p><script>p.setAttribute("class", "kit-card kit-new mine")</script>', "fail"),
        ('<p><script>document.createElement("kit-new")</script>', "fail"),
        ('<p><script>a = <p className={a ? "kit-card" : "kit-new"} /></script>', "fail"),
        ('<p><script>a = <p className={a === "kit-new" ? "kit-card" : ""} /></script>', "pass"),
        ('<p><script>p.className = "kit-card " + (a ? "kit-new" : "")</script>', "fail"),
        ('<p><script>a = <p className="kit-card\n kit-new" /></script>', "fail"),
        ("<p class:kit-new>", "fail"),
        ('<p><script>a = clsx("kit-card", b && "kit-new")</script>', "fail"),
    ],
)
def test_vocabulary(graded, page, status):
    assert graded({"vocabulary": VOCABULARY}, page, files=KIT).status == status


def test_vocabulary_places_each_invention_and_suggests(graded):
    page = '<p>\n<b class="kit-buton">a</b>\n<kit-card></kit-card>\n<style>\nb { color: var(--kit-inc) }</style>'
    (rule,) = graded({"vocabulary": VOCABULARY}, page, files=KIT).rules
    assert [(place.line, place.note) for place in rule.evidence] == [
        (2, "class kit-buton (did you mean kit-button?)"),
        (3, "tag kit-card (it exists only as a class)"),
        (5, "custom property --kit-inc (did you mean --kit-ink?)"),
    ]


@pytest.mark.parametrize(
    ("rule", "files", "said"),
    [
        ({"vocabulary": {"prefix": "kit-", "from": "*.css"}}, {}, "matches no file"),
        ({"vocabulary": {"prefix": "kit-", "from": "*.css"}}, {"a.css": ".other {}"}, "define no name"),
        ({"vocabulary": {"prefix": "kit-", "from": "a.json"}}, {"a.json": "{"}, "not valid JSON"),
        ({"vocabulary": {"prefix": "kit-", "from": "a.py"}}, {"a.py": "go()"}, "is not CSS"),
        ({"tokens": {"literalColors": True}}, {}, "allows everything"),
    ],
)
def test_a_rule_that_cannot_work_is_refused_at_load(tmp_path, rule, files, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_suite(tmp_path, rule, files=files))


@pytest.mark.parametrize(
    ("css", "status"),
    [
        ("a { color: #FFF }", "fail"),
        ("a { color: RED }", "fail"),
        ("a { border: 1px solid rebeccapurple }", "fail"),
        ("a { background: linear-gradient(var(--a), oklch(50% 0 0)) }", "fail"),
        ("a { color: var(--a, #123456) }", "fail"),
        ("a { color: rgb(0 0 0 / var(--opacity)) }", "fail"),
        ("a { --mine: navy }", "fail"),
        ("@media print { a { &:hover { color: red } } }", "fail"),
        ("a { color: var(--red); background: transparent; fill: currentColor }", "pass"),
        ("a { color: rgb(var(--a) / 50%); fill: oklch(from var(--a) l c h) }", "pass"),
        ("#fab, a:not(#bad) { content: '#fff'; fill: url(#abc) /* color: red */ }", "pass"),
        ("a { font-family: Navy; grid-area: tan }", "pass"),
    ],
)
def test_literal_colours(graded, css, status):
    assert graded(NO_COLOURS, css, "a.css").status == status
    assert graded(NO_COLOURS, f"<style>{css}</style><p>#fff").status == status


@pytest.mark.parametrize(
    ("style", "status"),
    [("color: VAR( --blue-500 )", "fail"), ("color: var(--a, var(--blue-1))", "fail"), ("top: var(--blues)", "pass")],
)
def test_forbidden_tokens(graded, style, status):
    assert graded({"tokens": {"forbid": ["--blue-*"]}}, f'<p style="{style}">a').status == status


def test_tokens_places_each_breach(graded):
    page = '<style>\r\na {\r\n  color: #fff }</style>\r\n<p style="fill: red">a'
    assert [(place.line, place.column) for place in graded(NO_COLOURS, page).rules[0].evidence] == [(3, 10), (4, 17)]


@pytest.mark.parametrize("rule", [{"vocabulary": VOCABULARY | {"prefix": ".kit-"}}, {"tokens": {"forbid": ["blue-*"]}}])
def test_a_name_that_nothing_can_have_is_a_suite_error(tmp_path, rule):
    with pytest.raises(htmleval.SuiteError, match="Write the bare"):
        htmleval.load_suite(write_suite(tmp_path, rule, files=KIT))
