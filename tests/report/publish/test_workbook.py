from datetime import datetime

import pytest
from openpyxl import load_workbook

from swissknife.report.markdown import escape
from swissknife.report.publish import About, publish
from swissknife.report.publish.workbook.values import amount_of, day_of

PAGE = "orchard, p. 2"


@pytest.fixture
def workbook(orchard, ledger, review, tmp_path):
    def written(draft, **options):
        publish(draft, review(draft), orchard, ledger, tmp_path, About())
        return load_workbook(tmp_path / "tables.xlsx", **options)

    return written


@pytest.mark.parametrize(
    ("words", "marks", "value", "format"),
    [
        ("39,117", ".", 39117, "#,##0"),
        ("2024", ".", 2024, "0"),
        ("0.050", ".", 0.05, "0.000"),
        ("5.3%", ".", 0.053, "0.0%"),
        ("12 percent", ".", 0.12, '0" "%'),
        ("(0.6)%", ".", -0.006, '0.0%;"("0.0")"%'),
        ("(0.6%)", ".", -0.006, '0.0%;"("0.0%")"'),
        ("+2.5%", ".", 0.025, '"+"0.0%;-0.0%'),
        ("$(5,053)", ".", -5053, '"$"#,##0;"$("#,##0")"'),
        ("−7.6", ".", -7.6, '0.0;"-"0.0'),
        ("$1.2 billion", ".", 1.2e9, '"$"0.0,,," billion"'),
        ("1.234,50 €", ",", 1234.5, '#,##0.00" €"'),
        ("66\u202f608", ",", 66608, "#,##0"),
        ("640 tonnes", ".", 640, '0" tonnes"'),
        ("25 bps", ".", 25, '0" bps"'),
    ],
)
def test_a_figure_becomes_a_number_that_looks_the_same(words, marks, value, format):
    amount = amount_of(words, marks, "")
    assert (amount.value, amount.format) == (value, format)


@pytest.mark.parametrize(
    "words",
    ["3M", "737 MAX", "00123", "5-9", "<0.01", "about 40", "10³", "240³", "3.11.4", "+4420794609", "(2019)"],
)
def test_what_is_not_one_exact_figure_stays_text(words):
    assert amount_of(words, ".", "en") is None


def test_only_a_certain_day_is_a_date():
    assert {str(day_of(words)) for words in ("March 4, 2021", "4. März 2021", "2021-03-04")} == {"2021-03-04"}
    assert not any(map(day_of, ("03/04/2021", "March 2021", "February 30, 2021", "by March 4, 2021")))


def test_cells_are_typed_calculated_flagged_and_traced(workbook, ledger):
    ledger.calculate("(a - b) / b * 100", {"a": (91.5, PAGE), "b": (84.2, PAGE)})
    profit = ledger.calculate("sales - costs", {"sales": (91.5, PAGE), "costs": (27.4, PAGE)})
    ledger.calculate("-mean([a, b]) ** 2", {"a": (profit.value, profit.id), "b": (11.3, PAGE)})
    draft = f"""## Sales: 2024

| Item | 2024 | 2023 | Growth |
|---|---|---|---|
| Fruit sales | 91.5 [@{PAGE}] | 84.2 [@{PAGE}] | 8.7% [@calc-1] |
| Transport costs | 99.9 [@{PAGE}] | | |

## Evidence

| Measure | Value |
|---|---|
| Left | 64.1 [@calc-2] |
| Squared | -1,421 [@calc-3] |
"""
    book = workbook(draft)
    sales, other, evidence = book
    assert book.sheetnames == ["Sales 2024", "Evidence (2)", "Evidence"]
    assert [cell.value for cell in sales[2]] == ["Fruit sales", 91.5, 84.2, "=(B2-C2)/C2"]
    assert [cell.value for cell in other["B"][1:]] == ["='Sales 2024'!B2-27.4", "=-(AVERAGE(B2,11.3)^2)"]
    assert workbook(draft, data_only=True).active["D2"].value == pytest.approx(7.3 / 84.2)
    assert (sales.freeze_panes, sales["D2"].number_format) == ("B2", "0.0%")
    assert "99.9" in sales["B3"].comment.text
    assert sales["B3"].fill != sales["B2"].fill
    rows = list(evidence.values)
    quote = "Fruit sales 91.5 84.2"
    assert rows[1] == ("Sales 2024", "Fruit sales", "2024", "orchard.pdf", 2, quote, "found")
    assert [row[-1] for row in rows[2:5]] == ["found", "found", "missing"]


def test_text_stays_text(workbook):
    texts = ["=1+1", "+SUM(A1)", "-A1", "@A1", "{=A1}", "https://example.org", "<r><t>&</r>"]
    rows = "".join(f"| {escape(words)} | 4 March 2021 | 39<sup>2</sup> |\n" for words in texts)
    sheet = workbook(f"| =A2 | Day | Area |\n|-|-|-|\n{rows}").active
    assert [(cell.data_type, cell.value.strip()) for cell in sheet["A"]] == [
        ("s", w) for w in ["=A2", *texts]
    ]
    assert (sheet["B2"].value, sheet["C2"].value) == (datetime(2021, 3, 4), "39²")


def test_a_report_without_tables_has_no_workbook(workbook):
    workbook("| a |\n|-|\n| b |")
    with pytest.raises(FileNotFoundError):
        workbook("Apples grow.")


def test_the_status_column_says_what_was_checked(workbook):
    book = workbook(f"| | 2024 |\n|-|-|\n| Fruit sales | 91.5 [@{PAGE}] |")
    assert "meaning was not checked" in book["Evidence"]["G1"].comment.text
