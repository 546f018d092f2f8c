"""The step language, in a real Chromium. Each grading packs in what one page can show."""

import pytest
from support import ROOT, cli

pytestmark = pytest.mark.usefixtures("chromium")
LOG = "<output id=log></output><script>const say = (text) => log.append(text + ';')</script>"


def page(body):
    return f"<!doctype html><html lang=en><title>T</title>\n{body}"


def button(name, **more):
    return {"role": "button", "hasName": name, **more}


def said(text):
    return {"expect": {"selector": "#log", "hasText": text, "exact": True}}


def component(tag, inside):
    shadow = f"this.attachShadow({{mode: 'open'}}).innerHTML = `{inside}`"
    definition = f"class extends HTMLElement {{ connectedCallback() {{ {shadow} }} }}"
    return f"<script>customElements.define('{tag}', {definition})</script>"


@pytest.fixture
def holds(graded):
    def check(body, *steps, **options):
        verdict = graded({"steps": list(steps), **options}, page(body))
        assert verdict.passed, verdict.rules[0].message

    return check


def test_a_click_goes_where_a_hand_would(holds):
    body = f"""{LOG}<style>@keyframes run {{ to {{ translate: 900px }} }} li button {{ opacity: 0 }}
    li:hover button {{ opacity: 1 }} #menu a {{ display: none }} #menu:hover a {{ display: block }}</style>
    <button onclick="say('all')">Delete all</button><ul><li>Milk <button onclick="say('one')">Delete</button></ul>
    <label><input type=checkbox hidden onchange="say('agreed')"><a href=#t>The long terms of use</a> ok</label>
    <button style="display:block;animation:run .3s infinite alternate" onclick="say('hit')">Run</button>
    <p style="position:relative"><button style="width:200px" onclick="say('edge')">Half</button>
    <b style="position:absolute;left:0;top:0;width:120px;height:40px"></b></p>
    <div id=menu>Menu<a href=#a onclick="say('item')">Item</a></div>
    <div style="height:2000px"></div><button onclick="say('far')">Far</button>"""
    holds(
        body,
        {"click": button("Delete")},
        {"click": {"selector": "input", "hasLabel": "terms"}},
        {"click": button("Run")},
        {"click": button("Half")},
        {"hover": "#menu"},
        {"click": {"role": "link", "hasName": "Item"}},
        {"click": "button:has-text('Far')"},
        said("one;agreed;hit;edge;item;far;"),
    )


def test_components_are_used_by_their_host_or_their_role(holds):
    body = f"""{LOG}<x-panel><x-button style="display:block">Save</x-button></x-panel><x-field></x-field>
    <x-switch tabindex=0>Dark</x-switch><script>customElements.define('x-switch', class extends HTMLElement {{
      constructor() {{ super();
      const inner = Object.assign(this.attachInternals(), {{role: 'switch', ariaChecked: false}});
      this.onclick = () => inner.ariaChecked = true }} }})</script>"""
    body += component("x-panel", "<div role=dialog><slot></slot></div>")
    body += component("x-button", "<button onclick='say(1)'><slot></slot></button>")
    body += component("x-field", "<label for=i>Town</label><input id=i>")
    holds(
        body,
        {"click": "x-button"},
        {"click": button("Save", within={"role": "dialog"})},
        said("1;1;"),
        {"expect": {"role": "dialog"}, "hasText": "Save", "visible": True},
        {"fill": "x-field", "value": "Oslo"},
        {"expect": {"role": "textbox", "hasLabel": "Town"}, "property": {"value": "Oslo"}, "focused": True},
        {"click": {"role": "switch", "checked": False}},
        {"expect": {"role": "switch", "checked": True}},
    )


def test_fields_and_what_a_form_submits(holds):
    body = f"""{LOG}<form method=post action=/book><input name=who value=old required onkeyup="say(event.key)">
    <textarea name=note></textarea><input type=date name=day><select name=size><option>S<option value=l>Large</select>
    <input type=checkbox name=tag value=a checked><input type=checkbox name=tag value=b checked>
    <input type=checkbox name=news><button name=go value=1>Book</button></form><p contenteditable>old</p>
    <form action=/find><input name=q value=x>
    <a href=#a onclick="this.parentNode.submit(); return false">Find</a></form>"""
    note = "word " * 20 + "\nend"
    fields = {"who": "Al", "note": note, "day": "2026-03-31", "size": "l", "tag": ["a", "b"], "news": False, "go": 1}
    holds(
        body,
        {"fill": "[name=who]", "value": ""},
        {"click": button("Book"), "submits": False},
        {"fill": "[name=who]", "value": "Al"},
        said("Delete;A;l;"),
        {"fill": "textarea", "value": note},
        {"fill": "[type=date]", "value": "2026-03-31"},
        {"fill": "select", "value": "Large"},
        {"click": button("Book"), "submits": fields | {"*": "Al"}},
        {"click": "a", "submits": {"q": "x"}},
        {"fill": "p", "value": "new"},
        {"expect": {"selector": "p", "hasText": "new", "exact": True}},
    )


def test_dialogs_reloading_scrolling_and_layout(holds):
    body = f"""{LOG}<button onclick="say(confirm('Sure?'))">Ask</button>
    <button onclick="setTimeout(() => say(localStorage.name = prompt('Name?')), 100)">Name</button>
    <div style="display:flex"><nav>Side</nav><main style="height:3000px">Main</main></div><footer>End</footer>
    <script>if (localStorage.name) say('kept');
    onscroll = () => document.body.className = scrollY ? 'down' : 'up'</script>"""
    holds(
        body,
        {"click": button("Ask"), "dialog": "accept"},
        {"click": button("Ask")},
        {"click": button("Name"), "dialog": {"answer": "Ada"}},
        said("true;false;Ada;"),
        {"reload": True},
        said("kept;"),
        {"scroll": "bottom"},
        {"expect": ".down"},
        {"scroll": "top"},
        {"expect": ".up"},
        {"scroll": {"role": "contentinfo"}},
        {"expect": ".down"},
        {"expect": "nav", "beside": "main", "above": "footer"},
        {"tabOrder": [button("Ask"), button("Name")]},
    )


def test_each_follows_a_list_that_is_drawn_anew(holds):
    body = """<ul id=list></ul><script>let items = ['a', 'b', 'c'].map((name) => ({name}));
    function draw() { list.innerHTML = items.map(({name, done}, i) => `<li><input type=checkbox ${done ? 'checked' : ''}
      onchange="items[${i}].done = true; draw()">${name}
      <button onclick="items.splice(${i}, 1); draw()">x</button>`).join('') }
    draw()</script>"""
    holds(
        body,
        {
            "each": {"role": "checkbox"},
            "steps": [{"click": ":scope"}, {"expect": {"selector": ":scope", "checked": True}}],
        },
        {"expect": {"role": "checkbox", "checked": True}, "count": 3},
        {"each": "li", "steps": [{"click": button("x", within=":scope")}, {"expect": ":scope", "count": 0}]},
        {"expect": "li", "count": 0},
    )


def test_content_that_waits_for_the_visitor(holds):
    body = """<style>.card { transform-style: preserve-3d; rotate: y 180deg } .card * { backface-visibility: hidden }
    .back { transform: rotateY(180deg) } section { margin-top: 2000px }</style>
    <div class=card><p>Question</p><p class=back>Answer</p></div>
    <section id=a style="visibility:hidden"><button>Buy</button></section>
    <section id=b>0</section><section id=c>More</section>
    <script>const seen = (at, then) => new IntersectionObserver(([e]) => e.isIntersecting && then()).observe(at);
    seen(a, () => a.style.visibility = ''); seen(b, () => b.textContent = '1,200');
    seen(c, () => c.innerHTML = '<h2>Lazy</h2>')</script>"""
    holds(
        body,
        {"expect": {"selector": ".card", "hasText": "Answer", "exact": True}},
        {"click": button("Buy")},
        {"expect": "#b", "hasText": "1,200", "timeout": 0.3},
        {"expect": {"role": "heading"}, "timeout": 0.1},
    )


STREAM = """<p role=log></p><button onclick="%s">Stop</button>
<script>const timer = setInterval(() => document.querySelector('p').append('word '), 100)</script>"""
STOPS = [
    {"remember": {"role": "log"}},
    {"expect": {"role": "log"}, "changed": True, "timeout": 2},
    {"click": "button"},
    {"remember": {"role": "log"}},
    {"expect": {"role": "log"}, "changed": False, "timeout": 0.4},
]
TABLE = "<table><tr><th>Amount<tr><td>$90<tr><td>$1,000\n<tr><td>$200</table>"
FADES_IN = """<h1 style="height:2000px">Hi</h1><p style="opacity:0">Late</p><script>
new IntersectionObserver(([e]) => e.isIntersecting && (e.target.style.opacity = 1)).observe(document.querySelector('p'))
</script>"""
OPENS = "<button onclick='d.showModal()'>Open</button><dialog id=d>\n<input></dialog>"


def test_what_holds_over_time(holds):
    holds(STREAM % "clearInterval(timer)", *STOPS)
    holds(FADES_IN, {"expect": "body", "hasText": "Late"})
    tips = "<p>Hint<b role=tooltip>Tip</b></p>" * 2
    style = "<style>p { margin-bottom: 2000px } b { opacity: 0 } p:hover b { opacity: 1 }</style>"
    holds(style + tips, {"hover": "p"}, {"expect": {"role": "tooltip"}, "count": 1})
    radios = "<p><input type=radio name=a checked><input type=radio name=a id=b>"
    holds(radios, {"remember": "p"}, {"click": "#b"}, {"expect": "p", "changed": True})
    holds(OPENS, {"assert": {"named": "input"}}, {"click": "button"}, {"assert": {"role": "dialog"}})


@pytest.mark.parametrize(
    ("body", "steps", "message"),
    [
        (STREAM % "", STOPS, "step 5 (expect log, changed false, timeout 0.4): it changed from"),
        ("<p>Same", [{"remember": "p"}, {"expect": "p", "changed": True}], 'it is still "Same"'),
        (
            TABLE,
            [{"expect": {"role": "cell", "column": "Amount"}, "order": "ascending"}],
            'line 3, comes after "$1,000"',
        ),
        ("<body style='opacity:0'><button>Go</button>", [{"click": "button"}], 'button "Go", line 2, is transparent'),
        ("<body style='opacity:0'><h1>Hi</h1>", [{"expect": {"role": "heading"}}], 'heading "Hi", line 2, is hidden'),
        ("<button>Go</button><p style='position:fixed;inset:-20px'>Wait", [{"click": "button"}], 'by paragraph "Wait"'),
        ("<p role=dialog aria-hidden=true>Hi", [{"expect": {"role": "dialog"}, "visible": False}], "is visible"),
        ("<div role=dialog><p style='position:fixed;opacity:0'>Hi", [{"expect": {"role": "dialog"}}], "is hidden"),
        (FADES_IN, [{"expect": "p", "visible": False}], "is visible"),
        ("<form><input><button>Go</button></form>", [{"click": "button", "submits": {"q": ""}}], "no field named q"),
        ("<nav>a</nav><main>b</main>", [{"expect": "nav", "beside": "main"}], "is not beside main"),
        (OPENS, [{"click": "button"}, {"click": {"role": "button"}}], "is behind a modal dialog"),
        (OPENS, [{"click": "button"}, {"assert": {"axe": True, "timeout": 20}}], "label (1)"),
        ("<p>a<p>b", [{"each": "p", "steps": [{"expect": ":scope", "hasText": "a"}]}], '"b", 2 of 2, step 1'),
    ],
)
def test_a_failure_says_what_is_wrong(graded, body, steps, message):
    *first, last = steps
    result = graded({"steps": [*first, {"timeout": 0.1, **last}]}, page(body)).rules[0]
    assert result.status == "fail"
    assert message in result.message


def test_an_assert_that_cannot_be_checked_is_an_error_even_under_not(graded):
    assert graded({"not": {"steps": [{"assert": {"axe": {"tags": ["wcag2z"]}}}]}}, page("Hi")).status == "error"


def test_text_transform_does_not_change_a_name(holds):
    body = """<style>* { text-transform: uppercase } a::after { content: " now" }</style>
    <button>Sign in</button><label>Straße <input></label><a href=#a>Read more</a>"""
    holds(
        body,
        {"click": button("Sign in", exact=True)},
        {"fill": {"role": "textbox", "hasName": "Straße"}, "value": "a"},
        {"assert": {"role": "link", "hasName": "Read more"}},
    )


def test_an_icon_font_gives_no_name(graded):
    body = page(r"<style>button::before { content: '\f00d' }</style><button></button>")
    assert graded({"named": "button", "rendered": True}, body).status == "fail"


def test_the_widgets_example_proves_itself():
    done = cli("--all", "--strict", cwd=ROOT / "examples" / "widgets")
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    "loop", ["(function frame() { poll(); requestAnimationFrame(frame) })()", "setInterval(poll, 33)"]
)
def test_a_game_that_polls_sees_each_key_and_click(holds, loop):
    body = f"""{LOG}<canvas></canvas><script>const down = new Set(), seen = new Set();
    onkeydown = (e) => down.add(e.key); onkeyup = (e) => down.delete(e.key);
    onmousedown = () => down.add('mouse'); onmouseup = () => down.delete('mouse');
    function poll() {{ for (const key of down) if (key !== 'Shift' && !seen.has(key)) seen.add(key), say(key) }}
    {loop}</script>"""
    keys = [{"press": key} for key in ("ArrowRight", "Shift+ArrowUp", "+", "w")]
    holds(body, *keys, {"click": "canvas"}, said("ArrowRight;ArrowUp;+;w;mouse;"))


def test_a_form_that_the_browser_holds_back_names_the_field(graded):
    body = "<form><input name=plan required hidden><button>Send</button></form>"
    message = graded({"steps": [{"click": "button", "submits": True}]}, page(body)).rules[0].message
    assert 'no form was submitted, as the browser says of the field "plan": "' in message


def test_a_chord_sends_what_a_keyboard_would(holds):
    name = "['ctrl', 'shift'].filter((key) => e[key + 'Key']).join('-') + ' ' + e.key"
    body = f"{LOG}<script>onkeydown = (e) => e.key.length === 1 && say({name})</script>"
    chords = ("Ctrl+K", "Control+k", "Shift+/", "?", "Control+Shift+z", "A")
    sent = "ctrl k;ctrl k;shift ?;shift ?;ctrl-shift Z;shift A;"
    holds(body, *({"press": chord} for chord in chords), said(sent))


@pytest.mark.parametrize(
    "paint",
    [
        "const pen = canvas.getContext('2d'); pen.fillStyle = `rgb(${++n % 256} 0 0)`; pen.fillRect(0, 0, 50, 50)",
        "const gl = canvas.getContext('webgl'); gl.clearColor(++n % 256 / 255, 0, 0, 1); gl.clear(gl.COLOR_BUFFER_BIT)",
    ],
    ids=["2d", "webgl"],
)
@pytest.mark.parametrize(("pause_key", "message"), [("p", None), ("q", "its picture changed")])
def test_a_canvas_is_compared_by_its_picture(graded, paint, pause_key, message):
    body = f"""<p style='height:1500px'></p><canvas id=canvas></canvas><script>let n = 0, isPaused = false;
    onkeydown = (e) => isPaused = e.key === '{pause_key}'; onresize = () => isPaused = false;
    (function frame() {{ if (!isPaused) {{ {paint} }} requestAnimationFrame(frame) }})()</script>"""
    moves, rests = ([{"remember": "canvas"}, {"expect": "canvas", "changed": changed}] for changed in (True, False))
    rule = graded({"steps": [*moves, {"press": "p"}, *rests]}, page(body)).rules[0]
    assert rule.message.endswith(message) if message else rule.status == "pass", rule.message
