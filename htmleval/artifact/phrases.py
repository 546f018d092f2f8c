"""Finding a phrase as a reader would: it starts where a word starts, and a number in it is whole.

It may end inside a word, so `3 item` is found in `3 items`. Both texts are folded.
"""

import re
import unicodedata
from collections.abc import Iterator

# Scripts that put no space between words, or before a particle: Thai, Lao, Tibetan, Myanmar, Khmer, and East Asia's.
_UNSPACED = "[\u0e00-\u109f\u1100-\u11ff\u1780-\u17ff\u2e80-\ua4cf\uac00-\ud7ff\uf900-\ufaff\U00020000-\U0003ffff]"
_NUMBER_BEGAN = r"(?:\d[.,:']?|(?<![\w.)%-])[-.])\Z"  # a dash or a stop after a word is no sign
_SIGN = r"(?<![\w.)%-])-\Z"
_NUMBER_GOES_ON = r"\d|(?!(?:\.00?|:00)(?![.,:]?\d))[.,:']\d"  # 5.00 is still 5, and 9:30:00 is 9:30


def occurrences(phrase: str, text: str) -> Iterator[int]:
    start = -1
    while (start := text.find(phrase, start + 1)) >= 0:
        if not phrase or (_starts_well(phrase, text, start) and _ends_well(phrase, text, start + len(phrase))):
            yield start


def has_phrase(text: str, phrase: str, *, ignore_case: bool = False) -> bool:
    if ignore_case:
        text, phrase = text.casefold(), phrase.casefold()
    return next(occurrences(phrase, text), None) is not None


def _starts_well(phrase: str, text: str, start: int) -> bool:
    before = text[max(0, start - 3) : start]
    if not before or before[-1].isspace():
        return True
    began = _NUMBER_BEGAN if phrase[0].isdecimal() else _SIGN if re.match(r"[$€£¥]\d", phrase) else None
    if began and re.search(began, before):
        return False
    return not (_is_in_a_word(phrase[0]) and _is_in_a_word(before[-1]))


def _ends_well(phrase: str, text: str, end: int) -> bool:
    return not (phrase[-1].isdecimal() and re.match(_NUMBER_GOES_ON, text[end : end + 6]))


def _is_in_a_word(character: str) -> bool:
    if character.isascii():
        return character.isalnum()
    return unicodedata.category(character)[0] in "LMN" and not re.match(_UNSPACED, character)
