"""A suite as a cluster's worker gets it."""

import os
import shutil

import pytest
from support import write_files, write_suite

import htmleval
from htmleval.batch import installed, package_service, packing
from htmleval.batch.packing import pack_candidate, pack_suite, place_in, unpack
from htmleval.batch.rows import Row
from htmleval.batch.worker import Client, Job, grade_chunk
from htmleval.errors import CandidateError, UsageError
from htmleval.rules.settings import Settings
from htmleval.suite import read_suite
from htmleval.suite.handle import SuiteHandle

KIT = {"node_modules/kit/package.json": "{}"}
PAGE = {"healthy": True}
BUILT = {"build": "npm run build", "serve": "dist"}


def sent(path, folder):
    unpack(pack_suite(read_suite(path, browser="required"), []).archive, folder)
    return htmleval.load_suite(place_in(folder, path))


@pytest.mark.parametrize(("changed", "status"), [({}, "pass"), ({"changed": True}, "fail")])
def test_a_workspace_goes_along_where_a_rule_compares_with_it(tmp_path, changed, status):
    rule, files = {"text": "old", **changed}, {"start/a.txt": "old"}
    suite = sent(write_suite(tmp_path / "suite", rule, workspace={"path": "start"}, files=files), tmp_path / "worker")
    answer = write_files(tmp_path / "answer", {"a.txt": "old", "b.txt": "new"})
    assert suite.grade("e", answer).status == status
    assert (suite.path.parent / "start/a.txt").exists() == bool(changed)


def test_the_scripts_that_build_an_app_go_along(tmp_path):
    app = {"build": "sh $HTMLEVAL_SUITE_DIR/build.sh", "serve": "dist"}
    path = write_suite(tmp_path / "suite", {"healthy": True}, app=app, files={"build.sh": "mkdir dist"})
    assert (sent(path, tmp_path / "worker").path.parent / "build.sh").read_text() == "mkdir dist"


@pytest.mark.parametrize(
    ("rule", "app", "is_sent"),
    [
        ({"api": {"package": "kit"}}, {}, True),
        ({"not": {"vocabulary": {"tailwind": "theme.css"}}}, {}, True),
        ({"command": "sh $HTMLEVAL_SUITE_DIR/check.sh"}, {}, True),
        ({"command": "cd $HTMLEVAL_SUITE_DIR && npx kit"}, {}, True),
        ({"python": "wrapper.py:check"}, {}, True),
        (PAGE, BUILT, True),
        (PAGE, BUILT | {"build": "npm ci && npm run build"}, False),
        (PAGE, {}, False),
        ({"text": "Hi"}, BUILT, False),
        ({"command": "npm test"}, {}, False),
        ({"command": "python3 $HTMLEVAL_SUITE_DIR/check.py"}, {}, False),
        ({"python": "check.py:check"}, {}, False),
    ],
)
def test_packages_go_along_only_where_they_are_run(tmp_path, rule, app, is_sent):
    files = {"theme.css": "", "check.sh": "node $HTMLEVAL_SUITE_DIR/check.mjs", "check.mjs": ""}
    files["check.py"] = "def check(page): return True"
    files["wrapper.py"] = "import pathlib\ndef check(page): return pathlib.Path(__file__).with_name('check.mjs')"
    write_files(tmp_path / "client", KIT)
    suite = sent(write_suite(tmp_path / "client/suite", rule, app=app, files=files), tmp_path / "worker")
    assert (suite.path.parent.parent / "node_modules/kit/package.json").exists() == is_sent


def test_links_lead_to_the_same_files_on_a_worker(tmp_path):
    client = tmp_path / "client"
    files = {"real/node_modules/a/run": "a", "real/site/web/node_modules/b/run": "b", "work/node_modules/c/run": "c"}
    write_files(client, files | {"work/kit/run": "kit", "work/kit/.env": "secret"})
    path = write_suite(client / "suite", PAGE, app=BUILT | {"project": "site"})
    (client / "suite/site").symlink_to(client / "real/site")
    (client / "real/node_modules/kit").symlink_to(client / "work/kit")
    (client / "real/node_modules/.bin").mkdir()
    (client / "real/node_modules/.bin/a").symlink_to("../a/run")
    (client / "real/node_modules/gone").symlink_to("nowhere")
    site = sent(path, tmp_path / "worker").path.parent / "site"
    shutil.rmtree(client)
    names = ["../node_modules/.bin/a", "web/node_modules/b/run", "../node_modules/kit/../node_modules/c/run"]
    assert [(site / name).read_text() for name in names] == ["a", "b", "c"]
    assert os.listdir(site / "../node_modules/kit") == ["run"]


def test_too_many_packages_stop_the_batch(tmp_path, monkeypatch):
    monkeypatch.setattr(packing, "MAX_ARCHIVE_BYTES", 100_000)
    path = write_suite(tmp_path, PAGE, app=BUILT, files={"node_modules/kit/big": os.urandom(300_000)})
    with pytest.raises(UsageError, match=f"It needs {tmp_path}/node_modules. .* without --scheduler"):
        pack_suite(read_suite(path, browser="required"), [])


def folder_row(folder):
    return Row(1, None, "e", "1", None, "answer", path=write_files(folder, {"a.txt": "Hi"}))


def test_a_candidate_whose_packages_lie_elsewhere_is_refused(tmp_path):
    suite = read_suite(write_suite(tmp_path / "suite", {"command": "npm test"}, files=KIT))
    row = folder_row(tmp_path / "answer")
    (row.path / "node_modules").symlink_to(tmp_path / "suite/node_modules")
    with pytest.raises(CandidateError, match="worker cannot reach"):
        pack_candidate(suite, row, row.path)


@pytest.mark.parametrize("owner", ["suite", "answer"])
@pytest.mark.parametrize(
    ("files", "platform", "status"),
    [
        ({"package.json": '{"os": ["aix"]}'}, "aix ppc64", "error"),
        ({"build/addon.node": ""}, "aix ppc64", "error"),
        ({"package.json": "{}"}, "aix ppc64", "pass"),
        ({"build/addon.node": ""}, installed.this_platform(), "pass"),
    ],
)
def test_packages_for_another_platform_are_not_run(tmp_path, monkeypatch, owner, files, platform, status):
    monkeypatch.setattr(package_service, "client_packages", lambda _: None)
    monkeypatch.setattr(packing, "folder_on_worker", lambda _: tmp_path / "worker")
    write_files(tmp_path / owner / "node_modules/kit", files)
    suite = read_suite(write_suite(tmp_path / "suite", {"command": "true $HTMLEVAL_SUITE_DIR/node_modules"}))
    packed, row = pack_suite(suite, []), folder_row(tmp_path / "answer")
    job = Job(SuiteHandle.of(suite), Settings(), Client(htmleval.__version__, platform, packed.digest, ""))
    (result,) = grade_chunk(job, packed.archive, [row._replace(packed=pack_candidate(suite, row, row.path))]).results
    assert result.verdict().status == status
    assert ("like the workers" in str(result.verdict().notes)) == (status == "error")
