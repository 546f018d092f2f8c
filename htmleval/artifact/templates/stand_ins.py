"""The imports that a tag can stand for without naming them: `styled(Button)`, `href ? "a" : Button`, `:is="Button"`."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact.document import Document
from htmleval.artifact.model import Artifact
from htmleval.artifact.script.imports import Origin, exported_as, origin, top_level_origin, trail
from htmleval.artifact.script.script import FUNCTIONS, Script, Term, ancestors, arguments, returned
from htmleval.artifact.script.values import entries, literal, sources, spelled
from htmleval.artifact.templates.origins import FolderScripts, pascal, registered
from htmleval.artifact.templates.tags import Tag

if TYPE_CHECKING:
    from tree_sitter import Node

_CHOOSE_THE_TAG = ("is", "this", "as", "component")
_PRESET_PROPS = ("withProps", "attrs", "withConfig")
_NAMES = ("identifier", "shorthand_property_identifier")

_Place = tuple[str, Term]  # an expression, with the file that it is in


class StandIns:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact, self.scripts = artifact, FolderScripts(artifact)
        self._seen: set[_Place] = set()
        self._files_listed: set[str] = set()

    def of(self, tag: Tag, part: Document, file: str) -> Iterator[tuple[Origin, str]]:
        """Each with the name that the candidate gives it. What an earlier tag has led to is not given again."""
        pending = list(self._starts(tag, part, file))
        while pending:
            file, (script, node) = place = pending.pop()
            if place in self._seen:
                continue
            self._seen.add(place)
            if found := origin(script, node) or self._origin_beside(place):
                start = found if found.path else found.member("default")  # as in lazy(() => import("kit/Modal"))
                yield from ((step, script.text(node)) for step in trail(start, file, self.scripts))
                pending += [(name, term) for name, term, path in exported_as(start, file, self.scripts) if not path]
            elif node.type == "string":
                pending += self._registered_as(spelled(literal(script, node)), file)
            elif script.is_expression and node.type in _NAMES and not script.declaration(node):
                pending += self._declared_as(script.text(node), file) or self._listed(file)
            else:
                pending += [(file, Term(script, near)) for near in _nearer(script, node) if near]

    def _starts(self, tag: Tag, part: Document, file: str) -> Iterator[_Place]:
        if tag.reference:
            root = [tag.reference, *ancestors(tag.reference)][-1]
            yield from ((file, Term(script, tag.reference)) for script in part.parsed_scripts if script.root == root)
        elif tag.name != "component":
            yield from self._declared_as(pascal(tag.name), file) or self._registered_as(tag.name, file)
        for prop in (prop for prop in tag.props if prop.name in _CHOOSE_THE_TAG and tag.is_component):
            if isinstance(prop.value, Term):
                yield file, prop.value
            elif prop.value and prop.name == "is":
                yield from self._registered_as(prop.value, file)

    def _beside(self, file: str) -> list[Script]:
        """The scripts that give a template its names."""
        return [script for script in self.scripts[file] if not script.is_expression]

    def _origin_beside(self, place: _Place) -> Origin | None:
        file, (script, node) = place
        if not script.is_expression or node.type != "member_expression":
            return None
        return next(filter(None, (top_level_origin(near, script.text(node)) for near in self._beside(file))), None)

    def _declared_as(self, name: str, file: str) -> list[_Place]:
        return [(file, Term(script, node)) for script in self._beside(file) if (node := script.top_level(name))]

    def _registered_as(self, written: str, file: str) -> list[_Place]:
        """To Vue, a word in lower case is an element of HTML."""
        name = pascal(written)
        own = [(file, Term(script, node)) for script in self._beside(file) if (node := registered(script).get(name))]
        return own or (self._for_all_files.get(name, []) if name[:1].isupper() else [])

    def _listed(self, file: str) -> Iterator[_Place]:
        """A loop's variable, or a member of `data`, can be any import that the script keeps in a list or an object."""
        if file in self._files_listed:
            return
        self._files_listed.add(file)
        for script in self._beside(file):
            kept = (item for holder in script.nodes("array", "object") for item in _made_of(script, holder) if item)
            yield from ((file, Term(script, item)) for item in kept if origin(script, item))

    @cached_property
    def _for_all_files(self) -> dict[str, list[_Place]]:
        """What Vue's `app.component("Name", value)` registers."""
        found: dict[str, list[_Place]] = {}
        for file in self.artifact.files:
            document = None if file in self.artifact.generated else self.artifact.load(file)
            if document is None or ".component(" not in document.source.text:
                continue
            for script in document.parsed_scripts:
                calls = (call for call in script.nodes("call_expression") if script.callee(call) == "component")
                for name, value in (given for call in calls if len(given := arguments(call)) == 2):
                    if name.type == "string":
                        found.setdefault(pascal(spelled(literal(script, name))), []).append((file, Term(script, value)))
        return found


def _nearer(script: Script, node: Node) -> list[Node | None]:
    """The expressions that a component is chosen from or made of."""
    ends = sources(script, node)
    return [near for end in ends if end for near in (_made_of(script, end) if end == node else [end])]


def _made_of(script: Script, node: Node) -> list[Node | None]:
    field = node.child_by_field_name
    match node.type:
        case "call_expression":
            return _wrapped(script, node)
        case "member_expression" | "subscript_expression":  # which member it is, only run time can tell
            return [field("object")]
        case "object":
            return [value for _, value in entries(script, node)]
        case "array":
            return list(node.named_children)
        case "instantiation_expression":
            return [node.named_children[0]]
        case "binary_expression" if script.field(node, "operator") in ("<", ">"):  # as styled(A)<Props>`` is parsed
            return [field("left")]
    return []


def _wrapped(script: Script, call: Node) -> list[Node | None]:
    """A function that makes a component of another takes that first, or takes a function that gives it."""
    function = call.named_children[0]
    if script.callee(call) in _PRESET_PROPS:
        return [function.child_by_field_name("object")]
    found: list[Node | None] = [] if function.type in (*_NAMES, "member_expression") else [function]  # as styled(A)``
    for given in arguments(call)[:1]:
        found += returned(given) if given.type in FUNCTIONS else [] if given.type == "object" else [given]
    return found
