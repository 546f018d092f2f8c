"""`init`: a working suite, drafted from a good page."""

import json
import os
import re
from collections import Counter
from pathlib import Path

from htmleval.artifact import Artifact, Page, Shape, from_path, from_text
from htmleval.artifact.decoding import read_bytes
from htmleval.errors import RESERVED_WORDS, UsageError
from htmleval.grading import Eval, grade
from htmleval.proof.audit import closing_rule
from htmleval.proof.cheats import cheats, cut_off
from htmleval.proof.damage import parts
from htmleval.proof.drafting import guard, suggestions
from htmleval.rules import Context, Setup, build_rule, evaluate
from htmleval.suite.validation import SCHEMA_PATH
from htmleval.verdict import SCHEMA_VERSION, Json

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
_PROMPT = 'Build a page headed "Stay in touch", with an email field labelled "Email" and a "Subscribe" <button>.'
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


def create(folder: Path, page_path: Path | None = None) -> list[Path]:
    """Write a new suite, or nothing at all if that would overwrite a file."""
    if page_path:
        artifact, content = from_path(page_path, _SHAPE), read_bytes(page_path, str(page_path))
        name, prompt = re.sub(r"[\W_]+", "-", page_path.stem.lower()).strip("-") or "page", _DRAFT_PROMPT
    else:
        artifact, content = from_text(_PAGE, _SHAPE, "newsletter.html", "newsletter.html"), _PAGE.encode()
        name, prompt = "newsletter", _PROMPT
    name += "-page" * (name in RESERVED_WORDS)
    page = artifact.documents[0] if artifact.documents else None
    if artifact.rejection or not isinstance(page, Page):
        raise UsageError(
            f"{artifact.name}: {artifact.rejection or 'this is not a page'}. Give --from a good HTML page."
        )
    reference, fixture = (
        f"reference/{name}{page_path.suffix if page_path else '.html'}",
        f"fixtures/{name}-cut-off.html",
    )
    entry = _draft(name, prompt, artifact, page) | {"referenceFile": reference, "fixtures": [fixture]}
    suite = {"$schema": "prompts.schema.json", "name": name, "schemaVersion": SCHEMA_VERSION, "rules": _LIBRARY}
    files = {
        "prompts.json": _as_json(suite | {"evals": [entry]}).encode(),
        "prompts.schema.json": SCHEMA_PATH.read_bytes(),
        "checklist.md": _CHECKLIST.encode(),
        reference: content,
        fixture: cut_off(page).artifact(_SHAPE).documents[0].source.raw.encode(),
    }
    if page_path and (folder / reference).resolve() == page_path.resolve():
        del files[reference]
    homes = dict.fromkeys((folder / file).parent for file in files)
    in_the_way = [*(home for home in homes if not home.is_dir()), *(folder / file for file in files)]
    if taken := [str(path) for path in in_the_way if os.path.lexists(path)]:
        raise UsageError(f"nothing was written, since init would overwrite {', '.join(taken)}. Name a new folder.")
    for file, data in files.items():
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / file, "xb") as target:
            target.write(data)
    return [folder / file for file in files]


def _draft(name: str, prompt: str, artifact: Artifact, page: Page) -> Json:
    def holds(spec: Json) -> bool:
        return evaluate(build_rule(spec, Setup(Path()), "1"), artifact, Context()).status == "pass"

    shared = [spec for spec in _LIBRARY if holds(spec)]
    guards = {json.dumps(spec): spec for element in parts(page.tree) if holds(spec := guard(page.tree, element))}
    own = [*guards.values(), *({"component": component} for component in _components(page))]
    for _ in range(20):  # a new rule gives the cheats a new string to stuff, so go round until none gets through
        rules = tuple(build_rule(spec, Setup(Path()), str(n)) for n, spec in enumerate([*shared, *own]))
        entry = Eval(name, prompt, rules, {"artifact": "html"}, {})
        attempts = (cheat.artifact(_SHAPE) for cheat in cheats(entry, page))
        accepted = next((attempt for attempt in attempts if not rules or grade(entry, attempt).passed), None)
        if accepted is None:
            rule_list = [*(spec["id"] for spec in shared), *_with_ids(own)]
            return {"id": name, "prompt": prompt, "artifact": "html", "rules": rule_list}
        if not (closer := closing_rule(suggestions(page), [artifact], accepted)):
            break
        own.append(closer)
    raise UsageError(f"{artifact.name}: too little is on this page to tell it from a cheat. Draft from a fuller one.")


def _components(page: Page) -> list[str]:
    """Custom elements, and the classes that share the page's commonest prefix: probably its design system."""
    names = [name for name in page.tree.names if re.fullmatch(r"[a-z]+-[\w-]+", name)]
    prefixes = Counter(name.partition("-")[0] for name in names).most_common(1)
    return [name for name in names if prefixes[0][1] > 1 and name.startswith(prefixes[0][0] + "-")][:_MOST_COMPONENTS]


def _with_ids(specs: list[Json]) -> list[Json]:
    seen: Counter[str] = Counter({str(spec["id"]): 1 for spec in _LIBRARY})
    named = []
    for spec in specs:
        gist = f"{re.split('[:[]', spec.get('selector', ''))[0]} " + " ".join(
            spec.get(key, "") for key in ("hasText", "hasName", "text", "component")
        )
        slug = "-".join(re.findall(r"\w+", gist.lower())[:5]) or "rule"
        seen[slug] += 1
        named.append({"id": slug + (f".{seen[slug]}" if seen[slug] > 1 else ""), **spec})
    return named


def _as_json(value: object, indent: str = "") -> str:
    """Indented, with each rule on one line."""
    inner = indent + "  "
    if isinstance(value, dict) and "rules" in value:
        members = [f"{inner}{json.dumps(key)}: {_as_json(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(members) + f"\n{indent}}}" + ("" if indent else "\n")
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _as_json(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False)
