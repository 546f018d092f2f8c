"""Telling the language of code whose file ending does not."""

import os
import re

from htmleval.artifact.comments import SCRIPT_LANGUAGES

_WELL_KNOWN_NAMES = {
    r"(?:docker|container)file(?:\..*)?": "docker",
    r"\.env\..*|\.\w*ignore|\.npmrc|(?:.*-)?(?:requirements|constraints)(?:-.*)?\.txt|robots\.txt": "env",
    r"cmakelists\.txt": "cmake",
}
_SAMPLE = 5000
_SENTENCE = r"[A-Z][a-z']*[,:.!]?(?: [A-Za-z']+)+[ ,:.!?]|[A-Z][a-z]+[,:.!] |(?:#+|[-*+>|]|\d+[.)]) "
_CODE_LINE = r".*(?:[{};,()\[\]>]|=> ?\S+)$|(?:export|import|return|const|let) |[\w-]+: \S+$"
_SCRIPT_SIGNS = (
    r"(?m)=>|\bfunction\b[\w$ ]*\(|^\s*(?:import .*[\"']|export |(?:const|let|var|class|interface|type) [\w${\[]"
    r"|[\w$]+(?:\.[\w$]+)+ ?[(=]|[\w$]+\(.*\);)"
)


def named_language(path: str, text: str) -> str | None:
    """For code that its ending does not give away."""
    name = os.path.basename(path).lower()
    suffix = os.path.splitext(name)[1][1:]
    for pattern, language in _WELL_KNOWN_NAMES.items():
        if re.fullmatch(pattern, name) and suffix not in SCRIPT_LANGUAGES | {"md", "json"}:
            return language
    shebang = None if suffix else re.match(r"#!\S*/(?:env(?: -\S+)* )?([a-z]+)", text)
    return shebang and {"node": "js", "bun": "js", "deno": "ts", "dash": "sh"}.get(shebang[1], shebang[1])


def apparent_language(text: str) -> str | None:
    """Where a text is a stylesheet, a script or JSON: it starts as code, and most of its lines end as code does."""
    sample = re.sub(r"(?m)/\*[\s\S]*?\*/|(?:^|(?<=\s))//.*|\A#!.*", "", text[:_SAMPLE])
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    is_code = [not re.match(_SENTENCE, line) and bool(re.match(_CODE_LINE, line)) for line in lines]
    if not lines or not is_code[0] or 3 * sum(is_code) < 2 * len(lines):
        return None
    if re.match(r'\s*(?:\[\s*)*\{\s*"', sample):
        return "json"
    if re.search(_SCRIPT_SIGNS, sample):
        return "tsx"
    return "css" if re.search(r"\{[^{}]*[\w-]\s*:", sample) else None
