"""A suite written in YAML 1.2, read as the JSON that it stands for."""

import math
import re
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from htmleval.errors import SuiteError
from htmleval.limits import MAX_JSON_NESTING, MAX_YAML_VALUES
from htmleval.suite.problems import Fault, Place, SuiteText

_TAG = "tag:yaml.org,2002:"
_REMEDY = "Check the indentation, and put quotes around text that has a colon or starts with [, {, *, @ or a quote."


def parse_yaml(text: str, name: str) -> SuiteText:
    yaml = YAML(typ="safe", pure=True)
    reader = _Reader(yaml, text, name)
    try:
        root = yaml.compose(text)
        data = reader.value(root, ()) if root else None
    except MarkedYAMLError as error:
        place = f":{error.problem_mark.line + 1}:{error.problem_mark.column + 1}" if error.problem_mark else ""
        raise SuiteError(f"{name}{place}: invalid YAML: {error.problem}. {_REMEDY}") from None
    except (YAMLError, ValueError, AssertionError) as error:
        raise SuiteError(f"{name}: invalid YAML: {str(error).splitlines()[0]}. {_REMEDY}") from None
    except RecursionError:
        raise SuiteError(f"{name}: the YAML nests over {MAX_JSON_NESTING} deep. Flatten it.") from None
    return SuiteText(name, text, data, lambda: reader.offsets, reader.faults)


class _Reader:
    """Walks the parser's nodes, which know their places, and lets through only what JSON has too."""

    def __init__(self, yaml: YAML, text: str, name: str) -> None:
        self.yaml, self.text, self.name = yaml, text, name
        self.offsets: dict[Place, int] = {}
        self.faults: list[Fault] = []
        self._count = 0

    def value(self, node: Node, place: Place) -> Any:
        self._count += 1
        if len(place) > MAX_JSON_NESTING:
            raise RecursionError
        if self._count > MAX_YAML_VALUES:
            raise SuiteError(f"{self.name}: its aliases make over {MAX_YAML_VALUES:,} values. Use the rule library.")
        self.offsets.setdefault(place, node.start_mark.index)
        if isinstance(node, SequenceNode):
            return [self.value(item, (*place, index)) for index, item in enumerate(node.value)]
        return self._mapping(node, place) if isinstance(node, MappingNode) else self._scalar(node, place)

    def _mapping(self, node: MappingNode, place: Place) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, item in node.value:
            if key.tag == f"{_TAG}merge":  # `<<: *alias`, whose keys count only where they are not given
                for source in item.value if isinstance(item, SequenceNode) else [item]:
                    if not isinstance(source, MappingNode):
                        raise self._refusal(source, "only a mapping can follow <<. Name the anchor of one.")
                    merged = self.value(source, (*place, "<<")) | merged
            elif not isinstance(key.value, str):
                raise self._refusal(key, "a key must be text. Put quotes around it.")
            elif key.value in own:
                raise self._refusal(key, "this key is given twice. Keep one.")
            else:
                self.offsets[(*place, key.value)] = key.start_mark.index
                own[key.value] = self.value(item, (*place, key.value))
                self._check_comment(key, item, (*place, key.value))
        return merged | own

    def _check_comment(self, key: Node, item: Node, place: Place) -> None:
        """In `selector: main #save`, the id is lost without a word."""
        is_unquoted = isinstance(item, ScalarNode) and not item.style
        end = item.end_mark.index if item.value else key.end_mark.index + len(":")
        if is_unquoted and re.compile(r" +#[^\s#]").match(self.text, end):
            advice = "a # after a space starts a comment, which ends this value. If it is text, put it in quotes."
            self.faults.append(Fault(place, advice, is_warning=True))

    def _scalar(self, node: Node, place: Place) -> Any:
        sort = str(node.tag).removeprefix(_TAG)
        if sort in ("str", "timestamp", "value", "merge"):  # a date stays the text that was written
            return node.value
        if sort not in ("int", "float", "bool", "null"):
            raise self._refusal(node, "a suite has no YAML tags. Put quotes around text that starts with !.")
        value = self.yaml.constructor.construct_object(node)
        if isinstance(value, float) and not math.isfinite(value):
            raise self._refusal(node, f"{node.value} is not a number that a suite can use. Use an ordinary number.")
        return value

    def _refusal(self, node: Node, message: str) -> SuiteError:
        return SuiteError(f"{self.name}:{node.start_mark.line + 1}:{node.start_mark.column + 1}: {message}")
