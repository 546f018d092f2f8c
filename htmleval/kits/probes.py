"""The questions that hold one use of a package to its types: an import, a member, a call, or a component's props."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from htmleval.artifact.script.imports import Origin
from htmleval.artifact.script.linking import Linker
from htmleval.artifact.script.script import Term, arguments
from htmleval.artifact.source import Span
from htmleval.artifact.templates.tags import Prop
from htmleval.kits.spelling import IDENTIFIER, literals, sole_literal, string_literal
from htmleval.kits.typescript import PROPS_OF, UNKNOWN, Question
from htmleval.verdict import Evidence

# The compiler's codes.
_NO_MODULE = (2307,)
_NO_EXPORT = (1192, 2305, 2459, 2460, 2613, 2614, 2724)
_NO_MEMBER = (2339, 2551)
_WRONG_VALUE = (2322, 2820)
_MISMATCH = (*_WRONG_VALUE, 2345, 2353, 2561, 2559, 2769)
_CHOOSE_THE_ELEMENT = ("component", "as", "renderRoot")  # they decide which other props there are
_NOT_PROPS = ("key", "ref", "style", "css", "sx", "children")

Place = Callable[[str], Evidence]  # given a note


class Probe(NamedTuple):
    """A question, and what is wrong if the compiler objects to a part of it."""

    question: Question
    part: Span
    codes: tuple[int, ...]
    name: str
    complaint: str
    place: Place
    explains: bool = False  # the compiler's own words say more


class ComponentUse(NamedTuple):
    component: Origin
    written: str  # its name in the tag
    props: Mapping[str, Prop]


def of_import(found: Origin, term: Term) -> Iterator[Probe]:
    if not found.path:
        complaint = f"there is no module {found.module}"
        yield Probe(Question(found.module, "M"), (-1, 0), _NO_MODULE, found.module, complaint, _place(term))
    elif len(found.path) > 1:
        yield of_member(found, term)
    elif re.fullmatch(IDENTIFIER, name := found.path[0]):
        complaint = f"{found.module} does not export {name}"
        yield Probe(Question(found.module, "", name), (0, len(name) + 10), _NO_EXPORT, name, complaint, _place(term))


def of_member(found: Origin, term: Term) -> Probe:
    code, name = _reference(found), found.path[-1]
    complaint = f"{'.'.join(found.path[:-1]) or found.module} has no {name}"
    part = len(code) - len(name), len(code)
    return Probe(Question(found.module, code), part, _NO_MEMBER, name, complaint, _place(term))


def of_call(found: Origin, call: Term, linker: Linker) -> Iterator[Probe]:
    terms = [Term(call.script, node) for node in arguments(call.node)]
    if call.node.child_by_field_name("type_arguments") or any(term.node.type == "spread_element" for term in terms):
        return
    given = [sole_literal(term, linker) for term in terms]
    question = Question(found.module, f"{_reference(found)}({', '.join(given)})")
    start, name = len(_reference(found)) + 1, found.path[-1]
    for term, code in zip(terms, given, strict=True):
        if code != UNKNOWN:
            complaint, part = f"{name}() cannot take {_shown(code)}", (start, start + len(code))
            yield Probe(question, part, _MISMATCH, name, complaint, _place(term), explains=True)
        start += len(code) + 2


def of_jsx_props(use: ComponentUse, linker: Linker) -> Iterator[Probe]:
    values = {name: _values(use.props[name], linker) for name in _names(use)}
    if "renderRoot" in values:
        values["renderRoot"] = [f"() => {UNKNOWN}"]
    settled = {name: codes[0] if len(codes) == 1 else UNKNOWN for name, codes in values.items()}
    lead = f"<{_reference(use.component)} "

    def probe(name: str, value: str, others: list[str]) -> Probe:
        rest = "".join(f" {other}={{{settled[other]}}}" for other in others if other != name)
        return _of_prop(use, name, value, (lead, f"{name}={{{value}}}", f"{rest} />"), _MISMATCH)

    for name, codes in values.items():
        yield probe(name, UNKNOWN, [other for other in _CHOOSE_THE_ELEMENT if other in values])
        yield from (probe(name, code, list(values)) for code in codes if code != UNKNOWN and name != "renderRoot")


def of_svelte_props(use: ComponentUse, linker: Linker) -> Iterator[Probe]:
    for name in (name for name in _names(use) if name != "slot"):
        for code in dict.fromkeys([UNKNOWN, *_values(use.props[name], linker)]):
            yield _of_prop(use, name, code, _as_a_member(use, "svelte", name, code), _MISMATCH)


def of_vue_props(use: ComponentUse, linker: Linker) -> Iterator[Probe]:
    """Only values: Vue hands a prop that a component does not declare on to the elements and components inside it."""
    use = use._replace(props={_camel_case(written): prop for written, prop in use.props.items()})
    for name in _names(use):
        prop = use.props[name]
        may_be_true = ('""', json.dumps(prop.name))  # as Vue reads them, if the prop is a boolean
        for code in _values(prop, linker) if prop.value is not None else ():
            if code not in (UNKNOWN, *may_be_true):
                yield _of_prop(use, name, code, _as_a_member(use, "vue", name, code), _WRONG_VALUE)


def _of_prop(use: ComponentUse, name: str, value: str, code: tuple[str, str, str], codes: tuple[int, ...]) -> Probe:
    """`code` is what comes before the prop, the prop, and the rest. An unknown value asks only for the name."""
    before, own, _ = code
    owner, prop, is_known = f"<{use.written}>", use.props[name], value != UNKNOWN
    complaint = f"{name} of {owner} cannot be {_shown(value)}" if is_known else f"{owner} has no prop {name}"
    question, part = Question(use.component.module, "".join(code)), (len(before), len(before + own))
    return Probe(question, part, codes, name, complaint, partial(prop.view.evidence, prop.offset), is_known)


def _as_a_member(use: ComponentUse, framework: str, name: str, value: str) -> tuple[str, str, str]:
    props = f"Partial<{PROPS_OF[framework]}<typeof {_reference(use.component)}>>"
    return f"const props: {props} = {{ ", f"{name}: {value}", " }"


def _names(use: ComponentUse) -> list[str]:
    return [name for name in use.props if re.fullmatch(IDENTIFIER, name) and name not in _NOT_PROPS]


def _values(prop: Prop, linker: Linker) -> list[str]:
    if isinstance(prop.value, Term):
        return literals(prop.value, linker)
    return ["true" if prop.value is None else string_literal(prop.value)]


def _camel_case(name: str) -> str:
    return re.sub(r"-(\w)", lambda found: found[1].upper(), name)


def _place(term: Term) -> Place:
    return partial(term.script.view.evidence, term.script.start(term.node))


def _reference(found: Origin) -> str:
    return ".".join(["M", *found.path])


def _shown(code: str) -> str:
    return code if len(code) <= 60 else "this value"
