"""Typed options: frozen dataclasses that stand for the objects of a suite file.

A field's type and its `option(...)` say all there is to know about a key. This module reads JSON into such a class
and writes it back, and `suite/schema.py` derives the JSON Schema from the same declarations.

    JSON                          Type
    string, number, true, false   str, int, float, bool, Literal[...]
    list                          tuple[X, ...]; `Strings` also takes a lone string
    object with known keys        another options class
    object with any keys          Mapping[str, X]
    one of several                X | Y, told apart by JSON type, and options classes by their first required key
    anything                      Any
"""

from collections.abc import Callable, Mapping
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from functools import cache, partial
from types import NoneType
from typing import (
    Annotated,
    Any,
    ForwardRef,
    Literal,
    NamedTuple,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

Readers = Mapping[Any, Callable[[Any], Any]]
Read = Callable[[Any, Readers], Any]  # from JSON to one type


class Keywords:
    """JSON Schema keywords that narrow a type, inside `Annotated`. Unlike a dict, it can be part of a union."""

    def __init__(self, schema: Mapping[str, Any]) -> None:
        self.schema = schema


ONE_OR_MANY = "one or many"
Strings = Annotated[tuple[str, ...], ONE_OR_MANY]
Seconds = Annotated[float, Keywords({"exclusiveMinimum": 0, "maximum": 86400})]
Points = Annotated[float, Keywords({"minimum": 0, "maximum": 1e9})]
Share = Annotated[float, Keywords({"minimum": 0, "maximum": 1})]
Natural = Annotated[int, Keywords({"minimum": 0})]
Text = Annotated[str, Keywords({"minLength": 0})]  # a plain `str` may not be empty


def option(description: str = "", *, default: Any = MISSING, key: str | None = None, **schema: Any) -> Any:
    """A key of the suite. It is the field's name in camelCase unless `key` is given, and required without a default.

    `schema` holds JSON Schema keywords that the type does not imply, such as `minItems=1`.
    """
    metadata = {"key": key, "schema": ({"description": description} if description else {}) | schema}
    if isinstance(default, dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass_transform(kw_only_default=True, frozen_default=True, field_specifiers=(option, field))
def options[T](cls: type[T]) -> type[T]:
    """A frozen dataclass whose fields are keys of the suite."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out from the signature, which is slow
    return dataclass(frozen=True, kw_only=True, eq=False, repr=False)(cls)


class Option(NamedTuple):
    name: str
    key: str
    type: Any
    default: Any
    schema: Mapping[str, Any]

    @property
    def is_required(self) -> bool:
        return self.default is MISSING


def options_of(cls: Any) -> tuple[Option, ...]:
    return _options_of(cls)  # to a type checker, a cached function takes no class


@cache
def _options_of(cls: Any) -> tuple[Option, ...]:
    declared = [each for each in fields(cls) if "schema" in each.metadata]
    types = {each.name: each.type for each in declared}
    if any(map(_names_a_later_class, types.values())):
        types = get_type_hints(cls, include_extras=True)
    return tuple(
        Option(each.name, _key(each), types[each.name], _default(each), each.metadata["schema"]) for each in declared
    )


def _names_a_later_class(annotation: Any) -> bool:
    if isinstance(annotation, type):
        return False
    if isinstance(annotation, str | ForwardRef):
        return True
    annotation = _bare(annotation)
    return get_origin(annotation) is not Literal and any(map(_names_a_later_class, get_args(annotation)))


def _key(declared: Field[Any]) -> str:
    first, *rest = declared.name.split("_")
    return declared.metadata["key"] or first + "".join(word.title() for word in rest)


def _default(declared: Field[Any]) -> Any:
    return declared.default if declared.default_factory is MISSING else declared.default_factory()


def leading_key(cls: Any) -> str:
    """The key that tells an options class from the others of a union."""
    return next(each.key for each in options_of(cls) if each.is_required)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    return get_args(annotation) if get_origin(annotation) is Union else (annotation,)


def parse[T](cls: Callable[..., T], data: Mapping[str, Any], readers: Readers | None = None, /, **others: Any) -> T:
    """`data` has passed the schema. `readers` read the types that need more than JSON. `others` are other fields."""
    for key, value in data.items():
        if found := _field_for(cls, key):
            name, read = found
            others[name] = read(value, readers or {})
    return cls(**others)


@cache
def _field_for(cls: Any, key: str) -> tuple[str, Read] | None:
    """Looking into a type is slow, and a suite has hundreds of values for a few fields, so it is done once a field."""
    return next(((each.name, _reader(each.type)) for each in options_of(cls) if each.key == key), None)


def _reader(annotation: Any) -> Read:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Union:
        return _union_reader([choice for choice in arguments if choice is not NoneType])
    if origin is Annotated:
        read = _reader(arguments[0])
        if ONE_OR_MANY not in arguments:
            return read
        return lambda value, readers: read(value if isinstance(value, list) else [value], readers)
    if origin is tuple:
        read = _reader(arguments[0])
        return lambda value, readers: tuple([read(item, readers) for item in value])
    if origin is Mapping:
        read = _reader(arguments[1])
        return lambda value, readers: {key: read(item, readers) for key, item in value.items()}
    if annotation is int:
        return lambda value, _: int(value)  # to JSON Schema, 2.0 is a whole number
    if isinstance(annotation, type) and is_dataclass(annotation):
        return partial(_read_object, annotation)
    return _as_it_is


def _read_object(cls: Any, value: Any, readers: Readers) -> Any:
    return readers[cls](value) if cls in readers else parse(cls, value, readers)


def _as_it_is(value: Any, _: Readers) -> Any:
    return value


def _union_reader(choices: list[Any]) -> Read:
    """A plain value stands for itself, unless there is only one choice."""
    if len(choices) == 1:
        read = _reader(choices[0])
        return lambda value, readers: None if value is None else read(value, readers)
    classes = [choice for choice in choices if is_dataclass(choice)]
    by_leading_key = {leading_key(cls): cls for cls in classes} if len(classes) > 1 else {}
    mappings = [choice for choice in choices if get_origin(choice) is Mapping]
    lists = [choice for choice in choices if get_origin(_bare(choice)) is tuple]
    read_dict, read_list = (_reader(found[0] if found else Any) for found in (classes or mappings, lists))

    def read_choice(value: Any, readers: Readers) -> Any:
        if not isinstance(value, dict):
            return read_list(value, readers) if isinstance(value, list) else value
        if by_leading_key:
            return _read_object(next(cls for key, cls in by_leading_key.items() if key in value), value, readers)
        return read_dict(value, readers)

    return read_choice


def _bare(annotation: Any) -> Any:
    return get_args(annotation)[0] if get_origin(annotation) is Annotated else annotation


def to_json(value: Any) -> Any:
    """The JSON that `parse` would read as this, without the keys that have their default."""
    if hasattr(value, "to_json"):
        return value.to_json()
    if is_dataclass(value):
        given = [(each, getattr(value, each.name)) for each in options_of(type(value))]
        return {each.key: to_json(item) for each, item in given if item != each.default}
    if isinstance(value, Mapping):
        return {key: to_json(item) for key, item in value.items()}
    return [to_json(item) for item in value] if isinstance(value, tuple) else value
