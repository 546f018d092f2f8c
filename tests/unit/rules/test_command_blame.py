"""Whose fault a failed command is."""

import pytest
from support import write_files, write_suite

import htmleval

FILES = {"build.sh": "ehco built", "plain.sh": "true", "suicide.sh": "kill -9 $$", "exit.sh": "exit 137"}
SCRIPTS = {
    "uses-a-tool.sh": "no-such-tool --version",
    "runs-the-answer.sh": "./gone.sh",
    "runs-the-build.sh": "sh build.sh",
}


def outcome(tmp_path, *commands, reference=None, files=FILES):
    eval_ = {"referenceFile": "good"} if reference else {}
    beside = SCRIPTS | {f"good/{name}": text for name, text in (reference or {}).items()}
    suite = write_suite(tmp_path / "suite", *({"command": command} for command in commands), files=beside, **eval_)
    return htmleval.load_suite(suite).grade("e", write_files(tmp_path / "work", files)).rules[-1]


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("sh build.sh", "fail"),
        ("./gone.sh", "fail"),
        ("cd . && A=1 ./plain.sh", "fail"),
        ("bash gone.sh", "fail"),
        ("sh suicide.sh", "fail"),
        ("sh exit.sh", "fail"),
        ('sh "$HTMLEVAL_SUITE_DIR/runs-the-answer.sh"', "fail"),
        ('sh "$HTMLEVAL_SUITE_DIR/runs-the-build.sh"', "fail"),
        ("no-such-tool build.sh", "error"),
        ("true && no-such-tool 2>/dev/null", "error"),
        ("env no-such-tool", "error"),
        ('sh "$HTMLEVAL_SUITE_DIR/uses-a-tool.sh"', "error"),
        ('sh "$HTMLEVAL_SUITE_DIR/gone.sh"', "error"),
        ("kill -9 $$", "error"),
    ],
)
def test_without_a_reference(tmp_path, command, status):
    assert outcome(tmp_path, command).status == status


@pytest.mark.parametrize(
    ("reference", "status"),
    [({"build.sh": "true"}, "fail"), ({"build.sh": "no-such-tool"}, "error"), ({"other.txt": "a"}, "fail")],
)
def test_the_reference_is_the_control(tmp_path, reference, status):
    assert outcome(tmp_path, "bash build.sh", reference=reference).status == status


def test_the_control_runs_the_earlier_commands_first(tmp_path):
    files = {"make.sh": "echo ehco > run.sh"}
    reference = {"make.sh": "echo no-such-tool > run.sh"}
    assert outcome(tmp_path, "sh make.sh", "sh run.sh", reference=reference, files=files).status == "error"


def test_a_kill_that_does_not_come_again_came_from_outside(tmp_path):
    files = {"once.sh": "test -e killed || { touch killed; kill -9 $$; }"}
    result = outcome(tmp_path, "sh once.sh", files=files)
    assert (result.status, "SIGKILL" in result.message) == ("error", True)
