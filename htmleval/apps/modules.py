"""Reading a candidate's JavaScript modules: which one is the app, and which of its components to mount."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, ending
from htmleval.artifact.script.syntax import parse, walk

if TYPE_CHECKING:
    from tree_sitter import Node

_JSX = ("jsx_element", "jsx_self_closing_element")
_NAMED_DECLARATIONS = ("function_declaration", "class_declaration", "variable_declarator")
_COMPONENT_VALUES = ("arrow_function", "function_expression", "class", "call_expression")  # a call, as memo(...) is
_MOUNTING = re.compile(r"(?:\w+\.)?(?:createRoot|hydrateRoot)|ReactDOM\.render|render", re.IGNORECASE)
_NOT_THE_APP = re.compile(r"\.(?:test|spec|stories|config)\.\w+$|(?:^|/)(?:__tests__|dist|build|\.\w+)/")
_USUAL_NAMES = ("app", "page", "main", "index")


class Module:
    def __init__(self, name: str, text: str) -> None:
        self.name = name
        self.text = text

    @cached_property
    def _root(self) -> Node:
        return parse(self.text, ending(self.name))

    def _text(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    def _nodes(self, *types: str, within: Node | None = None) -> Iterator[Node]:
        return (node for node in walk(within or self._root) if node.type in types)

    @property
    def is_react(self) -> bool:
        if ending(self.name) in ("jsx", "tsx"):
            return True
        may_have_tags = "</" in self.text or "/>" in self.text  # which spares most scripts the parser
        return may_have_tags and any(self._nodes(*_JSX)) and not self._root.is_error

    @cached_property
    def imports(self) -> list[str]:
        """What its import statements name, as written."""
        sources = (statement.child_by_field_name("source") for statement in self._root.children)
        return [self._text(source)[1:-1] for source in sources if source]

    @property
    def mounts_itself(self) -> bool:
        """Whether it calls React DOM as it loads, as a `main.jsx` does."""
        pending = [node for node in self._root.children if node.type not in ("export_statement", *_NAMED_DECLARATIONS)]
        while pending:
            node = pending.pop()
            if node.type == "call_expression" and _MOUNTING.fullmatch(self._text(node.child_by_field_name("function"))):
                return True
            if not (node.type == "arrow_function" and node.parent and node.parent.type == "variable_declarator"):
                pending += node.children
        return False

    @cached_property
    def component(self) -> str | None:
        """The name to mount: `default`, else App, else the last component that no other one draws."""
        if self._has_default_export():
            return "default"
        tags = self._nodes("jsx_opening_element", "jsx_self_closing_element")
        drawn = {self._text(tag.child_by_field_name("name")) for tag in tags}
        declared = self._declared_components()
        best_last = sorted(declared, key=lambda name: (name == "App", name not in drawn, declared[name]))
        return best_last[-1] if best_last else None

    def _has_default_export(self) -> bool:
        if re.search(r"(?m)^module\.exports\s*=\s*[^\s{]", self.text):
            return True
        aliases = [self._text(node.child_by_field_name("alias")) for node in self._nodes("export_specifier")]
        exports = [node for node in self._root.children if node.type == "export_statement"]
        return "default" in aliases or any(child.type == "default" for node in exports for child in node.children)

    def _declared_components(self) -> dict[str, bool]:
        """In source order, each with whether it is exported."""
        found = {}
        for statement in self._root.children:
            declaration = statement.child_by_field_name("declaration") or statement
            for node in (declaration, *declaration.children):
                name, value = self._text(node.child_by_field_name("name")), node.child_by_field_name("value")
                is_callable = node.type != "variable_declarator" or (value and value.type in _COMPONENT_VALUES)
                if node.type in _NAMED_DECLARATIONS and name[:1].isupper() and is_callable and self._draws(node):
                    found[name] = statement.type == "export_statement"
        return found

    def _draws(self, node: Node) -> bool:
        return any(self._nodes(*_JSX, within=node)) or "createElement" in self._text(node)

    @property
    def class_names(self) -> set[str]:
        """The words of every string inside a `className`."""
        attributes = (node for node in self._nodes("jsx_attribute") if self._text(node.children[0]) == "className")
        strings = (node for attribute in attributes for node in self._nodes("string_fragment", within=attribute))
        return {word for string in strings for word in self._text(string).split()}


def modules_of(artifact: Artifact, names: Iterable[str]) -> list[Module]:
    documents = {name: artifact.load(name) for name in names if ending(name) in SCRIPT_LANGUAGES}
    return [Module(name, document.content.text) for name, document in documents.items() if document]


def main_component(artifact: Artifact) -> Module | None:
    """Of the React modules in scope, the one that stands for the whole app."""
    names = artifact.scope if len(artifact.scope) == 1 else [n for n in artifact.scope if not _NOT_THE_APP.search(n)]
    modules = modules_of(artifact, names)
    imported = {_stem(path) for module in modules for path in module.imports if path.startswith((".", "@/"))}

    def rank(module: Module) -> tuple[object, ...]:
        stem = _stem(module.name)
        is_usual = posixpath.basename(module.name).partition(".")[0].lower() in _USUAL_NAMES
        depth = module.name.count("/")
        return module.mounts_itself, bool(module.component), stem not in imported, is_usual, -depth, len(module.text)

    return max((module for module in modules if module.is_react), key=rank, default=None)


def _stem(path: str) -> str:
    """What `./Card`, `Card.tsx` and `Card/index.tsx` have in common."""
    if ending(path) in SCRIPT_LANGUAGES:
        path = posixpath.splitext(path)[0]
    return posixpath.basename(path.removesuffix("/index"))
