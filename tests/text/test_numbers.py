import pytest

from swissknife.documents.charts.numbers import parse
from swissknife.text.numbers import scan
from swissknife.text.spelled import spelled


@pytest.mark.parametrize(
    ("text", "language", "values"),
    [
        ("5 mil", "en", [5e6]),
        ("5 mil", "es", [5e3]),
        ("250 miles", "en", [250]),
        ("1億2,500万円", "ja", [1.25e8]),
        ("利益は△340百万円、▲1.5%", "ja", [-3.4e8, -1.5]),
        ("Sales ▲5%, costs ▼2%", "en", [5, 2]),
        ("1,250.00-", "", [-1250]),
        ("2.50- and 5-year bonds", "en", [2.5, 5]),
        ("$2.4⁷ million, 96¹² bn", "en", [2.4e6, 9.6e10]),
        ("240³ and 10⁶ cells, 2bn²", "en", [240, 1e6, 2e9]),
    ],
)
def test_values(text, language, values):
    assert [-n.magnitude if n.minus else n.magnitude for n in scan(text, ".", language)] == values


def test_a_chart_reads_a_scale_as_prose_does():
    assert parse("5 mil").value == scan("5 mil")[0].magnitude


@pytest.mark.parametrize(
    ("text", "shares"),
    [
        ("Two-thirds of them, or one in five, and half left.", [67, 20, 50]),
        ("A third party paid half a million in the first half.", []),
    ],
)
def test_fractions(text, shares):
    assert [round(number.magnitude) for number in spelled(text) if number.fraction] == shares
