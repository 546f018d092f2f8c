"""Telling the language of code whose file ending does not."""

import re

_SAMPLE = 5000
_SENTENCE = r"[A-Z][a-z']*[,:.!]?(?: [A-Za-z']+)+[ ,:.!?]|[A-Z][a-z]+[,:.!] |(?:#+|[-*+>|]|\d+[.)]) "
_CODE_LINE = r".*(?:[{};,()\[\]>]|=> ?\S+)$|(?:export|import|return|const|let) |[\w-]+: \S+$"
_SCRIPT_SIGNS = (
    r"(?m)=>|\bfunction\b[\w$ ]*\(|^\s*(?:import .*[\"']|export |(?:const|let|var|class|interface|type) [\w${\[]"
    r"|[\w$]+(?:\.[\w$]+)+ ?[(=]|[\w$]+\(.*\);)"
)
_MODULE_START = (
    r"""\s*+(?:(?://.*|/\*[\s\S]*?\*/)\s*+)*+(?:["']use client|import\s[^;"']{0,2000}["']"""
    r"|export\s+(?:default|const|function|class)\s|(?:function|const)\s+[A-Z]\w*\s*[(=:])"
)


def is_component_module(text: str) -> bool:
    """Whether a text starts as a script does, and has tags."""
    return bool(re.match(_MODULE_START, text[:_SAMPLE])) and ("</" in text or "/>" in text)


def fence_language(label: str, text: str) -> str:
    """Code often comes with no label, and a component with its framework's."""
    if label in ("react", "lit") or (not label and is_component_module(text)):
        return "tsx"
    if label or text.lstrip().startswith("<"):
        return label
    return {"css": "css", "tsx": "js"}.get(apparent_language(text) or "", "")


def apparent_language(text: str) -> str | None:
    """Where a text is a stylesheet, a script or JSON: it starts as code, and most of its lines end as code does."""
    sample = re.sub(r"(?m)/\*[\s\S]*?\*/|(?:^|(?<=\s))//.*|\A#!.*", "", text[:_SAMPLE])
    lines = [line.strip() for line in sample.split("\n") if line.strip()]
    if not lines or not _is_code(lines[0]) or 3 * sum(map(_is_code, lines)) < 2 * len(lines):
        return None
    if re.match(r'\s*(?:\[\s*)*\{\s*"', sample):
        return "json"
    if re.search(_SCRIPT_SIGNS, sample):
        return "tsx"
    return "css" if re.search(r"\{[^{}]*[\w-]\s*:", sample) else None


def _is_code(line: str) -> bool:
    return not re.match(_SENTENCE, line) and bool(re.match(_CODE_LINE, line))
