"""Templates that are HTML with expressions in it: those of Lit, Vue, Svelte and Astro."""

import html
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from htmleval.artifact.html.tree import VOID
from htmleval.artifact.script.dead_code import truth
from htmleval.artifact.script.script import Lookup, Script, Term
from htmleval.artifact.script.values import HOLE, Text, joined
from htmleval.artifact.source import Span, View
from htmleval.artifact.templates.grammar import BRACED, OPAQUE, TAG, VUE, attributes_of, value_span
from htmleval.artifact.templates.tags import Attribute, Binding, Prop, Setting, Tag, bound_values, element_name, escaped

if TYPE_CHECKING:
    from tree_sitter import Node

    from htmleval.artifact.templates.jsx import Writer

_GIVES_CONTENT = ("v-html", "v-text", "set:html", "set:text", ".innerHTML", ".textContent", ".innerText")
_CONDITIONS = ("v-if", "v-else-if", "v-else", "v-show")


class Expression(NamedTuple):
    start: int
    end: int
    script: Script | None  # None for a block such as Svelte's {#if}, and for a spread
    node: Node | None


def expressions_in(view: View, language: str, outer: Lookup) -> Iterator[Expression]:
    """Those of a Vue, Svelte or Astro file. Vue's bound attributes are read with their tags."""
    for found in re.finditer(VUE if language == "vue" else BRACED, view.text):
        if not found["whole"]:
            continue
        if language != "vue" and found["mark"]:
            yield Expression(*found.span(), None, None)
        else:
            code = found.span("code") if language == "vue" else (found.start() + 1, found.end() - 1)
            script = Script(view, code, outer)
            yield Expression(*found.span(), script, script.expression)


def write_html(
    writer: Writer, view: View, span: Span, expressions: list[Expression], language: str, setting: Setting
) -> None:
    _Template(writer, view, span, expressions, language, setting).write()


class _Template:
    def __init__(
        self, writer: Writer, view: View, span: Span, expressions: list[Expression], language: str, setting: Setting
    ) -> None:
        self.writer, self.view, self.expressions, self.language = writer, view, expressions, language
        self.start, self.end = span
        self.blocks = [setting]  # what each open block does with the tags in it
        # Nothing in an expression, such as the > of an arrow function, may be taken for markup.
        parts = self._split(*span)
        self.masked = "".join(HOLE * (b - a) if inner else view.text[a:b] for a, b, inner in parts)

    def _split(self, start: int, end: int) -> Iterator[tuple[int, int, Expression | None]]:
        index = bisect_left(self.expressions, start, key=lambda expression: expression.start)
        while index < len(self.expressions) and (expression := self.expressions[index]).end <= end:
            yield start, expression.start, None
            yield expression.start, expression.end, expression
            start, index = expression.end, index + 1
        yield start, end, None

    def write(self) -> None:
        position = self.start
        for found in re.finditer(f"(?s){OPAQUE}|{TAG}", self.masked):
            self._text(position, self.start + found.start())
            position = self.start + found.end()
            if found["name"]:
                self._tag(found)
            else:
                self.writer.pieces.append((found[0], self.start + found.start()))
        self._text(position, self.end)

    def _text(self, start: int, end: int) -> None:
        for a, b, expression in self._split(start, end):
            written = self.view.text[a:b]
            if expression is None:
                self.writer.pieces.append((written, a))
            elif expression.script and expression.node:
                self.writer.content(expression.script, expression.node, self.blocks[-1])
            else:
                if written.startswith("{#"):
                    self._open_block(a, is_optional=True, is_repeated=written.startswith(("{#each", "{#snippet")))
                elif written.startswith("{:"):
                    self._close_block()
                    self._open_block(a, is_optional=True, is_repeated=False)
                elif written.startswith("{/"):
                    self._close_block()
                self.writer.pieces.append((HOLE if written.startswith(("{@html", "{@render")) else " ", a))

    def _open_block(self, offset: int, *, is_optional: bool, is_repeated: bool) -> None:
        self.blocks.append(self.blocks[-1].inside(offset, is_optional=is_optional, is_repeated=is_repeated))

    def _close_block(self) -> None:
        if len(self.blocks) > 1:
            self.blocks.pop()

    def _tag(self, found: re.Match[str]) -> None:
        name, offset = re.sub(f"{HOLE}+", HOLE, found["name"]), self.start + found.start()
        is_block = name == "template" and self.language == "vue"  # which renders what it holds
        if found["end"]:
            if is_block:
                self._close_block()
            else:
                self.writer.pieces.append((f"</{element_name(name)}>", offset))
            return
        written = attributes_of(found)
        names = {attribute["name"] for attribute in written}
        # An element's end is not followed here, so `TemplateTree.setting` passes its own on to those inside it.
        self._open_block(offset, is_optional=not names.isdisjoint(_CONDITIONS), is_repeated="v-for" in names)
        if not is_block:
            attributes = [attribute for match in written for attribute in self._attributes(match)]
            attributes += self._hiding_styles(written)
            kept = [attribute for attribute in attributes if attribute.name]
            props = tuple(filter(None, map(self._prop, written))) if self.language in ("vue", "svelte") else ()
            bindings = tuple(filter(None, map(self._binding, written))) if self.language != "lit" else ()
            has_spread = len(kept) < len(attributes)
            self.writer.open(Tag(name, offset, kept, self.blocks[-1], has_spread, props=props, bindings=bindings))
            if not names.isdisjoint(_GIVES_CONTENT):
                self.writer.pieces.append((HOLE, offset))
        closes_itself = found[0].endswith("/>")
        if closes_itself or not is_block:
            self._close_block()
        if closes_itself and not is_block and name not in VOID:
            self.writer.pieces.append((f"</{element_name(name)}>", offset))

    def _hiding_styles(self, written: list[re.Match[str]]) -> Iterator[Attribute]:
        """A false `v-show` leaves its element in the page, and overrides its `display`."""
        for found in (found for found in written if found["name"] == "v-show" and self.language == "vue"):
            script, offset = Script(self.view, value_span(found), self.writer.outer), found.start()
            if truth(script, script.expression) is False:
                yield Attribute("v-show", "style", offset, [(("display: none", offset),)])

    def _attributes(self, found: re.Match[str]) -> Iterator[Attribute]:
        """What one written attribute gives its element. One with no name stands for a spread."""
        written, offset = found["name"], self.start + found.start()
        span = self._value_span(found)
        if HOLE in written:
            short = re.fullmatch(r"\{(\w+)\}", self.view.text[offset : offset + len(written)])  # Svelte's {alt}
            yield Attribute(short[1] if short else "", short[1] if short else "", offset, [((HOLE, offset),)])
            return
        name = written.removeprefix("?") if self.language == "lit" else written
        name = "class" if name == "class:list" else name
        yield Attribute(written, name, offset, self._values(name, span))
        if self.language == "vue" and (bound := re.fullmatch(r"(?:v-bind)?:([\w-]+).*|v-bind|.*:\[.*", written)):
            script = Script(self.view, span, self.writer.outer)
            self.writer.expressions.append(script)
            values = bound_values(bound[1] or "", script, script.expression) if span[0] < span[1] else []
            yield Attribute(written, bound[1] or "", offset, values or [((HOLE, offset),)])
        elif self.language == "lit" and written in (".value", ".checked", ".disabled", ".selected"):
            yield Attribute(written, written[1:], offset, self._values(written[1:], span))
        elif self.language == "svelte" and written.startswith("class:"):
            yield Attribute(written, "class", offset, [((written[6:], offset + 6),)])
        elif self.language == "svelte" and written.startswith("style:"):
            name_text = ((written[6:].partition("|")[0] + ": ", offset + 6),)
            values = self._values("", span)
            if written.startswith(("style:display", "style:visibility")) and len(values) > 1:
                values = [((HOLE, offset),)]
            yield Attribute(written, "style", offset, [(*name_text, *text) for text in values])

    def _value_span(self, attribute: re.Match[str]) -> Span:
        start, end = value_span(attribute)
        return self.start + start, self.start + end

    def _prop(self, found: re.Match[str]) -> Prop | None:
        """None for a directive that gives no prop."""
        start, end, span = self.start + found.start(), self.start + found.end(), self._value_span(found)
        written, text = self.view.text[start:end], self.view.text[slice(*span)]
        if spread := re.match(r"\{\s*\.\.\.", written):
            return Prop("", self.view, start, self._term((start + spread.end(), end - 1)))
        if short := re.fullmatch(r"\{(\w+)\}", written):
            return Prop(short[1], self.view, start, self._term((start + 1, end - 1)))
        if self.language == "vue" and (bound := re.fullmatch(r"(?:v-bind)?:([\w-]+)|v-bind", found["name"])):
            return Prop(bound[1] or "", self.view, start, self._term(span) if text.strip() else HOLE)
        if not re.fullmatch(r"(?!v-)[\w-]+", name := found["name"].removeprefix("bind:")):
            return None
        parts = [expression for a, b, expression in self._split(*span) if a < b]
        if len(parts) == 1 and parts[0] and parts[0].script and parts[0].node and name == found["name"]:
            return Prop(name, self.view, start, Term(parts[0].script, parts[0].node))
        if any(parts) or name != found["name"]:
            return Prop(name, self.view, start, HOLE)
        return Prop(name, self.view, start, None if found.lastgroup == "name" else html.unescape(text))

    def _binding(self, found: re.Match[str]) -> Binding | None:
        start, end, span = self.start + found.start(), self.start + found.end(), self._value_span(found)
        if self.language == "vue":
            bound = re.fullmatch(r"(?:v-bind)?:([\w-]+)(?:\.\w+)*|v-bind", found["name"])
            if bound and found.lastgroup == "name":  # :color is short for :color="color"
                span = start + bound.start(1), start + bound.end(1)
            return bound and Binding(bound[1] or "", self.view, start, [(span, True)])
        written = self.view.text[start:end]
        if spread := re.match(r"\{\s*\.\.\.", written):
            return Binding("", self.view, start, [((start + spread.end(), end - 1), True)])
        if short := re.fullmatch(r"\{(\w+)\}|style:(\w+)", written):
            a, b = short.span(short.lastindex or 0)
            return Binding(short[1] or written, self.view, start, [((start + a, start + b), True)])
        parts = [((a + 1, b - 1), True) if code else ((a, b), False) for a, b, code in self._split(*span) if a < b]
        name = "class" if found["name"] == "class:list" else found["name"]
        return Binding(name, self.view, start, parts) if any(is_code for _, is_code in parts) else None

    def _term(self, span: Span) -> Term:
        script = Script(self.view, span, self.writer.outer)
        return Term(script, script.expression)

    def _values(self, name: str, span: Span) -> list[Text]:
        parts = [(a, b, expression) for a, b, expression in self._split(*span) if a < b]
        # A style that is partly written out has expressions for single values, not for whole declarations.
        sort = name if len(parts) == 1 or name == "class" else "value"
        alternatives: list[list[Text]] = []
        for start, end, expression in parts:
            if expression is None:
                alternatives.append([escaped(((self.view.text[start:end], start),), '"')])
            elif expression.script and expression.node:
                alternatives.append(bound_values(sort, expression.script, expression.node) or [()])
            else:
                alternatives.append([((HOLE, start),)])
        return joined(alternatives) if parts else [(("", span[0]),)]
