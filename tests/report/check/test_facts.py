import random
from datetime import date, timedelta
from decimal import ROUND_HALF_UP, Decimal

import pytest

from swissknife.report.check import check_claim, facts, holds


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("1,577", 1577),
        ("$1.6 billion", 1.6e9),
        ("US$3M", 3e6),
        ("€4.2bn", 4.2e9),
        ("USD 12 mn", 12e6),
        ("$50k", 50e3),
        ("12,34,567", 1234567),
        ("1'234'567.5", 1234567.5),
        ("1\u202f234,5", 1234.5),
        ("1.234.567,89", 1234567.89),
        (".5%", 0.5),
        ("5.3 per cent", 5.3),
        ("(0.6)%", -0.6),
        ("−4.3%", -4.3),
        ("-$31 million", -31e6),
        ("negative 0.6%", -0.6),
        ("40 basis points", 0.4),
        ("forty-five percent", 45),
        ("two hundred and six", 206),
        ("three million", 3e6),
        ("half a million", 5e5),
        ("two dozen", 24),
        ("15.77亿美元", 1.577e9),
        ("三十五亿", 3.5e9),
        ("百分之四点八", 4.8),
        ("١٢٫٥٪", 12.5),
        ("４２．５％", 42.5),
        ("1,6 Mrd. Euro", 1.6e9),
        ("1,6 mil millones", 1.6e9),
        ("4,2 Md€", 4.2e9),
        ("1.2e-5", 1.2e-5),
        ("3 × 10^8", 3e8),
        ("2.5×10⁻³", 2.5e-3),
    ],
)
def test_a_number_is_read_whole(written, value):
    [fact] = facts(f"It was {written} then.")
    assert (fact.text, fact.kind, fact.value) == (written, "number", pytest.approx(value))


@pytest.mark.parametrize(
    "text",
    [
        "The 737 MAX and the Boeing 787 are named in the 10-K.",
        "See Figure 3, Tables 4 and 5, Note 21 and p. 55.",
        "In Q2 and H1, 3M used GPT-4, CO2 and a 401(k) during COVID-19.",
        "It is at https://example.org/2021/15 [12] [@filing, p. 3].",
        "1. Two matters stand out, and one is the 3rd.",
        "Deliveries of the 737 and 787 resumed, as did the 777X.",
        "It runs on Python 3.11.4.",
    ],
)
def test_identifiers_are_not_facts(text):
    assert facts(text) == []


def test_a_count_after_the_is_still_a_number():
    assert [fact.value for fact in facts("Of the 300 electric buses, the 737 was late.")] == [300]


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Guidance is $1.7–1.9 billion.", [1.7e9, 1.9e9]),
        ("It went from $900 to $1.2 million.", [900, 1.2e6]),
        ("The years 1997-2007, 1992–93 and FY22.", [1997, 2007, 1992, 1993, 2022]),
        ("In 2018, 100 people came.", [2018, 100]),
        ("In March 2000 people left; in May 45% did.", ["2000-03", 45]),
        ("税率为-0.6%", [-0.6]),
        ("Die Firma hat 1.577 Stellen.", [1577]),
        ("It called this “a good year” and «très bien».", ["a good year", "très bien"]),
        ("It's the firms' choice.", []),
    ],
)
def test_values_in_context(text, values):
    assert [fact.value for fact in facts(text)] == values


def spell(number):
    units = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
    tens = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
    for size, name in ((10**6, "million"), (1000, "thousand"), (100, "hundred")):
        if number >= size:
            return f"{spell(number // size)} {name}" + (f" {spell(number % size)}" if number % size else "")
    if number < 20:
        return units[number]
    return tens[number // 10 - 2] + (f"-{units[number % 10]}" if number % 10 else "")


def test_spelled_numbers_round_trip():
    chance = random.Random(1)
    for _ in range(300):
        number = chance.randrange(13, 10 ** chance.randint(2, 9))
        assert [fact.value for fact in facts(f"They sold {spell(number)} chairs.")] == [number]


@pytest.mark.parametrize(
    ("sentence", "group", "decimal"),
    [
        ("The total was {} for the year.", ",", "."),
        ("Die Summe lag bei {} für das Jahr.", ".", ","),
        ("Le total est de {} pour le groupe.", "\u202f", ","),
        ("Le total est de {} pour le groupe.", " ", ","),
        ("The total was {} for the year.", "’", "."),
        ("总额为{}。", ",", "."),
    ],
)
def test_every_notation_round_trips(sentence, group, decimal):
    chance = random.Random(2)
    for _ in range(150):
        value = Decimal(chance.randrange(1, 10 ** chance.randint(1, 12))).scaleb(-chance.randint(0, 3))
        written = f"{value:,f}".translate({ord(","): group, ord("."): decimal})
        text = sentence.format(written)
        assert [fact.value for fact in facts(text)] == [float(value)], text
        assert holds(text, float(value)), text


def test_rounding_passes_and_the_next_digit_or_scale_does_not():
    chance = random.Random(3)
    for _ in range(150):
        millions = chance.randrange(2200, 999_999)
        evidence = f"(in millions)\n2022\n2021\nRevenue\n{millions:,}\n12\n"
        step = Decimal(1).scaleb(-chance.randint(1, 2))
        rounded = (Decimal(millions) / 1000).quantize(step, ROUND_HALF_UP)
        assert check_claim(f"Revenue was ${rounded} billion.", evidence).status == "found"
        for wrong in (f"{rounded + step} billion", f"{rounded} million", f"{rounded} trillion"):
            assert check_claim(f"Revenue was ${wrong}.", evidence).missing == (f"${wrong}",)


def test_every_date_spelling_matches_every_other():
    chance = random.Random(4)
    forms = ["{0:%B} {0.day}, {0.year}", "{0.day} {0:%b} {0.year}", "{0:%Y-%m-%d}", "{0:%d.%m.%Y}"]
    forms += ["{0.year}年{0.month}月{0.day}日", "the {0.day}th of {0:%B}, {0.year}"]
    for _ in range(200):
        day = date(1950, 1, 1) + timedelta(chance.randrange(30_000))
        [fact] = facts(f"Signed on {chance.choice(forms).format(day)}.")
        assert fact.value == day.isoformat()
        assert holds(chance.choice(forms).format(day), fact)
        assert not holds(chance.choice(forms).format(day + timedelta(1)), fact)


def test_a_plain_value_is_held_as_printed_or_scaled_but_not_rounded():
    page = "(in millions)\n2018\n2017\nPurchases\n(1,577)\n(1,373)\nThe rate was 14.8%."
    assert all(holds(page, value) for value in (1577, -1577, 1.577e9, 14.8, 0.148))
    assert not any(holds(page, value) for value in (1578, 1600, 1.577e6, 15, float("nan"), float("inf")))


@pytest.mark.parametrize(("tenants", "owners", "status"), [(63, 36, "found"), (36, 63, "weak")])
def test_respectively_pairs_names_and_numbers_in_order(tenants, owners, status):
    page = "Tenants are more likely than owners to support the tram (63% vs. 36%, respectively)."
    assert (
        check_claim(f"{owners}% of owners and {tenants}% of tenants support the tram.", page).status == status
    )


@pytest.mark.parametrize(
    ("name", "status"), [("Dividends", "weak"), ("Turnover", "found"), ("Sales", "found")]
)
def test_a_cell_supports_no_claim_that_names_something_else(name, status):
    page = "|($ million)|2024|2023|\n|---|---|---|\n|Net sales|4,060|3,598|\n|Operating income|512|480|"
    assert check_claim(f"{name} came to $4,060 million in 2024.", page).status == status


@pytest.mark.parametrize(("value", "status"), [("0.470", "found"), ("0.463", "weak")])
def test_a_figure_in_brackets_is_of_the_year_before_it(value, status):
    page = "|Year|Gini index|\n|---|---|\n|2006|0.470|\n|2007|0.463|"
    assert (
        check_claim(f"The Gini index stood in 2006 ({value}) before easing in 2007.", page).status == status
    )


def test_plus_or_minus_is_no_sign():
    page = "The margin of error is plus or minus 5.9 percentage points."
    assert check_claim("The margin of error is ±5.9 points.", page).status == "found"
