import pytest

from swissknife.report.check import Cited, check_against, check_claim
from swissknife.text.page import Block, Page
from swissknife.text.plain import read_text
from swissknife.text.table import Table

PLANTS = Table.of(
    [
        ["Plant", "Product", "Staff", "Output", "Balance"],
        ["Derby", "Kettles", "412", "4,060", "−4.2"],
        ["Leeds", "Toasters", "655", "3,170", "(1.9)"],
    ]
)
PAGE = Page((Block("table", table=PLANTS),))

POLL = """Many want change (37% and 59%, respectively).

|Group|Get tougher|Build ties|
|---|---|---|
|Ages 18-29|37%|59%|
|Ages 30-49|48%|50%|"""
# The source, a claim that it supports, and one that it does not.
PAIRS = [
    (POLL, "37% of those ages 18-29 want to get tougher.", "59% of those ages 18-29 want to get tougher."),
    (POLL, "48% of those ages 30-49 want to get tougher.", "48% of those ages 18-29 want to get tougher."),
    ("He took a 10-7 lead. Frame 4 was long.", "He took a 10-7 lead.", "He took a 10-4 lead."),
    (
        "Born in 1980. School ended in 1998. She won the cup in November. Rain fell in 2004.",
        "She won the cup in November 1998.",
        "She won the cup in November 2004.",
    ),
    ("The trail has 250 benches.", "There are 250 benches on the trail.", "The trail cost $250."),
    (PAGE.markdown(), "Derby's output was 4,060.", "Bristol's output was 4,060."),
    ("Employers must give notice.", "An employer must give notice.", "Employees must give notice."),
    ("The board approved the merger.", "The board approves the merger.", "The board rejected the merger."),
    (
        "The company did not violate any covenant.",
        "The company violated no covenant.",
        "The company violated a covenant.",
    ),
    (
        "The board approved the merger.",
        "The merger was approved by the board.",
        "The board didn't approve the merger.",
    ),
    (
        "Der Vorstand hat den Plan nicht gebilligt.",
        "Der Plan wurde nicht gebilligt.",
        "Der Vorstand hat den Plan gebilligt.",
    ),
    ("Fewer than 20% of pupils walk.", "Under 20% of pupils walk.", "More than 20% of pupils walk."),
    ("Fees are no more than $40.", "Fees are at most $40.", "Fees are at least $40."),
    ("A third of the pupils walk.", "One in three pupils walk.", "Half of the pupils walk."),
    ("Of the pupils, 49% walk.", "About half of the pupils walk.", "Two-thirds of the pupils walk."),
    ("The margin was ▲4.2, up on 営業利益.", "The margin was -4.2.", "The margin was 4.2."),
    ("The balance is 1,250.00- today.", "The balance is -1,250.", "The balance is 1,250."),
    (
        "営業利益は△340百万円でした。",
        "Operating profit was -340 million yen.",
        "Operating profit was 340 million yen.",
    ),
    ("売上高は1億2,500万円でした。", "Sales were 125 million yen.", "Sales were 25 million yen."),
    ("The route is 250 miles long.", "The route is 250 miles long.", "The route cost $250,000."),
    ("Each dose was 50 µg.", "Each dose was 50 micrograms.", "Each dose was 50 g."),
    ("Notice takes 30 days.", "There is a 30-day notice.", "Notice takes 30 months."),
    ("The port employs 240³ pilots.", "The port employs 240 pilots.", "The port employs 2,403 pilots."),
    ("Derby has 412 staff, and Leeds has 655.", "Leeds has 655 staff.", "Derby has 655 staff."),
    (
        "Derby employs 412 people. Leeds employs 655 people.",
        "Leeds employs 655 people.",
        "Derby employs 655 people.",
    ),
    ("Revenue rose 12% while costs rose 7%.", "Costs rose 7%.", "Revenue rose 7%."),
    ("Employers pay 6.5%, and employees pay 4.5%.", "Employers pay 6.5%.", "Employees pay 6.5%."),
    ("Sales were $5m in 2023. Sales were $6m in 2024.", "Sales were $6m in 2024.", "Sales were $5m in 2024."),
    ("Die Häuser sind alt und die Straßen sind neu.", "Das Haus ist alt.", "Der Hafen ist voll."),
    ("MIT researchers published results.", "MIT researchers published results.", "MIT staff faked a study"),
    (PAGE.markdown(), "Derby's balance was -4.2.", "Derby's balance was 4.2."),
    (PAGE.markdown(), "Leeds had a balance of -1.9.", "Leeds had a balance of 1.9."),
    (PAGE.markdown(), "Leeds has 655 staff.", "Derby has 655 staff."),
]


@pytest.mark.parametrize(("source", "right", "wrong"), PAIRS)
def test_a_small_change_is_caught(source, right, wrong):
    assert check_claim(right, source).status == "found", check_claim(right, source).reason
    assert check_claim(wrong, source).status in ("weak", "missing")


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        (["Derby", "Kettles", "412", "4,060"], "found"),
        (["Derby", "Kettles", "4,060", "412"], "weak"),
        (["Leeds", "Toasters", "412", "4,060"], "weak"),
        (["Derby", "Blenders", "412", "4,060"], "weak"),
        (["Derby", "Toasters", "412", "4,060"], "weak"),
    ],
)
@pytest.mark.parametrize("evidence", [PAGE, PAGE.markdown()], ids=["page", "string"])
def test_a_row_is_checked_whole_and_cell_by_cell(cells, status, evidence):
    row = Table.of([["Plant", "Product", "Staff", "Output"], cells])
    assert check_claim(row, evidence).status == status
    assert all(check_claim(cell, evidence).status == "found" for cell in row.cells()) == (status == "found")


@pytest.mark.parametrize(
    ("claim", "source", "correction"),
    [
        ("Derby's output was 4,600.", PAGE, ("4,600", "4,060")),
        ("Derby's output was 3,170.", PAGE, ("3,170", "4,060")),
        (
            "The orchard grew 4,600 tonnes.",
            "The orchard grew 4,060 tonnes, and hired 90 pickers.",
            ("4,600", "4,060"),
        ),
        (
            "Sales were $7,950 million in 2024.",
            "($m) | 2024 | 2023\nSales | 8,412 | 7,950",
            ("$7,950 million", "8,412 million"),
        ),
    ],
)
def test_a_flag_says_what_the_source_gives(claim, source, correction):
    verdict = check_claim(claim, source)
    assert verdict.corrections == (correction,)
    assert f"The source gives {correction[1]}." in verdict.reason


@pytest.mark.parametrize(
    ("claim", "status", "may_clear"),
    [
        ("Appliances leave the factories briskly.", "weak", True),
        ("Die Werke sind mit dem Jahr zufrieden.", "unchecked", True),
        ("Derby has 413 staff.", "missing", False),
        ("Derby's balance was 4.2.", "weak", False),
    ],
)
def test_a_verdict_says_whether_a_model_may_clear_it(claim, status, may_clear):
    verdict = check_claim(claim, PAGE)
    assert (verdict.status, verdict.may_clear, verdict.checked_by) == (status, may_clear, "rules")


@pytest.mark.parametrize("kind", ["struck", "notice"])
def test_what_is_not_evidence_supports_nothing(kind):
    page = Page((Block("paragraph", "Repairs are free."), Block(kind, "The rebate is 15%.")))
    assert {check_claim("The rebate is 15%.", each).status for each in (page, page.markdown())} == {"missing"}


def test_a_sources_own_date_and_name_are_evidence():
    page, claim = (
        read_text("On November 16 the bridge reopened."),
        "Harbour News saw the bridge reopen on November 16, 2019.",
    )
    assert check_against(claim, [page])[0].status == "missing"
    verdict, _ = check_against(claim, [Cited(page, "Harbour News, 2019-11-18")])
    assert (verdict.status, verdict.quote) == ("found", "On November 16 the bridge reopened.")


def test_one_sources_figure_is_not_anothers():
    pages = [
        Cited(read_text("Revenue was $815m."), "Acme report"),
        Cited(read_text("Revenue was $420m."), "Bolt report"),
    ]
    for acme, bolt, status in (("$815m", "$420m", "found"), ("$420m", "$815m", "weak")):
        assert (
            check_against(Table.of([["", "Acme", "Bolt"], ["Revenue", acme, bolt]]), pages)[0].status
            == status
        )


def test_boilerplate_is_no_quote():
    assert (
        check_claim("The harbour was dredged in 2024.", "© 2024 Harbour Press. All rights reserved.").quote
        == ""
    )


def test_what_is_unsaid_is_told_from_what_is_denied():
    source = "The company did not violate any covenant."
    assert check_claim("Lenders seem relaxed about the outlook.", source).unsaid
    assert not check_claim("The company violated a covenant.", source).unsaid
