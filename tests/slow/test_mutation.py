import pytest
from support import cli, json_lines, write_suite

PAGE = """<!doctype html><html><head><title>Lamp</title></head><body>
<button id="lamp">Switch</button><p id="state">Off</p>
<script>
lamp.addEventListener("click", () => {
  if (window.debugging) console.log("clicked");
  state.textContent = "On";
});
</script></body></html>
"""


def audit(folder, *rules, page=PAGE):
    write_suite(folder, *rules, files={"good.html": page}, referenceFile="good.html")
    *findings, totals = json_lines(cli("audit", "--format", "json", cwd=folder).stdout)
    return {f["name"].rsplit("-", 2)[0]: f["rule"] for f in findings if f["kind"] == "survivor"}, totals


def test_a_tour_finds_the_rule_for_a_dead_listener_and_drops_a_mutant_that_changes_nothing(chromium, tmp_path):
    weak = [{"role": "button", "hasName": "Switch"}, {"healthy": True}]
    survivors, totals = audit(tmp_path, *weak)
    assert set(survivors) == {"script-empty", "dead-listener", "hidden-part"}
    assert "mutants that change nothing, and are not counted: 1" in totals["notes"]
    steps = [{"click": {"role": "button", "hasName": "Switch"}}, {"assert": {"text": "On"}}]
    assert survivors["dead-listener"] == {"steps": steps}
    survivors, totals = audit(tmp_path, *weak, {"steps": steps, "timeout": 1})
    assert (survivors, totals["mutationScore"]) == ({}, 1)


def test_a_suite_with_no_browser_rule_is_told_which_rule_would_see_a_broken_script(chromium, tmp_path):
    survivors, _ = audit(tmp_path, {"role": "button"})
    assert survivors["script-throws"] == {"healthy": True}
    assert "hidden-body" in survivors


@pytest.mark.parametrize(("reading", "counts"), [("", False), ("new FormData(this)", True)])
def test_a_dropped_name_counts_only_where_the_forms_data_is_read(chromium, tmp_path, reading, counts):
    page = (
        f'<form onsubmit="event.preventDefault(); {reading}"><input name="q" aria-label="Q"><button>Go</button></form>'
    )
    survivors, _ = audit(tmp_path, {"healthy": True}, page=page)
    assert ("dropped-name" in survivors) == counts


def test_a_large_reference_is_sampled_alike_on_any_number_of_cores(tmp_path):
    page = "<main>" + "".join(f'<a href="/{n}">Link {n}</a>\n' for n in range(110)) + "</main>"
    write_suite(tmp_path, {"text": "Link 109"}, files={"good.html": page}, referenceFile="good.html")
    alone, shared = (cli("audit", "--format", "json", "--jobs", jobs, cwd=tmp_path).stdout for jobs in (1, 2))
    assert alone == shared
    assert json_lines(alone)[-1]["total"] == 101
    assert "sampled, with a fixed seed" in alone


def test_the_starter_kills_every_mutant(chromium, tmp_path):
    cli("init", cwd=tmp_path)
    (totals,) = json_lines(cli("audit", "--format", "json", cwd=tmp_path).stdout)
    assert (totals["coverage"], totals["mutationScore"], totals["notes"]) == (1, 1, [])
