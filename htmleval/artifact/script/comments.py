"""Where a script's comments are. Parsing costs more than all the rest of a grading, so plain scripts are spared it."""

import re
from collections.abc import Iterator

from htmleval.artifact.script.syntax import parse
from htmleval.artifact.source import Span

_STRING = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'"""
_FLAT_TEMPLATE = rf"""`(?:[^`\\$]++|\\.|\$\{{(?:[^{{}}`/"']++|{_STRING})*+\}}|\$(?!\{{))*+`"""
# A division, or a regex that holds nothing to be mistaken for the start of a string or a comment.
_HARMLESS_SLASH = r"""/(?![/*])(?=[^/\n]*+(?:\n|\Z)|[^/\n"'`\\\[]*+/)"""
# Nothing is divided straight after an opening parenthesis, so a slash there starts a regex.
_REGEX_ARGUMENT = r"(?<=\()/(?![/*])(?:[^/\\\[\n]++|\\[^\n]|\[(?:[^\]\\\n]++|\\[^\n])*+\])++/"
_NOT_JSX = r"<(?![A-Za-z>/])|(?<=[;( ][a-z])<(?!/)"  # the second as in i<count
_PLAIN_CODE_THEN_COMMENT = (
    rf"""(?s)(?:[^/"'`<]++|{_STRING}|{_FLAT_TEMPLATE}|{_REGEX_ARGUMENT}|{_HARMLESS_SLASH}|{_NOT_JSX})*+"""
    r"(//[^\n\u2028\u2029]*+|/\*.*?(?:\*/|\Z))?"
)


def script_comments(code: str, language: str) -> list[Span]:
    last_opener = max(code.rfind("//"), code.rfind("/*"))
    comments, position = [], 0
    while position <= last_opener:
        plain = re.compile(_PLAIN_CODE_THEN_COMMENT).match(code, position)
        assert plain
        position = plain.end()
        if plain[1]:
            comments.append(plain.span(1))
        elif position <= last_opener:  # only the grammar can tell what follows
            return list(parsed_comments(code, language))
    return comments


def parsed_comments(code: str, language: str) -> Iterator[Span]:
    root = parse(code + "\n/**/", language)  # which closes a comment that was cut off
    position, openers = 0, re.compile(r"/(?=[/*])")
    while opener := openers.search(code, position):
        position = opener.end()
        node = root.descendant_for_byte_range(opener.start(), opener.end())
        if node is not None and node.type == "comment":
            position = min(node.end_byte, len(code))
            yield node.start_byte, position
