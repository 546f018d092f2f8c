"""The roles, names and states that we work out from markup are those that Chromium gives."""

import pytest
from support import ROOT, write_suite

import htmleval
from htmleval.artifact.html import rendered
from htmleval.artifact.html.accessibility import Accessibility
from htmleval.artifact.html.states import STATES

SAMPLES = """<!doctype html><title>T</title>
<header>h</header><footer>f</footer><aside>a</aside><search>s</search>
<section>s</section><section title=Named>s</section>
<main><header>h</header><aside>a</aside>
<article><footer>f</footer><aside>a</aside><aside aria-label=N>a</aside></article>
<h3>Three</h3><div role=heading>Two</div><h1 aria-level=4>Four</h1><h2><img src=a.png alt=Logo role=none></h2>
<a href=#a>Link <img src=a.png alt=picture></a><a href=#a role=none>Kept</a><a href=#a role=doc-noteref><sup>1</sup></a>
<a href=#a title=Tip></a><a href=#a><i title=Icon></i></a><a href=#a>One<span hidden>no</span><div>two</div></a>
<button><svg><metadata>Tool</metadata><desc>d</desc></svg></button><button><svg><title>Close</title></svg></button>
<button aria-pressed=mixed aria-expanded=true>A<span aria-hidden=true>b</span>c</button><button disabled>d</button>
<button role="nonsense link">Fallback</button><button role=none disabled>Gone</button>
<button id=self aria-labelledby="self file" aria-label=Delete>x</button><span id=file hidden>a<b hidden>.txt</b></span>
<button aria-labelledby=one>x</button><span id=one aria-labelledby=file>Once</span>
<button id=own aria-labelledby="own one">Own</button><button aria-labelledby=none aria-label=" ">Content</button>
<form aria-label=Form><label for=a aria-label=Search>x</label><input id=a type=search>
<label><input type=checkbox checked> In <select aria-label=Delay><option>1<option selected>2</select> days</label>
<label><input type=radio> Every <input type=number value=3 aria-label=N> or <input value=so aria-label=M></label>
<label for=b>First</label><input id=b required><label for=b>second</label><input type=password placeholder=Secret>
<input title=Title placeholder=Holder><input list=l aria-label=List><datalist id=l></datalist><input type=range>
<input type=submit><input type=reset value=Undo><input type=button><textarea placeholder=Bio></textarea>
<select multiple><optgroup label=G><option label=L>o</select><select size=3><option>o</select>
<fieldset disabled><legend>Legend</legend><input></fieldset><label>Done <progress></progress></label><output></output>
<div role=textbox aria-placeholder=Type contenteditable></div><div role=switch aria-checked=true>On</div></form>
<table><caption>Caption</caption><thead><tr><th>A<th>B<tbody><tr><th>r<td>c<tr><td>c<th scope=row>r</table>
<table role=grid><tr><th scope=col>A<tr><td>c</table><table role=presentation><tr><td>c</table>
<ul><li>i</ul><ul role=none><li>i</ul><div role=listitem>stray</div><div role=region>r</div>
<div role=tablist><div role=tab aria-selected=true>T</div><div role=tab>U</div></div>
<div role=listbox><div role=option>o</div></div><dl><dt>t<dd>d</dl><hr><details open><summary>S</summary>x</details>
<img src=a.png><img src=a.png title=Title><img src=a.png alt="" aria-label=Label><dialog open aria-label=D>d</dialog>
<section aria-labelledby=none>s</section><svg><rect width=9 height=9><title>Bar</title></rect></svg>
<h2><span contenteditable aria-label=Name>Ada</span></h2>
<label for=i>Outside</label><x-b><template shadowrootmode=open><input id=i></template></x-b>
<x-b><template shadowrootmode=open><label for=i>Inside</label><input id=i></template></x-b>
<x-a><template shadowrootmode=open><button>Save <slot></slot></button></template>now</x-a></main>"""


@pytest.mark.parametrize("page", [SAMPLES, ROOT / "reference/reference-application.html"], ids=["samples", "reference"])
def test_markup_and_chromium_agree(chromium, tmp_path, monkeypatch, page):
    trees = []
    build = rendered.LiveTree
    monkeypatch.setattr(rendered, "LiveTree", lambda *arguments: trees.append(build(*arguments)) or trees[-1])
    suite = htmleval.load_suite(write_suite(tmp_path, {"role": "main", "rendered": True}))
    assert suite.grade_text("e", page if isinstance(page, str) else page.read_text(encoding="utf-8")).passed

    live, written = trees[0], trees[0].original.tree
    by_offset = {written.offset(element): element for element in written.elements() if element.source_location}
    ours, theirs = written.derived(Accessibility), live.derived(Accessibility)
    compared, differences = 0, []
    for id, reported in live.snapshot.accessible.items():
        twin = live.by_live_id[id]
        if (element := by_offset.get(live.live[twin].offset)) is None:
            continue
        facts = [("role", ours.role(element).replace("none", ""), theirs.role(twin))]
        if reported.role:
            facts += [("name", ours.name(element), theirs.name(twin))]
            states = [state for state in STATES if state != "level" or reported.role == "heading"]
            facts += [(state, ours.state(element, state), theirs.state(twin, state)) for state in states]
        differences += [(element.html[:70], *fact) for fact in facts if fact[1] != fact[2]]
        compared += 1
    assert not differences, "\n".join(map(str, differences))
    assert compared > 40
