"""`selector`: elements match a CSS selector."""

import re

from htmleval.options import options
from htmleval.rules import Clues
from htmleval.rules.locating.finder import Finder, Match
from htmleval.rules.locating.locator import BySelector
from htmleval.rules.matching import Matching


@options
class Selector(BySelector, Matching):
    @property
    def clues(self) -> Clues:
        wanted = re.sub(r":not\([^)]*\)", "", self.selector) if self.bounds.max != 0 else ""
        classes = re.findall(r"\.([\w-]+)", re.sub(r"\[[^\]]*\]", "", wanted))
        attributes = re.findall(r"""\[([\w-]+)(?:[~|^$*]?=["']?([^\]"']*))?""", wanted)
        return super().clues._replace(classes=tuple(classes), attributes=tuple(attributes))

    def candidates(self, finder: Finder) -> list[Match]:
        return [Match(element) for element in finder.candidates(self)]
