"""Running esbuild, which reads code and never runs it."""

import json
import platform
import re
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.limits import ESBUILD_SECONDS
from htmleval.npm.package import NoSuchPackage
from htmleval.npm.store import PackageStore
from htmleval.system import process
from htmleval.verdict import Json

_VERSIONS = ">=0.21.0 <0.29.0"
_PROCESSORS = {"x86_64": "x64", "amd64": "x64", "aarch64": "arm64"}
# The command has no JSON for its errors. This is the layout in which it prints each.
_ERROR = re.compile(r"^\S+ \[ERROR\] (?P<text>.*)(?:\n\n {4}(?P<file>\S.*):(?P<line>\d+):(?P<column>\d+):$)?", re.M)


@dataclass(frozen=True)
class Diagnostic:
    text: str
    file: str | None  # from the folder in which esbuild ran
    line: int | None  # from 1
    column: int | None  # in bytes, from 0


@dataclass(frozen=True)
class Build:
    errors: tuple[Diagnostic, ...] = ()
    files: dict[str, bytes] = field(default_factory=dict)  # what it wrote, by path within the output folder
    metafile: Json = field(default_factory=dict)  # esbuild's record of the inputs, outputs and imports


def esbuild(store: PackageStore, arguments: Sequence[str], cwd: Path, *, node_path: Path | None = None) -> Build:
    """Build in `cwd`. The arguments name the entry points and options, but no output.

    Code that does not compile gives `errors`. If esbuild itself cannot be had or run, this raises `CheckError`.
    """
    program = _program(store)
    with tempfile.TemporaryDirectory(prefix="htmleval-esbuild-") as scratch:
        output, metafile = Path(scratch, "out"), Path(scratch, "meta.json")
        command = [str(program), *arguments, f"--outdir={output}", f"--metafile={metafile}"]
        command += ["--log-level=error", "--color=false", "--log-limit=20"]
        try:
            environment = {"NODE_PATH": str(node_path)} if node_path else {}
            finished = process.run(command, timeout=ESBUILD_SECONDS, cwd=cwd, env=environment)
        except OSError as error:
            raise CheckError(f"{program} could not be run: {error.strerror}") from None
        if finished.ok:
            written = (path for path in output.rglob("*") if path.is_file())
            files = {path.relative_to(output).as_posix(): path.read_bytes() for path in written}
            return Build(files=files, metafile=json.loads(metafile.read_bytes()))
    if finished.stop == "timeout":
        raise CheckError(f"esbuild did not finish within {ESBUILD_SECONDS} s")
    errors = tuple(map(_diagnostic, _ERROR.finditer(finished.stdout.decode(errors="replace"))))
    if not errors:
        raise CheckError(f"esbuild failed: {finished.tail(300)}")
    return Build(errors)


def _program(store: PackageStore) -> Path:
    """The binary comes in a package for each platform, and needs no Node."""
    machine = platform.machine().lower()
    name = f"@esbuild/{sys.platform}-{_PROCESSORS.get(machine, machine)}"
    try:
        return store.find(name, _VERSIONS).folder / "bin" / "esbuild"
    except NoSuchPackage:
        raise CheckError(f"npm's registry has no {name}. Install esbuild in the suite's node_modules") from None


def _diagnostic(match: re.Match[str]) -> Diagnostic:
    if match["file"] is None:
        return Diagnostic(match["text"], None, None, None)
    return Diagnostic(match["text"], match["file"], int(match["line"]), int(match["column"]))
