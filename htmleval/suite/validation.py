"""Checking a suite against its JSON Schema, in words that say how to fix it."""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from htmleval.errors import did_you_mean
from htmleval.suite.problems import Fault

if TYPE_CHECKING:
    from jsonschema import ValidationError

_TYPES = {"array": "a list", "object": "an object", "boolean": "true or false", "integer": "a whole number"}


def schema_faults(data: Any) -> list[Fault]:
    from jsonschema import Draft202012Validator

    from htmleval.suite.schema import suite_schema

    validator = Draft202012Validator(suite_schema())
    lenient = isinstance(data, dict) and "schemaVersion" not in data
    return [fault for error in validator.iter_errors(data) for fault in _explain(error, lenient)]


def _explain(error: ValidationError, lenient: bool) -> Iterator[Fault]:
    place = tuple(error.absolute_path)
    expected: Any = error.validator_value
    schema: Any = error.schema
    given: Any = error.instance
    match error.validator:
        case "additionalProperties":
            for key in given:
                if key not in schema["properties"] and not any(
                    re.search(free, key) for free in schema["patternProperties"]
                ):
                    suggestion = did_you_mean(key, schema["properties"])
                    remedy = suggestion or ' Remove it, or start its name with "x-".'
                    # The substring grader ignored keys that it did not know, so its suites may carry some.
                    is_old_extra = lenient and not suggestion and len(place) <= 2 and place[:1] != ("rules",)
                    yield Fault((*place, key), f'unknown key "{key}".{remedy}', is_old_extra)
        case "required":
            yield from (Fault(place, f'"{key}" is missing. Add it.') for key in expected if key not in given)
        case "oneOf" if isinstance(given, dict):
            keys = [option["required"][0] for option in expected]
            if len(present := [key for key in keys if key in given]) > 1:
                yield Fault(place, f"{' and '.join(present)} cannot go together. Keep one, or split this in two.")
            else:
                yield Fault(place, f"this needs one of the keys {', '.join(keys)}.")
        case "oneOf":
            pass  # its wrong type is reported
        case "anyOf":
            option = error.relative_schema_path[-2]
            kinds = ", ".join(choice["required"][0] for choice in expected)
            yield Fault((*place, option), f'"{option}" has no meaning here: it goes only with {kinds}. Remove it.')
        case "type" if "enum" in schema:
            pass  # the choices are listed
        case "type":
            names = [_TYPES.get(name, f"a {name}") for name in ([expected] if isinstance(expected, str) else expected)]
            needs_quotes = "a string" in names and isinstance(given, int | float)
            remedy = " Put quotes around it." if needs_quotes else ""
            yield Fault(place, f"this must be {' or '.join(names)}, not {json.dumps(given)[:40]}.{remedy}")
        case "enum" | "const":
            choices = ", ".join(
                json.dumps(choice) for choice in (expected if isinstance(expected, list) else [expected])
            )
            yield Fault(place, f"{json.dumps(given)[:40]} is not allowed. Use one of: {choices}.")
        case "minLength" | "minItems" | "minProperties" if expected == 1:
            yield Fault(place, "this is empty. Fill it in or remove it.")
        case _:
            yield Fault(place, f"{error.message[:200]}.")
