"""`python`: the suite's own function decides."""

import hashlib
import sys
import threading
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from htmleval.artifact import Artifact
from htmleval.artifact.tree import Tree
from htmleval.errors import CandidateError, CheckError, did_you_mean
from htmleval.lazy import cached_property
from htmleval.rules.base import Check, Context, Outcome, RuleError, Setup, Spec, failed, held, trees
from htmleval.verdict import Evidence

if TYPE_CHECKING:
    from bs4 import BeautifulSoup

    from htmleval.artifact.as_lxml import LxmlTree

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
    def files(self) -> dict[str, "Candidate"]:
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
    def soup(self) -> "BeautifulSoup":
        from htmleval.artifact.as_soup import soup_of

        return soup_of(self._page)

    @cached_property
    def _lxml(self) -> "LxmlTree":
        from htmleval.artifact.as_lxml import LxmlTree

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


def build(spec: Spec, setup: Setup) -> Check:
    target = spec["python"]
    file, _, name = target.rpartition(":")
    if not file or not name.isidentifier():
        raise RuleError(f'"{target}" does not name a function. Write it as "checks.py:function".')
    path = setup.root / file
    if path not in setup.modules:
        setup.modules[path] = _load(path, setup.read(path))
    function = getattr(setup.modules[path], name, None)
    if not callable(function):
        remedy = did_you_mean(name, vars(setup.modules[path])) or " Define it."
        raise RuleError(f"{file} has no function {name}.{remedy}")

    def run(artifact: Artifact, context: Context) -> Outcome:
        candidate = Candidate(artifact, context.settings.environment)
        try:
            return _outcome(function(candidate), candidate, target)
        except (CheckError, CandidateError):
            raise
        except (Exception, SystemExit) as error:
            raise CheckError(f"{target} raised {_summary(error, path)}") from None

    return Check(run, f"satisfies {target}")


def _outcome(answer: Any, candidate: Candidate, target: str) -> Outcome:
    holds, *rest = answer if isinstance(answer, tuple) and answer else (answer,)
    # Truthiness would let a returned complaint, or a forgotten `return`, decide the verdict by accident.
    if not isinstance(holds, bool):
        raise CheckError(f"{target} returned {type(holds).__name__}. Return True, False or (False, message, element)")
    nodes = [node for item in rest[1:] for node in (item if isinstance(item, list) else [item]) if node is not None]
    places = [candidate._evidence(node) for node in nodes]
    return held(places) if holds else failed(str(rest[0]) if rest and rest[0] else f"{target} says no", places)


def _load(path: Path, code: str) -> ModuleType:
    """Run the file now, so that it is in memory before any agent could change it."""
    module = ModuleType("htmleval_checks_" + hashlib.sha256(f"{path}\n{code}".encode()).hexdigest()[:16])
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
    lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)]
    return f"{type(error).__name__}: {error}" + (f" ({path.name}, line {lines[-1]})" if lines else "")
