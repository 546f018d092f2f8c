"""The same tree for lxml, whose own parser builds a different one from damaged pages."""

import re

import lxml.html
from lxml import etree

from htmleval.artifact.html.tree import Element, Node, Text, Tree, attributes
from htmleval.errors import CandidateError
from htmleval.limits import MAX_LXML_ATTRIBUTES

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"""[&<>/"'{}\s\x00-\x1f\ufffe\uffff]""")


class LxmlTree:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # lxml rebuilds an element's Python object whenever it is dropped, so this also keeps the lines alive.
        self.originals: dict[object, Element] = {}
        parser = etree.HTMLParser()
        parser.set_element_class_lookup(etree.ElementDefaultClassLookup(element=self._element_class()))
        self.root = parser.makeelement("html")
        top: Node = tree.root
        if not isinstance(top, Element):
            top = next(child for child in top.children if isinstance(child, Element))
            self._fill(self.root, top)
        pending = [(self.root, top)]
        while pending:
            copy, original = pending.pop()
            last = None
            for node in original.children:
                if isinstance(node, Element):
                    last = etree.SubElement(copy, _NOT_IN_A_NAME.sub("_", tree.tag_name(node)))
                    self._fill(last, node)
                    pending.append((last, node))
                elif isinstance(node, Text) and last is None:
                    copy.text = (copy.text or "") + _NOT_XML.sub(" ", node.data)
                elif isinstance(node, Text) and last is not None:
                    last.tail = (last.tail or "") + _NOT_XML.sub(" ", node.data)

    def _element_class(self) -> type[lxml.html.HtmlElement]:
        owner = self

        class PlacedElement(lxml.html.HtmlElement):
            @property  # type: ignore[misc,override,unused-ignore]
            def sourceline(self) -> int | None:
                # libxml2's own field stops at line 65,535.
                original = owner.originals.get(self)
                return owner.tree.evidence(original).line if original else None

        return PlacedElement

    def _fill(self, copy: etree._Element, original: Element) -> None:
        if len(original.attrs) > MAX_LXML_ATTRIBUTES:
            raise CandidateError(
                f"{self.tree.evidence(original).place}: an element has over {MAX_LXML_ATTRIBUTES:,} attributes, "
                "too many for an XPath or Python rule. Remove some."
            )
        self.originals[copy] = original
        for name, value in attributes(original).items():
            copy.set(_NOT_IN_A_NAME.sub("_", name), _NOT_XML.sub(" ", value))
