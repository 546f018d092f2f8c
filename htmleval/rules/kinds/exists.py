"""`exists`: the folder has such a file."""

from htmleval.artifact import Artifact
from htmleval.errors import nearest
from htmleval.options import option, options
from htmleval.rules import Context, Kind, Outcome, failed, passed
from htmleval.rules.scope import check_glob
from htmleval.system import globs
from htmleval.verdict import Evidence

_NAMES_COMPARED = 2000


@options
class Exists(Kind):
    reads = "nothing"

    exists: str = option("The folder has a file that matches this glob.")

    @property
    def wants(self) -> str:
        return f"has a file {self.exists}"

    def validate(self) -> None:
        check_glob(self.exists)

    def check(self, artifact: Artifact, context: Context) -> Outcome:
        if found := artifact.matching([self.exists]):
            return passed(Evidence(name, None, None, "") for name in found)
        if artifact.only_changed:
            # Deleting is a change too, so `not` must not reverse this.
            if deleted := globs.select([self.exists], sorted(set(artifact.changed or ()) - set(artifact.files))):
                return Outcome("unmatched", f"{deleted[0]} was deleted")
            return failed(f"no file {self.exists} was added or changed")
        near = nearest(self.exists, artifact.files[:_NAMES_COMPARED])
        return failed(f"missing file: {self.exists}" + (f" (found {near})" if near else ""))
