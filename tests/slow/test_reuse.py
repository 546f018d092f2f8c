"""One window serves every candidate, and one load several rules. Neither may show in a verdict."""

import json
import os
import shutil
import signal
from pathlib import Path

import pytest
from support import cli_process, write_files, write_suite

import htmleval
from htmleval.browser.visit import SharedLoad, Visit
from htmleval.browser.visit_record import VisitRecord

pytestmark = pytest.mark.usefixtures("chromium")

LEAVES_TRACES = """<button id=b style="width:100%;height:90vh">Go</button><div style="height:3000px"></div>
<link rel=stylesheet href=a.css><script type=module>
function write() {
  localStorage.a = sessionStorage.a = window.name = 'left';
  document.cookie = 'a=left; max-age=999; domain=candidate.invalid';
  new BroadcastChannel('all').postMessage('left');
}
write(); setInterval(write, 50); onpagehide = write; onbeforeunload = (event) => event.preventDefault();
for (const n of [1, 2, 3]) history.pushState({n}, '');
navigator.locks.request('held', () => new Promise(() => 0));
await new Promise((done) => indexedDB.open('left').onsuccess = done);
await caches.open('left');
await (await navigator.storage.getDirectory()).getFileHandle('left', {create: true});
b.onclick = () => scrollTo(0, 500);
%s
document.title = 'ready'</script>"""
WRITE_FOR_EVER = "setInterval(() => { new BroadcastChannel('all').postMessage('left'); caches.open('late') }, 50)"
LOOKS_FOR_TRACES = """<button style="width:100%;height:90vh">Go</button><div style="height:3000px"></div>
<link rel=stylesheet href=a.css><script type=module>
const heard = [], wasUsed = navigator.userActivation.hasBeenActive;
new BroadcastChannel('all').onmessage = ({data}) => heard.push(data);
await new Promise((done) => setTimeout(done, 200));
document.title = JSON.stringify({
  heard, local: localStorage.length, session: sessionStorage.length, name: window.name, cookie: document.cookie,
  history: [history.length, history.state, document.referrer, navigation.entries().length],
  databases: await indexedDB.databases(), caches: await caches.keys(), locks: (await navigator.locks.query()).held,
  files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
  scrollY, hovered: !!document.querySelector('button:hover'), hasFocus: document.hasFocus(),
  color: getComputedStyle(document.body).color, wasUsed,
})</script>"""


async def title(tab):
    await tab.limited(tab.page.wait_for_function("document.title", timeout=0))
    return await tab.page.title()


@pytest.mark.parametrize(
    ("more", "is_reused"),
    [
        ("", True),
        ("new SharedWorker('w.js'); new Worker('w.js'); open('popup.html');", False),
        ("addEventListener('pagehide', () => { for (let n = 0; n < 50; n++) navigator.sendBeacon('/left') });", False),
    ],
)
def test_nothing_carries_over_to_the_next_candidate(site_of, more, is_reused):
    async def use(tab):
        await title(tab)
        await tab.page.mouse.click(100, 100)
        await tab.page.keyboard.press("Tab")
        return tab.window

    async def look(tab):
        return json.loads(await title(tab)), tab.window

    files = {"a.css": "body{color:red}", "w.js": WRITE_FOR_EVER, "popup.html": f"<script>{WRITE_FOR_EVER}</script>"}
    first = Visit(site_of(LEAVES_TRACES.replace("%s", more), files)).run(use, VisitRecord())
    record = VisitRecord()
    found, second = Visit(site_of(LOOKS_FOR_TRACES, {"a.css": "body{color:blue}"})).run(look, record)
    assert found == {
        "heard": [],
        "databases": [],
        "caches": [],
        "locks": [],
        "files": [],
        "history": [2, None, "", 1],
        "local": 0,
        "session": 0,
        "name": "",
        "cookie": "",
        "scrollY": 0,
        "hovered": False,
        "wasUsed": False,
        "hasFocus": True,
        "color": "rgb(0, 0, 255)",
    }
    assert (record.notes, second is first) == ([], is_reused)


COPIES = """<!doctype html><button id=b>Copy</button><script>b.onclick = async () => {
  const png = await new Promise((done) => document.createElement('canvas').toBlob(done));
  await navigator.clipboard.write([new ClipboardItem({'text/plain': 'a', 'text/html': '<b>a</b>', 'image/png': png})]);
  b.textContent = 'Copied';
}</script>"""
PASTES = """<p id=p></p><script>document.onpaste = ({clipboardData: data}) => {
  p.textContent = `[${[data.getData('text/plain'), data.getData('text/html').includes('<b'), data.files.length]}]`;
}</script>"""
COPY = [{"click": "button"}, {"expect": "button", "hasText": "Copied"}]
LIVE_COPY = """def copy(candidate, page):
    page.click("button")
    return bool(page.wait_for_selector("text=Copied"))"""


@pytest.mark.parametrize(
    ("rule", "more"),
    [({"steps": COPY}, ""), ({"steps": COPY}, "<iframe></iframe>"), ({"python": "checks.py:copy"}, "")],
    ids=["in a wiped window", "in a new window", "after a live rule"],
)
def test_the_clipboard_is_empty_for_the_next_candidate(graded, rule, more):
    def pasted(what):
        return [{"press": "Control+v"}, {"expect": "#p", "hasText": what}]

    assert graded({"steps": COPY + pasted("[a,true,1]")}, COPIES + PASTES).passed
    assert graded(rule, COPIES + more, files={"checks.py": LIVE_COPY}).passed
    verdict = graded({"steps": pasted("[,false,0]")}, COPIES + PASTES)
    assert verdict.passed, verdict.rules[0].message


def test_a_reload_in_a_reused_window_keeps_the_pages_own_storage(site_of):
    async def reloaded(tab):
        await tab.reload()
        return await title(tab)

    site = site_of(
        "<script>document.title = localStorage.n = sessionStorage.n = (sessionStorage.n ?? '') + 'x'</script>"
    )
    assert [Visit(site).run(reloaded, VisitRecord()) for _ in range(2)] == ["xx", "xx"]


def test_a_load_is_shared_until_something_changes_the_page(site_of):
    async def click(tab):
        await tab.page.mouse.click(5, 5)
        return await title(tab)

    with SharedLoad() as shared:
        visit = Visit(site_of("<script>document.title = Math.random()</script>"), shared=shared)
        first, second, third, after_click = (visit.run(job, VisitRecord()) for job in (title, title, click, title))
    assert first == second == third != after_click


def test_what_axe_scrolls_into_being_is_not_there_for_the_next_rule(tmp_path):
    feed = "<p style='height:2000px'>Top<script>onscroll = () => document.body.append('More')</script>"
    suite = htmleval.load_suite(write_suite(tmp_path, {"axe": True}, {"not": {"text": "More", "rendered": True}}))
    assert suite.grade_text("e", f"<!doctype html><html lang=en><title>T</title>{feed}").passed


@pytest.mark.skipif(not Path("/proc/self/stat").exists(), reason="it finds the driver in /proc")
@pytest.mark.parametrize("when", ["between visits", "during a visit"])
def test_a_dead_driver_is_restarted(site_of, when):
    killed = []

    async def kill_driver(tab):
        if not killed:
            browser = tab.clock.processes[0]
            killed.append(int(Path(f"/proc/{browser}/stat").read_text().rpartition(")")[2].split()[1]))
            assert b"run-driver" in Path(f"/proc/{killed[0]}/cmdline").read_bytes()
            if when == "during a visit":
                os.kill(killed[0], signal.SIGKILL)
        return await title(tab)

    site = site_of("<title>Fine</title>")
    assert Visit(site).run(kill_driver, VisitRecord()) == "Fine"
    if when == "between visits":
        os.kill(killed[0], signal.SIGKILL)
    assert Visit(site).run(title, VisitRecord()) == "Fine"


def test_the_next_browser_is_tried_and_one_is_found_among_a_macs_applications(tmp_path, chromium):
    app = "Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
    scripts = {
        "bin/chromium": "#!/bin/sh\nexit 1",
        app: f"#!/bin/sh\nPATH='{os.environ['PATH']}' exec {chromium} \"$@\"",
    }
    write_suite(write_files(tmp_path, {**scripts, "p.html": "<p>Here"}), {"text": "Here", "rendered": True})
    for name in scripts:
        (tmp_path / name).chmod(0o755)
    machine = {"PATH": str(tmp_path / "bin"), "HOME": str(tmp_path), "HTMLEVAL_CHROMIUM": ""}
    assert cli_process("e", "p.html", cwd=tmp_path, env=machine).returncode == 0
    shutil.rmtree(tmp_path / "Applications")
    done = cli_process("e", "p.html", cwd=tmp_path, env=machine | {"HTMLEVAL_CHROMIUM": "chromium"})
    assert (done.returncode, "did not start (chromium: " in done.stdout) == (3, True)
