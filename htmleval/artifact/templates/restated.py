"""A Vue, Svelte or Astro template's bindings, restated as calls at the end of the component's own script.

The values of an expression are sought within one script. There, they are found just as those of JSX are.
"""

import re
from collections.abc import Iterator

from htmleval.artifact.document import Document
from htmleval.artifact.script.script import Script
from htmleval.artifact.script.values import HOLE
from htmleval.artifact.source import Piece, Span, View
from htmleval.artifact.templates.pages import script_page
from htmleval.artifact.templates.scope import Scope
from htmleval.artifact.templates.tags import Binding
from htmleval.artifact.templates.template import Template, TemplatePage
from htmleval.artifact.templates.tree import TemplateTree

_DECLARATION = r"(?<![\w-])([\w-]++)\s*:([^;{}]*+)(?!\{)"
_V_BIND = r"""v-bind\(\s*(?:"([^"]*)"|'([^']*)'|([^()]*))\s*\)"""


class _Restated(Script):
    reads_state = True  # it is asked what a value can be, and never what it must be


def restated(document: Document) -> Document | None:
    """It may repeat what the component has, at the same places. None where no binding names anything of the script."""
    page = document.page if isinstance(document, Template) else document
    if not isinstance(page, TemplatePage) or page.scope is None or not page.scope.scripts:
        return None
    calls = [piece for kind, binding in _bindings(page) for piece in _call(kind, binding, page.scope)]
    if not calls:
        return None
    code = [piece for script in page.scope.scripts for piece in (*_copied(script.view), ("\n;", 0))]
    return script_page(page.source, _Restated(View(page.source, [*code, *calls])))


def _bindings(page: TemplatePage) -> Iterator[tuple[str, Binding]]:
    """Each with the code for a tag of its sort."""
    for element, tag in page.tree.tags.items() if isinstance(page.tree, TemplateTree) else ():
        for binding in tag.bindings:
            if binding.name in ("class", "style") or not element.matches("mask *"):  # a mask's paints are no colours
                yield "AnyComponent" if tag.is_component else '"div"', binding
    for sheet in page.sheets():
        yield from (('"div"', binding) for binding in _in_css(sheet))


def _in_css(sheet: View) -> Iterator[Binding]:
    """Vue's `color: v-bind(ink)`."""
    for declaration in re.finditer(_DECLARATION, sheet.text) if "v-bind(" in sheet.text else ():
        parts: list[tuple[Span, bool]] = []
        position = declaration.start()
        for found in re.compile(_V_BIND).finditer(sheet.text, *declaration.span(2)):
            parts += [((position, found.start()), False), (found.span(found.lastindex or 0), True)]
            position = found.end()
        if parts:
            yield Binding("style", sheet, declaration.start(), [*parts, ((position, declaration.end()), False)])


def _call(kind: str, binding: Binding, scope: Scope) -> list[Piece]:
    """Nothing for a binding that takes nothing from the script."""
    scripts = [Script(binding.view, span) for span, is_code in binding.parts if is_code]
    names = {one.text(node) for one in scripts for node in one.nodes("identifier", "shorthand_property_identifier")}
    # As parameters, the variables of loops and slots hide those of the script.
    hidden = sorted(name for name in names if scope.declaration(name) is None)
    if len(hidden) == len(names) or any(script.root.has_error for script in scripts):
        return []
    at = binding.view.source_offset(binding.offset)
    opening = f"({', '.join(hidden)}) => React.createElement({kind}, {{"
    return [(opening, at), *_member(binding, at), ("});\n", at)]


def _member(binding: Binding, at: int) -> list[Piece]:
    name, parts = binding.name, binding.parts
    if name.startswith("style:"):
        return [("style: `", at), (name[6:].partition("|")[0] + ": ", at + 6), *_interpolated(binding, at), ("`", at)]
    key = [('"', at), (re.sub(r"[^\w:-]", "", name), at), ('": ', at)] if name else [("...", at)]
    if len(parts) == 1:
        return [*key, ("(", at), *_copied(binding.view.slice(*parts[0][0])), (")", at)]
    return [*key, ("`", at), *_interpolated(binding, at), ("`", at)]


def _interpolated(binding: Binding, at: int) -> Iterator[Piece]:
    for span, is_code in binding.parts:
        pieces = _copied(binding.view.slice(*span))
        if is_code:
            yield from (("${", at), *pieces, ("}", at))
        else:
            yield from ((re.sub(r"[`\\$]", HOLE, text), offset) for text, offset in pieces)


def _copied(view: View) -> list[Piece]:
    """Word by word, since comments and dead branches have left gaps in the view."""
    return [(word[0], view.source_offset(word.start())) for word in re.finditer(r"\S+\s*|\s+", view.text)]
