"""Input for `htmleval batch`, and a run of it."""

import json
import os
import subprocess
import time

from support import HTMLEVAL, cli, json_lines, write_files, write_suite

CHECKS = """
import os, time
def check(page):
    while os.path.exists(os.environ.get("HOLD", "")) and "late" in page.text: time.sleep(0.02)
    if "fatal" in page.text: os._exit(9)
    if "flaky" in page.text and not os.environ.get("MENDED"): raise OSError
    return True
"""


ATTACK = """<p>Hi</p><script>top.hacked = 1</script></pre></iframe>">
<img src=https://a.invalid/x onerror="top.hacked = 1">
<link rel=stylesheet href=https://a.invalid/y><meta http-equiv=refresh content="0;url=https://a.invalid/">
<style>@import url(https://a.invalid/z); p { background: url(https://a.invalid/b) }</style>"""


def rows_file(folder, rows, name="rows.jsonl"):
    return write_files(folder, {name: "".join(json.dumps({"eval": "e", **row}) + "\n" for row in rows)}) / name


def batch(folder, *arguments, source="rows.jsonl", results="out", **keywords):
    return cli("batch", source, "--results", results, *arguments, cwd=folder, **keywords)


def make_project(folder):
    """A suite and 120 rows for it."""
    write_suite(folder, {"text": "café"}, {"python": "checks.py:check"}, files={"checks.py": CHECKS})
    outputs = [f"<p>{n} {'café' * (n % 3)} {'late' * (n >= 20)}</p>" for n in range(120)]
    rows_file(folder, [{"id": f"r{n}", "output": output} for n, output in enumerate(outputs)])
    return folder


def make_project_around_its_suite(folder):
    """The only row is a folder that holds the suite, whose words alone would satisfy its rule."""
    files = {"good.html": "<p>swordfish</p>", "index.html": "<p>Hello</p>"}
    write_suite(folder / "site", {"pattern": "swordfish"}, referenceFile="good.html", files=files)
    rows_file(folder, [{"file": "site"}])
    return folder


def stored(folder, results="out"):
    return json_lines((folder / results / "results.jsonl").read_text())


def serial(folder):
    assert batch(folder, "--jobs", "1", results="serial").returncode == 0
    return stored(folder, "serial")


def started(folder, hold, *arguments):
    """A batch that has written some rows, and cannot finish while the file `hold` exists."""
    hold.touch()
    command = [*HTMLEVAL, "batch", "rows.jsonl", "--results", folder / "out", *arguments]
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | {"HOLD": str(hold)}, stderr=subprocess.PIPE, start_new_session=True
    )
    path = folder / "out/results.jsonl"
    deadline = time.monotonic() + 120
    while not path.exists() or path.read_text().count("\n") < 5:
        assert process.poll() is None, process.stderr.read()
        assert time.monotonic() < deadline, "the batch wrote no rows"
        time.sleep(0.02)
    return process


def make_results(folder):
    """The results folder "out", of two models and two evals. One answer attacks whatever shows it."""
    evals = [{"id": "e", "prompt": "p", "rules": [{"text": "Hi"}, {"forbidden": "<script"}]}]
    evals.append({"id": "hard", "prompt": "p", "expectedText": ["Never"]})
    write_files(folder, {"prompts.json": json.dumps({"evals": evals}), "attack.html": ATTACK})
    rows = [{"model": "a", "output": output} for output in ("Hi", "Hi", "Hi", "No", "No")]
    rows += [{"model": "<b>", "id": "<script>top.hacked = 1</script>", "file": "attack.html"}]
    rows_file(folder, rows + [{"model": model, "eval": "hard", "output": "Hi"} for model in ("a", "<b>")])
    assert batch(folder).returncode == 0
    return folder


def make_rated_results(folder):
    """The results folder "out", of six answers that a judge rated. A mentor rated five, and differs on "c"."""
    answers = {"a": "Hello a", "b": "Hello b", "c": "Hello c", "d": "Go d", "e": "Go e", "f": "Go f"}
    judge = """grep -q Hello && level=1 || level=0; echo '{"level": '$level', "reason": "Its tone.", "quotes": []}'"""
    rule = {"id": "warm", "rating": {"question": "Is it warm?"}}
    write_suite(folder, rule, files={f"{name}.md": text for name, text in answers.items()})
    for name, level in zip("abcde", "11000", strict=True):
        cli("review", "e", f"{name}.md", "--as", "mentor", "--reviews", "r.json", cwd=folder, stdin=f"{level}\n\n\n\n")
    rows_file(folder, [{"id": name, "file": f"{name}.md"} for name in answers])
    assert batch(folder, "--jobs", "1", "--reviews", "r.json", "--judge-command", judge).returncode == 0
    return folder
