"""Print that is on a page but no part of its text: watermarks and line numbers."""

from collections import defaultdict
from itertools import pairwise
from statistics import median

from swissknife.documents.boxes import Box, overlaps
from swissknife.documents.pdf.lines import NUMERIC, Line, phrases
from swissknife.documents.pdf.paint import Raw

_PALE = 150  # of 255
_PROSE = 25  # characters


def text_of(line: Raw) -> str:
    return "".join(span["text"] for span in line["spans"])


def watermarks(lines: list[Raw]) -> list[Raw]:
    """Lines that are at least three of these: slanted, faint, large, and printed across other text."""
    odd = [line for line in lines if is_slanted(line) or (_size(line) >= 20 and _is_faint(line))]
    if not odd:
        return []
    plain = [line for line in lines if not is_slanted(line) and not _is_faint(line) and text_of(line).strip()]
    usual = median(map(_size, plain)) if plain else 12
    middles = [Box(*line["bbox"]).grown(-0.3 * _size(line)) for line in odd]
    across = {n for n, _ in overlaps(middles, [line["bbox"] for line in plain])}
    across |= {n for n, line in enumerate(odd) if _size(line) >= 4 * usual and _is_grey_word(line)}
    return [
        line
        for n, line in enumerate(odd)
        if is_slanted(line) + _is_faint(line) + (_size(line) >= 2 * usual) + (n in across) >= 3
    ]


def _is_grey_word(line: Raw) -> bool:
    """A huge one is meant to lie across the text, even where the text stops short of it."""
    return len(set(line["spans"][0]["color"].to_bytes(3))) == 1 and sum(map(str.isalpha, text_of(line))) > 3


def _size(line: Raw) -> float:
    return float(line["spans"][0]["size"])


def is_slanted(line: Raw) -> bool:
    return bool(abs(line["dir"][0] * line["dir"][1]) > 0.1)


def _is_faint(line: Raw) -> bool:
    """White is not: it is the ink of dark pages."""
    colour, alpha = line["spans"][0]["color"], line["spans"][0]["alpha"]
    return bool(0 < alpha < 200 or (colour != 0xFFFFFF and sum(colour.to_bytes(3)) > 3 * _PALE))


def may_number_a_line(text: str) -> bool:
    return text.isdecimal() and len(text) <= 5 and not 1900 <= int(text) <= 2100  # years count up too


def line_numbers(words: list[Line]) -> set[Line]:
    """Numbers that count evenly down a margin, beside sentences that run on from line to line."""
    columns: dict[tuple[int, int, int], list[Line]] = defaultdict(list)
    for word in words:
        if may_number_a_line(word.text):
            columns[word.turn, 0, round(word.box.x0 / 2)].append(word)
            columns[word.turn, 1, round(word.box.x1 / 2)].append(word)
    found: set[Line] = set()
    for column in columns.values():
        column.sort(key=lambda word: word.box.y)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(column)]
        step = median(steps) if steps else 0
        counting = {word for a, b in pairwise(column) if int(b.text) - int(a.text) == step for word in (a, b)}
        is_even = step in (1, 5, 10) and len(counting) >= max(3, 0.8 * len(column))
        if is_even and _beside_prose(counting, words):
            found |= counting
    return found


def _beside_prose(numbers: set[Line], words: list[Line]) -> bool:
    """A table's ranks have cells beside them, and a list's numbers have items that start afresh."""
    others = [word for word in words if not (word.text.isdecimal() and word in numbers)]
    rows: dict[int, list[Line]] = defaultdict(list)
    level = [(-1e5, number.box.y, 1e5, number.box.y) for number in numbers]
    for number, word in overlaps(level, [word.box for word in others]):
        rows[number].append(others[word])
    x = median(number.box.x for number in numbers)
    texts = []
    for row in map(phrases, rows.values()):
        # Two columns of prose may each have their numbers, but a table has a short cell in every row.
        nearest = min(row, key=lambda phrase: min(abs(phrase.box.x0 - x), abs(phrase.box.x1 - x)))
        cells = sum(len(phrase.text) < _PROSE for phrase in row if phrase is not nearest)
        figures = sum(bool(NUMERIC.fullmatch(phrase.text)) for phrase in row)
        is_row = figures > 1 or (cells and len(row) < 4 and len(nearest.text) < 2 * _PROSE)
        texts.append("" if is_row else nearest.text)
    long = [text for text in texts if len(text) >= _PROSE / 2]
    runs_on = sum(text[0].islower() or not (text[0].isascii() or text[0].isupper()) for text in texts if text)
    is_pleading = len(numbers) >= 20 and len(rows) < 0.9 * len(numbers) and bool(long)
    return is_pleading or (len(long) >= 0.5 * len(rows) and runs_on >= max(1, 0.2 * len(rows)))
