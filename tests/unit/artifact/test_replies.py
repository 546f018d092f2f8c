"""However a model wraps its answer, the answer is what is graded."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import CASES, CORPUS
from support import write_suite

import htmleval
from htmleval.artifact import Shape, from_text
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.source import Source

DIALECTS = [
    "{answer}",
    "<think>{thought}</think>{answer}",
    "<thinking>\n{thought}\n</thinking>\n\n{answer}",
    "{thought}\n</think>\n\n{answer}",
    "<thought>{thought}</thought>\n{answer}",
    "<reasoning>{thought}</reasoning>\n{answer}",
    "<seed:think>{thought}</seed:think>{answer}",
    "[THINK]{thought}[/THINK]{answer}",
    "<|channel>thought\n{thought}<channel|>{answer}",
    "<longcat_think>{thought}</longcat_think>\n{answer}",
    "◁think▷{thought}◁/think▷{answer}",
    "<|START_THINKING|>{thought}<|END_THINKING|><|START_RESPONSE|>{answer}<|END_RESPONSE|>",
    "<|channel|>analysis<|message|>{thought}<|end|><|start|>assistant<|channel|>final<|message|>{answer}<|return|>",
    "analysis{thought}assistantfinal{answer}",
    '<details type="reasoning" done="true">\n<summary>Thought</summary>\n{thought}\n</details>\n{answer}',
    "Thinking: {thought}\nSignature: abc\n\n{answer}",
    "Thinking: First.\nSignature: Eq1=\n\nRedacted Thinking: Em2=\n\nThinking: {thought}\nSignature: Eq3=\n\n{answer}",
    "<thinking>\n{thought}\n</thinking>\n\nSignature: Eq1=\n\n{answer}",
    "Thinking...\n{thought}\n...done thinking.\n\n{answer}",
    "<think>First.</think>\n<think>{thought}</think>\n{answer}",
]
THOUGHTS = [
    "We need no <details> or <script> here, nor `onclick`.",
    'A draft:\n```html\n<details><div onclick="a()" style="color:#f00">Coming soon</div></details>\n```\nNo.',
    'A draft:\n```html\n<div onclick="a()">\nHmm, no.',
    "Perhaps this:\n<!doctype html>\n<html><body><dialog>",
]
FENCES = [
    "{page}",
    "Here:\n\n```html\n{page}\n```\n\nDone.",
    "```\n{page}\n```",
    "~~~HTML\n{page}\n~~~",
    "````html\n{page}\n````",
    "```xml\n{page}\n```",
    "Here it is: ```html\n{page}\n``` I avoided onclick.",
    "Here:```\n{page}```\nAnd a command:\n```sh\nls\n```",
    "```html{page}```",
    "1. Save this:\n   ```html\n{page}\n   ```",
    "```html\n{page}\n```sh\nls\n```",
    '<file path="index.html">\n{page}\n</file>',
]
PAGE = "<!doctype html>\n<html><style>\np { margin: 0; top: 0 }\n</style><h1>Shop</h1>\n<script>\nfunction go() {}\nopen(1);\n</script></html>\n"  # noqa: E501


@pytest.fixture(scope="module")
def suite():
    return htmleval.load_suite(CORPUS)


def statuses(verdict):
    return verdict.status, [rule.status for rule in verdict.rules]


def text_of(case):
    return (CORPUS / case["file"]).read_text(encoding="utf-8-sig").strip()


def cases(suffix):
    return [case for case in CASES if case["file"].endswith(suffix) and case["kind"].startswith("plain-")]


@given(st.sampled_from(cases(".html")), *map(st.sampled_from, (DIALECTS, THOUGHTS, FENCES)))
def test_no_wrapping_changes_the_verdict_on_a_page(suite, case, dialect, thought, fence):
    reply = dialect.format(thought=thought, answer=fence.format(page=text_of(case)))
    wanted = statuses(suite.grade_text(case["eval"], text_of(case), "a.html"))
    assert statuses(suite.grade_text(case["eval"], reply)) == wanted


@given(st.sampled_from(cases(".md")), st.sampled_from(DIALECTS), st.sampled_from(THOUGHTS))
def test_no_dialect_changes_the_verdict_on_a_reply(suite, case, dialect, thought):
    before, after = (text_of(case), dialect.format(thought=thought, answer=text_of(case)))
    assert statuses(suite.grade_text(case["eval"], after)) == statuses(suite.grade_text(case["eval"], before))


def test_every_wrapping_gives_the_page_back():
    page = "<!doctype html>\n<html><textarea>\n```js\n</think>\n```\n```\n</textarea><b>a</b></html>"
    for dialect in DIALECTS:
        for thought in THOUGHTS:
            for fence in FENCES:
                reply = dialect.format(thought=thought, answer=fence.format(page=page))
                assert Reply(Source("", reply)).markup().text.strip() == page, reply


@pytest.mark.parametrize(
    "answer",
    [
        "<main>\n<reasoning>Because.</reasoning>\n</main>",
        'Here:\n<div>\n<details type="reasoning"><summary>Why</summary>So.</details>\n</div>',
        '<details type="reasoning"><summary>Why</summary>So.</details>',
        "<think-box>a</think-box><thought-list>b</thought-list>",
        "```xml\n<thought>a</thought>\n```",
        "Wrap it in <think> and </think> tags, or `[THINK]` and `[/THINK]`.",
        "analysisResult = run()",
        "Thinking: fast and slow",
    ],
)
def test_an_answer_is_not_taken_for_reasoning(answer):
    assert Reply(Source("", answer)).answer.text == answer


@pytest.mark.parametrize("start", ["<thought>", "[THINK]", "<|channel|>analysis<|message|>", "analysisWe need"])
@pytest.mark.parametrize("name", ["a.md", "a.html"])
def test_reasoning_that_is_cut_off_is_no_answer(graded, start, name):
    assert graded({"selector": "b"}, f"{start} a draft:\n```html\n<b>a</b>\n```", name).status == "fail"


@pytest.mark.parametrize("reply", ["<plan>Canberra?</plan>Sydney", "Canberra?\nFINAL: Sydney"])
def test_a_suite_adds_dialects(tmp_path, reply):
    marks = [{"start": "<plan>", "end": "</plan>"}, {"end": "FINAL:"}]
    path = write_suite(tmp_path, {"text": "Sydney"}, {"forbidden": "Canberra"}, top={"reasoning": marks})
    assert htmleval.load_suite(path).grade_text("e", reply).passed


@pytest.mark.parametrize("dialect", [*DIALECTS[1:], "<plan>{thought}</plan>{answer}"])
def test_a_judge_reasons_in_any_dialect(tmp_path, dialect):
    draft, final = (json.dumps({"level": level, "reason": "So.", "quotes": ["Hi"]}) for level in (0, 1))
    files = {"reply.txt": dialect.format(thought=f"I lean to\n```json\n{draft}\n```", answer=final)}
    top = {"reasoning": [{"start": "<plan>", "end": "</plan>"}]}
    suite = htmleval.load_suite(write_suite(tmp_path, {"rating": {"question": "Kind?"}}, files=files, top=top))
    judge = htmleval.Judge(command=f"cat {tmp_path}/reply.txt", cache=False)
    assert suite.grade_text("e", "Hi", judge=judge).passed


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("html", "<h1>Shop</h1>"),
        ("html", "<dialog>New</dialog>"),
        ("html", "<script>open(2)</script>"),
        ("js", "// The key line:\nopen(1); // opens it"),
        ("js", "go()"),
        ("css", "h1 { margin: 0 }"),
        ("svg", "<svg></svg>"),
    ],
)
def test_what_follows_a_whole_page_is_no_part_of_it(language, code):
    reply = f"```html\n{PAGE}```\nNote:\n```{language}\n{code}\n```"
    (page,) = from_text(reply, Shape(wants_page=True), "reply").documents
    assert [view.text for view in page.contents] == [PAGE]


def test_markup_before_a_whole_page_is_no_part_of_it():
    assert Reply(Source("", f"You had:\n```html\n<marquee>a\n```\nNow:\n```html\n{PAGE}```")).markup().text == PAGE


def test_a_fence_of_markdown_holds_fences():
    inner = "# Title\n```js\na()\n```\nText\n"
    fences = Reply(Source("", f"```md\n{inner}```\n```css\na {{}}\n```")).fences
    assert [(fence.language, fence.content.text) for fence in fences] == [("md", inner), ("css", "a {}\n")]


@pytest.mark.parametrize(
    "wrapping",
    [
        "Here:\n````markdown\n# Shop\n```html\n{}\n```\nI avoided onclick.\n````",
        "```md\nHere:\n```html\n{}\n```\nI avoided onclick.\n```",
        'Here:\n<antArtifact identifier="a" type="text/html" title="A">\n{}\n</antArtifact>\nI avoided onclick.',
    ],
)
@pytest.mark.parametrize("page", [PAGE, "<h1>Shop</h1>"])
def test_a_page_is_taken_out_of_what_wraps_it(graded, wrapping, page):
    rule = {"all": [{"selector": "h1", "count": 1}, {"forbidden": "onclick"}, {"wellFormed": True}]}
    assert graded(rule, wrapping.format(page), "a.md").passed
    (place,) = graded({"forbidden": "<h1"}, wrapping.format(page), "a.md", artifact="html").rules[0].evidence
    assert "<h1" in wrapping.format(page).split("\n")[place.line - 1]


def test_an_example_in_a_readme_is_no_page():
    assert Reply(Source("", "````md README.md\n```html\n<p>a</p>\n```\n````")).markup() is None
