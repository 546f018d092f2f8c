"""The headers that a request to a model's server may carry.

The openai SDK fills its headers from the user's variables, whatever the host. So they are not filtered by name: any
host but OpenAI's gets none of the SDK's at all.
"""

import base64
from collections.abc import Mapping
from urllib.parse import parse_qs, unquote, urlsplit

from htmleval.system.keys import is_openai
from htmleval.version import __version__

_PUBLIC = {"accept": "application/json", "content-type": "application/json", "user-agent": f"htmleval/{__version__}"}


def headers_for(target: str, server: str, key: str | None, from_sdk: Mapping[str, str]) -> dict[str, str]:
    """`server` is the URL that the user named. `target` is where the request goes, which a redirect may have chosen."""
    if not _is_same_server(target, server):
        return dict(_PUBLIC)
    inherited = {name.lower(): value for name, value in from_sdk.items()} if is_openai(server) else {}
    return inherited | _PUBLIC | _credentials(server, key)


def _is_same_server(target: str, server: str) -> bool:
    """A move from http to https stays on it, and the reverse does not."""
    to, named = _origin(target), _origin(server)
    return to == named or (named[1:] == ("http", 80) and to == (named[0], "https", 443))


def _origin(url: str) -> tuple[bytes, str, int]:
    parts = urlsplit(url)
    return (parts.hostname or "").encode("idna"), parts.scheme, parts.port or (443 if parts.scheme == "https" else 80)


def _credentials(server: str, key: str | None) -> dict[str, str]:
    parts = urlsplit(server)
    headers = {"authorization": f"Bearer {key or 'none'}"}
    if parts.username or parts.password:  # for a proxy in front of the server
        login = unquote(f"{parts.username}:{parts.password or ''}")
        headers["authorization"] = f"Basic {base64.b64encode(login.encode()).decode()}"
    if key and "api-version" in parse_qs(parts.query, keep_blank_values=True):  # Azure's deployments want the key here
        headers["api-key"] = key
    return headers
