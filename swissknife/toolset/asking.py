"""The tool that asks the same questions of every source."""

from typing import Any

from smolagents import Tool, tool

from swissknife.errors import UsageError
from swissknife.events import ignore
from swissknife.report.tabulation import MOST_QUESTIONS
from swissknife.toolset.slips import texts
from swissknife.toolset.workspace import Workspace


def ask_tool(workspace: Workspace) -> Tool:
    library, survey = workspace.library, workspace.survey

    @tool
    def ask_each(questions: list[str], sources: list[str] | None = None) -> list[dict[str, Any]]:
        """Answer questions from each source alone. Returns cells [{"source", "question", "value", "unit",
        "text", "page", "quote", "cite", "status"}]. Build tables and plots from them by code; calculate takes
        a cell as an input.

        Args:
            questions: Each asks for one short fact.
            sources: Ids; all by default.
        """
        named = questions if isinstance(questions, dict) else {q: q for q in texts(questions)}
        asked = [" ".join(str(question).split()) for question in named.values()]
        if not 0 < len(asked) <= MOST_QUESTIONS:
            raise UsageError(f"Give 1 to {MOST_QUESTIONS} questions.")
        chosen = [library.source(id) for id in texts(sources)] or library.sources
        survey.ask(asked, chosen, workspace.small.emit if workspace.small else ignore)
        workspace.save()
        rows = [survey.answers(asked, source) for source in chosen]
        rows += [] if sources else survey.unopened(asked)
        return [{"question": name} | a.as_data() for row in rows for name, a in zip(named, row, strict=True)]

    return ask_each
