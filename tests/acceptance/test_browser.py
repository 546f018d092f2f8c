"""Browser rules end to end. tests/slow tries them in depth."""

from support import ROOT, cli, json_lines

EXAMPLE = ROOT / "examples" / "browser"


def test_a_dialog_is_told_from_one_that_only_looks_like_it(chromium):
    pages = ["reference/confirm-dialog.html", "fixtures/not-modal.html"]
    done = cli("confirm-dialog", *pages, "--format", "json", cwd=EXAMPLE)
    assert (done.returncode, [verdict["status"] for verdict in json_lines(done.stdout)]) == (1, ["pass", "fail"])
