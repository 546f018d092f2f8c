"""The names that the script of a Vue, Svelte or Astro file gives its template."""

import re
from collections.abc import Iterator
from functools import cached_property

from htmleval.artifact.comments import without_comments
from htmleval.artifact.script.script import Script, Term
from htmleval.artifact.source import View
from htmleval.artifact.templates.grammar import BRACED, OPAQUE, VUE, attributes_of, value_span

_SCRIPT = r"""(?s)<script(?P<attributes>(?:"[^"]*"|'[^']*'|[^>"'])*)>(?P<code>.*)</script\s*>"""
_FENCE = r"(?m)^\s*---$"
_VUE_DECLARES = r"v-for|v-slot.*|#.*|slot-scope"
_SVELTE_DECLARES = r"(?s)\{(?:#each\b.*?(?:\bas\b|,)|#await\b.*?\b(?:then|catch)|:then|:catch|#snippet|@const)(.*)"


class Scope:
    """Nothing is parsed until a name is looked up."""

    def __init__(self, template: View, language: str, front_matter: View) -> None:
        self.template, self.language, self.front_matter = template, language, front_matter

    def declaration(self, name: str) -> Term | None:
        """None too if a loop or a slot anywhere in the template has a variable of that name."""
        found = (Term(script, declared) for script in self.scripts if (declared := script.top_level(name)))
        return None if name in self._own_names else next(found, None)

    @cached_property
    def scripts(self) -> list[Script]:
        return [Script(without_comments(view, "ts")) for view in self._script_views()]

    def _script_views(self) -> list[View]:
        if self.language == "astro":
            return [self.front_matter.without(found.span() for found in re.finditer(_FENCE, self.front_matter.text))]
        elements = re.finditer(f"(?s){OPAQUE}", self.template.text)
        blocks = [found for near in elements if (found := re.compile(_SCRIPT).match(near.string, *near.span()))]
        if self.language == "vue" and not any("setup" in block["attributes"].split() for block in blocks):
            return []  # the template sees only what the component's options give it
        return [self.template.slice(*block.span("code")) for block in reversed(blocks)]

    @cached_property
    def _own_names(self) -> set[str]:
        return {name for text in self._declaring_texts() for name in re.findall(r"[\w$]+", text)}

    def _declaring_texts(self) -> Iterator[str]:
        text = self.template.text
        if self.language == "vue":
            tags = (found for found in re.finditer(VUE, text) if found["name"])
            given = (found for tag in tags for found in attributes_of(tag))
            values = (text[slice(*value_span(one))] for one in given if re.fullmatch(_VUE_DECLARES, one["name"]))
            yield from (re.split(r"\s(?:in|of)\s", value)[0] for value in values)  # a loop only reads its list
        elif self.language == "svelte":
            blocks = (found["whole"] for found in re.finditer(BRACED, text) if found["mark"])
            yield from (found[1] for block in blocks if (found := re.match(_SVELTE_DECLARES, block)))
            yield from re.findall(r"\slet:(\w+(?:=\{[^}]*)?)", text)
