"""`healthy`, what axe is shown, and the live page of a Python rule."""

import psutil
import pytest
from support import cli, write_suite

import htmleval
from htmleval.browser import loops
from htmleval.browser.options import BrowserOptions
from htmleval.browser.visit import Visit
from htmleval.browser.visit_record import VisitRecord
from htmleval.errors import CheckError

pytestmark = pytest.mark.usefixtures("chromium")
FAINT = "<section class=r><p style='color:#ccc'>Our prices</p></section>"
HIDDEN_AT_FIRST = "<style>.r{opacity:0;transition:opacity 5s}.r.on{opacity:1}</style>"
GAP = "<div style='height:2000px'></div>"


def page(body):
    return f"<!doctype html><html lang=en><title>T</title>\n<main>\n{body}\n</main>"


def observer(action):
    return f"<script>new IntersectionObserver(([e]) => {action}).observe(document.querySelector('.r'))</script>"


def test_healthy_names_every_fault_and_its_place(graded):
    body = "<div style='width:2000px;height:5px'>Words</div>\n<script src=app.js></script>\n<script>boom()</script>"
    rule = graded({"healthy": True}, page(body)).rules[0]
    assert rule.message == (
        "the page throws ReferenceError: boom is not defined; the page does not get /app.js; "
        "the page scrolls sideways: it is 2008 px wide in a window of 1280"
    )
    assert [place.line for place in rule.evidence] == [5, 3]


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (
            "<link rel=icon href=gone.png><div style='overflow:auto'><p style='width:900px'>Wide</div>"
            "<nav style='position:fixed;left:100%'>Menu</nav><img src=https://placehold.co/20 alt=''>"
            "<script>fetch('https://api.invalid/').catch(() => 0); console.error('no matter')</script>",
            "pass",
        ),
        ("<p hidden>Words</p>", "fail"),
        ("<p>" + "long" * 30, "fail"),
        ("Words<script>Promise.reject(new Error('late'))</script>", "fail"),
        (f"Words{GAP * 4}<img loading=lazy src=gone.png alt=''>", "fail"),
    ],
)
def test_healthy_on_a_phone(graded, body, status):
    verdict = graded({"healthy": True, "viewport": {"width": 375}}, page(body))
    assert verdict.status == status, verdict.rules[0].message


HEALTHY = {"healthy": True}
SLEEP = "const sleep = (ms) => new Promise((done) => setTimeout(done, ms));"


def scripted(script, body="<p id=p>Words</p>"):
    return page(f"{body}\n<script>{script}</script>")


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("setTimeout(() => boom(), 3000)", "throws"),
        ("setTimeout('boom()', 800)", "throws"),
        ("setTimeout(() => setTimeout(() => boom(), 500), 500)", "throws"),
        ("let n = 0; setInterval(() => ++n > 2 && boom(), 400)", "throws"),
        (f"{SLEEP} (async () => {{ await sleep(400); await fetch(''); await sleep(400); boom() }})()", "throws"),
        ("setTimeout(() => fetch('gone.json'), 800)", "does not get /gone.json"),
        ("setTimeout(() => p.style.width = '2000px', 800)", "scrolls sideways"),
        ("setTimeout(() => p.remove(), 800)", "shows nothing"),
    ],
)
def test_healthy_sees_what_a_timer_does_a_little_later(graded, script, fault):
    [rule] = graded(HEALTHY, scripted(script)).rules
    assert (rule.status, rule.message.startswith(f"the page {fault}")) == ("fail", True), rule.message


@pytest.mark.parametrize(
    "script",
    [
        "p.hidden = true; setTimeout(() => p.hidden = false, 800)",
        "setTimeout(() => location = 'https://elsewhere.invalid/', 800); setTimeout(() => boom(), 2500)",
        "setTimeout(() => location = 'about:blank', 800)",
        "setTimeout(() => location.reload(), 800)",
        "clearTimeout(setTimeout(() => boom(), 800)); setTimeout(() => boom(), 60000)",
        "setTimeout(() => setTimeout(() => boom(), 20), 2990)",
        "(function frame() { setTimeout(() => 0, 500); requestAnimationFrame(frame) })()",
        "setTimeout(function (a) { 'use strict'; if (a !== 1 || this !== window) boom() }, 300, 1); debugger",
    ],
)
def test_timers_that_do_no_harm_are_healthy(graded, script):
    verdict = graded(HEALTHY, scripted(script))
    assert verdict.passed, verdict.rules[0].message


def test_the_next_rule_does_not_see_the_time_that_healthy_let_pass(tmp_path):
    script = "let isLate = false; setTimeout(() => isLate = true, 2900); b.onclick = () => b.append(isLate)"
    steps = [{"click": "#b"}, {"expect": "#b", "hasText": "false"}]
    suite = htmleval.load_suite(write_suite(tmp_path, HEALTHY, {"steps": steps}))
    assert suite.grade_text("e", scripted(script, "<button id=b>Late: </button>")).passed


CLICK, IS_HEALTHY = {"click": "#b"}, {"assert": HEALTHY}
TOAST = "p.hidden = false; setTimeout(() => p.hidden = true, 2900)"
BUTTON = "<button id=b>Save</button><p id=p hidden>Saved</p>"


@pytest.mark.parametrize(
    ("steps", "on_click", "status"),
    [
        ([CLICK, IS_HEALTHY], "setTimeout(() => boom(), 1500)", "fail"),
        ([CLICK, {"assert": {"all": [HEALTHY]}}, {"expect": "#b"}], "setTimeout(() => boom(), 1500)", "fail"),
        ([{"each": "button", "steps": [CLICK, IS_HEALTHY]}], "setTimeout(() => boom(), 1500)", "fail"),
        ([CLICK, IS_HEALTHY], "setTimeout(() => location = 'https://elsewhere.invalid/', 1500)", "pass"),
        ([CLICK, IS_HEALTHY, {"expect": "#p", "visible": True}], TOAST, "pass"),
        ([CLICK, {"assert": {"all": [HEALTHY, {"text": "Saved", "rendered": True}]}}], TOAST, "pass"),
        ([IS_HEALTHY, CLICK], "setTimeout(() => boom(), 1500)", "pass"),
    ],
)
def test_steps_give_timers_their_time_only_at_the_end(graded, steps, on_click, status):
    verdict = graded({"steps": steps}, scripted(f"b.onclick = () => {{ {on_click} }}", BUTTON))
    assert verdict.status == status, verdict.rules[0].message


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(loops, "_ENDLESS_SECONDS", 2)


@pytest.mark.parametrize(
    ("rule", "script"),
    [
        (HEALTHY, "let i = 0; while (i < 3) {}"),
        (HEALTHY, "setTimeout(() => { for (;;) p.offsetTop }, 800)"),
        (HEALTHY, "for (;;) console.log(1)"),
        (HEALTHY, "(async () => { for (;;) await 0 })()"),
        (HEALTHY, "new MutationObserver(() => p.title = 1).observe(p, {attributes: true}); p.title = 1"),
        ({"steps": [CLICK, IS_HEALTHY]}, "b.onclick = () => { for (;;); }"),
        ({"steps": [CLICK, IS_HEALTHY]}, "b.onclick = () => setTimeout(() => { for (;;); }, 1500)"),
    ],
)
def test_a_loop_that_never_ends_fails_and_harms_no_other(graded, impatient, rule, script):
    [result] = graded(rule | {"timeout": 2}, scripted(script, BUTTON)).rules
    assert (result.status, result.message) == ("fail", "the page freezes: a script of its own never ends")
    assert result.evidence[0].line == 4
    assert graded(HEALTHY, page("Fine")).passed


def test_steps_that_assert_health_fail_a_page_that_freezes_as_it_loads(graded, impatient):
    assert graded({"steps": [{"assert": HEALTHY}], "timeout": 2}, scripted("for (;;);")).status == "fail"


def test_a_loop_in_a_file_is_named_and_is_no_pass_under_not(graded, impatient):
    suite = {"files": {"app.js": "\nfor (;;);"}, "top": {"assets": "app.js"}}
    [result] = graded({"not": HEALTHY | {"timeout": 2}}, page("<script src=app.js></script>"), **suite).rules
    assert (result.status, result.message.endswith("never ends (/app.js:2)")) == ("fail", True), result.message


@pytest.mark.parametrize(
    "script",
    ["for (const end = Date.now() + 4000; Date.now() < end; );", "while (!prompt('Your name?'));"],
    ids=["slow work that ends", "a question that we do not answer"],
)
def test_a_page_that_is_only_held_up_does_not_fail(graded, script):
    assert graded(HEALTHY | {"timeout": 1}, scripted(script)).status != "fail"


@pytest.mark.parametrize("world", ["isolated", "main"])
def test_a_page_is_not_blamed_for_a_loop_of_ours(site_of, impatient, world):
    async def spin(tab):
        await tab.watch_for_loops()
        await (
            tab.call("for (;;);") if world == "isolated" else tab.send("Runtime.evaluate", {"expression": "for (;;);"})
        )

    with pytest.raises(CheckError, match="did not respond"):
        Visit(site_of("<script>setInterval(() => 0)</script>"), BrowserOptions(timeout=2)).run(spin, VisitRecord())


@pytest.mark.parametrize("icon", ["", "<link rel=icon href=gone.png>"])
def test_a_page_that_plays_sound_is_not_blamed_for_the_tabs_icon(graded, icon):
    script = """<script>function play(button) {
        const sound = new AudioContext(), tone = sound.createOscillator();
        tone.connect(sound.destination);
        tone.start();
        navigator.mediaSession.metadata = new MediaMetadata({title: 'A tone'});
        setTimeout(() => button.textContent = 'Played', 1000);
    }</script>"""
    steps = [{"click": "button"}, {"expect": {"role": "button", "hasName": "Played"}}, {"assert": {"healthy": True}}]
    verdict = graded({"steps": steps}, icon + page(f"<button onclick='play(this)'>Play</button>{script}"))
    assert verdict.status == "pass", verdict.rules[0].message


@pytest.mark.parametrize("axe", [{"standard": "wcag22aa"}, True, {"rules": {"color-contrast": False}}])
def test_wcag_2_2_aa_is_the_default_and_includes_those_beneath_it(graded, axe):
    tiny = "<button style='all:unset;display:block;font-size:6px'>a</button>" * 2
    verdict = graded({"axe": axe}, page(f"<img src=a.png><input aria-label=a autocomplete=x>{tiny}"))
    assert {place.note.split(":")[0] for place in verdict.rules[0].evidence} == {
        "image-alt",
        "autocomplete-valid",
        "target-size",
    }
    assert [package.partition(".")[0] for package in verdict.packages] == ["axe-core@4"]


@pytest.mark.parametrize(
    ("axe", "warns"),
    [
        ({"tags": ["wcag22aa"]}, True),
        ({"tags": ["wcag2a", "wcag2aa", "wcag21aa"]}, False),
        ({"standard": "wcag21aa", "tags": ["wcag22aa"]}, False),
    ],
)
def test_a_lone_later_tag_is_warned_about(tmp_path, axe, warns):
    write_suite(tmp_path, {"axe": axe})
    done = cli("--all", cwd=tmp_path)
    assert ('"standard": "wcag22aa"' in done.stdout + done.stderr) == warns


def test_axe_fails_only_the_text_that_is_in_its_backgrounds_colour(graded):
    body = """<p style='color:#fff'>Prices exclude delivery.</p>
    <p style='color:transparent'>A placeholder</p> <p style='color:#fff'>✓</p> <p id=axe>Plain</p>
    <p style='color:#fff;-webkit-text-stroke:1px #000'>Outlined</p>
    <p style='color:#fff;background:linear-gradient(#000,#111)'>On a gradient</p>"""
    [place] = graded({"axe": True}, page(body)).rules[0].evidence
    assert (place.line, place.note) == (3, "color-contrast: The text has the same colour as its background")


@pytest.mark.parametrize(
    "body",
    [
        GAP + FAINT + observer("e.isIntersecting && e.target.classList.add('on')"),
        GAP + FAINT + GAP + observer("e.target.classList.toggle('on', e.isIntersecting)"),
        f"<div tabindex=0 style='height:90vh;overflow:auto'>{GAP}{FAINT}</div>"
        + observer("e.isIntersecting && setTimeout(() => e.target.classList.add('on'), 80)"),
    ],
    ids=["once", "only while in view", "in a pane, after a delay"],
)
def test_axe_sees_what_scrolling_reveals(graded, body):
    assert graded({"axe": True}, page(HIDDEN_AT_FIRST + body)).rules[0].message.startswith("axe: color-contrast (1)")


CHECKS = """from playwright.sync_api import expect

def renames(candidate, page):
    page.on("dialog", lambda dialog: dialog.accept("Shopping"))
    page.get_by_role("button", name="Rename").click()
    expect(page.get_by_role("heading")).to_have_text("Shopping")
    width = page.context.new_cdp_session(page).send("Runtime.evaluate", {"expression": "innerWidth"})
    return width["result"]["value"] == 400 and "Rename" in candidate.text

def misses(candidate, page):
    page.get_by_role("button", name="Delete").click()

def is_broken(candidate, page):
    return page.no_such_method()

def has_a_default(candidate, page=None):
    return page is None
"""


def test_a_python_rule_gets_the_live_page(tmp_path):
    rules = [
        {"python": "checks.py:renames", "viewport": {"width": 400}},
        {"python": "checks.py:misses"},
        {"python": "checks.py:is_broken"},
        {"python": "checks.py:has_a_default"},
        {"text": "List", "rendered": True},
    ]
    suite = htmleval.load_suite(write_suite(tmp_path, *rules, files={"checks.py": CHECKS}))
    verdict = suite.grade_text(
        "e", page("<h1 id=h>List</h1><button onclick='h.textContent = prompt()'>Rename</button>")
    )
    assert [rule.status for rule in verdict.rules] == ["pass", "fail", "error", "pass", "pass"], [
        r.message for r in verdict.rules
    ]
    assert verdict.rules[1].message.endswith("(checks.py, line 11)")


def test_the_live_page_outlasts_its_driver(tmp_path):
    checks = "def titled(candidate, page):\n    return page.title() == 'T'"
    suite = htmleval.load_suite(write_suite(tmp_path, {"python": "checks.py:titled"}, files={"checks.py": checks}))
    assert suite.grade_text("e", page("a")).passed
    for driver in psutil.Process().children():
        if "run-driver" in driver.cmdline():
            driver.kill()
    assert suite.grade_text("e", page("a")).passed
