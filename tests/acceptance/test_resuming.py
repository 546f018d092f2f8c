"""Resuming notices whatever decides a verdict."""

import shutil

import pytest
from batches import batch, rows_file
from support import ROOT, cli, write_files, write_suite
from trials import run, statuses, stored

FILES = {
    "checks.py": "def check(_):\n    from resumed_package.words import WORD\n    return WORD in open('data.txt')",
    "resumed_package/__init__.py": "",
    "resumed_package/words.py": "from .deeper import WORD",
    "resumed_package/deeper.py": "WORD = 1",
    "data.txt": "a",
    "tests/check.sh": '. "$HTMLEVAL_SUITE_DIR/tests/shared.sh"',
    "tests/shared.sh": "true",
    "kit/kit.css": "a {}",
    "cdn/lib.js": "1",
    "project/index.html": "<p>",
    "Wrapper.jsx": "import './theme.js'",
    "theme.js": "",
    "notes.txt": "a",
}
PYTHON, COMMAND = {"python": "checks.py:check"}, {"command": 'sh "${HTMLEVAL_SUITE_DIR}"/tests/check.sh'}
TEXT = {"text": "a"}


@pytest.mark.parametrize(
    ("rule", "keys", "edited", "named"),
    [
        (PYTHON, {}, "resumed_package/deeper.py", None),
        (PYTHON, {}, "data.txt", None),
        (COMMAND, {}, "tests/check.sh", None),
        (COMMAND, {}, "tests/shared.sh", None),
        ({"command": "cd $HTMLEVAL_SUITE_DIR && true"}, {}, "tests/shared.sh", None),
        (TEXT, {"assets": ["kit"]}, "kit/new.css", "kit"),
        (TEXT, {"remote": {"https://example.com/*": "cdn"}}, "cdn/lib.js", "cdn"),
        (TEXT, {"app": {"project": "project", "serve": "."}}, "project/index.html", "project"),
        (TEXT, {"app": {"wrapper": "Wrapper.jsx"}}, "theme.js", None),
    ],
)
def test_a_batch_refuses_after_an_edit(tmp_path, rule, keys, edited, named):
    write_suite(tmp_path, rule, files=FILES, top=keys)
    rows_file(tmp_path, [{"output": ""}])
    assert batch(tmp_path, "--jobs", "1").returncode == 0
    write_files(tmp_path, {"notes.txt": "Anything else may change."})
    assert batch(tmp_path, "--jobs", "1", "--output", "summary.txt").returncode == 0
    write_files(tmp_path, {edited: FILES.get(edited, "") + "\n"})
    done = batch(tmp_path, "--jobs", "1")
    assert (done.returncode, f"the suite's {named or edited} changed" in done.stderr) == (2, True)


def test_a_script_that_gave_no_verdict_can_be_mended(tmp_path):
    write_suite(tmp_path, COMMAND, files={"tests/check.sh": "no-such-tool"})
    rows_file(tmp_path, [{"output": "a"}])
    codes = []
    for script in ("no-such-tool", "true", "false"):
        codes.append(batch(write_files(tmp_path, {"tests/check.sh": script}), "--jobs", "1").returncode)
    assert codes == [3, 0, 2]


def test_a_run_refuses_after_an_edit_to_its_workspace_but_not_for_its_own_results(tmp_path):
    write_suite(tmp_path, {"text": "Hi"}, workspace={"path": "."}, files={"app.txt": "a"})
    for trials in (1, 2):
        done, results = run(tmp_path, "echo Hi > new.txt", "--output", "summary.txt", trials=trials, results="out")
    assert statuses(results) == ["pass", "pass"]
    done, _ = run(
        write_files(tmp_path, {"app.txt": "b"}), "echo Hi > new.txt", "--output", "summary.txt", results="out"
    )
    assert (done.returncode, "changed since" in done.stderr) == (2, True)


def test_a_version_1_run_can_be_regraded(tmp_path):
    copy = shutil.copytree(ROOT / "tests/formats/v1", tmp_path / "v1")
    assert cli("run", "--regrade", "run", "--results", "new", "--suite", "suite", cwd=copy).returncode == 0
    assert [(row["id"], row["status"]) for row in stored(copy / "new")] == [("page/1", "pass"), ("page/2", "fail")]
