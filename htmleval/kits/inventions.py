"""The classes, tags and custom properties of an artifact that its design system lacks."""

import re
from collections.abc import Iterator
from functools import cache, cached_property

from htmleval.artifact import Code, Document
from htmleval.artifact.source import Source
from htmleval.kits import uses
from htmleval.kits.findings import Finding, suggestion
from htmleval.kits.names import Names
from htmleval.kits.tailwind import Tailwind

_MOST_SUGGESTIONS = 200  # each takes a search of every real name
# Radix and its ports to Vue, Svelte and Solid set these on their popups and panels. No stylesheet defines them.
_MEASURED_AT_RUN_TIME = r"--(?:radix|reka|bits|kb)-[a-z-]+-(?:width|height|transform-origin|swipe-(?:move|end)-[xy])"
# So does Base UI. Its names have no prefix, so they count only in an artifact that uses it.
_MEASURED_BY_BASE_UI = (
    "--anchor-width",
    "--anchor-height",
    "--available-width",
    "--available-height",
    "--transform-origin",
)


class Vocabulary:
    """With `tailwind`, every class is judged. Without it, only those with a prefix are."""

    def __init__(self, prefixes: tuple[str, ...], names: Names, tailwind: Tailwind | None) -> None:
        self.prefixes = tuple(map(str.lower, prefixes))
        self.names, self.tailwind = names, tailwind

    @cached_property
    def _known(self) -> Names:
        if self.tailwind:
            self.names.variables.update(self.tailwind.theme.variables)
            for text in self.tailwind.theme.stylesheets:
                self.names.add(Code(Source(self.tailwind.path.name, text), "css"))
        return self.names

    def inventions(self, documents: list[Document], *, allow_fallback: bool) -> Iterator[Finding]:
        own, classes, variables = Names(), list[uses.Use](), list[uses.Use]()
        for document in uses.with_restated(documents):
            own.add(document)
            sheets = list(uses.sheets(document))
            classes += (found := list(uses.classes(document, sheets)))
            variables += uses.variables(document, sheets, found)
            if "@base-ui" in document.source.text:
                own.variables.update(_MEASURED_BY_BASE_UI)
        not_utilities = self.tailwind.invented(use.name for use in classes) if self.tailwind else None
        own.classes.update(name for use in classes for name in re.findall(r"\[[^\]]*?\.([a-z][\w-]*)", use.name))
        known, note = self._known, cache(self._note)
        invented = [("tag", use) for d in documents for use in uses.tags(d) if self._is_invented_tag(use.name)]
        invented += [("class", use) for use in classes if self._is_invented_class(use.name, own, not_utilities)]
        invented += [
            ("custom property", use)
            for use in variables
            if not (known.has_variable(use.name) or own.has_variable(use.name) or (allow_fallback and use.has_fallback))
            and not (self.tailwind and use.name.startswith("--tw-"))
            and not re.fullmatch(_MEASURED_AT_RUN_TIME, use.name)
        ]
        for sort, use in invented:
            said = note(sort, use.name) if note.cache_info().currsize < _MOST_SUGGESTIONS else f"{sort} {use.name}"
            yield Finding(use.name, use.place(said))

    def _has_prefix(self, name: str) -> bool:
        return name.lower().startswith(self.prefixes)

    def _is_invented_tag(self, name: str) -> bool:
        return self._has_prefix(name) and name not in self._known.tags

    def _is_invented_class(self, name: str, own: Names, not_utilities: set[str] | None) -> bool:
        if not_utilities is not None and name not in not_utilities:
            return False
        must_be_real = self._has_prefix(name) or (not_utilities is not None and not own.has_class(name))
        return must_be_real and not self._known.has_class(name)

    def _note(self, sort: str, name: str) -> str:
        known = self._known
        if sort == "custom property":
            return f"{sort} {name}{suggestion(name, known.variables)}"
        if name in (known.classes if sort == "tag" else known.tags):
            return f"{sort} {name} (it exists only as a {'class' if sort == 'tag' else 'tag'})"
        if sort == "class" and self.tailwind and not self._has_prefix(name):
            return f"{sort} {name}{self.tailwind.suggestion(name) or suggestion(name, known.classes)}"
        return f"{sort} {name}{suggestion(name, known.tags if sort == 'tag' else known.classes)}"
