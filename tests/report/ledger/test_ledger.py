from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from PIL import Image

from swissknife.documents.charts import Series
from swissknife.errors import UsageError
from swissknife.report.ledger import Ledger
from swissknife.report.ledger.entries import Plot, format_number
from swissknife.report.publish.plotting import draw

SALES = {"new": (91.5, "orchard, p. 2"), "old": (84.2, "[@orchard, page 2]")}


def test_a_calculation_keeps_its_inputs_quotes_and_is_recorded_once(ledger):
    growth = ledger.calculate("(new / old - 1) * 100", SALES)
    assert (growth.id, round(growth.value, 2)) == ("calc-1", 8.67)
    assert "Fruit sales" in growth.inputs[0].quote
    assert ledger.calculate("(new / old - 1) * 100", SALES).id == "calc-1"
    assert ledger.calculate("growth / 12", {"growth": (8.67, "calc-1")}).id == "calc-2"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((4820, "orchard, p. 2"), r"x = 4,820 is not in orchard, p. 2. 4,820 occurs in \[@orchard, p. 1\]"),
        ((4821, "orchard, p. 1"), "not found elsewhere"),
        ((4820, "orchard, p. 99"), "no page 99"),
        ((4820, "farm, p. 1"), "The ids are: orchard, news"),
        ((4820, "calc-9"), "not among the sources"),
        ((4820, ""), "needs a citation"),
        ((float("nan"), "orchard, p. 1"), "plain number"),
        (4820, "a value and its citation"),
    ],
)
def test_an_input_must_be_where_it_is_said_to_be(ledger, given, cause):
    with pytest.raises(UsageError, match=cause):
        ledger.calculate("x * 2", {"x": given})
    assert not ledger.entries


def test_a_label_cannot_vouch_for_a_number(ledger, review):
    ledger.calculate("new - old", SALES, "profit of $77 million")
    assert review("Profit was $77 million [@calc-1].").flagged


def test_a_plot_refuses_values_that_are_not_cited(ledger):
    with pytest.raises(UsageError, match=r"what the plot cites: 99\.9"):
        ledger.plot("bar", "Sales", {"Fruit sales": {"2023": 84.2, "2024": 99.9}}, ["orchard, p. 2"])


def test_threads_get_distinct_ids(ledger):
    with ThreadPoolExecutor(8) as pool:
        ids = list(
            pool.map(lambda n: ledger.record_estimate("orchard", 3, None, f"about {n % 20}"), range(80))
        )
    assert len(set(ids)) == len(ledger.entries) == 20


def test_every_kind_of_entry_survives_saving(orchard, ledger, tmp_path):
    ledger.calculate("new - old", SALES, "rise")
    ledger.record_chart(orchard.figures("orchard", 3)[0], [Series("Pears", [(2024.0, 640.0)])])
    ledger.record_estimate("orchard", 3, None, "About 900.")
    ledger.plot("line", "Sales", {"Fruit sales": {"2024": 91.5}}, ["orchard, p. 2"])
    ledger.save(tmp_path)
    restored = Ledger(orchard)
    restored.restore(tmp_path)
    assert restored.entries == ledger.entries
    assert restored.calculate("old - new", SALES).id == "calc-2"


@pytest.mark.parametrize(
    ("saved", "cause"), [("{", "damaged"), ("[]", "damaged"), ('{"format": 99}', "version")]
)
def test_a_bad_ledger_file_is_named(ledger, tmp_path, saved, cause):
    (tmp_path / "ledger.json").write_text(saved, encoding="utf-8")
    with pytest.raises(UsageError, match=cause):
        ledger.restore(tmp_path)


@pytest.mark.parametrize("kind", ["bar", "line"])
def test_text_in_a_plot_is_never_maths(kind):
    broken = r"$\frac{ and $5"
    series = {f"_{broken}": {f"{broken} {n}": n - 2.0 for n in range(9)}, "b": {broken: 1.0}}
    assert Image.open(BytesIO(draw(Plot("plot-1", kind, broken, series, (), broken)))).width == 1300


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [(66608.4, 3, "66,608"), (0.000012345, 2, "0.000012"), (-0.5, 5, "-0.5"), (0, 5, "0")],
)
def test_numbers_are_written_without_exponents(value, digits, text):
    assert format_number(value, digits) == text


@pytest.mark.parametrize(
    ("name", "value", "label", "claim", "status"),
    [
        ("fruit_sales_2024", 91.5, "", "Monthly fruit sales were {:.2f} million in 2024", "found"),
        ("fruit_sales_2024", 84.2, "", "Monthly fruit sales were {:.2f} million", "weak"),
        ("x", 84.2, "Monthly fruit sales in 2024", "Monthly fruit sales were {:.2f} million", "weak"),
        ("x", 84.2, "", "Monthly fruit sales were {:.2f} million in 2024", "weak"),
        ("x", 84.2, "", "Monthly fruit sales were {:.2f} million in 2023", "found"),
    ],
)
def test_a_misplaced_input_lowers_the_claim_that_cites_it(ledger, review, name, value, label, claim, status):
    result = ledger.calculate(f"{name} / 12", {name: (value, "orchard, p. 2")}, label)
    [checked] = review(f"{claim.format(result.value)} [@{result.id}].").claims
    assert checked.verdict.status == status, checked.verdict.reason
