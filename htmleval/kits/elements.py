"""Holding an artifact's custom elements to their manifest."""

import re
from collections.abc import Callable, Collection, Iterator
from fnmatch import fnmatchcase
from functools import partial
from typing import NamedTuple

from htmleval.artifact import Artifact, Document
from htmleval.artifact.css.declarations import Sheet, Token
from htmleval.artifact.html.tree import Element, Tree, attributes, words
from htmleval.artifact.script.classes import string_views
from htmleval.artifact.script.linking import Linker
from htmleval.artifact.script.script import Script, arguments
from htmleval.artifact.script.values import HOLE, spelled, strings
from htmleval.artifact.templates.origins import FolderScripts, origins
from htmleval.artifact.templates.props import linked_attributes
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.kits import uses
from htmleval.kits.findings import Finding, suggestion
from htmleval.kits.manifest import Definition, Feature, Manifest, Sort, allowed_values
from htmleval.kits.wrappers import Wrappers, hyphenated, squeezed
from htmleval.verdict import Evidence

_GLOBAL_ATTRIBUTES = words(
    "accesskey autocapitalize autocorrect autofocus class contenteditable dir draggable enterkeyhint exportparts "
    "hidden id inert inputmode is itemid itemprop itemref itemscope itemtype lang nonce part popover role slot "
    "spellcheck style tabindex title translate writingsuggestions key ref defer-hydration suppresshydrationwarning"
)
_DOM_PROPERTIES = r"className|innerHTML|innerText|textContent|scrollTop|scrollLeft|tabIndex|aria[A-Z]\w*|on[a-z]+"
# Those of ARIA, of the page's own data, and of Vue, Alpine, htmx, Angular and Svelte.
_OTHERS_ATTRIBUTES = r"(?:aria|data|v|x|hx|ng)-.*|.*[^\w-].*|on[a-z]+|form[A-Z]?control.*|ngmodel|routerlink.*|--.*"
_LISTENER = r"(?:@|v-on:|x-on:|on:?|\()(?P<event>[a-z]\w*-[\w-]+)(?:[.|)].*)?"
_NUMBER = r"\s*[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|Infinity)\s*"
_ENUMERATED_FLAGS = ("spellcheck", "autocorrect", "draggable", "translate")


class _Given(NamedTuple):
    """An attribute, in a page or in a template."""

    written: str
    name: str
    values: list[str]
    place: Callable[[str], Evidence]


class ElementChecker:
    def __init__(self, manifest: Manifest, wrappers: Wrappers, artifact: Artifact, notes: list[str]) -> None:
        self.manifest, self.wrappers, self.artifact, self.notes = manifest, wrappers, artifact, notes
        self.documents = {file: document for file in artifact.scope if (document := artifact.load(file))}
        self.prefixes = wrappers.prefixes
        self.wrapped = dict(self._wrapped())
        code = "\n".join(view.text for document in artifact.documents for view in document.scripts())
        # The elements and events that the artifact makes for itself.
        self.own = set(re.findall(r"""(?:define|customElement|Event(?:<[^()]*>)?|emit)\(\s*["'`]([\w-]+)""", code))
        elements = (element for document in artifact.documents for _, element in self._elements(document))
        self.own_parts = {name for element in elements for name in re.findall(r"[\w-]+", _parts_of(element))}

    def findings(self) -> Iterator[Finding]:
        for file, document in self.documents.items():
            linker = Linker(file, FolderScripts(self.artifact))
            for tree, element in self._elements(document):
                yield from self._element(tree, element, linker)
            for use in uses.tags(document):
                if use.name.startswith(self.prefixes) and use.name not in self.manifest and use.name not in self.own:
                    yield self._invented(use.name, use.place)
            for sheet in uses.sheets(document):
                yield from self._sheet(sheet)
            for script in document.parsed_scripts:
                yield from self._listeners(script)

    def _wrapped(self) -> Iterator[tuple[Element, str]]:
        """Each use of one of the system's React components, with the tag that it makes."""
        for file, part in ((file, part) for file, document in self.documents.items() for part in document.parts):
            tags = part.tree.tags if isinstance(part.tree, TemplateTree) else {}
            for element, tag in tags.items():
                trail = origins(tag, part, file, self.artifact) if tag.is_component else []
                if name := self.wrappers.tag_of(tag.name, trail):
                    yield element, name
                elif trail and self.wrappers.is_named_like_one(tag.name):
                    note = (
                        f"{file}: <{tag.name}> was not checked, since {trail[-1].module} is not the manifest's package"
                    )
                    self.notes += [note] * (note not in self.notes)

    def _tag(self, element: Element) -> str:
        return self.wrapped.get(element, element.tag)

    def _elements(self, document: Document) -> Iterator[tuple[Tree, Element]]:
        yield from uses.elements(document)
        for script in document.parsed_scripts:
            for view in string_views(script, tagged=False):
                if any(f"<{prefix}" in view.text for prefix in self.prefixes):  # markup for innerHTML
                    tree = Tree(view, document.source.name)
                    yield from ((tree, element) for element in tree.elements())

    def _invented(self, tag: str, place: Callable[[str], Evidence]) -> Finding:
        return Finding(tag, place(f"<{tag}> does not exist{suggestion(tag, self.manifest)}"))

    def _element(self, tree: Tree, element: Element, linker: Linker) -> Iterator[Finding]:
        tag = self._tag(element)
        definition = self.manifest.get(tag)
        if definition and definition.deprecation is not None:
            yield Finding(tag, tree.evidence(element, note=_deprecated(f"<{tag}>", definition.deprecation)))
        if element in self.wrapped and not definition:
            yield self._invented(tag, partial(tree.evidence, element, None))
        host = self.manifest.get(self._tag(element.parent)) if isinstance(element.parent, Element) else None
        for given in _given(tree, element, linker):
            if host and given.name == "slot":
                for name in filter(None, given.values):
                    yield from self._check(f"<{host.tag}>", "slot", name, [host], given.place)
            elif listener := re.fullmatch(_LISTENER, given.written):
                yield from self._event(listener["event"], element if definition else None, given.place)
            elif definition and element in self.wrapped and re.fullmatch(r"on[A-Z]\w*", given.written):
                yield from self._handler(definition, given)
            elif definition:
                yield from self._attribute(definition, given, sets_properties=isinstance(tree, TemplateTree))

    def _attribute(self, definition: Definition, given: _Given, *, sets_properties: bool) -> Iterator[Finding]:
        owner, name = f"<{definition.tag}>", given.name.lower()
        attributes, properties = definition.features["attribute"], definition.features["property"]
        as_property = re.sub(r"-([a-z])", lambda found: found[1].upper(), given.name.removeprefix("."))
        if name in attributes:
            yield from self._check(owner, "attribute", name, [definition], given.place)
            yield from _wrong_values(owner, given, attributes[name])
        elif name.startswith(".") or (sets_properties and as_property in properties):
            if name[1:] not in _GLOBAL_ATTRIBUTES and not re.fullmatch(_DOM_PROPERTIES, as_property):
                yield from self._check(owner, "property", as_property, [definition], given.place)
            if as_property in properties:
                yield from _wrong_values(owner, given, properties[as_property])
        elif name == "form" and name in properties:
            return  # the browser ties a control to its form by this
        elif name not in _GLOBAL_ATTRIBUTES and not re.fullmatch(_OTHERS_ATTRIBUTES, name):
            yield from self._check(owner, "attribute", name, [definition], given.place)

    def _handler(self, definition: Definition, given: _Given) -> Iterator[Finding]:
        """A wrapper listens only for its own element's events, as `onWaHide` does for `wa-hide`. React has the rest."""
        event = hyphenated(given.written[2:])
        name = next((real for real in definition.features["event"] if squeezed(real) == squeezed(event)), None)
        if name or event.startswith(self.prefixes):
            yield from self._check(f"<{definition.tag}>", "event", name or event, [definition], given.place)

    def _event(self, name: str, target: Element | None, place: Callable[[str], Evidence]) -> Iterator[Finding]:
        """Events bubble, so those of the elements inside the target count too."""
        if name in self.own or (target is None and not name.startswith(self.prefixes)):
            return
        inside = [] if target is None else list(map(self._tag, target.iter_elements(include_self=True)))
        is_open = any(tag == "slot" or HOLE in tag or ("-" in tag and tag not in self.manifest) for tag in inside)
        if target is None or is_open or (HOLE in target.text and len(inside) > 1):
            yield from self._check("the design system", "event", name, self.manifest.values(), place)
            return
        for tag in inside:
            inside += set(self.manifest[tag].dependencies if tag in self.manifest else ()) - set(inside)
        emitters = [self.manifest[tag] for tag in inside if tag in self.manifest]
        yield from self._check(f"<{self._tag(target)}>", "event", name, emitters, place)

    def _listeners(self, script: Script) -> Iterator[Finding]:
        for call in script.nodes("call_expression"):
            for node in arguments(call)[:1] if script.callee(call) == "addEventListener" else ():
                for text in filter(None, strings(script, node)):
                    yield from self._event(spelled(text), None, partial(script.view.evidence, text[0][1]))

    def _sheet(self, sheet: Sheet) -> Iterator[Finding]:
        for tag, function in (found for prelude in sheet.preludes for found in _shadow_selectors(prelude)):
            sort: Sort = "part" if function.lower_name == "part" else "state"
            owners = [self.manifest[tag]] if tag in self.manifest else list(self.manifest.values())
            is_documented = any(definition.features[sort] for definition in self.manifest.values())
            for token in function.arguments if is_documented and (not tag or tag in self.manifest) else ():
                if token.type == "ident" and (tag or token.value not in self.own_parts):
                    owner = f"<{tag}>" if tag else "the design system"
                    yield from self._check(owner, sort, token.value, owners, partial(sheet.evidence, token))
        for token in [*(name for name, _ in sheet.declarations), *(name for name, _ in sheet.variables())]:
            owners = [found for found in self.manifest.values() if token.value in found.features["custom property"]]
            if owners:
                place = partial(sheet.evidence, token)
                yield from self._check(f"<{owners[0].tag}>", "custom property", token.value, owners, place)

    def _check(
        self, owner: str, sort: Sort, name: str, definitions: Collection[Definition], place: Callable[[str], Evidence]
    ) -> Iterator[Finding]:
        """The name must be real in one of the definitions, and not deprecated in all that have it."""
        offered = [item for definition in definitions for item in definition.features[sort].items()]
        # A manifest writes a family of slots as, say, day-[date].
        found = [feature for real, feature in offered if fnmatchcase(name, re.sub(r"[\[{<].*[\]}>]", "*", real))]
        if HOLE in name:
            return
        if not found:
            current = [real for real, feature in offered if feature.deprecation is None]
            yield Finding(name, place(f"{owner} has no {sort} {name}{suggestion(name, current)}"))
        elif all(feature.deprecation is not None for feature in found):
            yield Finding(name, place(_deprecated(f"the {sort} {name} of {owner}", found[0].deprecation or "")))


def _given(tree: Tree, element: Element, linker: Linker) -> list[_Given]:
    if isinstance(tree, TemplateTree) and (tag := tree.written(element)):
        linked = {found.name: (view, found) for view, found in linked_attributes(tag.props, linker)}
        own = [(tree.markup.base, found) for found in tag.attributes if found.name not in linked]
        return [
            _Given(written, name, [spelled(text) for text in values if text], partial(view.evidence, offset))
            for view, (written, name, offset, values) in [*own, *linked.values()]
        ]
    given = attributes(element).items()
    return [_Given(name, name, [value], partial(tree.evidence, element, name)) for name, value in given]


def _wrong_values(owner: str, given: _Given, feature: Feature) -> Iterator[Finding]:
    allowed, name = allowed_values(feature.type), given.name.removeprefix(".")
    if allowed is None or name in _ENUMERATED_FLAGS:
        return
    for value in given.values:
        is_unknown = HOLE in value or "{" in value or "<?" in value or "<%" in value
        if is_unknown or value in allowed.words or (allowed.takes_numbers and re.fullmatch(_NUMBER, value)):
            continue
        if allowed.is_flag and value.lower() in ("", "true", name.lower()):
            continue
        choices = [*allowed.words, *["a number"] * allowed.takes_numbers]
        advice = suggestion(value, allowed.words) or (f" (it takes {', '.join(choices[:12])})" if choices else "")
        advice = advice or " (any value turns it on, so write it bare or leave it out)"
        yield Finding(value, given.place(f'{name} of {owner} cannot be "{value[:60]}"{advice}'))


def _deprecated(subject: str, advice: str) -> str:
    return f"{subject} is deprecated" + (f" ({advice[:200].rstrip('.')})" if advice else "")


def _parts_of(element: Element) -> str:
    return f"{element.attr('part') or ''} {element.attr('exportparts') or ''}"


def _shadow_selectors(prelude: list[Token]) -> Iterator[tuple[str, Token]]:
    """Each `::part()` and `:state()`, with the tag that its compound selector starts with, if any."""
    tag, before = "", None
    for token in prelude:
        if token.type == "whitespace" or token in (",", ">", "+", "~"):
            tag = ""
        elif token.type == "ident" and before not in (".", ":"):
            tag = token.lower_value
        elif token.type == "function" and token.lower_name in ("part", "state") and before == ":":
            yield tag, token
            tag = ""  # what follows belongs to the part
        before = token
