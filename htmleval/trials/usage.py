"""The tokens and the cost that an agent reports."""

import contextlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.artifact.decoding import read_bytes
from htmleval.artifact.folder import file_inside
from htmleval.errors import CandidateError


class Usage(NamedTuple):
    tokens: Mapping[str, int] | None = None  # "input" and "output"
    cost: float | None = None  # in US dollars


def reported_usage(file: Path, stdout: bytes) -> Usage:
    """From the file if the agent wrote it, else from the JSON that Claude Code or Codex prints."""
    written = b""
    with contextlib.suppress(CandidateError):
        written = read_bytes(file, file.name) if file_inside(file.parent, file.name) else b""
    totals: Counter[str] = Counter()
    for event in _objects(written or stdout):
        for name, value in _figures(event, is_from_file=bool(written)):
            if type(value) in (int, float) and 0 <= value < 1e15:
                totals[name] += value
    tokens = {name: int(totals[name]) for name in ("input", "output") if name in totals}
    return Usage(tokens or None, totals.get("cost"))


def _figures(event: Mapping[str, Any], *, is_from_file: bool) -> Iterator[tuple[str, Any]]:
    usage = event.get("usage")
    if event.get("type") in ("result", "turn.completed") and isinstance(usage, dict):
        # Claude Code counts cached input apart. Codex's `cached_input_tokens` are part of its `input_tokens`.
        for name in ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"):
            yield "input", usage.get(name)
        yield "output", usage.get("output_tokens")
        yield "cost", event.get("total_cost_usd")
    elif is_from_file:
        yield from ((name, event.get(name)) for name in ("input", "output", "cost"))


def _objects(data: bytes) -> list[dict[str, Any]]:
    """One JSON object, a list of them, or one a line."""
    whole = _json(data)
    values = whole if isinstance(whole, list) else [whole] if whole else map(_json, data.splitlines())
    return [value for value in values if isinstance(value, dict)]


def _json(data: bytes) -> Any:
    if not data.lstrip().startswith((b"{", b"[")):
        return None
    try:
        return json.loads(data)
    except ValueError, RecursionError:
        return None
