"""The props of a component that are CSS under another name, as in `<Text c="#f00" p="13px">`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from htmleval.artifact.script.imports import origin
from htmleval.artifact.script.script import Term
from htmleval.artifact.script.styles import css_property
from htmleval.artifact.script.values import Text, entries, sources, spelled, strings
from htmleval.artifact.source import View
from htmleval.artifact.templates.tags import Tag
from htmleval.verdict import Evidence

_COLOURS = r"c|bg|color|background|fill|stroke|gradient|bgGradient|gradient(?:From|Via|To)|[a-z]\w*Color"
_LENGTHS = (
    r"(?:padding|margin|inset)(?:-[a-z-]+)?|(?:row-|column-)?gap|(?:min-|max-)?(?:width|height)|top|right|bottom|left"
    r"|font-size|line-height|letter-spacing|border(?:-radius|-width)?"
)
_SIDES = {"": "", "t": "-top", "r": "-right", "b": "-bottom", "l": "-left", "x": "-inline", "y": "-block"}
_SIDES |= {"s": "-inline-start", "e": "-inline-end", "is": "-inline-start", "ie": "-inline-end"}
# The short names of Mantine, Chakra, MUI and Radix Themes.
_SHORT = {box[0] + letter: box + side for box in ("padding", "margin") for letter, side in _SIDES.items()}
_SHORT |= {box + axis: box + _SIDES[axis.lower()] for box in ("padding", "margin") for axis in "XY"}
_SHORT |= {"w": "width", "miw": "min-width", "maw": "max-width", "minW": "min-width", "maxW": "max-width"}
_SHORT |= {"h": "height", "mih": "min-height", "mah": "max-height", "minH": "min-height", "maxH": "max-height"}
_SHORT |= {"fz": "font-size", "lh": "line-height", "lts": "letter-spacing", "bd": "border", "bdrs": "border-radius"}
_COUNTS_IN_PIXELS = "@mantine/core"  # for the others, a number is a step of the theme
_MOST_DEPTH = 4


class StyleProp(NamedTuple):
    name: str
    value: str
    place: Callable[[str], Evidence]


def colour_props(tag: Tag, view: View) -> Iterator[StyleProp]:
    """`view` is the one that the tag's offsets are in."""
    return _given(tag, view, lambda name: re.fullmatch(_COLOURS, name) is not None)


def length_props(tag: Tag, view: View) -> Iterator[StyleProp]:
    """Each under the name of its CSS property."""
    for name, value, place in _given(tag, view, lambda name: re.fullmatch(_LENGTHS, _property(name)) is not None):
        is_pixels = re.fullmatch(r"-?[\d.]+", value) and _property(name) != "line-height" and _counts_in_pixels(tag)
        yield StyleProp(_property(name), f"{value}px" if is_pixels else value, place)


def _property(name: str) -> str:
    return _SHORT.get(name) or css_property(name)


def _counts_in_pixels(tag: Tag) -> bool:
    script = next((prop.value.script for prop in tag.props if isinstance(prop.value, Term)), None)
    found = origin(script, tag.reference) if script else None
    return found is not None and found.is_in(_COUNTS_IN_PIXELS)


def _given(tag: Tag, view: View, is_wanted: Callable[[str], bool]) -> Iterator[StyleProp]:
    texts = [(given.name, view, text) for given in tag.attributes if is_wanted(given.name) for text in given.values]
    for name, _, _, term in tag.props:
        if isinstance(term, Term) and is_wanted(name):
            texts += [(name, term.script.view, text) for text in _nested(term, 0)]
    return (StyleProp(name, spelled(text), partial(base.evidence, text[0][1])) for name, base, text in texts if text)


def _nested(term: Term, depth: int) -> Iterator[Text]:
    """The values inside an object or a list, which has the stops of a gradient or one value for each breakpoint."""
    script = term.script
    for source in filter(None, sources(*term)) if depth < _MOST_DEPTH else ():
        if source.type in ("object", "array"):
            members = source.named_children if source.type == "array" else [v for _, v in entries(script, source)]
            yield from (text for member in members for text in _nested(Term(script, member), depth + 1))
        elif depth:
            yield from strings(script, source)
