"""The HTML report in a real Chromium, used with a mouse and with a keyboard."""

import json
from urllib.parse import parse_qsl, urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from batches import ATTACK, batch, make_rated_results, make_results, rows_file
from playwright.sync_api import expect, sync_playwright
from support import ROOT, cli, write_files, write_suite

MODELS = {"weak": 30, "middle": 60, "best": 90}  # passes in 100 tries at each eval
EVALS = [f"e{number}" for number in range(15)]
AXE = {"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa", "best-practice"], "iframes": False}


def report(folder, *command):
    cli(*command, "--format", "html", "--output", "report.html", cwd=folder)
    return (folder / "report.html").as_uri()


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """4,500 rows. One of the last passed in the baseline, and now fails far down its source."""
    folder = tmp_path_factory.mktemp("large")
    rules = [{"id": "greets", "text": "Hi"}, {"id": "calm", "forbidden": "marquee"}]
    write_files(
        folder, {"prompts.json": json.dumps({"evals": [{"id": e, "prompt": "p", "rules": rules} for e in EVALS]})}
    )
    rows = [
        {"model": model, "eval": eval_id, "id": f"try-{n}", "output": "<p>Hi" if n < passes else "<p>No"}
        for model, passes in MODELS.items()
        for eval_id in EVALS
        for n in range(100)
    ]
    for results in ("before", "out"):
        rows_file(folder, rows)
        assert batch(folder, "--jobs", "1", results=results).returncode == 0
        rows[-20]["output"] = "<p>Hi\n" * 200 + "<marquee>Sale</marquee>"
    return report(folder, "report", "out", "--baseline", "before")


@pytest.fixture(scope="module")
def pictured(tmp_path_factory, chromium):
    """Two models' pages for two evals, with real screenshots. The button of one model does nothing."""
    folder = tmp_path_factory.mktemp("pictured")
    steps = {"id": "opens", "steps": [{"click": "button"}, {"expect": "body", "hasText": "Open", "timeout": 0.2}]}
    evals = [{"id": name, "prompt": "p", "rules": [steps]} for name in ("menu", "panel")]
    write_files(folder, {"prompts.json": json.dumps({"evals": evals})})
    pages = {"good": """<button onclick="this.after('Open')">Go</button>""", "bad": "<button>Stuck</button>"}
    rows_file(
        folder, [{"model": m, "eval": e["id"], "id": 1, "output": page} for e in evals for m, page in pages.items()]
    )
    assert batch(folder, "--jobs", "1", "--screenshots", "shots").returncode == 0
    return report(folder, "report", "out")


@pytest.fixture(scope="module")
def browser(chromium):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """It fails the test if the report throws an error or asks for anything."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.route(lambda url: not url.startswith("file:"), lambda route: (faults.append(route.request.url), route.abort()))
    yield page
    page.close()
    assert faults == []


class Mouse:
    def __init__(self, page):
        self.page = page

    def use(self, target):
        target.click()

    def choose(self, select, value):
        select.select_option(value)


class Keyboard(Mouse):
    def tab_to(self, target):
        element = target.element_handle()
        for _ in range(150):
            offset = element.evaluate("e => document.activeElement.compareDocumentPosition(e)")
            if offset == 0:
                return
            self.page.keyboard.press("Tab" if offset & 4 else "Shift+Tab")  # 4: it follows
        pytest.fail(f"the keyboard does not reach {target}")

    def use(self, target):
        self.tab_to(target)
        self.page.keyboard.press("Enter")

    def choose(self, select, value):
        self.tab_to(select)
        self.page.keyboard.type(value)


@pytest.fixture(params=[Mouse, Keyboard])
def user(request, page):
    return request.param(page)


def filters(page):
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).fragment))


def expect_rows(page, count):
    expect(page.locator("#count")).to_contain_text(f"{count:,} of 4,500 rows match")


def test_figures_lead_to_their_rows_and_back_undoes_each_step(page, user, large):
    page.goto(large)
    expect(page.locator(".answer").first).to_have_text("best is ahead of middle and weak.")
    expect(page.locator(".answer").first).to_be_in_viewport()
    user.use(page.locator("#matrix .cell a").nth(1))
    expect_rows(page, 100)
    expect(page.locator("#candidates h2")).to_be_focused()
    expect(page.locator("#count")).to_be_in_viewport()
    user.choose(page.locator("#filter-status"), "fail")
    expect_rows(page, 40)
    assert filters(page) == {"model": "middle", "eval": "e0", "status": "fail"}
    page.reload()
    expect_rows(page, 40)
    page.go_back()
    expect_rows(page, 100)
    expect(page.locator("#filter-status")).to_have_value("")
    user.use(page.locator("#failing-rules a").first)
    expect_rows(page, 120)
    expect(page.locator("#filter-rule")).to_have_value("greets")
    page.go_back()
    page.go_back()
    expect_rows(page, 4500)


def test_a_regression_opens_beside_its_baseline(page, user, large):
    page.goto(large)
    user.use(page.locator("#baseline tbody a"))
    row = page.locator(".candidate[open]")
    expect(row.locator("> summary")).to_be_focused()
    expect(row.locator("> summary")).to_contain_text("best · e14 · try-80")
    expect(row.locator(".now mark")).to_have_text("<marquee>Sale</marquee>")
    expect(row.locator(".now mark")).to_be_in_viewport()
    expect(row.locator(".before pre")).to_contain_text("<p>Hi")
    before, now = (row.locator(side).bounding_box() for side in (".before", ".now"))
    assert before["y"] == now["y"] and before["x"] < now["x"]
    page.go_back()
    expect(page.locator("#baseline tbody a")).to_be_in_viewport()


def test_search_and_a_long_list(page, user, large):
    page.goto(f"{large}#model=best&status=pass")
    expect(page.locator(".candidate:visible")).to_have_count(100)
    user.use(page.locator(".candidate:visible > summary").first)
    expect(page.locator(".candidate[open] pre")).to_contain_text("<p>Hi")
    user.use(page.locator("#clear"))
    user.use(page.locator("#search"))
    page.keyboard.type("e14 SALE best")  # an eval, a failing line and a model
    expect_rows(page, 1)
    page.go_back()
    expect(page.locator("#search")).to_have_value("")
    user.use(page.locator("#more"))
    expect(page.locator(".candidate:visible")).to_have_count(200)


def test_the_gallery(page, user, pictured):
    page.goto(pictured)
    user.use(page.get_by_label("Gallery of panel"))
    good, bad = page.locator(".gallery:visible .column").all()
    assert good.bounding_box()["y"] == bad.bounding_box()["y"]
    expect(good.get_by_alt_text("The page of good · panel")).to_have_js_property("naturalWidth", 1280)
    expect(bad.get_by_alt_text("The moment that opens failed")).to_have_js_property("naturalWidth", 1280)
    assert good.locator("img").get_attribute("src") != bad.locator("img").first.get_attribute("src")
    user.choose(page.locator("#gallery-eval"), "menu")
    user.use(bad.locator(".card a"))
    expect(page.locator(".candidate[open] > summary")).to_contain_text("bad · menu")
    expect(page.locator(".candidate[open] img").last).to_have_js_property("naturalWidth", 1280)
    page.go_back()
    page.go_back()
    expect(page.locator("#gallery-eval")).to_have_value("panel")


def test_a_disagreement_leads_to_its_row(page, user, tmp_path):
    page.goto(report(make_rated_results(tmp_path), "report", "out"))
    user.use(page.locator("#agreement summary"))
    user.use(page.locator("#agreement details a"))
    expect(page.locator(".candidate[open]")).to_contain_text("Also rated 1 (Yes) by judge")


def test_a_broken_expectation_leads_to_its_row(page, user, tmp_path):
    files = {"good.html": "<p>Hi", "bad.html": "<p>Hi again"}
    write_suite(tmp_path, {"text": "Hi"}, files=files, referenceFile="good.html", fixtures=["bad.html"])
    page.goto(report(tmp_path, "--all"))
    user.use(page.locator("#proof a"))
    expect(page.locator(".candidate[open] .rules")).to_be_hidden()
    user.use(page.locator(".candidate[open] .passed summary"))
    expect(page.locator(".candidate[open] .rules")).to_be_visible()


@pytest.mark.parametrize("command", [["report", "out"], ["e", "attack.html"]])
def test_a_candidates_text_stays_text(page, tmp_path, command):
    page.goto(report(make_results(tmp_path), *command))
    if command[0] == "report":
        assert len(page.frames) == 1  # hundreds of frames would take seconds to load
        page.locator("#matrix").get_by_role("link", name="0/1").first.click()
        assert filters(page) == {"model": "<b>", "eval": "e"}
        page.locator(".candidate:visible > summary").click()
    expect(page.locator("details[open] mark")).to_have_text(ATTACK.splitlines()[0])
    expect(page.frame_locator("details[open] iframe").locator("p")).to_have_text("Hi")
    assert page.evaluate("window.hacked") is None


def check_accessible(page, url):
    page.goto(url)
    page.evaluate("document.querySelectorAll('details:not([hidden])').forEach(part => { part.open = true })")
    for scheme, width in [("light", 1280), ("dark", 360)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 640})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        found = Axe().run(page, options=AXE)
        assert found.violations_count == 0, found.generate_report()


def test_every_kind_of_page_passes_axe_and_fits_a_phone(page, pictured, tmp_path):
    check_accessible(page, pictured)
    rated = make_rated_results(tmp_path / "rated")
    rows_file(rated, [{"id": name, "output": "Hello" if name == "d" else "Go"} for name in "ad"])
    write_suite(rated, {"text": "Hello"})
    batch(rated, "--jobs", "1", results="before")
    check_accessible(page, report(rated, "report", "out", "--baseline", "before"))
    assessment = ROOT / "examples/assessment"
    options = ["--suite", assessment, "--reviews", assessment / "reviews.json"]
    check_accessible(page, report(tmp_path, "--all", *options))
    check_accessible(page, report(make_results(tmp_path / "attack"), "e", "attack.html"))
