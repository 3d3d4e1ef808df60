import json

import pytest

import swissknife
from swissknife.report.review import Reviewer
from swissknife.report.review.claims import what_was_checked
from swissknife.report.review.judges import named_judge
from tests.model_server import ANNUAL, CLAIM, QUESTION, REPORT, Fails, claims_in, finish, rules, text_of

HARVEST = "The orchard harvested 4,820 tonnes of apples [@orchard, p. 1]."
STAFF = "The orchard employed 312 seasonal workers [@orchard, p. 1]."
SUMMARY = "The crop was large."
TABLE = "| $ million | 2024 | 2023 | |\n|-|-|-|-|\n| Fruit sales | 91.5 | 25.9 | [@orchard, p. 2] |"


def statuses(review):
    return [claim.verdict.status for claim in review.claims]


def asked(model):
    return [claim["text"] for body in model.checks for claim in claims_in(body)]


def by_claim(answers):
    """A judge that supports whatever `answers` does not name."""

    def judge(body):
        given = ((c["claim"], *answers.get(c["text"], ["supported"])) for c in claims_in(body))
        return json.dumps({"answers": [{"claim": n, "verdict": v, "quotes": q} for n, v, *q in given]})

    return judge


@pytest.fixture
def judged(orchard, ledger, model):
    return Reviewer(orchard, ledger, named_judge("reader"), "Did it do well in FY2025?").review


def test_each_cell_is_a_claim(review):
    claims = review(TABLE).claims
    assert [(claim.column, claim.verdict.status) for claim in claims] == [("2024", "found"), ("2023", "weak")]
    assert "The source has: “Packing costs" in claims[1].warning or "84.2" in claims[1].warning


def test_the_judge_sees_the_source_the_headers_and_what_a_pronoun_means(judged, model):
    judged(f"# Fruit\n\n{TABLE}\n\n{HARVEST} It employed 312 seasonal workers [@orchard, p. 1].")
    claims = {claim["text"]: claim["context"] for body in model.checks for claim in claims_in(body)}
    assert "$ million / Fruit sales / 2024: 91.5" in claims
    assert (
        claims["It employed 312 seasonal workers."] == "Fruit The orchard harvested 4,820 tonnes of apples."
    )
    assert all("Orchard Annual Report" in text_of(body["messages"][1]) for body in model.checks)


def test_the_judge_sees_a_calculations_working_and_its_inputs_page(judged, ledger, model):
    ledger.calculate("a - b", {"a": (91.5, "orchard, p. 2"), "b": (84.2, "orchard, p. 2")}, "growth")
    judged("Fruit sales grew by 7.3 [@calc-1].")
    sent = text_of(model.checks[0]["messages"][1])
    assert "a - b = 7.3, where a = 91.5, b = 84.2" in sent
    assert "Packing costs" in sent


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (["supported", "harvested 4,820 tonnes"], ["found", "found"]),
        (["supported"], ["unchecked", "found"]),
        (["absent"], ["weak", "found"]),
        (["no_fact"], ["found"]),
    ],
)
def test_an_uncited_sentence_must_follow_from_the_checked_claims(judged, model, answer, expected):
    model.judge = by_claim({SUMMARY: answer})
    assert statuses(judged(f"{SUMMARY}\n\n{HARVEST}")) == expected


def test_a_summary_cannot_rest_on_a_claim_that_failed_or_was_not_read(judged, model):
    follows = {SUMMARY: ["supported", "harvested 4,820 tonnes"]}
    model.judge = by_claim(
        follows | {"The orchard harvested 4,820 tonnes of apples.": ["supported", "Invented."]}
    )
    assert statuses(judged(f"{SUMMARY}\n\n{HARVEST}")) == ["unchecked", "unchecked"]
    assert statuses(judged(f"{SUMMARY}\n\n{HARVEST.replace('p. 1', 'p. 3')}")) == ["unchecked", "missing"]


def test_an_edit_pays_only_for_the_changed_claim(judged, model):
    model.judge = by_claim({SUMMARY: ["supported", "harvested 4,820 tonnes"]})
    judged(f"{SUMMARY}\n\n{HARVEST} {STAFF}")
    model.checks.clear()
    assert set(statuses(judged(f"{SUMMARY}\n\n{HARVEST} {STAFF.replace('employed', 'had')}"))) == {"found"}
    assert asked(model) == ["The orchard had 312 seasonal workers."]


def test_a_failed_judge_is_told_once_and_asks_for_no_rewrite(judged, model):
    model.judge = lambda _: Fails(500)
    result = judged(f"It picked about 4,800 tonnes.\n\n{HARVEST} {STAFF}")
    assert statuses(result) == ["unchecked"] * 3
    assert not result.feedback()
    assert not any(claim.warning for claim in result.claims)
    assert what_was_checked(result.claims).count("reader failed") == 1


@pytest.mark.parametrize(
    "sentence",
    [
        'I took "main" to mean the 3 largest crops.',
        "We recommend planting 500 more trees.",
        "A ratio below 1.0 is a warning.",
        "I assume 5% growth, and a tax rate of 25%.",
        "The orchard harvested 4,820 tonnes, above the usual benchmark of 3,000 [@orchard, p. 1].",
        "The orchard harvested 4,820 tonnes, above 4,000 tonnes [@orchard, p. 1].",
        "The orchard harvested 4,820 tonnes of apples before FY2025 [@orchard, p. 1].",
        "Will it pick 4,820 tonnes again?",
    ],
)
def test_a_writers_own_words_need_no_source(orchard, ledger, sentence):
    assert not Reviewer(orchard, ledger, None, "How was FY2025?").review(f"{sentence}\n\n{HARVEST}").flagged


@pytest.mark.parametrize(
    "sentence",
    [
        "We treated 500 trees.",
        "The crop is assumed to be 5,000 tonnes [@orchard, p. 1].",
        "We recommend planting, because it lost 500 trees.",
        "The orchard harvested over 9,000 tonnes [@orchard, p. 1].",
        "The orchard harvested 4,820 tonnes, above 5,000 tonnes [@orchard, p. 1].",
        "It had 312 workers and over 200 tractors [@orchard, p. 1].",
    ],
)
def test_a_fact_is_not_excused_by_the_words_beside_it(judged, model, sentence):
    model.judge = rules("no_fact")
    assert statuses(judged(sentence)) == ["missing"]


@pytest.mark.parametrize(
    "draft",
    [
        "The orchard harvested 4,820 tonnes of apples before FY2025 [@orchard, p. 1].",
        "We assume a harvest of 5,000 tonnes of apples [@orchard, p. 1].",
        "The orchard harvested 4,820 tonnes, above the 4,300 tonnes subsidy threshold [@orchard, p. 1].",
    ],
)
def test_a_cited_figure_that_is_only_excused_is_not_found(orchard, ledger, draft):
    assert statuses(Reviewer(orchard, ledger, None, "How was FY2025?").review(draft)) == ["unchecked"]


def test_the_rules_catch_a_summary_that_reverses_its_claim(review):
    draft = "Pear exports rose to 640 tonnes.\n\nPear exports fell to 640 tonnes [@orchard, p. 3]."
    assert statuses(review(draft)) == ["weak", "found"]


def test_shared_words_do_not_make_an_uncited_sentence_found(review):
    assert statuses(review(f"The orchard harvested pears.\n\n{HARVEST}"))[0] != "found"


def test_a_blank_cell_claims_nothing(review):
    assert statuses(review(TABLE.replace("25.9", "n/a"))) == ["found"]


def test_feedback_names_no_page_that_merely_has_the_digits(review):
    assert "occurs in" not in review("The cooperative owns 312 lorries [@news].").feedback()


def test_each_display_says_who_checked_what(review, judged):
    assert "meaning was not checked" in what_was_checked(review(HARVEST).claims)
    said = what_was_checked(judged(HARVEST).claims)
    assert "reader read the meaning of 1 claim" in said
    assert "not checked" not in said


def test_a_run_whose_judge_fails_says_so_once_and_takes_no_extra_step(model):
    model.script, model.judge = [finish(f"{REPORT} {CLAIM}")], lambda _: "All good."
    report = swissknife.research(QUESTION, ANNUAL)
    assert (len(model.requests), report.flagged, len(report.unchecked)) == (1, [], 2)
    markdown = report.markdown.read_text("utf-8")
    assert (markdown.count("failed to read"), markdown.count("⚠")) == (1, 0)


def test_a_follow_up_pays_only_for_its_new_claims(model):
    model.script = [finish(), finish(f"{REPORT}\n\n{CLAIM.replace('carried', 'ran')}")]
    second = swissknife.research(QUESTION, ANNUAL).follow_up("Say it twice.")
    assert [claim.verdict.checked_by for claim in second.claims] == ["gpt-6.2-sol"] * 2
    assert [text.split()[2] for text in asked(model)] == ["carried", "ran"]


@pytest.mark.parametrize(
    "draft",
    [
        "# A record harvest of 7,300 tonnes",
        "| Fruit sales | $77.7 million |\n|-|-|\n| Sales in 2024 [@orchard, p. 2] | 91.5 |",
        "Investors should note the harvest of 7,300 tonnes.",
        "We recommend the orchard, whose harvest was 7,300 tonnes [@orchard, p. 1].",
        "The orchard harvested 4,820 tonnes, above the 3,100 tonnes of last year [@orchard, p. 1].",
        "The orchard employed 312 seasonal workers, over 200 of them students [@orchard, p. 1].",
        "The orchard typically earns more than $500 million [@orchard, p. 1].",
    ],
)
def test_an_invented_figure_is_missing_wherever_it_stands(review, draft):
    assert statuses(review(draft))[0] == "missing"


@pytest.mark.parametrize(
    "heading", ["2.1 The top 10 risks", "Sales ($000)", "Results for 2024", "ISO 9001, per 1,000"]
)
def test_a_headings_own_numbers_are_no_claims(review, heading):
    assert statuses(review(f"# {heading}\n\n{HARVEST}")) == ["found"]


@pytest.mark.parametrize(
    "draft",
    [
        "The orchard harvested 7,300 tonnes of apples [@orchard, p. 1].",
        "The orchard harvested 7,300 tonnes of apples.",
        "The orchard harvested 7,300 tonnes of apples [@orchard, p. 1].\n\nIt picked 7,300 tonnes.",
        "The orchard harvested `6,100` tonnes of apples.",
        "We assume a harvest of 6,100 tonnes of apples [@orchard, p. 1].",
    ],
)
def test_no_judge_clears_an_absent_figure(orchard, ledger, model, draft):
    model.judge = lambda body: by_claim(
        {claim["text"]: ["supported", "harvested 4,820 tonnes"] for claim in claims_in(body)}
    )(body)
    reviewer = Reviewer(orchard, ledger, named_judge("reader"), "Did it harvest 7,300 tonnes?")
    *wrong, right = statuses(reviewer.review(f"{draft}\n\n{HARVEST}"))
    assert (set(wrong), right) == ({"unchecked"}, "found")


@pytest.mark.parametrize(
    "draft",
    [
        f"- {HARVEST}\n\nConclusion: the orchard is nearly bankrupt.",
        f"{HARVEST}\n\nThe orchard is nearly bankrupt, so investors should sell.",
        f"{HARVEST}\n\nThe orchard exported 4,820 tonnes of apples.",
        f"# Evidence digest\n\n{HARVEST}\n\nThe orchard is nearly bankrupt.",
    ],
)
def test_an_unsupported_remark_is_counted_and_not_found(review, draft):
    first, second = statuses(review(draft))
    assert first == "found" != second


@pytest.mark.parametrize(("verdict", "expected"), [("contradicted", ["missing"]), ("absent", [])])
@pytest.mark.parametrize("shape", ["# {}", "# {} [@orchard, p. 1]", "{}:"])
def test_a_heading_or_lead_in_counts_when_it_is_contradicted(judged, model, shape, verdict, expected):
    words = "The orchard harvested no apples"
    model.judge = by_claim({text: [verdict, "harvested 4,820 tonnes"] for text in (words, f"{words}:")})
    assert statuses(judged(f"{shape.format(words)}\n\n- {HARVEST}")) == [*expected, "found"]


def test_a_calculation_vouches_for_its_result_alone(review, ledger):
    inputs = {"a": (91.5, "orchard, p. 2"), "b": (84.2, "orchard, p. 2")}
    ledger.calculate("a - b", inputs, "growth of fruit sales after the takeover")
    amounts = [f"Fruit sales grew by {amount}" for amount in ("$7.3 million", "$7.3 billion", "7.3%")]
    draft = "\n\n".join(f"{words} [@calc-1]." for words in [*amounts, "Growth came after the takeover"])
    assert statuses(review(draft)) == ["found", "missing", "missing", "unchecked"]


def test_struck_out_words_cannot_be_quoted(orchard, review, tmp_path):
    (tmp_path / "terms.md").write_text("~~It is agreed. The fee is $750 a week. So be it.~~\n\nPay on time.")
    orchard.add(tmp_path / "terms.md")
    assert statuses(review("> The fee is $750 a week. [@terms]")) == ["missing"]


def test_a_querys_condition_is_not_its_result(orchard, review, ledger, tmp_path):
    (tmp_path / "orders.csv").write_text("region,revenue\nNorth,120\nSouth,310\nEast,287\n")
    orchard.add(tmp_path / "orders.csv")
    ledger.query("SELECT count(*) AS orders FROM orders WHERE revenue > 250")
    draft = "There were 250 orders [@query-1].\n\n2 orders had revenue above 250 [@query-1]."
    assert statuses(review(draft)) == ["unchecked", "found"]


@pytest.mark.parametrize(("bound", "ratio"), [("above", "0.96"), ("below", "1.04")])
def test_rounding_does_not_carry_a_figure_across_a_bound(bound, ratio):
    assert (
        swissknife.check_claim(f"The ratio was {bound} 1.0.", f"The ratio was {ratio}.").status == "missing"
    )


@pytest.mark.parametrize("verb", ["fell", "doubled"])
def test_a_row_does_not_bear_out_a_direction_with_no_figure(review, verb):
    assert statuses(review(f"Fruit sales {verb} in 2024 [@orchard, p. 2].")) == ["unchecked"]
