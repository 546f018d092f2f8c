"""`complete`: the artifact is not cut off."""

from htmleval.artifact import Artifact
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, failed, held


def build(spec: Spec, setup: Setup) -> Check:
    return Check(_run, "is not cut off")


def _run(artifact: Artifact, context: Context) -> Outcome:
    places = [place for document in artifact.documents if (place := document.broken_off() or document.left_open())]
    return failed(f"cut off: the file ends {places[0].note}", places) if places else held()
