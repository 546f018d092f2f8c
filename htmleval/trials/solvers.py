"""Who answers a prompt: a command-line agent, or a model on a server."""

import os
import re
import time
from collections.abc import Sequence
from typing import NamedTuple

from htmleval.errors import CheckError
from htmleval.judge.chat import ChatTimeoutError, complete
from htmleval.results.result import StopReason, TrialRecord
from htmleval.system.keys import MODEL_KEY, key_for, mask
from htmleval.system.process import Finished, run
from htmleval.system.shell import COULD_NOT_START, launched
from htmleval.system.temporary import is_out_of_space
from htmleval.trials.briefing import Briefing
from htmleval.trials.plan import Guards
from htmleval.trials.scratch import Scratch
from htmleval.trials.task import Task
from htmleval.trials.usage import Usage, reported_usage

_SHELLS_COMPLAINT = r"\S*sh: .*(not found|Permission denied|No such file.*)"
_PROGRAM_SAYS = r"[^\s:]+: (?:\d+: )?"  # its name, and perhaps a line number
_SCRIPT_IS_MISSING = (
    _PROGRAM_SAYS + "(?:can't open file|cannot open|No module named|Cannot find module) {path}(?::.*)?",
    _PROGRAM_SAYS + "{path}: No such file or directory",  # Bash
    _PROGRAM_SAYS + "No such file or directory -- {path} .*",  # Ruby
    "Can't open perl script {path}:.*",
)


class Attempt(NamedTuple):
    stop_reason: StopReason
    why: str  # for any reason but "finished"
    reply: bytes
    transcript: str
    seconds: float
    usage: Usage = Usage()
    by_agent: bool = False
    exit_code: int | None = None
    is_runnable: bool = True  # False for a kept answer that lacks something which commands may need
    withheld: Sequence[str] = ()  # the files of a kept answer that lack their secrets


def run_agent(
    command: str | Sequence[str], task: Task, briefing: Briefing, scratch: Scratch, earlier: TrialRecord | None
) -> Attempt:
    """`earlier` is a try at the same trial that ended in an error."""
    guards, heard = task.plan.guards, bytearray()
    finished = run(
        command,
        cwd=scratch.workspace,
        env=briefing.environment,
        stdin=briefing.prompt.encode(errors="replace"),
        apart=True,
        keep=guards.max_output,
        timeout=guards.timeout,
        stall=guards.stall,
        max_output=guards.max_output,
        on_output=heard.extend,
        cancelled=task.cancelled,
    )
    if finished.stop == "cancelled":
        raise CheckError("the run was interrupted")
    complaint = mask(finished.stderr[-1000:].decode("utf-8", "replace")).strip()
    scripts = launched(task.plan.agent or "")
    if finished.code and not finished.stdout and (cause := _never_started(finished.code, complaint, scripts)):
        raise CheckError(
            f"the agent did not start: {cause}. It runs in a fresh workspace, so give its path in full; "
            "--allow-read shows it more of the suite's folder"
        )
    transcript = mask(heard[: guards.max_output].decode("utf-8", "replace"))
    reason, why = _how_it_stopped(finished, guards, complaint)
    if sign := task.plan.outages.sign_in(finished.code, transcript) or _machines_fault(finished, scratch, earlier):
        reason, why = "outage", f"the agent had an outage: {sign}"
    usage = reported_usage(scratch.usage_file, finished.stdout)
    return Attempt(reason, why, finished.stdout, transcript, finished.seconds, usage, True, finished.code)


def _how_it_stopped(finished: Finished, guards: Guards, complaint: str) -> tuple[StopReason, str]:
    if finished.ok:
        return "finished", ""
    if finished.stop == "timeout":
        return "timeout", f"the agent ran past its time limit of {guards.timeout:g} s"
    if finished.stop == "stalled":
        return "stalled", f"the agent printed nothing for {guards.stall:g} s"
    if finished.stop == "outputLimit":
        return "outputLimit", f"the agent printed over {guards.max_output:,} bytes"
    last_words = complaint.rpartition("\n")[2][-200:]
    return "crashed", f"the agent exited with {finished.code}" + (last_words and f": {last_words}")


def _machines_fault(finished: Finished, scratch: Scratch, earlier: TrialRecord | None) -> str | None:
    if is_out_of_space(scratch.root):
        return "the temporary folder is full"
    # An agent that is killed twice running is taken to bring that on itself.
    if finished.killed_by and not (earlier and earlier.exit_code == finished.code):
        return f"it was killed by signal {finished.killed_by}"
    return None


def _never_started(code: int, complaint: str, scripts: Sequence[str]) -> str | None:
    """The shell's or the sandbox's own complaint, or an interpreter's that the agent's script is missing."""
    by_sandbox = code == 1 and re.fullmatch(r"bwrap: .*", complaint)
    by_shell = code in COULD_NOT_START and re.fullmatch(_SHELLS_COMPLAINT, complaint)
    if by_sandbox or by_shell:
        return complaint
    for script in scripts:
        name = re.escape(os.path.normpath(script).lstrip("./"))
        path = rf"['\"]?(?:[^'\"\n]*/)?{name}['\"]?"  # in any folder, and perhaps quoted
        if found := re.search(rf"(?m)^(?:{'|'.join(_SCRIPT_IS_MISSING).format(path=path)})$", complaint):
            return found[0]
    return None


def ask_model(task: Task) -> Attempt:
    plan, url, started = task.plan, task.plan.url or "", time.monotonic()
    messages = [{"role": "system", "content": plan.system_prompt}] if plan.system_prompt else []
    messages.append({"role": "user", "content": task.prompt})
    try:
        reply = complete(
            url,
            plan.model,
            key_for(url, MODEL_KEY),
            messages,
            timeout=plan.guards.timeout,
            parameters=plan.parameters,
            cancelled=task.cancelled,
        )
    except ChatTimeoutError as error:
        return Attempt("timeout", str(error), b"", "", time.monotonic() - started)
    answer = reply.text.encode(errors="replace")
    transcript = (reply.text or reply.refusal or "")[: plan.guards.max_output]
    attempt = Attempt("finished", "", answer, transcript, time.monotonic() - started, Usage(reply.tokens, reply.cost))
    if reply.refusal:
        return attempt._replace(stop_reason="refused", why=f"the model refused: {reply.refusal[:300]}")
    if reply.cut_short or len(answer) > plan.guards.max_output:
        return attempt._replace(stop_reason="outputLimit", why="the reply reached its length limit")
    return attempt
