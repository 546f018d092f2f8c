"""`python`: the suite's own function decides."""

import hashlib
import inspect
import sys
import threading
from collections.abc import Mapping
from functools import cached_property, partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from htmleval.artifact import Artifact
from htmleval.artifact.html.tree import Tree
from htmleval.browser.options import BrowserOptions
from htmleval.errors import CandidateError, CheckError, RuleError, did_you_mean
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Need, Outcome, failed, passed, trees
from htmleval.rules.browsing import browse
from htmleval.rules.entry import on_entry_page
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

    from htmleval.artifact.html.as_lxml import LxmlTree
    from htmleval.browser.tab import Tab

_IMPORTING = threading.RLock()


class Candidate:
    """What the function is given. Each call gets its own, so one rule cannot alter another's tree."""

    def __init__(self, artifact: Artifact, environment: Mapping[str, str]) -> None:
        self.environment = dict(environment)  # in a trial: its ports and folders
        self._artifact = artifact
        self.name = artifact.name
        self.path = artifact.path

    @cached_property
    def text(self) -> str:
        return "\n".join(view.text for document in self._artifact.documents for view in document.contents)

    @cached_property
    def reader_text(self) -> str:
        return "\n".join(document.reader().text for document in self._artifact.documents)

    @cached_property
    def files(self) -> dict[str, Candidate]:
        artifact = self._artifact
        return {
            name: Candidate(artifact.narrowed([name]), self.environment)
            for name in artifact.scope
            if artifact.load(name)
        }

    @property
    def tree(self) -> Any:
        return self._lxml.root

    @cached_property
    def soup(self) -> BeautifulSoup:
        from htmleval.artifact.html.as_soup import soup_of

        return soup_of(self._page)

    @cached_property
    def _lxml(self) -> LxmlTree:
        from htmleval.artifact.html.as_lxml import LxmlTree

        return LxmlTree(self._page)

    @cached_property
    def _page(self) -> Tree:
        tree = next(trees(self._artifact), None)
        if tree is None:
            raise CheckError("there is no page to give a tree of; use .text")
        return tree

    def _evidence(self, node: Any) -> Evidence:
        if isinstance(node, int):
            source = self._artifact.documents[0].source
            return source.evidence(source.line_starts[node - 1])
        source = next(d.source for d in self._artifact.documents if d.tree is self._page)
        if original := self.__dict__.get("_lxml") and self._lxml.originals.get(node):
            return self._page.evidence(original)
        return source.evidence(source.line_starts[node.sourceline - 1] + node.sourcepos)


@options
class Python(Kind, BrowserOptions):
    can_be_rendered = True

    python: str = option("A function of the suite, as checks.py:name.")

    @property
    def needs(self) -> Need:
        return Need.SUITE_FOLDER | (Need.MARKUP | Need.BROWSER if self._wants_page else Need.NOTHING)

    @property
    def wants(self) -> str:
        return f"satisfies {self.python}"

    @property
    def suite_files(self) -> tuple[Path, ...]:
        return (self._path,)

    @property
    def _path(self) -> Path:
        return self.setup.root / self.python.rpartition(":")[0]

    @cached_property
    def _function(self) -> Any:
        file, _, name = self.python.rpartition(":")
        if not file or not name.isidentifier():
            raise RuleError(f'"{self.python}" does not name a function. Write it as "checks.py:function".')
        modules = self.setup.modules
        if self._path not in modules:
            modules[self._path] = _load(self._path, self.setup.read(self._path))
        function = getattr(modules[self._path], name, None)
        if not callable(function):
            remedy = did_you_mean(name, vars(modules[self._path])) or " Define it."
            raise RuleError(f"{file} has no function {name}.{remedy}")
        return function

    @cached_property
    def _wants_page(self) -> bool:
        """A function asks for the live page as a test of pytest-playwright does: by an argument of that name."""
        try:
            _, *others = inspect.signature(self._function).parameters.values()
        except ValueError:  # it takes no argument, or is built in
            return False
        return any(other.name == "page" and other.default is other.empty for other in others)

    def validate(self) -> None:
        _ = self._function

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        candidate = Candidate(artifact, context.settings.environment)
        if not self._wants_page:
            return self._call(candidate)
        _ = artifact.documents  # under `rendered` this opens the page too, which cannot be done amid the visit
        job = partial(self._use_page, candidate)
        return on_entry_page(artifact, context, lambda name: browse(name, artifact, context, self, self, job))

    async def _use_page(self, candidate: Candidate, tab: Tab) -> Outcome:
        from htmleval.browser.live_page import UNMET, lend_page

        outcome = await lend_page(tab, lambda page: self._call(candidate, UNMET, page=page))
        return failed(_complaint(outcome, self._path)) if isinstance(outcome, Exception) else outcome

    def _call(self, candidate: Candidate, let_through: tuple[type[Exception], ...] = (), **more: object) -> Outcome:
        try:
            return _outcome(self._function(candidate, **more), candidate, self.python)
        except CheckError, CandidateError:
            raise
        except let_through:
            raise
        except (Exception, SystemExit) as error:
            raise CheckError(f"{self.python} raised {_summary(error, self._path)}") from None


def _outcome(answer: Any, candidate: Candidate, target: str) -> Outcome:
    holds, *rest = answer if isinstance(answer, tuple) and answer else (answer,)
    # Truthiness would let a returned complaint, or a forgotten `return`, decide the verdict by accident.
    if not isinstance(holds, bool):
        raise CheckError(f"{target} returned {type(holds).__name__}. Return True, False or (False, message, element)")
    nodes = [node for item in rest[1:] for node in (item if isinstance(item, list) else [item]) if node is not None]
    places = [candidate._evidence(node) for node in nodes]
    return passed(places) if holds else failed(str(rest[0]) if rest and rest[0] else f"{target} says no", places)


def _load(path: Path, code: str) -> ModuleType:
    """Run the file now, so that it is in memory before any agent could change it."""
    name = "htmleval_checks_" + hashlib.sha256(f"{path}\n{code}".encode()).hexdigest()[:16]
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = str(path)
    with _IMPORTING:
        sys.modules[module.__name__] = module
        sys.path.insert(0, str(path.parent))
        try:
            exec(compile(code, str(path), "exec"), module.__dict__)
        except (Exception, SystemExit) as error:
            raise RuleError(f"{path.name} cannot be loaded: {_summary(error, path)}. Fix it.") from None
        finally:
            sys.path.remove(str(path.parent))
    return module


def _summary(error: BaseException, path: Path) -> str:
    return f"{type(error).__name__}: {error}{_line(error, path)}"


def _complaint(error: Exception, path: Path) -> str:
    """What the page failed to do, from an assertion or from one of Playwright's waits, with the start of its log."""
    return (" ".join(str(error).split())[:300] or "an assertion failed") + _line(error, path)


def _line(error: BaseException, path: Path) -> str:
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
    return f" ({path.name}, line {lines[-1]})" if lines else ""
