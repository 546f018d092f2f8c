"""What the templates of an artifact say about the page that they will make, taken together."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact.document import Document
from htmleval.artifact.folding import fold
from htmleval.artifact.html.names import LABELABLE, is_named_by_content
from htmleval.artifact.html.tree import Element, Text
from htmleval.artifact.html.visibility import is_hidden
from htmleval.artifact.phrases import has_phrase
from htmleval.artifact.script.dead_code import is_dead
from htmleval.artifact.script.script import Script
from htmleval.artifact.script.showing import Shown, shown, shown_as_prop
from htmleval.artifact.script.values import HOLE, literal, spelled
from htmleval.artifact.source import View
from htmleval.artifact.templates.tags import Tag
from htmleval.artifact.templates.tree import TemplateTree

_GIVE_WORDS = ("aria-label", "alt", "title", "placeholder")
_LABELS = r"label|field(?!set)|control"
_WORD = r"[^\W\d]+"
_NEVER_WORDS = ("import_statement", "export_statement", "literal_type")


class RunTime:
    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.trees = [part.tree for whole in documents for part in whole.parts if isinstance(part.tree, TemplateTree)]
        self.tree_of = {element: tree for tree in self.trees for element in tree.elements()}
        self._roots: dict[str, list[Element]] = defaultdict(list)  # what each component returns
        self._uses: dict[str, list[Element]] = defaultdict(list)
        self.matches: dict[tuple[str, object], set[Element]] = {}  # what selectors have found in all the trees
        self._levels: dict[Element, set[Element]] = {}
        self._inside: dict[Element, set[Element]] = {}
        for element, tree in self.tree_of.items():
            if tag := tree.written(element):
                if tag.is_component or "-" in tag.name:
                    self._uses[_key(tag.name)].append(element)
                if element.parent == tree.root and tag.setting.component is not None:
                    self._roots[_key(tag.setting.component)].append(element)

    def tag(self, element: Element) -> Tag | None:
        tree = self.tree_of.get(element)
        return tree.written(element) if tree else None

    def uses_of_owner(self, element: Element) -> list[Element]:
        """Where the component that the element is part of is used."""
        tree = self.tree_of.get(element)
        owner = tree.setting(element).component if tree else None
        return self._uses.get(_key(owner), []) if owner else []

    def is_foreign(self, element: Element) -> bool:
        """Whether it is a component whose inside the artifact does not have."""
        tag = self.tag(element)
        return tag is not None and (HOLE in tag.element or "-" in tag.element) and _key(tag.name) not in self._roots

    @cached_property
    def gaps(self) -> set[Element]:
        """The elements that may hold any markup."""
        return {element for element in self.tree_of if has_hole(element) or self.is_foreign(element)}

    def may_repeat(self, element: Element) -> bool:
        seen, pending = {element}, [element]
        while pending:
            near = pending.pop()
            tree, uses = self.tree_of.get(near), self.uses_of_owner(near)
            if tree and (tree.setting(near).is_repeated or tree.setting(near).component == "" or len(uses) > 1):
                return True
            pending += set(uses) - seen
            seen.update(uses)
        return False

    def inside(self, element: Element) -> set[Element]:
        """Its descendants, with what the artifact's own components, helpers and `children` put there."""
        if element not in self._inside:
            found, pending = {element}, [element]
            while pending:
                new = self._next_level(pending.pop()) - found
                found |= new
                pending += new
            self._inside[element] = found - {element}
        return self._inside[element]

    def children(self, element: Element) -> set[Element]:
        """Those that will be its children: a component makes no element of its own."""
        found, pending = set[Element](), [element]
        while pending:
            new = self._next_level(pending.pop()) - found
            found |= new
            pending += (near for near in new if HOLE in near.tag)
        return found

    def _next_level(self, element: Element) -> set[Element]:
        if element not in self._levels:
            self._levels[element] = set(self._placed_in(element))
        return self._levels[element]

    def _placed_in(self, element: Element) -> Iterator[Element]:
        yield from (child for child in element.children if isinstance(child, Element))
        if (tag := self.tag(element)) is None:
            return
        if tag.is_component or "-" in tag.name:
            roots = self._roots.get(_key(tag.name), [])
            yield from [root for root in roots if self.tree_of[root] is self.tree_of[element]] or roots
        if has_hole(element):
            yield from (root for root in self._roots.get("", ()) if self.tree_of[root] is self.tree_of[element])
            uses = self.uses_of_owner(element)
            yield from (child for use in uses for child in use.children if isinstance(child, Element))

    def words_passed_to(self, element: Element, *, is_named: bool = False) -> Iterator[str]:
        """The words that reach the element from elsewhere: from its components, and from the props of its owner.

        `is_named` is for a name with a hole in it, which its attributes can fill too.
        """
        own = set(element.iter_elements(include_self=True))
        family = [near for near in (element, *self.inside(element)) if not is_hidden(self.tree_of[near], near)]
        yield from (near.text for near in family if near not in own and near.parent not in self.inside(element) - own)
        filled = [near for near in family if has_hole(near)] + [element] * is_named
        for use in {use for near in filled for use in self.uses_of_owner(near)}:
            yield use.text
            yield from self._props(use)
        if is_named:
            yield from self._props(element, only=_GIVE_WORDS)

    def _props(self, element: Element, only: tuple[str, ...] | None = None) -> Iterator[str]:
        tag = self.tag(element)
        given = (found for found in tag.attributes if shown_as_prop(found.name) is not Shown.NEVER) if tag else ()
        return (spelled(text) for found in given if only is None or found.name in only for text in found.values)

    def is_unknown(self, element: Element, attribute: str) -> bool:
        tree = self.tree_of.get(element)
        return tree is not None and tree.leaves_open(element, attribute)

    def is_open(self, element: Element) -> bool:
        """Whether some of its own words are unknown."""
        return has_hole(element) or any(self.is_unknown(element, name) for name in _GIVE_WORDS)

    def may_be_named(self, element: Element) -> bool:
        """For an element to which its own markup gives no name."""
        if element not in self.tree_of:
            return False
        if HOLE in element.tag or any(self.is_unknown(element, name) for name in ("aria-label", "aria-hidden", "role")):
            return True
        inside = self.inside(element) if is_named_by_content(element) else set()
        written = set(element.iter_elements())
        added = (near.text.strip() or any(map(near.attr, _GIVE_WORDS)) for near in inside - written)
        is_open = any(self.is_open(near) or (self.is_foreign(near) and not self._is_icon(near)) for near in inside)
        return is_open or any(added) or self.may_be_labelled(element)

    def _is_icon(self, element: Element) -> bool:
        tag = self.tag(element)
        return tag is not None and tag.identity.is_icon

    def may_be_labelled(self, element: Element) -> bool:
        """By something that is not tied to it in its own component's markup."""
        if references := (element.attr("aria-labelledby") or "").split():
            return any(self._may_refer(name, "id") for name in references)
        if not element.matches(LABELABLE):
            return False
        wrappers = (near for near in self._labels if element in self.inside(near) and near.attr("for") is None)
        is_wrapped = any(near.tag != "label" or near not in element.ancestors for near in wrappers)
        return is_wrapped or (element.attr("id") is not None and self._may_refer(element.attr("id") or "", "for"))

    def _may_refer(self, name: str, attribute: str) -> bool:
        values = [value for near in self.tree_of if (value := near.attr(attribute)) is not None]
        return (
            name in values
            or any(HOLE in value for value in values)
            or (HOLE in name and (bool(values) or attribute == "id"))
        )

    @cached_property
    def _labels(self) -> list[Element]:
        """Labels, and the foreign components that look as if they put one around what they hold."""
        foreign = (near for near in self.tree_of if self.is_foreign(near))
        fields = (near for near in foreign if near.attr("label") is not None or re.search(_LABELS, near.tag))
        return [*(near for near in self.tree_of if near.tag == "label"), *fields]

    @cached_property
    def strings(self) -> list[View]:
        """The strings that code could put anywhere: those of scripts and JSON, and the props of components."""
        found = [view for whole in self.documents for script in whole.parsed_scripts for view in _strings(script)]
        found += [whole.content for whole in self.documents if getattr(whole, "language", "") == "json"]
        for element, tree in self.tree_of.items():
            if (tag := tree.written(element)) and (tag.is_component or "-" in tag.name):
                given = (attribute for attribute in tag.attributes if attribute.name not in ("class", "style"))
                found += [View(tree.markup.base, list(text)) for attribute in given for text in attribute.values]
        return found

    def string_with(self, words: str, *, ignore_case: bool = True) -> View | None:
        return next((view for view in self.strings if _has(view.text, words, ignore_case)), None)

    def showings(self, words: str, *, ignore_case: bool) -> Iterator[tuple[Shown, View]]:
        """Each string that has the words, and whether a reader gets it."""
        scripts = [script for whole in self.documents for script in whole.parsed_scripts]
        for script in scripts:
            for node in script.nodes("string", "template_string"):
                is_markup = node.parent is not None and node.parent.type == "call_expression"
                if not is_markup and _has(spelled(text := literal(script, node)), words, ignore_case):
                    fate = Shown.NEVER if is_dead(script, node) else shown(script, node, scripts)
                    yield fate, View(script.view, list(text))
        for whole in self.documents:
            if getattr(whole, "language", "") == "json" and _has(whole.content.text, words, ignore_case):
                yield Shown.MAYBE, whole.content
        for element, tree in self.tree_of.items():
            if (tag := tree.written(element)) and not tag.reference:  # the props of JSX are among the strings
                takes_props = tag.is_component or "-" in tag.name
                for name, text in ((given.name, text) for given in tag.attributes for text in given.values):
                    is_handler = name.startswith(("@", "v-on:"))  # Vue's, which is code that is not parsed
                    if (takes_props or is_handler) and _has(spelled(text), words, ignore_case):
                        yield Shown.MAYBE if is_handler else shown_as_prop(name), View(tree.markup.base, list(text))

    def completes(self, phrase: str, text: str) -> bool:
        """Whether the holes of a text could make the phrase. A number can come from anywhere, but a word is written."""
        written = set(re.findall(_WORD, fold(text).casefold()))
        needed = re.findall(_WORD, fold(phrase).casefold())
        if fold(phrase).casefold() in fold(text).casefold() or (needed and written.isdisjoint(needed)):
            return False
        return all(word in written or self.string_with(word) for word in needed)


def own_text(element: Element) -> str:
    return "".join(child.data if isinstance(child, Text) else " " for child in element.children)


def has_hole(element: Element) -> bool:
    return element.tag == "slot" or HOLE in own_text(element)


def _has(text: str, words: str, ignore_case: bool) -> bool:
    return has_phrase(fold(text), fold(words), ignore_case=ignore_case)


def _key(name: str) -> str:
    """Vue knows KitButton as kit-button too."""
    return name.replace("-", "").lower()


def _strings(script: Script) -> Iterator[View]:
    for node in script.nodes("string", "template_string"):
        holder = node.parent
        is_markup = holder is not None and holder.type == "call_expression"
        if holder and holder.type not in (*_NEVER_WORDS, "jsx_attribute") and not is_markup:
            yield View(script.view, list(literal(script, node)))
