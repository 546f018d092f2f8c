"""Reader text: what a person or a screen reader gets from a tree."""

import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import repeat

from htmleval.artifact.source import View
from htmleval.artifact.tree import NEVER_SHOWN, VOID, Element, Node, Text, Tree, without, words
from htmleval.lazy import cached_property
from htmleval.verdict import Evidence

# Anything else, a custom element included, is inline until a stylesheet says otherwise.
BLOCKS = words(
    "address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html input legend li listing main menu "
    "nav ol optgroup option p plaintext pre search section select summary table tbody td text textarea tfoot th "
    "thead title tr ul xmp desc"
)
_SPOKEN = ("alt", "aria-label", "placeholder", "title")
_SPOKEN_SELECTOR = "[alt], [aria-label], [placeholder], [title], input[value]"
_SILENT = NEVER_SHOWN - {"iframe"}  # a frame has a title, though its content is never shown
_UNSHOWN_SELECTOR = ", ".join(sorted(_SILENT - VOID))
_MOST_SET_ASIDE = 200
_GAPS = dict.fromkeys(BLOCKS, " ")
_TAG = re.compile(r"<(?:/?([^ >!?][^ >]*+)[^>]*+|!--.*?--|[^>]*+)>", re.DOTALL)  # the parser escapes > in attributes
BUTTON_INPUTS = words("button submit reset")
_FOLDS = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", ""),
}
_FOLDED = re.compile("[" + "".join(_FOLDS) + "]")

Part = tuple[str, Node, str | None]  # some text, its node, and the attribute that holds it


def fold(text: str) -> str:
    """Remove the differences that a reader cannot see: white space, quote style, Unicode form."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    folded = unicodedata.normalize("NFKC", _FOLDED.sub(lambda found: _FOLDS[found[0]], text))
    return text if folded == text else " ".join(folded.split())


def text_parts(root: Node, hidden: Collection[Node], names: tuple[str, ...] = _SPOKEN) -> list[Part]:
    """The text under `root` in reading order, then the text of its attributes, each after a line break.

    Attribute text comes apart so that it neither splits a phrase nor completes one.
    """
    parts: list[Part] = []
    spoken: list[Part] = []
    labelled = set(root.select(_SPOKEN_SELECTOR))
    if isinstance(root, Element):
        spoken += _spoken(root, names)
    stack = [(iter(root), False)]
    while stack:
        children, is_block = stack[-1]
        for node in children:
            if hidden and node in hidden:
                continue
            if type(node) is Text:
                parts.append((node.data, node, None))
            elif type(node) is Element:
                tag = node.tag
                if node in labelled and tag not in _SILENT:
                    spoken += _spoken(node, names)
                if tag in NEVER_SHOWN:
                    continue
                if tag in BLOCKS:
                    parts.append((" ", node, None))
                stack.append((iter(node), tag in BLOCKS))
                break
        else:
            stack.pop()
            if is_block:
                parts.append((" ", root, None))
    return parts + spoken


def _spoken(element: Element, names: tuple[str, ...]) -> list[Part]:
    is_button = element.tag == "input" and (element.attr("type") or "").lower() in BUTTON_INPUTS
    names = (*names, "value") if is_button else names
    return [(value, element, name) for name in names if (value := element.attr(name))]


def join_parts(parts: list[Part]) -> str:
    body = fold("".join([text for text, _, attribute in parts if attribute is None]))
    return "\n".join([body, *[fold(text) for text, _, attribute in parts if attribute]])


def _quick_text(root: Node, hidden: Collection[Node], names: tuple[str, ...]) -> str:
    """The same as `join_parts(text_parts(...))`, several times as fast: the parser writes out what is shown."""
    if (
        len(hidden) > _MOST_SET_ASIDE
        or root.select_one("xmp, plaintext")
        or any(node.parent == root for node in hidden)
    ):
        return join_parts(text_parts(root, hidden, names))
    with without(
        {*hidden, *root.select(_UNSHOWN_SELECTOR), *(node for frame in root.select("iframe") for node in frame)}
    ):
        pieces = _TAG.split(root.inner_html)
        labelled = [element for element in root.select(_SPOKEN_SELECTOR) if element.tag not in _SILENT]
    pieces[1::2] = map(_GAPS.get, pieces[1::2], repeat(""))
    body = "".join(pieces)
    if "&" in body:
        body = body.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", " ").replace("&amp;", "&")
    return "\n".join([fold(body), *[fold(text) for element in labelled for text, _, _ in _spoken(element, names)]])


def escape_angles(text: str) -> str:
    return text.replace("<", "&lt;").replace(">", "&gt;")


class ReaderText(View):
    """Folded reader text. Text nodes have no position, so one is worked out only when evidence is wanted."""

    def __init__(self, tree: Tree, hidden: Collection[Node], names: tuple[str, ...] = _SPOKEN) -> None:
        self.tree, self.hidden, self.names = tree, hidden, names
        self.escape: Callable[[str], str] = str
        self.text = _quick_text(tree.root, hidden, names)

    @cached_property
    def parts(self) -> list[Part]:
        return text_parts(self.tree.root, self.hidden, self.names)

    def escaped(self) -> "ReaderText":
        """With < and > escaped, so that displayed markup is not taken for real markup."""
        if "<" not in self.text and ">" not in self.text:
            return self
        twin = ReaderText(self.tree, self.hidden, self.names)
        twin.escape, twin.text = escape_angles, escape_angles(self.text)
        return twin

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        remaining = len("".join(self.text[:offset].split()))
        for text, node, attribute in self.parts:
            folded = self.escape(fold(text))
            size = len(folded) - folded.count(" ")
            if remaining < size:
                inside = [index for index, character in enumerate(folded) if character != " "][remaining]
                return self.tree.text_evidence(node, attribute, folded, inside, note)
            remaining -= size
        return self.tree.markup.evidence(0, note)
