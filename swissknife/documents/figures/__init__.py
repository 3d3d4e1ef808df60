"""Finding figures in a PDF and drawing them. These functions run in a worker, which alone loads PyMuPDF."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from swissknife.documents.figures.boxes import Box

if TYPE_CHECKING:
    import pymupdf


@dataclass(frozen=True)
class Found:
    box: Box
    caption: str = ""
    label: str = ""
    text: str = ""


def extract(document: pymupdf.Document, pages: Sequence[int]) -> list[list[tuple[Found, bytes]]]:
    """For each page, counted from 1, its figures and their PNGs."""
    from swissknife.documents.figures.find import find_figures
    from swissknife.documents.figures.render import render
    from swissknife.documents.figures.sheet import survey

    style = survey(document)
    return [
        [(found, render(page, found.box)) for found in find_figures(page, style)]
        for page in (document[number - 1] for number in pages)
    ]


def whole_page(document: pymupdf.Document, number: int) -> tuple[Found, bytes]:
    from swissknife.documents.figures.render import render

    page = document[number - 1]
    box = Box(*page.rect)
    return Found(box), render(page, box)
