"""A taskset for verifiers."""

import asyncio
import functools
from collections.abc import Iterator

import verifiers.v1 as vf

import htmleval
from htmleval.integrations._replies import grade_reply, locate

__all__ = ["SuiteConfig", "SuiteTaskset"]

# A task is copied and sent to workers, so it holds the suite's path, and each process loads the suite for itself.
_load = functools.cache(htmleval.load_suite)


class SuiteConfig(vf.TasksetConfig):
    suite: str = ""
    """A prompts.json, its folder, or builtin. Required."""
    tags: list[str] = []  # noqa: RUF012 (pydantic copies it)
    """Keep only the evals that have any of these tags."""


class SuiteData(vf.TaskData):
    id: str
    suite: str


class SuiteTask(vf.Task[SuiteData]):
    @property
    def key(self) -> str:
        """The default, a hash of the data, would change with the suite's folder."""
        return str(self.data.id)

    @vf.reward
    async def passed(self, trace: vf.Trace) -> float:
        suite = await asyncio.to_thread(_load, self.data.suite)
        stop_reason = "length" if trace.is_truncated else None
        graded = await asyncio.to_thread(grade_reply, suite, self.data.id, trace.last_reply, stop_reason)
        trace.info["htmleval"] = {"feedback": graded.reason, "verdict": graded.verdict and graded.verdict.to_dict()}
        if not graded.decided:  # a reward of 0 would teach the model something that nobody found
            raise htmleval.HtmlevalError(f"htmleval reached no verdict:\n{graded.reason}")
        trace.record_metrics(graded.points)
        return float(graded.passed)


class SuiteTaskset(vf.Taskset[SuiteTask, SuiteConfig]):
    """One task for each eval. Its reward, `passed`, is 1 or 0."""

    def load(self) -> Iterator[SuiteTask]:
        path = locate(self.config.suite)
        _load.cache_clear()
        suite = _load(path)
        for name in suite.eval_ids(self.config.tags):
            yield SuiteTask(SuiteData(id=name, name=name, prompt=suite.prompt(name), suite=path), self.config.task)
