"""What the judge is shown, asking it again, and samples."""

import base64
import json
import shlex
import struct
import sys

import pytest
from fake_model import completion, serving
from openai.types.chat import ChatCompletionMessageParam
from openai.types.chat.completion_create_params import ResponseFormat
from pydantic import TypeAdapter
from support import cli, json_lines, write_files, write_suite

import htmleval

LEVELS = [{"level": n, "points": 5 * n} for n in (1, 2, 3)]
JPEG = b"\xff\xd8\xff\xe0 a picture"
PAGE = """<!doctype html><meta name=viewport content="width=device-width"><body style="margin: 0; height: 5000px">
<button onclick="document.querySelector('canvas').getContext('2d').fillRect(0, 0, 99, 99)">Draw</button>
<canvas></canvas>"""


def reply(level, *quotes):
    return json.dumps({"level": level, "reason": f"A {level}.", "quotes": quotes})


@pytest.fixture
def rate(tmp_path, monkeypatch):
    """The rule's result, and the requests that the judge got."""
    monkeypatch.setenv("HTMLEVAL_CACHE", str(tmp_path / "cache"))

    def run(script, times=1, **rating):
        rule = {"rating": {"question": "Good?", "levels": LEVELS, **rating}}
        suite = htmleval.load_suite(write_suite(tmp_path, rule, files={"design.png": JPEG}, prompt="Draw a square."))
        with serving(*script) as (url, requests):
            for _ in range(times):
                verdict = suite.grade_text("e", PAGE, "page.html", judge=htmleval.Judge(url=url, model="m"))
        for request in requests:
            check_against_the_sdk(request)
        return verdict.rules[0], requests

    return run


def check_against_the_sdk(request):
    """Validation drops a key that the SDK does not know, so the comparison finds those too."""
    messages = TypeAdapter(list[ChatCompletionMessageParam])
    for sent, known in zip(request["messages"], messages.validate_python(request["messages"]), strict=True):
        content = known["content"]
        assert {**known, "content": content if isinstance(content, str) else list(content)} == sent
    assert TypeAdapter(ResponseFormat).validate_python(request["response_format"]) == request["response_format"]


def pictures(request):
    urls = [part["image_url"]["url"] for part in request["messages"][1]["content"] if part["type"] == "image_url"]
    return [(url.partition(";")[0], base64.b64decode(url.partition(",")[2])) for url in urls]


def test_the_judge_sees_the_page_the_reference_and_the_prompt(rate, chromium):
    window = {"viewport": {"width": 300, "height": 200}}
    views = ["phone", *({"name": "drawn", **window, "steps": [{step: "button"}]} for step in ("expect", "click"))]
    shown = {"screenshots": views, "referenceImage": "design.png", "showPrompt": True, "showSource": False}
    result, (request,) = rate([reply(3, "words on a canvas")], **shown)
    assert (result.status, result.ratings[0].quotes) == ("pass", ())
    *shots, reference = pictures(request)
    assert [struct.unpack(">II", png[16:24]) for _, png in shots] == [(375, 4000), (300, 200), (300, 200)]
    assert shots[1] != shots[2]
    assert reference == ("data:image/jpeg", JPEG)
    words = json.dumps(request["messages"])
    assert ("Draw a square." in words, "top 4000 of the page's 5000" in words, "fillRect" in words) == (
        True,
        True,
        False,
    )


def test_a_failed_step_fails_the_rating_unasked(rate, chromium):
    result, requests = rate([reply(3)], screenshots=[{"name": "menu", "steps": [{"click": "nav", "timeout": 0.1}]}])
    assert (result.status, result.points, requests) == ("fail", 0, [])
    assert 'the screenshot "menu" could not be taken: step 1' in result.message


def test_a_command_gets_the_pictures_as_files_and_they_are_saved(tmp_path, chromium):
    judge = f"""import os, shutil, sys
(path,) = os.environ["HTMLEVAL_PICTURES"].splitlines()
assert path in sys.stdin.read()
shutil.copy(path, "seen.png")
print({reply(1)!r})"""
    write_suite(tmp_path, {"rating": {"question": "Good?", "screenshots": ["tablet"]}})
    write_files(tmp_path, {"judge.py": judge, "page.html": "<h1>Hi</h1>"})
    options = [
        "--judge-command",
        f"{shlex.quote(sys.executable)} judge.py",
        "--no-judge-cache",
        "--screenshots",
        "shots",
    ]
    (verdict,) = json_lines(cli("e", "page.html", *options, "--format", "json", cwd=tmp_path).stdout)
    assert verdict["status"] == "pass"
    (saved,) = [shot["path"] for shot in verdict["screenshots"] if shot["moment"] == "view-1"]
    assert (tmp_path / saved).read_bytes() == (tmp_path / "seen.png").read_bytes()


def test_a_server_that_refuses_pictures_is_never_asked_without_them(tmp_path):
    rule = {"rating": {"question": "Good?", "referenceImage": "design.png"}}
    suite = htmleval.load_suite(write_suite(tmp_path, rule, files={"design.png": JPEG}))
    with serving(400) as (url, requests):
        assert suite.grade_text("e", "Words", judge=htmleval.Judge(url=url, model="m")).status == "error"
    assert [len(pictures(request)) for request in requests] == [1, 1]


@pytest.mark.parametrize(
    ("first", "fault"),
    [
        ("Level 3!", "not a JSON object"),
        (reply(3, "made up"), "not in the work"),
        (completion("{", "length"), "cut off"),
    ],
)
def test_an_invalid_reply_is_asked_again_with_its_fault(rate, first, fault):
    result, (asked, again) = rate([first, reply(2)], times=2)
    assert result.points == 10
    assert "Draw a square." not in json.dumps(asked["messages"])
    assert again["messages"][:2] == asked["messages"]
    assert fault in again["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("script", "samples", "points", "said"),
    [
        ([reply(1), reply(3), reply(3)], 3, 15, "A 3. (2 of 3 samples)"),
        ([reply(3), reply(1), reply(2)], 3, 10, "A 2. (1 of 3 samples)"),
        ([reply(3), reply(1)], 2, 5, "A 1. (1 of 2 samples)"),
        ([reply(3), reply(3), "no", "no", "no"], 3, 15, "(2 of 3 samples)"),
        ([reply(3), reply(1), "no", "no", "no"], 3, 0, "(asked 3 times)"),
    ],
)
def test_the_majority_of_the_samples_counts(rate, script, samples, points, said):
    result, requests = rate(script, samples=samples)
    assert (result.points, len(requests)) == (points, len(script))
    assert said in result.message
    assert {request["temperature"] for request in requests} == {1}


def test_each_sample_is_cached_apart(rate):
    result, requests = rate([reply(1), reply(3), reply(3)], times=2, samples=3)
    assert (result.points, len(requests)) == (15, 3)


@pytest.mark.parametrize(
    ("rating", "message"),
    [
        ({"referenceImage": "none.png"}, "no such file"),
        ({"referenceImage": "prompts.json"}, "no PNG, JPEG"),
        ({"showSource": False}, "none of the work"),
        ({"by": "person", "screenshots": ["phone"]}, "never asks"),
        ({"screenshots": ["watch"]}, "phone"),
        ({"samples": 0}, "samples"),
    ],
)
def test_a_rating_that_cannot_work_is_refused(tmp_path, rating, message):
    with pytest.raises(htmleval.SuiteError, match=message):
        htmleval.load_suite(write_suite(tmp_path, {"rating": {"question": "Good?", **rating}}))
