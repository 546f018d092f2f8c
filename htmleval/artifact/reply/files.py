"""A reply as a folder: the pages, stylesheets, scripts and other files that its fences hold."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from htmleval.artifact.document import Code, Document, PageCode
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, STYLE_LANGUAGES, file_type
from htmleval.artifact.html.page import Page
from htmleval.artifact.links import linked_by_tags, local_path
from htmleval.artifact.reply.bare_markup import is_whole_document
from htmleval.artifact.reply.excerpts import file_parts, rewrites
from htmleval.artifact.reply.fences import Fence
from htmleval.artifact.reply.prose import Prose
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.source import Source, joined
from htmleval.artifact.templates.template import Template
from htmleval.errors import CandidateError
from htmleval.limits import MAX_FOLDER_FILES

_COMPONENT_ENDINGS = {"jsx": "jsx", "tsx": "tsx", "javascriptreact": "jsx", "typescriptreact": "tsx"} | {
    language: language for language in ("vue", "svelte", "astro")
}
_DEFAULT_EXPORT = r"(?m)^export\s+default\s+(?:async\s+)?(?:function\s+|class\s+)?([A-Z][A-Za-z0-9]{0,99})\b"
_LONGEST_HEADING = 4  # in words
_LANGUAGES = {"style": STYLE_LANGUAGES, "script": SCRIPT_LANGUAGES}

Named = dict[str, list[Fence]]


def reply_files(
    source: Source, reply: Reply, page_name: str, is_supplied: Callable[[str], bool], *, last_only: bool = False
) -> dict[str, Document]:
    """By name, the main page or component first.

    `page_name` is for a page that the reply does not name. `is_supplied` says that a file is there without the reply.
    """
    if len(reply.fences) > MAX_FOLDER_FILES or len(reply.delivered) > MAX_FOLDER_FILES:
        raise CandidateError(f"{source.name}: over {MAX_FOLDER_FILES:,} fences. Trim it.")
    named = _by_name(reply.delivered)
    unnamed = [fence for fence in reply.delivered if not fence.name or fence.name not in named]
    pages = _pages(source, reply, named, page_name, last_only)
    named = {name: fences for name, fences in named.items() if name not in pages and not fences[0].is_markup}
    if pages:
        return _site(source, pages, named, unnamed, is_supplied)
    _name_components(named, unnamed)
    main_first = sorted(
        named, key=lambda name: (not any(fence.is_component for fence in named[name]), "App." not in name)
    )
    components = [name for name in main_first if any(fence.is_component for fence in named[name])]
    beside = PageCode if components else Code
    files = {name: _document(source, name, named[name], Code if name in components else beside) for name in main_first}
    if files and isinstance(main := files[main_first[0]], Code):
        main.cut_off_at = reply.cut_off_at
    return files


def _by_name(fences: Sequence[Fence]) -> Named:
    named: Named = {}
    for fence in fences:
        if fence.name:
            named.setdefault(fence.name, []).append(fence)
    return {name: named[name] for name in named if not any(folder in named for folder in _folders(name))}


def _folders(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name):
        yield name


def _pages(source: Source, reply: Reply, named: Named, page_name: str, last_only: bool) -> dict[str, Page]:
    names = sorted((name for name in named if named[name][0].is_markup), key=lambda name: name != "index.html")
    if len(names) < 2 or last_only:
        markup = reply.markup(last_only=last_only)
        return {} if markup is None else {(names or [page_name])[-1]: Page(source, markup, reply)}
    # Markup with no name goes on from the page before it.
    fences: Named = {name: [] for name in names}
    current = names[0]
    for fence in reply.delivered:
        if fence.is_markup:
            current = fence.name if fence.name in fences else current
            fences[current].append(fence)
    return {name: Page(source, reply.page_of(fences[name]), reply) for name in names}


def _site(
    source: Source, pages: dict[str, Page], named: Named, unnamed: list[Fence], is_supplied: Callable[[str], bool]
) -> dict[str, Document]:
    loose: list[Fence] = []  # what has no name, and no page links
    for kind, languages in _LANGUAGES.items():
        spare = [fence for fence in unnamed if fence.language in languages]
        if kind == "script" and all(is_whole_document(page.content.text) for page in pages.values()):
            spare = _without_suggestions(spare, lambda _: True)
            for name in [name for name in named if file_type(name).kind == kind]:
                named[name] = _without_suggestions(named[name], partial(_follows_a_sentence, source))
        if spare or any(file_type(name).kind == kind for name in named):
            links = {path for name, page in pages.items() for path in linked_by_tags(name, page, kind)}
            lacking = [path for path in sorted(links) if path not in named and not is_supplied(path)]
            loose += _stand_in(named, spare, lacking)
    attached: list[Code] = [PageCode(source, fence.language, fence.content) for fence in loose]
    for page in pages.values():
        # A fragment is meant to be put together with its styles and scripts. Beside a whole page they are suggestions.
        page.attached = [] if is_whole_document(page.content.text) else attached
    return {**pages, **{name: _document(source, name, fences, PageCode) for name, fences in named.items()}}


def _without_suggestions(fences: list[Fence], may_be_one: Callable[[Fence], bool]) -> list[Fence]:
    """The first is the page's script. A later one is part of it where it writes it anew."""
    return fences[:1] + [fence for fence in fences[1:] if not may_be_one(fence) or rewrites(fence, fences[0])]


def _follows_a_sentence(source: Source, fence: Fence) -> bool:
    """As opposed to a heading, such as `app.js (continued)`, or a label of the fence's own."""
    *_, line, opening = ["", "", *filter(None, source.text[: fence.content.source_offset(0)].split("\n")[-6:])]
    return len(line.split()) > _LONGEST_HEADING and posixpath.basename(fence.name or "") not in opening


def _stand_in(named: Named, spare: list[Fence], lacking: list[str]) -> list[Fence]:
    """Give fences the paths that are asked for and lacking. Returns the fences that still have no name."""
    for path in list(lacking):
        if any(folder in named for folder in _folders(path)):
            lacking.remove(path)
        elif (bare := posixpath.basename(path)) in named:  # a heading says style.css for css/style.css
            named[path] = named.pop(bare)
            lacking.remove(path)
    if spare and len(lacking) == 1:
        named[lacking[0]] = spare
        return []
    return spare


def _name_components(named: Named, unnamed: list[Fence]) -> None:
    """A lone component is App. Of several, each is called after its default export."""
    components = [fence for fence in unnamed if fence.is_component]
    for number, fence in enumerate(components, 1):
        export = re.search(_DEFAULT_EXPORT, fence.content.text) if named or len(components) > 1 else None
        suffix = _COMPONENT_ENDINGS.get(fence.language) or ("tsx" if fence.language.startswith("t") else "jsx")
        is_first = number == 1 and not any(name.startswith("App.") for name in named)
        stem = export[1] if export else "App" if is_first else f"snippet-{number}"
        named.setdefault(f"{stem}.{suffix}", []).append(fence)
    if not any(fence.is_component for fences in named.values() for fence in fences):
        return
    sheets = [fence for fence in unnamed if fence.language in STYLE_LANGUAGES]
    for fence in _stand_in(named, sheets, sorted(set(_imported_sheets(named)) - named.keys())):
        named.setdefault(f"styles.{fence.language}", []).append(fence)
    for number, fence in enumerate(unnamed, 1):
        if fence.language in SCRIPT_LANGUAGES and not fence.is_component:
            named[f"script-{number}.{'ts' if fence.language.startswith('t') else 'js'}"] = [fence]


def _imported_sheets(named: Named) -> Iterator[str]:
    for name, fences in named.items():
        for fence in fences:
            urls = re.findall(r"""\b(?:import|from)\s*["'](\.[^"'\n]*)["']""", fence.content.text)
            yield from filter(None, (local_path(url, name, "style") for url in urls))


def _document(source: Source, name: str, fences: list[Fence], code: type[Code]) -> Document:
    content = joined(source, file_parts(fences))
    kind, language = file_type(name, content.text)
    if kind == "page":
        return Page(source, content)
    if kind == "reply":
        return Prose(source, Reply(content, dialects=()))
    if kind == "template":
        return Template(source, language, content)
    if kind in _LANGUAGES:
        return code(source, fences[0].language if fences[0].language in _LANGUAGES[kind] else language, content)
    return Code(source, language, content)
