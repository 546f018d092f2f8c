"""`vocabulary`: the artifact invents no class, tag or custom property."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.errors import RuleError
from htmleval.options import Strings, option, options
from htmleval.rules import Context, Kind, Need, Outcome
from htmleval.rules.findings import reported, system_files

if TYPE_CHECKING:
    from htmleval.kits.inventions import Vocabulary as Known


@options
class System:
    """Where the design system's names come from."""

    prefix: Strings = option("What the names of the design system start with.", default=())
    sources: Strings = option("Globs for its CSS, scripts, manifest and example pages.", key="from", default=())
    tailwind: str | None = option("The CSS file with its Tailwind theme. Every class is then judged.", default=None)
    allow: tuple[str, ...] = option("More names. * is a wildcard.", default=())
    allow_fallback: bool = option("An unknown var() is allowed where it has a fallback.", default=False)


@options
class Vocabulary(Kind):
    can_be_rendered = True

    vocabulary: System = option("Every class, tag and custom property is a real one.")

    @property
    def needs(self) -> Need:
        return Need.MARKUP | (Need.SUITE_FOLDER if self.vocabulary.tailwind else Need.NOTHING)

    @property
    def wants(self) -> str:
        sorts = [*self.vocabulary.prefix, *["Tailwind"] * bool(self.vocabulary.tailwind)]
        return f"uses only real {' and '.join(sorts)} names and custom properties"

    @property
    def suite_files(self) -> tuple[Path, ...]:
        return (*self._sources, *([self._theme] if self._theme else ()))

    @property
    def _theme(self) -> Path | None:
        return self.setup.root / self.vocabulary.tailwind if self.vocabulary.tailwind else None

    @cached_property
    def _sources(self) -> dict[Path, str]:
        return system_files(self.setup, self.vocabulary.sources)

    @cached_property
    def _known(self) -> Known:
        from htmleval.kits import inventions, names, tailwind

        theme = tailwind.Tailwind(self._theme) if self._theme else None
        return inventions.Vocabulary(self.vocabulary.prefix, names.system_names(self._sources), theme)

    def validate(self) -> None:
        system = self.vocabulary
        if not system.tailwind and not (system.prefix and system.sources):
            raise RuleError('Say where the names come from: give both "prefix" and "from", or give "tailwind".')
        if wrong := next((prefix for prefix in system.prefix if prefix[0] in ".#<[" or "*" in prefix), None):
            raise RuleError(f'"{wrong}" starts no class or tag name. Write the bare prefix, as in "kit-".')
        if self._theme and self._theme.suffix != ".css":
            raise RuleError(f'{system.tailwind} is not CSS. Give the file that has @import "tailwindcss".')
        for path in self.suite_files:
            self.setup.read(path)

    def validate_once(self) -> None:
        names, prefixes = self._known.names, self.vocabulary.prefix
        is_defined = names.variables or any(name.startswith(prefixes) for name in names.classes | names.tags)
        if not is_defined and not self._theme:
            raise RuleError(f'The files under "from" define no name that starts with {prefixes[0]}. Check both.')

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        found = self._known.inventions(artifact.documents, allow_fallback=self.vocabulary.allow_fallback)
        return reported("not in the design system", found, self.vocabulary.allow)
