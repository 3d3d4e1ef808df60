"""Checks a claim against its source, with no model. The rules are in docs/reference/check-rules.md."""

from swissknife.report.check.calculated import Calculated
from swissknife.report.check.claim import Fact, facts, numbers_in
from swissknife.report.check.matching import holds
from swissknife.report.check.verdict import Verdict, check_against, check_claim

__all__ = ["Calculated", "Fact", "Verdict", "check_against", "check_claim", "facts", "holds", "numbers_in"]
