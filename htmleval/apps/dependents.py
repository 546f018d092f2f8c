"""Which files of a workspace load the ones that an agent changed. A visitor meets a changed script through its page."""

import posixpath
import re

from htmleval.apps.hosting import is_page
from htmleval.artifact import Artifact
from htmleval.artifact.filetypes import SCRIPT_LANGUAGES, ending, file_type

_CAN_LOAD = ("page", "template", "style", "script")
_LOADED_PATH = r"""\b(?:from|import|require|src|href|url|fetch|Worker)\s*+(?:url)?[=(]?\s*+["'`]?([^\s"'`()<>?#;]++)"""


def with_dependents(artifact: Artifact) -> list[str]:
    """The files in scope, and all that load one of them or a deleted one, however indirectly.

    Paths are compared by their last part.
    """
    found = list(artifact.scope)
    deleted = sorted(set(artifact.changed or ()) - set(artifact.files))
    pending = [name for name in found if not is_page(artifact, name)]  # a link to a page does not load it
    pending += [name for name in deleted if file_type(name).kind != "page"]
    others = set(artifact.files) - set(found) - artifact.generated.keys() if pending else set()
    loads = {name: _loaded_by(artifact, name) for name in sorted(others) if file_type(name).kind in _CAN_LOAD}
    while pending:
        spellings = _spellings(pending.pop())
        for name in [name for name, loaded in loads.items() if loaded & spellings]:
            del loads[name]
            found.append(name)
            if not is_page(artifact, name):
                pending.append(name)
    return found


def _loaded_by(artifact: Artifact, name: str) -> set[str]:
    document = artifact.load(name)
    return set(map(_last_part, re.findall(_LOADED_PATH, document.source.text))) if document else set()


def _spellings(name: str) -> set[str]:
    """An import names `Card/index.tsx` by its folder."""
    last = _last_part(name)
    return {last, posixpath.basename(posixpath.dirname(name)) or last} if last == "index" else {last}


def _last_part(path: str) -> str:
    """Without a script's ending, which an import may leave out."""
    last = posixpath.basename(path)
    return posixpath.splitext(last)[0] if ending(last) in SCRIPT_LANGUAGES else last
