"""The tags, attributes and braces of a template that is HTML with expressions in it, as regular expressions."""

import re

from htmleval.artifact.script.values import HOLE
from htmleval.artifact.source import Span

OPAQUE = r"<!--.*?(?:-->|\Z)|<(?P<raw>script|style)(?=[\s>]).*?(?:</(?P=raw)\s*>|\Z)"
TAG = rf"""<(?P<end>/?)(?P<name>[A-Za-z{HOLE}][\w.:{HOLE}-]*+)(?P<attributes>(?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>"""
_ATTRIBUTE = r"""(?P<name>[^\s=/"']+)(?:\s*=\s*(?:"(?P<a>[^"]*)"|'(?P<b>[^']*)'|(?P<c>(?:(?!/$)\S)+)))?"""
_BRACES = r"\{(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+\}"
# In both, `whole` is an expression with its braces. A `mark` makes it a block or a spread.
VUE = rf"(?s){OPAQUE}|{TAG}|(?P<whole>\{{\{{(?P<code>(?:(?!\{{\{{).)*?)\}}\}})"
BRACED = rf"(?s){OPAQUE}|(?P<whole>(?=\{{(?P<mark>[#:/@]|\s*\.\.\.)?){_BRACES})"


def attributes_of(tag: re.Match[str]) -> list[re.Match[str]]:
    return list(re.compile(_ATTRIBUTE).finditer(tag.string, *tag.span("attributes")))


def value_span(attribute: re.Match[str]) -> Span:
    """It is empty for a bare attribute."""
    return (
        (attribute.end(), attribute.end())
        if attribute.lastgroup == "name"
        else attribute.span(attribute.lastindex or 0)
    )
