"""Tailwind's classes: which are real under a theme, by Tailwind 4 itself, and what an arbitrary value says."""

import json
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from htmleval.errors import CheckError
from htmleval.kits.findings import suggestion
from htmleval.kits.node import package_json, required, run_node

_SCRIPT = Path(__file__).with_suffix(".mjs")
# These make no CSS of their own: variants and the typography plugin look for them.
_MARKERS = r"(?:[a-z]+:)?(?:group|peer)(?:/[\w-]+)?|dark|not-prose"
_SIDES = {"": "", "x": "-inline", "y": "-block", "s": "-inline-start", "e": "-inline-end"}
_SIDES |= {"t": "-top", "r": "-right", "b": "-bottom", "l": "-left"}
# The property that each utility sets to a length, where its name is not that of the property.
_PROPERTIES = {
    **{f"p{side}": f"padding{suffix}" for side, suffix in _SIDES.items()},
    **{f"m{side}": f"margin{suffix}" for side, suffix in _SIDES.items()},
    **{f"{limit}w": f"{limit}width" for limit in ("", "min-", "max-")},
    **{f"{limit}h": f"{limit}height" for limit in ("", "min-", "max-")},
    "gap-x": "column-gap",
    "gap-y": "row-gap",
    "space-x": "margin-inline",
    "space-y": "margin-block",
    "size": "width",
    "text": "font-size",
    "leading": "line-height",
    "tracking": "letter-spacing",
    "shadow": "box-shadow",
    "basis": "flex-basis",
    "indent": "text-indent",
    "outline": "outline-width",
}
_PROPERTY_FAMILIES = {"rounded": "border-radius", "border": "border-width", "inset": "inset"}


class Theme(NamedTuple):
    stylesheets: list[str]  # the theme's file and all that it imports
    variables: list[str]
    utilities: list[str]
    variants: list[str]


class Tailwind:
    """It remembers each answer, so that a batch starts Node.js only for classes that are new to it."""

    def __init__(self, theme: Path) -> None:
        self.path = theme.resolve()
        self._is_real: dict[str, bool] = {}
        self._theme: Theme | None = None

    @property
    def theme(self) -> Theme:
        return self._theme or self._ask([])

    def invented(self, classes: Iterable[str]) -> set[str]:
        names = {name for name in classes if not re.fullmatch(_MARKERS, name)}
        if new := names - self._is_real.keys():
            # A class's utility is asked about too, to tell a wrong variant from a wrong utility.
            self._ask(sorted(new | {_split_variants(name)[1] for name in new}))
        return {name for name in names if not self._is_real[name]}

    def suggestion(self, name: str) -> str:
        variants, utility = _split_variants(name)
        if not self._is_real.get(utility):
            start = utility.partition("-")[0]
            alike = [real for real in self.theme.utilities if real[:1] == start[:1]]
            return suggestion(utility, [real for real in alike if real.startswith(start + "-")] or alike)
        wrong = (variant for variant in variants if variant not in self.theme.variants)
        return suggestion(next(wrong, ""), self.theme.variants)

    def _ask(self, classes: list[str]) -> Theme:
        package = required("tailwindcss", self.path.parent).resolve()
        version = str(package_json(package).get("version"))
        if re.match(r"[0-3]\.", version):
            raise CheckError(
                f"the suite has Tailwind {version}. Install version 4, whose @config reads an older theme."
            )
        with tempfile.TemporaryDirectory(prefix="htmleval-") as folder:
            answer_path = Path(folder, "answer.json")  # a plugin may print, so the answer comes in a file
            request = {"theme": str(self.path), "tailwind": str(package), "answer": str(answer_path)}
            given = json.dumps({**request, "classes": classes, "describe": self._theme is None}).encode()
            done = run_node("Tailwind", [str(_SCRIPT)], self.path.parent, given)
            if not done.ok or not answer_path.exists():
                raise CheckError(f"Tailwind could not load {self.path}: {done.tail(300)}. Correct the theme.")
            answer = json.loads(answer_path.read_bytes())
        theme = self._theme or Theme(*(answer[key] for key in Theme._fields))
        if not theme.variables:
            raise CheckError(f'{self.path} has no theme. Give the file that has @import "tailwindcss" or @theme.')
        real = set(answer["real"])
        self._is_real |= {name: name in real for name in classes}
        self._theme = theme
        return theme


def _split_variants(name: str) -> tuple[list[str], str]:
    """`["md", "hover"]` and `"p-2"` for `md:hover:p-2`. A colon inside brackets divides nothing."""
    parts, depth = [""], 0
    for character in name:
        depth += (character in "[(") - (character in "])")
        if character == ":" and depth == 0:
            parts.append("")
        else:
            parts[-1] += character
    return parts[:-1], parts[-1]


def arbitrary_declaration(name: str) -> tuple[str, str] | None:
    """The property and the value of a class such as `p-[3px]` or `[mask-type:alpha]`."""
    utility = _split_variants(name)[1].strip("!").removeprefix("-")
    if found := re.fullmatch(r"\[([\w-]+):(.+)\]", utility):
        return found[1], found[2].replace("_", " ")
    found = re.fullmatch(r"([a-z@][\w-]*?)-\[(?:[a-z-]+:)?(.+?)\](?:/.+)?", utility)
    found = found or re.fullmatch(r"([a-z]+)-[\w-]+/\[(.+)\]", utility)
    if not found:
        return None
    family = _PROPERTY_FAMILIES.get(found[1].partition("-")[0], found[1])
    return _PROPERTIES.get(found[1], family), found[2].replace("_", " ")
