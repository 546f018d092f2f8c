"""`complete`: the artifact is not cut off."""

from typing import Literal

from htmleval.artifact import Artifact
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Outcome, failed, passed


@options
class Complete(Kind):
    complete: Literal[True] = option("The artifact is not cut off.")

    @property
    def wants(self) -> str:
        return "is not cut off"

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        signs = (document.broken_off() or document.left_open() for document in artifact.documents)
        places = [place for place in signs if place]
        return failed(f"cut off: the file ends {places[0].note}", places) if places else passed()
