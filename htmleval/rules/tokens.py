"""`tokens`: the artifact's CSS keeps a token policy."""

import re
from collections.abc import Iterator

from tinycss2.color3 import parse_color

from htmleval.artifact import Artifact
from htmleval.artifact.declarations import Sheet, Token, flatten, parse_sheet, significant
from htmleval.artifact.globs import match_name
from htmleval.artifact.tree import words
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, failed, held

_COLOUR_FUNCTIONS = words("rgb rgba hsl hsla hwb lab lch oklab oklch color device-cmyk")
# Elsewhere a word such as `tan` or `navy` is the name of a font, an animation or a grid area.
_TAKE_COLOURS = words(
    "color background border outline shadow fill stroke decoration emphasis rule filter mask caret image"
)
_GENERIC_FONTS = words("serif sans-serif monospace cursive system-ui")


def build(spec: Spec, setup: Setup) -> Check:
    policy = spec["tokens"]
    no_literals, forbidden = policy.get("literalColors") is False, policy.get("forbid", [])
    if not no_literals and not forbidden:
        raise RuleError('This policy allows everything. Set "literalColors": false, or list names under "forbid".')

    if wrong := next((name for name in forbidden if not name.startswith(("--", "*"))), None):
        raise RuleError(f'"{wrong}" can match no custom property. Write the bare name with its dashes: "--blue-*".')

    def breaches(sheet: Sheet) -> Iterator[tuple[Token, str]]:
        for name, value in sheet.declarations if no_literals else ():
            yield from ((token, f"literal colour {_spelled(token)}") for token in _literal_colours(name, value))
        for token in sheet.variables():
            if any(match_name(pattern, token.value) for pattern in forbidden):
                yield token, f"forbidden token {token.value}"

    def run(artifact: Artifact, context: Context) -> Outcome:
        sheets = (parse_sheet(view) for document in artifact.documents for view in document.sheets())
        found = [(sheet, token, what) for sheet in sheets for token, what in breaches(sheet)]
        if not found:
            return held()
        summary = ", ".join(list(dict.fromkeys(what for _, _, what in found))[:5])
        return failed(f"token policy broken: {summary}", (sheet.evidence(token, what) for sheet, token, what in found))

    banned = ["literal colours"] * no_literals + forbidden
    return Check(run, f"its CSS has no {' or '.join(banned)}")


def _literal_colours(name: Token, value: list[Token]) -> Iterator[Token]:
    is_font = re.search("font(?!.*colo)|family|typeface", name.lower_value) or any(
        token.type == "ident" and token.lower_value in _GENERIC_FONTS for token in value
    )
    takes_colour = (name.value.startswith("--") and not is_font) or any(
        part in name.lower_value for part in _TAKE_COLOURS
    )
    for token in flatten(value):
        if token.type == "hash":
            if len(token.value) in (3, 4, 6, 8) and not token.value.lower().strip("0123456789abcdef"):
                yield token
        elif token.type == "function":
            if token.lower_name in _COLOUR_FUNCTIONS and not _is_derived(token):
                yield token
        elif token.type == "ident" and takes_colour and _is_colour_name(token.lower_value):
            yield token


def _is_colour_name(word: str) -> bool:
    is_named = word == "rebeccapurple" or (word.isalpha() and parse_color(word) is not None)
    return is_named and word not in ("transparent", "currentcolor")


def _is_derived(function: Token) -> bool:
    """As in `rgb(var(--x) / 50%)` or `oklch(from var(--x) l c h)`. A token for the opacity alone is not enough."""
    channels = [token for token in significant(function.arguments) if token != ","]
    channels = channels[: channels.index("/")] if "/" in channels else channels[:3]
    if channels and channels[0].type == "ident" and channels[0].lower_value == "from":
        return True
    return any(token.type == "function" and token.lower_name == "var" for token in flatten(channels))


def _spelled(token: Token) -> str:
    return f"{token.name}()" if token.type == "function" else str(token.serialize())
