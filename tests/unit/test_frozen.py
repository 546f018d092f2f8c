import pickle
from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from htmleval.frozen import frozen, value


@frozen
class Box:
    name: str
    size: int = 1
    items: list = field(default_factory=list)


@frozen
class Crate(Box):
    label: str = field()


def test_fields_are_given_in_order_or_by_name_and_have_defaults():
    assert vars(Box("a", 2)) == {"name": "a", "size": 2, "items": []}
    assert vars(Crate(name="a", label="b")) == {"name": "a", "size": 1, "items": [], "label": "b"}
    assert Box("a").items is not Box("a").items


@pytest.mark.parametrize("make", [Box, lambda: Box("a", colour=1), lambda: Box("a", 1, [], 4), lambda: Crate("a")])
def test_a_missing_or_unknown_field_is_refused(make):
    with pytest.raises(TypeError):
        make()


def test_it_can_be_copied_but_not_changed():
    box = Box("a")
    with pytest.raises(FrozenInstanceError):
        box.size = 2
    assert (replace(box, size=2).size, box.size) == (2, 1)
    assert vars(pickle.loads(pickle.dumps(box))) == vars(box)


@pytest.mark.parametrize("decorate", [value, dataclass(frozen=True)])
def test_a_value_behaves_as_a_frozen_dataclass(decorate):
    @decorate
    class Point:
        x: int
        y: str = "a"
        aside: int = field(default=0, repr=False, compare=False)

    assert Point(1) == Point(1, aside=2) != Point(1, "b") != (1, "b")
    assert hash(Point(1, aside=2)) == hash((1, "a"))
    assert repr(Point(1)).endswith(".Point(x=1, y='a')")
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2
