"""The `app` key, with a real Vite project and with small servers."""

import json
import select
import shlex
import socket
import sys
import tempfile

import pytest
from support import cli, json_lines, running, write_files, write_suite

import htmleval
from htmleval.apps import project

pytestmark = pytest.mark.usefixtures("chromium")

PYTHON = shlex.quote(sys.executable)
COUNTER = """<script setup>
import { ref } from "vue";
const count = ref(0);
const isOnline = ref(!import.meta.hot);
if (import.meta.hot) new WebSocket(`ws://${location.host}`, "vite-ping").onopen = () => (isOnline.value = true);
</script>
<template><button v-if="isOnline" @click="count++">Clicked {{ count }}</button></template>
"""
VITE = {
    "site/package.json": json.dumps({"type": "module", "scripts": {"build": "vite build", "dev": "vite"}}),
    "site/vite.config.js": 'import vue from "@vitejs/plugin-vue"; export default { plugins: [vue()] };',
    "site/index.html": '<!doctype html><html lang="en"><title>T</title><div id="app"></div>'
    '<script type="module" src="/src/main.js"></script>',
    "site/src/main.js": 'import { createApp } from "vue"; import A from "./Answer.vue"; createApp(A).mount("#app");',
    "good.vue": COUNTER,
}
COUNTS = {"steps": [{"click": "button"}, {"expect": "button", "hasText": "Clicked 1"}]}
NO_IMAGE = {"not": {"selector": "img", "rendered": True}}
HEADING = {"selector": "h1", "hasText": "Hi", "rendered": True}
COPY = {"project": "site", "into": "page.html", "serve": "out"}


def stamps(*folders):
    return {path: path.lstat().st_mtime_ns for folder in folders for path in [folder, *folder.rglob("*")]}


@pytest.mark.parametrize("how", [{"build": "npm run build", "serve": "dist"}, {"start": "npm run dev -- --port $PORT"}])
def test_a_vite_project(tmp_path, monkeypatch, node_modules, how):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))  # so that its processes can be told from others
    packages = node_modules("vite@6.3.5", "@vitejs/plugin-vue@5.2.4", "vue@3.5.17")
    app = {"project": "site", "into": "src/Answer.vue", **how}
    suite = htmleval.load_suite(write_suite(tmp_path, COUNTS, NO_IMAGE, files=VITE, app=app, referenceFile="good.vue"))
    (tmp_path / "site/node_modules").symlink_to(packages)
    before = stamps(tmp_path / "site", packages)

    verdict = suite.grade_text("e", f"Here:\n\n```vue\n{COUNTER}```\n")
    assert (verdict.status, verdict.notes) == ("pass", ()), verdict.rules
    for result in suite.grade_text("e", COUNTER.replace("ref(0)", "ref(0 0)"), "Mine.vue").rules:
        assert result.status == "fail"
        assert 'Unexpected token, expected ","' in result.message
        assert (result.evidence[0].file, result.evidence[0].line) == ("Mine.vue", 3)
    lacks_a_file = COUNTER.replace("<template>", """<template><img alt="" :src="'/logo.png'">""")
    assert any("/logo.png" in note for note in suite.grade_text("e", lacks_a_file, "Mine.vue").notes)
    assert stamps(tmp_path / "site", packages) == before
    assert not running(str(tmp_path))


def test_a_server_is_started_once_and_is_all_that_the_page_reaches(tmp_path, monkeypatch):
    monkeypatch.setenv("HTMLEVAL_ALLOW_WRITE", str(tmp_path / "suite"))
    start = f'echo >> "$HTMLEVAL_SUITE_DIR/starts"; {PYTHON} -m http.server -b 127.0.0.1 $PORT -d {tmp_path}/answer'
    rules = (HEADING, {"steps": [{"expect": "h1"}]})
    suite = htmleval.load_suite(write_suite(tmp_path / "suite", *rules, app={"start": start}))
    with socket.create_server(("127.0.0.1", 0)) as neighbour:
        page = f"""<h1>Wait</h1><script>
        for (const host of ["127.0.0.1", "localhost", "app.localhost"]) {{
          fetch(`http://${{host}}:{neighbour.getsockname()[1]}/`).catch(() => {{}});
          new WebSocket(`ws://${{host}}:{neighbour.getsockname()[1]}/`);
        }}
        fetch("/word.txt").then((got) => got.text()).then((word) => document.querySelector("h1").textContent = word);
        </script>"""
        verdict = suite.grade("e", write_files(tmp_path / "answer", {"index.html": page, "word.txt": "Hi"}))
        assert not select.select([neighbour], [], [], 0)[0]
    assert verdict.status == "pass", verdict
    assert (tmp_path / "suite/starts").read_text() == "\n"
    assert not running(str(tmp_path))


@pytest.mark.parametrize("has_bubblewrap", [True, False])
def test_a_build_cannot_alter_the_suites_packages(tmp_path, monkeypatch, has_bubblewrap):
    if not has_bubblewrap:
        monkeypatch.setattr(project, "find_bubblewrap", lambda: (None, ""))
        monkeypatch.setenv("HTMLEVAL_ISOLATION", "off")
    build = "echo bad > node_modules/kit/word; mkdir out node_modules/.cache; "
    build += "cat page.html node_modules/@a/b/end > out/index.html"
    files = {"site/node_modules/kit/word": "good", "site/node_modules/@a/b/end": "Hi</h1>"}
    suite = htmleval.load_suite(write_suite(tmp_path, HEADING, files=files, app=COPY | {"build": build}))
    assert suite.grade_text("e", "<h1>", "mine.html").status == "pass"
    assert (tmp_path / "site/node_modules/kit/word").read_text() == "good"
    assert not (tmp_path / "site/node_modules/.cache").exists()


def test_a_build_that_installs_its_own_packages_is_lent_none(tmp_path, npm):
    lock = json.dumps({"lockfileVersion": 3, "packages": {"": {}}})
    files = {"site/node_modules/kit/word": "", "site/package.json": "{}", "site/package-lock.json": lock}
    app = COPY | {"build": "npm ci --offline && mkdir out && cp page.html out/index.html"}
    suite = htmleval.load_suite(write_suite(tmp_path, HEADING, files=files, app=app))
    assert suite.grade_text("e", "<h1>Hi</h1>", "mine.html").status == "pass"


@pytest.mark.parametrize(
    ("app", "status", "cause"),
    [
        ({"build": "grep -q Hi page.html && mkdir out && cp page.html out/index.html"}, "fail", "exited with 1"),
        ({"build": "echo error: no config; exit 1"}, "error", "even with the reference"),
        ({"build": "true"}, "error", "there is no out/index.html"),
        ({"build": "PATH=/nowhere npm run build"}, "error", "Install Node.js"),
        ({"serve": None, "start": "sleep 60", "timeout": 0.3}, "error", "did not listen on $PORT within 0.3 s"),
    ],
)
def test_the_reference_shows_whose_fault_it_is(tmp_path, app, status, cause):
    app = {key: value for key, value in (COPY | app).items() if value}
    files = {"site/page.html": "", "good.html": "<h1>Hi</h1>"}
    suite = htmleval.load_suite(write_suite(tmp_path, NO_IMAGE, files=files, app=app, referenceFile="good.html"))
    (result,) = suite.grade_text("e", "<h1>Ho</h1>", "mine.html").rules
    assert result.status == status
    assert cause in result.message


def test_a_trial_grades_the_whole_workspace(tmp_path):
    app = {"build": "mkdir out && cat top.html word.txt > out/index.html", "serve": "out"}
    write_suite(tmp_path, HEADING, files={"work/top.html": "<h1>"}, app=app, workspace={"path": "work"})
    agent = "echo Hi > word.txt && htmleval grade e ."
    done = cli("run", "--agent", agent, "--self-check", "--results", "results", "--trials", "1", cwd=tmp_path)
    (verdict,) = [line for line in json_lines((tmp_path / "results/results.jsonl").read_text()) if "rules" in line]
    assert verdict["status"] == "pass", done
    assert "[PASS]" in (tmp_path / "results" / verdict["transcript"]).read_text()
