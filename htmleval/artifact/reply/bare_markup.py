"""Finding the markup in a reply that has no fence around it, though the talk beside it may mention tags."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from htmleval.artifact.html.reader import BLOCKS
from htmleval.artifact.html.tree import VOID
from htmleval.artifact.source import Span, View

Tag = re.Match[str]

_TAG = r"""(?i)<(?:!doctype[^<>]*+>|!--|(?P<end>/?)(?P<name>[a-z][\w-]*+)(?P<rest>(?=[\s/>])(?:[^<>"']++|"[^"]{0,2000}"|'[^']{0,2000}'|["'])*+)>)"""  # noqa: E501
_CODE = ("script", "style", "textarea")
_MARKUP_START = r"(?i)\s*+<(?:!doctype|!--|\?xml|[a-z][\w:.-]*+(?:[\s>]|/>))"
_WHOLE_DOCUMENT = r"(?i)\s*+(?:(?:<!--(?:(?!-->)[\s\S])*+-->|<\?xml[^>]*+>)\s*+)*+<(?:!doctype|html)[\s>]"


def starts_with_markup(text: str) -> bool:
    return re.match(_MARKUP_START, text) is not None


def is_whole_document(text: str) -> bool:
    return re.match(_WHOLE_DOCUMENT, text) is not None


def is_all_markup(answer: View) -> bool:
    """The common case, which is quick to tell: a fragment, or one document with nothing around it."""
    lowered = answer.ascii_lowered.strip()
    is_alone = lowered.find(b"<!doctype", 1) < 0 and lowered.find(b"</html", 0, -7) < 0
    return is_alone and lowered.endswith(b">") and starts_with_markup(answer.text)


def is_placeholder(text: str) -> bool:
    """As in `<your-server> start` or `<root>/index.html`."""
    first = re.match(r"\s*<([\w-]+)>", text)
    return bool(first and first[1].lower() not in BLOCKS and "</" not in text and not text.rstrip().endswith(">"))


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


def _is_spoken_of(text: str, tag: Tag) -> bool:
    return re.compile(r"""[,.;:)"'*]| +[^\s<]|\n\n""").match(text, tag.end()) is not None


def _first(text: str, tags: list[Tag]) -> int | None:
    """A tag in mid-sentence is only a mention, unless it has an end tag of its own."""
    lined = next((n for n, tag in enumerate(tags) if not tag["end"] and starts_line(text, tag.start())), None)
    if lined:
        lead = text[tags[lined - 1].end() : tags[lined].start()]
        if _name(tags[lined]) == "!doctype" or re.search(r":[ \t]*\n[ \t]*\n\s*\Z", lead[-200:]):
            return lined  # what comes before has only introduced the page
    closers = Counter(_name(tag) for tag in tags if tag["end"])
    openers = Counter(_name(tag) for tag in tags if not tag["end"])
    for index, tag in enumerate(tags):
        if tag["end"]:
            continue
        name, is_spoken_of = _name(tag), _is_spoken_of(text, tag)
        if index == lined or (not tag["name"] and not (is_spoken_of and name == "!doctype")):
            return index
        holds_tags = any(not following["end"] for following in tags[index + 1 : index + 2])
        if (holds_tags and closers[name] >= openers[name]) if is_spoken_of else closers[name]:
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
    """A document that starts a line replaces all before it: drafts, and the examples in the talk."""
    start, is_open = 0, starts_line(text, tags[0].start()) and _name(tags[0]) != "!--"
    for index, tag in _outside_code(tags):
        if _name(tag) == "html" and tag["end"]:
            is_open = False
        elif _name(tag) == "!doctype" or (_name(tag) == "html" and not is_open):
            is_lone = re.compile(r"\s*<").match(text, tag.end()) is None
            if index == 0 or (starts_line(text, tag.start()) and not is_lone):
                start, is_open = index, True
    while start and _name(before := tags[start - 1]) == "!--":
        if not text[before.start() : tags[start].start()].rstrip().endswith("-->"):
            break
        start -= 1  # its own leading comment
    return tags[start:]


def _end(text: str, tags: list[Tag]) -> int:
    """Where nothing is open any more and no later line starts with a tag, the rest is talk."""
    if re.compile(r"(?m)^[ \t]*<[a-zA-Z/][^<>]*+\Z").search(text, tags[-1].end()):  # cut off inside a tag
        return len(text)
    closed = {_name(tag) for tag in tags if tag["end"]}
    lined = [index for index, tag in enumerate(tags) if starts_line(text, tag.start())]
    last_line = max(lined, default=0)
    last_certain = max((index for index in lined if not _is_spoken_of(text, tags[index])), default=0)
    depth, outermost, runs_on = 0, None, False
    for index, tag in _outside_code(tags):
        name, ends_it_all = _name(tag), False
        if outermost is None and not tag["end"] and tag["name"]:
            outermost = name if name in closed else None
            runs_on |= name not in closed and name not in VOID  # such as a <p> with no end tag
            ends_it_all = name in VOID and not runs_on
        if name == outermost:
            depth += -1 if tag["end"] else 1
        if tag["end"] and (name == "html" or (name == outermost and depth <= 0)):
            depth, outermost, ends_it_all = 0, None, True
        if ends_it_all and index >= (last_certain if name == "html" else last_line):
            following = tags[index + 1].start() if index + 1 < len(tags) else len(text)
            if (end := _after(text, tag, following)) < following:
                return end
    return _after(text, tags[-1], len(text)) if tags[-1]["end"] else len(text)


def _after(text: str, closer: Tag, limit: int) -> int:
    """Text that runs on after an end tag belongs to the page: to the end of the line, or else of the paragraph."""
    name = _name(closer)
    boundary = r"\n" if name in BLOCKS or name in _CODE or "-" in name else r"\n[ \t]*\n"
    found = re.compile("" if name == "html" else boundary).search(text, closer.end(), limit)
    return found.start() if found else limit
