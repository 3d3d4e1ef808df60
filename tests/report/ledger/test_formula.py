import pytest

from swissknife.errors import UsageError
from swissknife.report.ledger.formula import evaluate

VALUES = {"a": 120.0, "b": 30.0, "zero": 0.0}


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("(a / b - 1) * 100", 300),
        ("a ÷ 12 × 365", 3650),
        ("a / 1e6 * 1000", 0.12),
        ("(a / b) ^ (1 / (2024 - 2022)) - 1", 1),
        ("100 - b", 70),
        ("mean(a, b) + sum([a, b]) + abs(-b)", 255),
        ("round(b / a, 1)", 0.2),
        ("max(a, b) / 2", 60),
    ],
)
def test_arithmetic(formula, expected):
    assert evaluate(formula, VALUES)[0] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("formula", "cause"),
    [
        ("a + 4321", "4321 in the formula has no source"),
        ("a * 1.07", "1.07 in the formula has no source"),
        ("a + 7", "7 in the formula has no source"),
        ("a * (7 * 100 + 3)", "has no source"),
        ("a / a * 12", "does not depend"),
        ("a - a + 100", "does not depend"),
        ("4321", "does not depend"),
        ("a" + " + 1" * 20, "too many bare numbers"),
        ("a / zero", "cannot be calculated"),
        ("a ** 9 ** 9 ** 9", "cannot be calculated"),
        ("(-a) ** 0.5", "cannot be calculated"),
        ("a * 1e999", "has no source|cannot be calculated"),
        ("a / c", "c, which is not in inputs"),
        ("a.real", "cannot hold"),
        ("open('x')", "cannot hold"),
        ("a +", "not a formula"),
        ("a+" * 200 + "a", "at most 300"),
    ],
)
def test_refusals_name_their_cause(formula, cause):
    with pytest.raises(UsageError, match=cause):
        evaluate(formula, VALUES)


def test_the_deepest_formula_does_not_overflow_the_stack():
    assert evaluate("-" * 298 + "a", VALUES) == (120, ["a"])
