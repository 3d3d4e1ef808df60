"""Blocks from phrases whose places are known: columns one after the other, then tables and paragraphs."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby, pairwise
from statistics import median

from swissknife.documents.boxes import Box, union
from swissknife.documents.pdf import tables
from swissknife.documents.pdf.lines import NUMERIC, Line, joined, reads_backwards, rows_of, unwrapped
from swissknife.text.page import Block, Kind

Join = Callable[[list[str]], str]  # makes a paragraph's text from its lines

_PROSE = 25  # characters in the typical line of a column of text
_BULLET = re.compile(r"[•◦▪■●○‣·\ue000-\uf8ff\ufffd] ?|[-–] ")
_LABEL = re.compile(rf"(?:{_BULLET.pattern}|\(?(?:\d\d?|[a-z]|[ivx]+)[.)] |[⁽⁾⁰¹²³⁴-⁹ᵃ-ᵈ]+ )")
_SENTENCE_END = re.compile(r"[.!?:;。؟][”\"')⁰¹²³⁴-⁹]*$")


def lay_out(
    lines: list[Line], rules: list[Box], usual_size: float = 0, join: Join = unwrapped
) -> list[Block]:
    """By places alone. `rules` are the page's drawn lines, and `usual_size` is that of its ordinary type."""
    blocks: list[Block] = []
    for column in _columns(lines):
        prose: list[list[Line]] = []  # a loosely justified line looks like cells, and must not end it
        for is_table, rows in _stretches(rows_of(column)):
            if found := tables.from_rows(rows, rules) if is_table else []:
                blocks += paragraphs(prose, usual_size, join) + found
            prose = [] if found else prose + rows
        blocks += paragraphs(prose, usual_size, join)
    return blocks


def side_by_side(lines: list[Line]) -> bool:
    """Whether there may be columns, a table or a chart: anything but lines that follow one another."""
    return _gutter(lines) is not None or sum(map(_has_cells, rows_of(lines))) > 1


def _columns(lines: list[Line]) -> list[list[Line]]:
    gutter = _gutter(lines)
    if gutter is None:
        return [lines] if lines else []
    columns = []
    for crosses, rows in groupby(rows_of(lines), lambda row: any(a.box.x0 < gutter < a.box.x1 for a in row)):
        band = [line for row in rows for line in row]
        sides = [[line for line in band if (line.box.x1 > gutter) == right] for right in (False, True)]
        if crosses or not all(map(_is_prose, sides)):
            columns.append(band)
        else:
            first, second = sides[::-1] if reads_backwards("".join(line.text for line in band)) else sides
            columns += _columns(first) + _columns(second)
    return columns


def _is_prose(lines: list[Line]) -> bool:
    return len(lines) >= 3 and median(map(_length, lines)) >= _PROSE


def _length(line: Line) -> float:
    """In Latin characters, of which a Chinese one is worth two."""
    return 2 * line.box.width / line.size


def _gutter(lines: list[Line]) -> float | None:
    """The vertical that has the most prose on both of its sides."""
    prose = [line.box for line in lines if _length(line) >= _PROSE]

    def beside(x: float) -> list[int]:
        return sorted([sum(box.x1 <= x for box in prose), sum(box.x0 >= x for box in prose)])

    edges = sorted({round(x) for box in prose for x in (box.x0, box.x1)})
    best = max(((a + b) / 2 for a, b in pairwise(edges)), key=beside, default=None)
    return best if best is not None and beside(best)[0] >= 3 else None


def _has_cells(row: list[Line]) -> bool:
    cells = row[1:] if _LABEL.fullmatch(f"{row[0].text} ") or _BULLET.fullmatch(row[0].text) else row
    return any(right.walled or right.box.x0 - left.box.x1 > left.size for left, right in pairwise(cells))


def _stretches(rows: list[list[Line]]) -> Iterator[tuple[bool, list[list[Line]]]]:
    """Runs of rows, and whether each is a table. A short line or two between rows of cells is within it."""
    inside = [_has_cells(row) for row in rows]
    for above, below in pairwise([n for n, cells in enumerate(inside) if cells]):
        room = max(rows[above][-1].box.x0, rows[below][-1].box.x0)
        if below - above <= 4 and all(row[-1].box.x1 < room for row in rows[above + 1 : below]):
            inside[above:below] = [True] * (below - above)
    for n in reversed(range(len(rows) - 1)):
        inside[n] = inside[n] or (inside[n + 1] and tables.stands_over(rows[n], rows[n + 1 : n + 6]))
    for is_table, group in groupby(zip(inside, rows, strict=True), lambda pair: pair[0]):
        run = [row for _, row in group]
        full = [row for row in run if _has_cells(row)]
        figures = sum(any(NUMERIC.fullmatch(cell.text) for cell in row[1:]) for row in full)
        aligned = (
            len(full) > 2 and len({len(row) for row in full}) <= 2 and not _is_prose([row[0] for row in full])
        )
        yield is_table and len(full) > 1 and (2 * figures >= len(full) or aligned), run


def paragraphs(rows: list[list[Line]], usual_size: float, join: Join = unwrapped) -> list[Block]:
    """Each line goes on from the one above it in the same type, so a title beside the text stays apart."""
    found: list[list[Line]] = []
    for line in (line for row in rows for line in _whole_lines(row)):
        above = next((p for p in reversed(found[-4:]) if p[-1].box.gap_x(line.box) < 0), None)
        if above and _goes_on(above, line):
            above.append(line)
        else:
            found.append([line])
    return [
        block for lines in found for block in _paragraph(lines, usual_size, join) + tables.struck_out(lines)
    ]


def _whole_lines(row: list[Line]) -> Iterator[Line]:
    start = 0
    for end, (left, right) in enumerate(pairwise(row), 1):
        gap = (right.box.x0 - left.box.x1) / left.size
        alike = left.bold == right.bold and abs(left.size - right.size) < 0.1 * left.size
        runs_on = alike and re.match("[a-z.,;)]", right.text)  # past words that were blacked out
        if gap > (6 if end == 1 and len(left.text) < 6 else 3 if alike else 0.8) and not runs_on:
            yield joined(row[start:end])
            start = end
    yield joined(row[start:])


def _goes_on(paragraph: list[Line], line: Line) -> bool:
    last = paragraph[-1]
    gap = (line.box.y0 - last.box.y1) / last.size
    if not 0.8 < line.size / last.size < 1.25 or _BULLET.match(line.text):
        return False
    ended = _SENTENCE_END.search(last.text)
    if not ended and line.text[:1].islower() and not _LABEL.match(line.text):
        return gap < 1.8
    if len(paragraph) > 1 and gap > (last.box.y0 - paragraph[-2].box.y1) / last.size + 0.35:
        return False
    widest = max(other.box.width for other in (*paragraph, line))
    stops_short = last.box.width < 0.75 * widest and abs(last.box.x - line.box.x) > last.size
    if line.bold != last.bold or stops_short or (ended and _LABEL.match(line.text)):
        return False
    indented = len(paragraph) > 1 and line.box.x0 > last.box.x0 + 0.7 * last.size
    return gap < 0.8 and not indented if ended or _length(last) < 2 * _PROSE else gap < 1.8


def _paragraph(lines: list[Line], usual_size: float, join: Join) -> list[Block]:
    text = join([line.text for line in lines])
    kind: Kind = "paragraph"
    large = lines[0].size > 1.15 * usual_size > 0
    if bullet := _BULLET.match(text):
        kind, text = "item", text[bullet.end() :]
    elif (
        (large or lines[0].bold)
        and len(text) < 150
        and not text.endswith(".")
        and any(map(str.isalpha, text))
    ):
        kind = "heading"
    level = 2 if kind == "heading" and not large else 1
    return [Block(kind, text, level=level, box=union(line.place for line in lines))] if text else []
