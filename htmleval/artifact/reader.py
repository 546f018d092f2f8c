"""Reader text: what a person or a screen reader gets from a tree."""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import cached_property

from htmleval.artifact.source import View
from htmleval.artifact.tree import NEVER_SHOWN, Element, Node, Text, Tree, words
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
                if node in labelled and (tag not in NEVER_SHOWN or tag == "iframe"):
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


def escape_angles(text: str) -> str:
    return text.replace("<", "&lt;").replace(">", "&gt;")


class ReaderText(View):
    """Folded reader text. Text nodes have no position, so one is worked out only when evidence is wanted."""

    def __init__(self, tree: Tree, parts: list[Part], escape: Callable[[str], str] = str) -> None:
        self.tree = tree
        self.parts = parts
        self.escape = escape
        self.text = escape(join_parts(parts))

    @cached_property
    def escaped(self) -> "ReaderText":
        """With < and > escaped, so that displayed markup is not taken for real markup."""
        return ReaderText(self.tree, self.parts, escape_angles) if "<" in self.text or ">" in self.text else self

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
