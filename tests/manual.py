"""The pages of the manual, and their code blocks."""

import re
from functools import cache

import pytest
from markdown_it import MarkdownIt
from support import ROOT

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]


def each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.relative_to(ROOT).as_posix())


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(text_of(page))


def blocks(page, *languages):
    return [token for token in tokens(page) if token.type == "fence" and token.info in languages]


def checked(script):
    """A script that stops unless each command exits 0, or with the code that ends its line: `; echo $?  # 1`."""
    check = r' && code=0 || code=$?; [ $code = \1 ] || { echo "exit $code, not \1" >&2; exit 1; }'
    return "set -e\n" + re.sub(r"(?m); echo \$\?  # (\d+)$", check, script)
