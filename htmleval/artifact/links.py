"""The scripts and stylesheets of its own that a page loads."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path

from htmleval.artifact.assets import Assets
from htmleval.artifact.decoding import read_text
from htmleval.artifact.document import Code, Document, PageCode
from htmleval.artifact.filetypes import file_type
from htmleval.artifact.folder import file_inside
from htmleval.artifact.html.page import Page
from htmleval.artifact.model import Artifact
from htmleval.artifact.reply.file_names import safe_name
from htmleval.artifact.source import Source

_TAGS = {"style": ("link[rel~=stylesheet i][href]", "href"), "script": ("script[src]", "src")}
_SIGNS_OF_AN_IMPORT = ("import", "export", "Worker", ".src")
_IMPORT = (
    r"(?:\b(?:import|from|importScripts|Worker)\s*+(?:url|\(\s*+new URL)?\(?|\.src\s*+=)"
    r"""\s*+["'`]?([^\s"'`();]{1,200})"""
)
_MAPPED = r':\s*+"([^"]{1,200})"'


def linked_by_tags(name: str, page: Page, kind: str) -> Iterator[str]:
    """`name` is the page's own, and `kind` is "style" or "script"."""
    selector, attribute = _TAGS[kind]
    beside = name
    for element in page.tree.select(f"base[href], {selector}"):
        if element.tag == "base":
            folder = re.sub(r"[^/]*$", "", element.attr("href") or "")
            beside = local_path(f"{folder}index.html", name, "page") or name
        elif path := local_path(element.attr(attribute) or "", beside, kind):
            yield path


def local_path(url: str, beside: str, *kinds: str) -> str | None:
    """The file of one of those kinds that a URL in the file `beside` leads to, from the top of the site."""
    if re.match(r"\s*(?:[a-zA-Z][\w+.-]*:|//)", url):
        return None
    from urllib.parse import unquote

    relative = unquote(re.split("[?#]", url.strip())[0])
    path = safe_name(posixpath.normpath(posixpath.join("/", posixpath.dirname(beside), relative)))
    return path if path and file_type(path).kind in kinds else None


def loaded_by(documents: Mapping[str, Document], load: Callable[[str], Document | None]) -> dict[str, Document]:
    """What they link or import, at any remove, as far as `load` has it."""
    found: dict[str, Document] = {}
    pending = list(documents.items())
    for name, document in pending:
        for path in _asked_for(name, document):
            if path not in found and path not in documents and (other := load(path)):
                found[path] = other
                pending.append((path, other))
    return found


def _asked_for(name: str, document: Document) -> Iterator[str]:
    urls = []
    if isinstance(document, Page):
        yield from (path for kind in _TAGS for path in linked_by_tags(name, document, kind))
    if any(sign in document.content.text for sign in _SIGNS_OF_AN_IMPORT):  # which spares most files a scan
        urls += [url for view in (*document.scripts(), *document.sheets()) for url in re.findall(_IMPORT, view.text)]
        maps = document.tree.select("script[type=importmap]") if isinstance(document, Page) else ()
        urls += [url for element in maps for url in re.findall(_MAPPED, element.text)]
    yield from filter(None, (local_path(url, name, *_TAGS) for url in urls))


def with_files_beside(artifact: Artifact, path: Path, assets: Assets, off_limits: Collection[str]) -> Artifact:
    """A lone file, with those of its folder that it loads. `off_limits` and the assets are the suite's, not its own.

    A component gets its stylesheets, to be bundled with. Rules do not read them: its folder may be anyone's project.
    """
    main = artifact.load(artifact.files[0])
    is_component = isinstance(main, Code) and file_type(artifact.files[0]).kind == "script"

    @cache
    def load(name: str) -> Document | None:
        if name in artifact.files:
            return artifact.load(name)
        kind, language = file_type(name)
        file = file_inside(path.parent, name) if kind == "style" or not is_component else None
        if file is None or str(file) in off_limits or assets.has(file, name, path):
            return None
        label = os.path.join(os.path.dirname(artifact.name), name)
        code = PageCode(Source(label, read_text(file, label)), language)
        code.is_part = True
        return code

    own = {name: one for name in artifact.scope if (one := load(name)) and (is_component or isinstance(one, Page))}
    linked = [name for name in loaded_by(own, load) if name not in artifact.files]
    if not linked:
        return artifact
    scope = [*artifact.scope, *(() if is_component else linked)]
    documents = {name: load(name) for name in (*artifact.files, *linked)}
    return replace(artifact, files=list(documents), scope=scope, linked=linked, load=documents.get)


def without_linked(generated: Mapping[str, str], artifact: Artifact) -> dict[str, str]:
    """What a page of the author's loads is part of the answer, whatever its folder is called."""
    if not any(file_type(name).kind in _TAGS for name in generated):
        return dict(generated)
    names = (name for name in artifact.files if name not in generated and file_type(name).kind == "page")
    pages, files = {name: page for name in names if (page := artifact.load(name))}, set(artifact.files)
    loaded = loaded_by(pages, lambda name: artifact.load(name) if name in files else None)
    return {name: folder for name, folder in generated.items() if name not in loaded}
