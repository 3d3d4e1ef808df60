"""The default workflow: one agent researches and writes."""

from dataclasses import dataclass
from typing import Any

from smolagents import Tool, tool

from swissknife.agent.briefing import briefing
from swissknife.agent.context import Context
from swissknife.agent.loop import Agent
from swissknife.agent.prompts import render
from swissknife.toolset.kit import research_tools
from swissknife.toolset.slips import unwrapped
from swissknife.toolset.workspace import Workspace
from swissknife.toolset.writing import report_tool

_ROLE = "agent"
_REPORT_TOKENS = 3_000
_CHANCES_TO_FIX = 2
_SHORTEST_REPORT_CHARACTERS = 400


def research_alone(context: Context) -> str | None:
    """Leaves the draft in the workspace. Returns why the work was cut short, if it was."""
    tools = research_tools(
        context.workspace, context.question, report_tool(context.workspace), *_asking_tools(context)
    )
    agent = Agent(
        context,
        context.client(),
        _ROLE,
        tools,
        duty=render("solo", can_ask=context.ask is not None),
        accept=_Acceptance(context.workspace),
        closing_tokens=_REPORT_TOKENS,
    )
    agent.work(briefing(context))
    return agent.cut_short


@dataclass
class _Acceptance:
    """Sends the agent back when it finishes with no report, or before it has seen what the check found."""

    workspace: Workspace
    refusals: int = 0
    last_answer: str = ""  # a report that came without write_report, whose fixed version will too

    def __call__(self, answer: Any, calls: list[tuple[str, Any]]) -> str | None:
        workspace = self.workspace
        saves = [result for name, result in calls if name == "write_report"]
        problems = saves[-1]["problems"] if saves else ""
        if workspace.draft == self.last_answer and _is_report(answer):
            self.last_answer = unwrapped(answer)
            workspace.write_draft(self.last_answer)
            problems = workspace.review().feedback()
        if not workspace.draft:
            problems = (
                "Nothing is saved yet. Pass the report to write_report, also if the sources do not answer."
            )
        if not problems or self.refusals == _CHANCES_TO_FIX:
            return None
        self.refusals += 1
        return problems


def _is_report(answer: Any) -> bool:
    return isinstance(answer, str) and (
        "[@" in answer or answer.lstrip().startswith("# ") or len(answer) >= _SHORTEST_REPORT_CHARACTERS
    )


def _asking_tools(context: Context) -> list[Tool]:
    @tool
    def ask_user(question: str) -> str:
        """Ask the user what they mean. Returns their answer.

        Args:
            question: One short question.
        """
        return context.clarify(_ROLE, str(question)) or "No answer. State your assumption in the report."

    # A resumed run replays its question even if nobody is there now.
    return [ask_user] if context.ask or f"handoff/{_ROLE}/user/question/1" in context.recorded else []
