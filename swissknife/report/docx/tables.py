"""Tables, with columns as wide as their text needs."""

import re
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


def table(node: Node, runs: Runs, styles: Styles, room: int, indent: int, report_right_to_left: bool) -> str:
    rows = [row.children for row in node.children]
    texts = [[plain(cell.children) for cell in row] for row in rows]
    lengths = [[_length(*pair) for pair in zip(*row, strict=True)] for row in zip(rows, texts, strict=True)]
    columns = list(zip(*texts, strict=True))
    size, widths = _fit(columns, list(zip(*lengths, strict=True)), room)
    right_to_left = reads_right_to_left(" ".join(texts[0]), report_right_to_left)
    alignments = [
        cell.detail or ("right" if index and _holds_amounts(column[1:]) else "")
        for index, (cell, column) in enumerate(zip(rows[0], columns, strict=True))
    ]
    font = "" if size == _SIZES[0] else value("sz", size) + value("szCs", size)
    letters = [max(1, (width - 2 * CELL_MARGIN) / (size * _TWIPS_PER_LETTER)) for width in widths]
    heights = [max(ceil(length / fits) for length, fits in zip(row, letters, strict=True)) for row in lengths]
    short = sum(heights) <= _TALLEST_WHOLE_TABLE

    parts = [_opening(styles, widths, indent, right_to_left)]
    for index, row in enumerate(rows):
        style = styles["Table Text" if index else "Table Heading"]
        whole = "<w:cantSplit/>" * (heights[index] <= _TALLEST_WHOLE_ROW)
        parts.append(f"<w:tr><w:trPr>{whole}{'<w:tblHeader/>' * (index == 0)}</w:trPr>")
        for cell, text, width, align in zip(row, texts[index], widths, alignments, strict=True):
            direction = reads_right_to_left(text, right_to_left)
            if direction != right_to_left:  # "left" means the side where the paragraph starts
                align = {"": "right", "left": "right", "right": "left"}.get(align, align)
            content = runs.write(
                cell.children, Look(max(CELL_MARGIN, width - 2 * CELL_MARGIN), direction, font)
            )
            keep = short and index < len(rows) - 1
            parts.append(
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{"" if index else value("vAlign", "bottom")}'
                f"</w:tcPr>{paragraph(style, content, keep_next=keep, right_to_left=direction, align=align)}</w:tc>"
            )
        parts.append("</w:tr>")
    return "".join(parts) + "</w:tbl>"


def _opening(styles: Styles, widths: list[int], indent: int, right_to_left: bool) -> str:
    grid = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
    return (
        f"<w:tbl><w:tblPr>{value('tblStyle', styles['Report Table'])}{'<w:bidiVisual/>' * right_to_left}"
        f'<w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblInd w:w="{indent}" w:type="dxa"/>'
        '<w:tblLayout w:type="fixed"/><w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>'
        f"</w:tblPr><w:tblGrid>{grid}</w:tblGrid>"
    )


def _length(cell: Node, text: str) -> int:
    """In Latin letters. A wide character is two, and pictures and note numbers need room too."""
    extras = sum({"image": 25, "note": 2}.get(node.kind, 0) for node in walk(cell.children))
    return max(1, len(text) + len(WIDE.findall(text)) + extras)


def _holds_amounts(texts: tuple[str, ...]) -> bool:
    values = [text.strip() for text in texts if not _NO_VALUE.fullmatch(text.strip())]
    return bool(values) and all(len(text) < 30 and _AMOUNT.fullmatch(text) for text in values)


def _fit(columns: list[tuple[str, ...]], lengths: list[tuple[int, ...]], room: int) -> tuple[int, list[int]]:
    """The font size and column widths: first no word is broken, then long texts share what is left."""
    least, wanted = [], []
    for texts, column in zip(columns, lengths, strict=True):
        word = max(len(word) for text in texts for word in _WORD_BREAK.split(WIDE.sub(" ", text)))
        least.append(min(max(word + 1, min(max(column), 7)), _LONGEST_WORD))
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
