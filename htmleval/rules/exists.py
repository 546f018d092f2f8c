"""`exists`: the folder has such a file."""

from htmleval.artifact import Artifact, globs
from htmleval.errors import nearest
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, check_glob, failed, held
from htmleval.verdict import Evidence


def build(spec: Spec, setup: Setup) -> Check:
    glob = check_glob(spec["exists"])

    def run(artifact: Artifact, context: Context) -> Outcome:
        if found := [name for name in artifact.files if globs.matches(glob, name)]:
            return held(Evidence(name, None, None, "") for name in found)
        near = nearest(glob, artifact.files[:2000])
        return failed(f"missing file: {glob}" + (f" (found {near})" if near else ""))

    return Check(run, f"has a file {glob}", reads="nothing")
