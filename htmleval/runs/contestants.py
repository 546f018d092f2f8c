"""Who answers a prompt: a command-line agent, or a model on a server."""

import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from htmleval.engines.chat import ChatTimeoutError, complete
from htmleval.engines.keys import MODEL_KEYS, key_for, mask
from htmleval.engines.process import run
from htmleval.errors import CheckError
from htmleval.verdict import Json

_STOP_REASONS = {"timeout": "timeout", "stalled": "stalled", "outputLimit": "outputLimit"}


class Guards(NamedTuple):
    timeout: float
    stall: float
    max_output: int


class Attempt(NamedTuple):
    stop_reason: str
    why: str  # for any reason but "finished"
    answer: bytes
    transcript: str
    seconds: float
    facts: Json


def run_agent(
    command: str | Sequence[str],
    prompt: str,
    workspace: Path,
    environment: Mapping[str, str],
    guards: Guards,
    cancelled: Callable[[], bool],
    scripts: Sequence[str],
) -> Attempt:
    """`scripts` are the words of the command that name what it starts."""
    heard = bytearray()
    finished = run(
        command,
        cwd=workspace,
        env=environment,
        stdin=prompt.encode(errors="replace"),
        apart=True,
        keep=guards.max_output,
        timeout=guards.timeout,
        stall=guards.stall,
        max_output=guards.max_output,
        on_output=heard.extend,
        cancelled=cancelled,
    )
    if finished.stop == "cancelled":
        raise CheckError("the run was interrupted")
    complaint = mask(finished.stderr[-1000:].decode("utf-8", "replace")).strip()
    if finished.code and not finished.stdout and (cause := _never_started(finished.code, complaint, scripts)):
        raise CheckError(
            f"the agent did not start: {cause}. It runs in a fresh workspace, so give its path in full; "
            "--allow-read shows it more of the suite's folder"
        )
    reason = "finished" if finished.ok else _STOP_REASONS.get(finished.stop, "crashed")
    last_words = complaint.rpartition("\n")[2][-200:]
    why = {
        "crashed": f"the agent exited with {finished.code}" + (last_words and f": {last_words}"),
        "timeout": f"the agent ran past its time limit of {guards.timeout:g} s",
        "stalled": f"the agent printed nothing for {guards.stall:g} s",
        "outputLimit": f"the agent printed over {guards.max_output:,} bytes",
    }.get(reason, "")
    transcript = mask(heard[: guards.max_output].decode("utf-8", "replace"))
    return Attempt(reason, why, finished.stdout, transcript, finished.seconds, {"exitCode": finished.code})


def _never_started(code: int, complaint: str, scripts: Sequence[str]) -> str | None:
    """The shell's or the sandbox's own complaint, or an interpreter's that the agent's script is missing."""
    own = (
        r"bwrap: .*"
        if code == 1
        else r"\S*sh: .*(not found|Permission denied|No such file.*)"
        if code in (126, 127)
        else None
    )
    if own and re.fullmatch(own, complaint):
        return complaint
    for script in scripts:
        name = rf"['\"]?(?:[^'\"\n]*/)?{re.escape(os.path.normpath(script).lstrip('./'))}['\"]?"
        missing = (
            rf"[^\s:]+: (?:\d+: )?(?:(?:can't open file|cannot open|No module named|Cannot find module) {name}(?::.*)?"
            rf"|{name}: No such file or directory|No such file or directory -- {name} .*)"
            rf"|Can't open perl script {name}:.*"
        )
        if found := re.search(rf"(?m)^(?:{missing})$", complaint):
            return found[0]
    return None


def ask_model(url: str, model: str, prompt: str, guards: Guards) -> Attempt:
    started = time.monotonic()
    try:
        messages = [{"role": "user", "content": prompt}]
        reply = complete(url, model, key_for(url, MODEL_KEYS), messages, timeout=guards.timeout, retry_timeouts=False)
    except ChatTimeoutError as error:
        return Attempt("timeout", str(error), b"", "", time.monotonic() - started, {})
    answer = reply.text.encode(errors="replace")
    is_cut = reply.cut_short or len(answer) > guards.max_output
    reason, why = ("outputLimit", "the reply reached its length limit") if is_cut else ("finished", "")
    return Attempt(
        reason, why, answer, reply.text[: guards.max_output], time.monotonic() - started, {"tokens": reply.tokens}
    )
