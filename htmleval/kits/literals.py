"""Colours and lengths that CSS spells out, where a token should stand."""

import re
from collections.abc import Iterator

from tinycss2.color3 import parse_color

from htmleval.artifact.css.declarations import Token, significant
from htmleval.artifact.html.tree import words
from htmleval.artifact.script.values import HOLE

_COLOUR_FUNCTIONS = words("rgb rgba hsl hsla hwb lab lch oklab oklch color device-cmyk")
# Elsewhere a word such as `tan` or `navy` is the name of a font, an animation or a grid area.
_TAKES_COLOURS = (
    r"color|background|border|outline|shadow|fill|stroke|decoration|emphasis|rule|filter|mask|caret|image"
    r"|^(?:bg|ring|from|via|to|accent|divide)\b"  # Tailwind's utilities
)
_GENERIC_FONTS = words("serif sans-serif monospace cursive system-ui")
# Functions whose words are keys, as in Tailwind's theme(colors.blue.500) and Sass's map-get($colours, blue).
_LOOK_UPS = r"(?:--)?theme|(?:map-)?(?:deep-)?get|config|token|palette|(?:[\w-]+-)?colou?r|url"
_LENGTH_UNITS = words("px em rem ex ch cap ic lh rlh pt pc in cm mm q")


def literal_colours(name: str, value: list[Token]) -> Iterator[Token]:
    """`name` is that of the property, in lower case."""
    is_font = re.search("font(?!.*colo)|family|typeface", name) or any(
        token.type == "ident" and token.lower_value in _GENERIC_FONTS for token in value
    )
    takes_colour = (name.startswith("--") and not is_font) or re.search(_TAKES_COLOURS, name)
    for token in _values(value):
        if token.type == "hash":
            if len(token.value) in (3, 4, 6, 8) and not token.value.lower().strip("0123456789abcdef"):
                yield token
        elif token.type == "function":
            if token.lower_name in _COLOUR_FUNCTIONS and _has_literal_channels(token):
                yield token
        elif token.type == "ident" and takes_colour and _is_colour_name(token.lower_value):
            yield token


def literal_lengths(value: list[Token]) -> Iterator[Token]:
    """Zero is no design decision, and a share of the box or the viewport can have no token."""
    for token in _values(value):
        if token.type == "dimension" and token.lower_unit in _LENGTH_UNITS and token.value != 0:
            yield token


def spelling(token: Token) -> str:
    return f"{token.name}()" if token.type == "function" else str(token.serialize())


def _values(tokens: list[Token]) -> Iterator[Token]:
    """Every token at any depth, but for the words that name a variable, a member or a key."""
    pending = [(tokens, False)]
    while pending:
        level, has_keys = pending.pop(0)
        for before, token, after in zip([None, *level], level, [*level[1:], None], strict=False):
            if token.type != "ident" or not (has_keys or before in ("$", ".") or after in (":", ".")):
                yield token
            if token.type == "() block":
                pending.append((token.content, has_keys))
            elif token.type == "function":
                is_look_up = re.fullmatch(_LOOK_UPS, token.lower_name) is not None
                pending.append((token.arguments, is_look_up))


def _is_colour_name(word: str) -> bool:
    is_named = word == "rebeccapurple" or (word.isalpha() and parse_color(word) is not None)
    return is_named and word not in ("transparent", "currentcolor")


def _has_literal_channels(function: Token) -> bool:
    """Not so in `rgb(var(--x) / 50%)`, `rgba($ink, 0.5)` or `oklch(from var(--x) l c h)`.

    A token for the opacity alone is not enough.
    """
    channels = [token for token in significant(function.arguments) if token != ","]
    channels = channels[: channels.index("/")] if "/" in channels else channels[:3]
    if channels and channels[0].type == "ident" and channels[0].lower_value == "from":
        return False
    return any(token.type in ("number", "percentage", "dimension") for token in channels) and not any(
        map(_is_variable, channels)
    )


def _is_variable(token: Token) -> bool:
    if token.type == "function":
        return token.lower_name != "calc" or any(map(_is_variable, token.arguments))
    return token == "$" or token.type in ("at-keyword", "hash") or (token.type == "ident" and HOLE in token.value)
