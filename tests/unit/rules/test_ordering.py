"""Whether a column is in order."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from htmleval.errors import CheckError
from htmleval.rules.stepping.ordering import order_fault


@pytest.mark.parametrize(
    "texts",
    [
        ["-$5.00", "$89.99", "$640", "$1,200.50"],
        ["(12)", "0.5", "3"],
        ["89,99 €", "640,00 €", "1.200,50 €"],
        ["950", "3.4k", "1M"],
        ["1 day", "2 days", "10 days"],
        ["Dec 9, 2025", "Feb 10, 2026", "Apr 1, 2026"],
        ["30 April", "2 May", "1 June"],
        ["13/01/2026", "02/02/2026"],
        ["2/1/2026", "10/1/2026", "1/2/2027"],
        ["02.03.2026", "01.04.2026"],
        ["$85", "$900", "N/A", "$1,200"],
        ["Free", "$85", "$900", "Contact us"],
        ["9:00 AM", "11:00 AM", "1:00 PM"],
        ["Jan 2026", "Feb 2026", "Apr 2026"],
        ["January", "February", "April"],
        ["Jan 5, 2026, 9:00 AM", "Apr 2, 2026 at 9:00 AM", "Apr 2, 2026 · 1:00 PM", "Never"],
        ["Wed, Jan 7", "Fri, Feb 6", "Mon, Mar 2"],
        ["2026-03-31T09:00:00Z", "2026-03-31T10:00:00Z"],
        ["900 B", "900 KB", "1.2 MB", "3 GB"],
        ["45m", "1h 30m", "2 days"],
        ["5 minutes ago", "2 hours ago", "1 week ago"],
        ["900 m", "1,2 km"],
        ["Jan 5, 2024 11 months ago", "Feb 1, 2024 10 months ago", "Apr 2, 2024 8 months ago"],
        ["Jan 5, 2024 3 comments", "Jan 5, 2024 1 comment", "Apr 2, 2024 2 comments"],
        ["📅 Jan 5", "🗓️ Feb 1", "Apr 2 ⚠️"],
        ["0", "< 1 KB", "900 KB", "~1.2 MB"],
        ["512", "4.0K", "1.2M", "3G"],
        ["512B", "4.0K", "3G"],
        ["900 KB (2 files)", "1.2 MB (40 files)"],
        ["$900 paid", "$1,200 overdue"],
        ["2B", "12A", "12B", "14B"],
        ["Minutes April 2024", "Minutes March 2024"],
        ["★☆☆☆☆", "★★★☆☆", "★★★1/2☆", "★★★★★"],
        ["3.5/5", "4/5", "4.5/5", "5/5"],
        ["4 (7)", "4.5 (120)", "4.75 (30)", "4.8 (12)"],
        ["4.25 out of 5 (3 votes)", "4.5 out of 5 (1 vote)"],
        ["3:07", "12:30", "25:10", "1:02:03"],
        ["a minute ago", "5 minutes ago", "about an hour ago", "3 hours ago", "a day ago"],
        ["▼ 5.2%", "▼ 1.1%", "▲ 0.4%", "▲ 3.0%"],
        ["Q3 2023", "Q4 2023", "Q1 2024"],
        ["app_test.js", "app.js", "main.js"],
        ["app.js", "app_test.js", "main.js"],
        ["1.2.3", "1.10.2", "2.0.1"],
        ["9 Oak Ave", "12 Main St"],
        ["Ada", "June", "May", "Zoe"],
        ["Mars", "Mercury", "Saturn", "Sun"],
        ["3M", "7-Eleven", "Acme"],
        ["INV-9", "INV-10", "—", "INV-101"],
        ["ada", "Émile", "Hall 10", "Room 9"],
    ],
    ids=str,
)
def test_order_is_read_as_a_person_reads_it(texts):
    assert order_fault(texts, descending=False) is None
    assert order_fault(texts[::-1], descending=True) is None
    assert order_fault(texts, descending=True)


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=6))
def test_amounts_are_in_order_when_their_numbers_are(cents):
    texts = [f"{'-' * (amount < 0)}${abs(amount) / 100:,.2f}" for amount in cents]
    assert (order_fault(texts, descending=False) is None) == (cents == sorted(cents) and len(set(cents)) > 1)


@given(st.lists(st.text("019,.-$ kMa/²", max_size=8), min_size=1, max_size=4))
def test_no_texts_are_in_both_orders(texts):
    with contextlib.suppress(CheckError):
        assert order_fault(texts, descending=False) or order_fault(texts, descending=True)


@given(
    st.lists(st.datetimes().filter(lambda moment: moment.year > 1900), min_size=2, max_size=4),
    st.sampled_from(["%Y-%m-%d %H:%M", "%a, %b %d, %Y %I:%M %p", "%d %B %Y, %H:%M", "%m/%d/%Y %I:%M %p"]),
)
def test_dates_are_in_order_when_their_moments_are(moments, layout):
    moments = [moment.replace(second=0, microsecond=0) for moment in moments]
    fault = order_fault([moment.strftime(layout) for moment in moments], descending=False)
    assert (fault is None) == (moments == sorted(moments) and len(set(moments)) > 1)


@pytest.mark.parametrize(
    "texts",
    [
        ["3 days ago", "Apr 2, 2026", "Feb 1, 2026"],
        ["3 items", "1.2 MB", "900 KB"],
        ["Apr 2 3 days ago", "Feb 1 2 months ago"],
        ["3 items", "$1,200", "$900"],
        ["1TB SSD", "2TB HDD", "32GB RAM"],
    ],
    ids=str,
)
def test_quantities_are_never_compared_as_words(texts):
    with pytest.raises(CheckError, match=f'"{texts[0]}" cannot be compared with'):
        order_fault(texts, descending=False)


@pytest.mark.parametrize("texts", [["$85", "Free", "$900"], ["Jan 5, 2026", "Today", "Apr 2, 2026"]], ids=str)
def test_a_word_between_quantities_is_not_passed_over(texts):
    with pytest.raises(CheckError, match=f'"{texts[1]}" stands between'):
        order_fault(texts, descending=False)
    assert order_fault(texts, descending=True) == (2, f'comes after "{texts[0]}"')


def test_punctuation_alone_proves_no_order():
    with pytest.raises(CheckError, match="punctuation"):
        order_fault(["app.js", "app_test.js"], descending=False)


def test_words_among_numbered_names_are_not_skipped():
    assert order_fault(["Zebra", "Item 1", "Item 2", "Item 3"], descending=False) == (1, 'comes after "Zebra"')
