"""Bytes to text, within the size limit."""

import os
import stat
from pathlib import Path
from typing import BinaryIO

import turbohtml

from htmleval.artifact.filetypes import file_type
from htmleval.errors import CandidateError
from htmleval.limits import MAX_FILE_BYTES

_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_HEAD_BYTES = 4096


def read_bytes(path: Path, name: str) -> bytes:
    """The content of a regular file. Anything else is refused unopened, because a pipe can block forever."""
    try:
        mode = os.stat(path).st_mode
        if stat.S_ISDIR(mode):
            raise CandidateError(f"{name}: this is a folder. Name a file.")
        if not stat.S_ISREG(mode):
            raise CandidateError(
                f"{name}: not a regular file (a pipe, socket or device). Save it to a file, or pass - and use stdin."
            )
        with open(path, "rb") as file:
            return read_stream(file, name)
    except FileNotFoundError:
        raise CandidateError(f"{name}: no such file. Check the path and the working folder.") from None
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CandidateError(f"{name}: cannot be read ({cause}). Check the path and its permissions.") from None


def read_stream(stream: BinaryIO, name: str) -> bytes:
    chunks, size = [], 0
    while chunk := stream.read(1 << 16):
        chunks.append(chunk)
        size += len(chunk)
        check_size(size, name)
    return b"".join(chunks)


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise CandidateError(f"{name}: too large, over the {MAX_FILE_BYTES >> 20} MB limit. Split it or trim it.")


def read_text(path: Path, name: str | None = None) -> str:
    name = name or str(path)
    return decode(read_bytes(path, name), name)


def decode(data: bytes, name: str) -> str:
    try:
        text = data.decode("utf-8-sig")  # what `encoding_of` would choose, without its slow import
    except UnicodeDecodeError:
        text = data.decode(encoding_of(data, name), "replace").removeprefix("\ufeff")
    if "\0" in text or data.startswith(_BINARY_SIGNATURES):
        raise CandidateError(f"{name}: this is a binary file, not text. Save it as UTF-8 text.")
    return text


def encoding_of(data: bytes, name: str = "") -> str:
    """That of a byte order mark, else the first of these that fits."""
    from bs4.dammit import UnicodeDammit

    # Latin-1 fits all bytes, so the result never depends on which statistical detector is installed.
    # The line end is for empty text, which the library takes for a failure and logs.
    found = UnicodeDammit(data + b"\n", user_encodings=["utf-8", *_declared(data, name), "windows-1252", "latin-1"])
    return found.detector.sniffed_encoding or str(found.original_encoding)


def _declared(data: bytes, name: str) -> list[str]:
    """By an element of a page. A <meta> in a reply, a comment or a script is only quoted."""
    head = data[:_HEAD_BYTES].decode("latin-1") if file_type(name).kind in ("page", "template") else ""
    metas = turbohtml.parse(head).select("meta[charset], meta[http-equiv=content-type i]")
    return [str(turbohtml.parse(meta.html.encode()).encoding) for meta in metas[:1]]
