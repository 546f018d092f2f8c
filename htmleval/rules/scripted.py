"""Saying so when an element rule reads markup, and the elements are a script's to make."""

import re
from collections.abc import Iterator

from htmleval.artifact import Artifact, Document, Page
from htmleval.rules.context import Context

# Each starts with plain text, which `re` finds many times as fast as it does one of several alternatives.
_BUILDS = (
    r"HTML(?<=innerHTML|outerHTML)\s*\+?=",
    r"create(?:Element|Root|App)",
    r"\.(?:append|html)\(\s*[`'\"]",
    r"render\((?<!\wrender\()",
)
_BUILDING_CALLS = ("insertAdjacent", "cloneNode", "document.write", "ReactDOM", "new Vue")
_COMMENT_LINE = r"\n[ \t]*+(?://|/?\*).*"
_EMPTY_CONTAINER = "body [id]:is(div, main, section, ul, ol, table, tbody, nav, form, select):not(:has(> *))"
_NOTE = (
    "a script builds content of the page, which an element rule does not see in the markup. "
    'Give the rule "rendered": true to judge what a browser shows'
)


def note_if_scripted(artifact: Artifact, context: Context, *, has_failed: bool) -> None:
    if context.is_first((note_if_scripted, has_failed, *artifact.documents)):
        unrendered = [document for document in artifact.documents if not hasattr(document, "original")]
        if any(_is_built(document, artifact, has_failed) for document in unrendered):
            context.notes.append(_NOTE)


def _is_built(document: Document, artifact: Artifact, has_failed: bool) -> bool:
    """Many pages make an element now and then, which is worth a word only where a rule has failed."""
    if not isinstance(document, Page):
        return False
    if not document.attached and b"<script" not in document.content.ascii_lowered:
        return False
    tree = document.tree
    has_gap = any(not container.text.strip() for container in tree.root.select(_EMPTY_CONTAINER))
    if not (has_failed or has_gap):
        return False
    if has_gap and any("//" not in (script.attr("src") or "") for script in tree.root.select("script[src]")):
        return True
    return any(_builds_content(code) for each in artifact.documents for code in _scripts(each))


def _builds_content(code: str) -> bool:
    return any(call in code for call in _BUILDING_CALLS) or any(re.search(sign, code) for sign in _BUILDS)


def _scripts(document: Document) -> Iterator[str]:
    """For a note, a rough removal of a page's comments will do. An exact one costs a parse."""
    if not isinstance(document, Page):
        yield from (script.text for script in document.scripts())
        return
    yield from (re.sub(_COMMENT_LINE, "\n", "\n" + script.text) for script in document.tree.root.select("script"))
    yield from (script.text for code in document.attached for script in code.scripts())
