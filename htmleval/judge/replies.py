"""Reading the judge's reply, and believing only a well-formed one."""

import contextlib
import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from htmleval.artifact import Document
from htmleval.artifact.folding import fold
from htmleval.artifact.reply.private import without_private_values
from htmleval.artifact.reply.reasoning import Dialect
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.source import Source
from htmleval.errors import CheckError
from htmleval.system.keys import mask
from htmleval.system.private_files import NOT_SHOWN
from htmleval.verdict import Evidence, Json


class InvalidReplyError(CheckError):
    """The judge answered, but gave no rating that can be used."""


class Judgement(NamedTuple):
    level: int
    reason: str
    quotes: tuple[str, ...]
    evidence: tuple[Evidence, ...]


def reply_schema(levels: Sequence[int]) -> Json:
    properties = {
        "level": {"type": "integer", "enum": list(levels)},
        "reason": {"type": "string"},
        "quotes": {"type": "array", "items": {"type": "string"}},
    }
    return {"type": "object", "properties": properties, "required": list(properties)}


def read_reply(
    reply: str, schema: Json, documents: Sequence[Document], dialects: Sequence[Dialect], *, saw_screenshots: bool
) -> Judgement:
    """Words read off a screenshot need not be in the source, so such a quote is left out and is no fault."""
    from jsonschema import Draft202012Validator

    answer = _sole_object(reply, documents, dialects)
    if problem := next(Draft202012Validator(schema).iter_errors(answer), None):
        raise InvalidReplyError(f"the judge's reply is not valid: {problem.json_path}: {problem.message[:200]}")
    found = {}
    for quote in filter(fold, answer["quotes"]):
        if place := _locate(quote, documents):
            found[quote] = place
        elif not saw_screenshots:
            raise InvalidReplyError(f"the judge's quote is not in the work: {quote[:120]!r}")
    return Judgement(int(answer["level"]), answer["reason"], tuple(found), tuple(found.values()))


def text_of(document: Document) -> str:
    """As the judge gets it. It may be asked whether there is a .env, but not what is in it."""
    if document.source.is_private_at(document.content.source_offset(0)):
        return NOT_SHOWN
    return mask(without_private_values("\n".join(view.text for view in document.contents)))


def _sole_object(reply: str, documents: Sequence[Document], dialects: Sequence[Dialect]) -> Any:
    """The reply itself, or else its one fence. A word or an object in the judge's prose is never the grade."""
    parsed = Reply(Source("", reply), dialects)
    fenced = [fence.content.text for fence in parsed.fences] if len(parsed.fences) == 1 else []
    own = [text for text in fenced if not any(fold(text) in fold(d.source.text) for d in documents)]
    for text in (reply, parsed.answer.text, *own):
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(text)
    raise InvalidReplyError(f"the judge's reply is not a JSON object: {reply.strip()[:200]!r}")


def _locate(quote: str, documents: Sequence[Document]) -> Evidence | None:
    spaced = re.compile(r"\s+".join(map(re.escape, quote.split())))
    for document in documents:
        for view in document.contents:
            if found := spaced.search(view.text):
                return view.evidence(found.start())
    for document in documents:
        if (offset := document.reader().text.find(fold(quote))) >= 0:
            return document.reader().evidence(offset)
        if fold(quote) in fold(text_of(document)):
            return Evidence(document.source.name, None, None, quote[:120])
    return None
