import random

import pytest

from swissknife.report.draft import Draft
from swissknife.report.markdown.nodes import walk

TABLE = "| Item | 2024 |\n|---|---|\n| Sales | 5 |\n"


def read(draft):
    return Draft.read(draft, {"a", "b"}).statements


def texts(draft):
    return [statement.text for statement in read(draft)]


def sources(draft, kind):
    return ["".join(c.source for c in s.citations) for s in read(draft) if s.kind == kind]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Sales rose [@a, p. 1].", "Costs fell. [@b, p. 2]", "So it goes."],
        ["The U.S. Navy paid Acme Inc. approx. $5.3 million on Dec. 31.[@a]", "3M did not."],
        ['He said "We won. They lost." [@a]', "Then he left."],
        ["Am 31. Dezember waren es 5 Mio. Euro [@a].", "Danach nicht."],
        ["**Margin.**", "It rose!", "Did it?"],
        ["收入增长了。[@a]", "成本下降【@b，第2页】。", "利润不变。"],
        ["هل ارتفعت؟", "نعم [@a]."],
    ],
)
def test_sentences(sentences):
    assert texts(" ".join(sentences)) == sentences


def test_text_is_as_it_stands_in_the_draft():
    draft = "\ufeff- One wrapped\r\n  line [@a].\r\n\r\n> 1. Quoted\r\n>    item\r\n"
    assert texts(draft) == ["One wrapped\r\n  line [@a].", "Quoted\r\n>    item"]


def test_code_is_left_alone():
    statements = read("Write `[@a, p. 1]` for 5.\n\n```\nx = 7 [@b]\n```\n")
    assert [(s.prose, s.citations) for s in statements] == [("Write for 5.", ())]


def test_a_citation_covers_the_sentences_before_it_but_not_those_after():
    assert sources("First. Second [@a]. Third. Fourth [@b]. Fifth.\n\nSixth [@a].", "sentence") == [
        *"aabb",
        "",
        "a",
    ]


def test_adjacent_brackets_are_one_marker():
    (statement,) = read("Sales rose [@a, p. 1][@b, p. 2], [@a, p. 1].")
    assert [list(map(str, marker.citations)) for marker in statement.markers] == [["a, p. 1", "b, p. 2"]]


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        (f"The accounts [@a]:\n\n{TABLE}", "a"),
        (f"{TABLE}\n*Source: the accounts [@a]*", "a"),
        (f"{TABLE}[@a]", "a"),
        (f"## Accounts [@a]\n\n{TABLE}", "a"),
        (TABLE.replace("2024", "2024 [@a]"), "a"),
        (f"{TABLE}\nAn unrelated remark follows [@a].", ""),
        (f"- item\n\nSource: [@a]\n\n{TABLE}", ""),
    ],
)
def test_what_covers_a_row(draft, expected):
    assert sources(draft, "row") == [expected]


def test_a_row_comes_with_its_header():
    row = read(TABLE.replace("5", "**5** [@a]"))[-1]
    assert row.text == "| Sales | **5** [@a] |"
    label, value = row.cells
    assert (row.parts, value.cell.unit) == ([value], "Item")
    assert (value.text, value.cell.row_header, value.cell.column_header) == ("**5** [@a]", "Sales", "2024")
    assert (label.own, value.own) == ((), row.own)


def test_sentences_share_emphasis_and_a_raised_digit_stays_apart():
    first, second = read("**It was 240<sup>3</sup>. It fell** [@a].")
    assert (first.words, second.words) == ("It was 240³.", "It fell.")


def test_only_a_lead_in_covers_a_list():
    assert sources("It names [@a]:\n\n- One.\n- Two [@b].", "sentence") == ["a", "b"]
    assert sources("It is so [@a].\n\n- One.", "sentence") == ["a", ""]


def test_an_attribution_covers_its_quotation():
    assert sources("> Words.\n> — The chair [@a]", "quote") == ["a"]


def test_any_draft_gives_statements_that_hold_all_its_numbers_and_citations():
    pieces = [
        "[@a]",
        "[@b, p. 2]",
        "\n",
        "\n\n",
        "\r\n",
        "| ",
        "\n|---|---|\n",
        "> ",
        "- ",
        "# ",
        "```",
        "`",
        "**",
    ]
    pieces += [
        "![c](x)",
        "[^1]",
        "[^1]: ",
        "55",
        ". ",
        "Word ",
        "\t",
        "\x00",
        "\xa0",
        "Source: ",
        '"',
        "！",
        "— ",
    ]
    chance = random.Random(7)
    for _ in range(1000):
        draft = "".join(chance.choices(pieces, k=chance.randint(1, 25)))
        parsed = Draft.read(draft, {"a", "b"})
        stated = {node for statement in parsed.statements for node in statement.nodes}
        for node in walk(parsed.blocks):
            if node.kind == "citation" or (node.kind == "text" and "55" in node.text):
                assert node in stated, draft
        assert all("55" in s.text for s in parsed.statements if "55" in s.prose), draft
