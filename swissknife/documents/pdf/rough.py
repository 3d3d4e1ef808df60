"""A page's text as it is first read. Most pages need only their spans; cheap tests pick out the others."""

from __future__ import annotations

import re
from itertools import pairwise
from typing import TYPE_CHECKING

from swissknife.documents.characters import clean
from swissknife.documents.document import RoughPage
from swissknife.documents.pdf import forms, furniture, scans
from swissknife.documents.pdf.glyphs import Overprints, is_vertical, may_strike, read_layer
from swissknife.documents.pdf.lines import RIGHT_TO_LEFT, UNSPACED, shifted
from swissknife.documents.pdf.paint import Paint, Raw
from swissknife.documents.pdf.removal import remove_hidden_text
from swissknife.documents.pdf.unmapped import IN_A_WORD

if TYPE_CHECKING:
    import pymupdf

_LINE_NUMBERS = re.compile(r"\n *(\d{1,5}) *(?=\n)"), re.compile(r"\n *(\d{1,5}) +(?=\S.{5})")


def rough_page(page: pymupdf.Page) -> RoughPage:
    paint = Paint(page)
    if left_out := remove_hidden_text(page, paint):
        paint = Paint(page)
    text = "\n".join(map(_line_text, paint.lines))
    if scans.is_nonsense(page, paint, text):
        return RoughPage("", needs_ocr=True, left_out=left_out)
    if _needs_care(paint, text):
        text = "\n".join(phrase.text for phrase in read_layer(page).phrases if phrase.text)
    text = clean(text)
    typed = [
        clean(f"{block.aside}: {block.text}" if block.aside else block.text) for block in forms.entries(page)
    ]
    return RoughPage(
        "\n".join(filter(None, [text, *typed])), needs_ocr=scans.needs_ocr(page, text), left_out=left_out
    )


def _line_text(line: Raw) -> str:
    spans = line["spans"]
    if len(spans) == 1:
        return spans[0]["text"]  # type: ignore[no-any-return]
    base = spans[1] if spans[0]["size"] < 0.9 * spans[1]["size"] or spans[0]["text"].isspace() else spans[0]
    texts, (x, y) = [], line["dir"]
    for span in spans:
        text, scale = span["text"], base["size"] or 1
        rise = (base["origin"][1] - span["origin"][1]) * x - (base["origin"][0] - span["origin"][0]) * y
        texts.append(shifted(text, span["size"] / scale, rise / scale) if rise else text)
        if texts[-1] == text and span["size"] > 0.85 * scale and not text.isspace():
            base = span
    return "".join(texts)


def _counts_up(texts: list[str]) -> bool:
    """Whether a good part of these numbers follow one another in even steps, and are not years."""
    numbers = [number for number in map(int, texts) if not 1980 < number < 2050]
    steps = [later - earlier for earlier, later in pairwise(numbers)]
    return max(map(steps.count, (1, 5, 10))) >= max(2, len(steps) / 3)


def _needs_care(paint: Paint, text: str) -> bool:
    if not text.isascii() and (
        RIGHT_TO_LEFT.search(text) or (UNSPACED.search(text) and is_vertical(paint.lines))
    ):
        return True
    printed = Overprints()
    return bool(
        IN_A_WORD.search(text)
        or any(_counts_up(pattern.findall(f"\n{text}\n")) for pattern in _LINE_NUMBERS)
        or any(may_strike(span, shape) for span, shape in paint.crossings)
        or furniture.watermarks(paint.lines)
        or any(printed.is_repeat(span["text"][0], span["origin"], span["size"]) for span in paint.spans)
    )
