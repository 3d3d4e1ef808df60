"""Deciding cheaply whether a PDF page shows words that its text layer lacks."""

import re
from collections import Counter
from difflib import SequenceMatcher
from itertools import groupby

import pymupdf

from swissknife.documents.boxes import Box, overlaps
from swissknife.documents.pdf import engine
from swissknife.documents.pdf.furniture import text_of
from swissknife.documents.pdf.paint import Paint, Pixels, turn_of, unturned
from swissknife.documents.pdf.unmapped import UNKNOWN

_AMONG_FIGURES = re.compile(r"[\s\d.,:()$%…_—–•☐-]+")
# Nine letters make up over half of any language in Latin script. Rarer accents and other scripts pass too.
_USUAL_LETTERS = re.compile("[aeilnorstAEILNORST\u0100-\u1fff\u2e80-\ud7ff\ufb00-\uffef]+")
_A_FEW_WORDS = 40  # characters: a page number, a scanner's watermark
_A_STAMP = 300  # characters: a court's header, a confidentiality footer
_A_LINE = 30  # strokes that a row of pixels crosses in a line of print
_A_ROW = 9  # the same in a row of a small table
_PREVIEW_PIXELS = 1000
_INK = 170  # and darker, of 255
_SMALL_PICTURE = 60_000  # pixels


def is_nonsense(paint: Paint, text: str) -> bool:
    """Whether the fonts give most glyphs no meaning or a wrong one, as with some print drivers."""
    if (unknown := len(UNKNOWN.findall(text))) > 10 and unknown > sum(map(str.isalnum, text)):
        return True
    if _is_language(text[len(text) // 3 :][:400], 0) or _is_language(text, 30):
        return False
    # Codes and formulas are no language either, so see whether the longest lines look as they read.
    lines = [line for line in paint.lines if not _is_language(text_of(line), 1)]
    likeness = []
    with unturned(paint.page):
        for line in sorted(lines, key=lambda line: -len(text_of(line)))[:3]:
            seen = engine.read_line(paint.page, Box(*line["bbox"]), turn_of(line))
            likeness.append(
                SequenceMatcher(None, "".join(seen.split()), "".join(text_of(line).split())).ratio()
            )
    return max(likeness, default=1) < 0.5


def _is_language(text: str, fewest: int) -> bool:
    letters = _AMONG_FIGURES.sub("", text)
    return len(letters) < fewest or len(_USUAL_LETTERS.sub("", letters)) < 0.53 * len(letters)


def needs_ocr(paint: Paint, text: str) -> bool:
    page, sparse = paint.page, len(text) < _A_STAMP
    has_picture = any(width * height >= _SMALL_PICTURE for _, _, width, height, *_ in paint.pictures)
    if not (sparse or has_picture):
        return False
    with unturned(page):
        sheet, drawn = Box(*page.rect), paint.log
    pictures = [box.cut_to(sheet) for kind, box in drawn if kind.startswith("fill-im")]
    if sparse:
        if any(kind == "ignore-text" for kind, _ in drawn) and len(text) > _A_FEW_WORDS:
            return False  # another program's OCR layer
        pictured = sum(box.area for box in pictures) / sheet.area
        if not text:
            return pictured > 0 or len(drawn) > _A_FEW_WORDS or max(_strokes(page, sheet), default=0) > 4
        if pictured > 0.5 and len(text) < _A_FEW_WORDS:
            return True
        outlined = len(text) < 3 * _A_FEW_WORDS and sum(kind == "fill-path" for kind, _ in drawn) > len(text)
        if outlined and _is_print(_strokes(page, sheet), sparse=False):
            return True
    has_jpeg = any(picture[8] == "DCTDecode" for picture in paint.pictures)  # the rest decode no faster small
    judged: list[Box] = []  # a brochure stacks many pictures in one place
    for box in sorted(
        (box for box in pictures if has_picture and box.area > 0.04 * sheet.area), key=lambda box: -box.area
    ):
        is_large = box.area > 0.1 * sheet.area
        within = overlaps([Box(*span["bbox"]).centre * 2 for span in paint.spans], [box])
        typed = sum(len(paint.spans[number]["text"]) for number, _ in within)
        if typed >= (_A_STAMP if is_large else _A_FEW_WORDS) or any(box.near(other, 12) for other in judged):
            continue
        judged.append(box)
        with unturned(page):
            is_dark = has_jpeg and (paint.thumbnail.within(box).mean(axis=2) < 150).mean() > 0.45
        rows = [] if is_dark else _strokes(page, box)
        if _is_print(rows, sparse and is_large) or (typed < _A_FEW_WORDS and _is_table(rows)):
            return True
    return False


def _is_print(rows: list[int], sparse: bool) -> bool:
    """Whether a picture looks like lines of print. Beside real text it takes more, or charts would count."""
    if sparse:
        return sum(strokes >= _A_LINE / 2 for strokes in rows) > 5
    return sum(strokes >= _A_LINE for strokes in rows) > max(10, sum(map(bool, rows)) / 4)


def _is_table(rows: list[int]) -> bool:
    """A table's rows are short, but there is little between them apart from its upright rules."""
    usual, times = next(iter(Counter(filter(None, rows)).most_common(1)), (0, 0))
    ruled = usual if times > sum(map(bool, rows)) / 4 else 0
    bands = [len(list(run)) for busy, run in groupby(rows, lambda n: n >= ruled + _A_ROW) if busy]
    lines = [height for height in bands if 4 <= height <= 24]
    return len(lines) >= 3 and sum(lines) > 0.6 * sum(strokes > ruled + 1 for strokes in rows)


def _strokes(page: pymupdf.Page, box: Box) -> list[int]:
    """For each row of pixels, how many strokes it crosses. A dark area is not paper."""
    area = Box(*pymupdf.Rect(box) * page.rotation_matrix)
    ink = Pixels(page, _PREVIEW_PIXELS / max(page.rect), area, grey=True).rows[:, :, 0] < _INK
    return [] if ink.sum() > 0.35 * ink.size else list((ink[:, 1:] > ink[:, :-1]).sum(axis=1).tolist())
