"""Bytes to text, within the size limit."""

import codecs
import os
import re
import stat
from pathlib import Path
from typing import BinaryIO

from htmleval.errors import MAX_FILE_BYTES, CandidateError

_BOMS = (
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
_DECLARED = rb"""(?i)<meta[^>]{1,200}charset\s*=\s*["']?([\w-]+)"""
_SNIFF_BYTES = 4096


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
    encoding, skip = unicode_encoding(data)
    text = data[skip:].decode(encoding, "replace") if encoding else _decode_unmarked(data)
    if "\0" in text or data.startswith(_BINARY_SIGNATURES):
        raise CandidateError(f"{name}: this is a binary file, not text. Save it as UTF-8 text.")
    return text


def unicode_encoding(data: bytes) -> tuple[str | None, int]:
    """The encoding that the first bytes give away, and the length of the byte order mark."""
    for bom, encoding in _BOMS:
        if data.startswith(bom):
            return encoding, len(bom)
    sample = data[:_SNIFF_BYTES]
    if b"\0" in sample and len(data) % 2 == 0:
        even, odd = sample[0::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) / 8 and min(even, odd) * 10 < max(even, odd):
            return ("utf-16-le" if odd > even else "utf-16-be"), 0
    return None, 0


def _decode_unmarked(data: bytes) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        pass
    declared = re.search(_DECLARED, re.sub(rb"(?s)<!--.*?(?:-->|\Z)", b"", data[:_SNIFF_BYTES]))
    if declared and not declared[1].lower().startswith((b"utf", b"iso-8859-1", b"latin1", b"us-ascii", b"ascii")):
        try:
            return data.decode(declared[1].decode("ascii"), "replace")
        except (LookupError, ValueError):
            pass
    return data.decode(utf_8_or_1252(data), "replace")


def utf_8_or_1252(data: bytes) -> str:
    """UTF-8 with a stray or cut-off byte is still UTF-8. Windows-1252 almost never forms valid sequences."""
    lenient = data.decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    whole = len(lenient) - len(lenient.encode("ascii", "ignore")) - broken
    return "utf-8" if whole >= broken else "cp1252"
