"""What each host's URLs give, from packages in the suite's node_modules."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write_files, write_suite

import htmleval
from htmleval.browser.answers import Answer, Content, NotFound, Offline, Request, StandIn, Unavailable
from htmleval.browser.remote import Remote
from htmleval.browser.stand_ins import image_size
from htmleval.npm.store import PackageStore

JSDELIVR = "https://cdn.jsdelivr.net"
CDNJS = "https://cdnjs.cloudflare.com/ajax/libs"
PACKAGES = {
    "kit": (
        {"version": "1.2.3", "unpkg": "dist/u.js", "jsdelivr": "dist/j.js", "main": "main.js"},
        "dist/u.js dist/j.js dist/j.min.js main.js kit.css lib/index.js",
    ),
    "@acme/kit": ({"version": "2.0.0", "browser": "./b.js", "main": "m"}, "b.js m.js"),
    "modern": ({"version": "1.0.0", "exports": {".": {"import": "./i.js", "default": "./d.js"}}}, "i.js d.js"),
    "three": ({"version": "0.128.0"}, "build/three.min.js examples/js/controls/OrbitControls.js"),
    "jquery": ({"version": "3.7.1"}, "dist/jquery.min.js dist/jquery.slim.js"),
    "bootstrap": ({"version": "4.5.2"}, "dist/css/bootstrap.min.css"),
    "d3": ({"version": "7.9.0"}, "dist/d3.min.js"),
    "font-awesome": ({"version": "4.7.0"}, "css/font-awesome.css"),
    "lodash": ({"version": "4.17.21"}, "lodash.min.js dist/lodash.js"),
}


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """Each file holds its own path."""
    files = {"secret.js": "secret", "vendor/a/b.js": "vendor", "data.json": "[]"}
    for name, (manifest, paths) in PACKAGES.items():
        files[f"node_modules/{name}/package.json"] = json.dumps(manifest)
        files |= {f"node_modules/{name}/{path}": path for path in paths.split()}
    return write_files(tmp_path_factory.mktemp("suite"), files)


def ask(base, url, kind="script", supplied=None):
    answer = Remote(PackageStore(base, fetch=False), supplied).answer(Request(url, resource_type=kind))
    if isinstance(answer, Content) and answer.status == 302:
        return ask(base, answer.headers["location"], kind, supplied)
    return answer.body.decode() if isinstance(answer, Content) else type(answer)


ANSWERS = {
    "https://unpkg.com/kit": "dist/u.js",
    "http://unpkg.com/kit@%5E1.2/main?v=2": "main.js",
    "https://unpkg.com/kit@1/lib": "lib/index.js",
    "https://unpkg.com/@acme/kit@2.0.0": "m.js",
    "https://unpkg.com/modern": "d.js",
    "https://unpkg.com/kit/kit.min.css": NotFound,
    "https://unpkg.com/kit/%2e%2e/%2e%2e/secret.js": NotFound,
    "https://unpkg.com/kit@2": Unavailable,
    f"{JSDELIVR}/npm/kit@latest": "dist/j.min.js",
    f"{JSDELIVR}/npm/@acme/kit": "b.js",
    f"{JSDELIVR}/npm/kit@1/kit.min.css": "kit.css",
    f"{JSDELIVR}/npm/kit/main": NotFound,
    f"{JSDELIVR}/combine/npm/kit@1/main.js,npm/@acme/kit": "main.js\n;\nb.js",
    f"{JSDELIVR}/gh/acme/kit/main.js": Unavailable,
    f"{CDNJS}/three.js/r128/three.min.js": "build/three.min.js",
    f"{CDNJS}/three.js/r128/examples/js/controls/OrbitControls.js": NotFound,
    f"{CDNJS}/font-awesome/4.7.0/css/font-awesome.min.css": "css/font-awesome.css",
    f"{CDNJS}/lodash.js/4.17.21/lodash.min.js": "lodash.min.js",
    f"{CDNJS}/kit/1.2.3/u.min.js": "dist/u.js",
    f"{CDNJS}/kit/1.2.3/only-on-the-host.js": Unavailable,
    "https://code.jquery.com/jquery-3.7.1.slim.min.js": "dist/jquery.slim.js",
    "https://ajax.googleapis.com/ajax/libs/jquery/3.7.1/jquery.min.js": "dist/jquery.min.js",
    "https://stackpath.bootstrapcdn.com/bootstrap/4.5.2/css/bootstrap.min.css": "dist/css/bootstrap.min.css",
    "https://d3js.org/d3.v7.min.js": "dist/d3.min.js",
    "https://esm.sh/kit@1/kit.css": "kit.css",
    "https://esm.sh/kit@1/absent": NotFound,
    "https://esm.sh/v135/gh/acme/kit": Unavailable,
    "https://cdn.example.invalid/kit.js": Unavailable,
}


def test_each_host_has_its_own_rules(base):
    assert {url: ask(base, url) for url in ANSWERS} == ANSWERS


def test_a_page_can_be_judged_without_images_fonts_and_remote_data(base):
    requests = {
        ("https://placehold.co/60x40", "image"): StandIn,
        ("https://unpkg.com/not-fetched/logo.png", "image"): StandIn,
        ("https://unpkg.com/kit/logo.png", "image"): NotFound,
        ("https://fonts.googleapis.com/css2?family=Inter", "stylesheet"): StandIn,
        ("https://example.invalid/a.woff2", "font"): StandIn,
        ("https://example.invalid/api", "fetch"): Offline,
        ("https://example.invalid/a.css", "stylesheet"): Unavailable,
        ("https://unpkg.com/not-fetched/map.json", "fetch"): Unavailable,
    }
    assert {request: ask(base, *request) for request in requests} == requests
    paths = ["60x40/png?text=a", "seed/7/60/40", "photo?w=60&h=40", "photo?w=60"]
    assert {image_size(f"https://example.invalid/{path}") for path in paths} == {(60, 40)}


def test_the_suite_supplies_urls_before_npm_does(base):
    supplied = {
        "https://example.invalid/kit@*/*": base / "vendor",
        "https://example.invalid/api": base / "data.json",
        "https://example.invalid/weather?q=New York": base / "data.json",
        "https://unpkg.com/kit*": None,
    }
    answers = {
        "https://example.invalid/kit@3/a/b.js?v=1": "vendor",
        "https://example.invalid/kit@3/a/c.js": NotFound,
        "https://example.invalid/kit@3/%2e%2e/secret.js": NotFound,
        "https://example.invalid/api?page=2": "[]",
        "https://example.invalid/weather?q=New%20York": "[]",
        "https://example.invalid/weather?q=New+York": "[]",
        "https://example.invalid/api2": Unavailable,
        "https://unpkg.com/kit": Offline,
    }
    assert {url: ask(base, url, supplied=supplied) for url in answers} == answers


HOSTS = ["https://unpkg.com/", f"{JSDELIVR}/npm/", f"{CDNJS}/", "https://esm.sh/", "https://cdn.tailwindcss.com/"]
PIECES = [*"/@?&*,.", "kit", "kit/", "/1.2.3/", "%00", "%ff", "%2e%2e/", "secret.js", "a" * 300, ".file/", "+esm"]


@given(st.sampled_from(HOSTS), st.lists(st.sampled_from(PIECES), max_size=7))
def test_any_url_gets_an_answer_and_none_leaves_its_package(base, host, pieces):
    answer = Remote(PackageStore(base, fetch=False)).answer(Request(host + "".join(pieces), resource_type="script"))
    assert isinstance(answer, Answer)
    assert getattr(answer, "body", None) != b"secret"


def test_faults_in_the_remote_key_are_reported(tmp_path):
    with pytest.raises(htmleval.SuiteError, match=r"(?s)can match no URL.*cannot be null.*missing file .vendor."):
        remote = {"host/*": None, "/api": None, "https://a/*": "vendor"}
        htmleval.load_suite(write_suite(tmp_path, {"text": "a"}, top={"remote": remote}))
