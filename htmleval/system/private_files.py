"""The files in which projects keep their secrets. Rules can read them, but nothing keeps, shows or sends them."""

import contextlib
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

NOT_SHOWN = "(a private file, which is not shown)"
_PRIVATE = r"""(?ix) (?:^|/) (?:
      \.(?:ssh|aws|gnupg) (?:/.*)?
    | (?! [^/]* \b(?:example|sample|template|dist)\b ) (?: \.env(?:[._-][^/]*)? | [^/]+\.env )
    | \.envrc | \.dev\.vars | \.(?:npm|net|pypi)rc | \.git-credentials | \.pgpass | \.htpasswd
    | id_(?:rsa|dsa|ecdsa|ed25519) | [^/]+ \.(?:pem|key|p8|p12|pfx|jks|keystore|ppk)
    | \.?credentials | \.?(?:credentials|secrets) \.(?:json|toml|ya?ml)
    | (?:service[-_]?account|client_secret) [^/]* \.json
) $"""
_LONGEST_READ = 100_000
_SECRET = r"[\w+/~.@%$!#*^&-]{12,}={0,2}"


def is_private(name: str) -> bool:
    """By a file's path within its project. A template, such as .env.example, is not."""
    return re.search(_PRIVATE, name.replace(os.sep, "/")) is not None


def private_files_in(folder: Path, depth: int = 0) -> list[Path]:
    """Those at its top and, to that depth, the hidden ones below. Further down, a key is likely to be a test's own."""
    found: list[Path] = []
    with contextlib.suppress(OSError):
        for path in folder.iterdir():
            if path.name in (".git", "node_modules") or (path.info.is_dir() and os.path.exists(path / "pyvenv.cfg")):
                continue
            if is_private(path.name):
                found.append(path)
            elif depth and path.info.is_dir(follow_symlinks=False):
                found += (below for below in private_files_in(path, depth - 1) if below.name.startswith("."))
    return found


def secrets_in(folder: Path, names: Iterable[str]) -> Iterator[str]:
    """The long words in the private ones among a folder's files, other than the names of variables."""
    for path in (folder / name for name in names if is_private(name)):
        if os.path.isfile(path):
            with contextlib.suppress(OSError), open(path, encoding="utf-8", errors="replace") as file:
                yield from (word for word in re.findall(_SECRET, file.read(_LONGEST_READ)) if not _is_a_name(word))


def _is_a_name(word: str) -> bool:
    return re.fullmatch(r"[A-Z]+(?:_[A-Z0-9]+)+=?", word) is not None
