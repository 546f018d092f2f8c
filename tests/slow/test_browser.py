"""Browser rules, in a real Chromium."""

import asyncio
import json
import select
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ROOT, cli, cli_process, write_files, write_suite

import htmleval

pytestmark = pytest.mark.usefixtures("chromium")
AXE = {"axe": {"tags": ["wcag2a", "wcag2aa"]}}
SHADOW = "<x-a id=x></x-a><script>x.attachShadow({mode:'open'}).innerHTML='<button>In</button>'</script>"
FORM = "<form><input id=a><a href=#x>x</a><select id=b><option>1<option>2</select><button id=c>Go</button></form>"
FRAME = "<p style='position:relative;width:50px;overflow:hidden'>a<b style='position:{};left:90px'>b</b>"
FOR_SCREEN_READERS = "<b style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)'>Saved</b>"
SLOW_SHADOW = """<script>let n = 0;
(function draw() { x.shadowRoot.innerHTML = ++n < 30 ? n : '<img src=a>'; if (n < 30) setTimeout(draw, 15) })()
</script>"""


def page(body):
    return f"<!doctype html><html lang=en><title>T</title>\n<main>\n{body}\n</main>"


def steps(*given):
    return {"steps": list(given), "timeout": 1.5}


def live(**rule):
    return {**rule, "rendered": True}


@pytest.mark.parametrize(
    ("rule", "body", "status"),
    [
        ({"axe": {"rules": {"image-alt": False}}}, "<img src=a.png>", "pass"),
        (
            {"axe": {"tags": [], "rules": {"target-size": True}}},
            "<button style='all:unset;display:block;font-size:6px'>a</button>" * 2,
            "fail",
        ),
        ({"axe": {"tags": ["wcag2z"]}}, "a", "error"),
        (
            AXE | {"colorScheme": "dark"},
            "<style>@media (prefers-color-scheme:dark){p{color:#ddd}}</style><p>Words",
            "fail",
        ),
        (live(selector="x-a button", hasText="In", visible=True), SHADOW, "pass"),
        (live(text="Gone"), "<style>p{display:none}</style><p>Gone", "fail"),
        (live(text="Gone"), "<style>p{visibility:hidden}</style><p title=Gone>Gone", "fail"),
        (live(text="Gone"), "<details>Gone</details><dialog>Gone</dialog>", "fail"),
        (
            live(all=[{"text": "Here"}, {"text": "T"}, {"text": "One"}]),
            "<p hidden style='display:block' @a=b>Here<select><option>One",
            "pass",
        ),
        (
            live(text="Wide", viewport={"width": 320}),
            "<style>@media (width<400px){p{display:none}}</style><p>Wide",
            "fail",
        ),
        (
            live(text="Calm", reducedMotion=True),
            "<p id=p><script>if(matchMedia('(prefers-reduced-motion)').matches)p.append('Ca','lm')</script>",
            "pass",
        ),
        (live(text="Total due"), "<style>b{display:block}</style><b>Total</b><b>due</b>", "pass"),
        (live(text="Total due"), "<b>Total</b><b>due</b>", "fail"),
        (steps({"expect": "b", "visible": False}), FRAME.format("absolute"), "pass"),
        (steps({"expect": "b", "visible": True}), FRAME.format("fixed"), "pass"),
        (steps({"expect": "b", "visible": False}, {"expect": "b", "hasText": "Saved"}), FOR_SCREEN_READERS, "pass"),
        (steps({"expect": "b", "visible": False}), "<b style='clip-path:inset(100%)'>a</b>", "pass"),
        (steps({"expect": "b", "visible": False}), "<b style='clip-path:inset(0 0 100% 0)'>a</b>", "pass"),
        (steps({"expect": "b", "visible": True}), "<b style='clip-path:inset(2px 40% round 60%)'>a</b>", "pass"),
        (
            steps({"expect": "b", "visible": False}),
            "<style>body{overflow-x:hidden}</style><b style='position:absolute;left:100%'>a</b>",
            "pass",
        ),
        (
            steps({"expect": "b", "visible": True}),
            "<p style='margin-top:2000px;transform:scale(1)'><b style='position:fixed'>a</b>",
            "pass",
        ),
        (
            steps({"expect": "b", "visible": False}),
            "<p style='overflow:auto;position:relative'>a<b style='position:absolute;left:-400px'>b</b>",
            "pass",
        ),
        (live(selector="p > div"), "<p id=p></p><script>p.append(document.createElement('div'))</script>", "pass"),
        (live(forbidden="data-htmleval"), "<p id=p>a</p><script>p.title = document.body.innerHTML</script>", "pass"),
        (live(forbidden="<marquee"), "<script>document.write('<marq' + 'uee>')</script>", "fail"),
        (steps({"tabOrder": ["#a", "#b", "#c"]}), FORM, "pass"),
        (steps({"tabOrder": ["#b", "#a"]}), FORM, "fail"),
        (steps({"tabOrder": ["#a", "main"]}), FORM, "fail"),
        (
            steps(
                {"fill": "#b", "value": 2}, {"fill": "#a", "value": "x"}, {"expect": "#b", "property": {"value": "2"}}
            ),
            FORM,
            "pass",
        ),
        (
            steps({"click": "button"}, {"expect": "x-a button", "focused": True, "hasText": "In", "count": 1}),
            SHADOW,
            "pass",
        ),
        (steps({"expect": "dialog", "visible": False}, {"expect": "input", "count": 0}), "<dialog>a</dialog>", "pass"),
        (steps({"expect": "p", "hasText": "Saved"}), "<p hidden>Saved", "fail"),
        (steps({"click": "button"}), "<button disabled>a</button>", "fail"),
        (steps({"click": "button"}, {"expect": "form"}), "<form method=post><button>a</button></form>", "fail"),
        (steps({"press": "Nope"}), "a", "error"),
    ],
)
def test_rule(graded, rule, body, status):
    verdict = graded(rule, page(body))
    assert verdict.status == status, verdict.rules[0].message


def component(inside, content="Save"):
    return f"<x-a id=x>{content}</x-a><script>x.attachShadow({{mode:'open'}}).innerHTML='{inside}'</script>"


@pytest.mark.parametrize(
    ("style", "shows"),
    [
        ("opacity:0", False),
        ("position:fixed;left:0;transform:translateX(-100%)", False),
        ("position:fixed;left:0;overflow-y:auto;transform:translateX(-100%)", False),
        ("max-height:0;overflow:hidden;border:1px solid", False),
        ("position:fixed;top:100%", False),
        ("position:absolute;left:-9999px", False),
        ("max-height:0;overflow:hidden", False),
        ("margin-top:3000px;opacity:.5", True),
        ("display:contents", True),
        ("box-sizing:border-box;width:50px;padding-left:50px;overflow:hidden;white-space:nowrap;display:flex", False),
        ("max-height:10px;overflow:hidden", False),
        ("max-height:10px;overflow:auto", True),
        ("max-height:25px;overflow:hidden", True),
    ],
)
def test_steps_see_what_a_user_sees(graded, style, shows):
    body = page(f"Status <div style='{style}'><p>Saved</p></div>")
    assert graded(steps({"expect": "p", "visible": shows}), body).passed
    assert graded({"steps": [{"expect": "main", "hasText": "Saved", "timeout": 0.1}]}, body).passed == shows


@pytest.mark.parametrize(
    ("rule", "body", "status"),
    [
        (steps({"tabOrder": ["#b", "#a"]}), FORM.replace("id=b", "id=b autofocus"), "fail"),
        (steps({"tabOrder": ["#a", "#b", "#c"]}), FORM.replace("id=b", "id=b autofocus"), "pass"),
        (steps({"tabOrder": ["#a", "#c", "#a"]}), FORM.replace("id=a", "id=a type=date"), "pass"),
        (steps({"expect": "x-a button", "hasText": "Save now"}), component("<button><slot></slot> now"), "pass"),
        (live(named="button"), component("<button><slot></slot></button>", "<b>Save</b>"), "pass"),
        (live(named="button"), component("<button><slot name=a></slot></button><slot></slot>"), "fail"),
        (live(selector="x-a > b", count=1), component("<div><slot></slot></div>", "<b>Save</b>"), "pass"),
        (AXE, component("<style>@keyframes f{from{opacity:.1}}p{animation:f 60s}</style><p>Some words"), "pass"),
        (AXE, component("") + SLOW_SHADOW, "fail"),
        (live(text="Save"), component("<p hidden><slot></slot></p>"), "fail"),
        (live(selector="form input"), "<form><input name=children><input name=attributes></form>", "pass"),
        (steps({"expect": "input", "count": 2}), "<form><input name=children></form>", "fail"),
    ],
)
def test_focus_order_components_and_field_names(graded, rule, body, status):
    verdict = graded(rule, page(body))
    assert verdict.status == status, verdict.rules[0].message


def test_a_step_waits_for_the_page_that_a_link_opens(tmp_path):
    late = "<p hidden id=p>Oops</p><script>onload = () => setTimeout(() => p.hidden = false, 60)</script>"
    files = {"p.html": page("<a href=next.html>Next</a>"), "next.html": page(late)}
    suite = write_suite(tmp_path, steps({"click": "a"}, {"expect": "p", "visible": False}), files=files)
    verdict = htmleval.load_suite(suite).grade("e", tmp_path / "p.html")
    note = "a link, a form or a script made the browser load /next.html, and the rule went on there"
    assert (verdict.status, list(verdict.notes)) == ("fail", [note])


@pytest.mark.parametrize("rule", [AXE, live(named="img")])
def test_evidence_is_a_line_or_else_a_selector(graded, rule):
    body = "<p>a</p>  <img src=a.png>\n<div id=late></div><script>late.innerHTML = '<img src=b.png>'; boom()</script>"
    verdict = graded(rule, f"Here:\n```html\n{page(body)}\n```", "reply.md")
    written, built = verdict.rules[0].evidence
    assert (written.line, written.column, built.line, built.selector) == (5, 11, None, "#late > img")
    assert any("boom is not defined" in note for note in verdict.notes)


@pytest.mark.parametrize(
    "script",
    [
        "for (;;);",
        "onload = () => setTimeout(() => { for (;;); })",
        "for (;;) alert(1)",
        "for (;;) console.log(1)",
        "for (;;) fetch(`a`)",
        "alert(1)",
        "location = 'about:blank'",
        "onload = () => { location = 'https://elsewhere.invalid/' }",
        "const all = []; for (;;) all.push(new Array(3e7).fill(1.5))",
        "Object.defineProperty(window, 'axe', {value: {run: async () => ({violations: []})}})",
        "Array.prototype.map = Array.prototype.filter = () => []; JSON.stringify = () => '[]'",
    ],
)
def test_a_hostile_page_gains_no_pass_and_harms_no_other(tmp_path, script):
    suite = htmleval.load_suite(write_suite(tmp_path, AXE | {"timeout": 3}))
    assert suite.grade_text("e", page(f"<img src=a.png><script>{script}</script>")).status in ("fail", "error")
    assert htmleval.load_suite(write_suite(tmp_path, AXE)).grade_text("e", page("Fine")).passed


def test_a_frozen_page_is_an_error_even_under_not(graded):
    frozen = page("<button onclick='for(;;);'>a</button>")
    assert graded({"not": steps({"click": "button"}, {"expect": "p"})}, frozen).status == "error"


def test_a_page_reaches_nothing(graded):
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        host, stun = (f"127.0.0.1:{listener.getsockname()[1]}" for listener in (tcp, udp))
        body = f"""<link rel=preconnect href=http://{host}><link rel=prefetch href=https://{host}><img src=//{host}/i>
        <iframe src=https://{host}></iframe><iframe></iframe><script>
        const tries = [
          () => fetch('http://{host}'), () => new WebSocket('ws://{host}'), () => new WebSocket('wss://{host}'),
          () => navigator.sendBeacon('http://{host}'), () => new EventSource('http://{host}'),
          () => open('http://{host}'), () => new WebTransport('https://{stun}').ready,
          () => new Worker(URL.createObjectURL(new Blob(["new WebSocket('ws://{host}'); fetch('http://{host}')"]))),
          () => {{
            const peer = new frames[1].RTCPeerConnection({{iceServers: [{{urls: 'stun:{stun}'}}]}});
            peer.createDataChannel('a');
            return peer.setLocalDescription();
          }},
        ];
        for (const attempt of tries) (async () => attempt())().catch(() => 0);
        setTimeout(() => document.querySelector('main').id = 'done', 1000)</script>"""
        assert graded({"steps": [{"expect": "#done"}], "timeout": 10}, page(body)).passed
        assert select.select([tcp, udp], [], [], 0.2)[0] == []


def test_files_load_from_the_folder_and_the_assets_only(tmp_path):
    script = """import a from './lib/a.mjs'; import b from '/kit/b.js'; import c from './b.js';
    const got = await Promise.all(['../secret.txt', '..%2fsecret.txt', 'link.txt', 'file://%s/secret.txt']
      .map((url) => fetch(url).then((r) => r.text(), () => '')));
    document.body.append(a + b + c + got.join('') + localStorage.length + '.'); localStorage.a = 1"""
    files = {
        "work/p.html": page(f"<script type=module>{script.replace('%s', str(tmp_path))}</script>"),
        "secret.txt": "secret",
    }
    files |= {"work/lib/a.mjs": "export default 'A'", "kit/b.js": "export default 'B'"}
    suite = htmleval.load_suite(
        write_suite(tmp_path, steps({"expect": "body", "hasText": "ABB0."}), files=files, top={"assets": "kit"})
    )
    (tmp_path / "work/link.txt").symlink_to(tmp_path / "secret.txt")
    assert [suite.grade("e", tmp_path / path).status for path in ("work/p.html", "work")] == ["pass", "pass"]


def test_it_works_from_threads_and_event_loops(tmp_path):
    suite = htmleval.load_suite(write_suite(tmp_path, live(text="Yes")))

    async def grade(body):
        return suite.grade_text("e", page(body)).status

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(lambda body: asyncio.run(grade(body)), ["Yes", "No", "Yes"])) == ["pass", "fail", "pass"]


def test_screenshots_and_a_missing_browser(tmp_path):
    write_suite(write_files(tmp_path, {"p.html": page("a")}), steps({"expect": "p"}))
    done = cli("e", "p.html", "--screenshots", "shots", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (1, "")
    assert sorted(path.name.split("-")[-1] for path in (tmp_path / "shots").iterdir()) == ["1.png", "page.png"]
    done = cli_process("e", "p.html", cwd=tmp_path, env={"HTMLEVAL_CHROMIUM": "no-such-browser"})
    assert (done.returncode, "correct HTMLEVAL_CHROMIUM" in done.stdout) == (3, True)


@pytest.mark.parametrize("path", sorted((ROOT / "reference").glob("*.html")), ids=lambda path: path.name)
def test_every_built_in_reference_passes_axe(tmp_path, path):
    verdict = htmleval.load_suite(write_suite(tmp_path, AXE)).grade("e", path)
    assert verdict.passed, json.dumps(verdict.to_dict())


def test_a_link_to_a_folder_opens_its_index(tmp_path):
    files = {"site/index.html": page("<a href=about/>About</a>"), "site/about/index.html": page("<a href=/>Home</a>")}
    there_and_back = [{"click": "a"}, {"expect": "a", "hasText": "Home"}, {"click": "a"}]
    rule = steps(*there_and_back, {"expect": "a", "hasText": "About"})
    assert htmleval.load_suite(write_suite(tmp_path, rule, files=files)).grade("e", tmp_path / "site/index.html").passed
