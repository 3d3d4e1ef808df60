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

    style, figures = survey(document), []
    for number, text in pages.items():
        page = _visible_page(document, number)
        figures.append([(found, render(page, found.box)) for found in find_figures(page, style, text)])
    return figures


def whole_page(document: pymupdf.Document, number: int) -> tuple[Found, bytes]:
    from swissknife.documents.figures.render import render

    page = _visible_page(document, number)
    box = Box(*page.rect)
    return Found(box), render(page, box)


def _visible_page(document: pymupdf.Document, number: int) -> pymupdf.Page:
    """The page without the words that it covers or marks for redaction."""
    from swissknife.documents.pdf.removal import remove_hidden_text

    remove_hidden_text(document[number - 1])
    return document[number - 1]


def possible_charts(page: pymupdf.Page, pictures: bool) -> list[Found]:
    """The figures of a page that draws bars or curves, or `pictures`. Others are passed over quickly."""
    from swissknife.documents.figures.find import find_figures
    from swissknife.documents.figures.sheet import HouseStyle, read_sheet, survey

    drawn = pictures or any(kind.endswith("path") for kind, _ in page.get_bboxlog())
    marks = read_sheet(page, HouseStyle()).pictorial if drawn else set()
    is_likely = any(pictures or mark.kind != "image" for mark in marks)
    return find_figures(page, survey(page.parent)) if is_likely else []


def extract_embedded(name: str, content: bytes) -> dict[int, list[tuple[Found, bytes]]]:
    from swissknife.documents.figures.embedded import embedded_figures

    return embedded_figures(name, content)
