"""A run: every chosen eval, tried several times, into a results folder."""

import contextlib
import hashlib
import json
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from functools import partial

from htmleval.errors import UsageError, require_extra
from htmleval.grading import Eval
from htmleval.runs.answers import release
from htmleval.runs.batch import grader_identity
from htmleval.runs.ledger import Ledger
from htmleval.runs.secrecy import secrets_of
from htmleval.runs.store import DECIDED, Store
from htmleval.runs.tally import Tally
from htmleval.runs.trial import Plan, Trial
from htmleval.runs.worker import Graded
from htmleval.verdict import Json


def run_trials(
    plan: Plan,
    evals: Sequence[Eval],
    trials: int,
    jobs: int,
    on_resumed: Callable[[int], object],
    on_result: Callable[[Json], object],
) -> Tally:
    suite = plan.suite
    if not plan.agent:
        require_extra("judge", "openai")
        if needy := [e.id for e in evals if "toolset" in e.spec or ("workspace" in e.spec and "output" not in e.spec)]:
            raise UsageError(f"{', '.join(needy)}: a bare model cannot edit files or use tools. Use --agent.")
    prompts = {entry.id: suite.prompt(entry) for entry in suite.evals.values()}
    job = grader_identity(suite, plan.settings) | {
        "agent or model": _digest([plan.agent, plan.model, plan.url]),  # a hash, since a command line can hold a key
        "input": _digest(prompts),
        "set of guards": _digest([plan.guards, plan.self_check]),
    }
    about = {"suite": dict(suite.identity), "match": suite.match, "model": plan.model, "trials": trials}
    with contextlib.closing(Store(plan.results, "run", job, about)) as store:
        ledger = Ledger(store)
        undecided = {result["row"]: result for result in store.verdicts() if result["row"] not in ledger.done}
        (plan.results / "trials").mkdir(exist_ok=True)
        secrets, stop = secrets_of(suite, plan.results), threading.Event()
        # Numbered over the whole suite, so that more trials or more evals can be added to the same folder.
        places = {eval_id: place for place, eval_id in enumerate(suite.evals, 1)}
        rows = {
            (number - 1) * len(places) + places[e.id]: (e, number) for number in range(1, trials + 1) for e in evals
        }
        waiting = {
            row: Trial(plan, secrets, e, number, prompts[e.id], stop)
            for row, (e, number) in rows.items()
            if row not in ledger.done
        }
        on_resumed(len(rows) - len(waiting))
        pool = ThreadPoolExecutor(jobs)
        try:
            futures = {pool.submit(trial.run, undecided.get(row)): row for row, trial in waiting.items()}
            for future in as_completed(futures):
                row = futures.pop(future)
                result = future.result() | {"row": row}
                trial = waiting.pop(row)
                ledger.record([(row, Graded.of(result), partial(_shown, trial))])
                if result["status"] in DECIDED:
                    release(trial.folder)
                on_result(result)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
        store.mark_finished()
    return ledger.tally


def _shown(trial: Trial, _result: Json) -> Json | None:
    return trial.shown


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()
