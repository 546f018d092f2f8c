"""Finding the suite's own npm packages, and running Node.js on them."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from htmleval.errors import CheckError
from htmleval.limits import KIT_SECONDS
from htmleval.system import process

_MOST_OUTPUT = 64 * 1024 * 1024


def installed(name: str, base: Path) -> Path | None:
    """The package's folder, in the `node_modules` at `base` or above."""
    base = base.resolve()
    folders = (folder / "node_modules" / name for folder in (base, *base.parents))
    return next((folder for folder in folders if (folder / "package.json").is_file()), None)


def required(name: str, base: Path) -> Path:
    if folder := installed(name, base):
        return folder
    raise CheckError(f"{name} is not in a node_modules at {base} or above. Run there: npm install {name}")


def package_json(folder: Path) -> dict[str, Any]:
    try:
        found = json.loads((folder / "package.json").read_bytes())
    except (OSError, ValueError) as error:
        raise CheckError(f"{folder / 'package.json'} cannot be read ({error}). Install the package again.") from None
    return found if isinstance(found, dict) else {}


def run_node(what: str, arguments: Sequence[str], cwd: Path, stdin: bytes = b"") -> process.Finished:
    """`what` names the tool for messages."""
    if not (node := shutil.which("node")):
        raise CheckError(f"{what} needs Node.js, and there is no node on PATH. Install it.")
    done = process.run([node, *arguments], timeout=KIT_SECONDS, cwd=cwd, stdin=stdin, apart=True, keep=_MOST_OUTPUT)
    if done.stop != "exited":
        raise CheckError(f"{what} took over {KIT_SECONDS} s. Try again on a machine with less to do.")
    return done
