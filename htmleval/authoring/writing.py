"""Writing a new suite's files."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from htmleval.errors import UsageError
from htmleval.suite.finding import SUITE_NAMES
from htmleval.suite.receipts import SCHEMA_PATH
from htmleval.verdict import SCHEMA_VERSION, Json


def suite_files(name: str, library: list[Json], eval_: Json) -> dict[str, bytes]:
    suite = {"$schema": "prompts.schema.json", "name": name, "schemaVersion": SCHEMA_VERSION}
    return {
        "prompts.json": _as_json(suite | {"rules": library, "evals": [eval_]}).encode() + b"\n",
        "prompts.schema.json": SCHEMA_PATH.read_bytes(),
    }


def write_new(folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """All of them, or none if that would overwrite a file."""
    homes = dict.fromkeys((folder / file).parent for file in files)
    in_the_way = [*(home for home in homes if not home.is_dir()), *(folder / file for file in files)]
    if taken := [str(path) for path in in_the_way if os.path.lexists(path)]:
        raise UsageError(f"nothing was written, since init would overwrite {', '.join(taken)}. Name a new folder.")
    if hidden := [str(folder / name) for name in SUITE_NAMES if os.path.lexists(folder / name)]:
        raise UsageError(f"nothing was written, since a new prompts.json would hide {hidden[0]}. Name a new folder.")
    for file, data in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / file, "xb") as target:
            target.write(data)
    return [folder / file for file in files]


def _as_json(value: object, indent: str = "") -> str:
    """Indented, with each rule on one line, or each of its steps."""
    inner = indent + "  "
    if isinstance(value, dict) and ("rules" in value or "steps" in value):
        members = [f"{inner}{json.dumps(key)}: {_as_json(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(members) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _as_json(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
