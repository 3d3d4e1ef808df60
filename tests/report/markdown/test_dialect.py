from pathlib import Path

import pytest

from swissknife.report.markdown import escape, parser
from swissknife.report.markdown.nodes import plain, walk
from swissknife.report.markdown.text import printable
from swissknife.report.markdown.tree import read
from tests.report.markdown.samples import random_markdown


def blocks(markdown):
    return read(markdown, Path("nowhere")).blocks


def found(markdown, kind):
    return [node.text or plain(node.children) for node in walk(blocks(markdown)) if node.kind == kind]


def grid(markdown):
    return [[plain(cell.children) for cell in row.children] for row in blocks(markdown)[0].children]


@pytest.mark.parametrize(
    "text",
    [
        "$5 to $9",
        "$5-$9 and $1,000–$2,000",
        "US$5, or CA$7",
        "$5/$9",
        "5$ or 9$",
        "$5 million ($ in millions)",
        "Sales ($) and costs ($)",
        "$2.1B→$4.4B",
        "从$5涨到$9",
        "$$ to $$$",
        "$AAPL and $MSFT",
        "$5 (in US$)",
        "$(12) and $(3)",
        "costs $5k+ or 4k$",
    ],
)
def test_money_is_not_maths(text):
    assert not found(text, "math")
    assert plain(blocks(text)) == text


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("so $x^2$.", "x^2"),
        ("$n$ items", "n"),
        ("$2x + 1$", "2x + 1"),
        (r"$5\%$", r"5\%"),
        (r"约$\sim$1 nm", r"\sim"),
        (r"a \( w^T w \) b", "w^T w"),
        (r"a \[ x = 1 \] b", "x = 1"),
        ("a $$x = 1$$ b", "x = 1"),
        ("$5 buys $y_1$", "y_1"),
    ],
)
def test_inline_maths(text, formula):
    assert found(text, "math") == [formula]


def test_display_maths_interrupts_a_paragraph():
    assert found("So:\n\\[\na\n+ b\n\\]\n$$c$$", "math_block") == ["a\n+ b", "c"]


def test_escaped_brackets_are_not_maths():
    assert plain(blocks(r"\[1\] \(see\) \(2022\)")) == "[1] (see) (2022)"
    assert found(r"\[see https://example.org/a_b \] \[run `a_b`\]", "math") == []


def test_a_ragged_table_keeps_every_cell():
    assert grid("| a | b |\n|---|---|\n| 1 |\n| 1 | 2 | 3 |") == [
        ["a", "b", ""],
        ["1", "", ""],
        ["1", "2", "3"],
    ]
    assert grid("| a | b | c |\n|---|---|\n| 1 | 2 | 3 |") == [["a", "b", "c"], ["1", "2", "3"]]


def test_cells_past_words_limit_join_the_last_column():
    rows = grid("| a |\n|---|\n" + "|".join(map(str, range(70))))
    assert len(rows[1]) == 63
    assert rows[1][-1] == "62|63|64|65|66|67|68|69"


def test_a_pipe_in_code_or_a_link_stays_in_its_cell():
    assert grid("| a | b |\n|-|-|\n| `x|y` | [p | q](https://example.org) |")[1] == ["x|y", "p | q"]


def test_text_right_below_a_table_is_not_a_row():
    assert [block.kind for block in blocks("| a |\n|---|\n| 1 |\nSource: us")] == ["table", "paragraph"]


def test_a_citation_may_follow_a_closing_fence():
    assert [block.kind for block in blocks("```\ncode\n``` [2]\n\n# Next")] == [
        "code_block",
        "paragraph",
        "heading",
    ]


def test_bold_beside_chinese_punctuation():
    assert found("**结论：**增长，称为**“九阶层”**的模型", "strong") == ["结论：", "“九阶层”"]


@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("(see https://example.org/a_(b)).", "https://example.org/a_(b)"),
        ("见https://example.org/中产，好", "https://example.org/中产"),
        ("**https://example.org/a_b_c**", "https://example.org/a_b_c"),
        ("www.example.org, too", "www.example.org"),
    ],
)
def test_a_bare_address_is_a_link(text, address):
    assert found(text, "link") == [address]


def test_formatting_tags_are_read_and_other_tags_are_text():
    markdown = "<b>x</b> List<String> the <table> element <script>a()</script><!-- hidden -->"
    assert found(markdown, "strong") == ["x"]
    assert plain(blocks(markdown)) == "x List<String> the <table> element <script>a()</script>"


def test_wrapped_lines_join_and_entries_stay_apart():
    assert [plain([block]) for block in blocks("one\ntwo\n\n中\n文\n\n[1] a\n[2] b")] == [
        "one two",
        "中文",
        "[1] a",
        "[2] b",
    ]
    assert len(found("**Date:** today\n**By:** us", "break")) == 1


def test_no_footnote_is_lost():
    tree = read("a[^1] b[^7] [^x-z]\n\n[^1]: one[^2]\n[^2]: two", Path())
    assert [plain([block]) for block in tree.blocks] == ["a b[7] [^x-z]", "[2] two"]
    assert plain(tree.notes["1"]) == "one[2]"


def test_a_footnote_before_parentheses_is_not_a_link():
    assert found("a[^1](2022)\n\n[^1]: one", "note") == ["1"]


@pytest.mark.parametrize(
    "markdown",
    [">" * 500 + " deep", "- " * 500 + "deep", "*a **b " * 500 + "deep" + "** c*" * 500, "[" * 500 + "deep"],
    ids=["quotes", "lists", "emphasis", "brackets"],
)
def test_deep_nesting_keeps_its_text(markdown):
    assert "deep" in plain(blocks(markdown))


def test_escaped_text_is_only_text():
    md = parser()
    for seed in range(1500):
        text = random_markdown(seed).replace("\ufdd0", "").replace("\ufdd1", "").replace("\ufdd2", "")
        expected = " ".join(printable(text).split())
        if expected:
            (inline,) = (token for token in md.parse(escape(text)) if token.tag != "p")
            assert [(token.type, token.content) for token in inline.children] == [("text", expected)], seed
