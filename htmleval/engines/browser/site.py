"""What the browser may load: the page, the files beside it, and the suite's assets."""

import mimetypes
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from htmleval.artifact import Page
from htmleval.artifact.comments import STYLE_LANGUAGES
from htmleval.artifact.folder import file_inside
from htmleval.errors import MAX_FILE_BYTES

# A name that can never resolve, and https so that pages get a secure context.
ORIGIN = "https://candidate.invalid"
_TYPES = {".js": "text/javascript", ".mjs": "text/javascript", ".css": "text/css", ".html": "text/html"}


class Site(NamedTuple):
    page: Page
    entry: str  # the page's path in the site
    folder: Path | None
    assets: Sequence[Path]
    suite_root: Path
    off_limits: Sequence[Path]

    @property
    def url(self) -> str:
        return f"{ORIGIN}/{quote(os.fsencode(self.entry))}"

    def is_entry(self, url: str) -> bool:
        return url.startswith(ORIGIN + "/") and _file_path(url) == _file_path(self.url)

    def load(self, url: str) -> tuple[bytes, str] | None:
        """The content and its type."""
        if not url.startswith(ORIGIN + "/"):
            return None
        if self.is_entry(url):
            return marked_up(self.page).encode(errors="replace"), "text/html; charset=utf-8"
        path = self._find(unquote(_file_path(url)).lstrip("/"))
        if path is None or path in [own.resolve() for own in self.off_limits] or path.stat().st_size > MAX_FILE_BYTES:
            return None
        kind = _TYPES.get(path.suffix.lower()) or mimetypes.guess_type(path)[0] or "application/octet-stream"
        return path.read_bytes(), kind + ("; charset=utf-8" if kind.startswith("text/") else "")

    def _find(self, relative: str) -> Path | None:
        places = [(self.folder, relative)] if self.folder else []
        for asset in self.assets:
            # An asset answers both from the top of the site and under its own path in the suite.
            own_path = os.path.relpath(self.suite_root / relative, asset)
            if asset.is_dir():
                places += [(asset, relative), (asset, own_path)]
            elif own_path == "." or relative == asset.name:
                places.append((asset.parent, asset.name))
        return next(filter(None, (file_inside(root, name) for root, name in places)), None)


def _file_path(url: str) -> str:
    path = urlsplit(url).path
    return path + "index.html" * path.endswith("/")


def marked_up(page: Page) -> str:
    """The page with each start tag's offset in an attribute, which probe.js removes before any script runs."""
    text, parts, position = page.content.text, [], 0
    starts = {location.start_tag.start_offset for e in page.tree.elements() if (location := e.source_location)}
    for start in sorted(starts):
        if name := re.compile(r"<[^ \t\n\f/>]+").match(text, start):
            parts += [text[position : name.end()], f' data-htmleval-at="{start}"']
            position = name.end()
    parts.append(text[position:])
    for code in page.attached:
        body = re.sub(r"(?i)</(?=script|style)", r"<\\/", code.content.text)
        if code.language in STYLE_LANGUAGES:
            parts.append(f"<style>{body}</style>")
        elif code.language in ("js", "mjs", "javascript"):  # a browser runs neither JSX nor TypeScript
            is_module = re.search(r"(?m)^\s*(?:import|export)\s", body)
            parts.append(f"<script{' type=module' if is_module else ''}>{body}</script>")
    return "".join(parts)
