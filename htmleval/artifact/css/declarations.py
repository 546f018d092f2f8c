"""CSS as a parser sees it: selectors and declarations, at any depth of nesting."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import tinycss2

from htmleval.artifact.source import View
from htmleval.verdict import Evidence

Token = Any  # a tinycss2 node


class Sheet(NamedTuple):
    view: View
    preludes: list[list[Token]]  # selectors and at-rules
    declarations: list[tuple[Token, list[Token]]]  # the property's name, and its value
    mixin_calls: list[list[Token]]  # of Sass and Less

    def evidence(self, token: Token, note: str) -> Evidence:
        return self.view.evidence(self.view.line_starts[token.source_line - 1] + token.source_column - 1, note)

    def variables(self) -> Iterator[tuple[Token, bool]]:
        """The name in each `var()`, and whether a fallback follows it."""
        for _, value in self.declarations:
            for token in flatten(value):
                if token.type == "function" and token.lower_name == "var":
                    given = significant(token.arguments)
                    yield from ((name, len(given) > 1) for name in given[:1] if name.type == "ident")

    def defined_variables(self) -> set[str]:
        names = {name.value for name, _ in self.declarations if name.value.startswith("--")}
        registered = [words for prelude in self.preludes if len(words := significant(prelude)) == 2]
        return names | {
            name.value
            for rule, name in registered
            if rule.type == "at-keyword" and rule.lower_value == "property" and name.type == "ident"
        }


def parse_sheet(view: View) -> Sheet:
    """A stylesheet or a `style` attribute."""
    sheet = Sheet(view, [], [], [])
    blocks = [tinycss2.parse_component_value_list(view.text.replace("\f", " "), skip_comments=True)]
    while blocks:
        statement: list[Token] = []
        for token in [*blocks.pop(), None]:
            if token is not None and token.type == "{} block":
                sheet.preludes.append(statement)
                if any(getattr(word, "lower_value", "") in ("mixin", "include") for word in significant(statement)[:1]):
                    sheet.mixin_calls.append(statement)  # with its default values, or with a block of content
                blocks.append(token.content)
            elif token is None or token == ";":
                words = significant(statement)
                words = words[1:] if words[:1] == ["$"] else words  # the variables of Sass, and below of Less
                if len(words) > 1 and words[0].type in ("ident", "at-keyword") and words[1] == ":":
                    sheet.declarations.append((words[0], statement[statement.index(words[1]) + 1 :]))
                elif words and (words[0] == "." or getattr(words[0], "lower_value", "") == "include"):
                    sheet.mixin_calls.append(statement)
            else:
                statement.append(token)
                continue
            statement = []
    sheet.declarations.sort(key=lambda found: (found[0].source_line, found[0].source_column))
    return sheet


def significant(tokens: list[Token]) -> list[Token]:
    return [token for token in tokens if token.type != "whitespace"]


def flatten(tokens: list[Token]) -> Iterator[Token]:
    """Every token in source order, those inside functions and parentheses included."""
    pending = tokens[::-1]
    while pending:
        token = pending.pop()
        yield token
        if token.type in ("function", "() block"):
            pending += (token.arguments if token.type == "function" else token.content)[::-1]
