"""Only the author's work is graded: not what tools made, and with "changed" not what was given."""

import pytest
from support import write_files, write_suite

import htmleval

TOOLS = {
    "env/pyvenv.cfg": "home = /usr/bin",
    "env/lib/python3.11/site-packages/dep.py": "eval(x)",
    "env/bin/tool.py": "eval(x)",
    "web/.next/server.py": "eval(x)",
}


def graded(tmp_path, rule, files, **eval_):
    suite = write_suite(tmp_path / "suite", rule, files={"app/old.sql": "old", "app/kept.sql": "kept"}, **eval_)
    return htmleval.load_suite(suite).grade("e", write_files(tmp_path / "work", files))


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"forbidden": "eval"}, "pass"),
        ({"forbidden": "eval", "files": "**/*.py"}, "pass"),
        ({"exists": "**/dep.py"}, "fail"),
        ({"not": {"exists": "env/**"}}, "fail"),
        ({"forbidden": "eval", "files": "**/.next/*"}, "fail"),
    ],
)
def test_environments_and_caches_count_only_where_they_are_named(tmp_path, rule, status):
    verdict = graded(tmp_path, rule, TOOLS | {"main.py": "print(1)"})
    assert (verdict.status, "env, web/.next" in verdict.notes[0]) == (status, True)


@pytest.mark.parametrize("files", [{"src/pyvenv.cfg": "", "src/a.py": "eval(x)"}, {"__pycache__/a.py": "eval(x)"}])
def test_a_source_cannot_pose_as_one(tmp_path, files):
    assert graded(tmp_path, {"forbidden": "eval"}, files | {"main.py": "1"}).status == "fail"


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"exists": "kept.sql"}, "fail"),
        ({"exists": "old.sql"}, "pass"),
        ({"all": [{"exists": "new.sql"}, {"forbidden": "kept", "files": "*.sql"}]}, "pass"),
        ({"pattern": "kept"}, "fail"),
    ],
)
def test_outside_a_trial_changes_are_told_by_the_workspace(tmp_path, rule, status):
    files = {"old.sql": "edited", "kept.sql": "kept", "new.sql": "new"}
    assert graded(tmp_path, rule | {"changed": True}, files, workspace={"path": "app"}).status == status


def test_changes_to_a_repository_are_not_guessed(tmp_path):
    workspace = {"git": "app", "commit": "abcdef1"}
    assert graded(tmp_path, {"exists": "*", "changed": True}, {"a": "a"}, workspace=workspace).status == "error"
