"""Which rules answer a URL."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from htmleval.browser.answers import Content
from htmleval.browser.cdn import files, mirrors
from htmleval.browser.cdn.modules import ModuleHost, is_internal
from htmleval.browser.cdn.tailwind import play_cdn
from htmleval.npm.store import PackageStore

_JSDELIVR = "cdn.jsdelivr.net"
_OTHER_NAMES = {
    "fastly.jsdelivr.net": _JSDELIVR,
    "gcore.jsdelivr.net": _JSDELIVR,
    "www.unpkg.com": "unpkg.com",
    "npmcdn.com": "unpkg.com",
    "cdn.esm.sh": "esm.sh",
}
# For each host of modules, the part of a path that names the package. Paths such as /gh/ are not on npm.
_MODULE_PATHS = {
    "esm.sh": r"(?:v\d+/|stable/)?+(?!(?:gh|jsr|pr|node)/|(?:tsx|run)$)(.+)",
    "esm.run": r"(?!gh/)(.+)",
    "cdn.skypack.dev": r"(?!-/|pin/)(.+)",
    "jspm.dev": r"(?:npm:)?(.+)",
    "ga.jspm.io": r"npm:(?!es-module-shims@)(.+)",
    _JSDELIVR: r"npm/(.+?)/\+esm",
}


class Cdns:
    """All the hosts, for one page."""

    def __init__(self, store: PackageStore) -> None:
        self._store = store
        self._modules = {host: ModuleHost(store, f"https://{host}") for host in (*_MODULE_PATHS, "unpkg.com")}
        self._modules["esm.run"] = self._modules[_JSDELIVR]  # it redirects there

    def answer(self, url: str) -> Content | None:
        """None for a URL that npm does not stand behind. Raises `NoSuchPackage`, `NoSuchFile` or `CheckError`."""
        parts = urlsplit(url)
        host = _OTHER_NAMES.get(parts.netloc, parts.netloc)
        path = unquote(parts.path).removeprefix("/")
        if host in self._modules and (specifier := _module_specifier(host, path, parts.query)):
            return self._modules[host].answer(specifier, parts.query)
        if host == "unpkg.com":
            return files.unpkg(self._store, path)
        if host == "ga.jspm.io" and path.startswith("npm:"):
            return files.unpkg(self._store, path.removeprefix("npm:"))
        if host == _JSDELIVR and path.startswith("npm/"):
            return files.jsdelivr(self._store, path.removeprefix("npm/"))
        if host == _JSDELIVR and re.fullmatch(r"combine/npm/[^,]+(?:,npm/[^,]+)*", path):
            return files.combined(self._store, path.removeprefix("combine/npm/").split(",npm/"))
        if host == "cdn.tailwindcss.com":
            return play_cdn(self._store, path, parts.query)
        file = mirrors.locate(f"{host}/{path}")
        return mirrors.mirrored(self._store, file) if file else None


def _module_specifier(host: str, path: str, query: str) -> str | None:
    if is_internal(path):
        return path
    if host == "unpkg.com":
        return path if "module" in parse_qs(query, keep_blank_values=True) else None
    match = re.fullmatch(_MODULE_PATHS[host], path)
    if match is None:
        return None
    # jspm leaves every import to the page's import map, which is what a leading * asks of esm.sh.
    return f"*{match[1]}" if host == "ga.jspm.io" else match[1]
