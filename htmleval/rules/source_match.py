"""A shorthand list under `--match source`: a substring of the raw file."""

from dataclasses import field

from htmleval.artifact import Artifact
from htmleval.options import options
from htmleval.rules import Clues, Context, Kind, Outcome, failed, passed


@options
class Substring(Kind):
    """It has no key of its own: it stands in for a kind that looks for a literal."""

    spells_its_id = True

    noun: str = field()
    literal: str = field()
    original: Kind = field()

    @classmethod
    def standing_for(cls, original: Kind, noun: str, literal: str) -> Substring:
        return cls(setup=original.setup, rule_id=original.rule_id, noun=noun, literal=literal, original=original)

    @property
    def wants(self) -> str:
        return f"has {self.literal} in its source"

    @property
    def clues(self) -> Clues:
        return self.original.clues

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        for document in artifact.documents:
            if (offset := document.source.raw.find(self.literal)) >= 0:
                return passed(map(document.source.untouched.evidence, [offset]))
        return failed(f"missing {self.noun}: {self.literal}")
