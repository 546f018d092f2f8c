import json
import sys

import pytest
from fake_model import completion
from harness_support import REPLIES, UNREADABLE, make_suite, own_verdict, run_offline
from support import write_files

import htmleval

GOOD = REPLIES["good"][1]
# Each is the reply, the assertion's config and a part of the reason.
NO_VERDICT = {
    "runaway": (REPLIES["error"][1], {"suite": ".", "eval": "runaway"}, "no verdict"),
    "unknown eval": (GOOD, {"suite": ".", "eval": "typo"}, "unknown eval"),
    "no eval": (GOOD, {"suite": "."}, "no eval is named"),
    "no suite": (GOOD, {"eval": "greet"}, "no suite is named"),
    "broken suite": (GOOD, {"suite": "broken.json", "eval": "greet"}, "broken.json"),
}

DRAFT = "A draft.\n\n```html\n<h1>Hello</h1>\n```\n\nNo."  # reasoning that would pass
WRONG = "Sorry."
OWN = f"Thinking: this will do.\n\n{GOOD}"


def provider(name, **config):
    url = "{{env.MODEL_URL}}"
    return {"id": name, "config": {"apiBaseUrl": url, "apiKey": "none", **config}}


def anthropic(text):
    thinking = {"type": "thinking", "thinking": DRAFT, "signature": "EqQBCg=="}
    content = [thinking, {"type": "redacted_thinking", "data": "EmwKAh=="}, thinking, {"type": "text", "text": text}]
    usage = {"input_tokens": 1, "output_tokens": 1}
    return {"type": "message", "role": "assistant", "content": content, "stop_reason": "end_turn", "usage": usage}


def responses(text):
    reasoning = {"type": "reasoning", "summary": [{"text": "First."}, {"text": DRAFT}]}
    message = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    return {"status": "completed", "output": [reasoning, message]}


def twice(body):
    return body | {"choices": body["choices"] * 2}


CHAT, QUIET = provider("openai:chat:m"), provider("openai:chat:m", showThinking=False)
THOUGHT = {"prompt_tokens": 1, "completion_tokens": 9, "total_tokens": 10}
THOUGHT["completion_tokens_details"] = {"reasoning_tokens": 9}
CALL = [{"id": "1", "type": "function", "function": {"name": "look", "arguments": "{}"}}]
# Each is promptfoo's own provider, what the server sends it, and how the reason starts.
REASONING = {
    "unended": (CHAT, completion(WRONG, reasoning_content=DRAFT), None),
    "unmarked": (provider("openrouter:m"), completion("", usage=THOUGHT, reasoning=DRAFT), None),
    "hidden, wrong": (QUIET, completion(WRONG, reasoning_content=DRAFT), "[FAIL]"),
    "hidden, own words": (QUIET, completion(OWN, reasoning_content=DRAFT), "[PASS]"),
    "choices, wrong": (CHAT, twice(completion(WRONG, reasoning="Hmm.\n\nSo.", reasoning_content=DRAFT)), "[FAIL]"),
    "choices, right": (CHAT, twice(completion(GOOD, reasoning=DRAFT)), "[PASS]"),
    "tool call": (CHAT, completion(WRONG, reasoning_content=DRAFT, tool_calls=CALL), "[FAIL]"),
    "signed, wrong": (provider("anthropic:messages:m"), anthropic(WRONG), "[FAIL]"),
    "signed, right": (provider("anthropic:messages:m"), anthropic(GOOD), "[PASS]"),
    "summary, wrong": (provider("openai:responses:m"), responses(WRONG), "[FAIL]"),
    "summary, right": (provider("openai:responses:m"), responses(GOOD), "[PASS]"),
}


def entry(name, reply, config, kind="python", **variables):
    assertion = {"type": kind, "value": "file://grade.py", "config": config}
    return {"description": name, "vars": {"reply": reply, **variables}, "assert": [assertion]}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = make_suite(tmp_path_factory.mktemp("promptfoo")).parent
    tests = [
        entry(name, reply, {"suite": "prompts.json"}, eval=eval_id) for name, (eval_id, reply, _) in REPLIES.items()
    ]
    tests.append(entry("unreadable", UNREADABLE, {"suite": ".", "eval": "greet"}))
    tests.append(entry("cut off", GOOD, {"suite": ".", "eval": "greet"}) | {"provider": "file://cut_off.py"})
    for name, (source, body, _) in REASONING.items():
        tests.append(entry(name, f"Say {json.dumps(body)}", {"suite": ".", "eval": "greet"}) | {"provider": source})
    for kind in ("python", "not-python"):
        tests += [entry(f"{kind} {name}", reply, config, kind) for name, (reply, config, _) in NO_VERDICT.items()]
    files = {
        "promptfooconfig.json": json.dumps({"prompts": ["{{reply}}"], "providers": ["echo"], "tests": tests}),
        "grade.py": "from htmleval.integrations.promptfoo import get_assert\n",
        "cut_off.py": "def call_api(prompt, *_): return {'output': prompt, 'finishReason': 'length'}\n",
        "broken.json": "{",
    }
    write_files(folder, files)
    env = {"PROMPTFOO_PYTHON": sys.executable, "PROMPTFOO_DISABLE_TELEMETRY": "1", "PROMPTFOO_DISABLE_UPDATE": "1"}
    done = run_offline("promptfoo", "eval", "--no-cache", "-j", "2", "-o", "out.json", cwd=folder, env=env)
    assert done.returncode == 100, done.stdout + done.stderr  # some tests failed
    rows = json.loads((folder / "out.json").read_text())["results"]["results"]
    return {row["testCase"]["description"]: row for row in rows}


@pytest.mark.parametrize("case", REPLIES)
def test_the_result_is_the_verdict(results, case, tmp_path):
    verdict, row = own_verdict(make_suite(tmp_path), case), results[case]
    assert row["success"] == row["score"] == verdict.passed
    reason = row["gradingResult"]["componentResults"][0]["reason"]
    if verdict.status == "error":
        assert verdict.rules[0].message in reason.splitlines()[0]
    else:
        assert reason == htmleval.feedback(verdict)
        assert row["namedScores"] == {"points": verdict.score, "max_points": verdict.max_score}


def test_a_reply_that_was_cut_off_fails(results):
    assert results["cut off"]["gradingResult"]["reason"] == "the reply reached its length limit"


def test_an_unreadable_reply_fails(results):
    assert not results["unreadable"]["success"]


@pytest.mark.parametrize("kind", ["python", "not-python"])
@pytest.mark.parametrize("name", NO_VERDICT)
def test_no_verdict_is_no_pass(results, kind, name):
    row = results[f"{kind} {name}"]
    assert not row["success"]
    assert NO_VERDICT[name][2] in row["gradingResult"]["reason"]


@pytest.mark.parametrize("name", REASONING)
def test_reasoning_is_never_graded_as_the_answer(results, name):
    row, start = results[name], REASONING[name][2]
    assert row["gradingResult"], row["error"]
    reason = row["gradingResult"]["componentResults"][0]["reason"]
    assert row["success"] == (start == "[PASS]")
    assert reason.startswith(start) if start else "showThinking: false" in reason.splitlines()[0]
