"""`attribute`: an element has that attribute and value, however it is quoted, spaced or escaped."""

import re
from collections.abc import Iterator

from htmleval.artifact import Artifact
from htmleval.artifact.tree import css_name, css_string, parse_attributes, words
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, held, trees
from htmleval.rules.near_miss import missing_literal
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


def build(spec: Spec, setup: Setup) -> Check:
    written = spec["attribute"]
    is_bare = "=" not in written.removesuffix("=")
    wanted = parse_attributes(written.removesuffix("="))
    if not wanted or any(set(name) & set("<>\"'[]^$*~|") or value[:1] in ("“", "‘") for name, value in wanted):
        raise RuleError(
            f'{written} is not an attribute. Write a name, or a name and its whole value as in type="email"; '
            "for part of a value use a selector rule."
        )
    with_value = {name.lower() for name in re.findall(r"([^\s=]+)\s*=\s*\S", written)}
    selector = "".join(_selector(name, value if value or name in with_value else None) for name, value in wanted)
    if is_bare and written.split() == [written] and not written.endswith("="):
        selector += f", {css_name(written)}, [class~={css_string(written)}], [role~={css_string(written)}]"

    def run(artifact: Artifact, context: Context) -> Outcome:
        for tree in trees(artifact):
            # Only `Tree.select` sees SVG's mixed-case names, but the direct look-up is much faster.
            if found := tree.root.select_one(selector) or next(iter(tree.select(selector)), None):
                return held(map(tree.evidence, [found], [wanted[0][0]]))
        return missing_literal(
            f"missing attribute: {written}", written, artifact, setup, _similar(*wanted[0], artifact)
        )

    return Check(run, f"has attribute {written}", needs_markup=True, reads="pages")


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
