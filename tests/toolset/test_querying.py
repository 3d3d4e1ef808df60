import random
from datetime import date

import openpyxl
import pytest

from swissknife import Library, SwissknifeError
from swissknife.report.ledger import Ledger
from swissknife.report.review import Reviewer

SALES = """Region,Day,Amount
North,2024-01-05,"1,200.50"
North,2024-02-05,300
North total,,"1,500.50"
South,2024-01-09,(40)
South,2024-03-09,pending
Total Energies,2024-03-10,75
Total,,"1,535.50"
"""


def ledger_of(tmp_path, text=SALES, name="Sales 2024.csv"):
    (tmp_path / name).write_text(text, encoding="utf-8")
    library = Library()
    library.add(tmp_path / name)
    return library, Ledger(library)


def test_totals_are_not_counted_twice_and_unread_cells_are_reported(tmp_path):
    query = ledger_of(tmp_path)[1].query("SELECT sum(Amount) AS amount, count(*) AS n FROM sales_2024")
    assert (query.columns, query.rows) == (["amount", "n"], [[1535.5, 5]])
    assert query.doubts == (
        'Amount: 1 cell is not a number, and left out ("pending" in row 6).',
        "Left out as totals of other rows: row 4, 8.",
    )


@pytest.mark.parametrize(
    ("text", "sql", "rows"),
    [
        ("Ort;Betrag\nA;1.234,50\nB;2.000\nSumme;3.234,50\n", "sum(Betrag)", [[3234.5]]),
        ("Item,Cost\nA,$5.10\nB,-$2\nC,4.00-\n,-$0.90\n", "sum(Cost)", [[-0.9]]),
        ("Item,Share\nA,12.5%\nB,7%\n", "sum(Share)", [[19.5]]),
        ("Zip,N\n01234,1\n98765,2\n", "min(Zip)", [["01234"]]),
        ("Day,N\n03/04/2024,1\n25/04/2024,2\n", "min(Day)", [["2024-04-03"]]),
        ("Day,N\n03/04/2024,1\n04/25/2024,2\n", "min(Day)", [["2024-03-04"]]),
        ("Item,N\nA,1\nB,2\n", "sum(N > 1) / count(*)", [[0.5]]),
        ("Item,N,n\nA,1,5\nB,2,6\n", "sum(n_3)", [[11]]),
    ],
)
def test_columns_are_typed_as_people_write_them(tmp_path, text, sql, rows):
    assert ledger_of(tmp_path, text, "t.csv")[1].query(f"SELECT {sql} FROM t").rows == rows


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("Key,Value\nA,03/04/2024\nB,05/06/2024\n", "day and month cannot be told apart"),
        ("Key,Value\nA,$5\nB,€6\n", "it mixes $ and €"),
        ("Key;Value\nA;1.234\nB;5.678\n", "1.234 was read as 1.234"),
    ],
)
def test_a_guess_is_never_silent(tmp_path, text, doubt):
    query = ledger_of(tmp_path, text, "t.csv")[1].query("SELECT max(Value) FROM t")
    assert query.doubts == (f"Value: {doubt}.",)


def test_a_sum_is_right_wherever_the_totals_stand(tmp_path):
    chance = random.Random(3)
    for case in range(12):
        groups = [[chance.randint(-900, 9000) for _ in range(chance.randint(2, 5))] for _ in range(3)]
        lines, on_top = [], chance.random() < 0.5
        for name, values in zip(("Ash", "Elm", "Oak"), groups, strict=True):
            rows, total = [f"{name},{value}" for value in values], [f"{name} total,{sum(values)}"]
            lines += total + rows if on_top else rows + total
        whole = sum(map(sum, groups))
        text = "\n".join(["Tree,Mass", *lines, f"{chance.choice(['Grand total', ''])},{whole}"])
        ledger = ledger_of(tmp_path, text, f"t{case}.csv")[1]
        assert ledger.query(f"SELECT sum(Mass) FROM t{case}").rows == [[whole]], text


def test_a_workbook_gives_exact_values_under_its_sheets_names(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Q2 plan")):
        for row in (["Budget"], [], ["Day", "Cost", "Rate"], *[[date(2024, 5, 1), 10.004, 0.125]] * 3):
            sheet.append(row)
        for row in sheet["B4:C6"]:
            row[0].number_format, row[1].number_format = "0", "0%"
    book.save(tmp_path / "budget.xlsx")
    library = Library()
    library.add(tmp_path / "budget.xlsx")
    assert list(library.tables()) == ["budget_sheet", "budget_q2_plan"]
    query = Ledger(library).query("SELECT sum(Cost), max(Rate), min(Day) FROM budget_q2_plan")
    assert query.rows == [[30.012, 12.5, "2024-05-01"]]
    assert (query.covered[0].sheet, query.covered[0].rows) == ("Q2 plan", (4, 6))


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("DELETE FROM sales_2024", "read-only"),
        ("ATTACH 'stolen.db' AS other", "read-only"),
        ("VACUUM INTO 'stolen.db'", "read-only"),
        ("PRAGMA table_info(sales_2024)", "read-only"),
        ("SELECT load_extension('x') FROM sales_2024", "read-only"),
        ("SELECT 1 FROM sales_2024; DROP TABLE sales_2024", "one statement"),
        ('SELECT sum("Amont") FROM sales_2024', "no such column: Amont"),
        ("SELECT 5", "reads no table"),
        ("SELECT sum(Amount) + 4060 FROM sales_2024", "4060 in the query has no source"),
        ("SELECT '$4,060' FROM sales_2024", "has no source"),
        ("SELECT * FROM sales_2024 a, sales_2024 b, sales_2024 c, sales_2024 d", "over 200 rows"),
        ("SELECT zeroblob(1000000000) FROM sales_2024", "too big"),
    ],
)
def test_only_a_bounded_select_of_the_tables_runs(tmp_path, monkeypatch, sql, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SwissknifeError, match=cause):
        ledger_of(tmp_path)[1].query(sql)
    assert not (tmp_path / "stolen.db").exists()


def test_an_endless_query_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr("swissknife.library.sql.MAX_SECONDS", 0.2)
    endless = "WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x + 1 FROM n) SELECT max(x) FROM n"
    with pytest.raises(SwissknifeError, match="seconds"):
        ledger_of(tmp_path)[1].query(endless)


def test_a_result_is_checked_as_a_table_and_survives_a_restore(tmp_path):
    library, first = ledger_of(tmp_path)
    first.query("SELECT Region, sum(Amount) AS amount FROM sales_2024 WHERE Day >= '2024-01-01' GROUP BY 1")
    first.save(tmp_path / "run")
    ledger = Ledger(library)
    ledger.restore(tmp_path / "run")
    assert ledger.entries == first.entries
    assert ledger.entries["query-1"].covered[0].matched == 5
    ledger.calculate("north / 2", {"north": (1500.5, "query-1")}, "half of North's amount")
    claims = ["North's amount was 1,500.50", "South's amount was 1,500.50", "North's amount was 1,200.50"]
    review = Reviewer(library, ledger).review("\n\n".join(f"{claim} [@query-1]." for claim in claims))
    assert [claim.verdict.status for claim in review.claims] == ["found", "weak", "missing"]
