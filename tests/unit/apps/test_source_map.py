import string

from hypothesis import given
from hypothesis import strategies as st

from htmleval.apps.source_map import origin_of

DIGITS = string.ascii_uppercase + string.ascii_lowercase + string.digits + "+/"
NUMBER = st.integers(0, 100_000)


def vlq(number):
    rest, text = abs(number) * 2 + (number < 0), ""
    while rest >= 32:
        text, rest = text + DIGITS[rest % 32 + 32], rest // 32
    return text + DIGITS[rest]


@given(st.lists(st.tuples(st.integers(0, 1), NUMBER, NUMBER), min_size=1, max_size=6))
def test_each_place_is_read_back(places):
    """Three segments a line, ten columns apart."""
    mappings, before = "", (0, 0, 0)
    for index, place in enumerate(places):
        mappings += ("," + vlq(10) if index % 3 else ";A") + "".join(
            map(vlq, map(int.__sub__, place, before, strict=False))
        )
        before = place
    source_map = {"sources": ["a", "b"], "mappings": mappings}
    assert origin_of(source_map, 1, 0) is None
    for index, (source, line, column) in enumerate(places):
        assert origin_of(source_map, index // 3 + 2, index % 3 * 10 + 9) == ("ab"[source], line + 1, column)
