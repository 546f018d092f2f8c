"""What an expression can evaluate to, where that lies in another script: behind an import, or beside a template."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from htmleval.artifact.script.imports import exported_as, origin
from htmleval.artifact.script.script import Script, Term, arguments
from htmleval.artifact.script.values import HOLE, entries, sources

_MOST_DEPTH = 20


class Member(NamedTuple):
    offset: int  # of its key, in the script of its value
    value: Term


class Linker:
    """For the scripts of one file. It follows only constants, and only into the candidate's own files."""

    def __init__(self, file: str, scripts: Mapping[str, list[Script]]) -> None:
        self.file, self.scripts = file, scripts
        self._files: dict[Script, str] = {}
        # An entry is empty while it is being worked out, which ends a circle of imports.
        self._elsewhere: dict[Term, list[Term | None]] = {}
        self._members: dict[Term, dict[str, Member]] = {}
        self._changed: dict[Script, set[str]] = {}

    def sources(self, term: Term, depth: int = 0) -> list[Term | None]:
        """As `values.sources`."""
        found: list[Term | None] = []
        for node in sources(*term):
            near = Term(term.script, node) if node else None
            if near and near not in self._elsewhere and depth < _MOST_DEPTH:
                self._elsewhere[near] = []
                self._elsewhere[near] = self._followed(near, depth + 1)
            found += (near and self._elsewhere.get(near)) or [near]
        return list(dict.fromkeys(found))

    def members(self, term: Term, depth: int = 0) -> dict[str, Member]:
        """There are none unless the expression stands for one object literal. What is unknown in it is left out."""
        whole, *others = self.sources(term, depth) or [None]
        if others or whole is None or whole.node.type != "object" or depth >= _MOST_DEPTH:
            return {}
        if whole not in self._members:
            found = self._members[whole] = {}
            for (key, offset), value in entries(*whole):
                if value.type == "spread_element":
                    found |= self.members(Term(whole.script, value.named_children[0]), depth + 1)
                elif HOLE not in key:
                    found[key] = Member(offset, Term(whole.script, value))
        return self._members[whole]

    def _followed(self, use: Term, depth: int) -> list[Term | None]:
        declared, path = self._declaration(use)
        if declared is None or self._is_changed(use) or self._is_changed(declared):
            return []
        script, node = declared
        value = script.constant_value(node) if node.type == "identifier" else node
        if value is None:
            return []
        term = Term(script, value)
        for key in path:
            if (member := self.members(term, depth).get(key)) is None:
                return []
            term = member.value
        return self.sources(term, depth)

    def _declaration(self, use: Term) -> tuple[Term | None, tuple[str, ...]]:
        """The name or the default export that another script has for it, and the members that are read from that."""
        if declared := use.script.outer_declaration(use.node):
            return declared, ()
        start = origin(*use)
        exports = list(exported_as(start, self._files.get(use.script, self.file), self.scripts)) if start else []
        if len(exports) != 1:
            return None, ()
        file, declared, path = exports[0]
        self._files[declared.script] = file
        return declared, path

    def _is_changed(self, term: Term) -> bool:
        if term.script not in self._changed:
            self._changed[term.script] = _changed_names(term.script)
        return _first_name(term.script.text(term.node)) in self._changed[term.script]


def _changed_names(script: Script) -> set[str]:
    """The objects whose members the script sets or deletes. What they hold is for run time to tell."""
    writes = script.nodes("assignment_expression", "augmented_assignment_expression", "update_expression")
    writes += [node for node in script.nodes("unary_expression") if script.field(node, "operator") == "delete"]
    merges = (call for call in script.nodes("call_expression") if script.field(call, "function") == "Object.assign")
    targets = [*(node.named_children[0] for node in writes), *(node for call in merges for node in arguments(call)[:1])]
    return {_first_name(script.text(target)) for target in targets} - {""}


def _first_name(code: str) -> str:
    return re.split(r"[^\w$]", code, maxsplit=1)[0]
