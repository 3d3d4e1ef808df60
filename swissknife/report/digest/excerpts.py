"""The blocks of a page that bear on a question, as Markdown for the digest."""

from collections.abc import Iterator
from itertools import zip_longest

from swissknife.report.markdown import escape
from swissknife.text.cutting import terms
from swissknife.text.page import Block
from swissknife.text.sentences import split_sentences
from swissknife.text.table import Table

_MOST_ROWS = 60
_BEST_ROWS = 10  # of a longer table
_PROSE = 70  # characters: anything shorter that does not end a sentence is a heading or a label
_LONG_LINE = 200  # no heading or caption is longer
_MOST_LINES_ABOVE = 3
_NEARLY_BEST = 0.6


def shared(text: str, wanted: set[str]) -> int:
    return len(terms(text) & wanted)


def excerpts(blocks: list[Block], wanted: set[str], numbers: set[str], *, any_line: bool) -> Iterator[str]:
    """A quotation or a table for each block that matches.

    `any_line` is for slides and lists, where short lines are all there is. `numbers` can single out a row.
    """
    scores = [_score(block, wanted) for block in blocks]
    prose = [score for block, score in zip(blocks, scores, strict=True) if not block.table]
    least = max(1, min(2, len(wanted)))
    enough = max(1 if any_line else least, _NEARLY_BEST * max(prose, default=0))
    bold = max([2, *(shared(sentence, wanted) for block in blocks for sentence in _sentences(block.text))])
    lead: list[Block] = []  # a heading or a lead-in says nothing without what follows it
    for block, score, following in zip_longest(blocks, scores, blocks[1:]):
        is_announced = any(_score(line, wanted) >= max(enough, least) for line in lead)
        if block.table:
            if score >= least or is_announced:
                texts = [*(line.text for line in lead), block.table.title, block.table.unit]
                above = _quotation([*filter(None, dict.fromkeys(texts))][-_MOST_LINES_ABOVE:], wanted, bold)
                yield f"{above}\n\n{_grid(block.table, wanted, numbers)}".lstrip()
        elif following and _leads_in(block, any_line and not following.table):
            lead = [*lead, block][-_MOST_LINES_ABOVE:]
            continue
        elif (is_announced or score >= enough) and (any_line or _is_prose(block.text)):
            yield _quotation([*(line.text for line in lead if is_announced), block.text], wanted, bold)
        lead = []


def _is_prose(text: str) -> bool:
    return len(text) >= _PROSE or text.endswith(tuple(".!?。！？؟"))


def _leads_in(block: Block, any_line: bool) -> bool:
    return block.kind == "heading" or block.text.endswith(":") or not (any_line or _is_prose(block.text))


def _score(block: Block, wanted: set[str]) -> int:
    if table := block.table:
        top = " ".join([table.title, *table.column_headers])
        return max([shared(top, wanted), *(_row_score(row, wanted) for row in table.rows)])
    return shared(block.text, wanted)


def _row_score(row: tuple[str, ...], wanted: set[str]) -> int:
    """A label made only of the question's words, such as "Revenues", is a match however short."""
    found = terms(" ".join(row))
    label = {term for term in found if not term.isdigit()}
    return len(found & wanted) + (bool(label) and label <= wanted)


def _sentences(text: str) -> list[str]:
    return [text[start:end] for start, end in split_sentences(text)]


def _quotation(paragraphs: list[str], wanted: set[str], bold: int) -> str:
    """The first sentence of each paragraph to share `bold` words with the question is bold."""
    lines = []
    for paragraph in paragraphs:
        text = " ".join(paragraph.split())
        best = next((sentence for sentence in _sentences(text) if shared(sentence, wanted) >= bold), "")
        before, _, after = text.partition(best) if best else (text, "", "")
        parts = [escape(before.strip()), best and f"**{escape(best)}**", escape(after.strip())]
        breaks_off = len(text) > _LONG_LINE and text[-1].isalpha()
        lines.append(" ".join(filter(None, [">", "…" * text[:1].islower(), *parts, "…" * breaks_off])))
    return "\n>\n".join(lines)


def _grid(table: Table, wanted: set[str], numbers: set[str]) -> str:
    """The rows that share most words with the question are bold, and a long table is cut down to them."""
    is_long = len(table.body) > _MOST_ROWS
    scored = [(row, _row_score(row, wanted | numbers if is_long else wanted)) for row in table.body]
    best = max((score for _, score in scored), default=0)
    if is_long:
        scored = [(row, score) for row, score in scored if score == best][:_BEST_ROWS]
    stands_out = best > 1 and (len(scored) == 1 or any(score < best for _, score in scored))
    lines = [_row(table.column_headers, ""), "|" + "---|" * len(table.column_headers)]
    return "\n".join(lines + [_row(row, "**" * (stands_out and score == best)) for row, score in scored])


def _row(cells: tuple[str, ...], bold: str) -> str:
    return "| " + " | ".join(f"{bold}{escape(cell)}{bold}" if cell else "" for cell in cells) + " |"
