"""Our own scanners against independent ones, or against their invariants. FUZZ_EXAMPLES=20000 digs deeper."""

import fnmatch
import re

import pytest
import tinycss2
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from samples import SOUP
from support import write_suite

import htmleval
from htmleval.artifact import Page
from htmleval.artifact.comments import find_comments
from htmleval.artifact.html import markup
from htmleval.artifact.html.reader import join_parts, text_parts
from htmleval.artifact.reply.reply import Reply
from htmleval.artifact.script.comments import parsed_comments
from htmleval.artifact.source import Source
from htmleval.system import globs


def soup(*parts, size=14):
    return st.lists(st.sampled_from(parts), max_size=size).map("".join)


def pieces(text):
    return text.split("|")


REPLIES = soup(
    *pieces("```|````|~~~|html|css|js|sh|\n|\n|\n\n| |  |> |- |`|\\|<think>|</think>|<b>|</b>|<!--|-->|<pre>|<html>"),
    *pieces("</html>|<!doctype html>|<script>|<style>|bad|[a]: |&#|é\u0301|\r|\f|//|/*|#|{|}|a:|: "),
    size=25,
)
TEMPLATES = soup(
    *pieces(
        "<template>|</template>|<?php |?>|<%|%>|{#|#}|---\n|\n|<!--|-->|//|/*|'|\"|<b| :alt=|>|bad|<style>|<script>"
    )
)
MORE_SOUP = soup(
    *pieces("<p hidden>|<b title='>&'>|<img alt=a>|<iframe title=f>|</iframe>|<xmp>|<?a>|<!a>|<a =b c\"=>|<svg>|a| "),
    *pieces("<template shadowrootmode=open>|<noscript>|<html hidden>|<div>|</div>|<tr>|<pre>\n|&nbsp;&amp;lt;|&notit"),
)
NAMES = st.sampled_from([None, *(f"a.{end}" for end in "md html tsx scss sql py vue astro php njk erb".split())])


@pytest.fixture(scope="module")
def suites(tmp_path_factory):
    rules = [{"forbidden": "bad|<b", "in": scope} for scope in ("css", "js", "text", "code", "raw")]
    rules += [{"forbidden": "bad|<b"}, {"text": "BAD"}, {"component": "bad"}, {"complete": True}, {"xpath": "//b"}]
    return [
        htmleval.load_suite(write_suite(tmp_path_factory.mktemp("s"), *rules, artifact=kind))
        for kind in ("html", "prose")
    ]


@given(REPLIES | SOUP | TEMPLATES, NAMES)
def test_any_text_gets_a_verdict_that_points_into_it(suites, text, name):
    lines = Source("", text).text.split("\n")
    for verdict in (suite.grade_text("e", text, name) for suite in suites):
        assert verdict.status in ("pass", "fail")
        for place in (place for rule in verdict.rules for place in rule.evidence):
            assert 1 <= place.column <= len(lines[place.line - 1]) + 1


TALK = soup(*pieces("Use |a <dialog> |the <form>, |<b> and </b> |it. "), size=5).map("So: yes. {}".format)


@given(
    TALK.filter(lambda talk: "</b>" not in talk), TALK, st.sampled_from(["<form>\n<p>a\n</form>", "<html><p>a</html>"])
)
def test_talk_is_no_part_of_a_bare_page(before, after, page):
    assert Reply(Source("", f"{before}\n{page}\n{after}")).markup().text == page


@given(soup("```\n", "````\n", "```html\n", "~~~\n", "~~~ css\n", "a\n", "\n", "`a`\n", "``` `\n", "<b>a</b> b\n\n"))
def test_fences_agree_with_commonmark(text):
    theirs = [(token.info.strip(), token.content) for token in MarkdownIt().parse(text) if token.type == "fence"]
    # CommonMark has no fence inside another, which models write.
    assume(not any(re.search(r"(?m)^(```|~~~ )\w", content) for _, content in theirs))
    assert [(fence.language, fence.content.text) for fence in Reply(Source("", text)).fences] == theirs


@given(soup("/*", "*/", "/", "*", "'", '"', "\\", "\n", " url(", ")", "a", " "))
@example("\\ url(/*")
@example("\\a url(/*")
@example("\\\\ url(/*")
@example("blur(1px) aurl(/* a */)")
def test_css_comments_agree_with_tinycss2(text):
    def comments(tokens):
        for token in tokens:
            yield from [token.value] if token.type == "comment" else comments(getattr(token, "arguments", ()))

    ours = [re.sub(r"\*/\Z", "", text[start + 2 : end]) for start, end in find_comments(text, "css")]
    assert ours == list(comments(tinycss2.parse_component_value_list(text)))


LIVE = st.sampled_from(
    [
        *[
            "'/*'",
            '"//"',
            "'\\'//'",
            "`//${'`'}/*`",
            "`${ {a: `*/`}.a }//`",
            "/[/*]/",
            "/\\/\\//g",
            "a / b",
            "(a) / 2",
            "a++ / 2",
        ],
        *[
            "<p>it's // text {'/*'}</p>",
            "<a href='//x' b={1 / 2} />",
            "<><b>/*</b></>",
            "a < b",
            "f(() => { return /'/ })",
        ],
        "(() => { if (a(b)) /'/.test(c) })",
    ]
)
COMMENTS = st.sampled_from(["/* ' */", "/* ` // */", '// " /* \n', "/**/", "// </p>\n"])


@given(st.lists(st.tuples(COMMENTS | st.just(""), LIVE, COMMENTS | st.just("")), max_size=5))
def test_script_comments_are_found_and_nothing_else(statements):
    text = "".join(f"x = {before} {code} {after};" for before, code, after in statements)
    planted = [comment.rstrip("\n") for before, _, after in statements for comment in (before, after) if comment]
    assert [text[start:end] for start, end in find_comments(text, "tsx")] == planted
    assert [text[start:end] for start, end in parsed_comments(text, "tsx")] == planted


@given(st.text("ab*?.[(", max_size=7), st.text("ab.[(", min_size=1, max_size=7))
def test_a_name_matches_as_fnmatch_says(pattern, name):
    assert globs.match_name(pattern, name) == fnmatch.fnmatchcase(name, pattern.replace("[", "[[]"))


@given(
    st.lists(st.sampled_from(["a", "b", "*", "**", "{a,b}"]), min_size=1, max_size=4),
    st.lists(st.sampled_from("abc"), min_size=1, max_size=5),
)
def test_a_path_matches_as_a_regex_says(segments, names):
    parts = [{"*": "./", "**": "(./)*", "{a,b}": "[ab]/"}.get(segment, segment + "/") for segment in segments]
    pattern = "".join(parts) + ("./" if segments[-1] == "**" else "")
    assert globs.matches("/".join(segments), "/".join(names)) == bool(re.fullmatch(pattern, "/".join(names) + "/"))


@given(SOUP | MORE_SOUP)
@example("<math><![CDATA[<div>")
def test_copying_in_bulk_gives_the_same_normal_form(text):
    quick = markup.Markup(Source("", text))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(markup, "_NORMAL_RUN", re.compile("(?!)"))
        slow = markup.Markup(Source("", text))
    assert (quick.normal.text, quick.comments) == (slow.normal.text, slow.comments)


@given(SOUP | MORE_SOUP)
def test_quick_reader_text_equals_the_walk_and_leaves_the_tree_whole(text):
    page = Page(Source("", text))
    before = page.tree.root.html, [page.tree.offset(element) for element in page.tree.elements()]
    assert page.reader().text == join_parts(text_parts(page.tree.root, page.tree.hidden))
    assert (page.tree.root.html, [page.tree.offset(element) for element in page.tree.elements()]) == before
