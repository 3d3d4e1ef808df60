"""Finding figures in a PDF and drawing them. These functions run in a worker, which alone loads PyMuPDF."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from swissknife.documents.boxes import Box

if TYPE_CHECKING:
    import pymupdf


@dataclass(frozen=True)
class Found:
    box: Box
    caption: str = ""
    label: str = ""
    text: str = ""


def extract(document: pymupdf.Document, pages: Mapping[int, str]) -> list[list[tuple[Found, bytes]]]:
    """The figures and PNGs of each page. `pages` maps numbers, from 1, to text, which captions a scan."""
    from swissknife.documents.figures.find import find_figures
    from swissknife.documents.figures.render import render
    from swissknife.documents.figures.sheet import survey

    style = survey(document)
    shown = ((document[number - 1], text) for number, text in pages.items())
    return [[(f, render(page, f.box)) for f in find_figures(page, style, text)] for page, text in shown]


def whole_page(document: pymupdf.Document, number: int) -> tuple[Found, bytes]:
    from swissknife.documents.figures.render import render

    page = document[number - 1]
    box = Box(*page.rect)
    return Found(box), render(page, box)
