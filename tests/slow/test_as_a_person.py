"""Steps and `healthy` get no further than a person would, and no less far. The cases of a test share one page."""

import pytest
from support import write_suite

import htmleval

pytestmark = pytest.mark.usefixtures("chromium")
GAP = "<div style='height:2000px'></div>"


def page(body):
    return f"<!doctype html><html lang=en><title>T</title>\n{body}"


def button(name, **more):
    return {"role": "button", "hasName": name, **more}


def seen(target, visible=True):
    return {"expect": target, "visible": visible}


def fill(target, value="1"):
    return {"fill": target, "value": value}


@pytest.fixture
def check(tmp_path):
    """Each of `refused` is a step that must fail, and words of its message. Then all of `steps` must succeed."""

    def run(body, steps, refused=()):
        rules = [{"steps": [{"timeout": 0.1, **step}]} for step, _ in refused]
        suite = htmleval.load_suite(write_suite(tmp_path, *rules, {"steps": steps}))
        *failures, last = suite.grade_text("e", page(body)).rules
        for result, (step, words) in zip(failures, refused, strict=True):
            assert (result.status, words in result.message) == ("fail", True), (step, result.message)
        assert last.status == "pass", last.message

    return run


def test_only_what_a_visitor_can_scroll_is_scrolled(check):
    body = f"""<style>html, body {{ overflow: hidden; height: 100% }} .pane {{ height: 80px; overflow: hidden }}
    #lazy:hover {{ overflow: auto }} #track {{ display: flex; width: 200px }} #track p {{ flex: 0 0 200px }}</style>
    <div class=pane>{GAP}<button id=cut>Cut</button></div><div class=pane id=lazy>{GAP}<button>Lazy</button></div>
    <div class=pane style="overflow:auto;height:200px">{GAP}<button onclick="this.id = 'hit'">Deep</button></div>
    <div class=pane id=track><p>One<p><button>Buy</button></div>
    <button onclick="track.scrollTo({{left: 200, behavior: 'smooth'}})">Next</button>
    <main style="overflow:auto">{GAP}<footer>End <input></footer></main>"""
    steps = [
        {"scroll": "bottom"},
        seen("footer", False),
        *({"click": button(name)} for name in ("Deep", "Lazy", "Next", "Buy")),
        {"expect": "#hit"},
        {"tabOrder": ["input"]},
        seen("footer"),
    ]
    refused = [
        ({"click": "#cut"}, "out of the mouse's reach"),
        ({"click": button("Buy")}, "out of the mouse's reach"),
        ({"scroll": "footer"}, "is where a visitor cannot scroll"),
        (fill("input"), "out of the mouse's reach"),
    ]
    check(body, steps, refused)


def test_a_page_that_is_locked_behind_a_dialog_keeps_its_content(check):
    body = f"""<body style="overflow:hidden">{GAP}<footer>End</footer>
    <div style="position:fixed;inset:0;overflow:auto">{GAP}<button onclick="parentNode.remove()">Close</button></div>"""
    check(body, [seen("footer"), {"click": "button"}, seen("footer", False)])
    pane = "<style>html { overflow: hidden } html, body { height: 100% } body { overflow: auto }</style>"
    check(f"{pane}{GAP}<button>Far</button>", [seen("button"), {"click": "button"}])


def test_fill_needs_a_way_into_the_field(check):
    body = """<style>p, div { position: relative; margin: 8px; width: 200px } b { border: 1px solid; padding: 0 9px }
    .over { position: absolute; inset: 0; width: 100%; margin: 0 } .clear { opacity: 0 } #shy:focus { opacity: 1 }
    ul { position: absolute; top: 100%; margin: 0; width: 300px; height: 60px; display: none; z-index: 1 }
    :focus + ul { display: block }</style>
    <p><input id=covered><i class=over>Loading</i>
    <p style="background:gray;padding:30px"><input id=clear class=clear>
    <p><select id=size><option>S<option hidden>M<optgroup hidden><option>L</optgroup><option value=M>Medium</select>
    <p><b></b><b></b><input id=code class="over clear">
    <p onclick="pin.focus()"><b></b><input id=pin class="over clear" style="pointer-events:none">
    <p><span>Small</span><select id=styled class="over clear"><option>0<option>1</select>
    <p style="height:8px;background:gray"><input id=range type=range class="over clear">
    <p><input id=thumb type=range value=35 style="appearance:none;height:1px"></p>
    <input id=aside class=clear style="position:absolute;left:-999px"><p onclick="aside.focus()"><b></b>
    <p><input id=floating><label for=floating class=over>Name</label><p><input id=shy class=clear></p>
    <div><input id=town><ul><li>Oslo</ul></div><p><input id=street>
    <p><input id=late><i id=veil class=over>Wait</i></p>
    <script>street.oninput = () => setTimeout(() => veil.remove(), 150)</script>"""
    steps = [
        *map(fill, ("#code", "#pin", "#styled", "#range", "#thumb", "#aside", "#floating", "#shy")),
        *map(fill, ("#town", "#street", "#late")),
        fill("#size", "M"),
        {"expect": "#size", "property": {"selectedIndex": 3}},
    ]
    refused = [
        (fill("#covered"), 'is covered by <i> "Loading"'),
        (fill("#clear"), "is transparent"),
        (fill("#size", "L"), "has no such option"),
    ]
    check(body, steps, refused)


def test_what_leaves_no_mark_on_the_screen_is_not_visible(check):
    body = """<style>p { color: transparent } nav { position: fixed; width: 300px; left: -300px }</style>
    <p class=no>Clear<p class=no style="color:red;-webkit-text-fill-color:#0000">Unfilled
    <p class=no style="background-clip:text;text-shadow:0 0 2px">Nothing behind
    <p class=yes style="background:linear-gradient(red,blue) text"><span>Words</span>
    <p class=yes style="text-shadow:0 0 1px red">Words<p class=yes style="-webkit-text-stroke:1px red">Words
    <p class=yes><b style="color:red">Words</b><p id=box style="background:red">Clear</p>
    <nav class=no style="border-right:2px solid">Shut</nav><nav class=no style="padding-right:16px">Shut</nav>
    <nav class=yes style="left:-260px;text-align:right">Words</nav><nav id=ajar style="left:-200px">Words</nav>"""
    steps = [seen(".no", False), {**seen(".yes"), "hasText": "Words", "count": 5}, seen("#box")]
    refused = [
        ({"expect": "#box", "hasText": "Clear"}, "is empty"),
        ({"expect": "#ajar", "hasText": "Words"}, "is empty"),
        ({"click": "p.no"}, "is transparent"),
    ]
    check(body, steps, refused)


def test_a_short_transition_ends_before_a_step_acts_or_judges(check, graded):
    """The dialog comes after its backdrop, and ignores everything until it has arrived, as Bootstrap's does."""
    body = """<style>@keyframes in { from { opacity: 0 } } @keyframes toast { 10%, 90% { opacity: 1 } }
    @keyframes spin { to { rotate: 1turn } } #toast { opacity: 0 } i { position: fixed; animation: spin .2s infinite }
    #back, #box { animation: in .15s }</style><i>*</i><p id=toast>Saved</p>
    <button onclick="back.hidden = false; setTimeout(() => box.hidden = false, 110)">Open</button><p id=back hidden>.
    <p id=box hidden onanimationend="window.isOpen = true"><button onclick="shut()">Close</button></p>
    <script>function shut() { if (!window.isOpen) return;
      isOpen = false; back.hidden = box.hidden = true; toast.style.animation = 'toast 9s -1s' }
    onkeydown = shut</script>"""
    opens, is_shut = {"click": button("Open")}, seen("#box", False)
    check(body, [opens, {"press": "Escape"}, is_shut, opens, {"click": button("Close")}, is_shut, seen("#toast")])
    flash = """<style>p { opacity: 0 } :focus + p { animation: in .3s } @keyframes in { to { opacity: 1 } }</style>
    <button>Menu</button><p>Item"""
    assert graded({"steps": [{"click": "button"}, {**seen("p"), "timeout": 0.1}]}, page(flash)).status == "fail"


def test_the_mouse_brings_out_what_shows_on_hover(check):
    body = """<style>.a button { visibility: hidden } .a:hover button { visibility: visible }
    .b span, menu { display: none } .b:hover span, div:hover > menu { display: inline }</style>
    <button>Delete all</button><ul onclick="event.target.closest('button').closest('li').remove()">
    <li class=a>Milk <button>Delete</button><li class=b>Eggs <span><button aria-label=Delete>x</button></span>
    <li class=b>Tea <span><button>Delete</button></span><li>Jam <button hidden id=never>Eat</button></ul>
    <div>File<menu><div>Export<menu><button>PDF</button></menu></div></menu></div>"""
    steps = [
        {"click": button("Delete", within={"role": "listitem", "hasText": "Eggs"})},
        {"click": button("PDF")},
        {"click": button("Delete")},
        {"expect": {"selector": "ul", "hasText": "Milk"}, "count": 0},
        {"click": ".b button"},
        {"expect": {"selector": "ul", "hasText": "Jam", "exact": True}},
    ]
    check(body, steps, [({"click": "#never"}, "is hidden"), ({"click": button("Eat")}, "is hidden")])


WEBGL = "const gl = c.getContext('webgl'); gl.clearColor(1, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("<body style='background:linear-gradient(red,blue)'><canvas>Chart</canvas><svg><g/></svg>", "fail"),
        (f"<canvas id=c></canvas><script>{WEBGL}</script>", "pass"),
        ("<canvas style='border:1px solid'></canvas>", "pass"),
        (f"{GAP}<svg><circle r=9 /></svg>", "pass"),
    ],
    ids=["undrawn", "WebGL", "framed", "far down"],
)
def test_a_drawing_counts_only_if_it_paints_something(graded, body, status):
    assert graded({"healthy": True}, page(body)).status == status


def test_a_reload_step_needs_no_note(graded):
    verdict = graded({"steps": [{"reload": True}]}, page("Hi"))
    assert (verdict.status, list(verdict.notes)) == ("pass", [])
