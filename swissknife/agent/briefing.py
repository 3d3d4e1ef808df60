"""The first message: the question, the sources and their best passages, so that no step goes on listing."""

from dataclasses import replace
from datetime import date

from swissknife.agent.context import Context
from swissknife.agent.opening import opening_passages
from swissknife.agent.prompts import render
from swissknife.agent.structure import likely_headings
from swissknife.agent.translating import in_sources_languages
from swissknife.errors import SourceError
from swissknife.library.library import Library
from swissknife.library.source import Passage, Source
from swissknife.report.digest.question import asks_for_figures, asks_for_summary, has_topic, split_question
from swissknife.text.cutting import terms
from swissknife.toolset.looking import chart_line
from swissknife.toolset.reading import MOST_PAGES
from swissknife.toolset.views import clip, describe_tables, outline
from swissknife.toolset.workspace import Workspace

_LISTED_SOURCES = 60
_OUTLINE_CHARACTERS = 900  # shared between the sources
_STRUCTURE_CHARACTERS = 4_000  # the same, for a summary
_FEWEST_HEADINGS = 3
_EARLIER_CHARACTERS = 60_000
_SHORT_SOURCE_PAGES = 40
_LISTED_FIGURES = 10
_READ_CHARTS = 3
_FITTING = 2  # words that a caption shares with the question


def briefing(context: Context, queries: list[str] | None = None, part: str = "") -> str:
    """`part` is the share of the question that this agent has, if not all of it."""
    library, earlier = context.workspace.library, context.earlier
    sources = library.sources
    is_summary = not part and asks_for_summary(context.question)
    room = _STRUCTURE_CHARACTERS if is_summary else _OUTLINE_CHARACTERS
    lines = [
        _describe(library, source, room // len(sources), is_summary) for source in sources[:_LISTED_SOURCES]
    ]
    if len(sources) > _LISTED_SOURCES:
        lines.append(f"and {len(sources) - _LISTED_SOURCES} more, which search_documents also covers")
    to_read = is_summary and any(source.page_count > MOST_PAGES for source in sources)
    passages: list[Passage] = []
    if not to_read or has_topic(context.question):  # a search for "summary" finds the small print
        queries = queries or [piece.query for piece in split_question(context.question)]
        queries = in_sources_languages(context.workspace, context.question, queries)
        passages = opening_passages(library, part or context.question, queries, not part)
    figures = _figures(context.workspace, passages, part or context.question, not part)
    library.prepare_to_read()  # while the model thinks about this message
    return render(
        "briefing",
        question=context.question,
        part=part,
        today=date.today(),
        earlier=earlier and replace(earlier, draft=clip(earlier.draft, _EARLIER_CHARACTERS)),
        sources=lines,
        failures=[clip(failure.cause, 200) for failure in library.failures[:10]],
        to_read=to_read,
        figures=figures,
        tables=describe_tables(library),
        passages=passages,
    )


def _describe(library: Library, source: Source, outline_characters: int, is_summary: bool) -> str:
    line = f'{source.id}: "{clip(source.title, 100)}", {source.page_count} pages'
    if source.kind == "image":
        line += ", an image"
    if source.unread_pages:
        line += f". Not searchable, so try read_pages on p. {clip(str(list(source.unread_pages)), 60)}"
    if is_summary and len(source.outline) < _FEWEST_HEADINGS and outline_characters >= 100:
        source = replace(source, outline=likely_headings(library, source, outline_characters // 52))
    if outline_characters >= 100 and source.outline:
        line += f". Outline: {outline(source, outline_characters)}"
    return line


def _figures(workspace: Workspace, passages: list[Passage], asked: str, is_whole: bool) -> list[str]:
    """Captioned figures of a short source, and in a long one those beside the passages, best fit first."""
    library, wanted = workspace.library, {term for term in terms(asked) if not term.isdigit()}
    places = dict.fromkeys(
        (p.source, None if library.source(p.source).page_count <= _SHORT_SOURCE_PAGES else p.page)
        for p in passages
    )
    lines = []
    try:
        figures = [f for source, page in places for f in library.figures(source, page) if f.caption]
        fit = {figure.id: len(terms(figure.caption) & wanted) for figure in figures}
        figures = sorted((f for f in figures if is_whole or fit[f.id] >= _FITTING), key=lambda f: -fit[f.id])
        for place, figure in enumerate(figures[:_LISTED_FIGURES]):
            lines.append(f"{figure.id}: {clip(' '.join(figure.caption.split()), 130)}")
            if place < _READ_CHARTS and fit[figure.id] >= _FITTING and asks_for_figures(asked):
                lines[-1] += chart_line(workspace, figure)
    except SourceError:
        return lines  # the agent meets the same error, with its cause, if it asks for the figures
    return lines + ["and more: see extract_figures"] * (len(figures) > _LISTED_FIGURES)
