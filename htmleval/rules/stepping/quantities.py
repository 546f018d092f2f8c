"""Reading a column of texts as dates, amounts or measures."""

import contextlib
import re
import unicodedata
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import Any

_LONGEST = 100  # characters
_MOST_WORDS = 8  # of a quantity that begins a longer text
# The date parser would also take a bare number, or "1h".
_SIGN_OF_A_DATE = re.compile(
    r"(?i)\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon\b|monday|tue|wed|thu|fri|sat|sun)"
    r"|\d[/:]\d|\d ?[ap]m\b|\d{4}-\d|\d[-.]\d\d?[-.]\d{4}"
)
_DAY_FIRST = re.compile(r"(?<![\d/-])(?:1[3-9]|[23]\d)[/-]\d|\d\.\d\d?\.\d{4}")
_PARTS_NOT_GIVEN = datetime(2024, 1, 1)  # a Monday, in a leap year
_AMOUNT = re.compile(r"(?P<before>\D*?)(?P<digits>\d(?:[\d.,' ]*\d)?|\.\d+)(?P<scale>[kKMBGT]\b)?(?P<after>\D*)")
_SCALES = {None: 1, "k": 10**3, "K": 10**3, "M": 10**6, "B": 10**9, "G": 10**9, "T": 10**12}
_DECIMAL = r"[-−+]?\d++(?:,\d{3})*+(?:[.,]\d++)?+(?![.,]\d)"  # and not the start of 1.2.3
_PRICE = r"[-−+]?(?:[$€£¥₹]\d[\d.,]*[kKMB]?|\d[\d.,]* ?[$€£¥₹])"
_MEASURE = r"(\d[\d.,]*+) ?([a-z]++),? ?"
# Units that can be compared with each other, by their size in the smallest.
_UNITS = (
    {"b byte": 1, "kb kib": 2**10, "mb mib": 2**20, "gb gib": 2**30, "tb tib": 2**40},
    {
        "ms": 1,
        "s sec second": 1000,
        "m min minute": 60_000,
        "h hr hour": 3_600_000,
        "d day": 86_400_000,
        "w wk week": 7 * 86_400_000,
        "mo month": 30 * 86_400_000,
        "y yr year": 365 * 86_400_000,
    },
    {"mm": 1, "cm": 10, "m": 1000, "km": 10**6},
    {"in": 1, "ft": 12, "yd": 36, "mi": 63_360},
    {"mg": 1, "g": 1000, "kg": 10**6, "t": 10**9},
    {"oz": 1, "lb": 16},
    {"ml": 1, "cl": 10, "l": 1000},
)


def in_digits(text: str) -> str:
    """With the everyday ways of writing a quantity that use words or symbols in place of digits."""
    if re.fullmatch("[★⭐☆](?:[★⭐☆\ufe0f ]|1/2)*", text):  # ½ has been folded
        return str(text.count("★") + text.count("⭐") + text.count("1/2") / 2)
    if quarter := re.fullmatch(r"Q([1-4]),? (\d{4})", text):
        return f"{quarter[2]}-{3 * int(quarter[1]):02}-01"
    text = re.sub(r"(?i)^(?:about )?an? (?=\w+ ago$)", "1 ", text)
    return re.sub(r"^[▼▾↓] ?(?=[\d.,]+ ?%)", "-", text)


def as_quantities(texts: Sequence[str]) -> Sequence[Any] | None:
    """By the first reading that fits them all, if one does."""
    if any(len(text) > _LONGEST for text in texts):
        return None
    plain = list(map(_without_symbols, texts))
    for read in (_scores, _clock_readings, _dates, _amounts, _measures):
        with contextlib.suppress(ValueError, ArithmeticError):
            return read(plain)
    return None


def leading_quantity(text: str) -> str | None:
    """The date, measure or price with which a text begins, where it is plain how far that reaches."""
    words = _without_symbols(text).split()[:_MOST_WORDS]
    for count in range(len(words), 0, -1):
        start, rest = " ".join(words[:count]), " ".join(words[count:])
        could_be_a_name = rest[:1].isalpha()  # as "1TB SSD" is
        if _is_a_whole_date(start) or re.fullmatch(_PRICE, start) or (_is_a_measure(start) and not could_be_a_name):
            return start
    return None


def leading_decimals(texts: Sequence[str]) -> Sequence[Any] | None:
    """For texts such as "4.5 (120)". As words, 4.75 would come after 4.8."""
    numbers = [found[0] for text in texts if (found := re.match(_DECIMAL, _without_symbols(text)))]
    return as_quantities(numbers) if len(numbers) == len(texts) and not all(map(str.isdigit, numbers)) else None


def begins_with_a_quantity(text: str) -> bool:
    words = _without_symbols(text).split()
    starts = (text, " ".join(words[:2]))
    is_measured = any(map(_is_a_measure, (*starts, *words[:1])))
    return is_measured or any(map(_is_date, starts)) or leading_quantity(text) is not None


def _is_a_whole_date(text: str) -> bool:
    """It has a year. A small number after that belongs to the words that follow, as in "3 days ago"."""
    return bool(re.search(r"\d{4}", text)) and not re.search(r"\d{4},? \d\d?$", text) and _is_date(text)


def _is_a_measure(text: str) -> bool:
    with contextlib.suppress(ValueError, ArithmeticError):
        return bool(_measures([text])) and not re.fullmatch(r"\d+[A-Za-z]", text)  # 12B may be a seat
    return False


def _without_symbols(text: str) -> str:
    """Icons, and the signs of an estimate."""
    kept = (character for character in text if unicodedata.category(character) != "So")
    return "".join(kept).lstrip("<>~≈\ufe0f ").rstrip("\ufe0f ")


def _is_date(text: str) -> bool:
    return any(isinstance(key, datetime) for key in as_quantities([text]) or ())


def _scores(texts: Sequence[str]) -> list[Decimal]:
    """Such as 4.5/5, all out of the same number."""
    scores = [found for text in texts if (found := re.fullmatch(r"(\d+(?:[.,]\d+)?) ?/ ?(\d+)", text))]
    if len(scores) < max(2, len(texts)) or len({score[2] for score in scores}) > 1:
        raise ValueError
    return _amounts([score[1] for score in scores])


def _clock_readings(texts: Sequence[str]) -> list[int]:
    """Times of day, or lengths such as 25:10 and 1:02:03."""
    if len(texts) < 2 or not all(re.fullmatch(r"\d+(?::\d\d){1,2}", text) for text in texts):
        raise ValueError
    return [sum(int(part) * 60**place for place, part in enumerate(reversed(text.split(":")))) for text in texts]


def _dates(texts: Sequence[str]) -> list[datetime]:
    """And times. The month comes first, unless one of them shows that the day does."""
    if not all(map(_SIGN_OF_A_DATE.search, texts)):
        raise ValueError
    from dateutil.parser import parse

    day_first = any(map(_DAY_FIRST.search, texts))
    plain = [re.sub("[·•|]", " ", text) for text in texts]
    return [parse(text, default=_PARTS_NOT_GIVEN, dayfirst=day_first, ignoretz=True) for text in plain]


def _amounts(texts: Sequence[str]) -> list[Decimal]:
    """They share their unit: "Room 9" and "Hall 10" are words."""
    amounts = [found for text in texts if (found := _AMOUNT.fullmatch(text))]
    units = {re.sub(r"[^a-zA-Z]|s\b", "", amount["before"] + amount["after"]) for amount in amounts}
    if len(amounts) < len(texts) or len(units) > 1:
        raise ValueError
    decimal_comma = _has_decimal_comma(texts)
    are_bytes = any(amount["scale"] == "G" for amount in amounts)  # where B is not for billions
    scales = _SCALES | {"B": 1} if are_bytes else _SCALES

    def size(amount: re.Match[str]) -> Decimal:
        is_negative = re.search(r"(?<![A-Za-z])[-−–(]", amount["before"])
        return _number(amount["digits"], decimal_comma) * scales[amount["scale"]] * (-1 if is_negative else 1)

    return list(map(size, amounts))


def _measures(texts: Sequence[str]) -> list[Decimal]:
    """Such as 900 KB and 1.2 MB, or 45m and 1h 30m."""
    lowered = [text.lower().removesuffix(" ago") for text in texts]
    if not all(re.fullmatch(f"0|(?:{_MEASURE})++", text) for text in lowered):
        raise ValueError
    measures, decimal_comma = [re.findall(_MEASURE, text) for text in lowered], _has_decimal_comma(texts)
    for family in _UNITS:
        singular = {name: size for names, size in family.items() for name in names.split()}
        sizes = {f"{name}s": size for name, size in singular.items()} | singular
        if all(unit in sizes for parts in measures for _, unit in parts):
            return [Decimal(sum(_number(n, decimal_comma) * sizes[unit] for n, unit in parts)) for parts in measures]
    raise ValueError


def _has_decimal_comma(texts: Sequence[str]) -> bool:
    return any(re.search(r"\d,\d{1,2}(?![\d,])", text) for text in texts)


def _number(digits: str, decimal_comma: bool) -> Decimal:
    if decimal_comma:
        digits = digits.replace(".", "").replace(",", ".")
    return Decimal(re.sub("[,' ]", "", digits))
