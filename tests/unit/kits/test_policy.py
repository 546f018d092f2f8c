"""The vocabulary and tokens rules, beyond plain CSS and HTML."""

import pytest
from support import cli, write_suite

import htmleval

KIT = {
    "kit.css": """:root { --kit-ink: #111 } .kit-card, .kit-menu__item {} [class*="kit-flank"], [class*=":end"] {}
                  [class^="kit-col-"] {} [class^="kit-"] {}""",
    "kit.js": """a.classList.add("kit-open"); a.querySelector(":scope > .kit-js-hook"); on("kit-event");
                 a.style.setProperty("--kit-height", b); a.style.setProperty(`--kit-row-${n}`, b)""",
}
VOCABULARY = {"prefix": "kit-", "from": "kit.*"}
COLOURS, LENGTHS = {"literalColors": False}, {"literalLengths": ["gap", "padding*", "font-size"]}


@pytest.mark.parametrize(
    ("name", "code", "invented"),
    [
        ("a.html", '<p class="kit-open kit-js-hook kit-menu kit-flank kit-flank:end kit-col-3">', None),
        ("a.html", '<p style="top: var(--kit-height); left: var(--kit-row-2)">', None),
        ("a.html", '<p class="kit-event">', "kit-event"),
        ("a.html", '<p class="kit-flanked">', "kit-flanked"),
        ("a.html", "<p style='top: var(--a)'><script>b = `:root { --a: ${c} }`</script>", None),
        ("a.html", '<p class="bg-(--kit-nope)">', "--kit-nope"),
        ("a.jsx", "<p style={{ '--a': 1, top: 'var(--a)', left: `var(--kit-${b})` }} />", None),
        ("a.jsx", '<Text c="var(--kit-nope)" />', "--kit-nope"),
        ("a.jsx", "<A classNames={{ root: 'kit-nope' }} />", "kit-nope"),
        ("a.js", "cva('kit-card', { variants: { 'kit-a': { 'kit-b': 'kit-nope' } } })", "kit-nope"),
        ("a.js", "cva('kit-card', { compoundVariants: [{ a: 'kit-b' }], defaultVariants: { a: 'kit-b' } })", None),
        ("a.js", "styled.p`top: var(--kit-nope)`", "--kit-nope"),
        ("a.js", "html`<p class=${classMap({ 'kit-nope': a })}></p>`", "kit-nope"),
        ("a.vue", """<template><p :class="[a === 'kit-a' && 'kit-nope']" /></template>""", "kit-nope"),
    ],
)
def test_vocabulary(graded, name, code, invented):
    evidence = graded({"vocabulary": VOCABULARY}, code, name, files=KIT).rules[0].evidence
    assert [place.note.replace("custom ", "").split()[1] for place in evidence] == [invented] * bool(invented)


@pytest.mark.parametrize(("allowed", "status"), [(False, "fail"), (True, "pass")])
def test_the_author_says_whether_a_fallback_will_do(graded, allowed, status):
    rule = {"vocabulary": VOCABULARY | {"allowFallback": allowed}}
    assert graded(rule, '<p style="top: var(--a, 0)">', files=KIT).status == status
    assert graded(rule, '<p style="top: var(--a)">', files=KIT).status == "fail"


@pytest.mark.parametrize(
    ("policy", "name", "code", "found"),
    [
        (COLOURS, "a.scss", "a { color: $white; fill: rgba($ink, .5) map-get($all, red) colors.$blue }", None),
        (COLOURS, "a.less", "a { color: @red; fill: rgba(@ink, .5) }", None),
        (COLOURS, "a.css", "a { color: theme(colors.blue.500) }", None),
        (COLOURS, "a.scss", "a { @include button(#f00) }", "#f00"),
        (COLOURS, "a.scss", "a { color: darken(red, $a) }", "red"),
        (COLOURS, "a.jsx", "const a = { hover: { color: 'red' } }; <p style={a.hover} />", "red"),
        (COLOURS, "a.jsx", "<A sx={{ '&:hover': { color: b ? '#f00' : c } }} />", "#f00"),
        (COLOURS, "a.jsx", '<A c="#f00" color="red" href="#fab" />', "#f00"),
        (COLOURS, "a.jsx", "<p style={{ color: `rgb(${a} 0 0)`, fill: theme.red }}>#fff {'#fff'}</p>", None),
        (COLOURS, "a.jsx", "<style>{`a { color: #f00 }`}</style>", "#f00"),
        (COLOURS, "a.js", "styled(A)`color: ${a}; fill: #f00; /* #0f0 */`", "#f00"),
        (COLOURS, "a.js", "a.style.backgroundColor = 'red'", "red"),
        (COLOURS, "a.js", "a.style.setProperty('color', '#f00')", "#f00"),
        (COLOURS, "a.js", "a.style.cssText = 'color: #f00'", "#f00"),
        (COLOURS, "a.js", "a.innerHTML = '<p style=\"color: #f00\">'", "#f00"),
        (COLOURS, "a.js", "querySelector('#fab'); const team = { color: 'red' }", None),
        (COLOURS, "a.vue", """<template><p :style="{ color: '#f00' }" /></template>""", "#f00"),
        (COLOURS, "a.html", """<p :style="{ color: '#f00' }">""", "#f00"),
        (COLOURS, "a.svelte", '<p style:color="red" />', "red"),
        (COLOURS, "a.html", '<p class="text-red-500 hover:bg-[red]/50 bg-[url(#fab)]">', "red"),
        (LENGTHS, "a.css", "a { gap: 0 0px 5% auto; padding: calc(2 * var(--a)); margin: 3px }", None),
        (LENGTHS, "a.css", "a { padding-top: calc(var(--a) + 1.5rem) }", "1.5rem"),
        (LENGTHS, "a.css", "a { font: 14px/1.2 serif }", "14px"),
        (LENGTHS, "a.css", "a { --mine: 13px; --other: 9px; gap: var(--mine) }", "13px"),
        (LENGTHS, "a.jsx", "<p style={{ gap: 12, padding: 0, top: 3, fontSize: a }} />", "12px"),
        (LENGTHS, "a.html", '<p class="p-4 w-[9px] md:px-[13px]">', "13px"),
        ({"arbitraryValues": False}, "a.html", '<p class="data-[open]:p-2 bg-[var(--a)] w-(--b)">', None),
        ({"arbitraryValues": False}, "a.html", '<p class="[&>b]:-mt-[3px]!">', "[&>b]:-mt-[3px]!"),
        ({"arbitraryValues": False}, "a.jsx", '<p className="[&>b]:[mask-type:alpha]" />', "[&>b]:[mask-type:alpha]"),
        ({"forbid": ["--blue-*"]}, "a.jsx", "<p style={{ color: 'var(--blue-1)' }} />", "--blue-1"),
    ],
)
def test_tokens(graded, policy, name, code, found):
    evidence = graded({"tokens": policy}, code, name).rules[0].evidence
    assert [place.note.split()[2] for place in evidence] == [found] * bool(found)


def test_a_value_in_a_script_has_its_own_column(graded):
    (place,) = graded({"tokens": COLOURS}, '<p\n  style={{ border: "1px solid #f00" }} />', "a.jsx").rules[0].evidence
    assert (place.line, place.column) == (2, 31)


def colours(count):
    return "".join(f"a {{ color: #{n:03} }}\n" for n in range(count))


@pytest.mark.parametrize(("most", "listed"), [({}, 10), ({"maxFindings": 12}, 12), ({"maxFindings": "all"}, 25)])
def test_how_many_findings_are_listed(graded, most, listed):
    (result,) = graded({"tokens": COLOURS, **most}, colours(25), "a.css").rules
    assert (len(result.evidence), result.to_dict().get("unlisted", 0)) == (listed, 25 - listed)


def test_explain_lists_them_all(tmp_path):
    write_suite(tmp_path, {"tokens": COLOURS}, files={"a.css": colours(25)})
    assert "and 15 more: --explain lists them all" in cli("e", "a.css", cwd=tmp_path).stdout
    assert "a.css:25:12" in cli("e", "a.css", "--explain", cwd=tmp_path).stdout


@pytest.mark.parametrize("rule", [{"tokens": COLOURS}, {"forbidden": "#\\d"}])
@pytest.mark.parametrize(("count", "charged"), [(0, 0), (3, 0.3), (14, 1.4), (30, 2)])
def test_a_penalty_for_each_finding_up_to_a_cap(tmp_path, rule, count, charged):
    rules = [{**rule, "penalty": {"each": 0.1, "max": 2}}, {"pattern": "b", "points": 10}]
    verdict = htmleval.load_suite(write_suite(tmp_path, *rules)).grade_text("e", colours(count) + "b {}", "a.css")
    assert (verdict.rules[0].charged, verdict.rules[0].penalty, verdict.score) == (charged, 2, 10 - charged)


@pytest.mark.parametrize(
    ("name", "code", "status"),
    [
        ("a.html", '<svg><path fill="#f00"/></svg>', "fail"),
        ("a.jsx", '<svg><stop stopColor="red" /></svg>', "fail"),
        ("a.html", '<svg fill="none" stroke="currentColor"><path fill="url(#abc)"/></svg>', "pass"),
        ("a.html", '<svg><mask><rect fill="white"/></mask></svg>', "pass"),
        ("a.jsx", "styled.p`color: ${(p) => (p.on ? 'red' : p.ink)};`", "fail"),
        ("a.jsx", "styled.p`top: 0; ${(p) => p.on && 'color: #f00;'}`", "fail"),
        ("a.jsx", "styled.p`color: ${(p) => p.theme.red}; animation: ${(p) => 'tan'}`", "pass"),
        ("a.jsx", "const look = useMemo(() => ({color: '#f00'}), []); <p style={look} />", "fail"),
        ("a.jsx", "let ink; if (a) ink = '#f00'; <p style={{color: ink}} />", "fail"),
        ("a.scss", "@mixin a($ink: #f00) { color: $ink }", "fail"),
    ],
)
def test_colours_that_come_by_another_way(graded, name, code, status):
    assert graded({"tokens": COLOURS}, code, name).status == status


@pytest.mark.parametrize(
    ("code", "status"),
    [
        ("<A className={({on}) => (on ? 'kit-nope' : '')} />", "fail"),
        ("let a = 'kit-card'; if (b) a += ' kit-nope'; <p className={a} />", "fail"),
        ("<p className='kit-hook kit-span-2' />", "pass"),
        ("<p className='kit-span-wide' />", "fail"),
        ("<p className='kit-name' />", "fail"),
        ("<p className='w-(--radix-select-trigger-width)' />", "pass"),
        ("<p className='bg-(--radix-accent)' />", "fail"),
        ("import {Menu} from '@base-ui/react'; <Menu.Popup className='w-(--anchor-width)' />", "pass"),
        ("<p className='w-(--anchor-width)' />", "fail"),
    ],
)
def test_names_that_code_gives(graded, code, status):
    template = """{% set classes = "kit-span-" + n %}{{ button({classes: "kit-hook", id: "kit-name"}) }}"""
    assert graded({"vocabulary": VOCABULARY}, code, "a.jsx", files={**KIT, "kit.njk": template}).status == status
