import pytest
from support import cli, write_files

KIT = {
    "node_modules/kit/package.json": '{"main": "kit.js"}',
    "node_modules/kit/kit.js": 'a.classList.add("kit-open")',
    "node_modules/kit/kit.css": ".kit-card, .kit-button {}",
    "node_modules/bare/package.json": "{}",
    "open.html": '<h1>Your order</h1><button class="kit-button kit-open">Continue</button>',
}


def test_a_suite_for_a_package_of_css(tmp_path):
    done = cli("init", "--kit", "kit", cwd=write_files(tmp_path, KIT))
    assert (done.returncode, "100%" in done.stdout) == (0, True), done.stdout + done.stderr
    assert cli("order-summary", "open.html", cwd=tmp_path).returncode == 0
    assert "would overwrite" in cli("init", "--kit", "kit", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    ("arguments", "said"),
    [(["absent"], "npm install absent"), (["bare"], "has no custom-elements"), (["kit", "--from", "a"], "one of them")],
)
def test_nothing_is_written_for_a_package_that_cannot_serve(tmp_path, arguments, said):
    done = cli("init", "evals", "--kit", *arguments, cwd=write_files(tmp_path, KIT))
    assert (done.returncode, said in done.stderr, (tmp_path / "evals").exists()) == (2, True, False)
