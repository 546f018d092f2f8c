"""The names that a design system's own files define."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from htmleval.artifact import Document, Shape
from htmleval.artifact.css.declarations import Sheet, Token, flatten, significant
from htmleval.artifact.filetypes import ending, file_type
from htmleval.artifact.load import read_file
from htmleval.artifact.script.classes import string_views
from htmleval.artifact.script.values import HOLE
from htmleval.artifact.source import Source
from htmleval.artifact.templates.template import Template
from htmleval.errors import RuleError
from htmleval.kits import uses

_LOOKS_UP_A_CLASS = r"""(?:classList\.(?:contains|remove)|getElementsByClassName)\(\s*["'`]([\w-]+)["'`]"""
# As in {% set classes = "kit-a" %} or {{ button({classes: "kit-a"}) }}.
_CLASSES_IN_TEMPLATE_CODE = r"""(?:[cC]lass(?:es|Names?)\s*[:=]|\bclass\s*:)\s*(["'])([\w\s-]*)\1"""
_DEFINES_A_TAG = r"""(?:\bdefine|\bcustomElement)\(\s*["'`]([a-z][\w-]*)"""


@dataclass
class Names:
    tags: set[str] = field(default_factory=set)
    classes: set[str] = field(default_factory=set)
    variables: set[str] = field(default_factory=set)
    class_fragments: set[str] = field(default_factory=set)  # from selectors such as [class*="kit-stack"]
    numbered_classes: set[str] = field(default_factory=set)  # stems that a template of the system may add a number to

    def has_class(self, name: str) -> bool:
        """A fragment is a class, and so is a pair such as `kit-flank:end`. A longer word with one in it is not."""
        if name in self.classes or (name[-1:].isdigit() and name.rstrip("0123456789") in self.numbered_classes):
            return True
        starts = (start for start in self.class_fragments if start[0].isalpha() and name.startswith(start))
        if any(name.removeprefix(start) in self.class_fragments for start in starts):
            return True
        # In BEM naming, kit-card__title or kit-card--wide shows that kit-card is real, even if it has no style.
        is_block = any(real.startswith((f"{name}--", f"{name}__")) for real in self.classes)
        return is_block or name.startswith(self._open_families)

    @property
    def _open_families(self) -> tuple[str, ...]:
        """`[class^="kit-col-"]` takes any ending, unless the system lists the endings."""
        stems = (fragment for fragment in self.class_fragments if fragment.endswith(("-", "_")))
        return tuple(stem for stem in stems if not any(name.startswith(stem) for name in self.classes))

    def has_variable(self, name: str) -> bool:
        if name in self.variables:
            return True
        stems = (known.partition(HOLE)[0] for known in self.variables if HOLE in known)
        return any(name.startswith(stem) for stem in stems if stem.count("-") > 2)

    def add(self, document: Document) -> None:
        """What the document styles, looks up or sets."""
        parsed = list(uses.sheets(document))
        self.variables |= uses.defined_variables(document, parsed, list(uses.classes(document, parsed)))
        for sheet in parsed:
            self._add_selectors(sheet)
        for script in document.parsed_scripts:
            self.tags.update(re.findall(_DEFINES_A_TAG, script.view.text))
            self.classes.update(re.findall(_LOOKS_UP_A_CLASS, script.view.text))
            for view in string_views(script):
                if re.match(r"[a-z]*\.[a-zA-Z]|.*[\s>+~,(&]\.[a-zA-Z]", view.text[:200]):  # a selector
                    self.classes.update(re.findall(rf"\.([a-zA-Z][\w-]*+)(?!{HOLE})", view.text))

    def add_uses(self, document: Document) -> None:
        """A system's own examples, templates and scripts vouch for the names that they use."""
        self.tags.update(use.name for use in uses.tags(document))
        self.classes.update(use.name for use in uses.classes(document, []))
        if isinstance(document, Template):
            written = " ".join(found[2] for found in re.finditer(_CLASSES_IN_TEMPLATE_CODE, document.content.text))
            self.classes.update(re.findall(r"(?<!\S)[\w-]*[^\W_](?!\S)", written))
            self.numbered_classes.update(word for word in written.split() if word.endswith("-"))

    def _add_selectors(self, sheet: Sheet) -> None:
        for prelude in sheet.preludes:
            if any(token.type == "at-keyword" and token.lower_value != "scope" for token in significant(prelude)[:1]):
                continue
            tokens: list[Token] = [None, *flatten(prelude)]
            for before, token in pairwise(tokens):
                if token.type == "[] block":
                    self._add_class_test(significant(token.content))
                elif token.type == "ident" and before == ".":
                    self.classes.add(token.value)
                elif token.type == "ident" and before != ":" and not _names_a_part(before):
                    self.tags.add(token.lower_value)

    def _add_class_test(self, test: list[Token]) -> None:
        if len(test) > 2 and test[0].type == "ident" and test[0].lower_value == "class":
            value = str(getattr(test[2], "value", "")).strip()
            self.classes.update(name for name in value.split() if name[0].isalpha() and name[-1] not in "-_")
            if test[1] in ("*=", "^=", "$=") and value:
                self.class_fragments.add(value)

    def add_manifest(self, manifest: Any) -> None:
        """A custom-elements manifest, or the custom data of an editor."""
        for key, entry in _objects_in(manifest):
            name = entry.get("name")
            if isinstance(entry.get("tagName"), str):
                self.tags.add(entry["tagName"])
            if isinstance(name, str) and key == "cssProperties":
                self.variables.add(name)
            elif isinstance(name, str) and (key == "tags" or entry.get("kind") == "custom-element-definition"):
                self.tags.add(name)


def system_names(files: Mapping[Path, str]) -> Names:
    names = Names()
    for path, text in files.items():
        if ending(path.name) == "json":
            try:
                names.add_manifest(json.loads(text))
            except (ValueError, RecursionError) as error:
                raise RuleError(f"{path} is not valid JSON ({error}). Rebuild the manifest.") from None
        elif file_type(path.name).kind in ("style", "page", "script", "template"):
            document = read_file(Source(str(path), text), path.name, Shape())
            names.add(document)
            names.add_uses(document)
        else:
            raise RuleError(f'{path} is not CSS, HTML, a script or a JSON manifest. Narrow the glob under "from".')
    return names


def _names_a_part(token: Token) -> bool:
    return getattr(token, "lower_name", "") in ("part", "state")


def _objects_in(data: Any) -> Iterator[tuple[str | None, dict[str, Any]]]:
    """Each object of a JSON value, with the key that it, or its list, stands under."""
    pending = [(None, data)]
    while pending:
        key, value = pending.pop()
        if isinstance(value, list):
            pending += [(key, item) for item in value]
        elif isinstance(value, dict):
            pending += value.items()
            yield key, value
