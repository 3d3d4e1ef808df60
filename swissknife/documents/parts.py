"""Cutting Markdown that has no pages into numbered parts, which stand in for pages."""

import re
from collections.abc import Iterator

PART_CHARACTERS = 4000  # about a printed page

_LONGEST_HEADING = 200
_HEADING = re.compile(r"(#{1,6}) +(\S.*)")
_FENCE = re.compile(r" {0,3}(`{3,}+(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[ |:-]+")
_BREAKS = ("\n", ". ", "。", " ")


def split(markdown: str) -> list[str]:
    """Parts that end between blocks where they can. A heading stays with what follows it."""
    parts: list[list[str]] = [[]]
    size, heading = 0, ""
    for block in _blocks(markdown):
        heading = match[2][:_LONGEST_HEADING] if (match := _HEADING.fullmatch(block)) else heading
        for piece in _pieces(block, heading):
            new_section = size > PART_CHARACTERS / 2 and _HEADING.match(piece)
            if size and (new_section or size + len(piece) > PART_CHARACTERS):
                last = parts[-1][-1]
                if not _HEADING.fullmatch(last) or size > 2 * PART_CHARACTERS:
                    parts.append([])
                elif len(parts[-1]) > 1 and size > PART_CHARACTERS / 8:
                    parts.append([parts[-1].pop()])
                size = sum(map(len, parts[-1]))
            parts[-1].append(piece)
            size += len(piece)
    return ["\n\n".join(part) for part in parts]


def headings(parts: list[str]) -> list[tuple[int, str, int]]:
    """Each heading's level, words and part."""
    return [
        (len(match[1]), match[2].strip("#*_ ")[:_LONGEST_HEADING], number)
        for number, part in enumerate(parts, 1)
        for block in _blocks(part)
        if (match := _HEADING.fullmatch(block))
    ]


def _blocks(markdown: str) -> Iterator[str]:
    """Paragraphs, headings, tables and whole code blocks."""
    lines: list[str] = []
    fence = ""
    for line in markdown.split("\n"):
        if fence:
            lines.append(line)
            if line.strip().startswith(fence):
                fence = ""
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
    if lines:
        yield "\n".join(lines)


def _pieces(block: str, heading: str) -> Iterator[str]:
    if len(block) <= PART_CHARACTERS:
        yield block
        return
    lines = block.split("\n")
    if opening := _FENCE.match(block):
        code = "\n".join(lines[1 : -1 if lines[-1].strip().startswith(opening[1]) else None])
        yield from (f"{lines[0]}\n{piece}\n{opening[1]}" for piece in _cut(code))
    elif rule := next((n for n, line in enumerate(lines[:-1]) if n and _TABLE_RULE.fullmatch(line)), 0):
        yield from _cut("\n".join(lines[: rule - 1]))
        first, *rest = _table_pieces("\n".join(lines[rule - 1 : rule + 1]), lines[rule + 1 :])
        yield first
        # Sheets often differ only by name.
        yield from (f"{heading} (continued)\n\n{piece}" if heading else piece for piece in rest)
    else:
        yield from _cut(block)


def _table_pieces(header: str, rows: list[str]) -> Iterator[str]:
    """Whole rows only, each run of them under the header."""
    room = max(PART_CHARACTERS - len(header), len(header))
    taken: list[str] = []
    size = 0
    for row in rows:
        if taken and size + len(row) >= room:
            yield "\n".join([header, *taken])
            taken, size = [], 0
        taken.append(row)
        size += len(row) + 1
    yield "\n".join([header, *taken])


def _cut(text: str) -> Iterator[str]:
    start = 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        found = ((text.rfind(mark, start + PART_CHARACTERS // 2, limit), mark) for mark in _BREAKS)
        end = next((at + len(mark) for at, mark in found if at >= 0), limit)
        yield text[start:end].rstrip()
        start = end
    if text[start:].strip():
        yield text[start:]
