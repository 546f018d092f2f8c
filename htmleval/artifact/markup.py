"""One pass over a page's tokens: its comments, its CSS and scripts, and its normal form."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

import turbohtml
from turbohtml import TokenType

from htmleval.artifact.comments import find_comments, remove_comments, without_comments
from htmleval.artifact.css import normal_declarations, normal_sheet
from htmleval.artifact.reader import escape_angles
from htmleval.artifact.source import Piece, Source, Span, View

_SCRIPT_TYPES = ("javascript", "ecmascript", "module", "babel", "jsx", "typescript")
_TEXT, _START, _END = TokenType.TEXT, TokenType.START_TAG, TokenType.END_TAG
_COMMENTS = (TokenType.COMMENT, TokenType.PROCESSING_INSTRUCTION)
_HOLDS_CODE = ("script", "style", "noscript")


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
        pieces = self._pieces
        language = None  # of the text that the last start tag opened
        tokens = list(turbohtml.tokenize(text))
        offsets = [line_starts[token.line - 1] + token.col + base for token in tokens]
        offsets.append(base + len(text))
        for index, token in enumerate(tokens):
            kind, offset = token.type, offsets[index]
            if kind is _START:
                tag, attributes = token.tag, token.attrs
                written = "".join([self._attribute(name, value, offset) for name, value in attributes or ()])
                pieces.append((f"<{tag}{written}>", offset))
                language = _language(token) if tag in _HOLDS_CODE else None
                continue
            if kind is _TEXT and language:
                self._embedded(language, offset, offsets[index + 1], nested=base > 0)
            elif kind is _TEXT:
                pieces.append((escape_angles(token.data or ""), offset))
            elif kind is _END:
                pieces.append((f"</{token.tag}>", offset))
            elif kind in _COMMENTS and (base or self._is_comment(token.data or "")):
                self.comments.append((offset, offsets[index + 1]))
            else:
                pieces.append((self.source.text[offset : offsets[index + 1]], offset))
            language = None

    def _embedded(self, language: str, start: int, end: int, *, nested: bool) -> None:
        code = self.source.slice(start, end)
        if language == "html" and not nested:
            self._scan(code.text, code.line_starts, start)
            return
        if language in ("css", "js"):
            spans = find_comments(code.text, language)
            self.comments += [(start + a, start + b) for a, b in spans]
            code = remove_comments(code, spans)
        if language == "css":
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

    def _is_comment(self, data: str) -> bool:
        # The tokenizer alone can be led astray where the tree decides what is raw text; the tree cannot.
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
    if token.tag != "script":
        return "css" if token.tag == "style" else "html"
    kind = (token.attr("type") or "").strip().lower()
    return "js" if not kind or any(word in kind for word in _SCRIPT_TYPES) else "data"
