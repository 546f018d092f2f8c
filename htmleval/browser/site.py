"""What the browser may load: a site's own files, and the libraries that stand behind other URLs."""

import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from htmleval.artifact import Page
from htmleval.artifact.assets import Assets
from htmleval.artifact.filetypes import STYLE_LANGUAGES
from htmleval.artifact.folder import file_inside
from htmleval.browser.answers import Answer, NotFound, Request, file_content
from htmleval.browser.remote import Remote
from htmleval.browser.visit_record import ScriptPosition
from htmleval.limits import MAX_FILE_BYTES
from htmleval.system.private_files import is_private
from htmleval.verdict import Evidence

# A name that can never resolve, and https so that pages get a secure context.
ORIGIN = "https://candidate.invalid"
SERVER_HOST = "app.localhost"  # the one name that resolves. A page gets past the proxy only to its own server's port


@dataclass(frozen=True)
class Site:
    page: Page  # the source that evidence points into
    entry: str  # the page's path in the site
    serve: Callable[[Request], Answer]  # answers the site's own URLs
    remote: Remote  # answers all others
    origin: str = ORIGIN
    locate: Callable[[ScriptPosition], Evidence | None] = lambda _: None  # from a served file to the candidate's source

    @property
    def has_server(self) -> bool:
        """Whether the browser gets the site's own URLs from a server on this machine, and not from `serve`."""
        return self.origin != ORIGIN

    @property
    def url(self) -> str:
        return _url(self.origin, self.entry)

    def owns(self, url: str) -> bool:
        return url.startswith(self.origin + "/")

    def is_entry(self, url: str) -> bool:
        return self.owns(url) and _file_path(url) == _file_path(self.url)

    def answer(self, request: Request) -> Answer:
        """This may wait minutes for npm, so call it off the event loop. Several threads may call it at once."""
        if not self.owns(request.url):
            return self.remote.answer(request)
        answer = self.serve(request)
        if isinstance(answer, NotFound):
            return self.remote.answer_for_backend(self.origin, request) or answer
        return answer


@dataclass(frozen=True)
class Files:
    """A site made of files: those in memory first, then a folder's, then the suite's assets."""

    in_memory: Mapping[str, bytes] = field(default_factory=dict)  # by path, with no leading slash
    folder: Path | None = None
    assets: Sequence[Path] = ()
    suite_root: Path = Path()
    off_limits: Sequence[Path] = ()

    def answer(self, request: Request) -> Answer:
        name = _file_path(request.url)
        body = self._read(name) if request.method == "GET" else None
        if body is None:
            return NotFound(f"not loaded, no such file: {request.url.removeprefix(ORIGIN)}")
        return file_content(name, body)

    def _read(self, name: str) -> bytes | None:
        if is_private(name) and not name.endswith(".json"):  # as for a dev server. JSON may be a mock login's data
            return None
        if name in self.in_memory:
            return self.in_memory[name]
        path = self._find(name)
        if path is None or path in [own.resolve() for own in self.off_limits] or path.stat().st_size > MAX_FILE_BYTES:
            return None
        return path.read_bytes()

    def _find(self, relative: str) -> Path | None:
        own = file_inside(self.folder, relative) if self.folder else None
        return own or Assets(self.assets, self.suite_root).find(relative)


def page_site(page: Page, entry: str, files: Files, remote: Remote) -> Site:
    """The site of a page that is served as it was written, with `files` around it."""
    url = _url(ORIGIN, entry)

    def serve(request: Request) -> Answer:
        if request.method == "GET" and _file_path(request.url) == _file_path(url):
            return file_content("page.html", marked_up(page).encode(errors="replace"))  # whatever its ending
        return files.answer(request)

    def locate(position: ScriptPosition) -> Evidence | None:
        """Only the line is kept, since the marks of `marked_up` move the columns."""
        lines = page.content.text.split("\n")
        if not position.url.startswith(ORIGIN) or _file_path(position.url) != _file_path(url):
            return None
        if position.line > len(lines):  # in a script that was attached
            return None
        *before, line = lines[: position.line]
        return page.content.evidence(sum(len(text) + 1 for text in before) + len(line) - len(line.lstrip()))

    return Site(page, entry, serve, remote.for_another_page(), locate=locate)


def _url(origin: str, path: str) -> str:
    return f"{origin}/{quote(os.fsencode(path))}"


def _file_path(url: str) -> str:
    path = unquote(urlsplit(url).path, errors="surrogateescape")
    return (f"{path}index.html" if path.endswith("/") else path).lstrip("/")


def marked_up(page: Page) -> str:
    """The page with each start tag's offset in an attribute, which the probe removes before any script runs."""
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
