"""`attribute`: an element has that attribute and value, however it is quoted, spaced or escaped."""

import re
from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact import Artifact
from htmleval.artifact.html.tree import css_name, css_string, parse_attributes, words
from htmleval.errors import RuleError
from htmleval.options import option, options
from htmleval.rules import Clues, Context, Kind, Need, Outcome, passed, trees
from htmleval.rules.doubt import in_doubt
from htmleval.rules.near_miss import missing_literal
from htmleval.rules.source_match import Substring
from htmleval.verdict import Evidence

# Attributes whose values HTML compares without regard to ASCII case.
_ANY_CASE = words(
    "accept accept-charset align alink as autocapitalize autocomplete autocorrect axis bgcolor charset checked clear "
    "closedby codetype color compact contenteditable crossorigin declare decoding defer dir direction disabled "
    "draggable enctype enterkeyhint face fetchpriority formenctype formmethod frame hidden hreflang http-equiv "
    "inputmode kind lang language link loading media method multiple nohref noresize noshade nowrap popover "
    "popovertargetaction preload readonly referrerpolicy rel rev rules sandbox scope scrolling selected shape "
    "spellcheck target text translate type valign valuetype vlink wrap"
)


@options
class Attribute(Kind):
    spells_its_id = True
    reads = "pages"
    can_be_rendered = True

    attribute: str = option('An element has this attribute, written as name or name="value".')

    @property
    def needs(self) -> Need:
        return Need.MARKUP

    @property
    def wants(self) -> str:
        return f"has attribute {self.attribute}"

    @property
    def clues(self) -> Clues:
        return Clues(literals=(self.attribute,), attributes=tuple(self._wanted))

    @cached_property
    def _wanted(self) -> list[tuple[str, str]]:
        return parse_attributes(self.attribute.removesuffix("=")) or []

    @cached_property
    def _query(self) -> str:
        written = self.attribute
        with_value = {name.lower() for name in re.findall(r"([^\s=]+)\s*=\s*\S", written)}
        query = "".join(_selector(name, value if value or name in with_value else None) for name, value in self._wanted)
        is_one_word = "=" not in written and written.split() == [written]
        if is_one_word:  # substring suites also list tags, classes and roles here
            query += f", {css_name(written)}, [class~={css_string(written)}], [role~={css_string(written)}]"
        return query

    def validate(self) -> None:
        is_mistyped = any(set(name) & set("<>\"'[]^$*~|") or value[:1] in ("“", "‘") for name, value in self._wanted)
        if is_mistyped or not self._wanted:
            raise RuleError(
                f"{self.attribute} is not an attribute. Write a name, or a name and its whole value as in "
                'type="email"; for part of a value use a selector rule.'
            )

    def on_source(self) -> Kind:
        return Substring.standing_for(self, "attribute", self.attribute)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        name, value = self._wanted[0]
        for tree in trees(artifact):
            # Only `Tree.select` sees SVG's mixed-case names, but the direct look-up is much faster.
            if found := tree.root.select_one(self._query) or next(iter(tree.select(self._query)), None):
                return passed(map(tree.evidence, [found], [name], strict=False))
        if doubt := in_doubt(artifact, self._query, self.wants):
            return doubt
        summary = f"missing attribute: {self.attribute}"
        return missing_literal(summary, self.attribute, artifact, self.setup, _similar(name, value, artifact))


def _selector(name: str, value: str | None) -> str:
    if value is None:
        return f"[{css_name(name)}]"
    return f"[{css_name(name)}={css_string(value)} {'i' if name in _ANY_CASE else 's'}]"


def _similar(name: str, value: str, artifact: Artifact) -> Iterator[Evidence]:
    for tree in trees(artifact):
        same_name = tree.select(_selector(name, None)) if value else []
        for element in same_name:
            if (found := element.attr(name) or "").lower() == value.lower() and found != value:
                yield tree.evidence(element, name, f'found {name}="{found}", which differs in case')
        for element in tree.elements() if name in tree.markup.lowered else ():
            for other in element.attrs:
                if name in other and other != name and (not value or element.attr(other) == value):
                    yield tree.evidence(element, other, f"found {other}")
        if same_name:
            values = list(dict.fromkeys(f'{name}="{(element.attr(name) or "")[:40]}"' for element in same_name))
            yield tree.evidence(same_name[0], name, f"found {', '.join(values[:4])}")
