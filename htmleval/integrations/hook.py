"""A Stop hook: it sends a coding agent back to work while its answer fails."""

import contextlib
import hashlib
import json
import os
import select
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from htmleval.errors import CandidateError
from htmleval.integrations.workplace import find_workplace
from htmleval.reports.escaping import many_lines
from htmleval.reports.feedback import feedback
from htmleval.suite import Definition, Suite
from htmleval.verdict import Json

_MAX_BLOCKS = 3
_WAIT_SECONDS = 2


def read_event() -> Json:
    """The JSON on stdin. A missing, broken or never-ending one is an empty event."""
    data, deadline = b"", time.monotonic() + _WAIT_SECONDS
    with contextlib.suppress(OSError, ValueError, RecursionError):
        while not os.isatty(0) and (left := deadline - time.monotonic()) > 0 and select.select([0], [], [], left)[0]:
            if not (chunk := os.read(0, 1 << 20)):
                break
            data += chunk
        if isinstance(event := json.loads(data), dict):
            return event
    return {}


def respond(suite: Definition, eval_id: str, candidate: str, event: Json) -> Json | None:
    """`candidate` is a path in the project, which is the working folder. The agent's version of it is graded."""
    workplace = find_workplace(Path.cwd(), event.get("cwd"))
    work = workplace.counterpart(candidate)
    copies = [workplace.counterpart(file.absolute()) for file in suite.hidden_files]
    counter = _counter(str(event.get("session_id")), eval_id, work)
    try:
        verdict = Suite(replace(suite, copies=(*copies, *workplace.worktrees))).grade(eval_id, work, first_hand=True)
        status, reason, is_whole = verdict.status, feedback(verdict), not verdict.left_out
    except CandidateError as error:  # a missing or unreadable answer is the agent's to put right
        status, reason, is_whole = "fail", many_lines(str(error))[:2000], True
    if status != "fail":
        _store(counter, 0)
        if status == "pass":
            return None if is_whole else {"systemMessage": f"htmleval checked only part of the work:\n{reason}"}
        return {"systemMessage": f"htmleval reached no verdict:\n{reason}"}
    if _may_block(counter, event.get("stop_hook_active")):
        return {"decision": "block", "reason": f"Your work does not pass yet. Fix this, then finish.\n{reason}"}
    return {"systemMessage": f"htmleval still rejects the work, and has stopped sending the agent back:\n{reason}"}


def _may_block(counter: Path, continuing: object) -> bool:
    try:
        blocks = int(counter.read_text(encoding="ascii"))
    except OSError, ValueError:
        blocks = 0
    if blocks > _MAX_BLOCKS and not continuing:  # the agent was let go, and this is a new turn
        blocks = 0
    if not _store(counter, blocks + 1):
        return continuing is False  # with no way to count, once a turn is all that is safe
    return blocks < _MAX_BLOCKS


def _counter(session: str, eval_id: str, candidate: Path) -> Path:
    key = hashlib.sha256(json.dumps([session, eval_id, os.path.abspath(candidate)]).encode()).hexdigest()
    return Path(tempfile.gettempdir(), f"htmleval-hook-{key[:32]}")


def _store(counter: Path, blocks: int) -> bool:
    try:
        counter.unlink(missing_ok=True)
        if blocks:
            with open(counter, "x", encoding="ascii") as file:  # exclusive, so that it follows no planted link
                file.write(str(blocks))
    except OSError:
        return False
    return True
