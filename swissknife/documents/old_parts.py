"""The parts that a run of format 1 cites.

Its report, ledger and replies name parts by number and quote their text, so such a source is cut as it was
then: from Markdown. Nothing here may change what it counts.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from swissknife.documents.characters import clean
from swissknife.documents.document import Document, RoughPage
from swissknife.documents.formats import Format
from swissknife.documents.pageless import read_pageless
from swissknife.documents.parts import LONGEST_HEADING, PART_CHARACTERS, cut, gather
from swissknife.documents.plain import decode
from swissknife.text.markup import read_markdown
from swissknife.text.page import Block, Page
from swissknife.text.plain import read_text

_HEADING = re.compile(r"#{1,6} +(\S.*)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
_MOST_TITLE_ROWS = 20
_DIFFERS = Block(
    "notice", "This part keeps an earlier run's numbering. A new run reads the file more exactly."
)


def read_old_parts(
    name: str, content: bytes, format: Format, url: str | None, charset: str | None
) -> Document:
    document = read_pageless(name, content, format, url, charset)
    markdown = clean(re.sub(r"\r\n?|[\f\v\x85]", "\n", _markdown(name, content, format, url, charset)))
    texts = ["\n\n".join(piece.text for piece in part) for part in gather(_pieces(markdown))]
    if len(texts) == 1:  # all of it is in part 1 however it is read, so the better reading serves
        pages = [Page(tuple(b for page in document.pages if page.faithful for b in page.faithful.blocks))]
    else:
        read = read_text if format == "text" else read_markdown
        pages = [Page((*[_DIFFERS] * (format == "office"), *read(text).blocks)) for text in texts]
    rough = [RoughPage.of(page) for page in pages]
    rough[0].links = document.pages[0].links
    outline = [
        (b.level, b.text, n) for n, page in enumerate(pages, 1) for b in page.blocks if b.kind == "heading"
    ]
    return replace(document, page_count=len(rough), pages=rough, outline=outline, page_name="part")


def _markdown(name: str, content: bytes, format: Format, url: str | None, charset: str | None) -> str:
    import anydoc

    from swissknife.documents.html import read_html

    if format == "html":
        return read_html(content, url, charset).markdown
    if format not in ("office", "csv"):
        return decode(name, content)
    source = decode(name, content).encode() if format == "csv" else content
    converted = anydoc.to_markdown_bytes(source, "csv" if format == "csv" else None)
    groups = [list(group) for _, group in groupby(converted.split("\n"), lambda line: line.startswith("|"))]
    return "\n".join(_tidy(g) if g[1:] and g[1].startswith("| ---") else "\n".join(g) for g in groups)


def _tidy(lines: list[str]) -> str:
    """Title rows stood above their table, and empty rows were left out."""
    rows = [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in [lines[0], *lines[2:]]]
    rows = [row for row in rows if any(row) and not re.fullmatch(r"sep=.{0,2}", row[0])]
    top = rows[:_MOST_TITLE_ROWS]
    if not top:
        return ""
    filled = [sum(map(bool, row)) for row in top]
    enough = max(filled) if max(filled) < 3 else max(2, max(filled) * 0.6)
    is_note = [not any(row[2:]) and any(all(r[:3]) and r[2:] for r in top[n:]) for n, row in enumerate(top)]
    start = next((n for n, count in enumerate(filled) if count >= enough and not is_note[n]), 0)
    table = [
        f"| {' | '.join(row)} |" for row in [rows[start], ["---"] * len(rows[start]), *rows[start + 1 :]]
    ]
    return "\n\n".join([*(" ".join(filter(None, row)) for row in rows[:start]), "\n".join(table)])


def _pieces(markdown: str) -> Iterator[Block]:
    heading = ""
    for block in _blocks(markdown):
        heading = match[1][:LONGEST_HEADING] if (match := _HEADING.fullmatch(block)) else heading
        for piece in _cut_block(block, heading) if len(block) > PART_CHARACTERS else [block]:
            yield Block("heading" if _HEADING.fullmatch(piece) else "paragraph", piece)


def _blocks(markdown: str) -> Iterator[str]:
    lines: list[str] = []
    fence = ""
    for line in markdown.split("\n"):
        if fence:
            lines.append(line)
            fence = "" if line.strip().startswith(fence) else fence
            continue
        opening, heading = _FENCE.match(line), _HEADING.match(line)
        if lines and (opening or heading or not line.strip()):
            yield "\n".join(lines)
            lines = []
        if heading:
            yield line
        elif line.strip():
            lines.append(line)
            fence = opening[1] if opening else ""
    yield from ["\n".join(lines)] * bool(lines)


def _cut_block(block: str, heading: str) -> Iterator[str]:
    lines = block.split("\n")
    if opening := _FENCE.match(block):
        code = "\n".join(lines[1 : -1 if lines[-1].strip().startswith(opening[1]) else None])
        yield from (f"{lines[0]}\n{piece}\n{opening[1]}" for piece in cut(code))
    elif rule := next((n for n, line in enumerate(lines[:-1]) if n and _TABLE_RULE.fullmatch(line)), 0):
        yield from cut("\n".join(lines[: rule - 1]))
        header = "\n".join(lines[rule - 1 : rule + 1])
        piece, filled = header, 0
        for row in lines[rule + 1 :]:
            if filled and filled + len(row) >= max(PART_CHARACTERS - len(header), len(header)):
                yield piece
                piece, filled = f"{heading} (continued)\n\n" * bool(heading) + header, 0
            piece, filled = f"{piece}\n{row}", filled + len(row) + 1
        yield piece
    else:
        yield from cut(block)
