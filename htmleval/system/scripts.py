"""The files that a suite's commands and scripts reach for, as far as their text shows."""

import glob
import os
import re
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

SUITE_VARIABLE = "HTMLEVAL_SUITE_DIR"

SCRIPT_ENDINGS = (".py", ".sh", ".bash", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".tsx", ".rb", ".pl", ".php")
_LONGEST_SCRIPT = 1_000_000
_AFTER_THE_VARIABLE = rf"""\$\{{?{SUITE_VARIABLE}\b\}}?["']?(?:/["']?([^"'\n;|&<>)]*))?"""
_PYTHON_IMPORT = r"(?m)^[ \t]*(?:from[ \t]+([\w.]+)[ \t]+)?import[ \t]+(\([^)]*\)|[^\n;#]+)"
_RELATIVE_IMPORT = r"""\b(?:from|import|require)\s*\(?\s*["'](\.\.?/[^"'\n]+)"""
_POSSIBLE_PATH = r"""(?<=["'])[^"'\n]{1,200}(?=["'])|[\w@-]{0,100}[./][\w@./-]{1,200}"""


def named_by(command: str, folder: Path) -> set[Path]:
    """What a command names under $HTMLEVAL_SUITE_DIR, which is `folder`. That may be the folder itself."""
    found: set[Path] = set()
    for rest in re.findall(_AFTER_THE_VARIABLE, command.replace(str(folder), f"${SUITE_VARIABLE}")):
        if not rest.strip():  # as in `cd $HTMLEVAL_SUITE_DIR && python3 check.py`
            found |= {folder, *scripts_among(command, folder)}
            continue
        # A path may hold spaces, and another variable in it may stand for anything.
        for path in accumulate(rest.split(" "), "{} {}".format):
            pattern = re.sub(r"\$\{?\w+\}?", "*", path).replace("[", "[[]")
            found.update(_normal(folder / name) for name in glob.glob(pattern, root_dir=folder))
    return found


def command_files(command: str, folder: Path) -> set[Path]:
    """What a command names under $HTMLEVAL_SUITE_DIR, and what those scripts name in turn."""
    return with_mentions(named_by(command, folder), folder)


def scripts_among(command: str, folder: Path) -> set[Path]:
    """The scripts that a command's words name, were it run in `folder`."""
    paths = (folder / f"{word}{ending}" for word in re.findall(r"[\w@./-]+", command) for ending in ("", ".py"))
    return {path for path in map(_normal, paths) if path.is_relative_to(folder) and is_script(path)}


def is_script(path: Path) -> bool:
    return os.path.isfile(path) and (path.suffix in SCRIPT_ENDINGS or (not path.suffix and os.access(path, os.X_OK)))


def with_imports(paths: Iterable[Path], folder: Path) -> set[Path]:
    """With the neighbours that the scripts among them import, at any remove."""
    found, pending = set(), [(path, path.parent) for path in paths]
    while pending:
        path, home = pending.pop()
        if path not in found:
            found.add(path)
            pending += ((_normal(other), home) for other in _imports(path, home, folder) if os.path.isfile(other))
    return found


def _imports(script: Path, home: Path, folder: Path) -> Iterator[Path]:
    """`home` is the folder of the first script, where Python looks for modules."""
    code = _code(script)
    yield from named_by(code, folder)
    for specifier in re.findall(_RELATIVE_IMPORT, code):
        for stem in (specifier, f"{specifier}/index"):
            yield from (script.parent / f"{stem}{ending}" for ending in ("", *SCRIPT_ENDINGS))
    for package, names in re.findall(_PYTHON_IMPORT, code) if script.suffix == ".py" else ():
        dots = len(package) - len(package.lstrip("."))
        base = script.parent.joinpath(*[".."] * (dots - 1)) if dots else home
        for name in re.findall(r"[\w.]+|\*", names):
            for module in accumulate(filter(None, f"{package}.{name}".split(".")), os.path.join):
                yield from (base / f"{module}.py", base / module / "__init__.py")


def with_mentions(paths: Iterable[Path], folder: Path) -> set[Path]:
    """With whatever else in `folder` the scripts among them spell out, such as their data, at any remove."""
    found = with_imports(paths, folder)
    unread = set(found)
    while unread:
        unread = with_imports({path for script in unread for path in _mentions(script, folder)}, folder) - found
        found |= unread
    return found


def _mentions(script: Path, folder: Path) -> Iterator[Path]:
    for word in set(re.findall(_POSSIBLE_PATH, _code(script))):
        name = word.lstrip("/")
        for path in (_normal(base / f"{name}{ending}") for base in (script.parent, folder) for ending in ("", ".py")):
            is_near = path.is_relative_to(folder) or path.is_relative_to(script.parent)
            if is_near and not script.is_relative_to(path) and os.path.exists(path):
                yield path


def _code(path: Path) -> str:
    if not is_script(path) or not os.access(path, os.R_OK) or path.stat().st_size > _LONGEST_SCRIPT:
        return ""
    return path.read_text(encoding="utf-8", errors="replace")


def _normal(path: Path) -> Path:
    return Path(os.path.normpath(path))
