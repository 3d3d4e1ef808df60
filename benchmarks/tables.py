"""Do tables survive reading? Adjacency F1 of `Library.read`, beside PyMuPDF's own Markdown.

Usage: python benchmarks/tables.py DATA    (DATA/tables holds tables.jsonl and pdfs/)
"""

import json
import re
import sys
import tempfile
import unicodedata
from collections import Counter, defaultdict
from itertools import pairwise, zip_longest
from pathlib import Path

import pymupdf

import swissknife

Grid = list[list[str]]


def neighbours(grids: list[Grid]) -> Counter[tuple[str, str, str]]:
    """Each pair of neighbouring non-empty cells, across and down, ignoring case, spaces and markup."""
    pairs: Counter[tuple[str, str, str]] = Counter()
    for grid in grids:
        rows = [[bare(cell) for cell in row] for row in grid]
        for direction, lines in (("across", rows), ("down", zip_longest(*rows, fillvalue=""))):
            for line in lines:
                pairs.update((direction, *pair) for pair in pairwise(filter(None, line)))
    return pairs


def bare(cell: str) -> str:
    return re.sub(r"</?[a-z]+>|[\s*_`~\\]", "", unicodedata.normalize("NFKC", cell)).casefold()


def grids_in(markdown: str) -> list[Grid]:
    return [
        [re.split(r"(?<!\\)\|", row)[1:-1] for number, row in enumerate(table.splitlines()) if number != 1]
        for table in re.findall(r"(?:^\|.*\n?)+", markdown, re.M)
    ]


def true_pages(data: Path) -> dict[tuple[Path, int], list[Grid]]:
    pages = defaultdict(list)
    for line in (data / "tables/tables.jsonl").read_text(encoding="utf-8").splitlines():
        table = json.loads(line)
        pages[data / "tables/pdfs" / table["doc"], table["page"]].append(table["grid"])
    return pages


def main(data: Path) -> None:
    with tempfile.TemporaryDirectory() as cache:
        library = swissknife.Library(cache)
        readers = {
            "swissknife": lambda path, page: library.read(library.add(path).id, page),
            "PyMuPDF": lambda path, page: pymupdf.open(path).to_markdown(pages=[page - 1], use_ocr=False),
        }
        print(f"{'reader':<12}{'precision':>10}{'recall':>8}{'F1':>7}")
        for name, read in readers.items():
            right = found = wanted = 0
            for (path, page), grids in true_pages(data).items():
                ours, truth = neighbours(grids_in(read(path, page))), neighbours(grids)
                right += (ours & truth).total()
                found += ours.total()
                wanted += truth.total()
            print(
                f"{name:<12}{right / found:>10.3f}{right / wanted:>8.3f}{2 * right / (found + wanted):>7.3f}"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
