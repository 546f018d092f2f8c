"""The name that a reply gives to the file in a fence: in its label, its first line, or the text before it."""

import re
from collections.abc import Iterator

from htmleval.artifact.filetypes import ending, file_type, is_written_in, must_be_text
from htmleval.artifact.folder import NEVER_READ

_PATH = r"(?<![\w@./\\~+\]-])(?:[\w@./\\~+-]|\[[\w.]++\](?=[/.])|\(\w++\)/)*\.[A-Za-z]\w{0,9}(?![\w/-]|\.\w)"
_NAMING_COMMENT = (
    r"(?i)\s*(?://+|/\*+|<!--|#|--)[ =-]*(?:(?:file ?)?(?:name|path)?: *)?"
    rf"({_PATH})(?: *$| *\*/| *-->| +[-–—(=])"
)
_WITH_NO_ENDING = (
    r"(?<![\w./-])(?:[\w-]+/)*(?:(?:Docker|Make|Proc)file|\.env(?:\.\w+)?|\.\w*ignore|\.[a-z]+rc)(?![\w./-])"
)
_DECORATION = r"(?i)[\W\d_]*(?:file(?: ?name)?|path)?[\W\d_]*"
_LIBRARIES = r"(?i)(?:alpine|anime|chart|d3|express|next|node|nuxt|p5|pixi|react|solid|three|vanilla|vue)\.js"
_LONGEST_LINE = 300
_LONGEST_NAME = 250  # in bytes, which any file system takes


def fence_name(info: str, language: str, code: str, before: str) -> str | None:
    """`info` follows the opening marks, and `before` is the text since the last fence."""
    if labelled := re.search(_PATH, info[:_LONGEST_LINE].lstrip("{. ")):
        return safe_name(labelled[0])
    return next(
        (safe_name(path) for path, is_certain in _mentions(code, before) if _fits(path, language, is_certain)), None
    )


def safe_name(path: str) -> str | None:
    """A path that stays inside the candidate's folder, and out of the parts that are never read."""
    segments = [segment for segment in re.split(r"[/\\]", path.strip()) if segment not in ("", ".", "..", "~")]
    name = "/".join(segments)
    is_usable = name.isprintable() and len(name.encode()) <= _LONGEST_NAME
    is_inside_a_file = any(map(must_be_text, segments[:-1]))
    return name if name and is_usable and not is_inside_a_file and NEVER_READ.isdisjoint(segments) else None


def _mentions(code: str, before: str) -> Iterator[tuple[str, bool]]:
    """Each path that may be the name, best first, and whether it stands alone rather than in a sentence."""
    first_line = re.sub(r"\A/\*+\s*\n\s*\*", "/*", code[:_LONGEST_LINE].lstrip()).partition("\n")[0]
    if comment := re.match(_NAMING_COMMENT, first_line):
        yield comment[1], True
    lines = [line[-_LONGEST_LINE:] for line in before[-2000:].split("\n") if line.strip()]
    headings = [line for line in lines[:-1] if re.match(r"\s*(?:#+ |\*\*.*\*\*:?\s*$)", line)]
    for line in [*lines[-1:], *headings[-1:]]:
        if (known := re.search(_WITH_NO_ENDING, line)) and re.fullmatch(_DECORATION, line.replace(known[0], "")):
            yield known[0], True
        for found in reversed(list(re.finditer(_PATH, line))):
            is_url_or_ending = re.match(r"//|\.\w", found[0])
            is_library = re.fullmatch(_LIBRARIES, found[0]) and not line.startswith("`", found.end())
            if not is_url_or_ending and not is_library:
                yield found[0], re.fullmatch(_DECORATION, line.replace(found[0], "")) is not None


def _fits(path: str, language: str, is_certain: bool) -> bool:
    """In "link it from index.html:" before a CSS fence, the path is not the fence's."""
    if re.fullmatch(_WITH_NO_ENDING, path):
        return is_certain
    if language:
        return is_written_in(path, language)
    return is_certain and (file_type(path).kind != "unknown" or ending(path) in ("yml", "yaml", "toml"))
