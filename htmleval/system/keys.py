"""API keys: where they come from, and keeping them out of commands and output."""

import os
import re
from collections.abc import Callable, Iterable
from functools import cache
from itertools import takewhile
from operator import eq
from pathlib import Path

JUDGE_KEY = "HTMLEVAL_JUDGE_API_KEY"
MODEL_KEY = "HTMLEVAL_MODEL_API_KEY"
_ALL_KEYS = (JUDGE_KEY, MODEL_KEY, "OPENAI_API_KEY")
_SHORTEST_KEY = 6  # local servers take placeholders such as "x", which must not be blanked out of all text
_SHORTEST_SECRET = 12  # for a value that may not be a key at all
_BLOCK, _PIECE = 8, 16
MASK = "[key]"
_PRIVATE_KEY = r"(-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----)[\w+/=\s\\]{16,}"


def is_openai(url: str) -> bool:
    from urllib.parse import urlsplit

    return urlsplit(url).hostname == "api.openai.com"


def key_for(url: str, variable: str) -> str | None:
    """OpenAI's own key goes to OpenAI alone."""
    names = (variable, "OPENAI_API_KEY") if is_openai(url) else (variable,)
    return next((key for name in names if (key := os.environ.get(name, "").strip())), None)


def _keys() -> list[str]:
    return [key for name in _ALL_KEYS if len(key := os.environ.get(name, "").strip()) >= _SHORTEST_KEY]


def environment_without_judge() -> dict[str, str]:
    """For an agent and its services. The same key under another name stays, as it may be the agent's own login."""
    return {name: value for name, value in os.environ.items() if not name.startswith("HTMLEVAL_JUDGE")}


def environment_without_keys() -> dict[str, str]:
    """For the browser and npm: less the judge's settings, and the keys under any name."""
    keys = _keys()
    return {
        name: value
        for name, value in environment_without_judge().items()
        if name not in _ALL_KEYS and not any(key in value for key in keys)
    }


def known_keys() -> list[str]:
    """Our own, and any other that the user's variables hold, such as an agent's."""
    others = [os.environ[name].strip() for name in os.environ if _names_a_key(name)]
    return [*_keys(), *(key for key in others if _can_be_a_secret(key))]


@cache
def _names_a_key(name: str) -> bool:
    return re.search(r"(?i)(?:^|_)(?:(?:API)?KEY|TOKEN|SECRET|PASSWORD|PASSWD|PAT)(?:_|$)", name) is not None


def _can_be_a_secret(value: str) -> bool:
    return len(value) >= _SHORTEST_SECRET and " " not in value and not value.startswith(("/", "~", "http"))


def mask(text: str, secrets: Iterable[str] = ()) -> str:
    """Without the keys that are known, and without the `secrets`."""
    return masker(secrets)(text)


def mask_file(path: Path) -> bool:
    """In place. Gives whether it held a key."""
    text = path.read_bytes().decode("latin-1")  # which leaves every other byte as it is
    if (masked := mask(text)) != text:
        path.write_bytes(masked.encode("latin-1"))
    return masked != text


def masker(secrets: Iterable[str] = ()) -> Callable[[str], str]:
    """For many texts at a time."""
    keys = sorted({*known_keys(), *filter(_can_be_a_secret, secrets)}, key=len, reverse=True)

    def masked(text: str) -> str:
        for key in keys:
            text = _without_pieces(text.replace(key, MASK), key)
        return re.sub(_PRIVATE_KEY, rf"\1{MASK}", text) if "PRIVATE KEY" in text else text

    return masked


def _without_pieces(text: str, key: str) -> str:
    """An excerpt may have cut the key short. Any long piece of it holds one of its blocks, which are quick to find."""
    if not any(key[at : at + _BLOCK] in text for at in range(0, len(key) - _BLOCK + 1, _BLOCK)):
        return text
    for start in range(len(key) - _PIECE + 1):
        while (found := text.find(key[start : start + _PIECE])) >= 0:
            length = sum(1 for _ in takewhile(bool, map(eq, key[start:], text[found : found + len(key)], strict=False)))
            text = text[:found] + MASK + text[found + length :]
    return text
