"""`xpath`: an XPath 1.0 expression finds nodes, or is true."""

import re
from functools import cached_property
from typing import TYPE_CHECKING, Any, cast

from htmleval.artifact import Artifact
from htmleval.artifact.html.tree import Tree, words
from htmleval.errors import CheckError, RuleError, did_you_mean
from htmleval.limits import CHARACTERS_PER_EXTRA_SECOND, XPATH_SECONDS
from htmleval.options import option, options
from htmleval.patterns.xpath_cost import degree
from htmleval.rules import Context, Outcome, failed, passed, trees
from htmleval.rules.doubt import undecided
from htmleval.rules.locating.finder import Finder, Match
from htmleval.rules.matching import Matching
from htmleval.rules.outcome import LEFT_OUT
from htmleval.system.time_limit import call_within

if TYPE_CHECKING:
    from lxml import etree

    from htmleval.artifact.html.as_lxml import LxmlTree

_QUICK_STEPS = 25_000_000
_CHARACTERS_LIKE_AN_ELEMENT = 100
_BEFORE_A_PARENTHESIS = words(
    "and or div mod node text comment processing-instruction last position count id local-name namespace-uri name "
    "string concat starts-with contains substring-before substring-after substring string-length normalize-space "
    "translate boolean not true false lang number sum floor ceiling round"
)
_ATTRIBUTE_TEST = r"""@([A-Za-z][\w-]*)(?:\s*[=,]\s*(?:'([^']*)'|"([^"]*)"))?"""


@options
class XPath(Matching):
    xpath: str = option("This XPath 1.0 expression finds nodes, or is true.")

    @property
    def query(self) -> str:
        return self.xpath

    @cached_property
    def _gives_nodes(self) -> bool:
        return isinstance(_try_out(self.xpath), list)

    @cached_property
    def _is_ban(self) -> bool:
        """What is true of an empty page, such as not(//img), must be true of each page."""
        return bool(_try_out(f"boolean({self.xpath})"))

    def validate_once(self) -> None:
        # Not in `validate`, so that lxml is imported only if this rule runs.
        if not self._gives_nodes and self.is_filtered:
            raise RuleError(
                f"{self.xpath} gives a value, not nodes, so it cannot be counted or filtered. Remove the option."
            )

    def candidates(self, finder: Finder) -> list[Match]:
        written = self.find(finder.tree)
        if not finder.tree.is_template:
            return written
        filled = self.find(finder.tree, fills_in=True)
        values = [single or double for _, single, double in re.findall(_ATTRIBUTE_TEST, self.xpath) if single or double]
        return list(dict.fromkeys([*written, *filled])) if finder.admits(values) else _both(written, filled)

    def find(self, tree: Tree, *, fills_in: bool = False) -> list[Match]:
        """`fills_in` gives a template's unknown attributes the values that the expression looks for."""
        from htmleval.artifact.html.as_lxml import LxmlTree

        copy = LxmlTree(tree) if fills_in else tree.derived(LxmlTree)
        for name, single, double in re.findall(_ATTRIBUTE_TEST, self.xpath) if fills_in else ():
            for node, original in copy.originals.items():
                if tree.leaves_open(original, name):
                    cast("etree._Element", node).set(name, single or double or "?")
        characters = len(tree.markup.text)
        size = max(len(copy.originals), characters // _CHARACTERS_LIKE_AN_ELEMENT)
        limit = XPATH_SECONDS + characters / CHARACTERS_PER_EXTRA_SECOND
        try:
            is_quick = size**self._degree <= _QUICK_STEPS  # which saves the cost of a process
            found = self._evaluate(copy) if is_quick else call_within(limit, lambda: self._evaluate(copy))
        except TimeoutError:
            raise CheckError(
                f"the XPath {self.xpath} ran past its time limit of {limit:.0f} s. "
                "Simplify it: a // or a following:: inside [] searches the whole page again for each node"
            ) from None
        elements = list(copy.originals.values()) if found else []
        return [Match(next(tree.elements()) if index is None else elements[index], text) for index, text in found]

    @cached_property
    def _degree(self) -> int:
        return degree(self.xpath)

    def _evaluate(self, copy: LxmlTree) -> list[tuple[int | None, str | None]]:
        """Each match's element, as its place in `copy.originals`, and its text if it is an attribute or a text node."""
        from lxml import etree

        try:
            result: Any = copy.root.getroottree().xpath(self.xpath if self._gives_nodes else f"boolean({self.xpath})")
        except etree.XPathError as error:
            raise CheckError(f"the XPath {self.xpath} failed: {error}") from None
        if not self._gives_nodes:
            return [(None, None)] if result else []
        places = {element: index for index, element in enumerate(copy.originals)} if result else {}
        return [(places.get(_owner(node)), str(node) if isinstance(node, str) else None) for node in result]

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        if self._gives_nodes:
            return super().check(artifact, context)
        pages = list(trees(artifact))
        false_in = [tree for tree in pages if not self.find(tree)]
        if doubted := [tree for tree in false_in if tree.is_template and self.find(tree, fills_in=True)]:
            if not self._is_ban and len(false_in) == len(pages):
                return undecided(self.wants, (tree.markup.evidence(0) for tree in doubted), is_unlikely=True)
            context.notes.append(f"{self.rule_id}: {LEFT_OUT}")
            false_in = [tree for tree in false_in if tree not in doubted]
        if false_in and (len(false_in) == len(pages) or self._is_ban):
            return failed(f"not true: {self.xpath}", (tree.markup.evidence(0) for tree in false_in))
        return passed()


def _both(first: list[Match], second: list[Match]) -> list[Match]:
    kept = {match.element for match in second}
    return [match for match in first if match.element in kept]


def _try_out(expression: str) -> object:
    from lxml import etree

    # libxml2 looks up functions, variables and prefixes only when a node reaches them, which would be mid-grading.
    code = re.sub(r""""[^"]*"|'[^']*'""", '""', expression)
    for name in re.findall(r"([A-Za-z_][\w.-]*)\s*\(", code):
        if name not in _BEFORE_A_PARENTHESIS:
            raise RuleError(f"XPath 1.0 has no function {name}().{did_you_mean(name, _BEFORE_A_PARENTHESIS)}")
    if re.search(r"\$|\w:[\w*]", code):
        raise RuleError(f"{expression} has a variable or a prefix. Use plain names: the tree has no namespaces.")
    try:
        return etree.HTML("<html><head></head><body></body></html>").getroottree().xpath(expression)
    except (etree.XPathError, ValueError) as error:
        raise RuleError(f"{expression} is not a valid XPath 1.0 expression ({error}). Correct it.") from None


def _owner(node: Any) -> Any:
    if isinstance(node, tuple):
        raise CheckError("the XPath picks namespace nodes, which HTML does not have")
    if not isinstance(node, str):
        return node
    return node.getparent().getparent() if node.is_tail else node.getparent()  # type: ignore[attr-defined]
