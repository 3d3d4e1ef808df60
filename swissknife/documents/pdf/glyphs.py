"""A page's text layer, glyph by glyph, as the phrases that a reader sees."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise, product
from typing import NamedTuple

import pymupdf

from swissknife.documents.boxes import Box, overlaps, union
from swissknife.documents.characters import clean
from swissknife.documents.pdf import furniture
from swissknife.documents.pdf.lines import RIGHT_TO_LEFT, UNSPACED, Line, phrases
from swissknife.documents.pdf.paint import Paint, Raw, drawn_rules, turn_of, unturned, upright
from swissknife.documents.pdf.removal import remove_lines
from swissknife.documents.pdf.unmapped import name_unmapped

_ONE_WAY = re.compile(r"[$€£]?\w+(?:[.,:/٫٬]\w+)*%?|.")
_BOLD = 16
_DOWNWARDS, _ASLANT = 270, -1  # turns


class TextLayer(NamedTuple):
    phrases: list[Line]
    turn: int  # at which most of them read across
    rules: list[Box]  # on the page at that turn
    notices: list[str]  # of what is on the page but no part of its text


def read_layer(page: pymupdf.Page) -> TextLayer:
    """Hidden text must have been removed from the page. Watermarks are, here."""
    with unturned(page):
        paint, sheet = Paint(page, letters=True), Box(*page.rect)
        name_unmapped(page, paint)
        rules = drawn_rules(page) if paint.shapes else []
    watermarks = furniture.watermarks(paint.lines)
    lines = [line for line in paint.lines if not any(line is mark for mark in watermarks)]
    if watermarks:  # or the layout model would take them for part of a table
        remove_lines(page, watermarks)
    _drop_overprints(lines)
    _mark_struck(paint)
    vertical, rotation = is_vertical(lines), page.rotation
    mixed = any(RIGHT_TO_LEFT.search(span["text"]) for span in paint.spans)
    words: list[Line] = []
    for line in lines:
        stacked = vertical and len(furniture.text_of(line).strip()) <= 3
        turn = _DOWNWARDS if stacked else turn_of(line)
        for word in [_slanted(line)] if furniture.is_slanted(line) else _words(line, turn, sheet, mixed):
            words.append(word._replace(place=upright(word.place, rotation, sheet), order=len(words)))
    words = _with_walls(words, rules, sheet) + _blackouts(words, paint.shapes)
    numbers = furniture.line_numbers(words)
    notices = [
        f"Watermark: {text}" for text in dict.fromkeys(clean(furniture.text_of(w)) for w in watermarks)
    ]
    notices += ["Line numbers are left out."] * bool(numbers)
    turns = Counter({rotation: 0})
    for word in words:
        turns[word.turn] += len(word.text) * (word.turn != _ASLANT)
    turn = turns.most_common(1)[0][0]
    found = phrases([word for word in words if word not in numbers])
    return TextLayer(found, turn, [upright(rule, turn, sheet) for rule in rules], notices)


def is_vertical(lines: list[Raw]) -> bool:
    """Whether Chinese or Japanese is set in columns, by a program that places each character by itself."""
    texts = [furniture.text_of(line).strip() for line in lines]
    boxes = [Box(*line["bbox"]) for line, text in zip(lines, texts, strict=True) if UNSPACED.fullmatch(text)]
    stacked = sum(abs(b.x0 - a.x0) < 1 and 0 < b.y0 - a.y0 < 1.4 * a.width for a, b in pairwise(boxes))
    return stacked > max(3, len(lines) / 2)


def is_overprint(origin: tuple[float, float], other: tuple[float, float], size: float) -> bool:
    """Whether text is printed again a hair to one side, to look bold or to cast a shadow."""
    return abs(other[0] - origin[0]) < 0.13 * size > abs(other[1] - origin[1])


def _drop_overprints(lines: list[Raw]) -> None:
    seen: dict[tuple[str, int, int], list[tuple[float, float]]] = {}

    def is_repeat(letter: Raw, size: float) -> bool:
        x, y = origin = letter["origin"]
        cells = product({int((x + dx) // 8) for dx in (-4, 4)}, {int((y + dy) // 8) for dy in (-4, 4)})
        near = (other for cell in cells for other in seen.get((letter["c"], *cell), ()))
        if any(is_overprint(origin, other, size) for other in near):
            return True
        seen.setdefault((letter["c"], int(x // 8), int(y // 8)), []).append(origin)
        return False

    for span in (span for line in lines for span in line["spans"]):
        kept: list[Raw] = []
        for letter in span["chars"]:
            x0, y0, x1, y1 = letter["bbox"]
            in_ligature = x0 == x1 or y0 == y1
            if in_ligature:
                kept += [letter] * bool(kept or letter is span["chars"][0])
            elif letter["c"] == " " or not is_repeat(letter, span["size"]):
                kept.append(letter)
        span["chars"] = kept


def may_strike(span: Raw, shape: Raw) -> bool:
    """Whether a shape that crosses some print is a thin line that runs along it."""
    (x0, y0, x1, y1), (x, y), size = shape["bbox"], span["origin"], span["size"]
    if span["turn"] % 180:
        x0, y0, x1, y1, y = y0, x0, y1, x1, x
    return bool(
        y1 - y0 < 0.4 * size < x1 - x0 and 0.12 < abs((y0 + y1) / 2 - y) / size < 0.55 and shape["alpha"]
    )


def _mark_struck(paint: Paint) -> None:
    """A line strikes out what it runs through, unless it mostly runs elsewhere, as a gridline does."""
    crossed: dict[tuple[float, ...], list[Raw]] = {}
    for span, shape in paint.crossings:
        if may_strike(span, shape):
            crossed.setdefault(shape["bbox"], []).extend(span["chars"])
    for edges, letters in crossed.items():
        middles = [Box(*letter["bbox"]) for letter in letters]
        middles = [box.grown(-0.45 * min(box.width, box.height)) for box in middles]
        stroke = Box(*edges)
        is_level = stroke.width > stroke.height
        reach = stroke._replace(y0=-1e5, y1=1e5) if is_level else stroke._replace(x0=-1e5, x1=1e5)
        if hit := [letters[n] for n, _ in overlaps(middles, [reach])]:
            words = union(Box(*letter["bbox"]) for letter in hit)
            along = max(stroke.width, stroke.height)
            if (words.width if is_level else words.height) > 0.7 * along - 2:
                for letter in hit:
                    letter["struck"] = True


def _slanted(line: Raw) -> Line:
    """The whole line, placed as if the page were turned to suit it."""
    letters = [letter for span in line["spans"] for letter in span["chars"]] or line["spans"]
    start, end = (complex(*letters[n]["origin"]) / complex(*line["dir"]) for n in (0, -1))
    size = max(line["spans"][0]["size"], 1)
    box = Box(start.real, start.imag - 0.8 * size, end.real + size / 2, start.imag + 0.2 * size)
    return Line(
        box, clean("".join(letter.get("c", "") for letter in letters)), Box(*line["bbox"]), turn=_ASLANT
    )


def _blackouts(words: list[Line], shapes: list[Raw]) -> list[Line]:
    """A word for each empty black box within a line, which keeps the line whole and shows the gap."""
    boxes = [Box(*s["bbox"]) for s in shapes if s["color"] == 0 and s["isrect"] and not s["stroked"]]
    boxes = [box for box in boxes if 6 < box.height < min(30, box.width)]
    beside: dict[Box, list[Line]] = {}
    for box, word in overlaps([(b.x0 - 6, b.y, b.x1 + 6, b.y) for b in boxes], [word.box for word in words]):
        beside.setdefault(boxes[box], []).append(words[word])
    return [
        near[0]._replace(box=near[0].box._replace(x0=box.x0, x1=box.x1), text="███", struck="", spaced=True)
        for box, near in beside.items()
        if not any(word.turn or box.contains(word.box.centre) for word in near)
    ]


def _with_walls(words: list[Line], rules: list[Box], sheet: Box) -> list[Line]:
    """In a tight table, only the rule between two cells tells them from two words."""
    walled = set()
    for turn in {word.turn for word in words} - {_ASLANT}:
        walls = [box for rule in rules if (box := upright(rule, turn, sheet)).height > box.width]
        before = [(w.box.x0 - 0.6 * w.size, w.box.y, w.box.x0 - 0.01, w.box.y) for w in words]
        walled |= {
            n
            for n, wall in overlaps(before, walls)
            if words[n].turn == turn and walls[wall].height > words[n].size
        }
    return [word._replace(walled=True) if n in walled else word for n, word in enumerate(words)]


def _words(line: Raw, turn: int, sheet: Box, mixed: bool) -> Iterator[Line]:
    """A word ends at a space, and where its type, its script's direction or its being struck out changes."""
    spaced = False
    for span in line["spans"]:
        for (blank, struck, backwards), group in groupby(span["chars"], _manner):
            run = list(group)
            run = _ligatures_as_read(run) if backwards else run
            for letters in _figures_apart(run, line) if mixed and not backwards else [run]:
                if text := clean("".join(letter["c"] for letter in letters)):
                    place = union(letter["bbox"] for letter in letters)
                    box = _type_box(upright(place, turn, sheet), letters, line, span["size"], turn, sheet)
                    shown, crossed = ("", text) if struck else (text, "")
                    yield Line(box, shown, place, bool(span["flags"] & _BOLD), crossed, turn, spaced=spaced)
                spaced = blank


def _type_box(box: Box, letters: list[Raw], line: Raw, size: float, turn: int, sheet: Box) -> Box:
    """A word's box at the height of its type, since fonts differ wildly in the room that they claim."""
    if turn != turn_of(line):  # characters that stand upright in a column
        box = box._replace(x0=box.x - size / 2, x1=box.x + size / 2)
    elif not line["wmode"] and box.width < 2 * size * len(letters):  # a bitmap font's size means nothing
        baseline = upright(Box(*letters[0]["origin"] * 2), turn, sheet).y0
        box = Box(box.x0, baseline - 0.8 * size, box.x1, baseline + 0.2 * size)
    return box if box.height > 0.5 else box._replace(y1=box.y0 + 0.5)


def _manner(letter: Raw) -> tuple[bool, bool, bool]:
    return letter["c"].isspace(), "struck" in letter, bool(RIGHT_TO_LEFT.match(letter["c"]))


def _ligatures_as_read(letters: list[Raw]) -> list[Raw]:
    """In turning a word round, MuPDF also turns the two letters of one glyph, such as لا."""
    for n in reversed(range(len(letters) - 1)):
        x0, _, x1, _ = letters[n]["bbox"]
        if x0 == x1 and letters[n]["c"].isalpha() and abs(letters[n + 1]["bbox"][2] - x1) < 0.1:
            letters[n : n + 2] = letters[n + 1], letters[n]
    return letters


def _figures_apart(letters: list[Raw], line: Raw) -> list[list[Raw]]:
    """Among right-to-left words, a figure still runs from the left but the punctuation beside it does not."""
    letters = sorted(letters, key=lambda letter: (complex(*letter["origin"]) / complex(*line["dir"])).real)
    text = "".join(letter["c"][0] for letter in letters)
    return [letters[match.start() : match.end()] for match in _ONE_WAY.finditer(text)]
