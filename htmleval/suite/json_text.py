"""A suite written in JSON."""

import json
import re
from typing import Any

from htmleval.errors import SuiteError
from htmleval.limits import MAX_JSON_NESTING
from htmleval.suite.problems import Fault, Place, SuiteText

_CONTAINERS = (dict, list)
_TOKEN = r'"(?:[^"\\]++|\\.)*+"|[{}\[\]]|[^\s{}\[\],:"]+'


def parse_json(text: str, name: str) -> SuiteText:
    written = SuiteText(name, text, None, lambda: _places(text)[0])

    def no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            raise SuiteError(written.describe([Fault(_places(text)[1][0], "this key is given twice. Keep one.")]))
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
            return written._replace(data=data)
    raise SuiteError(f"{name}: the JSON nests over {MAX_JSON_NESTING} deep. Flatten it.")


def _depth(data: Any) -> int:
    depth, level = 0, [data]
    while level := [item for item in level if isinstance(item, _CONTAINERS)]:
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
