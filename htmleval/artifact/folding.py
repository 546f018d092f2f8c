"""Folding: removing the differences between texts that a reader cannot see, and no others."""

import re
import unicodedata

# Noncharacters that reader text holds for a moment, to say what its markup did.
RAISED, LOWERED, JOINT = "\ufdd0", "\ufdd1", "\ufdd2"
_MARKS = f"[{RAISED}-{JOINT}]"
_INVISIBLE = (
    f"\u00ad\u034f\u061c\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff{RAISED}-{JOINT}"
    "\U000e0100-\U000e01ef"
)
_PLAIN = {
    **dict.fromkeys("‘’‚‛ʼ", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("\u2010\u2011\u2212", "-"),
    "\u2044": "/",
}
_CHANGED = f"[{_INVISIBLE}{''.join(_PLAIN)}]"  # though NFKC leaves them
# NFKC would run these into the number before them, and make 102 of 10².
_AFTER_A_NUMBER = (
    rf"(?<=\d)(?:(?P<raised>{RAISED}(?=[-+−]?\d)|(?=[²³¹⁰⁴-⁻ⁿ]))"
    rf"|(?P<lowered>{LOWERED}(?=\d)|(?=[₀-₉]))|(?=[¼-¾⅐-⅞①-⑳]))"
)
_SEPARATORS = {"raised": "^", "lowered": "_", None: " "}


def fold(text: str) -> str:
    """With even white space, plain quotes and dashes, and one Unicode form."""
    text = " ".join(text.split())
    if text.isascii():
        return text
    folded = fold_characters(text)
    return text if folded == text else " ".join(folded.split())


def fold_characters(text: str) -> str:
    # Most text outside ASCII has only such signs as arrows, dashes and accented letters, which stay as they are.
    if unicodedata.is_normalized("NFKC", text) and not re.search(_CHANGED, text):
        return text
    text = re.sub(_AFTER_A_NUMBER, lambda found: _SEPARATORS[found.lastgroup], text)
    text = unicodedata.normalize("NFKC", re.sub(f"[{_INVISIBLE}]", "", text))
    return re.sub(f"[{''.join(_PLAIN)}]", lambda found: _PLAIN[found[0]], text)


def as_written(text: str) -> str:
    """With only the white space that a browser collapses made even."""
    return re.sub(r"[ \t\n\f\r]+", " ", re.sub(_MARKS, "", text)).strip(" ")
