import pytest

from swissknife.report.check import check_against, check_claim
from swissknife.text.page import Block, Page
from swissknife.text.table import Table

ROWS = [
    ["Net sales", "$8,412", "$7,950", "$8,101"],
    ["Cost of sales", "5,230", "5,377", "5,020"],
    ["Purchases of property, plant and equipment", "(644)", "(513)", "(488)"],
    ["Dividends paid", "(910)", "—", "(875)"],
    ["Net income (loss)", "(127)", "356", "402"],
    ["Effective tax rate", "(1.4)%", "22.6%", "24.1%"],
    ["Earnings per share", "(0.42)", "1.18", "1.33"],
]
TABLE = [["Years ended December 31,", "2024", "2023", "2022"], *ROWS]
TITLE = "Acme Tools\n(Dollars in millions, except per share data)\n"
LAYOUTS = {
    "a cell a line": TITLE + "\n".join(cell for row in TABLE for cell in row) + "\n41\n",
    "padded cells": TITLE + "\n \n".join(cell.replace("$", "$\n") + "\xa0" for row in TABLE for cell in row),
    "a row a line": TITLE + "\n".join("  ".join(row) for row in TABLE),
    "Markdown": TITLE + "\n".join(f"| {' | '.join(row)} |" for row in [TABLE[0], ["---"] * 4, *ROWS]),
    "bars with no rule": TITLE + "\n".join(" | ".join(row) for row in TABLE),
    "tabs": TITLE + "\n".join("\t".join(row) for row in TABLE),
    "Windows line ends": TITLE + "\r\n".join(cell for row in TABLE for cell in row),
}


def row(header, cells):
    return f"| {header} |\n|{'---|' * (header.count('|') + 1)}\n| {cells} |"


@pytest.fixture(params=LAYOUTS.values(), ids=LAYOUTS)
def page(request):
    return request.param


@pytest.mark.parametrize(
    "claim",
    [
        "Acme's top line grew to $8.4 billion in FY2024 from $7.95 billion a year earlier.",
        "In 2024, sales rose from $7,950 million to $8,412 million.",
        "Sales in 2024 and 2023 were $8,412 million and $7,950 million, respectively.",
        "Capex came to $644 million, or less than a tenth of sales of $8,412 million.",
        "Dividends were $875 million in 2022.",
        "The tax rate fell to -1.4% in 2024, from 22.6% in 2023.",
        "The firm lost $127 million, or $0.42 a share.",
        "Der Umsatz stieg 2024 auf 8.412 Mio. US-Dollar.",
        "Le chiffre d'affaires est de 8,4 milliards de dollars.",
        "2024年收入为84.12亿美元。",
        row("$ billions | FY23 | FY24", "Revenue | 7.95 | 8.41"),
        row("Year | Revenue ($M) | Capex ($M)", "2023 | 7,950 | 513"),
    ],
)
def test_right_claims_are_found(page, claim):
    verdict = check_claim(claim, page)
    assert verdict.status == "found", verdict.reason
    assert verdict.quote and verdict.quote in page


@pytest.mark.parametrize(
    ("claim", "status", "reason"),
    [
        ("Net sales were $7,950 million in 2024.", "weak", 'in the 2023 column of "Net sales", not 2024'),
        ("Sales were $7,950 million in 2024 and $8,412 million in 2023.", "weak", "2023 column"),
        ("Dividends paid were $875 million in 2023.", "weak", "2022 column"),
        ("Earnings per share were $1.33 in 2024.", "weak", "2022 column"),
        ("2024年收入为79.5亿美元。", "weak", "2023 column"),
        (row("$m | 2024 | 2023", "Revenue | 7,950 | 8,412"), "weak", "2023 column"),
        ("Dividends paid were $644 million.", "weak", 'the row "Purchases of property, plant and equipment"'),
        ("Revenue was $5,230 million.", "weak", 'the row "Cost of sales", not "Net sales"'),
        (row("$m | 2024", "Capex | 910"), "weak", 'the row "Dividends paid"'),
        ("Cost of sales rose to $5,230 million in 2024.", "weak", "a fall"),
        ("Net sales fell from $8,412 million to $7,950 million.", "weak", "comes before"),
        ("The effective tax rate was 1.4% in 2024.", "weak", "negative"),
        ("The effective tax rate was -22.6% in 2023.", "weak", "positive"),
        ("Acme made a profit of $127 million.", "weak", "a loss, not a profit"),
        ("Net sales were $8,412 billion.", "missing", "scale"),
        ("Net sales were $8.412 million.", "missing", "8.412 billion"),
        ("Net sales were €8,412 million.", "missing", "€8,412 million"),
        ("Earnings per share were $1.18 million.", "missing", "$1.18 million"),
        (row("$ billions | 2024", "Net sales | 8,412"), "missing", "8,412"),
    ],
)
def test_wrong_claims_are_told_what_to_fix(page, claim, status, reason):
    verdict = check_claim(claim, page)
    assert verdict.status == status
    assert reason in verdict.reason


def test_the_quote_is_the_row(page):
    quote = check_claim("Capex was $644 million in 2024.", page).quote
    assert quote.lstrip("| ").startswith("Purchases of property") and quote.rstrip("| ").endswith("(488)")


def test_a_year_may_head_several_columns():
    header = [["", "2024", "2024", "2023", "2023"], ["", "Amount", "Share", "Amount", "Share"]]
    page = Page((Block("table", table=Table.of([*header, ["Exports", "815", "12.5%", "790", "11.9%"]], 2)),))
    assert check_claim("Exports had a share of 12.5% in 2024.", page).status == "found"
    assert check_claim("Exports were 790 in 2024.", page).status == "weak"


@pytest.mark.parametrize(
    "page",
    [
        "| Region | Exports | Imports |\n|---|---|---|\n| North | 815 | 790 |\n| South | 420 | 655 |",
        "Region\nExports\nImports\nNorth\n815\n790\nSouth\n420\n655\n",
    ],
)
def test_columns_with_names(page):
    assert check_claim("The South had imports of 655.", page).status == "found"
    assert 'column "Imports", not "Exports"' in check_claim("The South had exports of 655.", page).reason


@pytest.mark.parametrize(
    "page",
    [
        "| Year | Sales |\n|---|---|\n| 2023 | 815 |\n| 2024 | 790 |",
        "Year Sales Cost\n2023 815 12\n2024 790 14",
    ],
)
def test_years_down_the_side(page):
    assert check_claim("Sales were 815 in 2023.", page).status == "found"
    assert "row for 2023" in check_claim("Sales were 815 in 2024.", page).reason


def test_each_table_has_its_own_scale():
    page = (
        "(in millions)\n2024\n2023\nSales\n815\n790\nStaff costs follow, as they do each year.\n"
        + "Text. " * 20
    )
    page += "\n(in thousands)\n2024\n2023\nWages\n420\n655\n"
    assert check_claim("Wages were $420,000.", page).status == "found"
    assert check_claim("Wages were $420 million.", page).status == "missing"


def test_facts_may_be_on_different_pages_or_calculated():
    pages = [LAYOUTS["Markdown"], "Nothing to see.", "Bolt Ltd had sales of $3.1 billion in 2024."]
    claim = "Acme's $8,412 million of sales were 171% above Bolt's $3.1 billion."
    assert check_against(claim, pages)[0].missing == ("171%",)
    for known in (171.35, 1.7135):
        verdict, quotes = check_against(claim, pages, known=[known])
        assert verdict.status == "found"
        assert [quote[:11] for quote in quotes] == ["Net sales |", "", "Bolt Ltd ha"]


def test_context_gives_units_and_is_not_itself_checked():
    claim, pages = row("Item | 2024", "Sales | 8.4"), [LAYOUTS["Markdown"]]
    assert check_against(claim, pages)[0].status == "missing"
    assert check_against(claim, pages, context="Top 75 firms ($ billions)")[0].status == "found"


def test_notes_to_accounts_may_leave_their_unit_to_an_earlier_page():
    page = "2024\n2023\nDecrease to Revenue\n($233)\n($37)\nIncrease to Loss from operations\n($525)\n($88)\n"
    page += "Decrease to earnings per share\n($0.88)\n($0.12)"
    assert check_claim("The loss from operations increased by $525 million in 2024.", page).status == "found"


def test_against_is_not_a_gain():
    page = "(in millions)\n2024\n2023\nNet loss\n($525)\n($88)\n"
    assert check_claim("It lost $525 million, against $88 million in 2023.", page).status == "found"


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Total assets were $905 million.", "found"),
        ("Total assets were $410 million.", "weak"),
        ("Diluted earnings per share were $2.11.", "found"),
        ("Diluted earnings per share were $2.19.", "weak"),
        ("The net loss widened to $75 million in 2024 from $62 million in 2023.", "found"),
        ("The net loss narrowed to $75 million in 2024 from $62 million in 2023.", "weak"),
    ],
)
def test_rows_with_like_labels_are_told_apart(claim, status):
    page = """(in millions, except per share data) 2024 2023
Total current assets 410 388
Total assets 905 871
Net loss (75) (62)
Earnings per share attributable to Acme common shareholders, basic 2.19 2.02
Earnings per share attributable to Acme common shareholders, diluted 2.11 1.97"""
    assert check_claim(claim, page).status == status


def test_the_reason_names_the_row_with_the_very_number():
    page = "(in millions) 2024 2023\nNet income 4,869 4,100\nDividends 4,870 4,200\nTaxes paid 12 11"
    assert '"Dividends"' in check_claim("Taxes paid were $4,870 million.", page).reason


@pytest.mark.parametrize(("label", "printed", "value"), [("earnings", "941", "941"), ("loss", "(53)", "-53")])
def test_net_income_has_other_names(label, printed, value):
    page = f"Item | 2024 | 2023\nOther (income) expense, net | 12 | 14\nNet {label} | {printed} | 60"
    assert check_claim(row("Year | Net income", f"2024 | {value}"), page).status == "found"


@pytest.mark.parametrize(
    ("claim", "is_found"),
    [
        ("41% of Republicans favor it.", True),
        ("Among Democrats, 83% favor it.", True),
        ("83% of Republicans favor it.", False),
        ("62% of Republicans favor it.", False),
    ],
)
def test_a_shortened_label_is_its_whole_name(claim, is_found):
    poll = (
        row("Group | Favor | Oppose", "Total | 62% | 36%")
        + "\n|Rep/Lean Rep|41%|57%|\n|Dem/Lean Dem|83%|15%|"
    )
    assert (check_claim(claim, poll).status == "found") == is_found
