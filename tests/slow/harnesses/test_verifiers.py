import asyncio
import copy

import pytest
from harness_support import REPLIES, UNREADABLE, make_suite, own_verdict, require_module, run_offline

import htmleval


@pytest.fixture
def vf(tmp_path, monkeypatch):
    require_module("verifiers")
    make_suite(tmp_path)
    (tmp_path / "my_evals.py").write_text(
        'from htmleval.integrations.verifiers import SuiteTaskset\n\n__all__ = ["SuiteTaskset"]\n'
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    import verifiers.v1

    return verifiers.v1


def tasks(vf, **options):
    config = vf.taskset_config_type("my-evals")(id="my-evals", **options)
    return {task.key: task for task in vf.load_taskset(config)}


def trace_of(vf, task, reply):
    return vf.Trace(
        task=vf.TraceTask(type=type(task).__name__, data=task.data),
        agent=vf.AgentInfo(config=vf.AgentConfig()),
        nodes=[vf.MessageNode(message=vf.AssistantMessage(content=reply), sampled=True)],
    )


def test_each_eval_is_a_task(vf):
    assert list(tasks(vf, suite=".")) == ["greet", "runaway"]
    assert [task.data.prompt for task in tasks(vf, suite=".", tags=["smoke"]).values()] == ["Greet me."]


@pytest.mark.parametrize("case", REPLIES)
def test_the_reward_is_the_verdict(vf, case, tmp_path, monkeypatch):
    eval_id, reply, status = REPLIES[case]
    verdict = own_verdict("prompts.json", case)
    task = copy.deepcopy(tasks(vf, suite="prompts.json")[eval_id])
    monkeypatch.chdir(tmp_path.parent)
    trace = trace_of(vf, task, reply)
    if status == "error":
        with pytest.raises(vf.TaskError, match="no verdict"):
            asyncio.run(task.score(trace))
        assert trace.rewards == {"passed": None}
    else:
        asyncio.run(task.score(trace))
        assert trace.rewards["passed"].score == verdict.passed
        assert trace.metrics == {"points": verdict.score, "max_points": verdict.max_score}
    assert trace.to_record()["info"]["htmleval"]["verdict"] == verdict.to_dict()


def test_an_unreadable_reply_earns_nothing(vf):
    task = tasks(vf, suite=".")["greet"]
    trace = trace_of(vf, task, UNREADABLE)
    asyncio.run(task.score(trace))
    assert trace.rewards["passed"].score == 0


def test_a_reply_that_was_cut_off_earns_nothing(vf):
    task = tasks(vf, suite=".")["greet"]
    trace = trace_of(vf, task, REPLIES["good"][1])
    trace.stop_condition = "max_output_tokens"
    asyncio.run(task.score(trace))
    assert trace.rewards["passed"].score == 0


def test_a_bad_set_up_is_an_error(vf, tmp_path):
    task = tasks(vf, suite=".")["greet"].with_data(id="typo")
    with pytest.raises(vf.TaskError, match="unknown eval"):
        asyncio.run(task.score(trace_of(vf, task, REPLIES["good"][1])))
    with pytest.raises(htmleval.UsageError, match="no suite is named"):
        tasks(vf)
    (tmp_path / "prompts.json").write_text("{")
    with pytest.raises(htmleval.SuiteError):
        tasks(vf, suite=".")


def test_the_command_line_takes_the_options(vf, tmp_path):
    options = ["--env.taskset.suite", "prompts.json", "--env.taskset.tags", "smoke", "--env.agent.harness.id", "null"]
    options += ["--env.agent.runtime.type", "subprocess", "--client.base-url", "http://localhost:8080/v1"]
    options += ["--client.api-key-var", "MY_API_KEY", "--model", "m", "--dry-run"]
    done = run_offline("vf-run", "my-evals", *options, cwd=tmp_path, env={"PYTHONPATH": "."})
    assert done.returncode == 0, done.stdout + done.stderr
