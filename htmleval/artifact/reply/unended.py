"""Reasoning that promptfoo puts before an answer with no mark at its end, so that the two cannot be told apart."""

import re
from collections.abc import Sequence

from htmleval.artifact.model import Artifact
from htmleval.artifact.reply.reasoning import Dialect, find_reasoning

UNENDED = (
    "the text starts with promptfoo's mark for reasoning, and nothing shows where the answer begins. "
    "Generate it again with showThinking: false in the provider's config, and with no reasoning summary"
)
# Models write "Reasoning: " themselves, so only the form of OpenAI's summaries counts, which start with a bold title.
_START = re.compile(r"Thinking: |Reasoning: \*\*[^\n]+\*\*\n")


def has_unended_reasoning(artifact: Artifact, dialects: Sequence[Dialect]) -> bool:
    """A blank line is no end: the reasoning can hold any number of them, and there may be no answer at all."""
    if artifact.is_folder or not _START.match((source := artifact.documents[0].source).text):
        return False
    return all(start > 0 for start, _ in find_reasoning(source, dialects).spans)
