"""The command line. Each command is a module, loaded on demand."""

import contextlib
import gc
import io
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from htmleval.cli import stdout
from htmleval.errors import RESERVED_WORDS, HtmlevalError
from htmleval.version import __version__

if TYPE_CHECKING:
    import click

# Each command's module.
COMMANDS = {word: word for word in RESERVED_WORDS} | {"list": "listing", "doctor": "doctor"}
_SWITCHES = frozenset(
    {
        "--all",
        "--explain",
        "--strict",
        "--fetch",
        "--help",
        "--version",
        "--no-judge-cache",
        "--fail-on-regression",
        "--fail-on-drop",
        "--self-check",
        "--require-isolation",
        "--no-isolation",
        "--install",
    }
)

_HELP = """\
Usage: htmleval EVAL CANDIDATE...   grade files, folders or - (stdin)
       htmleval --all [EVAL...]     prove the suite: fixtures fail, references pass
       htmleval COMMAND ...

Commands:
{commands}

Options, before or after the arguments:
  --suite PATH|builtin   the default is $HTMLEVAL_SUITE, else the nearest prompts.json
  --match dom|source     source: expectedText and the like match the raw file, as substrings
  --browser MODE         required, auto or off: whether browser rules may be left out
  --format FORMAT        text, json and more; see each command's --help
  --output FILE          write there instead of to stdout
  --version

Exit codes: 0 accepted, 1 rejected, 2 wrong usage or unusable input, 3 no verdict.
"""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Start-up makes many objects and a batch many short-lived ones, and few are in cycles. So the imports come later.
    gc.set_threshold(100_000)
    _prepare_streams()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind as for Ctrl-C, so no command is left running
    words = list(sys.argv[1:] if arguments is None else arguments)
    code, fault = _outcome(words)
    gc.freeze()  # spares the collection at exit
    position = _first_word(words)
    if position is None or words[position] != "hook":
        sys.exit(code)
    if fault:  # the agent's client shows the user no stderr of a hook that exits 0
        import json

        from htmleval.reports.escaping import many_lines

        with contextlib.suppress(OSError):
            print(json.dumps({"systemMessage": f"htmleval checked nothing: {many_lines(fault)}"}), flush=True)
    sys.exit(0)  # to a coding agent, exit 2 means "go back to work", which a broken set-up must never say


def _outcome(words: Sequence[str]) -> tuple[int, str | None]:
    """The exit code, and the error that was reported on stderr."""
    import click

    try:
        code = _dispatch(list(words))
        sys.stdout.flush()
    except click.ClickException as error:
        error.show()
        return 2, error.format_message()
    except HtmlevalError as error:
        code, fault = 2, str(error)
    except KeyboardInterrupt, click.Abort:
        code, fault = 130, "interrupted"
    except BrokenPipeError:
        stdout.silence()
        return 2, None
    except OSError as error:
        code, fault = (
            2,
            f"{error.filename or 'input or output'}: {error.strerror or error}. Check the path and the disk.",
        )
        if not error.filename:  # it may be stdout that failed
            stdout.silence()
    except MemoryError:
        code, fault = 2, "out of memory. Grade a smaller file, or allow more memory."
    except Exception as error:  # Python would exit 1, which reads as a rejection
        code, fault = 3, _bug_report(error)
    else:
        return code, None
    complain(fault)
    return code, fault


def _bug_report(error: Exception) -> str:
    from traceback import extract_tb

    places = [f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in extract_tb(error.__traceback__)]
    return f"a bug in htmleval {__version__}: {error!r} at {' > '.join(places[-5:])}. Please report it, with the input."


def complain(message: str, label: str = "error") -> None:
    from htmleval.reports.escaping import lines

    with contextlib.suppress(OSError):
        sys.stderr.write("".join(f"{label}: {line}\n" for line in lines(message)))


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the caller; the exit code still tells the verdict
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def _dispatch(arguments: list[str]) -> int:
    position = _first_word(arguments)
    options = arguments[: arguments.index("--")] if "--" in arguments else arguments
    if "--version" in options:
        print(f"htmleval {__version__}")
        return 0
    if position is not None and _is_command(arguments, position) and "--all" not in options:
        name = arguments.pop(position)
        return _invoke(COMMANDS[name], f"htmleval {name}", arguments)
    if "--all" in options:
        return _invoke("prove", "htmleval", arguments)
    if not arguments or (position is None and {"-h", "--help"} & set(options)):
        summaries = [f"  {name:<11}{_command(module).get_short_help_str(80)}" for name, module in COMMANDS.items()]
        print(_HELP.format(commands="\n".join(summaries)), end="", file=sys.stdout if arguments else sys.stderr)
        return 0 if arguments else 2
    return _invoke("grade", "htmleval", arguments)


def _is_command(arguments: list[str], position: int) -> bool:
    """A command that is not reserved takes no argument, so an eval of the same name can still be graded."""
    word = arguments[position]
    has_arguments = "--" in arguments or _first_word(arguments[position + 1 :]) is not None
    return word in RESERVED_WORDS or (word in COMMANDS and not has_arguments)


def _first_word(arguments: list[str]) -> int | None:
    """The position of the first argument that is neither an option nor an option's value."""
    position = 0
    while position < len(arguments) and (word := arguments[position]) != "--":
        if not word.startswith("-") or word == "-":
            return position
        position += 2 if word.startswith("--") and "=" not in word and word not in _SWITCHES else 1
    return None


def _command(module: str) -> click.Command:
    command: click.Command = import_module(f"htmleval.cli.{module}").command
    return command


def _invoke(module: str, name: str, arguments: list[str]) -> int:
    import click

    command = _command(module)
    try:
        with command.make_context(name, arguments, help_option_names=["-h", "--help"]) as context:
            return int(command.invoke(context) or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
