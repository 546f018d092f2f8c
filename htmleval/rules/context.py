"""What a rule is given: a Setup by its suite, and a Context by each grading."""

from collections.abc import Awaitable, Callable, Hashable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from htmleval.apps.options import App
from htmleval.artifact import Artifact
from htmleval.artifact.decoding import read_bytes, read_text
from htmleval.artifact.reply.reasoning import DIALECTS, Dialect
from htmleval.errors import CandidateError, RuleError
from htmleval.rules.settings import Settings
from htmleval.verdict import Screenshot

if TYPE_CHECKING:
    from htmleval.browser.tab import Tab
    from htmleval.npm.store import PackageStore

UseTab = Callable[[Callable[["Tab"], Awaitable[Any]]], Any]  # does a job on a tab that is already open


@dataclass(frozen=True, eq=False, repr=False)
class Setup:
    """What a kind may ask of its suite."""

    root: Path
    path: Path = Path()  # of the suite file
    assets: tuple[Path, ...] = ()
    reasoning: tuple[tuple[str | None, str], ...] = ()  # the suite's own start and end marks
    remote: Mapping[str, Path | None] = field(default_factory=dict)  # by URL glob
    variables: tuple[str, ...] = ()  # those of the user's that commands get
    suggest_source_match: bool = False
    files: dict[Path, str] = field(default_factory=dict)  # what rules have read: it is part of the suite
    pictures: dict[Path, bytes] = field(default_factory=dict)  # likewise
    modules: dict[Path, ModuleType] = field(default_factory=dict)

    @property
    def own_files(self) -> list[Path]:
        """The files that spell out rules, or show what they want."""
        return [self.path, *self.modules, *self.pictures]

    @property
    def dialects(self) -> tuple[Dialect, ...]:
        return (*(Dialect.between(start, end) for start, end in self.reasoning), *DIALECTS)

    @property
    def served(self) -> list[Path]:
        """The files and folders of the suite that pages may load."""
        return [*self.assets, *filter(None, self.remote.values())]

    def read(self, path: Path) -> str:
        if path not in self.files:
            try:
                self.files[path] = read_text(path)
            except CandidateError as error:
                raise RuleError(str(error)) from None
        return self.files[path]

    def read_picture(self, path: Path) -> bytes:
        if path not in self.pictures:
            try:
                self.pictures[path] = read_bytes(path, str(path))
            except CandidateError as error:
                raise RuleError(str(error)) from None
        return self.pictures[path]


@dataclass(eq=False, repr=False)
class Context:
    """What the rules of one grading share."""

    eval_id: str = ""
    settings: Settings = field(default_factory=Settings)
    notes: list[str] = field(default_factory=list)
    candidate: Artifact | None = None  # as it was read, whatever a rule has narrowed or rendered
    app: App | None = None
    reference: Callable[[], Artifact | None] = lambda: None  # a good answer, to try where the blame is in doubt
    prompt: str = ""
    packages: set[str] = field(default_factory=set)  # of npm, as name@version
    screenshots: list[Screenshot] = field(default_factory=list)
    cleanup: ExitStack = field(default_factory=ExitStack)  # closed when the last rule has run
    ran_unconfined: bool = False  # the answer's code had no sandbox
    use_open_tab: UseTab | None = None  # set inside an `assert` step
    _shared: dict[Hashable, Any] = field(default_factory=dict)

    def package_store(self, setup: Setup) -> PackageStore:
        """This grading's npm packages. The verdict lists those that were used."""
        from htmleval.npm.store import PackageStore

        def make() -> PackageStore:
            store = PackageStore(setup.root, source=self.settings.package_source)
            self.cleanup.callback(lambda: self.packages.update(store.used))
            return store

        return self.once(PackageStore, make)

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """Something that is made for the first rule that asks, and kept for the rest of this grading."""
        if key not in self._shared:
            self._shared[key] = make()
        made: T = self._shared[key]
        return made

    def is_first(self, key: Hashable) -> bool:
        """Whether no rule of this grading has asked with that key before."""
        is_first = key not in self._shared
        self._shared[key] = None
        return is_first

    def on_open_tab(self, use_tab: UseTab) -> Context:
        """For a rule that judges a page amid steps. It must not be given what earlier rules saw of that page."""
        return replace(self, use_open_tab=use_tab, _shared={})
