"""One pass over a page's tokens: its comments, its CSS and scripts, and its normal form."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import turbohtml
from turbohtml import TokenType

from htmleval.artifact.comments import find_comments, remove_comments, without_comments
from htmleval.artifact.css.normal import normal_declarations, normal_sheet
from htmleval.artifact.html.reader import escape_angles
from htmleval.artifact.source import Piece, Source, Span, View

_SCRIPT_TYPES = ("javascript", "ecmascript", "module", "babel", "jsx", "typescript")
_TEXT, _START, _END = TokenType.TEXT, TokenType.START_TAG, TokenType.END_TAG
_COMMENTS = (TokenType.COMMENT, TokenType.PROCESSING_INSTRUCTION)
_RAW_TEXT = ("script", "style", "noscript", "textarea", "title", "xmp", "iframe", "noembed", "noframes", "plaintext")
_NORMAL_RUN = (
    rf"""(?:[^<>]++|</[a-z][a-z0-9-]*+>|<(?!{"|".join(_RAW_TEXT)})[a-z][a-z0-9-]*+"""
    r"""(?: (?:class="[\w-]++(?: [\w-]++)*+"|(?!on|style|class)[a-z][a-z0-9-]*+="[^"<>&]*+"))*+>)++"""
)
# Only around these does it take the tree to tell what is raw text.
_NEEDS_THE_TREE = rb"<(?:svg|math|select|frameset|template|noscript|col)"


class Markup:
    def __init__(self, source: View) -> None:
        self.source = source
        self.comments: list[Span] = []
        self.sheets: list[View] = []  # all code is kept without its comments
        self.normal_sheets: list[View] = []
        self.scripts: list[View] = []
        self._code_attributes: list[tuple[str, str, int]] = []
        self._pieces: list[Piece] = []
        self._scan(source.text, source.line_starts, 0)
        self.normal = View(source, self._pieces, verbatim=False)
        self.uncommented = remove_comments(source, sorted(self.comments))

    def _scan(self, text: str, line_starts: list[int], base: int) -> None:
        tokens = list(turbohtml.tokenize(text))

        def start_of(token: turbohtml.Token) -> int:
            return line_starts[token.line - 1] + token.col

        normal_run = re.compile(_NORMAL_RUN)
        in_bulk = "<![CDATA[" not in text  # whose content looks like markup, but is text
        index, start, language = 0, 0, None  # the language of the text that the last start tag opened
        while index < len(tokens):
            # Most markup is in normal form as written, and is copied in bulk, up to the first token that is not.
            if language is None and in_bulk and (plain := normal_run.match(text, start)):
                if plain.end() == len(text):
                    self._pieces.append((_decoded(text[start:]), base + start))
                    return
                index = bisect_right(tokens, plain.end(), index + 1, key=start_of) - 1
                self._pieces.append((_decoded(text[start : (end := start_of(tokens[index]))]), base + start))
                start = end
            end = start_of(tokens[index + 1]) if index + 1 < len(tokens) else len(text)
            language = self._token(tokens[index], base + start, base + end, language, nested=base > 0)
            index, start = index + 1, end

    def _token(self, token: turbohtml.Token, start: int, end: int, language: str | None, *, nested: bool) -> str | None:
        kind = token.type
        if kind is _START:
            written = "".join([self._attribute(name, value, start) for name, value in token.attrs or ()])
            self._pieces.append((f"<{token.tag}{written}>", start))
            return _language(token) if token.tag in _RAW_TEXT else None
        if kind is _TEXT and language not in (None, "text"):
            self._embedded(language or "", start, end, nested=nested)
        elif kind is _TEXT:
            self._pieces.append((escape_angles(token.data or ""), start))
        elif kind is _END:
            self._pieces.append((f"</{token.tag}>", start))
        elif kind in _COMMENTS and self.source.text.startswith(("<?php", "<?="), start):  # code, if not to a browser
            self._pieces.append((self.source.text[start:end], start))
        elif kind in _COMMENTS and (nested or self._is_comment(token.data or "")):
            self.comments.append((start, end))
        else:
            self._pieces.append((self.source.text[start:end], start))
        return None

    def _embedded(self, language: str, start: int, end: int, *, nested: bool) -> None:
        code = self.source.slice(start, end)
        if language == "html" and not nested:
            self._scan(code.text, code.line_starts, start)
            return
        if language in ("css", "scss", "js"):
            spans = find_comments(code.text, language)
            self.comments += [(start + a, start + b) for a, b in spans]
            code = remove_comments(code, spans)
        if language in ("css", "scss"):
            self.sheets.append(code)
            code = normal_sheet(code)
            self.normal_sheets.append(code)
        elif language == "js":
            self.scripts.append(code)
        self._pieces += code.pieces_in(self.source)

    def _attribute(self, name: str, value: str, offset: int) -> str:
        if name == "style" or name.startswith("on"):
            language = "css" if name == "style" else "js"
            self._code_attributes.append((name, value, offset))
            if "/" in value and (spans := find_comments(value, language)):
                if (start := self._find_value(name, value, offset)) is not None:
                    self.comments += [(start + a, start + b) for a, b in spans]
                value = remove_comments(Source("", value), spans).text
            if name == "style":
                value = normal_declarations(value)
        elif name == "class":
            value = " ".join(value.split())
        if "<" in value or ">" in value or '"' in value:
            value = escape_angles(value).replace('"', "&quot;")
        return f' {name}="{value}"'

    def _find_value(self, name: str, value: str, tag_offset: int) -> int | None:
        """Where a value stands in the source, unless character references spell it."""
        span = self._attribute_spans.get((tag_offset, name))
        found = self.source.text.rfind(value, *span) if span else -1
        return found if found >= 0 else None

    @cached_property
    def _document(self) -> turbohtml.Document:
        """A tree with templates left whole."""
        return turbohtml.parse(
            self.source.text, source_locations=True, scripting=True, allow_declarative_shadow_roots=False
        )

    @cached_property
    def _attribute_spans(self) -> dict[tuple[int, str], Span]:
        return {
            (location.start_tag.start_offset, name): (span.start_offset, span.end_offset)
            for element in self._document.iter_elements()
            if (location := element.source_location)
            for name, span in location.attrs.items()
        }

    @cached_property
    def _tree_comments(self) -> Counter[str]:
        kinds = (turbohtml.Comment, turbohtml.ProcessingInstruction)
        return Counter(node.data for node in self._document.descendants if isinstance(node, kinds))

    @cached_property
    def _needs_the_tree(self) -> bool:
        return re.search(_NEEDS_THE_TREE, self.source.ascii_lowered) is not None

    def _is_comment(self, data: str) -> bool:
        # The tokenizer alone can be led astray where the tree decides what is raw text; the tree cannot.
        if not self._needs_the_tree:
            return True
        self._tree_comments[data] -= 1
        return self._tree_comments[data] >= 0

    def attribute_code(self, language: str) -> Iterator[View]:
        """The `style` attributes ("css") or the event handlers ("js")."""
        for name, value, offset in self._code_attributes:
            if (name == "style") == (language == "css"):
                start = self._find_value(name, value, offset)
                code = View(self.source, [(value, offset if start is None else start)], verbatim=start is not None)
                yield without_comments(code, language)


def _language(token: turbohtml.Token) -> str:
    if token.tag == "style" and token.attr("lang") in ("scss", "less"):
        return "scss"
    if token.tag != "script":
        return {"style": "css", "noscript": "html"}.get(token.tag or "", "text")
    kind = (token.attr("type") or "").strip().lower()
    return "js" if not kind or any(word in kind for word in _SCRIPT_TYPES) else "data"


def _decoded(markup: str) -> str:
    """For a run of plain markup, where a character reference can only stand in text."""
    return (
        re.sub(r"&[^<]*", lambda found: escape_angles(turbohtml.unescape(found[0])), markup)
        if "&" in markup
        else markup
    )
