"""A suite's JSON, and what is wrong with it, placed by line."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from htmleval.errors import MAX_JSON_NESTING, SuiteError

Place = tuple[str | int, ...]

_TOKEN = r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s{}\[\],:"]+'


class Fault(NamedTuple):
    place: Place
    message: str
    is_warning: bool = False


def parse_json(text: str, name: str) -> Any:
    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            raise SuiteError(describe([Fault(_places(text)[1][0], "this key is given twice. Keep one.")], text, name))
        return result

    def no_constants(word: str) -> None:
        raise SuiteError(f"{name}: invalid JSON: {word} is not a number that JSON has. Use an ordinary number.")

    try:
        data = json.loads(text, object_pairs_hook=no_repeats, parse_constant=no_constants)
    except json.JSONDecodeError as error:
        remedy = "Look there for a missing or trailing comma, a comment, or a backslash that should be doubled."
        raise SuiteError(f"{name}:{error.lineno}:{error.colno}: invalid JSON: {error.msg}. {remedy}") from None
    except ValueError as error:
        raise SuiteError(f"{name}: invalid JSON: {error}") from None
    except RecursionError:
        data = None
    else:
        if _depth(data) <= MAX_JSON_NESTING:
            return data
    raise SuiteError(f"{name}: the JSON nests over {MAX_JSON_NESTING} deep. Flatten it.")


def _depth(data: Any) -> int:
    depth, level = 0, [data]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
    return depth


def _places(text: str) -> tuple[dict[Place, int], list[Place]]:
    """The offset of every key and list item, and the keys that are repeated."""
    offsets: dict[Place, int] = {}
    repeated: list[Place] = []
    path: list[Any] = []  # for each open container, its index, its key, or None while it awaits a key
    for token in re.finditer(_TOKEN, text):
        if token[0] in ("}", "]"):
            del path[-1:]
        elif path and path[-1] is None:
            try:
                path[-1] = json.loads(token[0])
            except ValueError:
                break
            if tuple(path) in offsets:
                repeated.append(tuple(path))
            offsets[tuple(path)] = token.start()
            continue
        else:
            offsets.setdefault(tuple(path), token.start())
            if token[0] in ("{", "["):
                path.append(None if token[0] == "{" else 0)
                continue
        if path:
            path[-1] = path[-1] + 1 if isinstance(path[-1], int) else None
    return offsets, repeated


def describe(faults: Sequence[Fault], text: str, name: str) -> str:
    """One line a fault, in file order."""
    offsets = _places(text)[0]
    placed = {}
    for fault in faults:
        offset = next(
            (offsets[fault.place[:n]] for n in range(len(fault.place), 0, -1) if fault.place[:n] in offsets), 0
        )
        line, column = text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)
        path = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault.place).lstrip(".")
        placed[f"{name}:{line}:{column}: {path + ': ' if path else ''}{fault.message}"] = offset
    return "\n".join(sorted(placed, key=placed.__getitem__))
