"""A trial's fresh workspace, and what the agent changed in it."""

import difflib
import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Collection, Iterator
from pathlib import Path

from htmleval.artifact.decoding import read_text
from htmleval.artifact.folder import file_digest, list_files
from htmleval.engines.copying import copy_folder
from htmleval.engines.process import run
from htmleval.engines.storage import cache_folder
from htmleval.errors import CandidateError, CheckError
from htmleval.rules import Spec

_FETCH_SECONDS = 1800
_LONGEST_DIFFED = 500_000
_fetching = threading.Lock()


def fill(folder: Path, spec: Spec, root: Path, secrets: Collection[Path]) -> None:
    """With no history, and none of the suite's own files."""
    origin = root / spec["path"] if "path" in spec else _checkout(spec["git"], spec["commit"], root)
    origin = Path(os.path.realpath(origin / spec.get("subdir", "")))
    if not origin.is_dir():
        raise CheckError(f'the workspace has no folder {spec.get("subdir") or spec.get("path")}. Correct "workspace"')
    removed = [os.path.normpath(origin / name) for name in spec.get("remove", ())]
    if missing := [name for name in spec.get("remove", ()) if not os.path.lexists(origin / name)]:
        raise CheckError(f'"remove" names {missing[0]}, which the workspace does not have. A typo would leak the file')
    copy_folder(origin, folder, skip={".git"}, without={*removed, *map(str, secrets)})


def _checkout(url: str, commit: str, root: Path) -> Path:
    """The files of a commit, fetched once."""
    url = str(root / url) if os.path.exists(root / url) else url
    target = cache_folder() / "clones" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}-{commit.lower()}"
    with _fetching:
        if target.is_dir():
            return target
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            files = Path(scratch, "files")
            files.mkdir()
            environment = {
                name: value for name, value in os.environ.items() if name not in ("GIT_INDEX_FILE", "GIT_WORK_TREE")
            }
            environment |= {"GIT_DIR": f"{scratch}/git", "GIT_TERMINAL_PROMPT": "0"}

            def git(*arguments: str, may_fail: bool = False) -> bool:
                finished = run(["git", *arguments], cwd=files, env=environment, timeout=_FETCH_SECONDS)
                if not finished.ok and not may_fail:
                    raise CheckError(f"commit {commit} could not be fetched: {finished.tail(300)}")
                return finished.ok

            git("init", "--quiet", "--bare")
            # Not every server gives out a single commit, and none a shortened one.
            if not git("fetch", "--quiet", "--depth=1", "--", url, commit, may_fail=True):
                git("fetch", "--quiet", "--", url, "+refs/*:refs/fetched/*")
            git("--work-tree=.", "-c", "core.autocrlf=false", "read-tree", "--reset", "-u", commit)
            try:
                files.rename(target)
            except OSError:
                if not target.is_dir():  # unless another run was quicker
                    raise
    return target


class Snapshot:
    """The workspace as the agent found it, kept where the agent cannot write."""

    def __init__(self, workspace: Path, keep: Path) -> None:
        self.workspace, self.keep = workspace, keep
        self.digests = self._digests()
        copy_files(
            workspace, [name for name in self.digests if (workspace / name).stat().st_size <= _LONGEST_DIFFED], keep
        )

    def _digests(self) -> dict[str, str]:
        try:
            return {name: file_digest(self.workspace / name) for name in list_files(self.workspace, "the workspace")}
        except OSError as error:
            raise CandidateError(f"{error.filename}: cannot be read ({error.strerror}).") from None

    def changes(self) -> tuple[list[str], str]:
        """The files that are new, changed or deleted, and a unified diff."""
        now = self._digests()
        differing = sorted(name for name in now.keys() | self.digests.keys() if now.get(name) != self.digests.get(name))
        diff = "".join(line for name in differing for line in self._diff(name, name in self.digests, name in now))
        return differing, diff

    def _diff(self, name: str, was_there: bool, is_there: bool) -> Iterator[str]:
        try:
            sides = [
                read_text(side / name) if there else ""
                for side, there in ((self.keep, was_there), (self.workspace, is_there))
            ]
        except CandidateError:
            sides = []
        if not sides or len(sides[1]) > _LONGEST_DIFFED:
            yield f"Binary or large files a/{name} and b/{name} differ\n"
            return
        before, after = (
            [f"{line}\n" for line in text.removesuffix("\n").split("\n")] if text else [] for text in sides
        )
        yield from difflib.unified_diff(
            before, after, f"a/{name}" if was_there else os.devnull, f"b/{name}" if is_there else os.devnull
        )


def copy_files(source: Path, names: Collection[str], target: Path) -> None:
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source / name, target / name)
