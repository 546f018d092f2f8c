"""ARIA roles as markup gives them, after WAI-ARIA 1.2 and HTML-AAM. Where Chromium departs from those, so do we."""

from collections.abc import Callable

from htmleval.artifact.html.tree import Element, css_string, words

_PUBLISHING_LINKS = words("doc-backlink doc-biblioref doc-glossref doc-noteref")
NAMED_BY_CONTENT = _PUBLISHING_LINKS | words(
    "button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox menuitemradio option radio "
    "row rowheader switch tab term tooltip treeitem doc-subtitle"
)
ROLES = NAMED_BY_CONTENT | words(
    "alert alertdialog application article banner blockquote caption code combobox comment complementary contentinfo "
    "definition deletion dialog document emphasis feed figure form grid group img insertion list listbox listitem log "
    "main mark marquee math menu menubar meter navigation note paragraph progressbar radiogroup region rowgroup "
    "scrollbar search searchbox separator slider spinbutton status strong subscript suggestion superscript table "
    "tablist tabpanel textbox time timer toolbar tree treegrid graphics-document graphics-object graphics-symbol "
    "doc-abstract doc-acknowledgments doc-afterword doc-appendix doc-bibliography doc-chapter doc-colophon "
    "doc-conclusion doc-cover doc-credit doc-credits doc-dedication doc-endnotes doc-epigraph doc-epilogue doc-errata "
    "doc-example doc-footnote doc-foreword doc-glossary doc-index doc-introduction doc-notice doc-pagebreak "
    "doc-pagefooter doc-pageheader doc-pagelist doc-part doc-preface doc-prologue doc-pullquote doc-qna doc-tip doc-toc"
)
SYNONYMS = {"image": "img", "directory": "list", "presentation": "none", "generic": ""}
NO_ROLE = ""
PRESENTATIONAL = "none"

_BY_TAG = {
    **{tag: tag for tag in words("article blockquote button caption code dialog figure form main mark math meter")},
    **{tag: tag for tag in words("option search strong table time")},
    **dict.fromkeys(words("h1 h2 h3 h4 h5 h6"), "heading"),
    **dict.fromkeys(words("ul ol menu"), "list"),
    **dict.fromkeys(words("address details fieldset hgroup optgroup"), "group"),
    **dict.fromkeys(words("thead tbody tfoot"), "rowgroup"),
    **dict.fromkeys(words("del s"), "deletion"),
    **dict.fromkeys(words("dfn dt"), "term"),
    "dd": "definition",
    "em": "emphasis",
    "hr": "separator",
    "ins": "insertion",
    "li": "listitem",
    "nav": "navigation",
    "output": "status",
    "p": "paragraph",
    "progress": "progressbar",
    "sub": "subscript",
    "sup": "superscript",
    "svg": "img",
    "textarea": "textbox",
    "tr": "row",
}
_BY_INPUT_TYPE = {
    **dict.fromkeys(words("button file image reset submit"), "button"),
    **dict.fromkeys(words("color date datetime-local hidden month time week"), NO_ROLE),
    "checkbox": "checkbox",
    "number": "spinbutton",
    "radio": "radio",
    "range": "slider",
    "search": "searchbox",
}
_SECTIONS = "article, aside, nav, section, [role=article], [role=complementary], [role=navigation]"
_FOCUSABLE = ":is(a, area)[href], :is(button, input, select, textarea):not(:disabled), summary, [tabindex]"
_GLOBAL_ATTRIBUTES = "[aria-label], [aria-labelledby], [aria-describedby], [aria-controls], [aria-live], [aria-owns]"
_OWNERS = {"li": "ul, ol, menu", **dict.fromkeys(words("thead tbody tfoot tr td th"), "table")}
_CONTEXTS = {
    "listitem": "ul, ol, menu, [role~=list], [role~=directory], [role~=group]",
    "option": "select, [role~=listbox], [role~=combobox], [role~=group]",
    "treeitem": "[role~=tree], [role~=group]",
}


def input_type(element: Element) -> str:
    """Empty for anything but an `input`."""
    return (element.attr("type") or "text").lower() if element.tag == "input" else ""


def role_of(element: Element) -> str:
    """The role that the author gave the element, else the one that HTML gives it."""
    explicit = _explicit_role(element)
    if explicit is None:
        return PRESENTATIONAL if _inherits_presentation(element) else _implicit_role(element)
    if explicit == PRESENTATIONAL and _cannot_be_presentational(element):
        return _implicit_role(element)
    return explicit


def _explicit_role(element: Element) -> str | None:
    """ARIA 4.1: the first word of `role` that is a role, and whose needs are met."""
    for word in (element.attr("role") or "").lower().split():
        if word in ("form", "region") and not _has_author_name(element):
            continue
        if word in _CONTEXTS and not _is_inside(element, _CONTEXTS[word]):
            continue
        if word in ROLES or word in SYNONYMS or word == PRESENTATIONAL:
            return SYNONYMS.get(word, word)
    return None


def _cannot_be_presentational(element: Element) -> bool:
    """ARIA 9.3, Presentational Roles Conflict Resolution."""
    return element.matches(f"{_FOCUSABLE}, {_GLOBAL_ATTRIBUTES}")


def _inherits_presentation(element: Element) -> bool:
    """The items of a presentational list, and the rows and cells of a presentational table."""
    owner = element.closest(_OWNERS[element.tag]) if element.tag in _OWNERS else None
    return owner is not None and role_of(owner) == PRESENTATIONAL


def _implicit_role(element: Element) -> str:
    """HTML-AAM 3.5, HTML Element Role Mappings."""
    if element.tag in _BY_CONTEXT:
        return _BY_CONTEXT[element.tag](element)
    return _BY_TAG.get(element.tag, NO_ROLE)


def _is_inside(element: Element, selector: str) -> bool:
    return isinstance(element.parent, Element) and element.parent.closest(selector) is not None


def _has_author_name(element: Element) -> bool:
    if any((element.attr(name) or "").strip() for name in ("aria-label", "title")):
        return True
    targets = ", ".join(f"[id={css_string(name)}]" for name in (element.attr("aria-labelledby") or "").split())
    return bool(targets) and [element, *element.ancestors][-1].select_one(targets) is not None


def _shape(element: Element) -> str:
    """SVG-AAM 5.1.2: a shape counts only if it has a name."""
    has_title = any(isinstance(child, Element) and child.tag == "title" for child in element.children)
    return "graphics-symbol" if has_title or _has_author_name(element) else NO_ROLE


def _link(element: Element) -> str:
    return "link" if element.attr("href") is not None else NO_ROLE


def _image(element: Element) -> str:
    is_decoration = element.attr("alt") == "" and not _has_author_name(element)
    return PRESENTATIONAL if is_decoration and not _cannot_be_presentational(element) else "img"


def _input(element: Element) -> str:
    role = _BY_INPUT_TYPE.get(input_type(element), "textbox")
    return "combobox" if role in ("textbox", "searchbox") and element.attr("list") else role


def _select(element: Element) -> str:
    size = (element.attr("size") or "").strip().lstrip("0")
    shows_several = size != "1" if size.isdigit() else element.attr("multiple") is not None
    return "listbox" if shows_several else "combobox"


def _aside(element: Element) -> str:
    return NO_ROLE if _is_inside(element, _SECTIONS) and not _has_author_name(element) else "complementary"


def _page_level(role: str) -> Callable[[Element], str]:
    """A header or footer is a landmark only where it belongs to the whole page."""
    return lambda element: NO_ROLE if _is_inside(element, f"{_SECTIONS}, main, [role=main]") else role


def _data_cell(element: Element) -> str:
    table = element.closest("table")
    return "gridcell" if table is not None and role_of(table) in ("grid", "treegrid") else "cell"


def _header_cell(element: Element) -> str:
    scope = (element.attr("scope") or "").lower()
    if scope in ("row", "rowgroup", "col", "colgroup"):
        return "rowheader" if scope.startswith("row") else "columnheader"
    row = element.parent.children if element.parent else ()
    has_data = any(isinstance(cell, Element) and cell.tag == "td" and cell.children for cell in row)
    return "rowheader" if has_data else "columnheader"


_BY_CONTEXT: dict[str, Callable[[Element], str]] = {
    **dict.fromkeys(words("circle ellipse line path polygon polyline rect"), _shape),
    "a": _link,
    "area": _link,
    "aside": _aside,
    "footer": _page_level("contentinfo"),
    "header": _page_level("banner"),
    "img": _image,
    "input": _input,
    "section": lambda element: "region" if _has_author_name(element) else NO_ROLE,
    "select": _select,
    "td": _data_cell,
    "th": _header_cell,
}
MAY_HAVE_A_ROLE = ", ".join(["[role]", *_BY_TAG, *_BY_CONTEXT])
