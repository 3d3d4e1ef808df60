"""The tools that calculate, plot and write the report."""

from collections.abc import Callable
from typing import Any

from smolagents import Tool, tool

from swissknife.errors import UsageError
from swissknife.report.review import Review
from swissknife.toolset.slips import texts, unwrapped
from swissknife.toolset.workspace import Workspace

# Given the draft's review (None when unchecked) and whether it replaced the last draft whole, does what else
# a saved draft calls for, and returns anything that the agent should be told.
OnDraft = Callable[[Review | None, bool], dict[str, Any]]


def ledger_tools(workspace: Workspace) -> list[Tool]:
    @tool
    def calculate(formula: str, inputs: dict[str, Any], label: str = "") -> dict[str, Any]:
        """Work out a number that no source prints, so that it can be cited. Returns {"value", "cite":
        "[@calc-1]"}.

        Args:
            formula: Such as "profit / sales * 100".
            inputs: Such as {"profit": (52, "acme, p. 4"), "sales": (980, "calc-1")}, or an earlier result.
            label: What the result is.
        """
        if not isinstance(inputs, dict):
            raise UsageError('inputs is a dict such as {"sales": (980, "acme, p. 4")}.')
        given = {name: _cited_value(name, value) for name, value in inputs.items()}
        calculation = workspace.ledger.calculate(str(formula), given, str(label or ""))
        workspace.save()
        return {"value": float(f"{calculation.value:.12g}"), "cite": f"[@{calculation.id}]"}

    @tool
    def plot(
        title: str, series: dict[str, Any], citations: list[str], kind: str = "bar", unit: str = ""
    ) -> str:
        """Draw a chart of cited values. Returns its id: embed it as ![caption](id).

        Args:
            title: Its title.
            series: Such as {"Sales": {"2023": 910, "2024": 980}}. None is a gap.
            citations: Such as ["acme, p. 4", "calc-1"].
            kind: "bar" (default) or "line".
            unit: Of the values.
        """
        try:
            values = {
                str(name): {str(x): None if y is None else float(y) for x, y in dict(row).items()}
                for name, row in series.items()
            }
        except (AttributeError, TypeError, ValueError):
            raise UsageError('series is a dict such as {"Sales": {"2023": 910, "2024": 980}}.') from None
        if kind not in ("bar", "line"):
            raise UsageError('kind is "bar" or "line".')
        shape = "line" if kind == "line" else "bar"
        plot_id = workspace.ledger.plot(shape, str(title), values, texts(citations), str(unit or ""))
        workspace.save()
        return plot_id

    return [calculate, plot]


def report_tool(workspace: Workspace, check: bool = True, on_draft: OnDraft | None = None) -> Tool:
    @tool
    def write_report(markdown: str | None = None, edits: dict[str, str] | None = None) -> dict[str, Any]:
        """Save the report and check its claims. Returns {"ok", "problems"}. Cite as [@source-id, p. 5] or
        [@calc-1]; the source list is added for you.

        Args:
            markdown: The whole report.
            edits: Or, to fix the saved report: {"old text": "new text"}. Each old text must occur once.
        """
        if not isinstance(markdown, str | None):
            markdown, edits = None, markdown
        if not (markdown and markdown.strip()) and not edits:
            raise UsageError("Give the report as markdown, or edits={old: new}.")
        if text := unwrapped(markdown or ""):
            workspace.write_draft(text)
        problems = workspace.edit_draft(_replacements(edits)) if edits else []
        review = workspace.review() if check else None
        problems += [review.feedback()] if review and review.flagged else []
        more = on_draft(review, bool(markdown)) if on_draft else {}
        return {"ok": not problems, "problems": "\n".join(problems)} | more

    return write_report


def _cited_value(name: str, given: object) -> tuple[float, str]:
    match given:
        case {"value": value, "cite": where} | [value, str(where)]:
            pass
        case {"value": value, "source": source, "page": page} | [value, str(source), page]:
            where = f"{source}, p. {page}"
        case _:
            raise UsageError(f'Give {name} with where it stands, as in (980, "acme, p. 4").')
    if not isinstance(value, int | float):
        raise UsageError(f"The value of {name} must be a number, not text.")
    return float(value), str(where).strip("[]").removeprefix("@")


def _replacements(edits: Any) -> dict[str, str]:
    """Also from {"old": ..., "new": ...}, or a list of those or of pairs."""
    if isinstance(edits, dict) and edits.keys() == {"old", "new"}:
        edits = [edits]
    try:
        if not isinstance(edits, dict):
            edits = dict((e["old"], e["new"]) if isinstance(e, dict) else e for e in edits)
    except (KeyError, TypeError, ValueError):
        raise UsageError('edits is a dict: {"old text": "new text"}.') from None
    return {str(old): str(new or "") for old, new in edits.items()}
