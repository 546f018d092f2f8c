import json

import pytest
from support import ROOT, write_suite

import htmleval
from htmleval.suite import read_suite
from htmleval.suite.schema import schema_text

SUITES = [ROOT / "prompts.json", ROOT / "tests/corpus/prompts.json", ROOT / "examples/browser/prompts.json"]


def test_the_schema_file_is_the_generated_one():
    shipped = (ROOT / "htmleval/suite/schema.json").read_text()
    assert shipped == schema_text(), "run: python -m htmleval.suite.schema"


@pytest.mark.parametrize("path", SUITES, ids=lambda path: path.parent.name)
def test_a_rule_that_is_written_out_reads_back_the_same(path, tmp_path):
    rules = {rule.wants: rule for eval_ in read_suite(path).evals.values() for rule in eval_.rules}
    written = [rule.to_json() | {"id": str(number)} for number, rule in enumerate(rules.values())]
    again = read_suite(write_suite(tmp_path, *json.loads(json.dumps(written)), top={"root": str(path.parent)}))
    assert [rule.wants for rule in again.evals["e"].rules] == list(rules)


@pytest.mark.parametrize(
    ("file", "good", "broken", "said"),
    [
        ("kit.css", ".kit-card {}", ".other {}", "define no name"),
        ("kit.json", '{"tags": [{"name": "kit-card"}]}', "{", "not valid JSON"),
    ],
)
def test_a_suite_that_loaded_before_is_refused_once_a_file_that_it_reads_breaks(tmp_path, file, good, broken, said):
    path = write_suite(tmp_path, {"vocabulary": {"prefix": "kit-", "from": file}}, files={file: good})
    htmleval.load_suite(path)
    (tmp_path / file).write_text(broken)
    for _ in range(2):
        with pytest.raises(htmleval.SuiteError, match=said):
            htmleval.load_suite(path)


def test_a_fault_of_a_library_rule_is_reported_once(tmp_path):
    path = write_suite(tmp_path, "bad", {"not": "bad"}, top={"rules": [{"id": "bad", "pattern": "("}]})
    with pytest.raises(htmleval.SuiteError) as caught:
        htmleval.load_suite(path)
    assert len(str(caught.value).splitlines()) == 1
