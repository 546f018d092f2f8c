import pytest
from support import cli, json_lines, write_files, write_suite

from htmleval.artifact import Shape, from_path
from htmleval.audit.mutation import mutations

PAGE = """<!doctype html><html><head><title>Shop</title></head><body>
<h1>Delivery is free over 50 euros</h1>
<form><input name="q" aria-label="Search"><button onclick="go(&quot;a&quot;)">Go</button></form>
<table><tr><td>Tea</td></tr><tr><td>Milk</td></tr></table>
<table><tr><td>Same</td></tr><tr><td>Same</td></tr></table>
<script type="application/json">{"if": 1}</script>
<script>
function go(x) { if (x) /* yes */ document.title = x; }
function neverCalled() { if (unused) return; }
</script>
<script src="app.js"></script>
</body></html>
"""
APP = 'document.body.addEventListener("click", (event) => event.preventDefault());\n'


def made(path, asked=""):
    return mutations(from_path(path, Shape(), path.name), asked)[0]


@pytest.mark.parametrize(
    ("operator", "count", "planted"),
    [
        ("script-throws", 2, 'throw new Error("a planted fault"); function go'),
        ("script-empty", 2, "<script>\n\n</script>"),
        ("dead-listener", 2, "<button >Go"),
        ("flipped-condition", 1, "if (!((x))) /* yes */"),
        ("hidden-body", 2, "<head><style>body { opacity: 0 !important }</style>"),
        ("hidden-part", 3, "<h1 data-mutant>"),
        ("dropped-name", 1, '<input  aria-label="Search">'),
        ("swapped-rows", 1, "<tr><td>Milk</td></tr><tr><td>Tea</td></tr>"),
        ("changed-number", 1, "over 60 euros"),
        ("negated-sentence", 1, "Delivery is not free"),
    ],
)
@pytest.mark.parametrize("wrapping", ["{}", "Here:\n\n```html\n{}```\n"], ids=["page", "reply"])
def test_each_fault_is_planted_and_none_where_it_changes_nothing(tmp_path, wrapping, operator, count, planted):
    write_files(tmp_path, {"good.html": wrapping.format(PAGE), "app.js": APP})
    found = [variant for mutant, variant, _ in made(tmp_path / "good.html") if mutant.operator == operator]
    assert len(found) == count
    assert planted in found[0].content.decode()


def test_a_script_beside_the_page_is_mutated_and_saved_with_it(tmp_path):
    write_files(tmp_path, {"good.html": PAGE, "app.js": APP})
    dead = [variant for mutant, variant, _ in made(tmp_path / "good.html") if mutant.operator == "dead-listener"][-1]
    assert "app.js:1:" in dead.description
    page = dead.save(tmp_path / "saved")
    assert page.read_text() == PAGE
    assert page.with_name("app.js").read_text() == 'document.body.addEventListener("click", () => {});\n'


def test_a_folder_of_components_and_a_prose_answer_are_mutated(tmp_path):
    component = "export default () => <button onClick={() => save()}>{busy ? 1 : 2}</button>;\n"
    answer = "It cannot be done.\n\n| A | B |\n|---|---|\n| x | 4.0 |\n| y | 5.1 |\n"
    write_files(tmp_path, {"app/App.tsx": component, "answer.md": answer})
    assert {"dead-listener", "flipped-condition"} <= {mutant.operator for mutant, _, _ in made(tmp_path / "app")}
    texts = [variant.content.decode() for _, variant, _ in made(tmp_path / "answer.md", "Release 5.1.")]
    rows = "| x | 4.0 |\n| y | 5.1 |", "| y | 5.1 |\n| x | 4.0 |"
    assert texts == [answer.replace(*rows), answer.replace("5.1", "6.1"), answer.replace("cannot", "can")]


def audit(folder, *options):
    done = cli("audit", "--format", "json", *options, cwd=folder)
    *findings, totals = json_lines(done.stdout)
    return done.returncode, [finding for finding in findings if finding["kind"] == "survivor"], totals


def test_survivors_fail_the_command_only_under_their_own_option(tmp_path):
    rules = [{"complete": True}, {"selector": "h1", "hasText": "Delivery is free"}, {"selector": "form button"}]
    write_suite(tmp_path, *rules, files={"good.html": PAGE, "app.js": APP}, referenceFile="good.html")
    code, survivors, totals = audit(tmp_path, "--save", "found")
    assert (code, totals["killed"], totals["mutants"], totals["mutationScore"]) == (0, 1, 16, 1 / 16)
    assert "cannot see behaviour at all" in " ".join(totals["notes"])
    assert cli("e", *(survivor["file"] for survivor in survivors), cwd=tmp_path).returncode == 0
    assert {"text": "over 50 euros"} in [survivor["rule"] for survivor in survivors]
    assert audit(tmp_path, "--min-mutation-score", "50%")[0] == 1


def test_a_single_file_component_is_not_rewritten_as_if_it_were_a_page(tmp_path):
    vue = (
        '<script setup>import { KitButton } from "kit"; const price = 4</script>\n'
        '<template><h1>Tea</h1><KitButton :size="price" @click="buy()">Buy for {{ price }}</KitButton></template>\n'
    )
    rules = [{"component": "KitButton", "from": "kit"}, {"pattern": "@click"}, {"complete": True}]
    write_suite(tmp_path, *rules, files={"good.vue": vue}, referenceFile="good.vue")
    *findings, totals = json_lines(cli("audit", "--format", "json", "--jobs", "1", cwd=tmp_path).stdout)
    assert [finding["name"] for finding in findings if finding["kind"] == "brittle"] == []
    assert [finding["name"] for finding in findings if finding["name"].startswith("hidden")] == []
    assert "no element was deleted" in " ".join(totals["notes"])


def test_the_audit_says_what_the_coverage_of_a_react_component_leaves_out(tmp_path):
    files = {"App.jsx": "export default () => <main><h1>Tea</h1><button>Buy</button></main>;\n"}
    write_suite(tmp_path, {"selector": "h1"}, files=files, referenceFile="App.jsx")
    assert "no element was deleted" in " ".join(audit(tmp_path, "--jobs", "1")[2]["notes"])


def test_rows_with_no_end_tags_are_swapped_whole(tmp_path):
    write_files(tmp_path, {"good.html": "<table>\n<tr><td>Tea<td>2\n<tr><td>Milk<td>1\n</table>"})
    (swapped,) = [variant for mutant, variant, _ in made(tmp_path / "good.html") if mutant.operator == "swapped-rows"]
    assert swapped.content == b"<table>\n<tr><td>Milk<td>1\n<tr><td>Tea<td>2\n</table>"


def test_the_text_report_names_every_sort_of_survivor(tmp_path):
    write_suite(tmp_path, {"complete": True}, files={"good.html": PAGE, "app.js": APP}, referenceFile="good.html")
    shown = cli("audit", cwd=tmp_path).stdout
    assert ("the script throws" in shown, "the whole page is transparent" in shown) == (True, True)
