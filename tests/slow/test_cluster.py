"""A batch on a real Dask cluster."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

from batches import batch, make_project, make_project_around_its_suite, rows_file, serial, started, stored
from support import json_lines, write_files, write_suite

VITE = ("vite@6.3.5", "@vitejs/plugin-vue@5.2.4", "vue@3.5.17")  # as in test_projects.py, to share the download


def make_project_with_libraries(folder):
    """A page that needs a package of the suite and a `remote` file, and one that needs a package that is not here."""
    files = {
        "node_modules/kit/package.json": '{"version": "1.0.0"}',
        "node_modules/kit/index.js": "document.title += 'kit'",
        "vendor/more.js": "document.write(`<p id=${document.title}></p>`)",
    }
    write_suite(folder, {"selector": "#kit", "rendered": True}, files=files, top={"remote": {"*.invalid/*": "vendor"}})
    page = '<script src="https://unpkg.com/kit@%s"></script><script src="https://cdn.invalid/more.js"></script>'
    rows_file(folder, [{"eval": "e", "output": page % version} for version in "12"])
    return folder


def make_project_with_tools(folder, node_modules):
    """Vite, TypeScript and Tailwind, in a node_modules of the app and one above the suite. Each has a wrong answer."""
    tools = node_modules("tailwindcss@4.3.5", "typescript@5.9.3")
    app = {"project": "site", "into": "main.js", "build": "node_modules/.bin/vite build", "serve": "dist"}
    evals = [
        {"id": "app", "app": app, "rules": [{"selector": "h1", "rendered": True}]},
        {"id": "api", "rules": [{"api": {"package": "kit"}}]},
        {"id": "theme", "rules": [{"vocabulary": {"tailwind": "theme.css"}}]},
        {"id": "script", "rules": [{"command": "node $HTMLEVAL_SUITE_DIR/check.cjs < $HTMLEVAL_FILE"}]},
    ]
    files = {
        "suite/prompts.json": json.dumps({"evals": [{"prompt": "Do it.", **eval_} for eval_ in evals]}),
        "suite/site/index.html": '<script type="module" src="/main.js"></script>',
        "suite/theme.css": '@import "tailwindcss";',
        "suite/check.cjs": 'process.exitCode = require("fs").readFileSync(0, "utf8") === require("kit").word ? 0 : 1',
        "kit/package.json": "{}",
        "kit/index.js": 'exports.word = "Hi"',
        "kit/index.d.ts": "export const word: string",
    }
    write_files(folder, files)
    (folder / "suite/site/node_modules").symlink_to(node_modules(*VITE))
    (folder / "node_modules").mkdir()
    for package in (folder / "kit", tools / "tailwindcss", tools / "typescript"):
        (folder / "node_modules" / package.name).symlink_to(package)
    answers = {
        "app": ("js", 'document.body.innerHTML = "<h1>Hi</h1>"', "const = 1"),
        "api": ("tsx", 'import { word } from "kit"', 'import { ward } from "kit"'),
        "theme": ("html", '<p class="flex">Hi</p>', '<p class="flux">Hi</p>'),
        "script": ("txt", "Hi", "Ho"),
    }
    for name, (ending, right, wrong) in answers.items():
        write_files(folder / "answers" / name, {f"1.{ending}": right, f"2.{ending}": wrong})
    return folder


def test_a_cluster_that_loses_a_worker(tmp_path, tmp_path_factory, chromium, node_modules):
    project = make_project(tmp_path)
    elsewhere = tmp_path_factory.mktemp("cluster")
    rows = json_lines((project / "rows.jsonl").read_text())
    write_files(project, {"a.html": "café", "work/a.md": "café"})
    rows_file(project, [*rows, {"file": "a.html"}, {"file": "work"}])
    expected = serial(project)
    around = make_project_around_its_suite(project / ".around")
    batch(around, "--suite", "site", "--jobs", "1", results="serial")
    libraries = make_project_with_libraries(project / ".libraries")
    tools = make_project_with_tools(project / ".tools", node_modules)
    downloads = node_modules(*VITE).parent.parent
    command = [sys.executable, "-m"]
    # Where it can be arranged, the workers really cannot see the client's files.
    hidden = (
        ["bwrap", "--dev-bind", "/", "/", "--tmpfs", project, "--tmpfs", downloads] if shutil.which("bwrap") else []
    )
    shared = [
        "--scheduler-file",
        elsewhere / "s.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
        "--dashboard-address",
        "127.0.0.1:0",
    ]
    options = {
        "cwd": elsewhere,
        "env": os.environ | {"HOLD": str(elsewhere / "hold")},
        "stderr": subprocess.DEVNULL,
        "start_new_session": True,
    }
    cluster = [subprocess.Popen([*command, "distributed.cli.dask_scheduler", "--port", "0", *shared], **options)]
    worker = [*hidden, *command, "distributed.cli.dask_worker", "--no-nanny", "--nthreads", "1", *shared]
    worker += ["--local-directory", elsewhere]
    cluster += [subprocess.Popen(worker, **options) for _ in range(2)]
    try:
        from distributed import Client

        with Client(scheduler_file=str(elsewhere / "s.json"), timeout=60) as client:
            client.wait_for_workers(2, timeout=60)
            batch(around, "--suite", "site", "--scheduler", client.scheduler.address)
            summary = batch(libraries, "--scheduler", client.scheduler.address, "--screenshots", "shots").stdout
            built = batch(tools, "--suite", "suite", "--scheduler", client.scheduler.address, source="answers")
            process = started(project, elsewhere / "hold", "--scheduler", client.scheduler.address)
        os.killpg(cluster[1].pid, signal.SIGKILL)
        (elsewhere / "hold").unlink()
        assert (process.communicate(timeout=120)[1].count(b"error"), process.returncode) == (0, 0)
    finally:
        for member in cluster:
            if member.poll() is None:
                os.killpg(member.pid, signal.SIGKILL)
            member.wait()
    assert stored(project) == expected
    assert ([row["status"] for row in stored(around)], stored(around)) == (["fail"], stored(around, "serial"))
    assert [(row["status"], row.get("packages")) for row in stored(libraries)] == [
        ("pass", ["kit@1.0.0"]),
        ("error", None),
    ]
    assert "Run with --fetch" in summary
    (shot,) = stored(libraries)[0]["screenshots"]
    assert Path(shot["path"]).parent == libraries / "shots"
    assert Path(shot["path"]).read_bytes().startswith(b"\x89PNG")
    assert [row["status"] for row in stored(tools)] == ["pass", "fail"] * 4, built.stdout
