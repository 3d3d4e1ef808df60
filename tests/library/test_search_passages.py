import random

import pytest

from swissknife.library.search.passages import LONGEST, cut

ROWS = [
    f"Cargo through port {name}" for name in map("".join, zip("abcdefghij" * 6, "klmnop" * 10, strict=True))
]


def test_rows_are_rejoined_and_keep_their_header():
    page = "This paragraph comes before the table and is no part of it.\nCargo\n(tonnes)\n \n2023\n2022\n"
    first, *rest = cut(page + "".join(f"{row}\n$\n1,200\n \n(35)\n" for row in ROWS), is_markdown=False)
    assert first.header == ""
    assert f"{ROWS[0]} $ 1,200 (35)\n" in first.body
    assert {excerpt.header for excerpt in rest} == {"Cargo\n(tonnes) 2023 2022"}
    assert all(excerpt.body.startswith("Cargo through") for excerpt in rest)


def test_a_second_table_has_its_own_header_and_prose_has_none():
    rows = "".join(f"{row}\n10\n20\n" for row in ROWS)
    page = f"Imports\n2023\n2022\n{rows}Exports\n2023\n2022\n{rows}" + "Trade grew.\n" * 200
    headers = [excerpt.header for excerpt in cut(page, is_markdown=False)]
    assert list(dict.fromkeys(headers)) == ["", "Imports 2023 2022", "Exports 2023 2022"]
    assert headers[-1] == ""


def test_markdown_is_untouched_and_its_tables_keep_their_header():
    page = "Intro.\n\n---\n\n## Cargo\n\n| Port | Tonnes |\n|---|---|\n" + "".join(
        f"| {r} | 5 |\n" for r in ROWS
    )
    excerpts = cut(page, is_markdown=True)
    assert all(excerpt.body in page for excerpt in excerpts)
    assert excerpts[-1].header.endswith("## Cargo\n\n| Port | Tonnes |")


@pytest.mark.parametrize("sentence", ["The tide rose over\nthe old wall. ", "潮水漫过了旧墙。"])
def test_prose_is_cut_between_sentences(sentence):
    excerpts = cut(sentence * 300, is_markdown=False)
    assert len(excerpts) > 1
    assert all(excerpt.body.endswith(sentence.strip()[-2:]) for excerpt in excerpts)


def test_nothing_is_lost_or_too_long():
    pieces = [
        "word ",
        "End. ",
        "\n",
        "\n\n",
        "\r\n",
        "\n12\n34\n",
        "\n| a | b |",
        "\n$\n",
        "x" * 700,
        "2020 2021\n",
    ]
    chance = random.Random(1)
    for _ in range(200):
        page = "".join(chance.choices(pieces, [30, 5, 9, 2, 1, 9, 4, 1, 0.3, 1], k=chance.randrange(900)))
        excerpts = cut(page, is_markdown=chance.random() < 0.5)
        assert "".join("".join(excerpt.body for excerpt in excerpts).split()) == "".join(page.split())
        assert all(len(excerpt.text) <= LONGEST for excerpt in excerpts)


@pytest.mark.parametrize("values", ["$\n1,200\n(35)", "1,200"])
def test_a_passage_is_widened_to_its_whole_table(values):
    prose = "Trade grew in each of the ports that the company serves.\n" * 30
    page = f"{prose}Cargo\n(tonnes)\n2023\n" + "".join(f"{row}\n{values}\n" for row in ROWS) + prose
    for excerpt in cut(page, is_markdown=False):
        if "Cargo through" in excerpt.body:
            assert "Cargo\n(tonnes) 2023\n" in excerpt.widened
            assert excerpt.widened.count("Cargo through") == len(ROWS)
        else:
            assert not excerpt.widened


def test_a_piece_of_a_table_that_fills_several_parts_is_not_widened():
    part = "|Port|Tonnes|\n|---|---|\n" + "".join(f"|{row}|5|\n" for row in ROWS * 2)
    assert {excerpt.widened for excerpt in cut(part, True)} == {part.strip()}
    assert {excerpt.widened for excerpt in cut(part, True, beside=part)} == {""}


def test_a_subtotal_with_no_label_has_its_own_line():
    page = "Sales\n$\n90\n$\n80\nCosts\n(60)\n(55)\n$\n30\n$\n25\nTax\n(6)\n(5)"
    [excerpt] = cut(page, is_markdown=False)
    assert excerpt.body.splitlines() == ["Sales $ 90 $ 80", "Costs (60) (55)", "$ 30 $ 25", "Tax (6) (5)"]
