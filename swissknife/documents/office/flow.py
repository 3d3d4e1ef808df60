"""Word processors' files as blocks. anydoc knows their structure: numbering, tables, notes and equations."""

from collections.abc import Iterator, Sequence

import anydoc

from swissknife.documents import marks
from swissknife.documents.grids import merge, table_of
from swissknife.text.page import Block, Kind
from swissknife.text.raised import raised

_ROMAN = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


class Flow:
    def __init__(self, content: bytes, stand_ins: dict[int, str] | None = None, quotes: str = "") -> None:
        """`stand_ins` says what characters stand for. `quotes` labels what the file sets as quotations."""
        self._document = anydoc.to_document(content)
        self._notes = {note.id: note.blocks for note in self._document.notes}
        self._assets = self._document.assets
        self._note_numbers: dict[str, int] = {}
        self._stand_ins = stand_ins or {}
        self._quotes = quotes
        self.pictures: list[bytes] = []
        self.links: list[str] = []
        self.linked_words: list[tuple[str, str]] = []

    def blocks(self) -> list[Block]:
        return list(self._blocks(self._document.blocks))

    def _blocks(self, nodes: Sequence[anydoc.Block], depth: int = 0, label: str = "") -> Iterator[Block]:
        for node in nodes:
            if node.list:
                for number, item in enumerate(node.list.items, node.list.start):
                    yield from self._blocks(
                        item.blocks, depth + 1, item.marker_label or _label(node.list, number)
                    )
            elif node.table:
                yield from self._table(node.table)
            elif node.blocks:
                yield from marks.labelled(list(self._blocks(node.blocks, depth)), self._quotes)
            else:
                kind: Kind = "heading" if node.level else "item" if depth else "paragraph"
                text = self._text([node])
                text = f"{label} {text}" if marks.cell(text, []) else text
                yield from marks.blocks(kind, text, node.level or depth or 1)
            label = ""

    def _table(self, table: anydoc.Table) -> Iterator[Block]:
        cells = {(r, c): s.cell for r, row in enumerate(table.grid) for c, s in enumerate(row) if s.cell}
        holds_table = any(node.table for cell in cells.values() for node in cell.blocks)
        width = max(map(len, table.grid), default=0)
        if table.kind == "layout" or holds_table or width < 2 or len(table.grid) < 2:
            yield from self._blocks([node for cell in cells.values() for node in cell.blocks])
            return
        taken: list[Block] = []
        grid = [[""] * width for _ in table.grid]
        for (top, left), cell in cells.items():
            merge(grid, marks.cell(self._text(cell.blocks), taken), top, left, cell.row_span, cell.col_span)
        if rows := [row for row in grid if any(row)]:
            yield Block("table", table=table_of(rows))
        yield from taken

    def _text(self, nodes: Sequence[anydoc.Block]) -> str:
        """With its marks still in it."""
        lines = []
        for node in nodes:
            inner = [
                *(node.blocks or []),
                *(b for item in (node.list.items if node.list else []) for b in item.blocks),
            ]
            lines.append(node.text or "".join(map(self._inline, node.content or [])) or self._text(inner))
        return "\n".join(lines)

    def _inline(self, inline: anydoc.Inline) -> str:
        if inline.kind == "note_ref":
            return self._note(inline.note_id or "")
        if inline.kind == "checkbox":
            return f" {marks.BOXES[bool(inline.checked)]} "
        if inline.source and inline.source.asset_id is not None:
            self.pictures.append(self._assets[inline.source.asset_id].data)
            return marks.picture(len(self.pictures), inline.alt or "")
        if inline.target and inline.target.kind == "external":
            self.links.append(inline.target.value)
            self.linked_words.append(
                ("".join(part.text or "" for part in inline.content or []), self.links[-1])
            )
        if inline.kind == "line_break":
            return "\n"
        text = (inline.text or "").translate(self._stand_ins) + "".join(
            map(self._inline, inline.content or [])
        )
        is_unmarked = inline.style and inline.style.strike and not marks.MARKS.search(text)
        return marks.Look(struck=True).on(text) if is_unmarked else text

    def _note(self, id: str) -> str:
        """The note's mark, and the note itself where it is first referred to, so that both share a page."""
        mark = raised(str(self._note_numbers.setdefault(id, len(self._note_numbers) + 1)))
        return mark + (
            marks.aside("", f"{mark} {self._text(self._notes.pop(id))}") if id in self._notes else ""
        )


def _label(items: anydoc.List, number: int) -> str:
    if items.marker == "bullet":
        return ""
    label = str(number)
    if items.marker.endswith("alpha") and number > 0:
        label = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif items.marker.endswith("roman") and 0 < number < 40:
        label = "x" * (number // 10) + _ROMAN[number % 10]
    return f"{label.upper() if items.marker.startswith('upper') else label}."
