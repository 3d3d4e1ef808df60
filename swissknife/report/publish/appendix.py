"""The appendix's entries: the quotes and formulas that footnotes and tables have no room for."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from swissknife.report import phrases
from swissknife.report.markdown.nodes import Node, plain, styled, text
from swissknife.report.wording import Wording
from swissknife.text.cutting import shorten

if TYPE_CHECKING:
    from swissknife.report.publish.document import Note

_LABEL = 60


@dataclass(frozen=True)
class Entry:
    anchor: str
    spans: list[Node]
    notes: Sequence["Note"]


def note_entries(notes: Sequence["Note"], wording: Wording) -> Iterator[Entry]:
    """One for each number."""
    prose = sorted((note for note in notes if note.number), key=lambda note: note.number)
    for number, run in groupby(prose, lambda note: note.number):
        same = list(run)
        place, lines = _under_one_place(same)
        said = [spans for spans, _ in lines]
        yield Entry(f"note.{number}", _entry(wording.say(phrases.NOTE, number=number), place, said), same)


def cell_entries(notes: Sequence["Note"], table: int, wording: Wording) -> Iterator[Entry]:
    """One for each row. What has been said in a note or for another row is only referred to."""
    numbered = (note for note in notes if note.number)
    told = {plain(note.spans): wording.say(phrases.NOTE, number=note.number) for note in numbered}
    # A cell that holds only its citation has said it all.
    cells = (note for note in notes if note.table == table and (note.statement.words or note.typed))
    for index, (_, run) in enumerate(groupby(cells, lambda note: note.row)):
        row, said = list(run), []
        name = shorten(row[0].row.cells[0].words if row[0].row else "", _LABEL)
        place, lines = _under_one_place(row)
        for spans, same in lines:
            columns = ", ".join(
                shorten(cell.column_header, _LABEL) for n in same if (cell := n.statement.cell)
            )
            earlier = None if place else told.get(plain(spans))
            label = [styled("em", f"{columns}: ")] if columns else []
            said.append(label + ([text(wording.say(phrases.SEE, place=earlier))] if earlier else spans))
            told.setdefault(plain(same[0].spans), name)
        yield Entry(f"table.{table}.{index}", _entry(name, place, said), row)


def _under_one_place(notes: list["Note"]) -> tuple[list[Node], list[tuple[list[Node], list["Note"]]]]:
    """The page that they all rest on, if there is one, and each thing that they say, with who says it."""
    place = notes[0].place if len({plain(note.place) for note in notes}) == 1 else []
    lines: dict[str, tuple[list[Node], list[Note]]] = {}
    for note in notes:
        if spans := note.gist if place else note.spans:
            lines.setdefault(plain(spans), (spans, []))[1].append(note)
    return place, list(lines.values())


def _entry(name: str, place: list[Node], lines: list[list[Node]]) -> list[Node]:
    opening = [styled("strong", f"{name.rstrip('.')}. ")] * bool(name) + place
    if not place and len(lines) == 1:
        return opening + lines[0]
    return opening + [span for line in lines for span in (Node("break", "\n"), *line)]
