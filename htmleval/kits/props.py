"""Holding an artifact's imports, props and values to a package's TypeScript types."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact, Document
from htmleval.artifact.script.imports import Origin, imported, origin, trail
from htmleval.artifact.script.linking import Linker
from htmleval.artifact.script.script import Script, Term
from htmleval.artifact.templates.factories import is_factory_call, is_vues, made_by
from htmleval.artifact.templates.origins import FolderScripts, origins
from htmleval.artifact.templates.props import spread_out, written_props
from htmleval.artifact.templates.template import Template, TemplatePage
from htmleval.artifact.templates.tree import TemplateTree
from htmleval.errors import CheckError
from htmleval.kits import probes
from htmleval.kits.findings import Finding
from htmleval.kits.node import required
from htmleval.kits.probes import ComponentUse, Probe
from htmleval.kits.spelling import IDENTIFIER
from htmleval.kits.typescript import Compiler, Diagnostic

if TYPE_CHECKING:
    from tree_sitter import Node

_UNTYPED_MODULE = 7016  # the compiler's code
_ASSETS = r".*\.(?:css|scss|sass|less|svg|png|json|woff2?)(?:\?.*)?|.*\?.*"
_TEMPLATE_PROBES = {"vue": probes.of_vue_props, "svelte": probes.of_svelte_props}
_LEFT_OUT = {
    "vue": "the values of its imported components' props were held to the package's types, but not the props' names",
    "astro": "its imports were held to the package's types, but not its template's props",
}


def findings(compiler: Compiler, artifact: Artifact, notes: list[str]) -> Iterator[Finding]:
    asked = [probe for file in artifact.scope for probe in _Prober(compiler, artifact, file, notes).probes()]
    answers = compiler.answers(probe.question for probe in asked)
    reported = set()
    for probe in asked:
        for diagnostic in answers[probe.question]:
            if diagnostic.code == _UNTYPED_MODULE and probe.question.code != "M":
                raise CheckError(f"{probe.question.module} has no TypeScript types. Install its @types package.")
            is_about_it = probe.part[0] <= diagnostic.column < probe.part[1] and diagnostic.code in probe.codes
            if is_about_it and (place := probe.place("")) not in reported:  # a prop that is not there has no values
                reported.add(place)
                yield Finding(probe.name, probe.place(probe.complaint + _advice(diagnostic, explains=probe.explains)))


def _advice(diagnostic: Diagnostic, *, explains: bool) -> str:
    near = re.findall(r"""Did you mean (?:to write )?'"?([^'"]+)"?'\?""", diagnostic.text)
    if near:
        return f" (did you mean {near[-1]}?)"
    reason = diagnostic.text.splitlines()[-1].strip().rstrip(".")
    return f" ({reason[:160]}{'...' if len(reason) > 160 else ''})" if explains else ""


class _Prober:
    """Finds where one file uses the packages."""

    def __init__(self, compiler: Compiler, artifact: Artifact, file: str, notes: list[str]) -> None:
        self.compiler, self.artifact, self.file, self.notes = compiler, artifact, file, notes
        self.linker = Linker(file, FolderScripts(artifact))

    def probes(self) -> Iterator[Probe]:
        document = self.artifact.load(self.file)
        for script in document.parsed_scripts if document else ():
            yield from self._in_script(script)
        for part in document.parts if document else ():
            if isinstance(part, Template | TemplatePage):
                yield from self._in_template(part, (part if isinstance(part, Template) else part.template).language)

    def _in_script(self, script: Script) -> Iterator[Probe]:
        for source, node in imported(script):
            if self._is_ours(source):
                yield from probes.of_import(source, Term(script, node))
        for node in script.nodes("member_expression"):
            if (found := self._origin(script, node)) and found.path:
                yield probes.of_member(found, Term(script, node.children[-1]))
        for node in script.nodes("jsx_opening_element", "jsx_self_closing_element"):
            name, given = node.child_by_field_name("name"), node.children_by_field_name("attribute")
            if not re.fullmatch(r"[a-z][\w-]*", script.text(name)) and (use := self._use(script, name, given)):
                yield from probes.of_jsx_props(use, self.linker)
        for node in script.nodes("call_expression"):
            yield from self._in_call(script, node)

    def _in_call(self, script: Script, call: Node) -> Iterator[Probe]:
        if (found := self._origin(script, call.child_by_field_name("function"))) and found.path:
            yield from probes.of_call(found, Term(script, call), self.linker)
        made = made_by(script, call) if is_factory_call(script, call) else None
        if made and (use := self._use(script, made.reference, made.props)):
            yield from self._props(use, "vue") if is_vues(script, call) else probes.of_jsx_props(use, self.linker)

    def _in_template(self, part: Document, language: str) -> Iterator[Probe]:
        tags = part.tree.tags.values() if isinstance(part.tree, TemplateTree) else ()
        components = [tag for tag in tags if tag.is_component or (language == "vue" and "-" in tag.name)]
        if components and language in _LEFT_OUT:
            self.notes.append(f"{self.file}: {_LEFT_OUT[language]}")
        for tag in components if language in _TEMPLATE_PROBES else ():
            if found := self._first_of_ours(origins(tag, part, self.file, self.artifact)):
                yield from self._props(ComponentUse(found, tag.name, spread_out(tag.props, self.linker)), language)

    def _props(self, use: ComponentUse, framework: str) -> Iterator[Probe]:
        required(framework, self.compiler.base)  # without its types, a component would take any prop
        return _TEMPLATE_PROBES[framework](use, self.linker)

    def _use(self, script: Script, name: Node | None, given: list[Node]) -> ComponentUse | None:
        found = self._origin(script, name)
        return found and ComponentUse(found, script.text(name), spread_out(written_props(script, given), self.linker))

    def _origin(self, script: Script, node: Node | None) -> Origin | None:
        start = origin(script, node)
        return self._first_of_ours(trail(start, self.file, self.linker.scripts)) if start else None

    def _first_of_ours(self, steps: list[Origin]) -> Origin | None:
        spelled = (found for found in steps if all(re.fullmatch(IDENTIFIER, name) for name in found.path))
        return next(filter(self._is_ours, spelled), None)

    def _is_ours(self, found: Origin) -> bool:
        return any(map(found.is_in, self.compiler.packages)) and not re.fullmatch(_ASSETS, found.module)
