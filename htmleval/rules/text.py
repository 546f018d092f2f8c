"""`text`: the reader text has the phrase."""

from collections.abc import Iterator
from itertools import chain

from htmleval.artifact import Artifact
from htmleval.artifact.reader import fold
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, held
from htmleval.rules.near_miss import missing, missing_literal
from htmleval.verdict import Evidence


def build(spec: Spec, setup: Setup) -> Check:
    written, ignore_case, include_hidden = spec["text"], spec.get("ignoreCase"), spec.get("includeHidden", False)
    phrase = fold(written).casefold() if ignore_case else fold(written)
    if not phrase:
        raise RuleError("The text is blank, so it would match everything. Give the words to look for.")

    def run(artifact: Artifact, context: Context) -> Outcome:
        for document in artifact.documents:
            reader = document.reader(include_hidden=include_hidden)
            offset = (reader.text.casefold() if ignore_case else reader.text).find(phrase)
            if offset >= 0:
                return held(map(reader.evidence, [offset]))
        summary, near = f"missing text: {written}", _similar(phrase, artifact)
        if first := next(near, None):
            return missing(summary, chain([first], near))
        return missing_literal(summary, written, artifact, setup, ())

    return Check(run, f'has the text "{written}"')


def _similar(phrase: str, artifact: Artifact) -> Iterator[Evidence]:
    lowered = phrase.lower()
    for document in artifact.documents:
        reader = document.reader()
        if (offset := reader.lowered.find(lowered)) >= 0:
            yield reader.evidence(
                offset, f'found "{reader.text[offset : offset + len(phrase)]}", which differs in case'
            )
        everything = document.reader(include_hidden=True)
        if (offset := everything.lowered.find(lowered)) >= 0:
            hidden_as = "a hidden element" if document.kind == "page" else "struck-out or hidden text"
            yield everything.evidence(offset, f"it appears only in {hidden_as}")
