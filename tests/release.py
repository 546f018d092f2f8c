"""The suites that release 0.1.0 shipped, and what its `--all` made of them."""

import hashlib
import json
import shutil

from support import ROOT, cli, json_lines

KEPT = ROOT / "tests/formats/v1/release"
OUTCOMES = json.loads((KEPT / "outcomes.json").read_text(encoding="utf-8"))


def released_suite(name, folder):
    """Lay it out in the folder. Only a suite file that has changed since has a copy among the samples."""
    if name == "builtin":
        for part in ("reference", "fixtures"):
            shutil.copytree(ROOT / part, folder / part)
        shutil.copy(ROOT / "checklist.md", folder)
    else:
        shutil.copytree(ROOT / "examples" / name, folder, ignore=shutil.ignore_patterns("node_modules"))
    if (KEPT / f"{name}.json").exists():
        shutil.copy(KEPT / f"{name}.json", folder / "prompts.json")
    digest = hashlib.sha256((folder / "prompts.json").read_bytes()).hexdigest()
    assert digest == OUTCOMES[name]["sha256"], f"keep the released suite as {KEPT / name}.json"
    return folder


def check_outcome(name, folder):
    reviews = ["--reviews", "reviews.json"] if (folder / "reviews.json").exists() else []
    done = cli("--all", "--format", "json", *reviews, cwd=folder)
    assert [_summary(line) for line in json_lines(done.stdout)] == OUTCOMES[name]["lines"]
    assert done.returncode == OUTCOMES[name]["exitCode"]


def _summary(line):
    if line["type"] == "verdict":
        return f"{line['eval']} {line['candidate']}: {line['status']} {line['score']}/{line['maxScore']}"
    return f"{line['type']} {line.get('id') or line['eval']}: {'ok' if line['ok'] else 'not ok'}"
