"""Which files of a folder count as changed where no trial watched the agent work."""

from dataclasses import replace

from htmleval.artifact import Artifact
from htmleval.artifact.baseline import differing, digests_of
from htmleval.grading.eval import Eval
from htmleval.grading.options import GitWorkspace


def with_changes_marked(eval_: Eval, artifact: Artifact) -> Artifact:
    """Those that differ from the eval's workspace. A repository is fetched only for a trial, so there it is unknown."""
    workspace = eval_.options.workspace
    if workspace is None or artifact.path is None:
        return replace(artifact, changed=frozenset(artifact.files))
    if isinstance(workspace, GitWorkspace):
        return artifact
    origin = eval_.rules[0].kind.setup.root / workspace.path / (workspace.subdir or "")
    removed = [origin / name for name in workspace.remove]
    given = [
        name
        for name in artifact.files
        if (origin / name).is_file() and not any(map((origin / name).is_relative_to, removed))
    ]
    changed = differing(digests_of(origin, given), digests_of(artifact.path, artifact.files))
    return replace(artifact, changed=frozenset(changed))
