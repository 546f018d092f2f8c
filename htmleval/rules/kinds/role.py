"""`role`: elements have an ARIA role, implicit or explicit."""

from htmleval.options import options
from htmleval.rules import Clues
from htmleval.rules.locating.finder import Finder, Match
from htmleval.rules.locating.locator import ByRole
from htmleval.rules.matching import Matching


@options
class Role(ByRole, Matching):
    @property
    def clues(self) -> Clues:
        return super().clues._replace(attributes=(("role", self.roles[0]),) if self.bounds.max != 0 else ())

    def candidates(self, finder: Finder) -> list[Match]:
        return [Match(element) for element in finder.candidates(self)]
