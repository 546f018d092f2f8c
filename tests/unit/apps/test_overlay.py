import pytest
from support import write_files, write_suite

import htmleval
from htmleval.apps.failure import AppFailure
from htmleval.apps.options import App, AppOptions
from htmleval.apps.overlay import lay_over
from htmleval.artifact import Shape, from_path


def laid(tmp_path, files, into):
    write_files(tmp_path / "kit", {"src/Answer.vue": "placeholder", "good.vue": "", "node_modules/a/b.js": ""})
    app = App(AppOptions(project="kit", into=into), tmp_path, off_limits=(tmp_path / "kit/good.vue",))
    copy = lay_over(from_path(write_files(tmp_path / "answer", files), Shape()), app, tmp_path / "copy").folder
    return {path.relative_to(copy).as_posix(): path.read_text() for path in copy.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"Mine.vue": "a"}, {"src/Answer.vue": "a"}),
        ({"Mine.vue": "a", "css/b.css": "b"}, {"src/Answer.vue": "a", "src/css/b.css": "b"}),
        ({"x/Answer.vue": "a", "x/B.vue": "b", "c.md": "c"}, {"src/Answer.vue": "a", "src/B.vue": "b", "c.md": "c"}),
        ({"src/Answer.vue": "a", "B.vue": "b"}, {"src/Answer.vue": "a", "B.vue": "b"}),
    ],
)
def test_the_main_file_goes_into_place_and_the_reference_stays_behind(tmp_path, files, expected):
    assert laid(tmp_path, files, "./src/Answer.vue") == expected


def test_the_projects_placeholder_is_never_graded_as_the_answer(tmp_path):
    with pytest.raises(AppFailure, match="no file that could be src/Answer"):
        laid(tmp_path, {"A.vue": "a", "B.vue": "b"}, "src/Answer.vue")


@pytest.mark.parametrize(
    ("app", "message"),
    [
        ({"project": "kit"}, 'missing folder "kit"'),
        ({"wrapper": "."}, 'missing file "."'),
        ({"build": "make"}, "nothing serves what is built"),
        ({"serve": "dist", "start": "run"}, "two ways to serve"),
        ({"start": "run", "wrapper": "prompts.json"}, "mounts the candidate itself"),
        ({"into": "../App.tsx"}, "leads out of the project"),
        ({"biuld": "make"}, "build"),
    ],
)
def test_an_app_that_cannot_work_is_refused_as_the_suite_loads(tmp_path, app, message):
    with pytest.raises(htmleval.SuiteError, match=message):
        htmleval.load_suite(write_suite(tmp_path, {"axe": True}, top={"app": app}))
