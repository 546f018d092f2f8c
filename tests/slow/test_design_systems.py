"""Planted mistakes on the real packages, and the alarms on Web Awesome's own examples."""

import re
from collections import Counter

import pytest
from support import cli, write_files, write_suite

import htmleval

WEB_AWESOME = "node_modules/@awesome.me/webawesome/dist"
MANIFEST = {"api": {"from": f"{WEB_AWESOME}/custom-elements.json"}}
NAMES = {"vocabulary": {"prefix": "wa-", "from": [MANIFEST["api"]["from"], f"{WEB_AWESOME}/styles/**/*.css"]}}
REACT = ("@mantine/core@8.3.18", "@mantine/hooks@8.3.18", "react@19.3.1", "react-dom@19.3.1", "@types/react@19.3.4")
PACKAGES = {
    "@awesome.me/webawesome": ("@awesome.me/webawesome@3.16.0",),
    "@mantine/core": (*REACT, "typescript@7.1.2"),
    "tailwindcss": ("tailwindcss@4.3.5",),
}

# Each line has the words of its one finding after the marker, or is right.
ELEMENTS = """\
<wa-button variant="brand" pill class="wa-stack wa-flank:end"><wa-icon slot="start" name="x"></wa-icon></wa-button>
<wa-button variant="primary"></wa-button> <!-- ! cannot be "primary" -->
<wa-button apperance="plain"></wa-button> <!-- ! did you mean appearance? -->
<wa-button disabled="false"></wa-button> <!-- ! any value turns it on -->
<wa-slider max="lots"></wa-slider> <!-- ! it takes a number -->
<wa-input><wa-icon slot="prefix"></wa-icon></wa-input> <!-- ! has no slot prefix -->
<wa-icon auto-width></wa-icon> <!-- ! is deprecated -->
<wa-alert></wa-alert> <!-- ! does not exist -->
<wa-button @wa-after-hide="a"></wa-button> <!-- ! has no event wa-after-hide -->
<style>wa-button::part(lable) {}</style> <!-- ! did you mean label? -->
<style>wa-button::part(base) {}</style> <!-- ! is deprecated -->
<script>a.addEventListener("wa-after-hid", b)</script> <!-- ! did you mean wa-after-hide? -->
<p class="wa-stak"></p> <!-- ! did you mean wa-stack? -->
<p style="gap: var(--wa-space-medium)"></p> <!-- ! --wa-space-medium -->
"""
COMPONENTS = """\
// @ts-nocheck
import "@mantine/core/styles.css";
import { Accordion, Button as B, Modal, Text, Tooltip, createTheme, type ButtonProps } from "@mantine/core";
import * as Core from "@mantine/core";
import { Buton } from "@mantine/core"; // ! did you mean Button?
import Card from "@mantine/core/Card"; // ! there is no module
import { Mine } from "./mine";
declare module "@mantine/core" { interface ButtonProps { isLoading: boolean } }
require("node:fs").writeFileSync("RAN", "");
const theme = createTheme({ primaryColour: "red" }); // ! did you mean primaryColor?
const shared = { variant: "light", type: "sumbit", loading: true }; // ! did you mean submit?
const more = { isBusy: true, color: "red" }; // ! has no prop isBusy
const replaced = { type: "sumbit" };
const spread = [<B {...shared} />, <B {...more} />, <B {...replaced} type="submit" />];
const places = [{ at: "left" }, { at: "top" }];
export default (props) => [
  <B component="a" href={props.url} variant="light" leftSection={<Mine any="thing" />} data-x="y" {...props} />,
  <Accordion multiple defaultValue={["a"]} onChange={(values) => undefinedName(values)} />,
  places.map((place) => <Tooltip label={props.label} position={place.at} />),
  <B isLoading />, // ! has no prop isLoading
  <B colour="red" {...props} />, // ! did you mean color?
  <B href="/" />, // ! has no prop href
  <B type="sumbit" />, // ! did you mean submit?
  <B loading="yes" />, // ! cannot be "yes"
  <B gradient={{ from: "red", too: "blue" }} />, // ! 'too' does not exist
  <Tooltip label="a" position={props.a ? "top" : "middle"} />, // ! cannot be "middle"
  <Core.Text weight={700} />, // ! has no prop weight
  <Modal.Heder />, // ! did you mean Header?
  createElement(B, { component: "a", href: "/", ...props }, "Go"),
  createElement(B, { isLoading: true }), // ! has no prop isLoading
  _jsx(Core.Button, { loading: true, children: "Go" }, "key"),
  _jsx(Core.Button, { type: "sumbit", children: "Go" }), // ! did you mean submit?
];
"""
WRAPPERS = """\
import Button from "@awesome.me/webawesome/dist/react/button/index.js";
import { WaAlert, WaDialog, WaIcon, WaInput } from "@awesome.me/webawesome/dist/react";
export default (props) => [
  <WaInput withClear defaultValue="a" className="b" maxlength={3} onInput={props.a} onWaClear={props.b} {...props} />,
  <Button variant="primary" />, // ! cannot be "primary"
  <WaInput><WaIcon slot="prefix" /></WaInput>, // ! has no slot prefix
  <WaDialog onWaAfterHid={props.a} />, // ! did you mean wa-after-hide?
  <WaAlert />, // ! does not exist
];
"""
VUE = """\
<script setup>
import { AccordionRoot, SliderRoot, TooltipContent } from "reka-ui";
const shared = { side: "middle" }; // ! cannot be "middle"
const side = ref("middle");
const slider = h(SliderRoot, { id: "a", orientation: "upright" }); // ! cannot be "upright"
</script>
<template>
  <SliderRoot v-model="a" :max="10" disabled="" inverted="inverted" as-child id="b" passed-on="c" @click="d" />
  <TooltipContent :side="side" :side-offset="5" />
  <TooltipContent v-bind="shared" />
  <tooltip-content side-offset="5" /> <!-- ! cannot be "5" -->
  <AccordionRoot :type="a ? 'single' : 'multipel'" /> <!-- ! did you mean multiple? -->
</template>
"""
SVELTE = """\
<script>
import { Accordion, Slider, Tooltip } from "bits-ui";
const shared = { side: "middle" }; // ! cannot be "middle"
let side = "";
</script>
<Slider.Root type="single" bind:value max={10} disabled class="a {b}" data-c="d" --e="f" {...rest} />
<Tooltip.Content {side} sideOffset="{5}" />
<Tooltip.Content {...shared} />
<Tooltip.Content sideOfset={a} /> <!-- ! did you mean sideOffset? -->
<Accordion.Root type="several" /> <!-- ! cannot be "several" -->
<Accordion.Root type="single" bind:opened /> <!-- ! has no prop opened -->
"""
CLASSES = """\
const a = <p className="flex md:hover:bg-brand/50 -mt-2 group/row card own w-(--spacing) data-[a=b]:p-[3px]" />;
const b = <p className="bg-brnd" />; // ! did you mean bg-brand?
const c = <p className={cn("p-2", x && "text-red-500")} />; // ! text-red-500
const d = <p className="hovr:flex" />; // ! did you mean hover?
const e = cva("grid", { variants: { size: { big: "text-huge" } }, defaultVariants: { size: "big" } }); // ! text-huge
const f = <p className="bg-(--color-nope)" />; // ! --color-nope
const g = <style>{".own { @apply rounded-3x; }"}</style>; // ! did you mean rounded-3xl?
"""
THEME = (
    '@import "tailwindcss";\n@theme { --color-*: initial; --color-brand: teal }\n@layer components { .card { top: 0 } }'
)


@pytest.fixture
def project(tmp_path, node_modules):
    def install(*packages):
        (tmp_path / "node_modules").symlink_to(node_modules(*packages))
        return tmp_path

    return install


def assert_finds_what_is_planted(folder, rules, code, name):
    suite = htmleval.load_suite(write_suite(folder, *({**rule, "maxFindings": "all"} for rule in rules)))
    results = suite.grade_text("e", code, name).rules
    assert [result.status for result in results] == ["fail"] * len(rules), results
    found = {}
    for place in (place for result in results for place in result.evidence):
        found.setdefault(place.line, place.note)
    lines = enumerate(code.splitlines(), 1)
    planted = {number: mark[1] for number, line in lines if (mark := re.search(r" ! (.*?)(?: -->)?$", line))}
    assert found.keys() == planted.keys(), found
    assert {number: found[number] for number, words in planted.items() if words not in found[number]} == {}


def test_web_awesome(project):
    assert_finds_what_is_planted(project(*PACKAGES["@awesome.me/webawesome"]), [MANIFEST, NAMES], ELEMENTS, "a.html")


@pytest.mark.parametrize("compiler", ["typescript@7.1.2", "typescript@5.9.3"])
def test_mantine(project, compiler):
    folder = project(*REACT, compiler)
    code = COMPONENTS.replace("RAN", str(folder / "ran"))
    assert_finds_what_is_planted(folder, [{"api": {"package": "@mantine/core"}}], code, "a.tsx")
    assert not (folder / "ran").exists()


def test_props_that_are_spread_from_another_file(project):
    folder = project(*PACKAGES["@mantine/core"])
    files = {
        "App.jsx": 'import {Button} from "@mantine/core"; import {a, b} from "./props"; <Button {...a} type={b} />',
        "props.js": 'export const b = "sumbit", a = {\nisBusy: true, loading: pick("yes"), type: "replaced"}',
    }
    suite = htmleval.load_suite(write_suite(folder, {"api": {"package": "@mantine/core"}}))
    (result,) = suite.grade("e", write_files(folder / "answer", files)).rules
    assert [(place.file, place.line, place.note) for place in result.evidence] == [
        ("App.jsx", 1, 'type of <Button> cannot be "sumbit" (did you mean submit?)'),
        ("props.js", 2, "<Button> has no prop isBusy"),
    ]


def test_web_awesomes_react_wrappers(project):
    assert_finds_what_is_planted(project(*PACKAGES["@awesome.me/webawesome"]), [MANIFEST], WRAPPERS, "a.jsx")


@pytest.mark.parametrize("compiler", ["typescript@7.1.2", "typescript@5.9.3"])
@pytest.mark.parametrize(
    ("package", "code", "name"), [("reka-ui", VUE, "a.vue"), ("bits-ui", SVELTE, "a.svelte")], ids=["vue", "svelte"]
)
def test_the_props_in_a_template(project, compiler, package, code, name):
    folder = project("reka-ui@2.2.1", "vue@3.5.48", "bits-ui@2.19.0", "svelte@5.63.0", compiler)
    assert_finds_what_is_planted(folder, [{"api": {"package": package}}], code, name)


def test_tailwind(project):
    folder = write_files(project(*PACKAGES["tailwindcss"]), {"theme.css": THEME})
    assert_finds_what_is_planted(folder, [{"vocabulary": {"tailwind": "theme.css"}}], CLASSES, "a.jsx")


@pytest.mark.parametrize(("theme", "said"), [('@import "nowhere";', "is not found"), ("a {}", "has no theme")])
def test_a_theme_that_cannot_load_is_an_error(project, theme, said):
    folder = project(*PACKAGES["tailwindcss"])
    path = write_suite(folder, {"vocabulary": {"tailwind": "theme.css"}}, files={"theme.css": theme})
    (result,) = htmleval.load_suite(path).grade_text("e", '<p class="flex">', "a.html").rules
    assert (result.status, said in result.message) == ("error", True)


def test_every_alarm_on_web_awesomes_own_examples_is_true(project):
    folder = project(*PACKAGES["@awesome.me/webawesome"])
    suite = htmleval.load_suite(write_suite(folder, MANIFEST, NAMES))
    texts = (path.read_text("utf-8") for path in (folder / WEB_AWESOME / "skills").rglob("*.md"))
    examples = [code for text in texts for code in re.findall(r"(?ms)^```html[^\n]*\n(.*?)^```", text) if code.strip()]
    rejected = [verdict for code in examples if not (verdict := suite.grade_text("e", code, "a.html")).passed]
    names = Counter(re.search(r"wa-\w+", verdict.rules[0].message)[0] for verdict in rejected)
    # The package lacks the first three. One example styles a part of wa-button that is deprecated.
    assert (len(examples), names) == (913, {"wa-combobox": 4, "wa-video": 1, "wa-sparkline": 1, "wa-button": 1})


@pytest.mark.parametrize("kit", PACKAGES)
def test_init_gives_a_suite_that_passes_its_audit(project, kit):
    done = cli("init", "evals", "--kit", kit, cwd=project(*PACKAGES[kit]))
    assert done.returncode == 0, done.stdout + done.stderr
    assert "references accepted: 1" in done.stdout
    assert "100%" in done.stdout
