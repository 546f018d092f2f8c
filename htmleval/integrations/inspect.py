"""A task and a scorer for Inspect."""

import asyncio
from collections.abc import Sequence

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, accuracy, scorer, stderr
from inspect_ai.solver import TaskState

import htmleval
from htmleval.integrations._replies import grade_reply, locate

__all__ = ["suite_scorer", "suite_task"]


@task
def suite_task(suite: str, tags: str | Sequence[str] = ()) -> Task:
    """One sample for each eval of the suite, or for each that has any of the tags."""
    path = locate(suite)
    loaded = htmleval.load_suite(path)
    samples = [Sample(loaded.prompt(name), id=name, metadata={"eval": name}) for name in loaded.eval_ids(tags)]
    return Task(dataset=samples, scorer=suite_scorer(path))


@scorer(metrics=[accuracy(), stderr()])
def suite_scorer(suite: str) -> Scorer:
    """Grade the completion against the eval named by the sample's `eval` metadata, else by its id."""
    loaded = htmleval.load_suite(locate(suite))

    async def score(state: TaskState, target: Target) -> Score:
        eval_id = str(state.metadata.get("eval", state.sample_id))
        stop_reason = state.output.stop_reason if state.output.choices else None
        graded = await asyncio.to_thread(grade_reply, loaded, eval_id, state.output.completion, stop_reason)
        metadata = {**graded.points, "verdict": graded.verdict.to_dict()} if graded.verdict else None
        if not graded.decided:
            return Score.unscored(reason="grader_failed", explanation=graded.reason, metadata=metadata)
        # Not the share of points: Inspect's pass reducers count only a value of 1, whatever the eval's threshold.
        return Score(value=int(graded.passed), explanation=graded.reason, metadata=metadata)

    return score
