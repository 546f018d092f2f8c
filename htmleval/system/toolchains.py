"""What a sandbox must show for the programs on PATH to run, though the folders that they lie in are hidden."""

import contextlib
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from htmleval.system.shell import launched

SYSTEM_FOLDERS = tuple(
    map(Path, "/usr /bin /sbin /lib /lib32 /lib64 /etc /opt /sys /nix /gnu /snap /var/cache/fontconfig".split())
)
# The parts of an installation, beside its `bin` or `shims`. Tools keep their logins there too, so no more is shown.
_PARTS = (
    "bin sbin lib lib32 lib64 libexec include share src pkg conf ssl opt Cellar "
    "shims plugins versions installs install tools toolchains registry pyenv.d rbenv.d "
    "version VERSION release go.env pyvenv.cfg package.json"
).split()
# What a program on PATH looks for elsewhere in the home folder, with the variable that can move it.
_IN_THE_HOME = {
    ".rustup": "RUSTUP_HOME",
    ".cache/ms-playwright": "PLAYWRIGHT_BROWSERS_PATH",
    ".cache/node/corepack": "COREPACK_HOME",
    ".tool-versions": "",
}
_VARIABLES = (
    "PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LD_LIBRARY_PATH SSL_CERT_FILE SSL_CERT_DIR NODE_EXTRA_CA_CERTS "
    "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION RBENV_ROOT RBENV_VERSION ASDF_DATA_DIR VOLTA_HOME JAVA_HOME "
    "GOROOT CARGO_HOME RUSTUP_TOOLCHAIN DOTNET_ROOT"
).split()


def basic_environment() -> dict[str, str]:
    """The few of the user's variables that any program needs: its locale, its toolchain and its certificates."""
    wanted = {*_VARIABLES, *_IN_THE_HOME.values()}
    return {name: value for name, value in os.environ.items() if name in wanted or name.startswith("LC_")}


def python_installation() -> list[Path]:
    """What `htmleval` and Python agents need, which often lies in the suite's own folder."""
    return [Path(sys.prefix), Path(sys.base_prefix), Path(__file__).parent.parent]


def toolchains() -> list[Path]:
    beside = [Path(os.environ.get(variable) or Path.home() / name) for name, variable in _IN_THE_HOME.items()]
    folders = (os.path.dirname(sys.executable), *os.get_exec_path())
    return [*_installations(folders, Path.home()), *beside, Path(__file__).parent.parent]


def pythons_of(project: Path) -> list[Path]:
    """The installations that its virtual environments were made from, which need not be on PATH."""
    pythons = (Path(os.path.realpath(project / name / "bin/python")) for name in (".venv", "venv"))
    found = [path for path in pythons if path.name.startswith("python") and path.is_file()]
    folders = [path.parent for path in found if path.parent.name == "bin" and not path.is_relative_to(project)]
    return [path for folder in folders for path in _installation(folder, Path.home())]


def programs(command: str | Sequence[str]) -> list[Path]:
    """The files that a command needs in order to start, which stay readable in a hidden folder."""
    places = [Path(word if os.sep in word else shutil.which(word) or "") for word in launched(command)]
    files = [path for path in places if path.is_absolute() and os.path.isfile(path)]
    return [*files, *(path.parent.parent for path in files if is_tool_folder(path.parent))]


def is_tool_folder(folder: Path) -> bool:
    """Whether it holds the programs of a node_modules or of a virtual environment."""
    return folder.is_absolute() and (
        folder.parent.name == "node_modules" or os.path.exists(folder.parent / "pyvenv.cfg")
    )


def is_part_of_the_system(path: Path) -> bool:
    return any(map(path.is_relative_to, SYSTEM_FOLDERS)) and not path.is_relative_to(Path.home())


@cache
def _installations(search_path: Sequence[str], home: Path) -> list[Path]:
    """Each folder of programs with the rest of its installation, and so on for the programs that it only links to."""
    found: list[Path] = []
    pending, seen = [Path(folder) for folder in search_path if os.path.isabs(folder)], set()
    while pending:
        if (folder := pending.pop()) in seen or home.is_relative_to(folder):
            continue
        seen.add(folder)
        found += _installation(folder, home)
        for link, target in _links_out_of(folder):
            found.append(link)
            if packages := next((up for up in reversed(target.parents) if up.name == "node_modules"), None):
                found.append(packages)
            elif target.parent.name == "bin":
                pending.append(target.parent)
    return found


def _installation(folder: Path, home: Path) -> list[Path]:
    if is_part_of_the_system(Path(os.path.realpath(folder))):
        return [folder]
    if folder.parent.name == "node_modules":
        return [folder.parent]
    # In ~/.local/share every application keeps its data, and some their logins.
    is_shared = folder.parent in (home, home / ".local")
    return [folder, *(folder.parent / part for part in (["lib", "libexec"] if is_shared else _PARTS))]


def _links_out_of(folder: Path) -> Iterator[tuple[Path, Path]]:
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_symlink() and os.sep in os.readlink(entry) and entry.is_file() and os.access(entry, os.X_OK):
                target = Path(os.path.realpath(entry))
                if not is_part_of_the_system(target):
                    yield Path(entry), target
