"""Sources and passages as the plain data that a model is shown."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain, zip_longest
from typing import Any

from swissknife.library import workers
from swissknife.library.library import Library
from swissknife.library.matching import laid_out
from swissknife.library.search.passages import may_hold_table
from swissknife.library.source import Passage, Source
from swissknife.threads import in_parallel

_SAMPLED_PAGES = 10
_LISTED_TABLES = 12
_COLUMNS_CHARACTERS = 1_500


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


def describe_tables(library: Library, rows: bool = True) -> list[str]:
    """A line for each table that can be queried: its columns with their types, and its first rows."""
    lines, tables = [], [*library.tables().items()]
    for name, named in tables[:_LISTED_TABLES]:
        table = named.table
        columns = ", ".join(f'"{c.name}" {c.kind} {c.unit}'.rstrip() for c in table.columns)
        line = f'"{name}" ({clip(columns, _COLUMNS_CHARACTERS)}), {table.count:,} rows.'
        shown = "; ".join(map(" | ".join, table.sample))
        lines.append(
            f"{line} {clip(f'{table.about} {table.aside}', 120)} {clip(shown, 400)}" if rows else line
        )
    more = [name for name, _ in tables[_LISTED_TABLES:]]
    return lines + [clip(f"and {', '.join(more)}", _COLUMNS_CHARACTERS)] * bool(more)


def best_passages(
    library: Library, queries: list[str], source: str | None, k: int, most: int | None = None
) -> list[Passage]:
    """Each query's best first, then each one's second best, so that keeping only `most` is fair to all."""
    rankings = [library.search(query, k=k, source=source) for query in queries]
    found = list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*rankings)))))[:most]
    return as_shown(library, found)


def as_shown(library: Library, passages: list[Passage]) -> list[Passage]:
    """With tables as grids, and nothing that says nothing new."""
    library.opened.update((passage.source, passage.page) for passage in passages)
    with in_parallel(lambda passage: _with_grids(library, passage), passages, workers.COUNT) as shown:
        return _without_repeats([_without_margins(library, passage) for passage in shown])


def _with_grids(library: Library, passage: Passage) -> Passage:
    """Only a passage that may fall in a table waits for its page's layout."""
    if library.source(passage.source).kind == "text" or not may_hold_table(passage.text):
        return passage
    text = laid_out(library.page(passage.source, passage.page), passage.text)
    return replace(passage, text=re.sub(r"(?m)^(\|[^|\n]+\|)\|+$", r"\1", text))  # a heading's empty cells


def _without_margins(library: Library, passage: Passage) -> Passage:
    """Running heads and page numbers: what stands, digits apart, at the edge of this page and most others."""

    def edges(page: int) -> set[str]:
        lines = library.text(passage.source, page).strip().splitlines()
        return {line.strip() for line in lines[:2] + lines[-2:]}

    def shape(line: str) -> str:
        return re.sub(r"\d+", "0", line)

    source = library.source(passage.source)
    if source.kind != "pdf":
        return passage
    sample = range(1, source.page_count + 1, source.page_count // _SAMPLED_PAGES + 1)
    seen = Counter(each for page in sample for each in set(map(shape, edges(page))))
    running = {line for line in edges(passage.page) if seen[shape(line)] >= max(4, len(sample) / 2)}
    lines, tail = passage.text.splitlines(), library.text(passage.source, passage.page).split()[-3:]
    if tail and tail[-1] in running and lines[-1].split()[-3:] == tail:  # a number joins the line above
        lines[-1] = lines[-1].removesuffix(tail[-1])
    kept = (line for n, line in enumerate(lines) if 0 < n < len(lines) - 1 or line.strip("# ") not in running)
    return replace(passage, text="\n".join(kept).strip() or passage.text)


def _without_repeats(passages: list[Passage]) -> list[Passage]:
    """Several queries often lead to one table, which is paid for each time that it is shown."""
    seen: set[tuple[str, int, str]] = set()
    kept = []
    for passage in passages:
        pieces = [(passage.source, passage.page, piece) for piece in passage.text.split("\n\n")]
        new = [piece for piece in pieces if piece not in seen]
        if new:
            # A table that is new keeps its title and unit, even if they were shown before.
            shown = [piece[2] for piece in pieces if piece in new or not piece[2].startswith("|")]
            kept.append(replace(passage, text="\n\n".join(shown)))
        seen.update(new)
    return kept


def passage_view(passage: Passage) -> dict[str, Any]:
    return {"source": passage.source, "page": passage.page, "text": passage.text}
