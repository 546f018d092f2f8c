"""Bytes to text, within the size limit."""

import codecs
import os
import stat
from pathlib import Path
from typing import BinaryIO

import turbohtml

from htmleval.errors import CandidateError
from htmleval.limits import MAX_FILE_BYTES

_BINARY_SIGNATURES = (b"%PDF-", b"\x89PNG", b"GIF87a", b"GIF89a", b"\xff\xd8\xff", b"PK\x03\x04", b"\x1f\x8b")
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
    text = data.decode(encoding_of(data), "replace")
    if "\0" in text or data.startswith(_BINARY_SIGNATURES):
        raise CandidateError(f"{name}: this is a binary file, not text. Save it as UTF-8 text.")
    return text


def encoding_of(data: bytes) -> str:
    """The name of a codec. The Unicode forms come first: the detector lacks some, and trusts a wrong <meta>."""
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    sample = data[:_SNIFF_BYTES]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > len(sample) / 8 and min(even, odd) * 10 < max(even, odd):  # every other byte is zero
        return "utf-16-le" if odd > even else "utf-16-be"
    text = data.decode("utf-8", "ignore")
    stray_bytes = len(data) - len(text.encode())
    if not stray_bytes or data.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    from turbohtml.detect import Detection, detect  # which also registers the whatwg- codecs

    # The parser finds a <meta> further down than the detector does.
    if (declared := turbohtml.parse(sample).encoding) not in ("UTF-8", "windows-1252"):
        return f"whatwg-{declared}"
    if stray_bytes <= len(text) - len(text.encode("ascii", "ignore")):  # other encodings seldom form valid UTF-8
        return "utf-8"
    # The top-level domain settles doubts in favour of Western European text.
    return detect(data, Detection(tld="uk", excluded=frozenset({"utf-8"}))).codec or "cp1252"
