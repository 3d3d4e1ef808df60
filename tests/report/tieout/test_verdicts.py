from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from swissknife.report.tieout.summary import outcome


@pytest.mark.parametrize(
    "claim",
    [
        "Ticket sales came to $4.06 million, up from $3.5 million a year earlier.",
        "Ticket revenue grew 16%.",
        "Ticket revenue has grown 45% since 2021.",
        "Maintenance rose by $157 thousand.",
        "Freight made up 32.3% of total revenue.",
        "Wages were $2,315 thousand and maintenance $812 thousand, a combined $3,127 thousand.",
        "A new terminal was opened at Westhaven in March.",
        "Some 62% of islanders take the ferry every week (Okafor, 2021).",
        "Wages were $2,315 thousand (Harbour Ferries annual report, 2023).",
    ],
)
def test_a_right_claim_is_found(check, claim):
    assert [(c.verdict.status, bool(c.citations)) for c in check(claim).claims] == [("found", True)]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Ticket revenue was $4,600 thousand.", "4,060 thousand"),
        ("Ticket revenue was $4,060 million.", "4,060 thousand"),
        ("Ticket revenue was $3,500 thousand.", "4,060 thousand"),  # the year before the memo's
        ("Wages were $2,315 thousand in 2022.", "2,204 thousand"),
        ("Maintenance cost $2,315 thousand.", "812 thousand"),
        ("Maintenance rose by $157 million.", "a rise of $0.157 million"),
        ("Ticket revenue grew 7%.", "a rise of 16%"),  # as fuel prices did
        ("Freight revenue rose 7.6%.", "a fall of 7.62%"),
        ("Freight revenue was $1,940 thousand, or 42% of the $6,000 thousand total.", "32.3%"),
    ],
)
def test_a_wrong_figure_gets_the_right_value(check, claim, given):
    (checked,) = check(claim).claims
    assert (outcome(checked), [value for _, value in checked.verdict.corrections]) == ("Differs", [given])


@pytest.mark.parametrize(
    "claim",
    [
        "Insurance cost $812 thousand.",
        "About 62% of the fleet is electric.",
        "The company closed a shipyard.",
        "Maintenance fell to $812 thousand.",
        "Wages of $2,315 thousand were more than the $2,240 thousand of 2022.",
    ],
)
def test_what_the_sources_do_not_say_is_flagged(check, claim):
    assert [checked.is_flagged for checked in check(claim).claims] == [True]


def test_a_total_row_takes_its_name_from_the_corner_and_shares_are_of_it(check):
    report = check(
        "| Revenue, $ thousand | 2023 | Share |\n|-|-|-|\n"
        "| Tickets | 4,060 | 67.7% |\n| Total | 6,000 | 100% |"
    )
    assert [claim.verdict.status for claim in report.claims] == ["found"] * 4


def test_each_cell_is_checked_and_derived_ones_are_recomputed(check):
    report = check(
        "| $ thousand | 2023 | 2022 | Change |\n|---|---|---|---|\n| Wages | 2,315 | 2,204 | 5.0% |\n"
        "| Maintenance | 821 | 655 | 24.0% |\n| Total | 3,127 | 2,958 | |"
    )
    assert len(report.claims) == 8
    assert [claim.verdict.corrections for claim in report.flagged] == [
        (("821", "812 thousand"),),
        (("2,958", "2,859"),),
    ]


@pytest.mark.parametrize(
    "cited",
    [
        " (Okafor 2021, p. 1).",
        ".[^1]\n\n[^1]: Okafor, Island travel survey, 2021.",
        " [1].\n\n## References\n\n1. Okafor, A. (2021). Island travel survey.",
        " [@okafor-2021].",
    ],
)
def test_support_that_is_not_where_the_draft_cites_it_is_pointed_out(check, cited):
    (claim,) = check(f"Wages were $2,315 thousand{cited}").claims
    assert claim.is_flagged
    assert "really in Harbour Ferries" in claim.verdict.reason


def test_every_number_is_accounted_for(check):
    report = check(
        "## Wages of $2,351 thousand\n\nWe assume growth of 3%. "
        "Piers cost $95 million (Lund et al., 2019).[^a]\n\n[^a]: Maintenance was $812 thousand."
    )
    assert list(map(outcome, report.claims)) == ["Differs", *["Could not be checked"] * 2, "Found"]
    assert "Lund et al." in report.claims[2].verdict.reason


def test_one_quantity_with_two_values_is_flagged(check):
    first, second = check("The fleet has 14 vessels.\n\nThe fleet has 16 vessels.").claims
    assert "also gives this as 16" in first.verdict.reason
    assert "also gives this as 14" in second.verdict.reason


def test_a_draft_among_its_sources_does_not_vouch_for_itself(check):
    assert len(check("Insurance cost $977 thousand.", name="sources/memo.md").flagged) == 1


def test_the_summary_has_counts_then_problems_then_every_claim(check):
    text = check("Wages were $2,315 thousand. Maintenance was $821 thousand.").markdown.read_text("utf-8")
    order = ["2 claims: 1 found, 1 differs", "The source gives 812", "## Every claim", "Wages \\| 2,315"]
    assert sorted(order, key=text.index) == order


def test_links_are_fetched_only_with_the_web_on(check, tmp_path):
    (site := tmp_path / "site").mkdir()
    (site / "piers.txt").write_text("The new piers cost $95.4 million to build.", "utf-8")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        draft = f"The [new piers](http://127.0.0.1:{server.server_port}/piers.txt) cost $95.4 million."
        reports = [check(draft, web=web, allow_hosts="127.0.0.1") for web in (None, True)]
        server.shutdown()
    assert [(len(r.sources), r.claims[0].verdict.status) for r in reports] == [(2, "unchecked"), (3, "found")]
