import pytest

from swissknife.report.tabulation.answers import Answer


@pytest.mark.parametrize(
    ("text", "value", "unit"),
    [
        ("-$4,935 million", -4935e6, "$"),
        ("$(4,935) million", -4935e6, "$"),
        ("−0.6%", -0.6, "%"),
        ("EUR 12.5 billion", 12.5e9, "€"),
        ("18 months", 18, "months"),
        ("1200", 1200, ""),
        ("2 to 3 years", "2 to 3 years", ""),
        ("over 300", "over 300", ""),
        ("<5%", "<5%", ""),
    ],
)
def test_only_one_exact_amount_is_a_number(text, value, unit):
    answer = Answer("source", "How much?", "number", (text,))
    assert (answer.value, answer.unit) == (value, unit)
