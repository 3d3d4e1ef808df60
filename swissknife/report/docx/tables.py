"""Tables, with columns as wide as their text needs."""

import re
from dataclasses import dataclass
from math import ceil

from swissknife.report.docx.language import WIDE, reads_right_to_left
from swissknife.report.docx.ooxml import paragraph, value
from swissknife.report.docx.runs import Look, Runs
from swissknife.report.docx.styles import CELL_MARGIN, Styles
from swissknife.report.markdown.nodes import Node, plain, walk

_TWIPS_PER_LETTER = 5.2  # for each half point of font size
_SIZES = (19, 17, 15)  # in half points; the first is the style's own
_LONGEST_WORD = 20
_LONGEST_LINE = 70
# Word cuts off a row that may not split and is taller than a page.
_TALLEST_WHOLE_ROW = 25
_TALLEST_WHOLE_TABLE = 14
_AMOUNT = re.compile(
    r"[~≈<>≤≥(+−–-]{0,2}(?:[A-Z]{0,3}[$€£¥₹])? ?[(−-]?\d[\d.,\s]*\)? ?(?:%|[A-Za-z×]{1,3})?\)?"
)
_NO_VALUE = re.compile(r"[—–-]*|n/?a|n\.a\.", re.IGNORECASE)
_WORD_BREAK = re.compile(r"\s|(?<=[a-z]-)")


@dataclass(frozen=True)
class _Column:
    width: int
    letters: float  # how many fit on a line
    align: str
    indent: str


def table(
    node: Node, runs: Runs, styles: Styles, room: int, indent: int, report_right_to_left: bool, credited: bool
) -> str:
    """`credited` keeps the last row with the source line under it."""
    rows = [row.children for row in node.children]
    right_to_left = reads_right_to_left(plain(rows[0]), report_right_to_left)
    size, columns = _columns(rows, room, right_to_left)
    font = "" if size == _SIZES[0] else value("sz", size) + value("szCs", size)
    heights = [max(map(_lines, row, columns)) for row in rows]
    short = sum(heights) <= _TALLEST_WHOLE_TABLE

    def cell(spans: list[Node], column: _Column, row: int) -> str:
        text, align = plain(spans), column.align
        # An amount reads from left to right in any table, or its sign would move to its end.
        direction = reads_right_to_left(text, right_to_left) and not _is_amount(text)
        if direction != right_to_left:  # "left" means the side where the paragraph starts
            align = {"": "right", "left": "right", "right": "left"}.get(align, align)
        content = paragraph(
            styles["Table Text" if row else "Table Heading"],
            runs.write(spans, Look(max(CELL_MARGIN, column.width - 2 * CELL_MARGIN), direction, font)),
            keep_next=short if row < len(rows) - 1 else credited,
            right_to_left=direction,
            indent=column.indent,
            align=align,
        )
        bottom = "" if row else value("vAlign", "bottom")
        return f'<w:tc><w:tcPr><w:tcW w:w="{column.width}" w:type="dxa"/>{bottom}</w:tcPr>{content}</w:tc>'

    parts = [_opening(styles, [column.width for column in columns], indent, right_to_left)]
    for index, row in enumerate(rows):
        whole = "<w:cantSplit/>" * (heights[index] <= _TALLEST_WHOLE_ROW)
        cells = "".join(cell(one.children, column, index) for one, column in zip(row, columns, strict=True))
        parts.append(f"<w:tr><w:trPr>{whole}{'<w:tblHeader/>' * (index == 0)}</w:trPr>{cells}</w:tr>")
    return "".join(parts) + "</w:tbl>"


def _columns(rows: list[list[Node]], room: int, right_to_left: bool) -> tuple[int, list[_Column]]:
    cells = list(zip(*rows, strict=True))
    texts = [[plain(cell.children) for cell in column] for column in cells]
    lengths = [[_length(cell) for cell in column] for column in cells]
    size, widths = _fit(texts, lengths, room)
    alignments = [
        header.detail or ("right" if index and not right_to_left and holds_amounts(texts[index][1:]) else "")
        for index, header in enumerate(rows[0])
    ]
    columns = []
    for index, (width, align) in enumerate(zip(widths, alignments, strict=True)):
        letters = max(1, (width - 2 * CELL_MARGIN) / (size * _TWIPS_PER_LETTER))
        # Text that starts right after a column of amounts would seem to belong to them.
        crowded = alignments[index : index + 2] in (["right", ""], ["right", "left"])
        gap = f'w:right="{2 * CELL_MARGIN}"' * (crowded and letters > _longest_word(texts[index]) + 4)
        columns.append(_Column(width, letters, align, gap))
    return size, columns


def _opening(styles: Styles, widths: list[int], indent: int, right_to_left: bool) -> str:
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f"<w:tbl><w:tblPr>{value('tblStyle', styles['Report Table'])}{'<w:bidiVisual/>' * right_to_left}"
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblInd w:w="{indent}" w:type="dxa"/>'
        '<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    )


def _length(cell: Node) -> int:
    """In Latin letters. A wide character is two, and pictures and note numbers need room too."""
    text = plain(cell.children)
    extras = sum({"image": 25, "note": 2}.get(node.kind, 0) for node in walk(cell.children))
    return max(1, len(text) + len(WIDE.findall(text)) + extras)


def _longest_word(texts: list[str]) -> int:
    return max(len(word) for text in texts for word in _WORD_BREAK.split(WIDE.sub(" ", text)))


def _lines(cell: Node, column: _Column) -> int:
    return ceil(_length(cell) / column.letters) + sum(node.kind == "break" for node in walk(cell.children))


def _is_amount(text: str) -> bool:
    return len(text) < 30 and bool(_AMOUNT.fullmatch(text.strip()))


def holds_amounts(texts: list[str]) -> bool:
    values = [text for text in texts if not _NO_VALUE.fullmatch(text.strip())]
    return bool(values) and all(map(_is_amount, values))


def _fit(columns: list[list[str]], lengths: list[list[int]], room: int) -> tuple[int, list[int]]:
    """The font size and column widths: first no word is broken, then long texts share what is left."""
    least, wanted = [], []
    for texts, column in zip(columns, lengths, strict=True):
        least.append(min(max(_longest_word(texts) + 1, min(max(column), 7)), _LONGEST_WORD))
        typical = (max(column) + sum(column) / len(column)) / 2
        wanted.append(max(least[-1], min(max(column), 16), min(typical, _LONGEST_LINE)))
    for size in _SIZES:
        narrow, wide = (
            [letters * size * _TWIPS_PER_LETTER + 2 * CELL_MARGIN for letters in counts]
            for counts in (least, wanted)
        )
        if sum(narrow) <= room:
            break
    if sum(narrow) < room < sum(wide):
        share = (room - sum(narrow)) / (sum(wide) - sum(narrow))
        widths = [low + (high - low) * share for low, high in zip(narrow, wide, strict=True)]
    else:
        widths = narrow if sum(narrow) >= room else wide
    return size, [int(width * room / sum(widths)) for width in widths]
