"""Real libraries from npm, in the browser. Each page writes what it finds into #found."""

import json

import pytest
from support import write_files

pytestmark = pytest.mark.usefixtures("chromium", "fetching")


def check(graded, page, expected, **suite):
    rule = {"steps": [{"expect": "#found", "hasText": expected}], "timeout": 30}
    verdict = graded(
        rule, f"<!doctype html><title>Demo</title><body><p id=found></p><div id=root></div>{page}", **suite
    )
    assert verdict.passed, (verdict.rules[0].message, verdict.notes)
    return verdict


def test_tailwinds_play_cdn(graded):
    page = """<script src="https://cdn.tailwindcss.com/3.4.17?plugins=typography@0.5.16"></script>
    <script>tailwind.config = {theme: {extend: {colors: {brand: "#123456"}}}}</script>
    <style type="text/tailwindcss">@layer components { .card { @apply p-4 bg-brand } }</style>
    <div class="dark"><p id="a" class="card w-[13px] md:hidden dark:z-10"></p></div>
    <div class="prose"><a id="b" href="#">Link</a></div><p id="c" class="border"></p>
    <script>onload = async () => {
      const style = getComputedStyle, seen = [style(a).backgroundColor, style(a).width, style(a).display];
      seen.push(style(b).fontWeight, style(c).borderColor, style(a).zIndex);
      c.classList.add("m-2");
      tailwind.config.darkMode = "class";
      await new Promise(requestAnimationFrame);
      found.textContent = [...seen, style(c).margin, style(a).zIndex].join(" ");
    }</script>"""
    check(graded, page, "rgb(18, 52, 86) 13px none 500 rgb(229, 231, 235) auto 8px 10")


def test_modules_share_one_react_and_one_copy_of_each_file(graded):
    imports = {"react": "https://esm.sh/react@18.2.0", "react-dom/": "https://esm.sh/react-dom@18.2.0/"}
    page = f"""<script type="importmap">{json.dumps({"imports": imports})}</script><script type="module">
    import React, {{useState}} from "react";
    import {{createRoot}} from "react-dom/client";
    import {{debounce}} from "https://cdn.skypack.dev/lodash@4.17.21";
    import Auto from "https://cdn.jsdelivr.net/npm/chart.js@4.4.0/auto/+esm";
    import {{Chart}} from "https://esm.run/chart.js@4.4.0";
    createRoot(found).render(React.createElement(() => [useState("hook")[0], typeof debounce, Auto === Chart].join()));
    </script>"""
    check(graded, page, "hook,function,true")


WRONG = f"sha384-{'A' * 64}"
LODASH = "https://unpkg.com/lodash@4.17.21/lodash.min.js"
AXIOS = "https://cdnjs.cloudflare.com/ajax/libs/axios/1.6.8/axios.min.js"
BOOTSTRAP = "https://cdn.jsdelivr.net/npm/bootstrap@5.3.3/dist/css/bootstrap.min.css"
BOOTSTRAPS_HASH = "sha384-QWTKZyjpPEjISv5WaRU9OFeRpok6YctnYmDr5pNlyT2bRjXh0JMhjY6hW+ALEwIH"


def tag(url, integrity=WRONG, more="crossorigin"):
    rest = f'"{url}" integrity="{integrity}" {more}>'
    return f"<link rel=stylesheet href={rest}" if url.endswith(".css") else f"<script src={rest}</script>"


def made_by_script(url):
    properties = json.dumps({"src": url, "integrity": WRONG, "crossOrigin": ""})
    return f"<script>document.body.append(Object.assign(document.createElement('script'), {properties}))</script>"


def in_import_map(url):
    hashes = json.dumps({"integrity": {url: WRONG}})
    return f"<script type=importmap>{hashes}</script><script type=module>import '{url}'</script>"


@pytest.mark.parametrize(
    ("markup", "status"),
    [
        (tag(BOOTSTRAP), "fail"),
        (tag(LODASH + "#x"), "fail"),
        (made_by_script(LODASH), "fail"),
        (tag(AXIOS, more=""), "fail"),  # with no crossorigin, any bytes are blocked
        (tag("/own.css"), "fail"),
        (tag("https://kit.invalid/kit.css"), "fail"),
        (tag(AXIOS), "error"),
        (tag(AXIOS + "#x"), "error"),
        (made_by_script(AXIOS), "error"),
        (tag("https://cdn.jsdelivr.net/npm/chart.js@4.4.0/dist/chart.umd.min.js"), "error"),
        (in_import_map("https://esm.sh/lodash@4.17.21"), "error"),
        (tag("https://fonts.googleapis.com/a.css"), "error"),
    ],
)
def test_a_hash_that_does_not_fit_fails_unless_the_bytes_are_in_doubt(graded, markup, status):
    suite = {"files": {"own.css": "p{}"}, "top": {"assets": "own.css", "remote": {"https://kit.invalid/*": "own.css"}}}
    [rule] = graded({"healthy": True}, f"<!doctype html><body>Words{markup}", **suite).rules
    assert (rule.status, "integrity" in rule.message, '"remote"' in rule.message) == (status, True, status == "error")


def test_the_hashes_that_libraries_publish_fit(graded):
    published = {
        BOOTSTRAP: BOOTSTRAPS_HASH,
        "https://cdnjs.cloudflare.com/ajax/libs/bootstrap/5.3.3/css/bootstrap.min.css": BOOTSTRAPS_HASH,
        "https://code.jquery.com/jquery-3.7.1.min.js": "sha256-/JqT3SQfawRcv/BIHPThkBvs0OEvtFFmqPF/lYI/Cxo=",
        "https://unpkg.com/leaflet@1.9.4/dist/leaflet.js": "sha256-20nQCchB9co0qIjJZRGuk2/Z9VM+kNiyxNV1lvTlZBo=",
    }
    page = "".join(tag(*pair) for pair in published.items())
    page += "<script>found.append($.fn.jquery, ' ', L.version, ' ', getComputedStyle(found).boxSizing)</script>"
    assert check(graded, page, "3.7.1 1.9.4 border-box").notes == ()


def test_a_page_left_blank_by_a_blocked_script_passes_no_rule(graded):
    verdict = graded({"axe": True}, f"<!doctype html><html lang=en><title>T</title>{tag(LODASH)}")
    assert (verdict.status, "shows nothing" in verdict.rules[0].message) == ("fail", True)


def test_a_default_file_imports_from_its_own_folder_and_a_remote_file_answers_a_post(graded, tmp_path):
    files = {
        "node_modules/kit/package.json": '{"version": "1.0.0", "main": "dist/index.js"}',
        "node_modules/kit/dist/index.js": 'export {word} from "./word.js"',
        "node_modules/kit/dist/word.js": 'export const word = "kit"',
        "orders.json": '{"count": 3}',
    }
    write_files(tmp_path, files)
    page = """<script type="module">
    import {word} from "https://unpkg.com/kit";
    const headers = {"Content-Type": "application/json", Authorization: "Bearer x"};
    const reply = await fetch("https://api.invalid/orders", {method: "POST", headers, body: "{}"});
    found.textContent = word + (await reply.json()).count;
    </script>"""
    check(graded, page, "kit3", top={"remote": {"https://api.invalid/*": "orders.json"}})
