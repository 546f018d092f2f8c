"""Taking a CSS selector apart, and putting it into words."""

import re
from dataclasses import dataclass

_STRING = r""""[^"]*"|'[^']*'"""
_NAME = r"(?:[\w-]|\\[^\da-fA-F])++"
_ARGUMENT = rf"\((?:{_STRING}|[^()]|\((?:{_STRING}|[^()]|\([^()]*\))*+\))*+\)"
_SIMPLE = rf"""\[(?:{_STRING}|[^\]"'])*+\]|[.#]?{_NAME}|\*|:[\w-]+(?:{_ARGUMENT})?"""
_TOKEN = rf"(?P<simple>{_SIMPLE})|\s*[>+~,]\s*|\s+"
ATTRIBUTE = r"""\[\s*(?P<name>[\w-]+)\s*(?:(?P<operator>[~|^$*]?=)\s*(?P<value>"[^"]*"|'[^']*'|[^\s\]]+))?.*"""
_OPERATORS = {
    "~=": "that includes",
    "*=": "that contains",
    "^=": "that starts with",
    "|=": "that starts with",
    "$=": "that ends with",
}
RELATIONS = {" ": "in", ">": "directly inside", "+": "directly after", "~": "after"}


@dataclass(frozen=True, eq=False, repr=False)
class Compound:
    combinator: str  # the one before it, if any
    parts: tuple[str, ...]  # such as input, .wide and [required]


Chain = tuple[Compound, ...]


def chains(selector: str) -> list[Chain]:
    """Each selector of a list. There are none where it cannot be taken apart."""
    tokens = list(re.finditer(_TOKEN, selector.strip()))
    if sum(len(token[0]) for token in tokens) != len(selector.strip()):
        return []
    found: list[list[tuple[str, list[str]]]] = [[("", [])]]
    for token in tokens:
        if token["simple"]:
            found[-1][-1][1].append(token[0])
        elif "," in token[0]:
            found.append([("", [])])
        else:
            found[-1].append((token[0].strip() or " ", []))
    made = (tuple(Compound(before, tuple(parts)) for before, parts in chain if parts) for chain in found)
    return [chain for chain in made if chain]


def as_css(chain: Chain) -> str:
    return "".join(compound.combinator + "".join(compound.parts) for compound in chain)


def in_words(selector: str) -> str | None:
    """A noun with no article, such as: ul with the class menu in the nav. None where that would take too many words."""
    nouns = [_chain_in_words(chain) for chain in chains(selector)]
    return " or ".join(filter(None, nouns)) if nouns and all(nouns) else None


def _chain_in_words(chain: Chain) -> str | None:
    words = None
    for compound in chain:
        if (noun := _compound_in_words(compound.parts)) is None:
            return None
        words = f"{noun} {RELATIONS[compound.combinator]} the {words}" if words else noun
    return words


def _compound_in_words(parts: tuple[str, ...]) -> str | None:
    tag = parts[0] if parts[0][0] not in ".#[:*" else None
    features = [feature_in_words(part) for part in parts if part not in (tag, "*")]
    if not all(features):
        return None
    noun = "<a>" if tag == "a" else tag or "element"
    return f"{noun} with {' and '.join(filter(None, features))}" if features else noun


def feature_in_words(part: str) -> str | None:
    """A class, an id or an attribute, to follow "with" or "has"."""
    if part[0] in ".#":
        name = re.sub(r"\\(.)", r"\1", part[1:])
        return f"the {'class' if part[0] == '.' else 'id'} {name}"
    if not (found := re.fullmatch(ATTRIBUTE, part, re.DOTALL)):
        return None
    if not found["operator"]:
        return f"the attribute {found['name']}"
    value = found["value"].strip("\"'")
    if found["operator"] == "=":
        return f'{found["name"]}="{value}"'
    return f'the attribute {found["name"]} {_OPERATORS[found["operator"]]} "{value}"'
