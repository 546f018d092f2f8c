"""What all the trials of a run share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from htmleval.rules.settings import Settings
from htmleval.suite import Definition

_LAST_CHARACTERS = 4000


class Guards(NamedTuple):
    timeout: float
    stall: float
    max_output: int


class Outages(NamedTuple):
    """The signs, named by the user, that an agent stopped because its provider did."""

    codes: Sequence[int] = ()
    patterns: Sequence[re.Pattern[str]] = ()

    def sign_in(self, exit_code: int | None, transcript: str) -> str | None:
        """Only the end of the output counts, since an agent may have got over an earlier error."""
        if exit_code in self.codes:
            return f"it exited with {exit_code}"
        found = (pattern.search(transcript[-_LAST_CHARACTERS:]) for pattern in self.patterns)
        return next((f'it printed "{match[0][:200]}"' for match in found if match), None)


@dataclass(frozen=True, kw_only=True)
class Plan:
    suite: Definition
    results: Path
    settings: Settings
    model: str
    agent: str | None
    url: str | None
    guards: Guards
    bubblewrap: str | None
    self_check: bool
    allow_read: Sequence[Path]
    allow_write: Sequence[Path]
    parameters: Mapping[str, Any] = field(default_factory=dict)  # of a request to a model
    system_prompt: str | None = None
    outages: Outages = field(default_factory=Outages)
    toolset: str | None = None  # in place of each eval's own
    label: str | None = None
    job_files: Sequence[Path] = ()  # the other files that the user named for this run, such as its report
