"""The tree of a template. It nests as written, since frameworks build it node by node, with no HTML parser."""

import re
from collections.abc import Mapping
from functools import cached_property

import turbohtml
from turbohtml import TokenType

from htmleval.artifact.html.tree import VOID, Element, Node, Tree, css_name, words
from htmleval.artifact.script.values import HOLE
from htmleval.artifact.source import View
from htmleval.artifact.templates.tags import Setting, Tag, element_name

_PARSED_AS_THEY_ARE = VOID | words("script style textarea template")
_TAG_NAME = rf"[\w.:{HOLE}-]+"
# Strings, attribute tests, classes, ids and pseudo-classes come first, so that only a type is left.
_COMPONENT_IN_A_SELECTOR = (
    r"""\[(?:"[^"]*"|'[^']*'|[^\]])*\]|[.#:](?:[\w-]|\\.)+|(?P<name>[A-Z](?:\w|\\\.)*+(?!-))|(?:[\w-]|\\.)+"""
)


class TemplateTree(Tree):
    is_template = True

    def __init__(self, markup: View, name: str, tags: Mapping[int, Tag]) -> None:
        """`tags` has each start tag by its offset in the view that `markup` is made from."""
        self._tags = tags
        self._written: dict[Element, Tag | None] = {}
        self._leaving_open: dict[str, list[Element]] = {}
        super().__init__(markup, name)

    def parse(self, markup: str) -> Node:
        """The parser repairs nothing around tags that it does not know, so they get other names for a moment."""
        letters, names = list(markup), {}
        for token in turbohtml.tokenize(markup, capture_attributes=False):
            is_start = token.type == TokenType.START_TAG
            is_tag = (is_start or token.type == TokenType.END_TAG) and re.fullmatch(_TAG_NAME, token.tag or "")
            if is_tag and token.tag not in _PARSED_AS_THEY_ARE:
                offset = self.markup.line_starts[token.line - 1] + token.col
                letters[offset + (1 if is_start else 2)] = "z"
                names[offset] = token.tag or ""
        root = turbohtml.parse_fragment("".join(letters), "div", source_locations=True, scripting=True)
        for element in root.iter_elements():
            if element.source_location and (name := names.get(element.source_location.start_tag.start_offset)):
                element.tag = name
        return root

    def written(self, element: Element) -> Tag | None:
        """The start tag as the template has it."""
        if element not in self._written:
            location = element.source_location
            tag = self._tags.get(self.markup.origin(location.start_tag.start_offset)) if location else None
            self._written[element] = tag
        return self._written[element]

    @cached_property
    def tags(self) -> dict[Element, Tag]:
        return {element: tag for element in self.elements() if (tag := self.written(element))}

    def setting(self, element: Element) -> Setting:
        """What the code does with the element and with all those around it."""
        lineage = [element, *(node for node in element.ancestors if isinstance(node, Element))]
        settings = [tag.setting for near in reversed(lineage) if (tag := self.written(near))] or [Setting()]
        branch = tuple(sorted({offset for setting in settings for offset in setting.branch}))
        return Setting(branch, any(setting.is_repeated for setting in settings), settings[0].component)

    def leaves_open(self, element: Element, attribute: str) -> bool:
        if (tag := self.written(element)) is None:
            return False
        given = [found for found in tag.attributes if found.name.lower() == attribute.lower()]
        return not all(found.is_certain for found in given) if given else tag.has_spread

    def leaving_open(self, attribute: str) -> list[Element]:
        """The elements where only run time can tell the attribute's value."""
        if attribute not in self._leaving_open:
            self._leaving_open[attribute] = [near for near in self.elements() if self.leaves_open(near, attribute)]
        return self._leaving_open[attribute]

    def tag_name(self, element: Element) -> str:
        tag = self.written(element)
        return tag.name if tag and tag.is_component and not tag.identity.element else element.tag

    def select(self, selector: str) -> list[Element]:
        """A type with a capital names a component. One all in capitals, such as `H1`, can also be HTML's."""

        def with_components(found: re.Match[str]) -> str:
            if not (name := found["name"]):
                return found[0]
            component = css_name(element_name(name.replace("\\", "")).lower())
            return f":is({name}, {component})" if name.isupper() else component

        return super().select(re.sub(_COMPONENT_IN_A_SELECTOR, with_components, selector))
