"""What an agent changed in the workspace that it was given."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.folder import file_digest, list_files
from htmleval.artifact.generated import build_output, environments_and_caches, left_out_note
from htmleval.artifact.links import without_linked
from htmleval.artifact.model import Artifact
from htmleval.errors import CandidateError


class Baseline(NamedTuple):
    """A workspace as the agent found it."""

    digests: Mapping[str, str]  # by file
    build_folders: Sequence[str] = ()  # the names of the folders whose content would be build output


def digests_of(folder: Path, names: Iterable[str] | None = None) -> dict[str, str]:
    """By default, of all its files but environments and caches."""
    if names is None:
        everything = list_files(folder, "the workspace")
        names = set(everything) - environments_and_caches(everything).keys()
    try:
        return {name: file_digest(folder / name) for name in names}
    except OSError as error:
        raise CandidateError(f"{error.filename}: cannot be read ({error.strerror}).") from None


def differing(before: Mapping[str, str], now: Mapping[str, str]) -> list[str]:
    """The files that are new, changed or deleted."""
    return sorted(name for name in before.keys() | now.keys() if before.get(name) != now.get(name))


def work_since(baseline: Baseline, artifact: Artifact) -> Artifact:
    """A folder, narrowed to what the agent changed. Build output is left out, unless the agent made nothing else."""
    assert artifact.path
    changed = differing(baseline.digests, digests_of(artifact.path, artifact.scope))
    built = without_linked(build_output({*artifact.scope, *changed}, baseline.build_folders), artifact)
    work = [name for name in changed if name not in built]
    if work and built:
        notes = artifact.notes + left_out_note(built.values())
        artifact = replace(artifact, generated={**artifact.generated, **built}, notes=notes)
    return replace(artifact.changes(work or changed), changed=frozenset(changed))
