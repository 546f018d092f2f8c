import json
from concurrent.futures import ThreadPoolExecutor

import jsonschema
import pytest
from samples import CASES
from support import CORPUS, ROOT, write_files, write_suite

import htmleval


def refusal(path):
    with pytest.raises(htmleval.SuiteError) as caught:
        htmleval.load_suite(path)
    return str(caught.value)


def test_every_fault_is_reported_at_once_with_its_line(tmp_path):
    text = """{"evals": [
      {"id": "a", "prompt": "p", "expectedComponent": ["x"]},
      {"id": "a", "prompt": "p", "forbiddenPatterns": ["var(--x"],
       "referenceFile": "gone.html"},
      {"id": "b", "prompt": "p"},
      {"id": "c", "prompt": "p", "rules": ["nope", {"text": "a", "in": "css"}, {"text": "a", "pattern": "b"}]},
      {"id": "d", "expectedText": "a"}
    ]}"""
    lines = refusal(write_files(tmp_path, {"prompts.json": text})).splitlines()
    for number, said in [
        (2, 'Did you mean "expectedComponents"?'),
        (3, 'duplicate eval id "a"'),
        (3, "not a valid JavaScript regular expression"),
        (4, 'missing file "gone.html"'),
        (5, "has no rule"),
        (6, 'no rule "nope"'),
        (6, '"in" has no meaning here'),
        (6, "cannot go together"),
        (7, '"prompt" is missing'),
        (7, "must be a list"),
    ]:
        assert any(f"prompts.json:{number}:" in line and said in line for line in lines), said


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"evals": [],\n}', "prompts.json:2:1: invalid JSON|prompts.json:1:13: invalid JSON"),
        ('{"evals": [], "evals": []}', "given twice"),
        ('{"evals": []}', "empty"),
        ('{"schemaVersion": 2, "evals": []}', "Upgrade"),
        ("[]", "JSON object"),
        ("", "invalid JSON"),
        ("[" * 100_000, "nests over|invalid JSON"),
        ('{"evals": [3, null], "rules": 4, "sourceChecks": "x", "root": 1}', "must be an object"),
    ],
    ids=range(8),
)
def test_broken_files(tmp_path, text, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_files(tmp_path, {"prompts.json": text}))


def test_breaks_must_name_a_rule(tmp_path):
    path = write_suite(tmp_path, {"text": "a"}, fixtures=[{"file": "f.md", "breaks": ["text:b"]}], files={"f.md": "x"})
    assert 'no rule "text:b"' in refusal(path)


def test_a_file_that_goes_missing_is_noticed_in_a_suite_that_loaded_before(tmp_path):
    path = write_suite(tmp_path, {"text": "a"}, referenceFile="r.md", files={"r.md": "a"})
    htmleval.load_suite(path)
    (tmp_path / "r.md").unlink()
    assert "missing file" in refusal(path)


def test_unknown_keys(tmp_path):
    entry = {"id": "e", "prompt": "p", "expectedText": ["a"], "x-owner": 1, "metadata": {}, "difficulty": 3}
    write_files(tmp_path, {"prompts.json": json.dumps({"evals": [entry]}).encode("utf-16")})
    for _ in range(2):
        (warning,) = htmleval.load_suite(tmp_path).warnings
        assert "difficulty" in warning
    write_files(tmp_path, {"prompts.json": json.dumps({"schemaVersion": 1, "evals": [entry]})})
    assert "difficulty" in refusal(tmp_path)


def test_discovery(tmp_path, monkeypatch):
    nearest = write_suite(tmp_path / "evals", {"text": "a"}, referenceFile="docs/r.md")
    other = write_suite(tmp_path / "other", {"text": "a"})
    monkeypatch.chdir(write_files(tmp_path, {"docs/r.md": "a"}) / "docs")
    assert htmleval.load_suite().path == nearest
    monkeypatch.setenv("HTMLEVAL_SUITE", str(other))
    assert htmleval.load_suite().path == other
    assert "auth-form" in htmleval.load_suite("builtin").eval_ids()


def test_editors_can_use_the_schema():
    schema = json.loads((ROOT / "htmleval/suite/schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    for path in (ROOT / "prompts.json", CORPUS / "prompts.json"):
        jsonschema.validate(json.loads(path.read_bytes()), schema)


def test_the_api_is_quiet_and_safe_from_threads(capfd):
    suite = htmleval.load_suite(CORPUS)
    with ThreadPoolExecutor(8) as pool:
        verdicts = list(pool.map(lambda case: suite.grade(case["eval"], CORPUS / case["file"]), CASES * 3))
    assert [verdict.status for verdict in verdicts] == [case["expected"] for case in CASES * 3]
    assert capfd.readouterr() == ("", "")
    with pytest.raises(htmleval.UsageError, match='Did you mean "signin-form"'):
        suite.grade_text("signin", "a")
