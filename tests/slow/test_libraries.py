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


def test_a_wrong_hash_blocks_a_real_file_but_not_an_equivalent(graded):
    wrong = f'integrity="sha384-{"A" * 64}" crossorigin'
    page = f"""<script src="https://cdn.jsdelivr.net/npm/chart.js@4.4.0/dist/chart.umd.min.js" {wrong}></script>
    <script src="https://unpkg.com/lodash@4.17.21/lodash.min.js" {wrong}></script>
    <script>found.textContent = [typeof Chart, typeof _].join()</script>"""
    check(graded, page, "function,undefined")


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
