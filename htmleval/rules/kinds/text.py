"""`text`: the reader text has the phrase."""

from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact import Artifact
from htmleval.artifact.folding import fold
from htmleval.artifact.phrases import has_phrase, occurrences
from htmleval.artifact.source import View
from htmleval.errors import RuleError
from htmleval.options import option, options
from htmleval.rules import Clues, Context, Kind, Outcome, passed
from htmleval.rules.doubt import words_in_doubt
from htmleval.rules.near_miss import missing, missing_literal
from htmleval.rules.source_match import Substring
from htmleval.verdict import Evidence


@options
class Phrase(Kind):
    spells_its_id = True
    can_be_rendered = True

    text: str = option("The reader text has this phrase.")
    ignore_case: bool = option("Compare without regard to case.", default=False)
    include_hidden: bool = option("Count hidden text too.", default=False)

    @property
    def wants(self) -> str:
        return f'has the text "{self.text}"'

    @property
    def clues(self) -> Clues:
        return Clues(literals=(self.text,), phrases=(self.text,))

    @cached_property
    def _folded(self) -> str:
        return fold(self.text).casefold() if self.ignore_case else fold(self.text)

    def validate(self) -> None:
        if not self._folded:
            raise RuleError("The text is blank, so it would match everything. Give the words to look for.")

    def on_source(self) -> Kind:
        return Substring.standing_for(self, "text", self.text)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        for document in (part for whole in artifact.documents for part in whole.parts):
            for reader in document.readings(include_hidden=self.include_hidden):
                may_have_it = self._folded in self._cased(reader)
                if may_have_it and (place := self._find(reader) or self._find(reader.with_seams())):
                    return passed(place)
        if doubt := words_in_doubt(artifact, self.text, context, ignore_case=self.ignore_case):
            return doubt
        summary = f"missing text: {self.text}"
        if near := next(_similar(self._folded, artifact), None):
            return missing(summary, [near])
        return missing_literal(summary, self.text, artifact, self.setup, ())

    def _cased(self, reader: View) -> str:
        return reader.text.casefold() if self.ignore_case else reader.text

    def _find(self, reader: View) -> Iterator[Evidence] | None:
        for offset in occurrences(self._folded, self._cased(reader)):
            if reader.counts(offset, offset + len(self._folded)):
                return map(reader.evidence, [offset])
        return None


def _similar(phrase: str, artifact: Artifact) -> Iterator[Evidence]:
    lowered = phrase.lower()
    for document in artifact.documents:
        reader = document.reader()
        if (offset := reader.lowered.find(lowered)) >= 0:
            found = reader.text[offset : offset + len(phrase)]
            how = "differs in case" if has_phrase(reader.lowered, lowered) else "is part of a longer word or number"
            yield reader.evidence(offset, f'found "{found}", which {how}')
        everything = document.reader(include_hidden=True)
        if (offset := everything.lowered.find(lowered)) >= 0:
            hidden_as = "a hidden element" if document.kind == "page" else "struck-out or hidden text"
            yield everything.evidence(offset, f"it appears only in {hidden_as}")
