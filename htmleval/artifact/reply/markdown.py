"""Markdown as a chat window shows it, and as a text editor does."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

from htmleval.artifact.folding import JOINT
from htmleval.artifact.html.tree import OPTIONAL_END, VOID, Tree
from htmleval.artifact.source import Piece, View
from htmleval.errors import CandidateError
from htmleval.limits import MAX_MARKDOWN_CHARACTERS, MAX_MARKDOWN_NESTING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

Token = Any

_HIDING_TAG = r"(?i)<(script|style|template|noscript|iframe|textarea|title|s|del|strike)\b(?!-)[^>]*>(?:\Z|[ ,.:;])"
_CONTAINERS = ("list_item_open", "list_item_close", "blockquote_open", "blockquote_close")
# Without these, every mark stays in the text. What is hidden, such as a link's URL, still goes.
_EATS_MARKS = ("emphasis", "list", "heading", "lheading", "hr", "blockquote", "table", "escape", "entity", "code")
_WIDE_LETTER, _PUNCTUATION = r"[^\W\0-\x7f]", r"[^\w\s*~\\]"
_STRANDED_MARKS = rf"(?<={_PUNCTUATION})(?=[*~]{{1,3}}{_WIDE_LETTER})|({_WIDE_LETTER}[*~]{{1,3}})(?={_PUNCTUATION})"


@cache
def parser(*, keep_marks: bool = False) -> MarkdownIt:
    from markdown_it import MarkdownIt

    options = {"maxNesting": 2 * MAX_MARKDOWN_NESTING + 4, "inline_definitions": True}  # a list takes two levels
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    if keep_marks:
        markdown.disable(_EATS_MARKS)
    else:
        markdown.core.ruler.before("inline", "unspaced_emphasis", _mend_unspaced_emphasis)
    markdown.render("a *b*")  # Its rule tables are built on first use, which two threads must not race for.
    return markdown


def _mend_unspaced_emphasis(state: Any) -> None:
    """CommonMark wants a space beside `**` and punctuation, which Chinese and Japanese do not write."""
    for token in state.tokens:
        if token.type == "inline" and not token.content.isascii():
            token.content = re.sub(_STRANDED_MARKS, rf"\1{JOINT}", token.content)


def parse(text: str, name: str, *, keep_marks: bool = False) -> list[Token]:
    if len(text) > MAX_MARKDOWN_CHARACTERS:
        raise CandidateError(f"{name}: too large for prose, over {MAX_MARKDOWN_CHARACTERS:,} characters. Trim it.")
    tokens = parser(keep_marks=keep_marks).parse(text)
    depth = 0
    for token in tokens:
        depth += token.nesting if token.type in _CONTAINERS else 0
        if depth > MAX_MARKDOWN_NESTING:  # the parser silently drops what lies deeper, which could be forbidden text
            raise CandidateError(f"{name}: lists or quotes nest over {MAX_MARKDOWN_NESTING} deep. Flatten them.")
    _show_mentioned_tags(tokens)
    return tokens


def _show_mentioned_tags(tokens: list[Token]) -> None:
    """In "use a <script> tag" and in List<String> the tag is a word. As markup it would vanish, or hide the rest."""
    closed: set[str] = set()
    for part in reversed([part for token in tokens for part in token.children or [token]]):
        if part.type.startswith("html_"):
            closed.update(name.lower() for name in re.findall(r"</([\w-]+)", part.content))
            mention = re.match(_HIDING_TAG, part.content) or re.fullmatch(r"<([\w-]+)>\s*", part.content)
            if mention and mention[1].lower() not in closed and mention[1] not in VOID | OPTIONAL_END | {"BR"}:
                part.type = "text"


def render(tokens: list[Token], content: View, name: str) -> Tree:
    """`tokens` are those of `content`."""
    markdown, starts = parser(), content.line_starts
    pieces: list[Piece] = []
    origin = 0
    for token in tokens:
        if token.map:
            origin = starts[min(token.map[0], len(starts) - 1)]
        if token.type != "definition":
            pieces.append((markdown.renderer.render([token], markdown.options, {}), origin))
        if token.type == "list_item_open" and token.info:  # a reader sees the item's number
            pieces.append((f"{token.info}{token.markup} ", origin))
    return Tree(View(content, pieces, verbatim=False), name)
