"""Reading a shell command line without running it."""

import contextlib
import os
import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import dropwhile, pairwise
from string import Template

COULD_NOT_START = (126, 127)  # the shell's codes for a program that is not executable, and for one that is not found
_LAUNCHER = re.compile(
    r"(python|pypy|node|bun|deno|ruby|perl|(ba|da|z)?sh|env|exec|uv|npx|tsx|run|time(out)?|nice|nohup|stdbuf)[\d.]*"
)
_BEFORE_A_PROGRAM = re.compile(r"\w+=.*|!|\{|if|then|elif|else|while|until|do|exec", re.DOTALL)
_BUILT_IN = re.compile(
    r"[.:[}]|alias|break|case|cd|command|continue|done|echo|esac|eval|exit|export|false|fi|for|getopts|hash|kill|local"
    r"|printf|pwd|read|readonly|return|set|shift|test|trap|true|type|ulimit|umask|unset|wait"
)


def programs_of(line: str, variables: Mapping[str, str] = os.environ) -> list[str]:
    """The word with which each part of the line starts a program, in order."""
    firsts = (next(dropwhile(_BEFORE_A_PROGRAM.fullmatch, words), "") for words in _simple_commands(line, variables))
    return [os.path.expanduser(word) for word in firsts if word and not _BUILT_IN.fullmatch(word)]


def launched(command: str | Sequence[str], variables: Mapping[str, str] = os.environ) -> list[str]:
    """The words that name the programs that a command starts, and their scripts. No other argument does."""
    found = []
    for words in _simple_commands(command, variables) if isinstance(command, str) else [command]:
        for previous, word in pairwise(["", *words]):
            if previous == "-c":
                found += launched(word, variables)
                break
            if word.startswith("-") or re.fullmatch(r"\w+=.*|[\d.]+[smhd]?", word):  # an option, variable or limit
                continue
            found.append(os.path.expanduser(word))
            if not _LAUNCHER.fullmatch(os.path.basename(word)):
                break
    return found


def _simple_commands(line: str, variables: Mapping[str, str]) -> list[list[str]]:
    """Each part of a pipeline or list, without its redirections."""
    lexer = shlex.shlex(Template(line).safe_substitute(variables), posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t", True, ""
    commands: list[list[str]] = [[]]
    with contextlib.suppress(ValueError):  # the shell will say what is wrong with it
        for word in lexer:
            if re.fullmatch(r"[<>|&]*[<>][|&]?", word):
                lexer.get_token()
            elif re.fullmatch(r"[();|&\n]+", word):
                commands.append([])
            else:
                commands[-1].append(word)
    return commands
