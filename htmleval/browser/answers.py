"""What a page asks for, and the answers that it can get."""

import mimetypes
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath

JAVASCRIPT = "text/javascript"
CODE_TYPES = ("document", "script", "stylesheet")  # of the requests that a page cannot be judged without
OPEN_TO_ALL = {
    "access-control-allow-origin": "*",
    "access-control-allow-methods": "*",
    "access-control-allow-headers": "*, authorization",
}
_TYPES = {".js": JAVASCRIPT, ".mjs": JAVASCRIPT, ".cjs": JAVASCRIPT, ".css": "text/css", ".html": "text/html"}


@dataclass(frozen=True)
class Request:
    url: str
    method: str = "GET"
    resource_type: str = "other"  # as Playwright names it: document, script, stylesheet, image, font, fetch...
    body: bytes | None = None
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Content:
    body: bytes
    headers: Mapping[str, str]  # with names in lower case
    status: int = 200
    is_equivalent: bool = False  # it behaves like the real host's file, but may differ in its bytes


@dataclass(frozen=True)
class StandIn:
    """Something to show in place of a remote image or font."""

    content: Content
    note: str


@dataclass(frozen=True)
class NotFound:
    """A 404, as the page's user would get too. It is the candidate's mistake."""

    note: str


@dataclass(frozen=True)
class Offline:
    """A network error, for what the page can be judged without, such as a call to a remote API."""

    note: str


@dataclass(frozen=True)
class Unavailable:
    """Something that the page needs and its user might get, but we cannot. No verdict can be given."""

    message: str  # with the remedy


Answer = Content | StandIn | NotFound | Offline | Unavailable


def file_content(name: str, body: bytes) -> Content:
    """Content whose type follows from a file's name. Any origin may read it."""
    suffix = PurePosixPath(name).suffix.lower()
    kind = _TYPES.get(suffix) or mimetypes.guess_type(f"file{suffix}")[0] or "application/octet-stream"
    charset = "; charset=utf-8" if kind.startswith("text/") else ""
    return Content(body, {"content-type": kind + charset, **OPEN_TO_ALL})
