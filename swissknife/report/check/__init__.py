"""Checks a claim against its source, with no model. The rules are in docs/reference/check-rules.md."""

from swissknife.report.check.calculated import Calculated
from swissknife.report.check.facts import Fact, facts, numbers_in
from swissknife.report.check.inputs import Given, check_inputs, quote_for, scale_of
from swissknife.report.check.matching import holds
from swissknife.report.check.rules import check_against, check_claim
from swissknife.report.check.spans import Cited
from swissknife.report.check.verdict import Verdict

__all__ = [
    "Calculated",
    "Cited",
    "Fact",
    "Given",
    "Verdict",
    "check_against",
    "check_claim",
    "check_inputs",
    "facts",
    "holds",
    "numbers_in",
    "quote_for",
    "scale_of",
]
