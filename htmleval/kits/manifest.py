"""A custom-elements manifest: the elements of a design system, and what each of them takes.

The format is described at https://github.com/webcomponents/custom-elements-manifest.
"""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any, Literal, NamedTuple

from htmleval.errors import RuleError

Sort = Literal["attribute", "property", "slot", "part", "state", "event", "custom property"]

_KEYS: dict[Sort, str] = {
    "attribute": "attributes",
    "property": "members",
    "slot": "slots",
    "part": "cssParts",
    "state": "cssStates",
    "event": "events",
    "custom property": "cssProperties",
}


class Feature(NamedTuple):
    """An attribute, a slot or the like. `deprecation` is the advice that comes with one, which may be empty."""

    type: str
    deprecation: str | None


class Definition(NamedTuple):
    tag: str
    features: Mapping[Sort, Mapping[str, Feature]]
    deprecation: str | None
    dependencies: tuple[str, ...]  # the elements inside its shadow root, whose events can come out of it


Manifest = Mapping[str, Definition]


def read_manifest(text: str, name: str) -> dict[str, Definition]:
    try:
        modules = _objects(json.loads(text), "modules")
    except (ValueError, RecursionError) as error:
        raise RuleError(f"{name} is not valid JSON ({error}). Rebuild the manifest.") from None
    declarations = [declaration for module in modules for declaration in _objects(module, "declarations")]
    by_name = {_name(declaration): declaration for declaration in declarations}
    tags = {found["tagName"]: found for found in declarations if isinstance(found.get("tagName"), str)}
    for export in (export for module in modules for export in _objects(module, "exports")):
        if export.get("kind") == "custom-element-definition" and _name(export.get("declaration")) in by_name:
            tags.setdefault(_name(export), by_name[_name(export["declaration"])])
    if not tags:
        raise RuleError(f'{name} declares no element. Give the file that "customElements" in package.json names.')
    return {tag: _definition(tag, _with_ancestors(declaration, by_name)) for tag, declaration in tags.items() if tag}


def _objects(holder: object, key: str) -> list[dict[str, Any]]:
    found = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []


def _name(item: object) -> str:
    return str(item.get("name") or "") if isinstance(item, dict) else ""


def _with_ancestors(declaration: dict[str, Any], by_name: Mapping[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Not every tool copies what a class inherits into it."""
    family = [declaration]
    for member in family:
        parents = (by_name.get(_name(parent)) for parent in (member.get("superclass"), *_objects(member, "mixins")))
        family += [parent for parent in parents if parent and not any(parent is known for known in family)]
    return family


def _definition(tag: str, family: list[dict[str, Any]]) -> Definition:
    features = {sort: dict(_features(family, key)) for sort, key in _KEYS.items()}
    dependencies = family[0].get("dependencies")
    inside = tuple(map(str, dependencies)) if isinstance(dependencies, list) else ()
    return Definition(tag, features, _deprecation(family[0]), inside)


def _features(family: list[dict[str, Any]], key: str) -> Iterator[tuple[str, Feature]]:
    for item in (item for declaration in reversed(family) for item in _objects(declaration, key)):
        if item.get("privacy", "public") == "public" and not item.get("static"):
            # Some tools add the type with its aliases spelled out, under one of the first two names.
            types = (item.get(name) for name in ("parsedType", "expandedType", "type"))
            text = next((str(found.get("text", "")) for found in types if isinstance(found, dict)), "")
            yield _name(item).lower() if key == "attributes" else _name(item), Feature(text, _deprecation(item))


def _deprecation(item: dict[str, Any]) -> str | None:
    said = item.get("deprecated")
    return " ".join(said.split()) if isinstance(said, str) and said != "false" else "" if said is True else None


class Values(NamedTuple):
    """What a type allows an attribute to be."""

    words: tuple[str, ...]
    takes_numbers: bool
    is_flag: bool


def allowed_values(type_text: str) -> Values | None:
    """None for a type that takes any string, or that cannot be told from its name."""
    words, others = [], set()
    for member in filter(None, (part.strip() for part in re.findall(r"""(?:'[^']*'|"[^"]*"|[^|])+""", type_text))):
        if found := re.fullmatch(r"""'([^']*)'|"([^"]*)"|(-?[\d.]+|true|false)""", member):
            words.append(found[found.lastindex or 0])
        else:
            others.add(member)
    others -= {"undefined", "null"}
    if others - {"number", "boolean"} or not (words or others):
        return None
    return Values(tuple(words), "number" in others, "boolean" in others)
