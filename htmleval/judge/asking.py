"""Asking a model for a rating: again after an invalid reply, and several times for a majority."""

import contextlib
import hashlib
import json
import os
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from htmleval.errors import CheckError
from htmleval.judge.chat import ChatTimeoutError, Message, complete
from htmleval.judge.pictures import Picture
from htmleval.judge.replies import InvalidReplyError, Judgement, read_reply, reply_schema
from htmleval.judge.request import Request, correction
from htmleval.judge.settings import Judge
from htmleval.system.keys import JUDGE_KEY, key_for, mask
from htmleval.system.process import run
from htmleval.system.scripts import is_script, scripts_among, with_imports
from htmleval.system.storage import cache_folder, write_atomically
from htmleval.verdict import Json

_TRIES = 3
_MOST_OUTPUT = 1024 * 1024  # of a judge command


def ask(judge: Judge, request: Request, samples: int = 1) -> Judgement:
    """The middle one of the samples, which is the majority's if there is one. Of two in the middle, it is the worse."""
    if len(request.text) > judge.max_characters:
        raise CheckError(
            f"the work is too large for the judge: {len(request.text):,} characters, over the limit of "
            f'{judge.max_characters:,}. Narrow the rule with "files", or raise --judge-max-chars'
        )
    if samples == 1:
        return _sample(judge, request, None)
    found, faults = [], []
    for number in range(samples):
        try:
            found.append(_sample(judge, request, number))
        except InvalidReplyError as fault:
            faults.append(fault)
    votes = Counter(judgement.level for judgement in found)
    if faults and 2 * max(votes.values(), default=0) <= samples:  # the missing ones could have changed the result
        raise faults[0]
    worst_first = request.criterion.worst_first
    ranked = sorted(found, key=lambda judgement: worst_first.index(judgement.level))
    middle = ranked[(len(ranked) - 1) // 2]
    return middle._replace(reason=f"{middle.reason} ({votes[middle.level]} of {samples} samples)")


def _sample(judge: Judge, request: Request, number: int | None) -> Judgement:
    """`number` tells one of several samples from the others."""
    schema = reply_schema(list(request.criterion.choices))

    def read(reply: str) -> Judgement:
        return read_reply(reply, schema, request.documents, request.dialects, saw_screenshots=bool(request.screenshots))

    identity: list[object] = [judge.url, judge.model, judge.command, request.messages, schema]
    identity += [] if number is None else [number]
    identity += _script_versions(judge.command or "")
    cached = cache_folder() / "judge" / hashlib.sha256(json.dumps(identity).encode()).hexdigest()
    if judge.cache:
        with contextlib.suppress(OSError, ValueError, CheckError):
            return read(cached.read_text(encoding="utf-8"))
    messages = request.messages
    for _ in range(_TRIES):
        reply = ""
        try:
            if judge.command:
                reply = _ask_command(judge.command, judge.timeout, messages, request.pictures)
            else:
                reply = _ask_server(judge, messages, schema, temperature=0 if number is None else 1)
            judgement = read(reply)
        except InvalidReplyError as error:
            fault = str(error)
            messages = [*messages, *correction(reply, fault)]
            continue
        if judge.cache:
            with contextlib.suppress(OSError):
                write_atomically(cached, reply)
        return judgement
    raise InvalidReplyError(f"{fault} (asked {_TRIES} times)")


def _script_versions(command: str) -> list[tuple[str, int, int]]:
    """Of the scripts that a judge command names or imports, so that an edited one is asked again."""
    here, spelled = Path.cwd(), os.path.expandvars(command.replace("~/", "$HOME/"))
    named = (here / word for word in re.findall(r"[\w@./-]+", spelled))
    scripts = [*filter(is_script, named), *scripts_among(spelled, here)]
    return sorted((str(path), (stat := path.stat()).st_size, stat.st_mtime_ns) for path in with_imports(scripts, here))


def _ask_server(judge: Judge, messages: Sequence[Message], schema: Json, temperature: float) -> str:
    assert judge.url and judge.model
    form = {"type": "json_schema", "json_schema": {"name": "rating", "schema": schema}}
    preferences = {"temperature": temperature, "response_format": form}
    key = key_for(judge.url, JUDGE_KEY)
    request = partial(complete, judge.url, judge.model, key, messages, timeout=judge.timeout, preferences=preferences)
    try:
        completion = request()
    except ChatTimeoutError:  # unlike a trial's time limit, the judge's is no part of what is measured
        completion = request()
    if completion.refusal:
        raise CheckError(f"the judge refused: {completion.refusal[:300]}")
    if completion.cut_short:
        raise InvalidReplyError("the judge's reply was cut off at its length limit")
    return completion.text


def _ask_command(command: str, timeout: float, messages: Sequence[Message], pictures: Sequence[Picture]) -> str:
    with tempfile.TemporaryDirectory(prefix="htmleval-judge-") as folder:
        paths = [Path(folder, f"{number}.{picture.format}") for number, picture in enumerate(pictures, 1)]
        for path, picture in zip(paths, pictures, strict=True):
            path.write_bytes(picture.data)
        prompt = "\n\n".join(_paragraphs(messages, iter(paths))).encode(errors="replace")
        environment = {**os.environ, "HTMLEVAL_PICTURES": "\n".join(map(str, paths))}
        finished = run(
            command,
            stdin=prompt,
            env=environment,
            timeout=timeout,
            apart=True,
            keep=_MOST_OUTPUT,
            max_output=_MOST_OUTPUT,
        )
    if not finished.ok:
        how = f"exited with {finished.code}" if finished.stop == "exited" else f"was stopped ({finished.stop})"
        raise CheckError(f"the judge command {how}: {mask(finished.tail())[-300:]}")
    return mask(finished.stdout.decode("utf-8-sig", "replace"))


def _paragraphs(messages: Sequence[Message], pictures: Iterator[Path]) -> Iterator[str]:
    """The conversation as plain text, in which a picture is the path of its file."""
    for message in messages:
        if message["role"] == "assistant":
            yield "You replied:"
        if isinstance(message["content"], str):
            yield message["content"]
        else:
            yield from (part["text"] if part["type"] == "text" else str(next(pictures)) for part in message["content"])
