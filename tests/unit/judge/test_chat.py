"""Requests to a loopback server that behaves as providers do."""

import asyncio
import re

import pytest
from fake_model import completion, keep_alive, serving

from htmleval.errors import CheckError
from htmleval.judge.chat import ChatTimeoutError, complete, image_part, text_part


def ask(url, content="Hi", timeout=30, **keywords):
    return complete(url, "m", "secret-key", [{"role": "user", "content": content}], timeout=timeout, **keywords)


def answered(*script, **keywords):
    with serving(*script) as (url, _):
        return ask(url, **keywords)


def test_a_list_of_parts_gives_its_text_without_the_thinking():
    thinking = {"type": "thinking", "thinking": [text_part("Hmm.")]}
    assert answered(completion([thinking, text_part("Hel"), text_part("lo")])).text == "Hello"


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ({"error": {"code": 502, "message": "Upstream is down"}}, "Upstream is down"),
        ({"choices": [{"message": {"content": "<p"}, "error": {"message": "Lost"}}]}, "Lost"),
        (completion("<p", "error"), "broke off"),
        (completion("<p", "abort"), "broke off"),
        ({"choices": [{"finish_reason": "stop"}]}, "no chat completion"),
        ({"choices": []}, "no chat completion"),
        (completion(5), "no chat completion"),
    ],
)
def test_a_fault_inside_a_200_is_the_servers(body, said):
    with pytest.raises(CheckError, match=said):
        answered(body)


@pytest.mark.parametrize(
    "body",
    [
        completion(None, refusal="No."),
        completion([{"type": "refusal", "refusal": "No."}]),
        completion("<p", "content_filter"),
        {"choices": [{"finish_reason": "content_filter"}]},
    ],
)
def test_refusals(body):
    assert answered(body).refusal


def test_length_limits_tokens_and_cost():
    reply = answered(completion("<p", "model_length", {"prompt_tokens": 2, "completion_tokens": 5, "cost": 0.25}))
    assert (reply.cut_short, reply.refusal, reply.tokens, reply.cost) == (True, None, {"input": 2, "output": 5}, 0.25)


def test_the_sdk_retries():
    assert answered(408, 429, 503, "Hello").text == "Hello"


def test_keep_alive_lines_do_not_stretch_the_deadline():
    with pytest.raises(ChatTimeoutError):
        answered(keep_alive, timeout=0.4)


def test_time_lost_to_a_rate_limit_is_not_the_models():
    with pytest.raises(CheckError) as raised:
        answered((429, {"Retry-After": 20}), timeout=0.3)
    assert not isinstance(raised.value, ChatTimeoutError)


def test_a_request_can_be_cancelled():
    with serving(keep_alive) as (url, requests), pytest.raises(CheckError, match="interrupted"):
        ask(url, cancelled=lambda: bool(requests))


def test_a_prompt_that_the_server_cut_is_an_error():
    prompt = "<li>one two three</li>\n" * 2000
    assert answered(completion("Fine", usage={"prompt_tokens": 16_000}), content=prompt).text == "Fine"
    with pytest.raises(CheckError, match="cut the prompt"):
        answered(completion("Fine", usage={"prompt_tokens": 4096}), content=prompt)


def test_what_is_sent():
    parts = [text_part("Look."), image_part(b"PNG")]
    with serving(400, "Hello") as (url, requests):
        ask(f"{url}?api-version=2024-10-21", parts, parameters={"top_k": 4}, preferences={"temperature": 0})
    first, second = requests
    assert (first["temperature"], "temperature" in second, second["top_k"]) == (0, False, 4)
    assert (second["path"], second["headers"]["api-key"]) == (
        "/v1/chat/completions?api-version=2024-10-21",
        "secret-key",
    )
    assert second["messages"][0]["content"][1]["image_url"] == {"url": "data:image/png;base64,UE5H"}


@pytest.fixture
def sdk_variables(monkeypatch):
    """Every value holds the word "private"."""
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "WEBHOOK_SECRET"):
        monkeypatch.setenv(f"OPENAI_{name}", f"private-{name}")
    headers = ("X-Gateway", "authorization", "Api-Key", "Cookie", "User-Agent", "Accept", "X-Stainless-Lang", "Host")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "\n".join(f"{name}: private" for name in headers))


@pytest.mark.parametrize(("key", "sent"), [("secret-key", "Bearer secret-key"), (None, "Bearer none")])
def test_the_sdks_variables_reach_no_other_host(sdk_variables, key, sent):
    with serving(500, "Hello") as (url, requests):
        assert complete(url, "m", key, [{"role": "user", "content": "Hi"}], timeout=30).text == "Hello"
    assert [request["key"] for request in requests] == [sent, sent]
    assert "private" not in "".join(str(request["headers"]) for request in requests)


def test_openai_gets_its_own_variables_but_our_key(sdk_variables, monkeypatch):
    monkeypatch.setattr("htmleval.judge.headers.is_openai", lambda url: True)
    with serving("Hello") as (url, requests):
        ask(url)
    sent = [requests[0]["headers"].get_all(name) for name in ("Authorization", "X-Gateway", "OpenAI-Organization")]
    assert sent == [["Bearer secret-key"], ["private"], ["private-ORG_ID"]]


@pytest.mark.parametrize("from_openai", [False, True])
def test_a_redirect_takes_nothing_secret_to_another_server(sdk_variables, monkeypatch, from_openai):
    if from_openai:
        monkeypatch.setattr("htmleval.judge.headers.is_openai", lambda url: True)
    with (
        serving("Hello") as (elsewhere, redirected),
        serving((307, {"Location": "/moved"}), (307, {"Location": elsewhere})) as (url, requests),
    ):
        assert ask(f"{url}?api-version=1").text == "Hello"
    assert [(r["key"], r["headers"]["api-key"]) for r in requests] == [("Bearer secret-key", "secret-key")] * 2
    assert not re.search("private|secret-key", str(redirected[0]["headers"]))


def test_a_login_in_the_url_is_sent():
    with serving("Hello") as (url, requests):
        ask(url.replace("//", "//ada:a%40b@"))
    assert requests[0]["key"] == "Basic YWRhOmFAYg=="


def test_it_works_inside_an_event_loop():
    async def harness():
        return answered("Hello").text

    assert asyncio.run(harness()) == "Hello"
