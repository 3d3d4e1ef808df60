"""Numbering the notes, in the fullest form that keeps footnotes within a fifth of any page."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import ceil

from swissknife.report.docx.language import WIDE
from swissknife.report.markdown.nodes import SMALL, Node, plain, walk
from swissknife.report.publish.document import Footnotes, Note

# In points, for the design in docx/styles.py. Text is reckoned short and notes long, to be safe.
_PAGE, _SEPARATOR = 711, 14
_TEXT_LINE, _TEXT_LETTERS = 14.5, 108
_NOTE_LINE, _NOTE_LETTERS = 11, 125
_HEIGHTS = {"heading": 30, "tr": 16, "figure": 60}
_LARGER_TYPE = 1.5  # a template's footnotes are likely to be set in 10 points


def number_notes(body: list[Node], notes: Sequence[Note], has_template: bool) -> Footnotes:
    """Only Word knows where a page ends, so they must fit wherever it does."""
    depths = dict(_depths(body))
    prose = {note: depths.get(position, 0) for position, note in enumerate(notes, 1) if not note.table}
    room = (_PAGE / 5 - _SEPARATOR) / (_LARGER_TYPE if has_template else 1)
    forms: tuple[Footnotes, ...] = () if any(note.marker for note in prose) else ("whole", "brief")
    for form in forms:
        if _fits({text: prose[note] for text, note in _number(list(prose), form).items()}, room):
            return form
    _number(list(prose), "none")
    return "none"


def _number(notes: list[Note], form: Footnotes) -> dict[str, Note]:
    """Returns the first note with each text."""
    first: dict[str, Note] = {}
    for note in notes:
        same = first.setdefault(plain(note.brief if form == "brief" else note.spans), note)
        note.number = len(first) if same is note else same.number
    return first


def _fits(depths: dict[str, float], room: float) -> bool:
    """Whether no four fifths of a page of text has notes that are taller than `room`."""
    places = list(depths.values())
    used = [0, *accumulate(ceil((_length(text) + 4) / _NOTE_LETTERS) * _NOTE_LINE for text in depths)]
    ends = (bisect_right(places, place + 0.8 * _PAGE) for place in places)
    return all(used[end] - used[start] <= room for start, end in enumerate(ends))


def _depths(body: list[Node]) -> Iterator[tuple[int, float]]:
    """How far down the text each note stands, as if on one long page."""
    depth = 0.0
    in_tables = {node for table in walk(body) if table.kind == "table" for node in walk(table.children)}
    for node in walk(body):
        depth += _HEIGHTS.get(node.kind, 0)
        if node.kind == "note":
            yield int(node.text), depth
        elif node.kind == "paragraph" and node.detail != SMALL:
            depth += _TEXT_LINE / 2
        elif node.kind == "text" and node not in in_tables:
            depth += _length(node.text) / _TEXT_LETTERS * _TEXT_LINE
        elif node.picture:
            depth += 30 * min(node.picture.height, 4)


def _length(text: str) -> float:
    return len(text) + 1.2 * len(WIDE.findall(text))
