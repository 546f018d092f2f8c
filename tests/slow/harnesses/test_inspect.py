import json
import math

import pytest
from harness_support import REPLIES, UNREADABLE, make_suite, own_verdict, require_module, run_offline

import htmleval

# Left to itself, the mock model downloads a tokenizer.
SOLVER = """
from inspect_ai.model import ModelOutput
from inspect_ai.solver import solver

@solver
def greeter():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("mockllm/model", "<h1>Hello</h1>")
        return state
    return solve
"""


@pytest.fixture
def adapter(tmp_path, monkeypatch):
    require_module("inspect_ai")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    make_suite(tmp_path)
    from htmleval.integrations import inspect

    return inspect


def run(task, *replies, stop_reason="stop", **options):
    from inspect_ai import eval as evaluate
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    outputs = [ModelOutput.from_content("mockllm/model", reply, stop_reason) for reply in replies]
    for output in outputs:
        output.usage = ModelUsage()  # or the mock downloads a tokenizer to count with
    model = get_model("mockllm/model", custom_outputs=outputs, memoize=False)
    (log,) = evaluate(task, model=model, display="none", **options)
    return log


@pytest.mark.parametrize("case", REPLIES)
def test_the_score_is_the_verdict(adapter, case):
    eval_id, reply, status = REPLIES[case]
    verdict = own_verdict("prompts.json", case)
    (sample,) = run(adapter.suite_task("prompts.json"), reply, sample_id=eval_id).samples
    (score,) = sample.scores.values()
    assert sample.input == htmleval.load_suite(".").prompt(eval_id)
    assert math.isnan(score.value) if status == "error" else score.value == verdict.passed
    assert score.explanation == htmleval.feedback(verdict)
    assert score.metadata == {"points": verdict.score, "max_points": verdict.max_score, "verdict": verdict.to_dict()}


def test_a_reply_that_was_cut_off_fails(adapter):
    log = run(adapter.suite_task(".", tags="smoke"), REPLIES["good"][1], stop_reason="max_tokens")
    (score,) = log.samples[0].scores.values()
    assert (score.value, score.explanation) == (0, "the reply reached its length limit")


def test_an_unreadable_reply_counts_as_a_failure(adapter):
    log = run(adapter.suite_task(".", tags="smoke"), REPLIES["good"][1], UNREADABLE, epochs=2)
    assert log.results.scores[0].metrics["accuracy"].value == 0.5


def test_the_scorer_serves_another_dataset(adapter):
    from inspect_ai import Task
    from inspect_ai.dataset import Sample

    samples = [Sample("Hi.", id="greet"), Sample("Hi.", id="b", metadata={"eval": "greet"}), Sample("Hi.", id="typo")]
    log = run(Task(samples, scorer=adapter.suite_scorer(".")), *[REPLIES["good"][1]] * 3, fail_on_error=False)
    *known, unknown = sorted(log.samples, key=lambda sample: sample.id)
    assert [score.value for sample in known for score in sample.scores.values()] == [1, 1]
    assert "unknown eval" in unknown.error.message
    assert not unknown.scores


def test_a_bad_set_up_makes_no_task(adapter, tmp_path):
    for suite, tags in [("", ()), ("missing.json", ()), (".", ["missing"])]:
        with pytest.raises(htmleval.HtmlevalError):
            adapter.suite_task(suite, tags)
    (tmp_path / "prompts.json").write_text("{")
    with pytest.raises(htmleval.SuiteError):
        adapter.suite_task(".")


def test_the_command_line_finds_the_task_by_name(adapter, tmp_path):
    (tmp_path / "greeter.py").write_text(SOLVER)
    task = ["htmleval/suite_task", "-T", "suite=prompts.json", "-T", "tags=smoke"]
    options = ["--solver", "greeter.py", "--model", "mockllm/model", "--log-format", "json", "--log-dir", "logs"]
    done = run_offline("inspect", "eval", *task, *options, cwd=tmp_path)
    assert done.returncode == 0, done.stdout + done.stderr
    (log,) = (json.loads(path.read_text()) for path in tmp_path.glob("logs/*suite*.json"))
    assert log["status"] == "success", log.get("error")
    assert [(s["id"], s["scores"]["suite_scorer"]["value"]) for s in log["samples"]] == [("greet", 1)]
