"""Reader text: what a person or a screen reader gets from a tree."""

import re
from collections.abc import Callable, Collection
from copy import copy
from functools import cached_property
from itertools import chain, pairwise, repeat

from htmleval.artifact.folding import LOWERED, RAISED, as_written, fold
from htmleval.artifact.html.tree import VOID, Element, Node, Text, Tree, without, words
from htmleval.artifact.html.visibility import NEVER_SHOWN
from htmleval.artifact.source import View
from htmleval.verdict import Evidence

# Anything else, a custom element included, is inline until a stylesheet says otherwise.
BLOCKS = words(
    "address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hgroup hr html input legend li listing main menu "
    "nav ol optgroup option p plaintext pre search section select summary table tbody td text textarea tfoot th "
    "thead title tr ul xmp desc"
)
_SPOKEN = ("alt", "aria-label", "placeholder", "title")
_LABELS = (*_SPOKEN, "value")  # a button's value is spoken too
_SPOKEN_SELECTOR = "[alt], [aria-label], [placeholder], [title], input[value]"
_SILENT = NEVER_SHOWN - {"iframe"}  # a frame has a title, though its content is never shown
_UNSHOWN = _SILENT - VOID
_MOST_SET_ASIDE = 200
_GAPS = dict.fromkeys(BLOCKS, " ") | {"sup": RAISED, "sub": LOWERED}  # what stands for the tags of an element
_TAG = re.compile(r"<(?:/?([^ >!?][^ >]*+)[^>]*+|!--.*?--|[^>]*+)>", re.DOTALL)  # the parser escapes > in attributes
BUTTON_INPUTS = words("button submit reset")

Tidy = Callable[[str], str]
Part = tuple[str, Node, str | None]  # some text, its node, and the attribute that holds it


def text_parts(root: Node, hidden: Collection[Node], names: tuple[str, ...] = _SPOKEN) -> list[Part]:
    """The text under `root` in reading order, then the text of its attributes, each after a line break.

    Attribute text comes apart so that it neither splits a phrase nor completes one.
    """
    parts: list[Part] = []
    spoken: list[Part] = []
    labelled = set(root.select(_SPOKEN_SELECTOR))
    if isinstance(root, Element):
        spoken += _spoken(root, names)
    stack = [(iter(root), "")]
    while stack:
        children, gap = stack[-1]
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
                if tag in _GAPS:
                    parts.append((_GAPS[tag], node, None))
                stack.append((iter(node), _GAPS.get(tag, "")))
                break
        else:
            stack.pop()
            if gap:
                parts.append((gap, root, None))
    return parts + spoken


def _spoken(element: Element, names: tuple[str, ...]) -> list[Part]:
    is_button = element.tag == "input" and (element.attr("type") or "").lower() in BUTTON_INPUTS
    names = (*names, "value") if is_button else names
    return [(value, element, name) for name in names if (value := element.attr(name))]


def join_parts(parts: list[Part], tidy: Tidy = fold) -> str:
    body = tidy("".join([text for text, _, attribute in parts if attribute is None]))
    return "\n".join([body, *[tidy(text) for text, _, attribute in parts if attribute]])


def with_seams(parts: list[Part]) -> list[Part]:
    """With a space wherever only a tag stands between two words. A stylesheet then puts room between them."""
    parts = [part for part in parts if part[0]]
    later = [(f" {part[0]}", *part[1:]) if _is_seam(before, part) else part for before, part in pairwise(parts)]
    return parts[:1] + later


def _is_seam(before: Part, after: Part) -> bool:
    """`Dis<b>connected</b>` is one word, and `1<b>0</b>` one number."""
    (ending, node, _), (text, next_node, _) = before, after
    last, first = ending[-1], text[0]
    if not (last.isalnum() and first.isalnum()):
        return False
    is_nested = node.parent in list(next_node.ancestors) or next_node.parent in list(node.ancestors)
    if last.isdigit() and first.isdigit():  # a counter may have an element for each digit
        are_links = all(isinstance(each.parent, Element) and each.parent.tag == "a" for each in (node, next_node))
        return not is_nested and (are_links or min(len(ending), len(text)) > 1)
    return not is_nested or last.isdigit() or first.isdigit() or last.islower() != first.islower() or text[:2].istitle()


def _quick_text(root: Node, hidden: Collection[Node], names: tuple[str, ...], tidy: Tidy) -> str:
    """The same as `join_parts(text_parts(...))`, several times as fast: the parser writes out what is shown."""
    unread = _unread_nodes(root, hidden)
    if unread is None or root.select_one("xmp, plaintext"):
        return join_parts(text_parts(root, hidden, names), tidy)
    with without(unread):
        pieces = _TAG.split(root.inner_html)
        labelled = [element for element in root.select(_SPOKEN_SELECTOR) if element.tag not in _SILENT]
    pieces[1::2] = map(_GAPS.get, pieces[1::2], repeat(""))
    body = "".join(pieces)
    if "&" in body:
        body = body.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", "\xa0").replace("&amp;", "&")
    return "\n".join([tidy(body), *[tidy(text) for element in labelled for text, _, _ in _spoken(element, names)]])


def _unread_nodes(root: Node, hidden: Collection[Node]) -> set[Node] | None:
    """What to take out of the tree so that only reader text is left. None where that is slow or impossible."""
    if hidden and (len(hidden) > _MOST_SET_ASIDE or any(node.parent == root for node in hidden)):
        return None
    return {*hidden, *root.iter_elements(_UNSHOWN), *chain.from_iterable(root.select("iframe"))}


def reader_characters(tree: Tree) -> str | None:
    """All that the reader text holds, unfolded and without the gaps between blocks. It is far quicker to make.

    None where only the reader text itself will do, as with a raised digit, which gains a mark there.
    """
    root, unread = tree.root, _unread_nodes(tree.root, tree.hidden)
    if unread is None or root.select_one("sup, sub"):
        return None
    with without(unread):
        body = root.text
    spoken = [value for element in root.select(_SPOKEN_SELECTOR) for value in map(element.attr, _LABELS) if value]
    return "\n".join([body, *spoken])


def escape_angles(text: str) -> str:
    return text.replace("<", "&lt;").replace(">", "&gt;")


class ReaderText(View):
    """Folded reader text. Text nodes have no position, so one is worked out only when evidence is wanted."""

    def __init__(
        self, tree: Tree, hidden: Collection[Node], names: tuple[str, ...] = _SPOKEN, tidy: Tidy = fold
    ) -> None:
        self.tree, self.hidden, self.names, self.tidy = tree, hidden, names, tidy
        self.is_folded, self.has_references = tidy is fold, False
        self.escape: Callable[[str], str] = str
        self.text = _quick_text(tree.root, hidden, names, tidy)

    @cached_property
    def unfolded(self) -> ReaderText:
        """With the very characters that are shown."""
        return ReaderText(self.tree, self.hidden, self.names, as_written)

    @cached_property
    def parts(self) -> list[Part]:
        return text_parts(self.tree.root, self.hidden, self.names)

    def with_seams(self) -> ReaderText:
        twin = copy(self)
        twin.text = join_parts(with_seams(self.parts))
        return twin

    def escaped(self) -> ReaderText:
        """With < and > escaped, so that displayed markup is not taken for real markup."""
        if "<" not in self.text and ">" not in self.text:
            return self
        twin = ReaderText(self.tree, self.hidden, self.names)
        twin.escape, twin.text, twin.has_references = escape_angles, escape_angles(self.text), True
        return twin

    def evidence(self, offset: int, note: str | None = None) -> Evidence:
        remaining = offset - self.text.count(" ", 0, offset) - self.text.count("\n", 0, offset)
        for text, node, attribute in self.parts:
            folded = self.escape(self.tidy(text))
            size = len(folded) - folded.count(" ")
            if remaining < size:
                inside = [index for index, character in enumerate(folded) if character != " "][remaining]
                return self.tree.text_evidence(node, attribute, folded, inside, note)
            remaining -= size
        return self.tree.markup.evidence(0, note)
