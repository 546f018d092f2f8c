"""Keeping the scorer out of an agent's reach, with bubblewrap. Files are hidden by mounts, never moved."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.system.process import run

_BASE = ["--die-with-parent", "--unshare-pid", "--unshare-ipc", "--cap-drop", "ALL"]
_MOST_TEMPORARY_ENTRIES = 1500  # bubblewrap takes at most 9,000 arguments
_PROBE = """
for path in "$@"; do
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
    trial = run(
        [program, *_BASE, "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "/bin/sh", "-c", ":"], timeout=20
    )
    return (program, "") if trial.ok else (None, f"bubblewrap does not work here ({trial.tail(200)})")


def real(paths: Iterable[Path]) -> list[Path]:
    return [Path(os.path.realpath(path)) for path in paths if os.path.exists(path)]


class Sandbox(NamedTuple):
    program: str
    hidden: Sequence[Path]
    readable: Sequence[Path]  # exceptions inside what is hidden
    writable: Sequence[Path]

    def for_agent(self, command: Sequence[str], folder: Path) -> list[str]:
        """Everything is read-only, but for the writable paths and an empty, private /tmp."""
        return self._wrap("--ro-bind", self._mounts("--ro-bind-try"), command, folder)

    def for_trusted(self, command: Sequence[str], folder: Path) -> list[str]:
        """For the suite's own commands, which run the agent's code: `readable` is protected, the rest is writable."""
        return self._wrap("--bind", self._mounts("--bind-try"), command, folder)

    def _mounts(self, bind_temporary: str) -> dict[Path, str]:
        mounts: dict[Path, str] = {}
        for temporary in real({Path("/tmp"), Path(tempfile.gettempdir())}):
            # What is there now stays, as the agent may live there. Other trials, now or later, do not.
            others = [
                path for path in temporary.iterdir() if not path.name.startswith("htmleval-") and not path.is_symlink()
            ]
            mounts |= dict.fromkeys(others[:_MOST_TEMPORARY_ENTRIES], bind_temporary) | {temporary: "private"}
        # A suite that lies loose in /tmp must not bring the other trials back.
        readable = [path for path in real(self.readable) if mounts.get(path) != "private"]
        mounts |= dict.fromkeys(readable, "--ro-bind") | dict.fromkeys(real(self.writable), "--bind")
        return mounts | dict.fromkeys(real(self.hidden), "hide")

    def _wrap(self, root: str, mounts: dict[Path, str], command: Sequence[str], folder: Path) -> list[str]:
        arguments = [self.program, *_BASE, root, "/", "/", "--dev", "/dev", "--proc", "/proc"]
        sealed = []
        for path in sorted(mounts, key=lambda path: len(path.parts)):  # the deepest mount wins
            how = mounts[path]
            if how == "hide" and next((mounts[up] for up in path.parents if up in mounts), None) == "hide":
                continue
            if how == "private" or (how == "hide" and path.is_dir()):
                arguments += ["--tmpfs", str(path)]
                sealed += ["--remount-ro", str(path)] if how == "hide" else []
            else:
                arguments += ["--ro-bind", os.devnull, str(path)] if how == "hide" else [how, str(path), str(path)]
        return [*arguments, *sealed, "--chdir", str(folder), "--", *command]

    def leak(self, secrets: Sequence[Path], folder: Path) -> str | None:
        """Look from inside, as the agent would. None if all is hidden."""
        looked = run(self.for_agent(["/bin/sh", "-c", _PROBE, "probe", *map(str, secrets)], folder), timeout=60)
        return looked.tail(300) or (None if looked.ok else "the sandbox did not start")


def too_wide_to_hide(folder: Path) -> bool:
    """A suite may lie loose in a home folder or in /tmp, where hiding it all would hide the agent too."""
    return any(
        needed.is_relative_to(folder) for needed in real([Path.home(), Path(tempfile.gettempdir()), Path("/usr")])
    )


def python_installation() -> list[Path]:
    """What `htmleval` and Python agents need, which often lies in the suite's own folder."""
    return [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parent.parent]
