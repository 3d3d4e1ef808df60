"""One CodeAgent for each sub-question."""

from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from functools import partial
from typing import Any

from swissknife.agent.briefing import briefing
from swissknife.agent.context import Context
from swissknife.agent.loop import Agent
from swissknife.agent.prompts import render
from swissknife.agent.team.handoffs import Findings, SubQuestion
from swissknife.agent.team.roles import Team
from swissknife.errors import BudgetError, StoppedError
from swissknife.events import Event
from swissknife.models.faults import MalformedError
from swissknife.models.structured import parse
from swissknife.threads import start
from swissknife.toolset.kit import research_tools

_FINDINGS_TOKENS = 1_200
# About three steps. A researcher starts beside others only if each can have this much.
_PROMPT_TOKENS_EACH = 20_000


@dataclass
class Assignment:
    name: str
    sub_question: SubQuestion
    findings: Findings | None = None
    gap: str = "The run ended first."  # why there are no findings
    cut_short: str | None = None


def research_all(
    context: Context, team: Team, assignments: list[Assignment], on_done: Callable[[], None]
) -> None:
    """Takes them in order, so that a tight budget goes to the first. One that fails keeps its `gap`."""
    client = context.client(team.researcher.model)
    waiting, running = list(assignments), set[Future[None]]()

    def room_for_another() -> bool:
        try:
            context.budget.reply_room(
                client.backend, _PROMPT_TOKENS_EACH * (len(running) + 1), _FINDINGS_TOKENS
            )
        except BudgetError:
            return False
        return len(running) < team.parallel

    while waiting or running:
        while waiting and (not running or room_for_another()):
            running.add(start(partial(_research, context, team, waiting.pop(0))))
        done, running = wait(running, 0.2, FIRST_COMPLETED)
        if done:
            on_done()
        for outcome in done:
            outcome.result()


def _research(context: Context, team: Team, assignment: Assignment) -> None:
    name, sub_question = assignment.name, assignment.sub_question
    try:
        agent = Agent(
            context,
            context.client(team.researcher.model),
            name,
            research_tools(context.workspace, sub_question.question),
            duty=render("researcher", instructions=team.researcher.instructions),
            accept=_Acceptance(context, assignment),
            closing_tokens=_FINDINGS_TOKENS,
        )
        agent.work(briefing(context, sub_question.queries, render("sub_question", sub_question=sub_question)))
        assignment.cut_short = agent.cut_short
        assignment.gap = agent.cut_short or "The researcher's answer could not be used."
    except StoppedError:
        raise
    except BudgetError as error:
        assignment.gap = assignment.cut_short = str(error)
    except Exception as error:
        assignment.gap = str(error) or type(error).__name__
    if assignment.findings:
        context.hand_off(name, "writer", "findings", assignment.findings.model_dump())
    else:
        context.hand_off(name, "writer", "gap", assignment.gap)
        context.emit(Event("notice", f"{name} found nothing. {assignment.gap}"))


@dataclass
class _Acceptance:
    """The writer never sees the pages, so findings are checked here, where they can still be fixed."""

    context: Context
    assignment: Assignment
    refused_form: bool = False
    refused_claims: bool = False

    def __call__(self, answer: Any, calls: list[tuple[str, Any]]) -> str | None:
        try:
            self.assignment.findings = parse(Findings, answer)
        except MalformedError as error:
            again, self.refused_form = self.refused_form, True
            return None if again else str(error)
        problems = self.context.workspace.reviewer.review(self.assignment.findings.as_markdown()).feedback()
        again, self.refused_claims = self.refused_claims, bool(problems)
        return None if again or not problems else f"{problems}\nSend all the findings again, fixed."
