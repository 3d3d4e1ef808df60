import pytest

from swissknife.documents.charts import Series
from swissknife.errors import UsageError
from swissknife.report.review.feedback import MAX_CHARACTERS

HARVEST = "The orchard harvested 4,820 tonnes of apples [@orchard, p. 1]."
SWAPPED = (
    "| $ million | 2024 | 2023 |\n|---|---|---|\n| Fruit sales | 84.2 | 91.5 |\n\nSource: [@orchard, p. 2]"
)


def statuses(review):
    return [claim.verdict.status for claim in review.claims]


@pytest.mark.parametrize(
    "draft",
    [
        HARVEST,
        f"# The 25 best orchards\n\nThe two reports cover 2024. It picked about 4,800 tonnes.\n\n{HARVEST}",
        "It employed 312 seasonal workers. That is a lot. It harvested 4,820 tonnes [@orchard, p. 1].",
        f"{HARVEST}\n\nThe crop was 4,820 tonnes. Pear exports fell to 640 tonnes [@orchard, p. 3].",
        "Pear exports fell to 640 tonnes [@orchard, pp. 1-3].",
        "The cooperative pressed 7,300 barrels [@news]. Its shop is at https://example.org/shop [@news].",
        "> frost remains the greatest danger to the crop [@orchard, p. 1]",
        f"{HARVEST}\n\n> **Note:** good.\n\nSet `limit = 77`.\n\n## Sources\n\n- Orchard Annual Report",
        "The orchard harvested 4,820 tonnes.[^1]\n\n[^1]: [@orchard, p. 1]",
        SWAPPED.replace("84.2 | 91.5", "91.5 | 84.2"),
    ],
)
def test_right_drafts_are_not_flagged(review, draft):
    result = review(draft)
    assert {claim.verdict.status for claim in result.claims if claim.citations} == {"found"}
    assert not result.flagged
    assert result.feedback() == ""


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        (HARVEST.replace("4,820", "4,920"), "4,920"),
        (HARVEST.replace("p. 1", "p. 3"), "4,820 occurs in [@orchard, p. 1]"),
        (HARVEST.replace("p. 1", "p. 13"), "no page 13"),
        (HARVEST.replace(", p. 1", ""), "names none of its 12 pages"),
        (HARVEST.replace("p. 1", "pp. 1-12"), "more than 10 pages"),
        (HARVEST.replace("@orchard", "@farm"), "The ids are: orchard, news"),
        ("## Harvest [@farm, p. 1]", '"farm" is not among'),
        ("It employed 312 seasonal workers.", "312 occurs in [@orchard, p. 1]"),
        (f"{HARVEST} It employed 312 seasonal workers.", "No citation is given for 312"),
        (f"It employed 777 seasonal workers. {HARVEST}", "777"),
        ("| Item | Tonnes |\n|---|---|\n| Plums | 55 |", "No citation is given for 55"),
        ("Apples are healthy ([study](https://example.org/x)).", "https://example.org/x was not read"),
        ("Apples are healthy.[^1]\n\n[^1]: Smith 2020", "typed footnote"),
        ("Apples are healthy [1].", "typed footnote"),
        ("## References\n\n1. Smith, Apples, 2020", "not among the sources"),
        ("> Frost is no danger to the crop at all [@orchard, p. 1]", "Frost is no danger"),
        ("![Pears](orchard-p3-f9)", "not the id of a figure"),
        ("![Exports of 555 tonnes](orchard-p3-f1)", "555"),
        ("| A | B |\n|---|---|\n| 4,820 [@news] | 4,820 [@orchard, p. 1] |", 'column "A"'),
        ("It picked 4,820 tonnes [@news] and pressed 7,300 barrels [@orchard, p. 1].", "cited beside it"),
    ],
)
def test_faults_are_missing_and_feedback_gives_the_text_to_edit(review, draft, cause):
    result = review(draft)
    (claim,) = result.flagged
    assert claim.verdict.status == "missing"
    assert claim.text in draft
    assert claim.text in result.feedback()
    assert cause in result.feedback()


def test_a_failed_number_does_not_vouch_for_its_repeat(review):
    assert (
        statuses(review("It picked 4,920 tonnes.\n\n" + HARVEST.replace("4,820", "4,920"))) == ["missing"] * 2
    )


def test_feedback_is_bounded(review):
    feedback = review("\n\n".join(f"It planted {n}.5 hectares." for n in range(300))).feedback()
    assert len(feedback) < MAX_CHARACTERS + 200
    assert "more will be listed" in feedback


def test_calculations_and_chart_readings_can_be_cited(orchard, ledger, review):
    ledger.calculate("new / old - 1", {"new": (91.5, "orchard, p. 2"), "old": (84.2, "orchard, p. 2")})
    series = [
        Series("Pears", [("2022", 900.2), ("2023", 820)]),
        Series("Plums", [("2022", 150), ("2023", 170)]),
    ]
    ledger.record_chart(orchard.figures("orchard", 3)[0], series)
    draft = """Fruit sales grew 8.7% [@calc-1]. Fruit sales grew 9.7% [@calc-1].
        Pears were 900 in 2022 [@chart-1]. Plums were 900 in 2022 [@chart-1].
        Pears were 820 in 2022 [@chart-1]."""
    assert statuses(review(draft)) == ["found", "missing", "found", "weak", "weak"]


def test_a_plot_with_swapped_values_is_weak(ledger, review):
    ledger.plot(
        "bar", "Sales", {"2024": {"Fruit sales": 84.2}, "2023": {"Fruit sales": 91.5}}, ["orchard, p. 2"]
    )
    assert statuses(review("![Sales](plot-1)")) == ["weak"]


def test_reviewing_lays_out_no_page(orchard, review, monkeypatch):
    monkeypatch.setattr(orchard, "read_many", None)
    assert statuses(review(SWAPPED)) == ["weak", "weak"]


def test_a_row_is_quoted_though_its_scale_is_in_the_heading(review):
    [claim] = review("In 2024 it took in $91.5 million [@orchard, p. 2].").claims
    assert "91.5" in claim.quotes[0][1]


@pytest.mark.parametrize(
    ("claim", "status"),
    [
        ("Fruit sales grew 8.7% [@calc-1].", "found"),
        ("Fruit sales fell 8.7% [@calc-1].", "weak"),
        ("Fruit sales grew 867% [@calc-1].", "missing"),
        ("Fruit sales grew by $8.7 billion [@calc-1].", "missing"),
        ("Fruit sales were $91.5 billion [@calc-1].", "missing"),
        ("Packing costs were 29.9% of sales in 2024 and 30.8% in 2023 [@calc-2; @calc-3].", "found"),
        ("Packing costs were 30.8% of sales in 2024 and 29.9% in 2023 [@calc-2; @calc-3].", "weak"),
    ],
)
def test_a_calculation_has_a_direction_a_kind_and_a_year(ledger, review, claim, status):
    for formula, a, b, label in [
        ("(a / b - 1) * 100", 91.5, 84.2, "growth in fruit sales"),
        ("a / b * 100", 27.4, 91.5, "packing share 2024"),
        ("a / b * 100", 25.9, 84.2, "packing share 2023"),
    ]:
        ledger.calculate(formula, {"a": (a, "orchard, p. 2"), "b": (b, "orchard, p. 2")}, label)
    assert statuses(review(claim)) == [status]


def test_a_finding_under_the_heading_sources_is_no_bibliography(review):
    assert statuses(review("## Sources\n\n- It had 777 workers [@orchard, p. 1]")) == ["missing"]


def test_a_plot_in_the_wrong_scale_is_refused(ledger):
    with pytest.raises(UsageError, match=r"91\.5"):
        ledger.plot("bar", "Sales", {"Fruit sales": {"2024": 91.5}}, ["orchard, p. 2"], "$ billion")


def test_a_draft_is_parsed_once(review):
    assert review(HARVEST).draft is review(HARVEST).draft


@pytest.mark.parametrize(
    ("lead_in", "status"),
    [
        ("The cider sold for $77 a barrel.", "missing"),
        ("The cider was recalled after it soured.", "unchecked"),
    ],
)
def test_the_sentence_before_a_table_does_not_vouch_for_itself(review, lead_in, status):
    table = "| Item | 2024 |\n|---|---|\n| Fruit sales | 91.5 [@orchard, p. 2] |"
    assert statuses(review(f"{lead_in}\n\n{table}")) == [status, "found"]
