"""What a visit to a page saw, besides the answer to its rule's question."""

from dataclasses import dataclass, field
from pathlib import Path

from htmleval.verdict import Evidence

MOST_ITEMS = 50  # of each sort, since a page can throw or fail without end
_MOST_NOTES = 8
_LONGEST_NOTE = 300


@dataclass(frozen=True)
class ScriptPosition:
    """A place in a file as the browser got it. Lines and columns count from 1."""

    url: str
    line: int
    column: int


@dataclass(frozen=True)
class PageError:
    """An exception or a rejection that the page did not catch."""

    message: str
    stack: tuple[ScriptPosition, ...]  # the innermost call comes first
    place: Evidence | None = None  # in the candidate's source

    @property
    def summary(self) -> str:
        return f"{self.message} ({self.place.file}:{self.place.line})" if self.place else self.message


@dataclass(frozen=True)
class FailedRequest:
    url: str
    method: str
    resource_type: str
    status: int | None  # None for a network error
    is_own: bool  # the URL is one of the site's own
    is_blocked: bool = False  # it arrived, and the browser refused it for its `integrity`


@dataclass(frozen=True)
class SavedScreenshot:
    path: Path
    moment: str  # "page" once it has loaded, or "step-N"


@dataclass
class VisitRecord:
    notes: list[str] = field(default_factory=list)  # for people
    packages: tuple[str, ...] = ()  # those that we put into the page, as name@version
    page_errors: list[PageError] = field(default_factory=list)
    failed_requests: list[FailedRequest] = field(default_factory=list)
    screenshots: list[SavedScreenshot] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text[:_LONGEST_NOTE] not in self.notes and len(self.notes) < _MOST_NOTES:
            self.notes.append(text[:_LONGEST_NOTE])

    def copy_from(self, other: VisitRecord) -> None:
        """Take what a tab has seen so far. Errors become notes only now, since a page can catch a rejection late."""
        self.notes += other.notes
        self.packages = other.packages
        self.page_errors, self.failed_requests = list(other.page_errors), list(other.failed_requests)
        self.screenshots = list(other.screenshots)
        for error in self.page_errors:
            self.note(f"uncaught page error: {error.summary}")
