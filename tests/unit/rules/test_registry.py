import ast
import json
import sys

import pytest
from support import ROOT, cli, json_lines, write_files, write_suite

import htmleval
from htmleval.options import leading_key
from htmleval.rules import kinds
from htmleval.rules.registry import kind_class, kind_modules

SIGNED_OFF = """
from htmleval.errors import RuleError
from htmleval.options import option, options
from htmleval.rules import Clues, Kind, failed, passed


@options
class SignedOff(Kind):
    signed_off: str = option("The source has this name.")
    at_least: int = option("How often.", default=1)

    @property
    def wants(self):
        return f"is signed by {self.signed_off}"

    @property
    def clues(self):
        return Clues(literals=(self.signed_off,))

    def validate(self):
        if self.signed_off.islower():
            raise RuleError("A name starts with a capital.")

    def check(self, artifact, context):
        found = sum(document.source.text.count(self.signed_off) for document in artifact.documents)
        return passed() if found >= self.at_least else failed(f"not signed by {self.signed_off}")
"""


@pytest.fixture
def signed_off(tmp_path, monkeypatch):
    """One more module in the package of kinds, and no other change."""
    write_files(tmp_path, {"kinds/signed_off.py": SIGNED_OFF})
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(tmp_path / "kinds")])
    kind_modules.cache_clear()
    yield
    kind_modules.cache_clear()
    kind_class.cache_clear()
    sys.modules.pop("htmleval.rules.kinds.signed_off", None)


@pytest.mark.parametrize(
    ("rule", "said"),
    [
        ({"signedOff": 3}, "must be a string"),
        ({"signedOff": "ada"}, "starts with a capital"),
        ({"signedOff": "Ada", "atleast": 2}, 'Did you mean "atLeast"'),
        ({"text": "a", "atLeast": 2}, "goes only with signedOff"),
        ({"signedOff": "Ada", "rendered": True}, '"rendered" has no meaning here'),
    ],
)
def test_a_new_kind_is_validated(signed_off, tmp_path, rule, said):
    with pytest.raises(htmleval.SuiteError, match=said):
        htmleval.load_suite(write_suite(tmp_path, rule))


def test_a_new_kind_is_graded_audited_and_batched(signed_off, tmp_path):
    rows = "".join(json.dumps({"eval": "e", "output": text}) + "\n" for text in ("By Ada.", "By nobody."))
    files = {"good.md": "Written by Ada.", "rows.jsonl": rows}
    suite = htmleval.load_suite(write_suite(tmp_path, {"signedOff": "Ada"}, referenceFile="good.md", files=files))
    assert suite.grade("e", tmp_path / "good.md").passed
    assert suite.grade_text("e", "Unsigned.").rules[0].message == "not signed by Ada"

    findings = json_lines(cli("audit", "--jobs", "1", "--format", "json", cwd=tmp_path).stdout)
    assert ("hole", "comment") in [(finding.get("kind"), finding.get("name")) for finding in findings]

    cli("batch", "rows.jsonl", "--results", "out", "--jobs", "1", cwd=tmp_path)
    assert [row["status"] for row in json_lines((tmp_path / "out/results.jsonl").read_text())] == ["pass", "fail"]


@pytest.mark.parametrize("key", kind_modules())
def test_a_kind_has_the_key_of_its_module(key):
    assert leading_key(kind_class(key)) == key


def test_no_module_imports_a_kind():
    for path in (ROOT / "htmleval").rglob("*.py"):
        imports = [node.module for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)]
        assert not [name for name in imports if name.startswith("htmleval.rules.kinds")], path


def test_rendered_covers_a_rule_inside_that_has_its_own_files(chromium, tmp_path):
    rule = {"rendered": True, "files": "a.html", "all": [{"text": "One"}, {"selector": "button", "files": "b.html"}]}
    script = "<body><script>document.body.append(document.createElement('button'))</script>"
    site = write_files(tmp_path / "site", {"a.html": "<p>One", "b.html": script})
    assert htmleval.load_suite(write_suite(tmp_path, rule)).grade("e", site).passed
