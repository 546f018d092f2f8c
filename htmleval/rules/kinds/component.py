"""`component`: an element has that tag name or that whole class token."""

import re
from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact import Artifact
from htmleval.artifact.html.tree import css_name, css_string
from htmleval.errors import CheckError, RuleError, nearest
from htmleval.options import option, options
from htmleval.rules import Clues, Context, Kind, Need, Outcome, passed, trees
from htmleval.rules.doubt import in_doubt
from htmleval.rules.near_miss import missing, missing_literal
from htmleval.rules.source_match import Substring
from htmleval.verdict import Evidence

_NAMES_COMPARED = 500


@options
class Component(Kind):
    spells_its_id = True
    reads = "pages"
    can_be_rendered = True

    component: str = option("An element has this tag name or this whole class token.")
    module: str | None = option("The package or module that it must be imported from.", key="from", default=None)

    @property
    def needs(self) -> Need:
        return Need.MARKUP

    @property
    def wants(self) -> str:
        return f"has component {self.component}" + (f" from {self.module}" if self.module else "")

    @property
    def clues(self) -> Clues:
        return Clues(literals=(self.component,), classes=tuple(self.component.split()))

    @cached_property
    def _class_query(self) -> str:
        # Several names are the classes of one element, as substring suites write them.
        return "".join(f"[class~={css_string(name)}]" for name in self.component.split())

    @cached_property
    def _query(self) -> str:
        is_one_word = self.component.split() == [self.component]
        return f"{self._class_query}, {css_name(self.component)}" if is_one_word else self._class_query

    def validate(self) -> None:
        if not self.component.split() or self.component[0] in "<.":
            raise RuleError(f'"{self.component}" is not a tag name or class. Write the bare name, as in "kit-card".')
        if self.module and not re.fullmatch(r"[A-Za-z_$][\w$.]*", self.component):
            raise RuleError(
                f'"{self.component}" cannot be imported. Give the name that {self.module} exports, as "Modal".'
            )

    def on_source(self) -> Kind:
        return Substring.standing_for(self, "component", self.component)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        name, near = self.component, []
        if self.module and any(tree.invisible is not None for tree in trees(artifact)):
            raise CheckError('a rendered page has no imports. Remove "rendered" from a rule with "from".')
        for tree in () if self.module else trees(artifact):
            query = self._class_query if tree.is_template and not name.islower() else self._query
            if found := tree.root.select_one(query):
                return passed(map(tree.evidence, [found]))
        if any(tree.is_template for tree in trees(artifact)):
            from htmleval.rules.components import component_uses

            for is_it, place in component_uses(artifact, name, self.module):
                if is_it:
                    return passed([place])
                near.append(place)
            if not self.module and (doubt := in_doubt(artifact, self._class_query, self.wants)):
                return doubt
        summary = f"missing component: {name}" + (f" from {self.module}" if self.module else "")
        return (
            missing(summary, near)
            if near
            else missing_literal(summary, name, artifact, self.setup, _similar(name, artifact))
        )


def _similar(name: str, artifact: Artifact) -> Iterator[Evidence]:
    lowered = name.lower()
    for tree in trees(artifact):
        names = {tree.tag_name(element) if key == element.tag else key: element for key, element in tree.names.items()}
        if same := next((other for other in names if other.lower() == lowered), None):
            yield tree.evidence(names[same], "class", f"found {same}, which differs in case")
        if longer := min((other for other in names if name in other), key=len, default=None):
            yield tree.evidence(names[longer], "class", f"found {longer}")
        alike = [other for other in names if abs(len(other) - len(name)) < 3 and len(set(other) ^ set(name)) < 3]
        if alike and (slip := nearest(name, alike[:_NAMES_COMPARED], 0.85)):
            yield tree.evidence(names[slip], "class", f"found {slip}")
