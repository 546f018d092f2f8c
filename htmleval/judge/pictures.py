"""A picture for the judge."""

import re
from typing import NamedTuple

# The formats that OpenAI's API takes, by their first bytes.
_SIGNATURES = {"png": rb"\x89PNG\r\n", "jpeg": rb"\xff\xd8\xff", "gif": rb"GIF8[79]a", "webp": rb"(?s)RIFF.{4}WEBP"}


class Picture(NamedTuple):
    caption: str
    data: bytes
    format: str = "png"


def picture_format(data: bytes) -> str | None:
    return next((name for name, signature in _SIGNATURES.items() if re.match(signature, data)), None)
