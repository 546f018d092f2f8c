"""`init --kit`: a working suite for an installed design system, with a fixture for each kind of mistake."""

import json
import os
import re
from html import escape
from pathlib import Path
from typing import NamedTuple

from htmleval.artifact.decoding import read_text
from htmleval.authoring.writing import suite_files, write_new
from htmleval.errors import CheckError, RuleError, UsageError
from htmleval.kits.manifest import allowed_values, read_manifest
from htmleval.kits.node import installed
from htmleval.kits.survey import Survey, survey
from htmleval.kits.typescript import Compiler, Question
from htmleval.verdict import Json

_EVAL = "order-summary"
_PROMPT = 'With {kit}, build a {thing} headed "Your order", with a "Continue" {action}.'
_PAGE = """\
<!doctype html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <title>Order summary</title>
</head>
<body>
  <main>
    <h1>Your order</h1>
    {action}
  </main>
</body>
</html>
"""
_COMPONENT = """\
import {{ {name} }} from "{kit}";

export default function OrderSummary() {{
  return (
    <main>
      <h1>Your order</h1>
      <{name}>Continue</{name}>
    </main>
  );
}}
"""
_USUAL_COMPONENTS = ("Button", "Link", "Anchor", "Card", "Badge", "Alert", "Box", "Text")
_HINTS = {
    "real-api": "Use only the components, attributes and values that the design system has.",
    "real-names": "Use only the classes and custom properties that the design system has.",
    "tokens": "Use the design system's tokens, not values of your own.",
    "named-controls": "Give each one a label.",
    "complete": "Write the file out to its end.",
}


class _Starter(NamedTuple):
    action: str  # what the prompt calls it
    reference: str
    library: dict[str, Json]
    action_rules: list[Json]
    mistakes: dict[str, tuple[str, str, str]]  # by name: a part of the reference, what replaces it, the rule it breaks
    ending: str = "html"
    theme: str | None = None


def create(folder: Path, kit: str) -> list[Path]:
    """Write a new suite, or nothing at all."""
    package = installed(kit, folder)
    if package is None:
        raise UsageError(f"{kit} is not in a node_modules at {folder} or above. Run there: npm install {kit}")
    try:
        starter = _starter(kit, package, folder)
    except (CheckError, RuleError) as error:
        raise UsageError(f"nothing was written: {error}") from None
    is_page = starter.ending == "html"
    coloured = 'style="color: #e11d48"' if is_page else 'style={{ color: "#e11d48" }}'
    mistakes = {**starter.mistakes, "literal-colour": ("<h1", f"<h1 {coloured}", "tokens")}
    mistakes["unnamed-field"] = ("</h1>", "</h1><input />", "named-controls")
    mistakes["cut-off"] = (starter.reference[starter.reference.index("</main>") :], "", "complete")
    library = {"tokens": {"tokens": {"literalColors": False}}, **starter.library}
    library |= {"named-controls": {"named": "input, select, textarea, button, a[href]"}, "complete": {"complete": True}}
    files = {f"reference/{_EVAL}.{starter.ending}": starter.reference}
    fixtures = []
    for name, (right, wrong, rule) in mistakes.items():
        files[f"fixtures/{name}.{starter.ending}"] = starter.reference.replace(right, wrong, 1)
        fixtures.append({"file": f"fixtures/{name}.{starter.ending}", "breaks": [rule]})
    eval_ = {
        "id": _EVAL,
        "prompt": _PROMPT.format(kit=kit, thing="page" if is_page else "React component", action=starter.action),
        "rules": [*library, {"id": "heading", "selector": "h1", "hasText": "Your order"}, *starter.action_rules],
        "referenceFile": next(iter(files)),
        "fixtures": fixtures,
    }
    files |= {"theme.css": starter.theme} if starter.theme else {}
    files["checklist.md"] = "# Before you report the work as done\n\n" + "".join(
        f"- [ ] {_HINTS[name]} <!-- rule: {name} -->\n" for name in library
    )
    rules = [{"id": name, **rule, "hint": _HINTS[name]} for name, rule in library.items()]
    name = re.sub(r"[\W_]+", "-", kit).strip("-")
    return write_new(folder, suite_files(name, rules, eval_) | {file: text.encode() for file, text in files.items()})


def _starter(kit: str, package: Path, folder: Path) -> _Starter:
    found, home = survey(package), Path(os.path.relpath(package, folder.resolve())).as_posix()
    if found.manifest:
        return _for_elements(found, package, home)
    if found.is_react:
        return _for_react(found, kit, folder, home)
    if found.tailwind_theme:
        return _for_tailwind("" if kit == "tailwindcss" else f'@import "./{home}/{found.tailwind_theme}";\n')
    if found.prefixes and found.classes:
        return _for_classes(found, home)
    raise UsageError(
        f"{package} has no custom-elements manifest, React types, Tailwind 4 theme or CSS classes. "
        "Name the package that has the design system's built files."
    )


def _vocabulary(prefixes: list[str], sources: list[str], home: str) -> dict[str, Json]:
    return {"real-names": {"vocabulary": {"prefix": prefixes, "from": [f"{home}/{name}" for name in sources]}}}


def _for_elements(found: Survey, package: Path, home: str) -> _Starter:
    assert found.manifest
    manifest = read_manifest(read_text(package / found.manifest), found.manifest)
    current = [definition for definition in manifest.values() if definition.deprecation is None] or manifest.values()
    chosen = min(
        current, key=lambda one: (not one.tag.endswith("-button"), "" not in one.features["slot"], len(one.tag))
    )
    tag, prefix = chosen.tag, chosen.tag.partition("-")[0] + "-"
    mistakes = {
        "invented-attribute": (f"<{tag}", f'<{tag} made-up="yes"', "real-api"),
        "invented-class": ("<main", f'<main class="{prefix}made-up"', "real-names"),
    }
    opening = tag
    for name, feature in chosen.features["attribute"].items():
        if feature.deprecation is None and (allowed := allowed_values(feature.type)) and allowed.words:
            opening = f'{tag} {name}="{escape(allowed.words[0])}"'
            mistakes["invented-value"] = (opening, f'{tag} {name}="made-up"', "real-api")
            break
    library = {"real-api": {"api": {"from": f"{home}/{found.manifest}"}}}
    library |= _vocabulary([prefix], [found.manifest, *found.sources], home)
    rules: list[Json] = [{"id": "action", "selector": tag, "hasText": "Continue"}]
    return _Starter(f"<{tag}>", _PAGE.format(action=f"<{opening}>Continue</{tag}>"), library, rules, mistakes)


def _for_react(found: Survey, kit: str, folder: Path, home: str) -> _Starter:
    answers = Compiler((kit,), folder).answers(Question(kit, "", name) for name in _USUAL_COMPONENTS)
    name = next((question.export for question, faults in answers.items() if not faults), None)
    if name is None:
        rule = json.dumps({"api": {"package": kit}})
        raise UsageError(
            f"{kit} exports none of {', '.join(_USUAL_COMPONENTS)}. Run init without --kit, and add {rule}."
        )
    library: dict[str, Json] = {"real-api": {"api": {"package": kit}}}
    mistakes = {
        "invented-import": (f"{{ {name} }}", f"{{ {name}, MadeUp }}", "real-api"),
        "invented-prop": (f"<{name}>", f'<{name} madeUp="yes">', "real-api"),
        "own-component": (f'from "{kit}"', 'from "./own"', "from-the-kit"),
    }
    if found.variables:
        library |= _vocabulary(found.prefixes, found.sources, home)
        mistakes["invented-token"] = ("<main", '<main style={{ gap: "var(--made-up)" }}', "real-names")
    rules = [{"id": "from-the-kit", "component": name, "from": kit}, {"id": "action", "text": "Continue"}]
    return _Starter(name, _COMPONENT.format(kit=kit, name=name), library, rules, mistakes, "tsx")


def _for_tailwind(own_theme: str) -> _Starter:
    library: dict[str, Json] = {
        "real-names": {"vocabulary": {"tailwind": "theme.css"}},
        "tokens": {"tokens": {"literalColors": False, "arbitraryValues": False}},
    }
    mistakes = {
        "invented-class": ("inline-flex", "flex-middle", "real-names"),
        "arbitrary-value": ("inline-flex", "w-[137px]", "tokens"),
    }
    # These two classes are real under any theme.
    page = _PAGE.format(action='<button class="inline-flex items-center">Continue</button>')
    rules: list[Json] = [{"id": "action", "selector": "button[class]", "hasText": "Continue"}]
    return _Starter("<button>", page, library, rules, mistakes, theme=f'@import "tailwindcss";\n{own_theme}')


def _for_classes(found: Survey, home: str) -> _Starter:
    prefixes = found.prefixes
    buttons = [name for name in found.classes if re.search(r"(?:^|-)(?:button|btn)$", name)]
    name = min(buttons or found.classes, key=lambda name: (len(name), name))
    mistakes = {"invented-class": (f'"{name}"', f'"{name} {prefixes[0]}made-up"', "real-names")}
    page = _PAGE.format(action=f'<button class="{name}">Continue</button>')
    rules: list[Json] = [{"id": "action", "selector": f"button.{name}", "hasText": "Continue"}]
    return _Starter(f'<button class="{name}">', page, _vocabulary(prefixes, found.sources, home), rules, mistakes)
