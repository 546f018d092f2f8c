"""Input that several test modules use."""

import csv

from hypothesis import strategies as st
from support import CORPUS

CASES = list(csv.DictReader((CORPUS / "cases.tsv").read_text(encoding="utf-8").splitlines(), delimiter="\t"))

TAGS = "div p b i a table tr td caption ul li form button h1 svg title script style textarea br x-y span math".split()
SOUP = st.lists(
    st.sampled_from(
        [f"<{tag}>" for tag in TAGS]
        + [f"</{tag}>" for tag in TAGS]
        + ["<p id=a id=b>", "<a href='>'>", "<i/>", "<!--", "-->", "<![CDATA[", "]]>", "x", "<", '"', "&amp;", "\n"]
    ),
    max_size=30,
).map(lambda parts: "<!doctype html>" + "".join(parts))
