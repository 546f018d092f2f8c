"""`init`: a working suite, either a sample or one that is drafted from a good page."""

import json
import re
from collections import Counter
from pathlib import Path

from htmleval.artifact import Artifact, Document, Page, Shape, from_path, from_text
from htmleval.artifact.decoding import read_bytes
from htmleval.audit.cheats import cheats, cut_off
from htmleval.audit.closing import closing_rule
from htmleval.audit.damage import parts
from htmleval.audit.drafting import guard, suggestions
from htmleval.authoring.writing import suite_files, write_new
from htmleval.errors import RESERVED_WORDS, RuleError, UsageError
from htmleval.grading.eval import Eval
from htmleval.grading.grade import grade
from htmleval.rules import Context, Setup, build_rule, evaluate, lone_rule
from htmleval.verdict import Json

_PAGE = """\
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <title>Newsletter</title>
</head>
<body>
  <main>
    <h1>Stay in touch</h1>
    <form method="post">
      <label for="email">Email</label>
      <input id="email" name="email" type="email" required>
      <button>Subscribe</button>
    </form>
  </main>
</body>
</html>
"""
_EMAIL = {"role": "textbox", "hasName": "Email"}
_SUBSCRIBE = {"role": "button", "hasName": "Subscribe"}
# Newcomers copy it, so each rule checks something that the prompt asks for, and its audit finds nothing.
_SAMPLE_EVAL: Json = {
    "id": "newsletter",
    "prompt": (
        'Build a page headed "Stay in touch". Its form has an email field with the <label> "Email" and the name '
        '"email", and a "Subscribe" button.'
    ),
    "artifact": "html",
    "rules": [
        "complete",
        "named-controls",
        {"id": "heading", "role": "heading", "hasName": "Stay in touch"},
        {"id": "email", "selector": "input[type=email][name=email]", "hasLabel": "Email"},
        {"id": "subscribe", **_SUBSCRIBE, "within": "form"},
        {
            "id": "works",
            "description": "A visitor can see the page and subscribe. Only a browser can check this.",
            "steps": [
                {"expect": {"role": "heading", "hasName": "Stay in touch"}, "visible": True},
                {"expect": "label", "hasText": "Email", "visible": True},
                {"fill": _EMAIL, "value": "ada@example.com"},
                {"click": _SUBSCRIBE, "submits": {"email": "ada@example.com"}},
            ],
        },
    ],
}
_DRAFT_PROMPT = "TODO: ask for this as a user would, quoting each label that a rule needs."
_LIBRARY: list[Json] = [
    {"id": "complete", "complete": True, "hint": "Write the file out to its end."},
    {"id": "named-controls", "named": "input, select, textarea, button, a[href]", "hint": "Give each one a label."},
]
_CHECKLIST = """\
# Before you report the work as done

- [ ] The file is whole. <!-- rule: complete -->
- [ ] Every field, button and link has an accessible name. <!-- rule: named-controls -->
- [ ] Everything that was asked for is there.
"""
_SHAPE = Shape(wants_page=True)
_MOST_COMPONENTS = 12
_MOST_ROUNDS = 20


def create(folder: Path, page_path: Path | None = None) -> list[Path]:
    """Write a new suite, or nothing at all if that would overwrite a file."""
    return write_new(folder, _drafted_files(page_path, folder) if page_path else _sample_files())


def _sample_files() -> dict[str, bytes]:
    page = from_text(_PAGE, _SHAPE, "page.html", "page.html").documents[0]
    return _files(_SAMPLE_EVAL, page, _PAGE.encode(), ".html")


def _drafted_files(path: Path, folder: Path) -> dict[str, bytes]:
    artifact = from_path(path, _SHAPE)
    page = artifact.documents[0] if artifact.documents else None
    if artifact.rejection or not isinstance(page, Page):
        raise UsageError(
            f"{artifact.name}: {artifact.rejection or 'this is not a page'}. Give --from a good HTML page."
        )
    name = re.sub(r"[\W_]+", "-", path.stem.lower()).strip("-") or "page"
    if name in RESERVED_WORDS:
        name += "-page"
    files = _files(_draft(name, artifact, page), page, read_bytes(path, str(path)), path.suffix)
    reference = f"reference/{name}{path.suffix}"
    if (folder / reference).resolve() == path.resolve():  # it is in its place already
        del files[reference]
    return files


def _files(eval_: Json, page: Document, content: bytes, suffix: str) -> dict[str, bytes]:
    """The suite, with the page as its reference and half of the page as its fixture."""
    name = eval_["id"]
    reference, fixture = f"reference/{name}{suffix}", f"fixtures/{name}-cut-off.html"
    return {
        **suite_files(name, _LIBRARY, eval_ | {"referenceFile": reference, "fixtures": [fixture]}),
        "checklist.md": _CHECKLIST.encode(),
        reference: content,
        fixture: cut_off(page).artifact(_SHAPE).documents[0].source.raw.encode(),
    }


def _draft(name: str, artifact: Artifact, page: Page) -> Json:
    shared = [spec for spec in _LIBRARY if _status(spec, artifact) == "pass"]
    guards = {
        json.dumps(spec): spec
        for element in parts(page.tree)
        if _status(spec := guard(page.tree, element), artifact) == "pass"
    }
    own = [*guards.values(), *({"component": component} for component in _components(page))]
    for _ in range(_MOST_ROUNDS):  # a new rule gives the cheats a new string to stuff, so they are tried again
        rules = tuple(build_rule(spec, Setup(Path()), str(n)) for n, spec in enumerate([*shared, *own]))
        eval_ = Eval.of(name, rules).with_options(prompt=_DRAFT_PROMPT, artifact="html")
        attempts = (cheat.artifact(_SHAPE) for cheat in cheats(eval_, page))
        accepted = next((attempt for attempt in attempts if not rules or grade(eval_, attempt).passed), None)
        if accepted is None:
            rule_list = [*(spec["id"] for spec in shared), *_with_ids(own)]
            return {"id": name, "prompt": _DRAFT_PROMPT, "artifact": "html", "rules": rule_list}
        closer = closing_rule(suggestions(page), eval_, Setup(Path()), [artifact], accepted, may_browse=False)
        if closer is None:
            break
        own.append(closer)
    raise UsageError(f"{artifact.name}: too little is on this page to tell it from a cheat. Draft from a fuller one.")


def _status(spec: Json, artifact: Artifact) -> str:
    try:
        return evaluate(lone_rule(spec), artifact, Context()).status
    except RuleError:
        return "error"


def _components(page: Page) -> list[str]:
    """The tags and classes that share the page's commonest prefix: probably its design system."""
    names = [name for name in page.tree.names if re.fullmatch(r"[a-z]+-[\w-]+", name)]
    prefixes = Counter(name.partition("-")[0] for name in names)
    if max(prefixes.values(), default=0) < 2:
        return []
    [(commonest, _)] = prefixes.most_common(1)
    return [name for name in names if name.startswith(f"{commonest}-")][:_MOST_COMPONENTS]


def _with_ids(specs: list[Json]) -> list[Json]:
    seen: Counter[str] = Counter({str(spec["id"]): 1 for spec in _LIBRARY})
    named = []
    for spec in specs:
        tag = re.split(r"[:\[]", spec.get("selector", ""))[0]
        words = " ".join([tag, *(spec.get(key, "") for key in ("role", "hasText", "hasName", "text", "component"))])
        slug = "-".join(re.findall(r"\w+", words.lower())[:5]) or "rule"
        seen[slug] += 1
        named.append({"id": slug + (f".{seen[slug]}" if seen[slug] > 1 else ""), **spec})
    return named
