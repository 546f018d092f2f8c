"""Folder artifacts, globs, comments in code, and commands."""

import os

import pytest
from support import cli, running, write_files, write_suite

import htmleval
from htmleval.system import globs

FILES = {
    "app/[id]/(auth)/page.tsx": "// useForm<T>\na = <p>it's at http://x {/* watch() */} live</p>; run('/*'); go()",
    "db/a.sql": "-- on delete cascade\ncreate function f() security definer as $$ has_permission() -- never\n$$;",
    "db/b.sql": "select '--', 1 /* has_permission */ security definer;",
    "tool.py": "x = '# kept'  # dropped",
    "index.html": "<b class=card>a</b><b>b</b>",
    "more.html": "<b>c</b>",
    "README.md": "<think>thought</think>\n\n```html\n<i class=only-shown></i>\n```",
    "logo.png": b"\x89PNG\0hidden",
    "node_modules/x/i.js": "hidden",
    ".git/config": "hidden",
}
CHECKED = {"any": [{"forbidden": "security definer"}, {"pattern": "has_permission"}], "files": "**/*.sql"}


@pytest.fixture
def work(tmp_path):
    folder = write_files(tmp_path / "work", FILES)
    (folder / "out.txt").symlink_to(write_files(tmp_path, {"outside.txt": "hidden"}) / "outside.txt")
    (folder / "loop").symlink_to("loop")
    (folder / "self").symlink_to(folder)
    os.mkfifo(folder / "pipe.txt")
    return folder


def graded(work, *rules):
    return htmleval.load_suite(write_suite(work.parent / "suite", *rules)).grade("e", work)


@pytest.mark.parametrize(
    ("rule", "status"),
    [
        ({"exists": "app/[id]/(auth)/page.tsx"}, "pass"),
        ({"exists": "app/i/**"}, "fail"),
        ({"exists": "*.png"}, "pass"),
        ({"forbidden": "hidden"}, "pass"),
        ({"forbidden": "useForm<|watch\\(|cascade|never|dropped"}, "pass"),
        (
            {"all": [{"pattern": "live"}, {"pattern": "go\\(\\)"}, {"pattern": "# kept"}, {"pattern": "'--', 1"}]},
            "pass",
        ),
        (CHECKED, "pass"),
        (CHECKED | {"per": "everyFile"}, "fail"),
        (CHECKED | {"per": "someFile"}, "pass"),
        ({"all": [{"pattern": "create"}, {"pattern": "select"}], "per": "someFile"}, "fail"),
        ({"all": [{"pattern": "card"}], "files": "db/*"}, "fail"),
        ({"all": [{"pattern": "card", "files": "*.html"}], "files": "db/*"}, "pass"),
        ({"selector": "b", "count": 3}, "pass"),
        ({"component": "only-shown"}, "fail"),
        ({"text": "thought"}, "pass"),
        ({"forbidden": "x", "files": "*.go"}, "fail"),
        ({"not": {"pattern": "x", "files": "*.go"}}, "fail"),
        ({"not": {"selector": "p"}, "files": "**/*.tsx"}, "fail"),
    ],
)
def test_rule(work, rule, status):
    assert graded(work, rule).status == status


@pytest.mark.parametrize(
    ("glob", "path", "expected"),
    [
        ("*.ts", "a/b.ts", False),
        ("**/*.ts", "b.ts", True),
        ("a/**/b", "a/b", True),
        ("a/**", "a", False),
        ("./a/", "a/b/c", True),
        ("*.{ts,{j,c}s}", ".a.cs", True),
        ("{a}?", "{a}b", True),
        ("[ab]", "a", False),
        ("*a" * 30 + "b", "a" * 200, False),
    ],
)
def test_glob(glob, path, expected):
    assert globs.matches(glob, path) == expected


@pytest.mark.parametrize("files", [{}, {"a.ts": " \n"}])
def test_an_empty_folder_earns_nothing(tmp_path, files):
    (tmp_path / "work").mkdir()
    verdict = graded(
        write_files(tmp_path / "work", files), {"forbidden": "x", "points": 5}, {"command": "true", "points": 5}
    )
    assert (verdict.status, verdict.score, verdict.max_score) == ("fail", 0, 10)


def test_commands_share_one_copy_and_leave_the_candidate_alone(work):
    def contents():
        return {
            path: path.read_bytes() for path in work.parent.rglob("*") if path.is_file() and "suite" not in path.parts
        }

    before = contents()
    wreck = "echo x | tee tool.py self/index.html out.txt new.txt && rm -r db && test -f node_modules/x/i.js"
    verdict = graded(
        work,
        {"command": wreck},
        {"command": 'test -f new.txt -a -f "$HTMLEVAL_SUITE_DIR/prompts.json"'},
        {"pattern": "kept"},
    )
    assert verdict.passed
    assert contents() == before


def test_command_limits(work, monkeypatch):
    for name in ("HTMLEVAL_JUDGE_API_KEY", "OPENAI_API_KEY", "ALIAS"):
        monkeypatch.setenv(name, "sk-very-secret")
    slow, daemon, loud, absent, keys = graded(
        work,
        {"command": "sleep 987.1 & sleep 987.1", "timeout": 0.3},
        {"command": "setsid sleep 987.1 & env -i sleep 987.1 &"},
        {"command": "seq 500000; exit 1"},
        {"not": {"command": "no-such-program"}},
        {"command": "! env | grep -q very-secret"},
    ).rules
    assert [rule.status for rule in (slow, daemon, loud, absent, keys)] == ["fail", "pass", "fail", "error", "pass"]
    assert loud.evidence[0].excerpt.endswith("500000")
    assert len(loud.evidence[0].excerpt) < 2100
    assert not running("sleep 987.1")


def test_the_audit_leaves_out_commands_and_ratings_and_says_so(work, tmp_path):
    rules = [{"id": "builds", "command": f"touch {tmp_path}/ran"}, {"id": "tidy", "rating": {"question": "Tidy?"}}]
    write_suite(tmp_path, *rules, {"pattern": "has_permission", "in": "raw"}, referenceFile="work")
    shown = cli("audit", cwd=tmp_path).stdout
    assert "left out of the audit: builds, tidy" in shown
    assert "each only a comment" in shown
    assert not (tmp_path / "ran").exists()


def test_a_reference_is_not_rejected_for_want_of_the_points_that_the_audit_leaves_out(tmp_path):
    rules = [{"command": "true", "points": 4}, {"text": "Hello", "points": 4}, {"text": "Bonus", "points": 2}]
    write_suite(tmp_path, *rules, referenceFile="r.md", files={"r.md": "Hello"})
    assert cli("audit", cwd=tmp_path).returncode == 0
