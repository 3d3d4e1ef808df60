"""The tools that list, search and read sources."""

from typing import Any

from smolagents import Tool, tool

from swissknife.errors import BudgetError, ModelError, SourceError, UsageError
from swissknife.threads import in_parallel
from swissknife.toolset.slips import page_numbers, text, texts
from swissknife.toolset.views import best_passages, outline, passage_view
from swissknife.toolset.workspace import Workspace

MOST_PAGES = 6
_MOST_PASSAGES = 20
_MOST_QUERIES = 12


def reading_tools(workspace: Workspace) -> list[Tool]:
    library = workspace.library

    @tool
    def list_sources() -> list[dict[str, Any]]:
        """List the documents. Returns [{"id", "title", "pages", "outline"}]."""
        return [
            {"id": s.id, "title": s.title, "pages": s.page_count, "outline": outline(s, 1500)}
            | ({"unread_pages": list(s.unread_pages)} if s.unread_pages else {})
            for s in library.sources
        ]

    @tool
    def search_documents(
        query: str | list[str], source: str | None = None, k: int = 3
    ) -> list[dict[str, Any]]:
        """Find passages, which can be cited as they are. Returns [{"source", "page", "text"}].

        Args:
            query: Words that the page would use, or a list of such queries.
            source: One source's id; all by default.
            k: Passages per query, 3 by default.
        """
        queries, count = texts(query), max(1, min(int(k or 3), _MOST_PASSAGES))
        if len(queries) > _MOST_QUERIES:
            raise UsageError(f"Give at most {_MOST_QUERIES} queries at a time.")
        sources: list[str | None] = [*texts(source)] or [None]
        found = (best_passages(library, queries, one, count) for one in sources)
        return [passage_view(passage) for passages in found for passage in passages]

    @tool
    def read_pages(source: str, pages: list[int] | int) -> list[dict[str, Any]]:
        """Read whole pages as Markdown, with their tables. Returns [{"page", "text"}].

        Args:
            source: A source's id.
            pages: Up to 6 page numbers, counted from 1.
        """
        source, numbers = library.source(text(source) or "").id, page_numbers(pages)
        if len(numbers) > MOST_PAGES:
            raise UsageError(
                f"Read at most {MOST_PAGES} pages at a time; search_documents finds the right ones."
            )
        with in_parallel(lambda page: _read(workspace, source, page), numbers, MOST_PAGES) as read:
            return [{"page": page, "text": markdown} for page, markdown in zip(numbers, read, strict=True)]

    return [list_sources, search_documents, read_pages]


def _read(workspace: Workspace, source: str, page: int) -> str:
    """A page that OCR could not read is first transcribed, if there is a model to do it."""
    library = workspace.library
    if workspace.vision and page in library.source(source).unread_pages:
        try:
            library.transcribe(source, page, workspace.vision.transcribe(library.page_image(source, page)))
        except (BudgetError, ModelError, SourceError) as error:
            return f"[Not transcribed: {error}]\n\n{library.read(source, page)}"
        workspace.save()
    markdown = library.read(source, page)
    library.opened.add((source, page))
    return markdown
