"""Finding the markup in a reply that has no fence around it, though the talk beside it may mention tags."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from htmleval.artifact.reader import BLOCKS
from htmleval.artifact.source import Span

Tag = re.Match[str]

_TAG = r"""(?i)<(?:!doctype[^<>]*+>|!--|(?P<end>/?)(?P<name>[a-z][\w-]*+)(?P<rest>(?=[\s/>])(?:[^<>"']++|"[^"]{0,2000}"|'[^']{0,2000}'|["'])*+)>)"""  # noqa: E501
_CODE = ("script", "style", "textarea")


def starts_line(text: str, offset: int) -> bool:
    return not text[max(0, offset - 80) : offset].rpartition("\n")[2].strip()


def markup_span(text: str, masked: Sequence[Span]) -> Span | None:
    """`masked` holds the parts, in order, where a tag does not count."""
    tags = list(_tags(text, masked))
    first = _first(text, tags)
    if first is None:
        return None
    tags = _from_last_document(text, tags[first:])
    return tags[0].start(), _end(text, tags)


def _name(tag: Tag) -> str:
    return (tag["name"] or tag[0][1:9]).lower()


def _tags(text: str, masked: Sequence[Span]) -> Iterator[Tag]:
    position, tag = 0, re.compile(_TAG)
    for start, end in [*masked, (len(text), len(text))]:
        yield from tag.finditer(text, position, start)
        position = max(position, end)


def _first(text: str, tags: list[Tag]) -> int | None:
    """A tag in mid-sentence is only a mention, unless it has an end tag of its own."""
    closers = Counter(_name(tag) for tag in tags if tag["end"])
    openers = Counter(_name(tag) for tag in tags if not tag["end"])
    for index, tag in enumerate(tags):
        if tag["end"]:
            continue
        name = _name(tag)
        is_spoken_of = re.compile(r"[,.;:)]| +[^\s<]").match(text, tag.end())
        if starts_line(text, tag.start()) or (not tag["name"] and not (is_spoken_of and name == "!doctype")):
            return index
        if closers[name] >= (openers[name] if is_spoken_of else 1):
            return index
        if "=" in (tag["rest"] or "") and text.endswith((":", ": "), 0, tag.start()):
            return index
        openers[name] -= 1
    return None


def _outside_code(tags: list[Tag]) -> Iterator[tuple[int, Tag]]:
    inside = None
    for index, tag in enumerate(tags):
        if inside is None or (tag["end"] and _name(tag) == inside):
            inside = _name(tag) if not tag["end"] and _name(tag) in _CODE else None
            yield index, tag


def _from_last_document(text: str, tags: list[Tag]) -> list[Tag]:
    """A document that starts a line replaces a finished one before it, and the examples in the talk before it."""
    start, is_open = 0, starts_line(text, tags[0].start()) and _name(tags[0]) != "!--"
    for index, tag in _outside_code(tags):
        if _name(tag) == "html" and tag["end"]:
            is_open = False
        elif not is_open and _name(tag) in ("!doctype", "html"):
            is_lone = re.compile(r"\s*<").match(text, tag.end()) is None
            if index == 0 or (starts_line(text, tag.start()) and not is_lone):
                start, is_open = index, True
    return tags[start:]


def _end(text: str, tags: list[Tag]) -> int:
    """Where nothing is open any more and no later line starts with a tag, the rest is talk."""
    closed = {_name(tag) for tag in tags if tag["end"]}
    last_line = max((index for index, tag in enumerate(tags) if starts_line(text, tag.start())), default=0)
    depth: Counter[str] = Counter()
    outermost = None
    for index, tag in _outside_code(tags):
        name = _name(tag)
        if name in closed:
            outermost = outermost or (None if tag["end"] else name)
            depth[name] += -1 if tag["end"] else 1
        if tag["end"] and (name == "html" or (name == outermost and depth[name] <= 0)):
            outermost = None
            depth.clear()
            if last_line <= index < len(tags) - 1:
                following = tags[index + 1].start()
                if (end := _after(text, tag, following)) < following:
                    return end
    is_cut_mid_tag = re.compile(r"(?m)^[ \t]*<[a-zA-Z/]").search(text, tags[-1].end())
    return _after(text, tags[-1], len(text)) if tags[-1]["end"] and not is_cut_mid_tag else len(text)


def _after(text: str, closer: Tag, limit: int) -> int:
    """Text that runs on after an end tag belongs to the page: to the end of the line, or else of the paragraph."""
    name = _name(closer)
    boundary = r"\n" if name in BLOCKS or name in _CODE or "-" in name else r"\n[ \t]*\n"
    found = re.compile("" if name == "html" else boundary).search(text, closer.end(), limit)
    return found.start() if found else limit
