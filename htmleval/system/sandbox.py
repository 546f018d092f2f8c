"""Sandboxes, made with bubblewrap, for an agent and for an answer's code. Files are hidden by mounts, never moved."""

import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from htmleval.system.process import run
from htmleval.system.toolchains import SYSTEM_FOLDERS, toolchains

_BASE = ["--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"]
_MOST_TEMPORARY_ENTRIES = 1500  # bubblewrap takes at most 9,000 arguments
_MOST_LINKS = 40  # in one path, as for Linux
_SYSTEM_SECRETS = tuple(map(Path, ("/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/ssh", "/etc/ssl/private")))
_PROBE = """
while IFS= read -r path; do
  if [ -d "$path" ]; then [ -n "$(ls -A "$path" 2>/dev/null)" ] && echo "$path can be listed"
  elif [ -s "$path" ] && [ -r "$path" ]; then echo "$path can be read"; fi
done
[ -w / ] && echo "/ can be written"
exit 0
"""


def find_bubblewrap() -> tuple[str | None, str]:
    """The program if it works here, else why not."""
    program = shutil.which("bwrap")
    if program is None:
        return None, "bubblewrap is not installed (apt install bubblewrap)"
    return _tried(program)


@cache
def _tried(program: str) -> tuple[str | None, str]:
    trial = run(
        [program, *_BASE, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "/bin/sh", "-c", ":"], timeout=20
    )
    return (program, "") if trial.ok else (None, f"bubblewrap does not work here ({trial.tail(200)})")


def real(paths: Iterable[Path]) -> list[Path]:
    return [Path(os.path.realpath(path)) for path in paths if os.path.exists(path)]


class Access(NamedTuple):
    """What one command is given or denied, beyond what all are."""

    readable: Sequence[Path] = ()
    writable: Sequence[Path] = ()
    hidden: Sequence[Path] = ()
    variables: Mapping[str, str] = {}
    original: Path | None = None  # the folder that it runs in a copy of

    def plus(self, other: Access) -> Access:
        return Access(
            [*self.readable, *other.readable],
            [*self.writable, *other.writable],
            [*self.hidden, *other.hidden],
            {**self.variables, **other.variables},
            self.original,
        )


class Launch(NamedTuple):
    words: Sequence[str]
    environment: Mapping[str, str]
    is_confined: bool = True

    def instead(self, command: Sequence[str]) -> list[str]:
        """Another command in the same sandbox, in a folder that no file of the answer's can sway."""
        return [*self.words[: self.words.index("--chdir")], "--chdir", "/tmp", "--", *command]


class Sandbox(NamedTuple):
    program: str
    hidden: Sequence[Path]
    readable: Sequence[Path]  # also inside what is hidden
    writable: Sequence[Path]
    emptied: Sequence[Path] = ()  # real folders, hidden but left writable, which is far quicker where there are many

    def for_agent(self, command: Sequence[str], folder: Path) -> list[str]:
        """Everything is there, read-only, but for the hidden paths, the writable ones and a private /tmp."""
        mounts = {Path("/"): "--ro-bind"}
        for temporary in _temporary_folders():
            # What is there now stays, as the agent may live there. Other trials, now or later, do not.
            others = [
                path for path in temporary.iterdir() if not path.name.startswith("htmleval-") and not path.is_symlink()
            ]
            mounts |= dict.fromkeys(others[:_MOST_TEMPORARY_ENTRIES], "--ro-bind-try") | {temporary: "private"}
        return self._wrap(mounts, command, folder)

    def for_answer(self, command: Sequence[str], folder: Path, also_at: Path | None = None) -> list[str]:
        """Only the system, the toolchains and the paths given are there. The home folder and /tmp start empty.

        `also_at` is a second place for the folder. A virtual environment's scripts name the place where it was made.
        """
        needed = [*SYSTEM_FOLDERS, Path("/etc/resolv.conf"), *filter(_is_narrow, toolchains())]
        empty = [*_temporary_folders(), *real([Path("/var/tmp")])]
        empty += (home for home in real([Path.home()]) if not Path("/usr").is_relative_to(home))
        mounts = dict.fromkeys(real(needed), "--ro-bind") | dict.fromkeys(empty, "private")
        links = _links_in([*needed, Path.home(), Path("/tmp"), *self.readable, *self.writable])
        return self._replace(hidden=[*self.hidden, *_SYSTEM_SECRETS])._wrap(mounts, command, folder, links, also_at)

    def _wrap(
        self,
        mounts: dict[Path, str],
        command: Sequence[str],
        folder: Path,
        links: Iterable[Path] = (),
        also_at: Path | None = None,
    ) -> list[str]:
        # A suite that lies loose in /tmp must not bring the other trials back.
        temporary = _temporary_folders()
        readable = [path for path in real(self.readable) if path not in temporary]
        mounts = mounts | dict.fromkeys(readable, "--ro-bind") | dict.fromkeys(real(self.writable), "--bind")
        hidden = set(real(self.hidden))
        mounts |= dict.fromkeys([*self.emptied, *hidden], "hide")

        def around(path: Path) -> str:
            return next((mounts[up] for up in path.parents if up in mounts), "private")

        root = Path("/")
        arguments = [self.program, *_BASE, *([mounts[root], "/", "/"] if root in mounts else [])]
        arguments += ["--dev", "/dev", "--proc", "/proc"]
        sealed = [] if root in mounts else ["--remount-ro", "/"]
        for path in sorted(mounts.keys() - {root}, key=lambda path: len(path.parts)):  # the deepest mount wins
            how = mounts[path]
            if how == around(path) != "private" or (how, around(path)) == ("hide", "private"):
                continue
            if how == "private" or (how == "hide" and path.is_dir()):
                arguments += ["--tmpfs", str(path)]
                sealed += ["--remount-ro", str(path)] if path in hidden else []
            else:
                arguments += ["--ro-bind", os.devnull, str(path)] if how == "hide" else [how, str(path), str(path)]
        for link in dict.fromkeys(links):
            arguments += ["--symlink", os.readlink(link), str(link)] if around(link) in ("private", "hide") else []
        if also_at and also_at not in mounts and around(also_at) == "private":
            arguments += ["--bind", str(folder), str(also_at)]
        return [*arguments, *sealed, "--chdir", str(folder), "--", *command]

    def leak(self, secrets: Sequence[Path], folder: Path) -> str | None:
        """Look from inside, as the agent would. None if all is hidden."""
        listed = b"".join(os.fsencode(path) + b"\n" for path in secrets)
        looked = run(self.for_agent(["/bin/sh", "-c", _PROBE], folder), stdin=listed, timeout=60)
        return looked.tail(300) or (None if looked.ok else "the sandbox did not start")


def too_wide_to_hide(folder: Path) -> bool:
    """A suite may lie loose in a home folder or in /tmp, where hiding it all would hide the agent too."""
    return any(
        needed.is_relative_to(folder) for needed in real([Path.home(), Path(tempfile.gettempdir()), Path("/usr")])
    )


def _is_narrow(path: Path) -> bool:
    return os.path.exists(path) and not too_wide_to_hide(Path(os.path.realpath(path)))


def _temporary_folders() -> list[Path]:
    return real({Path("/tmp"), Path(tempfile.gettempdir())})


def _links_in(paths: Iterable[Path], depth: int = 0) -> Iterator[Path]:
    """The real place of each link that the paths lead through. A mount alone shows only where a path ends."""
    for step in {step for path in paths if os.path.exists(path) for step in (path, *path.parents)}:
        if depth < _MOST_LINKS and os.path.islink(step) and not step.is_relative_to("/proc"):
            link = Path(os.path.realpath(step.parent), step.name)
            yield link
            yield from _links_in([link.parent / os.readlink(link)], depth + 1)
