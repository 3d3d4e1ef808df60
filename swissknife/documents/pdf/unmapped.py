"""Glyphs whose font does not say what they are: most often a minus sign or a ligature."""

import re
from collections import defaultdict
from itertools import groupby

import pymupdf

from swissknife.documents.boxes import Box, union
from swissknife.documents.pdf import engine
from swissknife.documents.pdf.paint import Paint, Raw, turn_of

UNKNOWN = re.compile(r"[\ufffd\ue000-\uf8ff\x00-\x08\x0e-\x1f]")
_BEFORE_A_FIGURE = re.compile(rf"{UNKNOWN.pattern} ?[$€£.]?\d")
_IN_A_WORD = re.compile(rf"{UNKNOWN.pattern}(?:(?<=\w\w.)|(?=[^\W\dA-Z]\w))")
_MATHS = re.compile("cmex|cmsy|cmmi|msbm|txex|dings|dingbats", re.IGNORECASE)  # fonts that OCR cannot read
_MOST_GLYPHS, _MOST_TRIES = 24, 3


def has_unmapped(paint: Paint, text: str) -> bool:
    """Whether one stands before a figure or in a word. Elsewhere it is a bullet, or part of a formula."""
    if not UNKNOWN.search(text):
        return False
    in_prose = any(UNKNOWN.search(span["text"]) and not _MATHS.search(span["font"]) for span in paint.spans)
    return bool(_BEFORE_A_FIGURE.search(text) or (in_prose and _IN_A_WORD.search(text)))


def name_unmapped(page: pymupdf.Page, paint: Paint) -> None:
    """Looks at each such glyph and writes its meaning into `paint`. The page must not be turned."""
    lines = [line for line in paint.lines if any(UNKNOWN.search(span["text"]) for span in line["spans"])]
    if not lines:
        return
    numbers = {
        origin: (span["font"], number)
        for span in page.get_texttrace()
        for _, number, origin, _ in span["chars"]
        if number >= 0
    }
    uses: dict[tuple[str, object], list[tuple[Raw, list[Raw], int]]] = defaultdict(list)
    for line in lines:
        letters = [letter for span in line["spans"] for letter in span["chars"]]
        for _, group in groupby(letters, lambda letter: letter["c"].isspace()):
            word = list(group)
            for letter in (letter for letter in word if UNKNOWN.match(letter["c"])):
                uses[numbers.get(letter["origin"], ("", letter["origin"]))].append(
                    (letter, word, turn_of(line))
                )
    # Kept with the open document, since its next page will have the same glyphs.
    known: dict[object, str] = vars(page.parent).setdefault("glyph_meanings", {})
    for glyph, places in list(uses.items())[:_MOST_GLYPHS]:
        if glyph not in known:
            font = glyph[0]
            longest = sorted(places, key=lambda place: -len(place[1]))[:_MOST_TRIES]
            known[glyph] = next(filter(None, (_meaning(page, font, *place) for place in longest)), "")
        for letter, _, _ in places:
            letter["c"] = known[glyph] or max(letter["c"], "\ufffd" * (letter["c"] < " "))


def _meaning(page: pymupdf.Page, font: str, letter: Raw, word: list[Raw], turn: int) -> str:
    if letter["c"] == "\a" and sum(other["origin"] == letter["origin"] for other in word) > 1:
        return " "  # InDesign's mark for an indent, which takes no room
    if _is_dash(page, Box(*letter["bbox"]), turn):
        return "-"
    if not re.search(r"[a-z]{2}|\d", "".join(other["c"] for other in word)) or _MATHS.search(font):
        return ""
    pattern = "".join(
        "(.{1,3}?)" if other is letter else ".{1,3}?" if UNKNOWN.match(other["c"]) else re.escape(other["c"])
        for other in word
    )
    read = engine.read_line(page, union(Box(*other["bbox"]) for other in word), turn)
    match = re.fullmatch(pattern, read.replace(" ", ""))
    return match[1] if match else ""


def _is_dash(page: pymupdf.Page, box: Box, turn: int) -> bool:
    """Whether its ink is one flat bar, about halfway up."""
    if not box.area:
        return False
    pixels = engine.picture(page, 64 / max(box.width, box.height), box, turn).mean(axis=2)
    ink = (abs(pixels - pixels[2, pixels.shape[1] // 2]) > 60)[6:-10, 2:-2]
    rows = (ink.sum(axis=1) > 0.25 * ink.shape[1]).nonzero()[0]
    return bool(
        0 < len(rows) <= 9 and rows[-1] - rows[0] < 9 and rows[0] > 10 and ink[rows].sum() > 0.85 * ink.sum()
    )
