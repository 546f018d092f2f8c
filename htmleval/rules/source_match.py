"""The four shorthand lists under `--match source`: substrings and regexes on the raw file."""

from htmleval.artifact import Artifact
from htmleval.rules import pattern
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, failed, held


def build(spec: Spec, setup: Setup) -> Check:
    if "forbidden" in spec:
        return pattern.build({**spec, "in": "raw"}, setup)
    kind = next(key for key in ("component", "attribute", "text") if key in spec)
    literal = spec[kind]

    def run(artifact: Artifact, context: Context) -> Outcome:
        for document in artifact.documents:
            if (offset := document.source.raw.find(literal)) >= 0:
                return held(map(document.source.untouched.evidence, [offset]))
        return failed(f"missing {kind}: {literal}")

    return Check(run, f"has {literal} in its source")
