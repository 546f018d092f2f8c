"""The site of a React component: a page, the libraries that it imports, and its own code."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

from htmleval.apps import styles
from htmleval.apps.bundling import Bundle, bundle
from htmleval.apps.libraries import Libraries, libraries_for
from htmleval.apps.modules import Module, modules_of
from htmleval.apps.options import App
from htmleval.apps.overlay import Overlay
from htmleval.apps.running import Running, with_routes
from htmleval.artifact import Page
from htmleval.artifact.filetypes import STYLE_LANGUAGES
from htmleval.artifact.source import Source, View
from htmleval.browser.answers import Answer, Request, file_content
from htmleval.browser.remote import Remote
from htmleval.browser.site import ORIGIN, Files, Site, marked_up
from htmleval.browser.visit_record import ScriptPosition
from htmleval.verdict import Evidence

_FOLDER = "__htmleval__"
_SCRIPT = f"{_FOLDER}/app.js"
_RADIX = 2**17  # an element's mark has three digits, for its file, line and column, and so exceeds any offset
_FRAME = (
    '<!doctype html><html lang="en"><head><meta charset="utf-8"><title>App</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1"></head>'
    '<body><div id="root"></div></body></html>'
)


def mounted(overlay: Overlay, main: Module, app: App, files: Files, remote: Remote) -> Running:
    """A component alone, in a page that is ours."""
    modules = modules_of(overlay.artifact, overlay.artifact.files)
    path = overlay.path_of(main.name)
    notes = []
    if main.component not in ("default", None):
        with open(overlay.folder / path, "a", encoding="utf-8") as file:
            file.write(f"\nexport default {main.component};")
        notes += [] if main.mounts_itself else [f"there is no default export, so {main.component} was mounted"]
    sheets = [] if main.mounts_itself else styles.unimported_sheets(overlay, modules)
    entry = [f"import {json.dumps(f'./{sheet}')};" for sheet in sheets]
    entry.append(f"import * as app from {json.dumps(f'./{path}')};")
    entry.append("htmleval.mount(app.default);" if main.component else "htmleval.mount();")
    document = overlay.artifact.load(main.name)
    assert document
    page = Page(document.source, _Marks(Source(document.source.name, _FRAME), overlay, modules))
    running = _running(overlay, "\n".join(entry), _Frame(page, _FRAME), app, files, remote)
    return replace(running, notes=(*notes, *running.notes))


def framed(overlay: Overlay, name: str, hosted: Mapping[str, str], app: App, files: Files, remote: Remote) -> Running:
    """Modules in a page of the candidate's own. `hosted` is from `hosted_modules`."""
    frame = overlay.artifact.load(name)
    assert isinstance(frame, Page)
    entry = "\n".join(f"import {json.dumps(f'./{overlay.path_of(module)}')};" for module in hosted)
    page = Page(frame.source, _Marks(frame.content, overlay, modules_of(overlay.artifact, overlay.artifact.files)))
    page.attached = [code for code in frame.attached if code.language in STYLE_LANGUAGES]  # the scripts are bundled
    path = "" if Path(name).name == "index.html" else Path(name).name
    bundled = set(hosted.values()) - {""}
    return _running(overlay, entry, _Frame(page, marked_up(page), path, bundled), app, files, remote)


class _Marks(View):
    """A page's markup. A mark beyond its end is a place in one of the modules."""

    def __init__(self, markup: View, overlay: Overlay, modules: list[Module]) -> None:
        super().__init__(markup, [(markup.text, 0)])
        self.overlay = overlay
        self.modules = modules
        self.paths = [overlay.path_of(module.name) for module in modules]

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        rest, column = divmod(offset, _RADIX)
        number, line = divmod(rest, _RADIX)
        place = 0 < number <= len(self.paths) and self.overlay.evidence(self.paths[number - 1], line, column, note)
        return place or super().evidence(offset, note)


@dataclass(frozen=True)
class _Frame:
    """The page that a bundle runs in."""

    page: Page  # whose content is a _Marks
    markup: str  # as it is served, less the tags that load the bundle
    path: str = ""  # an app's router expects "/"
    bundled: Collection[str] = ()  # the paths of its scripts that are in the bundle


def _running(overlay: Overlay, entry: str, frame: _Frame, app: App, files: Files, remote: Remote) -> Running:
    marks, markup = frame.page.content, frame.markup
    assert isinstance(marks, _Marks)
    notes = []
    own = bundle(overlay, entry, _wrapper(app, overlay), remote.store)
    imported = [specifier for specifier in own.packages if not styles.is_tailwind_import(specifier)]
    libraries = libraries_for(own, imported, remote.store)
    sheet = styles.without_imports(own.styles, (name for name in own.packages if name != "tailwindcss"))
    tailwind = styles.tailwind_asked_for(sheet, own.packages)
    # With a project or a wrapper, the suite has said what the component's surroundings are.
    is_bare = not (tailwind or app.project or app.wrapper or "tailwindcss" in markup)
    if is_bare and styles.has_undefined_utilities(marks.modules, libraries.styles + sheet + markup):
        tailwind = styles.TAILWIND_3
        notes.append("its classes are Tailwind's, so Tailwind 3 was added")
    settings = json.dumps({"files": marks.paths, "radix": _RADIX})
    page = _with_head(markup, "".join(_head(libraries, sheet, tailwind)))
    generated = {
        frame.path or "index.html": page.encode(errors="replace"),
        f"{_FOLDER}/libraries.js": f"{_runtime()}Object.assign(htmleval, {settings});\n{libraries.script}".encode(),
        f"{_FOLDER}/libraries.css": libraries.styles.encode(),
        f"{_FOLDER}/app.css": sheet.encode(),
        _SCRIPT: own.script,
    }
    assets = (overlay.folder / "public", *files.assets)
    served = replace(files, in_memory=generated, folder=overlay.folder, assets=assets)

    def serve(request: Request) -> Answer:
        is_in_the_bundle = unquote(urlsplit(request.url).path).lstrip("/") in frame.bundled
        return file_content("empty.js", b"") if is_in_the_bundle else served.answer(request)

    site = Site(frame.page, frame.path, with_routes(serve, ORIGIN), remote, locate=partial(_locate, own))
    return Running(site, tuple(notes))


def _wrapper(app: App, overlay: Overlay) -> Path | None:
    """One in the project is taken from the copy, so that it shares the project's modules with the candidate."""
    if app.wrapper and app.project and app.wrapper.is_relative_to(app.project):
        return overlay.folder / app.wrapper.relative_to(app.project)
    return app.wrapper


def _head(libraries: Libraries, sheet: str, tailwind: str | None) -> Iterator[str]:
    yield f'<script src="/{_FOLDER}/libraries.js"></script>'
    if libraries.styles:
        yield f'<link rel="stylesheet" href="/{_FOLDER}/libraries.css">'
    if tailwind:
        yield f'<script src="{tailwind}"></script>'
    if sheet and tailwind:
        yield '<style type="text/tailwindcss">' + re.sub(r"(?i)</(?=style)", r"<\\/", sheet) + "</style>"
    elif sheet:
        yield f'<link rel="stylesheet" href="/{_FOLDER}/app.css">'
    yield f'<script type="module" src="/{_SCRIPT}"></script>'


def _with_head(markup: str, head: str) -> str:
    """Before the page's own scripts, since an import map must precede every module."""
    place = re.search(r"(?i)<script data-htmleval-at=|</head>|\Z", markup)
    assert place
    return markup[: place.start()] + head + markup[place.start() :]


def _locate(own: Bundle, position: ScriptPosition) -> Evidence | None:
    return own.locate(position.line, position.column) if position.url == f"{ORIGIN}/{_SCRIPT}" else None


@cache
def _runtime() -> str:
    return Path(__file__).with_name("runtime.js").read_text(encoding="utf-8")
