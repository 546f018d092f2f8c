"""What a visit waits for, what it records, and when it gives no verdict."""

import json
import select
import socket
import threading
import time
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from support import cli, write_suite

from htmleval.browser.answers import Content, file_content
from htmleval.browser.options import BrowserOptions
from htmleval.browser.visit import Visit
from htmleval.browser.visit_record import VisitRecord
from htmleval.errors import CheckError
from htmleval.results.parsing import parse_verdict

pytestmark = pytest.mark.usefixtures("chromium")
UNKNOWN = "https://kit.invalid/a.js"


def shown(site, record=None):
    return Visit(site).run(lambda tab: tab.call("document.body.innerText"), record or VisitRecord())


def test_it_waits_for_a_chain_of_requests_and_for_definitions(site_of):
    script = """for (let i = 0; i < 15; i++) await import('./chunk.js?' + i);
    const text = await (await fetch('data.txt')).text();
    setTimeout(() => customElements.define('kit-a', class extends HTMLElement {
      connectedCallback() { this.append(text) } }), 400)"""
    files = {"chunk.js": "export {}", "data.txt": "Drawn"}
    record = VisitRecord()
    assert (
        shown(site_of(f"<kit-a></kit-a><kit-b></kit-b><script type=module>{script}</script>", files), record) == "Drawn"
    )
    assert record.notes == ["no script defined <kit-b>"]


def test_redirects_and_posts_reach_the_site_and_fetching_is_not_the_pages_time(site_of):
    plain = site_of("<script type=module src=old.js></script>")

    def serve(request):
        if request.url.endswith("/old.js"):
            time.sleep(2.5)
            return Content(b"", {"location": "/lib/new.js"}, 302)
        if request.url.endswith("/lib/new.js"):
            post = "fetch(import.meta.resolve('./echo'), {method: 'POST', body: 'é'})"
            return file_content("new.js", f"document.body.append(await (await {post}).text())".encode())
        if request.url.endswith("/lib/echo"):
            return file_content("a.txt", request.method.encode() + request.body)
        return plain.serve(request)

    visit = Visit(replace(plain, serve=serve), BrowserOptions(timeout=2))
    assert visit.run(lambda tab: tab.call("document.body.innerText"), VisitRecord()) == "POSTé"


def test_the_record_has_errors_with_their_places_and_failed_requests(site_of):
    html = """<img src=gone.png><script src=bad.js></script>
    <script>const late = Promise.reject(1); setTimeout(() => late.catch(() => 0), 30)</script>
    <script>fetch('gone.json').then((answer) => document.body.append(answer.status)); boom()</script>"""
    record = VisitRecord()
    assert shown(site_of(html, {"bad.js": "\nlet = = 1"}), record).strip() == "404"
    syntax, thrown = record.page_errors
    assert (syntax.stack[0].url.rpartition("/")[2], syntax.stack[0].line) == ("bad.js", 2)
    assert (thrown.message, thrown.place.line) == ("ReferenceError: boom is not defined", 3)
    failed = sorted((request.url.rpartition("/")[2], request.status) for request in record.failed_requests)
    assert failed == [("gone.json", 404), ("gone.png", 404)]


@pytest.mark.parametrize(
    ("rule", "html"),
    [
        ({"axe": True}, f"<script src={UNKNOWN}></script>"),
        ({"not": {"text": "Gone", "rendered": True}}, f"<link rel=stylesheet href={UNKNOWN}>"),
        ({"steps": [{"click": "button"}]}, f"<button onclick=\"import('{UNKNOWN}')\">Go</button>"),
    ],
)
def test_code_that_cannot_be_supplied_is_an_error(graded, rule, html):
    verdict = graded(rule, f"<!doctype html><html lang=en><title>T</title>{html}")
    assert (verdict.status, "remote" in verdict.rules[0].message) == ("error", True)


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("'/api/orders?page=1'", "pass"),
        ("'api/orders', {method: 'POST'}", "pass"),
        ("'/api/users'", "fail"),
        ("'http://api.invalid/orders'", "pass"),
        ("'https://api.invalid/orders', {credentials: 'include'}", "pass"),
        ("'https://api.invalid/orders', {credentials: 'include', method: 'PUT', headers: {'X-Token': 'a'}}", "pass"),
    ],
)
def test_the_suite_stands_in_for_an_api(graded, call, status):
    remote = {"/api/orders": "orders.txt", "/page.html": "orders.txt", "*://api.invalid/orders": "orders.txt"}
    html = (
        f"<p></p><script>fetch({call}).then(async (r) => document.querySelector('p').append(await r.text()))</script>"
    )
    rule = {"selector": "p", "hasText": "Two orders", "rendered": True}
    assert graded(rule, html, top={"remote": remote}, files={"orders.txt": "Two orders"}).status == status


def test_a_crashed_tab_is_an_error(site_of):
    with pytest.raises(CheckError, match="crashed"):
        Visit(site_of("a"), BrowserOptions(timeout=3)).run(lambda tab: tab.send("Page.crash"), VisitRecord())
    assert shown(site_of("Fine")) == "Fine"


def test_an_app_reaches_its_own_server_and_no_other_port(site_of):
    class App(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path != "/home":
                return self.answer(302, "", {"Location": "/home", "Set-Cookie": "user=ann"})
            others = [f"{host}:{other.getsockname()[1]}" for host in ("app.localhost", "127.0.0.1")]
            script = f"""for (const host of {others}) {{ new WebSocket('ws://' + host); fetch('http://' + host) }}
            fetch('/who', {{method: 'POST'}}).then((r) => r.text()).then((text) => document.body.append(text))"""
            return self.answer(200, f"<body><script>{script}</script>", {"Content-Type": "text/html"})

        def do_POST(self):
            time.sleep(0.4)
            self.answer(200, self.headers["Cookie"], {})

        def answer(self, status, body, headers):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), App) as server, socket.create_server(("127.0.0.1", 0)) as other:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            assert shown(replace(site_of(""), origin=f"http://app.localhost:{server.server_port}")) == "user=ann"
        finally:
            server.shutdown()
        assert select.select([other], [], [], 0.1)[0] == []


def test_screenshots_are_in_the_verdict_and_survive_storage(tmp_path):
    write_suite(tmp_path, {"id": "r", "steps": [{"expect": "p", "timeout": 0.1}]}, files={"p.html": "<b>a</b>"})
    data = json.loads(cli("e", "p.html", "--screenshots", "shots", "--format", "json", cwd=tmp_path).stdout)
    shots = parse_verdict(data).screenshots
    assert [(shot.rule, shot.file, shot.moment) for shot in shots] == [
        ("r", "p.html", "page"),
        ("r", "p.html", "step-1"),
    ]
    assert all(Path(shot.path).read_bytes().startswith(b"\x89PNG") for shot in shots)
