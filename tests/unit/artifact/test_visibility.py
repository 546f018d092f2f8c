"""Reader text, names and `visible` agree on what markup hides."""

import pytest

from htmleval.artifact import Page
from htmleval.artifact.html.names import Names
from htmleval.artifact.html.visibility import is_visible
from htmleval.artifact.source import Source


@pytest.mark.parametrize(
    ("outer", "inner", "text"),
    [
        ("", "", "a b"),
        ("hidden", "", ""),
        ("style=display:none", "style=visibility:visible", ""),
        ("style=visibility:hidden", "", ""),
        ("style=visibility:collapse", "style=visibility:inherit", ""),
        ("style=visibility:hidden", "style=visibility:visible", "b"),
        ("", "style=visibility:hidden", "a"),
    ],
)
def test_all_agree(outer, inner, text):
    page = Page(Source("page.html", f"<button><i {outer}>a <b {inner}>b</b></i></button>"))
    tree = page.tree
    assert page.reader().text == text
    assert Names(tree).name(tree.select("button")[0]) == text
    assert [is_visible(tree, element) for element in tree.select("i, b")] == ["a" in text, "b" in text]
