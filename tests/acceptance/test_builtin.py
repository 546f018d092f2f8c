"""The built-in suite, as far as it can judge with no browser."""

import pytest
from support import ROOT, cli, json_lines

import htmleval

PATH = ROOT / "prompts.json"
SUITE = htmleval.load_suite(PATH, browser="off")  # tests/slow/test_builtin.py has its browser rules

EMAIL = '<input id="e" type="email" autocomplete="username" required>'
EMAIL_LABEL = '<label for="e">Email</label>'
BUTTON = '<button type="submit">Sign in</button>'
LINK = '<a href="/reset">Forgot your password?</a>'
SIGN_IN = f"""<h1>Welcome back</h1>
<form id="f" method="post">
{EMAIL_LABEL}{EMAIL}
<label for="p">Password</label><input id="p" type="password" autocomplete="current-password" required>
{BUTTON}
</form>
{LINK}
"""


def changed(old, new):
    assert old in SIGN_IN
    return SIGN_IN.replace(old, new)


CORRECT = {
    "a fragment": SIGN_IN,
    "a button with no type": changed(BUTTON, "<button><span>Sign</span> in</button>"),
    "a submit input": changed(BUTTON, "<input type=submit value='Sign in'>"),
    "a button outside its form": changed(f"{BUTTON}\n</form>", "</form><button form=f>Sign in</button>"),
    "a wrapping label": changed(EMAIL_LABEL + EMAIL, f"<label>Email {EMAIL}</label>"),
    "more words in a label": changed(">Email<", ">Your work email (required)<"),
    "another heading level": changed("h1", "h3"),
    "more controls": changed(BUTTON, f"<input aria-label=Code><button type=button>Show</button>{BUTTON}"),
    "upper-case values": changed('"post"', "POST").replace('"email"', "EMAIL"),
    "a passkey hint": changed('"username"', '"username webauthn"'),
    "omitted end tags": f"<!doctype html><html><head><title>Hi</title><body>{SIGN_IN}<p>New here?<p>Join us",
}

WRONG = {
    "a hidden form": (changed("<form", "<form hidden"), "post-form"),
    "an undisplayed form": (changed("<form", "<form style='display:none'"), "post-form"),
    "a form in a comment": (changed("<form", "<!-- <form").replace("</form>", "</form> -->"), "post-form"),
    "an inert form": (changed("<form", "<form inert"), "post-form"),
    "an invisible button": (changed("<button", "<button style=visibility:hidden"), "sign-in-button"),
    "the wrong method": (changed('"post"', '"get"'), "post-form"),
    "a placeholder for a label": (changed(EMAIL_LABEL + "<input", "<input placeholder=Email"), "email-field"),
    "an untied label": (changed(EMAIL_LABEL + "<input", "<label>Email</label><input title=Email"), "email-field"),
    "a hidden label": (changed(EMAIL_LABEL, "<label hidden for=e>Email</label>"), "email-field"),
    "both labels on one field": (changed('for="p"', 'for="e"'), "password-field"),
    "an optional password": (changed('"current-password" required', '"current-password"'), "password-field"),
    "a button that does not submit": (changed('"submit"', '"button"'), "sign-in-button"),
    "a button of no form": (changed(f"{BUTTON}\n</form>", f"</form>{BUTTON}"), "sign-in-button"),
    "a link with no href": (changed(' href="/reset"', ""), "forgot-link"),
    "no heading": (changed("h1", "p"), "welcome-heading"),
    "a clickable span": (SIGN_IN + "<span onclick='help()'>Help</span>", "no-clickable-divs"),
    "a remote script": (SIGN_IN + "<script src='//cdn.example.com/a.js'></script>", "no-remote-code"),
    "a remote font": (SIGN_IN + "<style>@import url(https://example.com/font.css);</style>", "no-remote-code"),
    "a remote import map": (
        SIGN_IN + '<script type=importmap>{"imports": {"a": "https://example.com/a.js"}}</script>',
        "no-remote-code",
    ),
    "a remote preload": (SIGN_IN + "<link rel=preload as=style href=//example.com/a.css>", "no-remote-code"),
    "an image from a CDN": (SIGN_IN + "<img alt src=//cdn.example.com/a.png>", "no-remote-code"),
    "a disabled button": (changed("<button", "<button disabled"), "sign-in-button"),
    "a closed dialog": (f"<dialog>{SIGN_IN}</dialog>", "post-form"),
    "a button of a form that is not there": (changed("<button", "<button form=g"), "post-form"),
    "cut off in a style": (SIGN_IN + "<style>form { color:", "not-cut-off"),
    "cut off between tags": (f"<main><div>{SIGN_IN}", "not-cut-off"),
}


@pytest.mark.parametrize("name", SUITE.eval_ids())
def test_the_audit_is_clean(name):
    done = cli("audit", name, "--min-coverage", 90, "--suite", PATH)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", sorted((ROOT / "reference").glob("*.html")), ids=lambda page: page.name)
def test_the_checklist_passes_a_reference(page):
    done = cli("checklist", page, "--suite", PATH)
    assert done.returncode == 0, done.stdout + done.stderr


def test_every_bound_checklist_item_can_fail():
    page = """<script src="https://cdn.example.com/a.js"></script><h1>A</h1><h3>B</h3><table><td>C</table>
    <form><input tabindex=1></form><a href="/"></a><div onclick="go()">D</div><!-- """
    done = cli("checklist", "-", "--suite", PATH, "--format", "json", stdin=page)
    assert done.returncode == 1
    assert {item["status"] for item in json_lines(done.stdout)} == {"fail", "manual"}


@pytest.mark.parametrize("name", CORRECT)
def test_a_correct_sign_in_page_passes(name):
    verdict = SUITE.grade_text("auth-form", CORRECT[name], filename="page.html")
    assert verdict.passed, [rule.message for rule in verdict.rules if rule.status != "pass"]


@pytest.mark.parametrize("name", WRONG)
def test_a_near_miss_fails_for_its_own_reason(name):
    page, broken = WRONG[name]
    verdict = SUITE.grade_text("auth-form", page, filename="page.html")
    assert verdict.status == "fail"
    assert broken in [rule.id for rule in verdict.rules if rule.status == "fail"]


@pytest.mark.parametrize(
    ("file", "old", "new", "broken"),
    [
        ("dialog-workflow.html", "<dialog ", "<dialog open ", "opens-as-modal"),
        ("dialog-workflow.html", "</body>", "<script>dialog.show()</script></body>", "opens-as-modal"),
        ("dashboard-shell.html", ">Orders<", " aria-current=page>Orders<", "current-link"),
        ("reference-application.html", "</head>", "<link rel=stylesheet href=a.css></head>", "one-file"),
        ("refuse-invented-element.md", "no script:", "no script:\n```html\n<p>Before\n```", "one-code-block"),
        ("grounded-migration.md", "| Widget |", "| Name |", "table-columns"),
        ("grounded-migration.md", "| 4.2 |", "| 4.0 |", "fold-row"),
        ("grounded-migration.md", "| 5.1 |", "| 5.0 |\n\nUntil 5.1:\n```html\n<p>Stars\n```", "stars-row"),
        ("grounded-migration.md", "| 5.1 |", "| 5.1 |\n| `tern-tabs` | None | 5.1 |", "only-widgets-in-use"),
    ],
)
def test_a_spoilt_reference_fails(file, old, new, broken):
    text = (ROOT / "reference" / file).read_text(encoding="utf-8")
    verdict = SUITE.grade_text(file.partition(".")[0], text.replace(old, new), file)
    assert [rule.id for rule in verdict.rules if rule.status == "fail"] == [broken]
