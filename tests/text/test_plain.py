import random

import pytest

from swissknife.text.page import Block, Page
from swissknife.text.plain import read_text
from swissknife.text.table import Table

ROWS = (("Item", "2024", "2023"), ("Net sales", "$8,412", "7,950"), ("Tax rate", "(1.4)%", "22.6%"))


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("separator", [" | ", "|", "\t", "   ", " ", "\n"])
def test_a_table_is_the_same_however_it_is_laid_out(separator, line_end):
    text = "\n".join(["Results follow.", *map(separator.join, ROWS), "That is all."]).replace("\n", line_end)
    page = read_text(text)
    assert [table.rows for table in page.tables] == [ROWS]
    assert [block.text for block in page.blocks if block.text] == ["Results follow.", "That is all."]


def test_a_ragged_table_keeps_its_figures_under_their_years():
    [table] = read_text("2024 | 2023\nDebt | $ | 815 | $ | 790\nCash | 12 | 14").tables
    cells = [(cell.text, cell.column_header) for cell in table.cells() if cell.column]
    assert cells == [("815", "2024"), ("790", "2023"), ("12", "2024"), ("14", "2023")]


def test_prose_is_no_table():
    assert not read_text("It opened in 1998\nand closed in 2004.\nHome | News").tables


def test_a_pages_markdown_gives_its_cells_back():
    chance = random.Random(0)
    texts = ["", "a | b", "240³", "(1.4)%", "−4.2", "2024", "R&D", "$", "2*3", "Net sales"]
    for _ in range(100):
        table = Table.of([["Item", *chance.choices(texts, k=3)] for _ in range(3)])
        assert read_text(Page((Block("table", table=table),)).markdown()).tables == [table]
