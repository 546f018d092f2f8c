"""Answers for URLs outside the site: the suite's `remote` key first, then npm, then stand-ins. No host is contacted."""

import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote, unquote_plus

from htmleval.artifact.folder import file_inside
from htmleval.browser.answers import Answer, Content, NotFound, Offline, Request, Unavailable, file_content
from htmleval.browser.cdn.files import NoSuchFile
from htmleval.browser.cdn.hosts import Cdns
from htmleval.browser.stand_ins import stand_in
from htmleval.errors import CheckError
from htmleval.npm.package import NoSuchPackage
from htmleval.npm.store import PackageStore


class Remote:
    """`supplied` maps a URL glob to a file or folder, or to None for doing without."""

    def __init__(self, store: PackageStore, supplied: Mapping[str, Path | None] | None = None) -> None:
        self.store = store
        self._supplied = supplied or {}
        self._cdns = Cdns(store)

    def for_another_page(self) -> Remote:
        """The versions and options in one page's URLs must not hold for the next."""
        return Remote(self.store, self._supplied)

    def answer(self, request: Request) -> Answer:
        try:
            return _from_suite(self._supplied, request) or self._from_npm(request) or _without(request)
        except (NoSuchPackage, NoSuchFile) as missing:
            return NotFound(f"not loaded, {missing}: {request.url}")
        except (CheckError, OSError) as error:
            return stand_in(request) or Unavailable(f"the page needs {request.url[:200]}, but {error}")

    def answer_for_backend(self, origin: str, request: Request) -> Answer | None:
        """For one of the site's own URLs, by the keys that are paths."""
        paths = {origin + glob: place for glob, place in self._supplied.items() if glob.startswith("/")}
        return _from_suite(paths, request)

    def _from_npm(self, request: Request) -> Answer | None:
        is_file = request.method in ("GET", "HEAD") and request.resource_type != "document"
        return self._cdns.answer(request.url) if is_file else None


def _from_suite(supplied: Mapping[str, Path | None], request: Request) -> Answer | None:
    for glob, place in supplied.items():
        if not _matches(glob, request.url):
            continue
        if place is None:
            return Offline(f"not loaded, as the suite allows: {request.url}")
        path = file_inside(place, _below(glob, request.url)) if place.is_dir() else place
        if path is None:
            return NotFound(f"not loaded, no such file: {request.url}")
        return _with_credentials_allowed(file_content(path.name, path.read_bytes()), request)
    return None


def _with_credentials_allowed(content: Content, request: Request) -> Content:
    """A browser takes no `*` for an answer where the page sends cookies, so each thing asked for is named."""
    asked = {
        "access-control-allow-origin": request.headers.get("origin"),
        "access-control-allow-methods": request.headers.get("access-control-request-method"),
        "access-control-allow-headers": request.headers.get("access-control-request-headers"),
    }
    allowed = {name: value for name, value in asked.items() if value}
    return replace(content, headers={**content.headers, **allowed, "access-control-allow-credentials": "true"})


def _without(request: Request) -> Answer:
    if answer := stand_in(request):
        return answer
    if request.resource_type in ("script", "stylesheet"):
        return Unavailable(
            f"the page needs {request.url[:200]}, which does not come from npm. "
            'Supply it with the suite\'s "remote" key, or map it to null there if the page can do without'
        )
    return Offline(f"not loaded, there is no network: {request.url}")


def _matches(glob: str, url: str) -> bool:
    """`*` stands for any text, and nothing else is special, since `?` and brackets belong to URLs."""
    pattern = ".*".join(map(re.escape, re.split(r"\*+", glob)))
    address = url.partition("?")[0]
    forms = (url, address, address.removesuffix("/"))
    return any(re.fullmatch(pattern, spelling) for form in forms for spelling in (form, unquote_plus(form)))


def _below(glob: str, url: str) -> str:
    """The URL's path after the glob's folders: `https://host/kit@*/*` leaves `dist/a.js` of `/kit@1/dist/a.js`."""
    slashes = max(glob.count("/"), "https://host/".count("/"))
    return unquote("/".join(url.partition("?")[0].split("/")[slashes:]))
