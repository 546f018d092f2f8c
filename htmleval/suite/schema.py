"""A suite's JSON Schema, derived from the typed options. `python -m htmleval.suite.schema` rewrites schema.json."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import is_dataclass
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin

from htmleval.options import ONE_OR_MANY, Option, alternatives, leading_key, options_of
from htmleval.rules.base import Rule, Terms
from htmleval.rules.registry import kind_class, kind_modules
from htmleval.rules.rendering import Rendering
from htmleval.suite.options import SuiteOptions
from htmleval.suite.receipts import SCHEMA_PATH
from htmleval.verdict import Json

_FREE_KEYS = {"patternProperties": {r"^(x-.*|metadata|\$schema)$": True}, "additionalProperties": False}
_JSON_TYPES = {str: "string", bool: "boolean", int: "integer", float: "number", NoneType: "null"}


def suite_schema() -> Json:
    writer = _Writer()
    writer.definitions["ruleOrId"] = {"if": {"type": "string"}, "else": _reference("rule")}
    writer.definitions["rule"] = writer.rule()
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "htmleval suite"}
    return header | writer.object(SuiteOptions) | {"$defs": writer.definitions}


def schema_text() -> str:
    return json.dumps(suite_schema(), indent=2) + "\n"


def _reference(name: str) -> Json:
    return {"$ref": f"#/$defs/{name}"}


def _any_key(keys: Sequence[str]) -> list[Json]:
    return [{"required": [key]} for key in keys]


class _Writer:
    def __init__(self) -> None:
        self.definitions: Json = {}
        self._names: dict[tuple[Any, ...], str] = {}

    def rule(self) -> Json:
        kinds = [kind_class(key) for key in kind_modules()]
        schema = self.one_of(kinds, extras=[Rendering])
        schema["properties"] = self.object(Terms)["properties"] | schema["properties"]
        renderable = [leading_key(kind) for kind in kinds if kind.can_be_rendered]
        schema["dependentSchemas"][leading_key(Rendering)] = {"anyOf": _any_key(renderable)}
        return schema

    def object(self, cls: Any) -> Json:
        declared = options_of(cls)
        required = [each.key for each in declared if each.is_required]
        properties = {each.key: self.option(each) for each in declared}
        return {"type": "object", **({"required": required} if required else {}), "properties": properties} | _FREE_KEYS

    def one_of(self, classes: Sequence[Any], extras: Sequence[Any] = ()) -> Json:
        """One object for several classes, so that a misplaced key is reported as that and not as "no class fits".

        The leading key of exactly one class must be present. That of an extra class may come with it.
        """
        takers: dict[str, dict[str, Json]] = {}  # by key, its schema in each class that takes it
        dependent: Json = {}
        for cls in [*classes, *extras]:
            leader, own = leading_key(cls), self.object(cls)
            for key, schema in own["properties"].items():
                takers.setdefault(key, {})[leader] = schema
            if len(own["required"]) > 1:
                dependent[leader] = {"required": own["required"]}
        properties = {}
        for key, schemas in takers.items():
            first = properties[key] = next(iter(schemas.values()))
            if any(_undescribed(schema) != _undescribed(first) for schema in schemas.values()):
                properties[key] = {}
                for leader, schema in schemas.items():
                    dependent.setdefault(leader, {}).setdefault("properties", {})[key] = schema
            if key not in schemas and len(schemas) < len(classes):
                dependent[key] = {"anyOf": _any_key(list(schemas))}
        choice = {"oneOf": _any_key([leading_key(cls) for cls in classes]), "dependentSchemas": dependent}
        return {"type": "object", "properties": properties} | _FREE_KEYS | choice

    def option(self, declared: Option) -> Json:
        """None, at the top of an option's type, stands for a key that is left out."""
        present = [choice for choice in alternatives(declared.type) if choice is not NoneType]
        return self._union(present) | dict(declared.schema)

    def _union(self, choices: Sequence[Any]) -> Json:
        classes = tuple(choice for choice in choices if is_dataclass(choice) and choice is not Rule)
        typed = [self._single(choice) for choice in choices if choice not in classes]
        if classes:
            typed.append({"type": "object"} | self._defined(classes))
        if len(typed) == 1:
            return {key: value for key, value in typed[0].items() if key != "type" or not classes}
        names = [name for schema in typed for name in _listed(schema["type"])]
        branches = [{"if": {"type": schema.pop("type")}, "then": schema} for schema in typed if len(schema) > 1]
        return {"type": list(dict.fromkeys(names)), **({"allOf": branches} if branches else {})}

    def _single(self, annotation: Any) -> Json:
        origin, arguments = get_origin(annotation), get_args(annotation)
        if origin is Annotated and ONE_OR_MANY in arguments:
            return self._single(arguments[0]) | {"type": ["string", "array"], "minLength": 1, "minItems": 1}
        if origin is Annotated:
            keywords = {key: value for extra in arguments[1:] for key, value in extra.schema.items()}
            return self._union(alternatives(arguments[0])) | keywords
        if origin is Literal:
            return {"type": _JSON_TYPES[type(arguments[0])], "enum": list(arguments)}
        if origin is tuple:
            return {"type": "array", "items": self._union(alternatives(arguments[0]))}
        if origin is Mapping:
            return {"type": "object", "additionalProperties": self._union(alternatives(arguments[1]))}
        if annotation is Rule:
            return _reference("ruleOrId")
        if annotation is Any:
            return {}
        return {"type": _JSON_TYPES[annotation]} | ({"minLength": 1} if annotation is str else {})

    def _defined(self, classes: tuple[Any, ...]) -> Json:
        """A reference, since a class may hold itself."""
        if classes not in self._names:
            name = _common_class(classes).__name__.removesuffix("Options")
            name = name[0].lower() + name[1:]
            name += str(len(self.definitions)) if name in self.definitions else ""
            self._names[classes], self.definitions[name] = name, {}
            self.definitions[name] = self.object(classes[0]) if len(classes) == 1 else self.one_of(classes)
        return _reference(self._names[classes])


def _common_class(classes: Sequence[Any]) -> Any:
    return next(base for base in classes[0].__mro__ if all(issubclass(cls, base) for cls in classes))


def _undescribed(schema: Json) -> Json:
    return {key: value for key, value in schema.items() if key != "description"}


def _listed(names: str | list[str]) -> list[str]:
    return [names] if isinstance(names, str) else names


if __name__ == "__main__":
    SCHEMA_PATH.write_text(schema_text(), encoding="utf-8")
