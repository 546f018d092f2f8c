"""The one table of file types: what a file's name, or a fence's label, says about its content."""

import os
import re
from typing import Literal, NamedTuple

# A "reply" is Markdown or plain text. Graded alone, it may turn out to hold a page or code.
Kind = Literal["page", "reply", "template", "xml", "style", "script", "code", "unknown"]

_ENDINGS: dict[Kind, str] = {
    "page": "html htm xhtml svg",
    "reply": "md markdown mdx txt",
    "template": "vue svelte astro php erb njk jinja j2 hbs twig liquid",
    "xml": "xml",
    "style": "css scss less postcss pcss",
    "script": "js jsx mjs cjs javascript ecmascript javascriptreact ts tsx mts cts typescript typescriptreact",
    "code": "json sql py sh",  # and all else that Pygments knows
}
_KINDS = {suffix: kind for kind, suffixes in _ENDINGS.items() for suffix in suffixes.split()}
_WELL_KNOWN_NAMES = {
    r"(?:docker|container)file(?:\..*)?": "docker",
    r"\.env\..*|\.\w*ignore|\.npmrc|(?:.*-)?(?:requirements|constraints)(?:-.*)?\.txt|robots\.txt": "env",
    r"cmakelists\.txt": "cmake",
}
_ALIASES = {
    "python": "py",
    "bash": "sh",
    "shell": "sh",
    "markdown": "md",
    "text": "txt",
    "yaml": "yml",
    "jsonc": "json",
}
_ALIASES |= {"html5": "html", "ruby": "rb", "rust": "rs", "csharp": "cs", "kotlin": "kt", "handlebars": "hbs"}
_INTERPRETERS = {"node": "js", "bun": "js", "deno": "ts", "dash": "sh"}

STYLE_LANGUAGES = frozenset(_ENDINGS["style"].split())
SCRIPT_LANGUAGES = frozenset(_ENDINGS["script"].split())
JSON_LANGUAGES = frozenset({"json", "jsonc", "json5"})
HTML_LANGUAGES = frozenset({"html", "htm", "xhtml", "html5"})
WITHOUT_JSX = frozenset({"ts", "mts", "cts", "typescript"}) | JSON_LANGUAGES  # where `<T>x` is a cast


class FileType(NamedTuple):
    kind: Kind
    language: str  # as a fence's label would give it


def ending(name: str) -> str:
    return os.path.splitext(name)[1][1:].lower()


def file_type(name: str, text: str = "") -> FileType:
    """`text` matters only for a file with no ending, whose #! line can name its language."""
    base, suffix = os.path.basename(name).lower(), ending(name)
    kind = _KINDS.get(suffix, "unknown")
    if base and kind not in ("page", "template", "script") and suffix not in ("md", "json"):
        for pattern, language in _WELL_KNOWN_NAMES.items():
            if re.fullmatch(pattern, base):
                return FileType("code", language)
    if base and not suffix and (shebang := re.match(r"#!\S*/(?:env(?: -\S+)* )?([a-z]+)", text)):
        return FileType("code", _INTERPRETERS.get(shebang[1], shebang[1]))
    return FileType(kind, suffix or base.lstrip("."))


def is_written_in(name: str, language: str) -> bool:
    """Whether a fence with that label could hold the file."""
    own, given = (_ALIASES.get(word, word) for word in (ending(name), language))
    kinds = {_KINDS.get(own), _KINDS.get(given)}
    return own == given or kinds in ({"page"}, {"style"}, {"script"}, {"page", "xml"})


def must_be_text(name: str) -> bool:
    """Such a file is never skipped as binary: a stray NUL must not hide it from a forbidden pattern."""
    return ending(name) in _KINDS
