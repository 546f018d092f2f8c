"""`xpath`: an XPath 1.0 expression finds nodes, or is true."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from htmleval.artifact import Artifact
from htmleval.artifact.tree import Tree, words
from htmleval.errors import CheckError, did_you_mean
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, failed, held, trees
from htmleval.rules.matching import TEXT_FILTERS, Match, build_check

if TYPE_CHECKING:
    from htmleval.artifact.as_lxml import LxmlTree

_BEFORE_A_PARENTHESIS = words(
    "and or div mod node text comment processing-instruction last position count id local-name namespace-uri name "
    "string concat starts-with contains substring-before substring-after substring string-length normalize-space "
    "translate boolean not true false lang number sum floor ceiling round"
)


def build(spec: Spec, setup: Setup) -> Check:
    expression = spec["xpath"]

    @cache
    def gives_nodes() -> bool:
        return isinstance(_try_out(expression), list)

    @cache
    def is_ban() -> bool:
        """What is true of an empty page, such as not(//img), must be true of each page."""
        return bool(_try_out(f"boolean({expression})"))

    # With a suite that loaded before, lxml is imported only if this rule runs.
    if not setup.validated and not gives_nodes() and {"count", "visible", *TEXT_FILTERS} & spec.keys():
        raise RuleError(
            f"{expression} gives a value, not nodes, so it cannot be counted or filtered. Remove the option."
        )

    def find(tree: Tree) -> list[Match]:
        from lxml import etree

        from htmleval.artifact.as_lxml import LxmlTree

        copy = tree.derived(LxmlTree)
        try:
            result: Any = copy.root.getroottree().xpath(expression if gives_nodes() else f"boolean({expression})")
        except etree.XPathError as error:
            raise CheckError(f"the XPath {expression} failed: {error}") from None
        if not gives_nodes():
            return [Match(next(tree.elements()))] if result else []
        return [_match(copy, node) for node in result]

    check = build_check(spec, expression, find)

    def run(artifact: Artifact, context: Context) -> Outcome:
        if gives_nodes():
            return check.run(artifact, context)
        pages = list(trees(artifact))
        false_in = [tree for tree in pages if not find(tree)]
        if false_in and (len(false_in) == len(pages) or is_ban()):
            return failed(f"not true: {expression}", (tree.markup.evidence(0) for tree in false_in))
        return held()

    return check._replace(run=run)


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


def _match(copy: "LxmlTree", node: Any) -> Match:
    if isinstance(node, tuple):
        raise CheckError("the XPath picks namespace nodes, which HTML does not have")
    is_text = isinstance(node, str)
    owner = (node.getparent().getparent() if node.is_tail else node.getparent()) if is_text else node
    return Match(copy.originals.get(owner) or next(copy.tree.elements()), str(node) if is_text else None)
