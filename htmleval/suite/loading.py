"""Reading a suite file."""

import hashlib
import os
from pathlib import Path

from htmleval.artifact.baseline import Baseline
from htmleval.artifact.decoding import decode, read_bytes
from htmleval.errors import CandidateError, SuiteError, UsageError
from htmleval.options import parse
from htmleval.rules import Setup
from htmleval.suite.browser_mode import in_browser_mode
from htmleval.suite.building import Builder
from htmleval.suite.definition import BASELINE, Definition
from htmleval.suite.finding import builtin_path, choose_root, find_suite
from htmleval.suite.json_text import parse_json
from htmleval.suite.options import SuiteOptions
from htmleval.suite.problems import SuiteText
from htmleval.suite.public import Suite
from htmleval.suite.receipts import Receipt
from htmleval.verdict import SCHEMA_VERSION


def load_suite(
    path: str | os.PathLike[str] | None = None, *, match: str | None = None, browser: str | None = None
) -> Suite:
    """Load a suite file, the one in a folder, or "builtin". Raises SuiteError, listing every fault.

    With no path: $HTMLEVAL_SUITE, else the nearest suite from the working folder upward, else the built-in one.
    `match` is "dom" or "source", and `browser` is "required", "auto" or "off". Each overrides the suite's own.
    """
    return Suite(read_suite(find_suite(path) or builtin_path(), match, browser))


def read_suite(path: Path, match: str | None = None, browser: str | None = None) -> Definition:
    if match not in (None, "dom", "source"):
        raise UsageError(f'match must be "dom" or "source", not {match!r}.')
    try:
        content = read_bytes(path, str(path))
        written = _parse(decode(content, str(path)), path)
    except CandidateError as error:
        raise SuiteError(str(error)) from None
    return in_browser_mode(_define(written, path, hashlib.sha256(content).hexdigest(), match), browser)


def _parse(text: str, path: Path) -> SuiteText:
    if path.suffix.lower() not in (".yaml", ".yml"):
        return parse_json(text, str(path))
    from htmleval.suite.yaml_text import parse_yaml

    return parse_yaml(text, str(path))


def _define(written: SuiteText, path: Path, digest: str, match: str | None) -> Definition:
    name, data = written.name, written.data
    if not isinstance(data, dict):
        raise SuiteError(f'{name}: a suite is a JSON object with a list of "evals". Wrap it in {{"evals": [...]}}.')
    if isinstance(version := data.get("schemaVersion"), int | float) and version > SCHEMA_VERSION:
        raise SuiteError(f"{name}: schemaVersion {version} is newer than this htmleval reads. Upgrade htmleval.")

    match = match or ("source" if data.get("match") == "source" else "dom")
    identity = {"name": data.get("name", path.stem), "sha256": digest}
    receipt = Receipt(digest, match)
    faults = list(written.faults)
    if not receipt.covers_text:
        from htmleval.suite.validation import schema_faults

        faults += schema_faults(data)
    path = Path(os.path.abspath(path))
    builder = Builder(data, Setup(choose_root(data, path.parent), path), match, faults)
    evals, source_checks = builder.evals(identity), builder.source_checks()
    is_known_good = receipt.covers(builder.setup.files)
    if not is_known_good:
        builder.check_thoroughly()
    if errors := [fault for fault in faults if not fault.is_warning]:
        raise SuiteError(written.describe([*errors, *written.faults]))
    if not faults and not is_known_good:
        receipt.keep(builder.setup.files)
    return Definition(
        path=path,
        options=parse(SuiteOptions, data | {"evals": []}),
        setup=builder.setup,
        match=match,
        identity=identity,
        evals=evals,
        library={rule_id: rule for rule_id, rule in builder.library.items() if rule},
        source_checks=source_checks,
        baseline=Baseline(*data[BASELINE]) if data.get(BASELINE) else None,
        warnings=tuple(written.describe(faults).splitlines()) if faults else (),
        examples=tuple(path for e in evals.values() for path in (*e.references, *(f.path for f in e.fixtures))),
    )


def read_redacted(path: Path, match: str | None = None, browser: str | None = None) -> Definition:
    """The suite for an agent's eyes."""
    from htmleval.suite.redaction import may_hold_secrets, redact

    try:
        return redact(read_suite(path, match, browser))
    except SuiteError:
        if may_hold_secrets(path):
            raise SuiteError(
                f"{path}: the suite is broken. The details could reveal a secret rule; htmleval --all lists them."
            ) from None
        raise
