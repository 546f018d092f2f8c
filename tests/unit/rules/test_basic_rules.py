import pytest

SHADOW = '<x-a><template shadowrootmode="open"><b class="in">Inside</b>{}</template>Light</x-a>'


@pytest.mark.parametrize(
    ("rule", "page", "status"),
    [
        ({"component": "tr"}, "<tr><td>a</td></tr>", "pass"),
        ({"component": "table"}, "<tr><td>a</td></tr>", "fail"),
        ({"component": "md:w-1/2"}, '<p class="a md:w-1/2">', "pass"),
        ({"component": "a b"}, '<p class="b c a">', "pass"),
        ({"component": "kit"}, '<p class="KIT">', "fail"),
        ({"component": "kit"}, '<noscript><p class="kit"></p></noscript>', "fail"),
        ({"component": "kit"}, '<textarea><p class="kit"></textarea>', "fail"),
        ({"component": "kit"}, '<template><template><p class="kit"></template></template>', "fail"),
        ({"named": "button"}, SHADOW.format("<button><slot></slot></button>"), "pass"),
        ({"component": "in"}, SHADOW.format(""), "pass"),
        ({"attribute": 'viewBox="0 0 1 1"'}, '<svg viewbox="0 0 1 1"></svg>', "pass"),
        ({"attribute": 'href="?a&amp;b"'}, "<a href='?a&b'>", "pass"),
        ({"attribute": 'alt=""'}, "<img alt>", "pass"),
        ({"attribute": 'alt=""'}, "<img alt=x>", "fail"),
        ({"attribute": 'type="email" required'}, "<input required type=email>", "pass"),
        ({"attribute": 'type="email" required'}, "<input required><input type=email>", "fail"),
        ({"attribute": 'alt = ""'}, "<img alt=x>", "fail"),
        ({"attribute": "aria-label="}, "<a aria-label=x>", "pass"),
        ({"attribute": "status"}, '<p role="log status">', "pass"),
        ({"text": "Inside"}, SHADOW.format(""), "pass"),
        ({"text": "Light"}, SHADOW.format(""), "fail"),
        ({"text": "Light"}, SHADOW.format("<slot></slot>"), "pass"),
        ({"text": "Sign in"}, "<input type=submit value='Sign in'>", "pass"),
        ({"text": "Sign in"}, "<input value='Sign in'>", "fail"),
        ({"text": "Sign in"}, "<input type=hidden title='Sign in'>", "fail"),
        ({"text": "Sign in"}, "Sign<br>in", "pass"),
        ({"text": "Signin"}, "<p>Sign</p><p>in</p>", "fail"),
        ({"text": "Sign in"}, "Sign <i title=x>in</i>", "pass"),
        ({"text": "Sign in"}, "<img alt=Sign><img alt=in>", "fail"),
        ({"text": "Sign in"}, "<details><dialog>Sign in", "pass"),
        ({"text": "a"}, '<p style="DISPLAY : n\\6f ne !important; display: block">a', "fail"),
        ({"text": "a"}, '<p style="display: none; display: block">a', "pass"),
        ({"text": "a"}, '<p style="/* display: none */">a', "pass"),
        ({"text": "a", "includeHidden": True}, "<p hidden>a", "pass"),
        ({"text": "STRASSE", "ignoreCase": True}, "Straße", "pass"),
        ({"pattern": "Hello"}, "hello", "fail"),
        ({"pattern": "Hello", "flags": "i"}, "hello", "pass"),
        ({"pattern": "<form"}, "<p>&lt;form&gt;", "fail"),
        ({"pattern": "&nbsp;"}, "a&nbsp;b", "pass"),
        ({"forbidden": "nbsp"}, "a&nbsp;b", "pass"),
        ({"forbidden": "tailwind"}, "<p>&tailwind;", "fail"),
        ({"forbidden": "bad"}, '<script>"<!--"</script><p class=bad><script>"-->"</script>', "fail"),
        ({"forbidden": "bad"}, '<p title="<!--" class=bad id="-->">', "fail"),
        ({"forbidden": "bad"}, "<textarea><!--</textarea><p class=bad><!-- -->", "fail"),
        ({"forbidden": "bad"}, "<noscript><!--</noscript><p class=bad><!-- -->", "fail"),
        ({"forbidden": "bad"}, "<p>a<noscript><!-- bad --></noscript>", "pass"),
        ({"forbidden": "bad"}, '<p style="/* bad */" onclick="go() // bad">a', "pass"),
        ({"forbidden": "bad"}, "<style>a{background:url(/*)} .bad{} /**/</style>", "fail"),
        ({"forbidden": "bad"}, "<script>x = /[/*]/; bad(); /* */</script>", "fail"),
        ({"forbidden": "bad"}, "<script>x = `//${bad()}`</script>", "fail"),
        ({"forbidden": "bad"}, "<script>x = `${a /* bad */}`; y = a / 2 // bad\n</script>", "pass"),
        ({"forbidden": "import React"}, "<script>import/**/React from 'r'</script>", "fail"),
        ({"forbidden": "display: flex"}, "<template><p style='display:/**/flex'></template>", "fail"),
        ({"forbidden": "a: hover"}, "<style>a:hover{color:red}</style>", "pass"),
        ({"forbidden": "!important"}, "<style>a{color:red ! important}</style>", "fail"),
        ({"forbidden": "#[0-9a-f]{6}", "in": "css"}, "<a href='#facade'>#123456</a>", "pass"),
        ({"forbidden": "color: red", "in": "css"}, "<a style='color:red'>", "fail"),
        ({"forbidden": "alert", "in": "js"}, "<p role=alert>", "pass"),
        ({"forbidden": "alert", "in": "js"}, "<p onclick='&#97;lert()'>", "fail"),
        ({"forbidden": "alert", "in": "text"}, "<p role=alert>", "pass"),
        ({"forbidden": "todo\\r\\n", "in": "raw"}, "<p><!-- todo\r\n-->", "fail"),
        ({"forbidden": "x"}, " \n\u200b", "fail"),
    ],
)
def test_page(graded, rule, page, status):
    assert graded(rule, page).status == status


@pytest.mark.parametrize(
    ("rule", "reply", "status"),
    [
        ({"component": "b"}, "1. Use this:\n   ```HTML title=x\n   <b>a</b>\n   ```", "pass"),
        ({"attribute": 'id="a"'}, "> ```html\n> <b\n> id=a>a</b>\n> ```", "pass"),
        ({"component": "b"}, "<think>no</think>```html\n<b>a</b>\n```", "pass"),
        ({"component": "b"}, "<think>\n```html\n<b>a</b>\n```", "fail"),
        ({"component": "b"}, "```html\n<b>a</b><script>'</think>'</script>\n```", "pass"),
        ({"component": "b"}, "<b>a</b><script>'</think>'</script>", "pass"),
        ({"component": "b"}, "<!--\n```html\n<b>a</b>\n```\n-->", "fail"),
        ({"component": "b"}, "<pre>\n```html\n<i>a</i>\n```\n</pre><b>a</b>", "pass"),
        ({"component": "dialog"}, "Use a <dialog> or `<dialog open></dialog>`.", "fail"),
        ({"component": "card"}, 'Sorry, I cannot write <div class="card"> for you.', "fail"),
        ({"attribute": "required"}, "Here: <input type=email required>", "pass"),
        ({"all": [{"component": "b"}, {"forbidden": "flex"}]}, "```html\n<b>a</b>```\nNo flex used", "pass"),
        ({"component": "form"}, "Sure: <form></form>\nDone.", "pass"),
        ({"component": "b"}, "```jsx\n<b>a</b>\n```", "pass"),
        ({"forbidden": "rm -rf", "in": "code"}, "Never run `rm -rf`.\n```sh\nls # not rm -rf\n```", "pass"),
        ({"forbidden": "rm -rf", "in": "code"}, "```sh\nrm -rf x\n```", "fail"),
        ({"forbidden": "display: flex"}, "Try:\n```css\na{display:flex}\n```", "fail"),
        ({"forbidden": 'role="dialog"'}, "Use <div role=dialog> here", "fail"),
        ({"forbidden": "<p>"}, "Plain words with <b>bold</b> in them.", "pass"),
        ({"forbidden": "bad"}, "Fine.\n\n[//]: # (bad)", "pass"),
        ({"forbidden": "bad"}, "[Fine][1].\n\n[1]: /bad", "fail"),
        ({"forbidden": "bad"}, "a\n\n    <!-- bad -->", "fail"),
        ({"text": "kept"}, "kept `</think>` too", "pass"),
        ({"text": "Answer here"}, "<think>a long, long thought</think>**Answer** here", "pass"),
        ({"text": "secret"}, "<div>\n\n    <script>secret</script>\n</div>", "fail"),
        ({"forbidden": "x"}, "<think>only a thought</think>", "fail"),
    ],
)
def test_reply(graded, rule, reply, status):
    assert graded(rule, reply, None).status == status


def test_chatter_around_bare_markup_is_not_the_page(graded):
    reply = "No tailwind here:\n<form>\n<p>a</p>\n</form>\nAnd no tailwind there."
    assert graded({"forbidden": "tailwind"}, reply, None, artifact="html").passed


def test_only_the_last_fence_when_asked(graded):
    reply = "```html\n<b>old</b>\n```\n```html\n<i>new</i>\n```"
    assert graded({"component": "b"}, reply, "a.md").passed
    assert not graded({"component": "b"}, reply, "a.md", fences="last").passed


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_evidence_counts_in_the_users_file(graded, newline):
    reply = newline.join(["Here 😀", "", "  ```html", "  <p>😀<a", "     style='z-index:5'>", "  ```"])
    (place,) = graded({"forbidden": "z-index: 5"}, reply, "a.md", artifact="html").rules[0].evidence
    assert (place.line, place.column, place.excerpt) == (5, 13, "style='z-index:5'>")


@pytest.mark.parametrize("page", ['<b>a</b><a href="x', "<b>a</b><!-- x", "<b>a</b><style>a{", "<tr><td><b>a</b><td x"])
def test_a_cut_off_file_gets_a_note(graded, page):
    verdict = graded({"component": "b"}, page)
    assert verdict.passed
    assert "cut off" in verdict.notes[0]


def test_a_runaway_pattern_is_an_error(graded):
    verdict = graded({"forbidden": "^(a|aa)+$"}, "a" * 60 + "!", "a.txt")
    assert (verdict.status, verdict.passed) == ("error", False)
    assert "time limit" in verdict.rules[0].message


@pytest.mark.parametrize("language", ["html", "jsx", "vue"])
@pytest.mark.parametrize(("fences", "status"), [("all", "pass"), ("none", "fail")])
def test_with_no_fences_element_rules_read_only_the_markdown(graded, language, fences, status):
    code = {"html": "<h2>Hi</h2>", "jsx": "const A = () => <h2>Hi</h2>;", "vue": "<template><h2>Hi</h2></template>"}
    reply = f"Here it is.\n\n```{language}\n{code[language]}\n```\n"
    assert graded({"selector": "h2"}, reply, "a.md", artifact="prose", fences=fences).status == status
