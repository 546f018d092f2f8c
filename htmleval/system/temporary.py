"""Temporary folders that are removed whatever a candidate did to them."""

import contextlib
import errno
import os
import shutil
import stat
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from htmleval.system import watchdog

_FULL_BELOW_BYTES = 256 * 1024
_HOARDED_BYTES = 1 << 30
_CAUSED_BY_CONTENT = (errno.EACCES, errno.ENAMETOOLONG, errno.ELOOP)


@contextlib.contextmanager
def temporary_folder(prefix: str = "htmleval-") -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=prefix)).resolve()
    leftover = watchdog.Leftover(folder=str(folder))
    watchdog.watch(leftover)
    try:
        yield folder
    finally:
        remove_folder(folder)
        watchdog.forget(leftover)


def remove_folder(root: Path) -> None:
    """As far as it can be. Unlike `shutil.rmtree`, it copes with any depth, and with locked folders."""
    if not root.is_dir() or root.is_symlink():
        return
    with contextlib.suppress(OSError):
        root.chmod(stat.S_IRWXU)
    with contextlib.suppress(OSError, RecursionError):
        shutil.rmtree(root)
        return
    # Each folder is moved up to the root before it is opened, so that no path grows too long.
    new_names = (root / f"removing-{os.urandom(4).hex()}-{number}" for number in count())
    pending = [root]
    while pending:
        folder = pending.pop()
        with contextlib.suppress(OSError):
            for entry in list(os.scandir(folder)):
                if entry.is_dir(follow_symlinks=False):
                    os.chmod(entry, stat.S_IRWXU)
                    pending.append(Path(entry).rename(next(new_names)))
                else:
                    os.unlink(entry)
            folder.rmdir()
    with contextlib.suppress(OSError):
        root.rmdir()


def is_out_of_space(folder: Path) -> bool:
    """Whether the disk is full through no fault of what ran in this folder, which could fill it on purpose."""
    try:
        return shutil.disk_usage(folder).free < _FULL_BELOW_BYTES and _size(folder) < _HOARDED_BYTES
    except OSError, RecursionError:
        return False


def _size(folder: Path) -> int:
    return sum(os.lstat(Path(place, name)).st_size for place, _, names in os.walk(folder) for name in names)


def is_caused_by_content(error: OSError) -> bool:
    """Whether copying a folder failed on what it holds, such as an unreadable file, rather than on the machine."""
    return error.errno in _CAUSED_BY_CONTENT
