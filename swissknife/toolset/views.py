"""Sources and passages as the plain data that a model is shown."""

from itertools import chain, zip_longest
from typing import Any

from swissknife.library.library import Library
from swissknife.library.source import Passage, Source


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def outline(source: Source, characters: int) -> str:
    """As many levels of the outline as fit, such as "Results 4; Risks 9"."""
    shown = ""
    for depth in sorted({heading.level for heading in source.outline}):
        deeper = "; ".join(f"{clip(h.title, 45)} {h.page}" for h in source.outline if h.level <= depth)
        if shown.count(";") >= 2 and len(deeper) > characters:
            break
        shown = deeper
    return clip(shown, characters)


def best_passages(library: Library, queries: list[str], source: str | None, k: int) -> list[Passage]:
    """Each query's best first, then each one's second best, so that cutting the list is fair to all."""
    rankings = [library.search(query, k=k, source=source) for query in queries]
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings)))))


def passage_view(passage: Passage) -> dict[str, Any]:
    return {"source": passage.source, "page": passage.page, "text": passage.text}
