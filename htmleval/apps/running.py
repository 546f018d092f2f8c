"""A candidate that is ready to be visited, and telling whether a visit found it working."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from htmleval.apps.failure import AppFailure
from htmleval.browser.answers import CODE_TYPES, Answer, NotFound, Request
from htmleval.browser.site import Site

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab

# An empty container is all that a framework leaves when it gives up. Several boxes may be a drawing.
_IS_BLANK = """(() => {
  const elements = [...document.querySelectorAll("body *")];
  const isFrame = (element) => !element.shadowRoot && element.matches("div, main, script, style, link, noscript");
  const boxes = elements.filter((element) => element.getBoundingClientRect().height);
  return !document.body?.innerText.trim() && elements.every(isFrame) && boxes.length < 2;
})()"""


@dataclass(frozen=True)
class Running:
    site: Site
    notes: tuple[str, ...] = ()
    server_failure: Callable[[str], AppFailure] | None = None  # adds what its server printed to a cause

    async def check_started(self, tab: Tab) -> None:
        """A blank page breaks no rule of axe's and has no forbidden element, so one that crashed must not be judged."""
        failed = [request for request in tab.record.failed_requests if request.resource_type in CODE_TYPES]
        for request in failed:
            # A script with no answer may only have been cancelled by a reload, so that counts only on a blank page.
            is_broken = request.resource_type == "document" or (request.status or 0) >= 500
            if request.is_own and is_broken and self.server_failure:
                answer = f"answered {request.status}" if request.status else "did not answer"
                raise self.server_failure(f"its server {answer} for {urlsplit(request.url).path}")
        errors = tab.record.page_errors
        scripts = [request for request in failed if request.resource_type == "script"]
        scripts = [request for request in scripts if request.status or request.is_own]  # not those that `remote` waives
        if not (errors or scripts) or not await tab.call(_IS_BLANK):
            return
        if errors:
            places = [replace(error.place, note=error.message) for error in errors if error.place]
            raise AppFailure(f"the page shows nothing, after an uncaught error: {errors[0].message}", places)
        missing = scripts[0].url.removeprefix(self.site.origin)[:200]
        raise AppFailure(f"the page shows nothing, and its script {missing} could not be loaded")


def with_routes(serve: Callable[[Request], Answer], origin: str) -> Callable[[Request], Answer]:
    """As the host of an app does: `/about` is about.html or about/index.html, or else is for the app's own router."""

    def serve_routes(request: Request) -> Answer:
        answer, path = serve(request), urlsplit(request.url).path.rstrip("/")
        if request.resource_type == "document" and not PurePosixPath(path).suffix:
            for other in (f"{path}.html", f"{path}/", "/"):
                if isinstance(answer, NotFound):
                    answer = serve(replace(request, url=origin + other))
        return answer

    return serve_routes
