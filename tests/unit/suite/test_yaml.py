import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ruamel.yaml import YAML
from support import cli, write_files

import htmleval
from htmleval.suite.yaml_text import parse_yaml

SUITE = """\
schemaVersion: 1
x-shared: &quiet {ignoreCase: true}
evals:
  - id: e
    prompt: Say no.
    rules:
      - text: no  # not false
      - {<<: *quiet, text: 2024-03-01}
      - forbidden: '\\bmaybe\\b'
      - {id: hush, text: swordfish, secret: true}
"""


@pytest.mark.parametrize("name", ["prompts.yaml", "prompts.yml", "evals/prompts.yaml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_found_and_graded(tmp_path, name, encoding):
    suite = htmleval.load_suite(write_files(tmp_path, {name: SUITE.replace("\n", "\r\n").encode(encoding)}))
    assert suite.warnings == ()
    assert suite.grade_text("e", "no, on 2024-03-01: swordfish").passed
    assert not suite.grade_text("e", "no, maybe on 2024-03-01: swordfish").passed


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ("- txet: a", r':5:9: .*Did you mean "text"'),
        ("- text: 4.0", ":5:9: .*Put quotes around it"),
        ("- selector: #save", "a # after a space starts a comment"),
        ("- text: a: b", ":5:16: invalid YAML"),
        ("- {text: a, text: b}", ":5:19: this key is given twice"),
        ("- text: !!python/name:os.system a", "no YAML tags"),
        ("- {text: a, points: .inf}", "not a number that a suite can use"),
        ("- &loop {not: *loop}", "nests over"),
        ("- text: *absent", "invalid YAML"),
        ("- text: a\n---\nevals: []", "invalid YAML"),
    ],
)
def test_a_fault_is_named_with_its_line(tmp_path, rules, said):
    text = f"evals:\n  - id: e\n    prompt: p\n    rules:\n      {rules}\n"
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_files(tmp_path, {"prompts.yaml": text}))


def test_a_selector_that_a_comment_cuts_short_draws_a_warning(tmp_path):
    text = "evals:\n  - id: e\n    prompt: p\n    rules:\n      - selector: main #save\n"
    for _ in range(2):
        (warning,) = htmleval.load_suite(write_files(tmp_path, {"prompts.yaml": text})).warnings
        assert "prompts.yaml:5:" in warning


def test_aliases_cannot_fill_the_memory():
    levels = "".join(f"l{n + 1}: &l{n + 1} [{', '.join([f'*l{n}'] * 9)}]\n" for n in range(12))
    with pytest.raises(htmleval.SuiteError, match="aliases make over"):
        parse_yaml("l0: &l0 []\n" + levels, "prompts.yaml")


@pytest.mark.parametrize("damage", ["", "      - {id: hush, text: swordfish, secret: true, count: 1}\n", "  ]"])
def test_a_secret_rule_stays_secret_even_in_a_broken_suite(tmp_path, damage):
    done = cli("show", "e", cwd=write_files(tmp_path, {"prompts.yaml": SUITE + damage}))
    assert done.returncode == (2 if damage else 0)
    assert "swordfish" not in done.stdout + done.stderr
    assert "hush" not in done.stdout + done.stderr


WORDS = st.text(st.characters(categories=["L", "N", "P", "Zs"]), max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=40)
@given(st.lists(VALUES, max_size=3))
def test_yaml_means_what_its_json_does(value):
    written = io.StringIO()
    YAML(typ="safe", pure=True).dump(value, written)
    assert parse_yaml(written.getvalue(), "a.yaml").data == json.loads(json.dumps(value))
