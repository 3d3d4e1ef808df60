"""One PDF page as Markdown, in reading order and with its tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from swissknife.documents.pdf import clean

if TYPE_CHECKING:
    import pymupdf


def page_markdown(document: pymupdf.Document, index: int) -> str:
    return clean(document.to_markdown(pages=[index], use_ocr=False))
