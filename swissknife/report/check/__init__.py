"""Checks a claim against the text that it cites, with no model. docs/reference/check-rules.md gives the rules."""

from swissknife.report.check.calculated import Calculated
from swissknife.report.check.claim import Fact, facts, numbers_in
from swissknife.report.check.matching import holds
from swissknife.report.check.verdict import Verdict, check_against, check_claim

__all__ = ["Calculated", "Fact", "Verdict", "check_against", "check_claim", "facts", "holds", "numbers_in"]
