"""A page's text as it is first read. Most pages need only their spans; cheap tests pick out the others."""

import re
from itertools import pairwise

import pymupdf

from swissknife.documents.characters import clean
from swissknife.documents.document import RoughPage
from swissknife.documents.pdf import forms, furniture, scans
from swissknife.documents.pdf.glyphs import is_overprint, is_vertical, may_strike, read_layer
from swissknife.documents.pdf.lines import RIGHT_TO_LEFT, UNSPACED, shifted
from swissknife.documents.pdf.paint import Paint, Raw
from swissknife.documents.pdf.removal import remove_hidden_text
from swissknife.documents.pdf.unmapped import has_unmapped

_LINE_NUMBER = re.compile(r" *(\d{1,5})(?: *$| +(\S.{5}))")


def rough_page(page: pymupdf.Page) -> RoughPage:
    paint = Paint(page)
    if left_out := remove_hidden_text(page, paint):
        paint = Paint(page)
    lines = list(map(_line_text, paint.lines))
    text = "\n".join(lines)
    if scans.is_nonsense(paint, text):
        return RoughPage("", needs_ocr=True, left_out=left_out)
    if _needs_care(paint, text) or _has_line_numbers(paint, lines):
        text = "\n".join(phrase.text for phrase in read_layer(page).phrases if phrase.text)
    text = clean(text)
    typed = [
        clean(f"{block.aside}: {block.text}" if block.aside else block.text) for block in forms.entries(page)
    ]
    return RoughPage(
        "\n".join(filter(None, [text, *typed])), needs_ocr=scans.needs_ocr(paint, text), left_out=left_out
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


def _has_line_numbers(paint: Paint, texts: list[str]) -> bool:
    """Whether a good part of the numbers that open lines count evenly down the page."""
    numbers: dict[bool, list[tuple[int, float]]] = {True: [], False: []}
    for line, text in zip(paint.lines, texts, strict=True):
        if (match := _LINE_NUMBER.match(text)) and furniture.may_number_a_line(match[1]):
            (x, y), (across, down) = line["spans"][0]["origin"], line["dir"]
            numbers[not match[2]].append((int(match[1]), y * across - x * down))
    for found in numbers.values():
        steps = [(b - a) * (lower > upper + 3) for (a, upper), (b, lower) in pairwise(found)]
        if max(map(steps.count, (1, 5, 10))) >= max(2, len(steps) / 3):
            return True
    return False


def _has_overprints(spans: list[Raw]) -> bool:
    """A copy repeats a whole span, or follows at once with the same first letter."""
    last: dict[str, tuple[float, float]] = {}
    for span in spans:
        for key in {span["text"], span["text"][0]}:
            if key in last and is_overprint(last[key], span["origin"], span["size"]):
                return True
            last[key] = span["origin"]
    return False


def _needs_care(paint: Paint, text: str) -> bool:
    if not text.isascii() and (
        RIGHT_TO_LEFT.search(text) or (UNSPACED.search(text) and is_vertical(paint.lines))
    ):
        return True
    return bool(
        has_unmapped(paint, text)
        or any(
            may_strike(span, shape) and any(map(str.isalnum, span["text"])) for span, shape in paint.crossings
        )
        or furniture.watermarks(paint.lines)
        or _has_overprints(paint.spans)
    )
