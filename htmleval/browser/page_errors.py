"""Keeping a record of the errors that a page does not catch."""

from htmleval.browser.site import Site
from htmleval.browser.visit_record import MOST_ITEMS, PageError, ScriptPosition, VisitRecord
from htmleval.verdict import Json


class PageErrors:
    def __init__(self, site: Site, record: VisitRecord) -> None:
        self.count = 0
        self._site = site
        self._record = record
        self._uncaught: dict[int, PageError] = {}  # by the browser's id

    def on_thrown(self, event: Json) -> None:
        self.count += 1
        details = event["exceptionDetails"]
        if len(self._uncaught) < MOST_ITEMS:
            self._uncaught[details["exceptionId"]] = _page_error(details, self._site)
            self._update_record()

    def on_handled(self, event: Json) -> None:
        """A rejection counts as uncaught until a handler is attached, which may come later."""
        self._uncaught.pop(event["exceptionId"], None)
        self._update_record()

    def _update_record(self) -> None:
        self._record.page_errors = list(dict.fromkeys(self._uncaught.values()))


def _page_error(details: Json, site: Site) -> PageError:
    """`details` is the DevTools protocol's Runtime.ExceptionDetails."""
    frames = details.get("stackTrace", {}).get("callFrames") or [details]  # a syntax error has a place but no stack
    stack = tuple(
        ScriptPosition(frame["url"], frame["lineNumber"] + 1, frame["columnNumber"] + 1)
        for frame in frames
        if frame.get("url")
    )
    return PageError(_message(details), stack, next(filter(None, map(site.locate, stack)), None))


def _message(details: Json) -> str:
    thrown = details.get("exception", {})
    text = str(thrown.get("description", thrown.get("value", details["text"])))
    return " ".join(text.partition("\n    at ")[0].split())[:200]
