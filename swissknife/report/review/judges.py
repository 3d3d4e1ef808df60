"""Choosing a judge, and checking a single claim with it."""

import math
import sys
from dataclasses import replace

from swissknife.errors import UsageError
from swissknife.events import Listener, ignore
from swissknife.models.budget import Budget
from swissknife.models.choice import ModelChoice, choose_backends
from swissknife.models.client import Client
from swissknife.report.check import Cited, Verdict
from swissknife.report.check.quote import as_written
from swissknife.report.review.cases import Case, Judge
from swissknife.report.review.local import LocalJudge, is_installed
from swissknife.settings import load_settings
from swissknife.text.page import Page
from swissknife.text.plain import read_text
from swissknife.text.table import Cell, Table


def best_judge(client: Client | None) -> Judge | None:
    """The chat model if there is one, or else the local model if it is installed."""
    from swissknife.report.review.chat import ChatJudge

    return ChatJudge(client) if client else LocalJudge() if is_installed() else None


def named_judge(model: ModelChoice, on_event: Listener = ignore) -> Judge | None:
    """For use outside a run. None and "rules" name no judge."""
    if model is None or model == "rules":
        return None
    if model == "local":
        if not is_installed():
            raise UsageError('model="local" needs two more packages: pip install torch transformers')
        return LocalJudge()
    settings = load_settings(max_seconds=math.inf, max_tokens=sys.maxsize)
    backends, budget = choose_backends(model, settings), Budget(settings)
    if not backends:
        raise UsageError('model= takes a name, a smolagents Model, "local" or None.')
    budget.require_price(backends.main)
    return best_judge(Client(backends.main, budget, on_event, {}))


def check_claim(claim: str | Table | Cell, evidence: str | Page, model: ModelChoice = None) -> Verdict:
    """Look for a claim's numbers, dates, quotations and wording in the evidence.

    `model` also reads its meaning: a chat model's name, a smolagents Model, or "local".
    """
    judge = named_judge(model)
    case = Case.by_rules(claim, [Cited(read_text(evidence) if isinstance(evidence, str) else evidence)])
    verdict = (judge.read([case])[0] if judge else case).verdict
    if not isinstance(evidence, str):
        return verdict
    return replace(verdict, quote=as_written(verdict.quote.partition(" … ")[0], evidence))
