"""Downloading with the user's own npm, so that their registry, proxy and credentials apply. No package's code runs."""

import json
import shutil
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from htmleval.limits import MAX_PACKAGE_BYTES, NPM_SECONDS
from htmleval.npm.package import NoSuchPackage, PackageUnavailable
from htmleval.system import process
from htmleval.system.keys import environment_without_keys

_FLAGS = (
    "--json",
    "--ignore-scripts",
    "--no-audit",
    "--no-fund",
    "--no-update-notifier",
    "--no-workspaces",
    "--no-global",
    "--no-dry-run",
    "--fetch-retries=1",
    "--fetch-retry-mintimeout=500",
    "--fetch-timeout=60000",
)
# A dependency on a repository would run its build, so git is replaced for the versions of npm that lack --allow-git.
_REGISTRY_ONLY = (
    "--git=false",
    "--allow-git=none",
    "--allow-file=none",
    "--allow-directory=none",
    "--allow-remote=none",
)
_NOT_IN_REGISTRY = ("E404", "ETARGET", "ENOVERSIONS", "EINVALIDPACKAGENAME", "EINVALIDTAGNAME")


def download(spec: str, folder: Path, npmrc: Path | None) -> Path:
    """Unpack the package alone, below an empty folder. Returns where it is."""
    _npm(["pack", f"--pack-destination={folder}"], spec, folder, npmrc, missing=_NOT_IN_REGISTRY)
    try:
        (archive,) = folder.glob("*.tgz")
        _unpack(archive, folder / "package")
    except (OSError, EOFError, ValueError, tarfile.TarError, zlib.error) as error:
        raise PackageUnavailable(f"the npm package {spec} could not be unpacked: {error}") from None
    return folder / "package"


def install(spec: str, folder: Path, npmrc: Path | None) -> None:
    """Fill `node_modules` in an empty folder with the package and its dependencies, but not its peers."""
    flags = ["--legacy-peer-deps", "--no-bin-links", "--no-package-lock", "--install-strategy=hoisted"]
    _npm(["install", *flags, *_REGISTRY_ONLY], spec, folder, npmrc, missing=())


def _npm(arguments: list[str], spec: str, folder: Path, npmrc: Path | None, missing: tuple[str, ...]) -> None:
    program = shutil.which("npm")
    if program is None:
        raise PackageUnavailable(f"{spec} cannot be fetched, because npm is not installed. Install Node.js")
    (folder / "package.json").write_text("{}", encoding="utf-8")  # or npm would look for a project further up
    if npmrc:
        (folder / ".npmrc").symlink_to(npmrc)
    command = [program, *arguments, *_FLAGS, "--", spec]
    finished = process.run(command, timeout=NPM_SECONDS, cwd=folder, env=environment_without_keys(), apart=True)
    (folder / ".npmrc").unlink(missing_ok=True)
    if finished.ok:
        return
    code, cause = _failure(finished)
    if code in missing:
        raise NoSuchPackage(spec)
    raise PackageUnavailable(f"npm could not fetch {spec}: {cause}. Check npm's registry and the network")


def _failure(finished: process.Finished) -> tuple[str | None, str]:
    """npm's code for what went wrong, and its words for it."""
    if finished.stop == "timeout":
        return None, f"it did not finish within {NPM_SECONDS} s"
    try:
        error = json.loads(finished.stdout)["error"]
        return error.get("code"), " ".join(error["summary"].split())[:200].rstrip(".")
    except ValueError, LookupError, TypeError:
        return None, finished.tail(200)


def _unpack(archive: Path, target: Path) -> None:
    """As npm does it: regular files only, less the top folder, whatever that is called."""
    size = 0
    with tarfile.open(archive) as tar:
        for member in tar:
            parts = PurePosixPath(member.name).parts[1:]
            if not member.isfile() or not parts or ".." in parts:
                continue
            size += member.size
            if size > MAX_PACKAGE_BYTES:
                raise ValueError(f"it holds over {MAX_PACKAGE_BYTES // 2**20} MB")
            tar.extract(member.replace(name="/".join(parts)), target, filter="data")
