from importlib import import_module

import pytest
from support import cli, cli_process, write_suite

from htmleval.cli import _SWITCHES, COMMANDS
from htmleval.cli.installing import install


def test_it_names_what_is_missing_and_how_to_get_it(tmp_path):
    done = cli("doctor", env={"PATH": str(tmp_path), "HTMLEVAL_CHROMIUM": "no-such-browser"})
    lines = done.stdout.splitlines()
    assert done.returncode == 0
    assert '[ok] the "mcp" extra: for the MCP server' in lines
    remedies = {line.split(":")[0]: lines[at + 1] for at, line in enumerate(lines) if line.startswith("[missing]")}
    assert "HTMLEVAL_CHROMIUM" in remedies["[missing] a browser"]
    assert "apt install nodejs" in remedies["[missing] Node.js"]
    assert "apt install bubblewrap" in remedies["[missing] the sandbox"]


@pytest.mark.parametrize(("program", "mark"), [(None, "[ok]"), ("false", "[missing]")])
def test_it_starts_the_browser_to_find_out(chromium, node, program, mark):
    shown = cli_process("doctor", env={"HTMLEVAL_CHROMIUM": program or chromium}).stdout
    assert f"{mark} a browser" in shown
    assert "[ok] Node.js v" in shown


def test_an_eval_named_doctor_is_graded_as_before(tmp_path):
    write_suite(tmp_path, {"text": "Hello"}, id="doctor", files={"a.md": "Hello"})
    done = cli("doctor", "a.md", cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "[PASS] doctor  (a.md)\n", "")


def test_every_switch_can_come_before_the_command():
    commands = [import_module(f"htmleval.cli.{module}").command for module in (*COMMANDS.values(), "prove")]
    switches = {name for c in commands for option in c.params if getattr(option, "is_flag", 0) for name in option.opts}
    assert switches - _SWITCHES == set()


def test_install_tries_each_way_until_the_program_works(tmp_path, capfd):
    def ways():
        yield [["false"]]
        yield [["touch", str(tmp_path / "program")]]
        yield [["touch", str(tmp_path / "needless")]]

    install(ways(), (tmp_path / "program").exists)
    assert [path.name for path in tmp_path.iterdir()] == ["program"]
    assert "running: false" in capfd.readouterr().err


def test_install_fails_if_there_is_still_no_browser(bubblewrap):
    done = cli_process("doctor", "--install", env={"HTMLEVAL_CHROMIUM": "no-such-browser"})
    assert (done.returncode, "running" in done.stderr) == (3, False)
