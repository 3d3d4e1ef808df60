import random

import pytest

from swissknife.report.check import check_against, check_claim

PAGE = """The harbour authority met on 4 March 2021. Container traffic increased by 12.4% to 1,577,000 units,
while ferry passengers declined by 8% to 93,516. The chair called the result “a remarkable recovery in a very
difficult year for the whole region”. The authority operates three terminals and employs forty-five pilots.
Dredging of the northern channel cost €2.35 million. Cruise calls are decreasing. The margin gained
2 percentage points. A storm closed the lighthouse museum in 1998.
The new grain silo opened to barges in 2015."""


@pytest.mark.parametrize(
    "claim",
    [
        "Container traffic rose 12% to about 1.6 million units.",
        "There was a 12.4% rise in container traffic, but ferry passengers fell 8%.",
        "The ferries carried more than 90,000 passengers.",
        "The authority employs 45 pilots at 3 terminals.",
        "The harbour authority met on March 4th, 2021.",
        "The harbour authority met in March 2021.",
        'The chair spoke of "a remarkable recovery ... for the whole region."',
        'The chair spoke of "[a] remarkable recovery in a very difficult year".',
        "Dredging the channel cost EUR 2.4m.",
        "The margin gained 200 basis points.",
        "Two things mattered: dredging of the channel and container traffic.",
        "Die Baggerarbeiten kosteten 2,35 Mio. Euro.",
        "Pogłębianie kanału północnego kosztowało port 2,35 mln euro.",
    ],
)
def test_found(claim):
    verdict = check_claim(claim, PAGE)
    assert verdict.status == "found", verdict.reason
    assert "found in the source" in verdict.reason.lower()
    assert verdict.quote in PAGE and 20 < len(verdict.quote) < 200


@pytest.mark.parametrize(
    ("claim", "missing"),
    [
        ("Container traffic rose 12.5% to 1.7 million units.", ("12.5%", "1.7 million")),
        ("Container traffic rose by about 12.9%.", ("12.9%",)),
        ("The ferries carried more than 95,000 passengers.", ("95,000",)),
        ("The authority employs 45% of the pilots.", ("45%",)),
        ("The authority operates four terminals.", ("four",)),
        ("The authority met on 5 March 2021.", ("5 March 2021",)),
        ("The authority met on 4 March 2015.", ("4 March 2015",)),
        ("The authority met in 2020.", ("2020",)),
        ('The chair called it "a remarkable failure in a very difficult year".', None),
        ('The chair spoke of "the whole region ... a remarkable recovery".', None),
        ("Dredging cost €2.35 billion.", ("€2.35 billion",)),
        ("The margin gained 2%.", ("2%",)),
        ("Die Baggerarbeiten kosteten 2,35 Mrd. Euro.", ("2,35 Mrd. Euro",)),
    ],
)
def test_missing(claim, missing):
    verdict = check_claim(claim, PAGE)
    assert (verdict.status, verdict.missing) == ("missing", missing or (claim.split('"')[1],))


@pytest.mark.parametrize(
    ("claim", "reason"),
    [
        ("Container traffic fell by 12.4%.", "a rise at 12.4%, not a fall"),
        ("Ferry passengers grew 8%.", "a fall at 8%, not a rise"),
        ("Der Containerverkehr sank um 12,4 %.", "a rise"),
        ("Cruise calls are increasing.", "a fall here"),
        ("The new grain silo opened to barges in 1998.", "the matching sentence has 2015"),
        ("Strikes by crane drivers delayed shipments of timber.", "not there: strikes, crane"),
        ("A lawsuit over pollution was settled for €2.35 million.", "Little of the wording"),
        ("It sank.", "Little of the wording"),
        ('The authority met at "Harbour House".', "not written that way"),
    ],
)
def test_weak(claim, reason):
    verdict = check_claim(claim, PAGE)
    assert (verdict.status, verdict.missing) == ("weak", ())
    assert reason in verdict.reason


@pytest.mark.parametrize(
    "evidence",
    [
        "The ofﬁce found a signiﬁcant difference of $4.3 million on March 10, 2019.",
        "he oice found a signiicant diference of $4.3 million on March 10, 2019.",
        "The office found a sig-\nnificant dif\u00ad\nference of $4.3\nmillion on March 10,\n2019.",
        "The off ice found a signifi cant differenc e of $ 4.3 million on March 10, 2019.",
        "Theofficefoundasignificantdifferenceof$4.3milliononMarch10,2019.",
        "The **office** found a _significant_ difference of **$4.3** million on 10/03/2019.",
    ],
)
def test_damaged_text_gives_the_same_verdicts(evidence):
    claim = 'On 10 March 2019 the office found "a significant difference" of ${} million.'
    assert check_claim(claim.format("4.3"), evidence).status == "found"
    assert check_claim(claim.format("4.4"), evidence).missing == ("$4.4 million",)


@pytest.mark.parametrize(
    ("evidence", "right", "wrong"),
    [
        (
            "公司2022年营业收入为12,345万元，同比增长5.6%。",
            "2022年营业收入约1.23亿元。",
            "2022年营业收入约12.3亿元。",
        ),
        (
            "单位：万元\n2022\n2021\n收入\n12,345\n11,690",
            "Revenue was 123 million yuan.",
            "Revenue was 12.3 million yuan.",
        ),
        ("بلغت الإيرادات ٤٥٫٦ مليون دولار", "Revenue was $45.6 million.", "Revenue was $45.6 billion."),
        ("Der Umsatz lag bei 1.577 Mio. Euro.", "Sales were €1.6 billion.", "Sales were €1.6 million."),
        ("Les ventes sont de 66 608 euros.", "Sales were €66,608.", "Sales were €608."),
    ],
)
def test_sources_in_other_languages(evidence, right, wrong):
    assert check_claim(right, evidence).status == "found"
    assert check_claim(wrong, evidence).status == "missing"


def test_a_claim_that_could_not_be_compared_says_so():
    assert "was not compared" in check_claim("Die Behörde ist mit dem Jahr zufrieden.", PAGE).reason


def test_only_notes_to_accounts_may_leave_their_scale_unstated():
    claim, sentence = "The penalty was $200 {}.", "We paid a penalty of $200."
    notes = f"Note 9. {sentence} It reduced earnings and cash flows."
    assert check_claim(claim.format("million"), notes).status == "found"
    assert check_claim(claim.format("billion"), notes).status == "missing"
    assert check_claim(claim.format("million"), sentence).status == "missing"


def test_a_calculation_alone_backs_its_number_but_not_a_reversed_change():
    assert check_against("It rose from 4.8% to 5.3% in 2022.", [], known=[4.84, 5.26])[0].status == "found"
    assert check_against("It fell from 4.8% to 5.3%.", [], known=[4.84, 5.26])[0].status == "weak"
    assert check_against("It was 5.4%.", [""], known=[5.26])[0].missing == ("5.4%",)


def test_nothing_is_found_in_nothing():
    assert check_claim("The port is busy.", " \n").status == "weak"
    assert check_claim("The port has 45 pilots.", "").missing == ("45",)


def test_an_overlong_claim_is_refused():
    assert "cite each sentence" in check_claim("The port is busy. " * 500, PAGE).reason


def test_any_text_gets_a_verdict_with_a_verbatim_quote():
    chance = random.Random(5)
    pieces = [
        *"0159,.-()$%|\n\n  \"“”'…[]\\*—亿万年月٣²İß\x00",
        "2022",
        "2021",
        "1,577",
        " million",
        "May",
        "---",
    ]
    pieces += [
        "rose ",
        "from ",
        " to ",
        "Sales",
        "twenty",
        " a ",
        "hundred",
        "(in millions)",
        "\n|---|\n",
        "9" * 40,
        "e",
    ]
    for _ in range(1500):
        claim, evidence = ("".join(chance.choices(pieces, k=chance.randint(0, size))) for size in (14, 60))
        evidence += claim * chance.randint(0, 1)
        verdict = check_claim(claim, evidence)
        assert verdict.quote in evidence and verdict.reason
        assert all(text in claim for text in verdict.missing)


def test_a_number_belongs_to_the_year_that_follows_it():
    page = "In 2025 we carried 48.2 million passenger trips, up from 44.6 million in 2024."
    assert check_claim("We carried 44.6 million passenger trips in 2024.", page).status == "found"
    assert check_claim("We carried 44.6 million passenger trips in 2025.", page).status == "weak"


def test_struck_out_text_supports_nothing():
    page = "The penalty is ~~$900~~ $750 per day."
    assert check_claim("The penalty is $750 per day.", page).status == "found"
    assert check_claim("The penalty is $900 per day.", page).status == "missing"


@pytest.mark.parametrize(
    ("right", "wrong", "page"),
    [
        ("2004-11-05", "2004-11-06", "It is made as of the 5th day of November 2004."),
        ("2 years", "1.5 years", "It ends on the second (2nd) anniversary of the date hereof."),
    ],
)
def test_dates_and_terms_as_contracts_write_them(right, wrong, page):
    assert [bool(check_claim(claim, page).missing) for claim in (right, wrong)] == [False, True]
