"""The store of packages, with the real npm and a registry of our own."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from registry import own_registry, tarball
from support import cli, json_lines, write_suite

from htmleval.browser.answers import NotFound, Request, Unavailable
from htmleval.browser.remote import Remote
from htmleval.npm.package import NoSuchPackage, PackageUnavailable
from htmleval.npm.store import PackageStore


@pytest.fixture
def registry(npm, monkeypatch, tmp_path):
    with own_registry(monkeypatch, tmp_path) as registry:
        yield registry


def script(folder, url, *, fetch=True):
    return Remote(PackageStore(folder, fetch=fetch)).answer(Request(url, resource_type="script"))


def test_jobs_share_one_download_and_a_second_grading_needs_no_registry(registry, tmp_path):
    registry.publish("kit", "1.2.0", {"kit.js": "one"})
    registry.publish("kit", "2.0.0", {"kit.js": "two"})
    urls = ["https://unpkg.com/kit@1/kit.js", "https://unpkg.com/kit@3/kit.js", "https://unpkg.com/no-kit/kit.js"]
    refused = script(tmp_path, urls[0], fetch=False)
    assert (type(refused), "--fetch" in refused.message, registry.requests) == (Unavailable, True, [])

    with ThreadPoolExecutor(4) as jobs:
        assert [answer.body for answer in jobs.map(lambda _: script(tmp_path, urls[0]), range(4))] == [b"one"] * 4
    assert registry.requests.count("/kit/-/1.2.0.tgz") == 1
    first = [script(tmp_path, url) for url in urls]
    assert [type(answer) for answer in first[1:]] == [NotFound, NotFound]

    registry.requests.clear()
    for fetch in (True, False):
        assert [script(tmp_path, url, fetch=fetch) for url in urls] == first
    assert registry.requests == []

    registry.publish("no-kit", "1.0.0", {"kit.js": "published since"})
    for record in (tmp_path / "cache/npm/versions/no-kit").iterdir():
        os.utime(record, (0, 0))
    assert script(tmp_path, urls[2]).body == b"published since"


def test_a_fault_of_the_registry_is_never_the_candidates_and_is_not_remembered(registry, tmp_path):
    registry.publish("kit", "1.0.0", {"kit.js": "whole"})
    registry.publish("torn", "1.0.0", archive=tarball({"package.json": "{}", "a.js": "x" * 9999})[:60])
    registry.status = 503
    assert isinstance(script(tmp_path, "https://unpkg.com/kit/kit.js"), Unavailable)
    registry.status = None
    assert script(tmp_path, "https://unpkg.com/kit/kit.js").body == b"whole"
    assert "torn@latest" in script(tmp_path, "https://unpkg.com/torn/a.js").message


def test_dependencies_and_peers_arrive_and_no_script_runs(registry, tmp_path):
    scripts = dict.fromkeys(["preinstall", "postinstall", "prepare", "prepack"], f"touch {tmp_path}/ran")
    registry.publish("core", "1.0.0", scripts=scripts)
    registry.publish("part", "1.0.0", scripts=scripts, peerDependencies={"core": "^1"})
    optional = {"peerDependencies": {"extra": "*"}, "peerDependenciesMeta": {"extra": {"optional": True}}}
    registry.publish("@acme/kit", "1.0.0", scripts=scripts, dependencies={"part": "1"}, **optional)
    registry.publish("orphan", "1.0.0", dependencies={"withdrawn": "1"})
    store = PackageStore(tmp_path, fetch=True)

    modules = store.link([store.find("@acme/kit", dependencies=True)], tmp_path / "app")

    assert ((modules / "@acme/kit").resolve().parent.parent / "part/package.json").is_file()
    assert store.used == ("@acme/kit@1.0.0", "core@1.0.0")
    assert not (tmp_path / "ran").exists()
    with pytest.raises(PackageUnavailable, match="withdrawn"):
        store.find("orphan", dependencies=True)
    with pytest.raises(NoSuchPackage):
        store.find("core", "beta")


def test_jsdelivr_serves_a_dropped_file_from_an_older_version(registry, tmp_path):
    registry.publish("kit", "1.0.0", {"old.js": "kept"})
    registry.publish("kit", "2.0.0")
    assert script(tmp_path, "https://cdn.jsdelivr.net/npm/kit/old.min.js").body == b"kept"
    for url in ("https://cdn.jsdelivr.net/npm/kit@2.0.0/old.js", "https://unpkg.com/kit/old.js"):
        assert isinstance(script(tmp_path, url), NotFound)


def test_the_flag_turns_an_error_into_a_verdict_that_lists_its_versions(registry, chromium, tmp_path):
    registry.publish("kit", "1.2.0", {"index.js": "document.write('<p>Drawn</p>')"})
    page = '<body><script src="https://unpkg.com/kit@1"></script>'
    write_suite(tmp_path, {"selector": "p", "rendered": True}, files={"page.html": page})
    runs = [cli("e", "page.html", "--format", "json", *flags, cwd=tmp_path) for flags in ([], ["--fetch"], [])]
    verdicts = [json_lines(run.stdout)[0] for run in runs]
    assert [(v["status"], v.get("packages")) for v in verdicts] == [("error", None), *[("pass", ["kit@1.2.0"])] * 2]
