"""Which judge the user has named."""

import os
from dataclasses import dataclass
from typing import Any

from htmleval.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class Judge:
    """The model that rates: `url` with `model` for an OpenAI-compatible server, or a shell `command`.

    The key is never an argument. It comes from $HTMLEVAL_JUDGE_API_KEY.
    """

    url: str | None = None
    model: str | None = None
    command: str | None = None
    timeout: float = 120
    max_characters: int = 200_000
    cache: bool = True

    def __post_init__(self) -> None:
        if bool(self.command) == bool(self.url) or bool(self.url) != bool(self.model):
            raise UsageError("name one judge: --judge-url with --judge-model, or --judge-command.")
        check_url(self.url, "--judge-url")


def check_url(url: str | None, option: str) -> None:
    if url and not url.startswith(("http://", "https://")):
        raise UsageError(f"{option} must start with http:// or https://, as in http://localhost:8080/v1.")


def choose_judge(**given: Any) -> Judge | None:
    """From options, else from HTMLEVAL_JUDGE_*. There is no default: unless one is named, nothing is sent."""
    settings = {name: value for name, value in given.items() if value is not None}
    kinds = ["command"] if "command" in settings else ["url", "model"]
    if not settings.keys() & {"url", "model", "command"}:
        kinds = ["url", "model", "command"]
    variables = {name: (name.upper(), str) for name in kinds} | {
        "timeout": ("TIMEOUT", float),
        "max_characters": ("MAX_CHARS", int),
    }
    for name, (suffix, convert) in variables.items():
        if name not in settings and (value := os.environ.get(f"HTMLEVAL_JUDGE_{suffix}")):
            try:
                settings[name] = convert(value)
            except ValueError:
                raise UsageError(f"HTMLEVAL_JUDGE_{suffix} must be a number.") from None
    return Judge(**settings) if settings.keys() & {"url", "model", "command"} else None
