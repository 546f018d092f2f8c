"""`command`: a shell command exits 0 in a throwaway copy of the artifact. This runs the candidate's code."""

import tempfile
from pathlib import Path

from htmleval.artifact import Artifact
from htmleval.engines import process
from htmleval.engines.copying import copy_folder
from htmleval.engines.keys import environment_without, mask
from htmleval.errors import CheckError
from htmleval.rules.base import Check, Context, Outcome, Setup, Spec, failed, held
from htmleval.verdict import Evidence

_DEFAULT_SECONDS = 120
_OUTPUT_SHOWN = 2000
_COULD_NOT_START = {126: "is not executable", 127: "was not found"}


def build(spec: Spec, setup: Setup) -> Check:
    command, timeout = spec["command"], spec.get("timeout", _DEFAULT_SECONDS)

    def run(artifact: Artifact, context: Context) -> Outcome:
        try:
            copy = context.scratch or _copy(artifact, context)
            environment = {**environment_without(), **context.settings.environment, "PWD": str(copy)}
            environment["HTMLEVAL_SUITE_DIR"] = str(setup.path.parent)
            if not artifact.is_folder:
                environment["HTMLEVAL_FILE"] = artifact.files[0]
            confine = context.settings.confine
            finished = process.run(
                confine(command, copy) if confine else command,
                cwd=copy,
                env=environment,
                timeout=timeout,
                cancelled=context.settings.cancelled,
            )
        except OSError as error:
            raise CheckError(f"`{command}` could not be run: {error}") from None
        output = mask(finished.tail(4 * _OUTPUT_SHOWN))
        output = output if len(output) <= _OUTPUT_SHOWN else "..." + output[-_OUTPUT_SHOWN:]
        evidence = [Evidence(artifact.name, None, None, output, "its output:")] if output else []
        if finished.ok:
            return held(evidence)
        if finished.code in _COULD_NOT_START:
            cause = f"a program {_COULD_NOT_START[finished.code or 0]} (exit {finished.code})"
            return Outcome("error", f"could not check: in `{command}`, {cause}. Install it", evidence)
        how = f"exited with {finished.code}" if finished.stop == "exited" else f"timed out after {timeout:g} s"
        return failed(f"`{command}` {how}", evidence)

    return Check(run, f"`{command}` exits 0", reads="nothing")


def _copy(artifact: Artifact, context: Context) -> Path:
    scratch = tempfile.TemporaryDirectory(prefix="htmleval-", ignore_cleanup_errors=True)
    copy = Path(context.cleanup.enter_context(scratch)).resolve()
    if artifact.is_folder and artifact.path:
        copy_folder(artifact.path, copy)
    elif document := artifact.load(artifact.files[0]):
        text = document.source.raw if document.content is document.source else document.content.text
        (copy / artifact.files[0]).write_bytes(text.encode())
    context.scratch = copy
    return copy
