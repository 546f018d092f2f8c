"""`component`: an element has that tag name or that whole class token."""

from collections.abc import Iterator

from htmleval.artifact import Artifact
from htmleval.artifact.tree import css_name, css_string
from htmleval.errors import nearest
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, held, trees
from htmleval.rules.near_miss import missing_literal
from htmleval.verdict import Evidence

_NAMES_COMPARED = 500


def build(spec: Spec, setup: Setup) -> Check:
    name = spec["component"]
    if not name.split() or name[0] in "<.":
        raise RuleError(f'"{name}" is not a tag name or class. Write the bare name, as in "kit-card".')
    # Several names are the classes of one element, as substring suites write them.
    selector = "".join(f"[class~={css_string(token)}]" for token in name.split())
    if name.split() == [name]:
        selector += f", {css_name(name)}"

    def run(artifact: Artifact, context: Context) -> Outcome:
        for tree in trees(artifact):
            if found := tree.root.select_one(selector):
                return held(map(tree.evidence, [found]))
        return missing_literal(f"missing component: {name}", name, artifact, setup, _similar(name, artifact))

    return Check(run, f"has component {name}", needs_markup=True, reads="pages")


def _similar(name: str, artifact: Artifact) -> Iterator[Evidence]:
    lowered = name.lower()
    for tree in trees(artifact):
        names = tree.names
        if same := next((other for other in names if other.lower() == lowered), None):
            yield tree.evidence(names[same], "class", f"found {same}, which differs in case")
        if longer := min((other for other in names if name in other), key=len, default=None):
            yield tree.evidence(names[longer], "class", f"found {longer}")
        alike = [other for other in names if abs(len(other) - len(name)) < 3 and len(set(other) ^ set(name)) < 3]
        if alike and (slip := nearest(name, alike[:_NAMES_COMPARED], 0.85)):
            yield tree.evidence(names[slip], "class", f"found {slip}")
