"""Frozen dataclasses that are cheap to define.

`dataclass` writes and compiles up to six methods for each class, which for all our classes was a fifth of start-up.
"""

from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, NoReturn, TypeVar, dataclass_transform

T = TypeVar("T")


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def frozen(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True, eq=False, repr=False)`, with methods that need no compiling."""
    cls.__doc__ = cls.__doc__ or cls.__name__  # or `dataclass` works one out from the signature
    made: Any = dataclass(init=False, eq=False, repr=False)(cls)
    declared = {each.name: each for each in fields(made)}
    defaults = {name: each.default for name, each in declared.items() if each.default is not MISSING}
    factories = {name: each.default_factory for name, each in declared.items() if each.default_factory is not MISSING}

    def initialize(self: T, /, *in_order: Any, **by_name: Any) -> None:
        values = defaults | by_name
        for name, make in factories.items():
            if name not in values:
                values[name] = make()
        if in_order:
            values.update(zip(declared, in_order, strict=False))
        if values.keys() != declared.keys() or len(in_order) > len(declared):
            raise TypeError(f"{cls.__name__} takes {', '.join(declared)}")
        object.__setattr__(self, "__dict__", values)

    made.__init__, made.__setattr__, made.__delattr__ = initialize, _refuse, _refuse
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value(cls: type[T]) -> type[T]:
    """As `dataclass(frozen=True)`, for a public class: it has a real signature, and is compared and shown by field."""
    made: Any = dataclass(frozen=True, eq=False, repr=False)(cls)
    compared = attrgetter(*(each.name for each in fields(made) if each.compare))
    shown = [each.name for each in fields(made) if each.repr]

    def equals(self: T, other: object) -> Any:
        return compared(self) == compared(other) if type(other) is type(self) else NotImplemented

    def show(self: T) -> str:
        return f"{type(self).__qualname__}({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"

    made.__eq__, made.__hash__, made.__repr__ = equals, lambda self: hash(compared(self)), show
    return cls


def _refuse(self: object, name: str, *_: object) -> NoReturn:
    raise FrozenInstanceError(f"cannot change the field {name!r}")
