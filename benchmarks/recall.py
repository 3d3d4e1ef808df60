"""Page recall@5 beside plain BM25, and the time of a query on 10,000 pages.

Usage: python benchmarks/recall.py DATA_FOLDER [CACHE_FOLDER]
"""

import json
import re
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, takewhile
from pathlib import Path
from statistics import mean, median

import pymupdf

from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.settings import load_settings

Page = tuple[str, int]
Search = Callable[[str, str | None], list[Page]]

MANY_PAGES = 10_000


def plain_bm25(library: Library) -> Search:
    """SQLite's FTS5 over whole pages, with the words of the question joined by OR."""
    database = sqlite3.connect(":memory:")
    tables = {source.id: f"pages{n}" for n, source in enumerate(library.sources)}
    for table in ["everything", *tables.values()]:
        database.execute(
            f"create virtual table {table} using fts5(id unindexed, page unindexed, text, tokenize=porter)"
        )
    for source in library.sources:
        rows = [(source.id, page, library.text(source.id, page)) for page in range(1, source.page_count + 1)]
        for table in ("everything", tables[source.id]):
            database.executemany(f"insert into {table} values (?, ?, ?)", rows)

    def search(question: str, source: str | None) -> list[Page]:
        match = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        table = tables[source] if source else "everything"
        return database.execute(f"select id, page from {table}(?) order by rank limit 5", [match]).fetchall()

    return search


def ours(library: Library) -> Search:
    return lambda question, source: [
        (hit.source, hit.page) for hit in library.search(question, source=source)
    ]


def searches(files: list[Path], cache: Path) -> tuple[dict[str, Source], list[Search]]:
    keywords, with_model = (Library(cache, settings=load_settings(rerank=on)) for on in (False, True))
    for library in (keywords, with_model):
        library.add_all(files)
        if library.failures:
            sys.exit(library.failures[0].cause)
    return {source.name: source for source in keywords.sources}, [
        plain_bm25(keywords),
        ours(keywords),
        ours(with_model),
    ]


def read_questions(folder: Path) -> list[dict]:
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    return [
        q
        for q in map(json.loads, lines)
        if q["pages"] and q.get("answerable", True) and q.get("doc_has_text", True)
    ]


def recall(search: Search, question: dict, source: str, whole_set: bool) -> float:
    found = list(dict.fromkeys(search(question["question"], None if whole_set else source)))[:5]
    return mean((source, page) in found for page in set(question["pages"]))


def repeat_pages(files: list[Path], target: Path) -> None:
    if target.exists():
        return
    with pymupdf.open() as joined:
        for file in takewhile(lambda _: len(joined) < MANY_PAGES, cycle(files)):
            with pymupdf.open(file) as document:
                last = min(len(document), MANY_PAGES - len(joined)) - 1
                joined.insert_pdf(document, to_page=last, links=False, annots=False)
        joined.save(target)


def seconds(search: Search, question: str) -> float:
    start = time.perf_counter()
    search(question, None)
    return time.perf_counter() - start


def show(name: str, cells: list[str]) -> None:
    print(f"{name:42}" + "".join(f"{cell:>13}" for cell in cells), flush=True)


def main(data: Path, cache: Path) -> None:
    show("", ["plain BM25", "keywords", "with model"])
    for name, scopes in (("filings", (False, True)), ("longdocs", (False,))):
        questions = read_questions(data / name)
        sources, methods = searches(sorted({data / name / "pdfs" / q["doc"] for q in questions}), cache)
        for whole_set in scopes:
            scores = [mean(recall(m, q, sources[q["doc"]].id, whole_set) for q in questions) for m in methods]
            scope = "whole set" if whole_set else "one document"
            show(f"{name}, {scope} ({len(questions)} questions)", [f"{score:.3f}" for score in scores])

    repeat_pages(sorted((data / "filings" / "pdfs").glob("*.pdf")), cache / "many-pages.pdf")
    _, methods = searches([cache / "many-pages.pdf"], cache)
    times = [[seconds(method, q["question"]) for q in read_questions(data / "filings")] for method in methods]
    for name, summary in (("median", median), ("slowest", max)):
        show(f"seconds a query on {MANY_PAGES:,} pages, {name}", [f"{summary(each):.2f}" for each in times])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(sys.argv[1]), Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
