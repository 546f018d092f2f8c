"""A trial's fresh workspace."""

import hashlib
import os
import tempfile
import threading
from collections.abc import Callable, Collection
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.grading.options import FolderWorkspace, GitWorkspace
from htmleval.system.copying import copy_folder
from htmleval.system.process import run
from htmleval.system.storage import cache_folder

_FETCH_SECONDS = 1800
_fetching = threading.Lock()


def fill(
    folder: Path,
    wanted: FolderWorkspace | GitWorkspace,
    root: Path,
    secrets: Collection[Path],
    cancelled: Callable[[], bool],
) -> None:
    """With no history, and none of the suite's own files."""
    origin = (
        root / wanted.path
        if isinstance(wanted, FolderWorkspace)
        else _checkout(wanted.git, wanted.commit, root, cancelled)
    )
    origin = Path(os.path.realpath(origin / (wanted.subdir or "")))
    if not origin.is_dir():
        raise CheckError(f'the workspace has no folder {wanted.subdir or wanted.origin}. Correct "workspace"')
    removed = [os.path.normpath(origin / name) for name in wanted.remove]
    if missing := [name for name in wanted.remove if not os.path.lexists(origin / name)]:
        raise CheckError(f'"remove" names {missing[0]}, which the workspace does not have. A typo would leak the file')
    copy_folder(origin, folder, skip={".git", "__pycache__"}, without={*removed, *map(str, secrets)})


def _checkout(url: str, commit: str, root: Path, cancelled: Callable[[], bool]) -> Path:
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
                finished = run(
                    ["git", *arguments], cwd=files, env=environment, timeout=_FETCH_SECONDS, cancelled=cancelled
                )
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
