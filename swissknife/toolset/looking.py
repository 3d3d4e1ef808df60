"""The tools that find figures and read them."""

import re
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from smolagents import Tool, tool

from swissknife.documents.charts import Series
from swissknife.documents.charts.printed import shown_values
from swissknife.documents.charts.printed.claims import Claim, confirm
from swissknife.documents.charts.series import UnsureError
from swissknife.errors import BudgetError, ModelError, SourceError
from swissknife.library.library import Library
from swissknife.library.source import Figure
from swissknife.models.faults import MalformedError
from swissknife.models.vision import Vision
from swissknife.threads import in_parallel
from swissknife.toolset.slips import page_numbers, text, texts
from swissknife.toolset.views import clip
from swissknife.toolset.workspace import Workspace

_AT_ONCE = 8
_MOST_POINTS = 60
_DEFAULT_QUESTION = "What does this show? Give its values with their labels."
_PAGE = re.compile(r"\[?@?(?P<source>[^\s,]+?)(?:(?:,\s*|\s+|-)(?:p\.?|page)\s*(?P<page>\d+))?\]?")
_FIGURE_ID = re.compile(r".+-p\d+-f\d+")


def figure_tools(workspace: Workspace) -> list[Tool]:
    library, vision = workspace.library, workspace.vision

    @tool
    def extract_figures(source: str, pages: list[int] | int | None = None) -> list[dict[str, Any]]:
        """List charts and pictures. Returns [{"id", "page", "caption"}]. Embed one as ![caption](id).

        Args:
            source: A source's id.
            pages: Where to look; all pages by default.
        """
        source = library.source(text(source) or "").id
        wanted = [None] if pages is None else page_numbers(pages)
        return [
            {"id": figure.id, "page": figure.page, "caption": clip(figure.caption, 200)}
            # Without analyze_figure, this is the only way to a chart's values.
            | ({} if vision else _chart_values(workspace, figure, library.chart_data(figure.id)))
            for page in wanted
            for figure in library.figures(source, page)
        ]

    if vision is None:
        return [extract_figures]

    @tool
    def analyze_figure(figures: str | list[str], question: str = "") -> list[dict[str, Any]]:
        """Look at any number of figures. Returns [{"figure", "answer", "cite_answer"}]: estimates. A chart
        may have "values" and "cite_values", printed in it or measured from its drawing: prefer those.

        Args:
            figures: One or a list of: a figure's id, a page as "source, p. 5", or an image source's id.
            question: What to find out. Omit it to get just the numbers, which is cheaper.
        """
        names = texts(figures)
        look = partial(_look, workspace, vision, str(question or ""))
        with in_parallel(look, names, _AT_ONCE) as seen:
            looks = list(seen)
        # Recorded one by one, so that their numbers in the ledger follow the order asked.
        return [{"figure": name} | _record(workspace, look) for name, look in zip(names, looks, strict=True)]

    return [extract_figures, analyze_figure]


@dataclass
class _Look:
    figure: Figure | None = None
    series: list[Series] = field(default_factory=list)
    page: tuple[str, int] = ("", 0)
    answer: str = ""
    error: str = ""


def _look(workspace: Workspace, vision: Vision, question: str, name: str) -> _Look:
    library, look, asked = workspace.library, _Look(), question or _DEFAULT_QUESTION
    try:
        if is_figure(library, name):
            figure = library.figure(name)
            look.series = library.chart_data(figure.id)
            look.figure, look.page = figure, (figure.source, figure.page)
            if not look.series:
                look.series, look.answer = _name_values(workspace, vision, figure)
            if question or not look.series:
                look.answer = vision.ask(figure.image, asked, figure.caption, figure.text)
        else:
            look.page = page_named(library, name)
            look.answer = vision.ask(library.page_image(*look.page), asked, "", library.text(*look.page))
    except (BudgetError, ModelError, SourceError) as error:
        look.error = str(error)
    return look


def _name_values(workspace: Workspace, vision: Vision, figure: Figure) -> tuple[list[Series], str]:
    """The model's names for printed values, as far as the marks confirm them, and the rest in words."""
    try:
        scene = workspace.library.chart_scene(figure.id)
        if not shown_values(scene):
            return [], ""
        values = vision.name_values(figure.image, figure.caption)
        series, doubted = confirm(scene, [Claim(one.series, one.category, one.value) for one in values])
    except (MalformedError, SourceError, UnsureError):  # it can still be read by eye
        return [], ""
    return series, "\n".join(f"{', '.join(filter(None, claim[:2]))}: {claim.value}" for claim in doubted)


def _record(workspace: Workspace, look: _Look) -> dict[str, Any]:
    result: dict[str, Any] = {"answer": look.answer, "cite_answer": ""}
    if look.answer:
        figure_id = look.figure.id if look.figure else None
        result["cite_answer"] = f"[@{workspace.ledger.record_estimate(*look.page, figure_id, look.answer)}]"
        workspace.save()
    measured = _chart_values(workspace, look.figure, look.series) if look.figure else {}
    return result | measured | ({"error": look.error} if look.error else {})


def is_figure(library: Library, name: str) -> bool:
    return bool(_FIGURE_ID.fullmatch(name)) and name not in (source.id for source in library.sources)


def page_named(library: Library, name: str) -> tuple[str, int]:
    named = _PAGE.fullmatch(name)
    source = library.source(named["source"] if named else name)
    if named and named["page"]:
        return source.id, int(named["page"])
    if source.page_count > 1:
        raise SourceError(f'Name a page, as in "{source.id}, p. 1", or a figure from extract_figures.')
    return source.id, 1


def chart_line(workspace: Workspace, figure: Figure) -> str:
    """The values that code can read from a chart, with their citation, if they are few."""
    series = workspace.library.chart_data(figure.id)
    if not 0 < sum(len(one.points) for one in series) <= _MOST_POINTS:
        return ""
    read = _chart_values(workspace, figure, series)
    rows = "; ".join(f"{one.name}: " + ", ".join(f"{x} = {y}" for x, y in one.points) for one in series)
    how = "Printed" if all(one.printed for one in series) else "Measured from its drawing"
    return f"\n  {how} {read['cite_values']}: " + re.sub(r"(?<=\d)\.0\b", "", rows)


def _chart_values(workspace: Workspace, figure: Figure, series: list[Series]) -> dict[str, Any]:
    if not series:
        return {}
    reading = workspace.ledger.record_chart(figure, series)
    workspace.save()
    values = [{"series": one.name, "points": _thinned(one.points)} for one in series]
    return {"values": values, "cite_values": f"[@{reading}]"}


def _thinned(points: list[tuple[str | float, float]]) -> list[list[str | float]]:
    """A dense curve is shown by evenly spaced points, with its ends and extremes."""
    last, order = len(points) - 1, range(len(points))
    kept = {*order[:: len(points) // _MOST_POINTS + 1], last}
    kept |= {min(order, key=lambda i: points[i][1]), max(order, key=lambda i: points[i][1])}
    return [list(points[i]) for i in sorted(kept)]
