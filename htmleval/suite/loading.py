"""Reading a suite file."""

import hashlib
import os
from pathlib import Path

from htmleval.artifact.decoding import decode, read_bytes
from htmleval.errors import CandidateError, SuiteError, UsageError
from htmleval.rules import Setup
from htmleval.suite.building import Builder, choose_root
from htmleval.suite.finding import builtin_path, find_suite
from htmleval.suite.model import Definition, Suite
from htmleval.suite.problems import describe, parse_json
from htmleval.suite.redaction import may_hold_secrets, redact
from htmleval.suite.validation import keep_receipt, receipt, schema_faults
from htmleval.verdict import SCHEMA_VERSION


def load_suite(path: str | os.PathLike[str] | None = None, *, match: str | None = None) -> Suite:
    """Load a suite file, the one in a folder, or "builtin". Raises SuiteError, listing every fault.

    With no path: $HTMLEVAL_SUITE, else the nearest suite from the working folder upward, else the built-in one.
    `match` is "dom" or "source", and overrides the suite's own.
    """
    return Suite(read_suite(find_suite(path) or builtin_path(), match))


def read_suite(path: Path, match: str | None = None) -> Definition:
    if match not in (None, "dom", "source"):
        raise UsageError(f'match must be "dom" or "source", not {match!r}.')
    name = str(path)
    try:
        content = read_bytes(path, name)
        text = decode(content, name)
    except CandidateError as error:
        raise SuiteError(str(error)) from None
    data = parse_json(text, name)
    if not isinstance(data, dict):
        raise SuiteError(f'{name}: a suite is a JSON object with a list of "evals". Wrap it in {{"evals": [...]}}.')
    if isinstance(version := data.get("schemaVersion"), int | float) and version > SCHEMA_VERSION:
        raise SuiteError(f"{name}: schemaVersion {version} is newer than this htmleval reads. Upgrade htmleval.")

    match = match or ("source" if data.get("match") == "source" else "dom")
    identity = {"name": data.get("name", path.stem), "sha256": hashlib.sha256(content).hexdigest()}
    proof = receipt(identity["sha256"], match)
    validated = os.path.exists(proof)
    faults = [] if validated else schema_faults(data)
    path = Path(os.path.abspath(path))
    builder = Builder(data, Setup(choose_root(data, path.parent), path, validated), match, faults)
    evals, source_checks = builder.evals(identity), builder.source_checks()
    if errors := [fault for fault in faults if not fault.is_warning]:
        raise SuiteError(describe(errors, text, name))
    if not faults and not validated:
        keep_receipt(proof)
    return Definition(
        path=path,
        data=data,
        setup=builder.setup,
        match=match,
        identity=identity,
        evals=evals,
        library={rule_id: rule for rule_id, rule in builder.library.items() if rule},
        source_checks=source_checks,
        warnings=tuple(describe(faults, text, name).splitlines()) if faults else (),
        examples=tuple(path for e in evals.values() for path in (*e.references, *(f.path for f in e.fixtures))),
    )


def read_redacted(path: Path, match: str | None = None) -> Definition:
    """The suite for an agent's eyes."""
    try:
        return redact(read_suite(path, match))
    except SuiteError:
        if may_hold_secrets(path):
            raise SuiteError(
                f"{path}: the suite is broken. The details could reveal a secret rule; htmleval --all lists them."
            ) from None
        raise
