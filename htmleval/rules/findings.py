"""What the design-system kinds share: reading the system's files, and listing what is wrong, place by place."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from htmleval.errors import RuleError
from htmleval.limits import MAX_EVIDENCE
from htmleval.rules.context import Setup
from htmleval.rules.outcome import Outcome, failed, passed
from htmleval.system.globs import find_all, match_name
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from htmleval.kits.findings import Finding


def system_files(setup: Setup, patterns: tuple[str, ...]) -> dict[Path, str]:
    try:
        paths = find_all(setup.root, patterns) if patterns else []
    except ValueError as error:
        raise RuleError(f"{error} Install or build the design system, or correct the path.") from None
    return {path: setup.read(path) for path in paths}


def reported(summary: str, findings: Iterable[Finding], allow: tuple[str, ...] = ()) -> Outcome:
    """A fault that recurs is listed after the first place of every other, so that a short list shows each."""
    kept = (found for found in findings if not any(match_name(pattern, found.name) for pattern in allow))
    places = sorted(dict.fromkeys(found.evidence for found in kept), key=_position)
    if not places:
        return passed()
    firsts: dict[str | None, Evidence] = {}
    for place in places:
        firsts.setdefault(place.note, place)
    repeats = [place for place in places if firsts[place.note] != place]
    notes = [note or "" for note in firsts]
    more = f"; and {len(notes) - MAX_EVIDENCE} more" if len(notes) > MAX_EVIDENCE else ""
    return failed(f"{summary}: {'; '.join(notes[:MAX_EVIDENCE])}{more}", [*firsts.values(), *repeats])


def _position(place: Evidence) -> tuple[str, int, int]:
    return place.file, place.line or 0, place.column or 0
