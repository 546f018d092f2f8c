"""The Stop hook grades the folder that the agent works in."""

import json
import shutil
import subprocess

import pytest
from support import cli_process, write_files, write_suite

GOOD, BAD = "<h1>Hello</h1>", "<p>Hi</p>"
WORKTREES = {"inside": "repo/.claude/worktrees/a", "outside": "a"}


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def make_project(repo, below="."):
    """Its page fails. Its suite and its reference hold the word that the page lacks."""
    files = {"index.html": BAD, "reference.html": GOOD, "src/notes.txt": "Notes"}
    write_suite(repo / below, {"text": "Hello"}, files=files, referenceFile="reference.html")
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(repo, *arguments)
    return repo / below


def add_worktree(repo, path):
    git(repo, "worktree", "add", "--detach", path)
    return path


@pytest.fixture
def project(tmp_path):
    return make_project(tmp_path / "repo")


@pytest.fixture
def decision(tmp_path_factory):
    def decide(project, candidate, cwd):
        event, env = json.dumps({"cwd": cwd}, default=str), {"TMPDIR": str(tmp_path_factory.mktemp("counts"))}
        done = cli_process("hook", "e", candidate, cwd=project, stdin=event, env=env)
        return json.loads(done.stdout).get("decision", done.stdout) if done.stdout else "pass"

    return decide


@pytest.mark.parametrize("candidate", ["index.html", ".", "{project}/index.html"])
@pytest.mark.parametrize("place", [*WORKTREES, "plain"])
def test_the_agents_own_version_is_graded(project, tmp_path, decision, place, candidate):
    if place == "plain":
        folder = shutil.copytree(project, tmp_path / "copy", ignore=shutil.ignore_patterns(".git"))
    else:
        folder = add_worktree(project, tmp_path / WORKTREES[place])
    cwd, candidate = folder if place == "plain" else folder / "src", candidate.format(project=project)
    write_files(project, {"index.html": GOOD})
    assert decision(project, candidate, cwd) == "block"
    write_files(project, {"index.html": BAD})
    write_files(folder, {"index.html": GOOD, "prompts.json": "{"})
    assert decision(project, candidate, cwd) == "pass"


@pytest.mark.parametrize("candidate", ["index.html", "."])
@pytest.mark.parametrize("has_git", [True, False])
def test_a_subfolder_is_not_another_workplace(project, decision, candidate, has_git):
    if not has_git:
        shutil.rmtree(project / ".git")
    write_files(project, {"index.html": GOOD, "src/index.html": BAD})
    assert decision(project, candidate, project / "src") == "pass"


def test_another_worktree_is_no_part_of_the_project(project, tmp_path, decision):
    write_files(add_worktree(project, tmp_path / WORKTREES["inside"]), {"index.html": GOOD})
    assert decision(project, ".", project) == "block"


def test_a_project_below_the_top_of_its_repository(tmp_path, decision):
    project = make_project(tmp_path / "repo", "web")
    worktree = write_files(add_worktree(tmp_path / "repo", tmp_path / "a"), {"web/index.html": GOOD})
    write_files(tmp_path / "repo", {"index.html": GOOD})
    assert [decision(project, "index.html", cwd) for cwd in (worktree, tmp_path / "repo")] == ["pass", "block"]


def test_an_absolute_path_moves_only_if_it_is_in_the_project(project, tmp_path, decision):
    worktree = write_files(add_worktree(project, tmp_path / WORKTREES["inside"]), {"index.html": GOOD})
    write_files(tmp_path, {"served/index.html": GOOD})
    (tmp_path / "link").symlink_to(project)
    for folder in (tmp_path / "link", tmp_path / "served", worktree):
        assert decision(project, folder / "index.html", worktree) == "pass"


@pytest.mark.parametrize("cwd", [None, 7, "", "..", "/no/such/folder", "/a\0b"])
def test_a_cwd_that_is_no_folder_means_the_project(project, decision, cwd):
    write_files(project, {"index.html": GOOD})
    assert decision(project, "index.html", cwd) == "pass"


def test_an_agent_is_not_let_go_for_starting_with_promptfoos_mark(project, decision):
    write_files(project, {"index.html": f"Thinking: Hmm.\n\nNo.\n\n{BAD}"})
    assert decision(project, "index.html", project) == "block"
