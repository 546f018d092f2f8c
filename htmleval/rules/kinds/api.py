"""`api`: the artifact uses a design system's components as its manifest, or its TypeScript types, allow."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from htmleval.artifact import Artifact
from htmleval.errors import RuleError
from htmleval.options import Strings, option, options
from htmleval.rules import Context, Kind, Need, Outcome
from htmleval.rules.findings import reported, system_files

if TYPE_CHECKING:
    from htmleval.kits.findings import Finding
    from htmleval.kits.manifest import Manifest
    from htmleval.kits.typescript import Compiler
    from htmleval.kits.wrappers import Wrappers


@options
class Contract:
    """Where the design system says what its components take."""

    sources: Strings = option("Globs for its custom-elements manifests.", key="from", default=())
    package: Strings = option("Its npm packages, whose TypeScript types are the contract.", default=())
    allow: tuple[str, ...] = option("Names and values to let through. * is a wildcard.", default=())


@options
class Api(Kind):
    api: Contract = option("Every component, attribute, prop and value is one that the design system has.")

    @property
    def needs(self) -> Need:
        return Need.MARKUP | (Need.SUITE_FOLDER if self.api.package else Need.NOTHING)

    @property
    def wants(self) -> str:
        return f"keeps to the API of {' and '.join([*self.api.package, *self.api.sources])}"

    @property
    def suite_files(self) -> tuple[Path, ...]:
        return tuple(self._sources)

    @cached_property
    def _sources(self) -> dict[Path, str]:
        return system_files(self.setup, self.api.sources)

    @cached_property
    def _manifest(self) -> Manifest:
        from htmleval.kits.manifest import read_manifest

        manifests = (read_manifest(text, str(path)) for path, text in self._sources.items())
        return {tag: definition for manifest in manifests for tag, definition in manifest.items()}

    @cached_property
    def _wrappers(self) -> Wrappers:
        from htmleval.kits.wrappers import Wrappers, packages_of

        return Wrappers(self._manifest, {name for source in self._sources.items() for name in packages_of(*source)})

    @cached_property
    def _compiler(self) -> Compiler:
        from htmleval.kits.typescript import Compiler

        return Compiler(self.api.package, self.setup.root)

    def validate(self) -> None:
        if not self.api.sources and not self.api.package:
            raise RuleError('Say what the contract is: give a manifest under "from", or an npm "package".')
        for name in self.api.package:
            if name.startswith((".", "/")) or name.count("/") != name.startswith("@") or "@" in name[1:]:
                raise RuleError(f'"{name}" is not the name of a package. Write it bare, as in "@mantine/core".')
        _ = self._sources

    def validate_once(self) -> None:
        _ = self._manifest

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        from htmleval.kits import elements, props

        found: list[Finding] = []
        if self._sources:
            found += elements.ElementChecker(self._manifest, self._wrappers, artifact, context.notes).findings()
        if self.api.package:
            found += props.findings(self._compiler, artifact, context.notes)
        return reported("not in the design system's API", found, self.api.allow)
