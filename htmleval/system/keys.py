"""API keys: where they come from, and keeping them out of commands and output."""

import os
from urllib.parse import urlsplit

JUDGE_KEYS = ("HTMLEVAL_JUDGE_API_KEY",)
MODEL_KEYS = ("HTMLEVAL_MODEL_API_KEY",)
_ALL_KEYS = (*JUDGE_KEYS, *MODEL_KEYS, "OPENAI_API_KEY")
_SHORTEST_KEY = 6  # local servers take placeholders such as "x", which must not be blanked out of all text


def is_openai(url: str) -> bool:
    return urlsplit(url).hostname == "api.openai.com"


def key_for(url: str, names: tuple[str, ...]) -> str | None:
    """OpenAI's own key goes to OpenAI alone."""
    if is_openai(url):
        names = (*names, "OPENAI_API_KEY")
    return next((key for name in names if (key := os.environ.get(name, "").strip())), None)


def _keys(names: tuple[str, ...]) -> list[str]:
    return [key for name in names if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY]


def environment_without_judge() -> dict[str, str]:
    """For an agent and its services. The same key under another name stays, as it may be the agent's own login."""
    return {name: value for name, value in os.environ.items() if not name.startswith("HTMLEVAL_JUDGE")}


def environment_without_keys() -> dict[str, str]:
    """For a candidate's code: less the judge's settings, and the keys under any name."""
    keys = _keys(_ALL_KEYS)
    return {
        name: value
        for name, value in environment_without_judge().items()
        if name not in _ALL_KEYS and not any(key in value for key in keys)
    }


def mask(text: str) -> str:
    for key in _keys(_ALL_KEYS):
        text = text.replace(key, "[key]")
    return text
