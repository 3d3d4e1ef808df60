"""A passage as Markdown for the digest: its best lines word for word, or the table that it was cut from."""

import re
from collections.abc import Container, Iterator
from itertools import groupby

from swissknife.report.draft.blocks import Draft, cell_spans, plain
from swissknife.report.markdown import escape
from swissknife.text.cutting import terms
from swissknife.text.sentences import split_sentences

_GAP = "…"  # a line that stands for lines left out
_MOST_ROWS = 60
_BEST_ROWS = 10  # of a longer table
_HEADER_LINES = 8
_CAPTION = 200
_PROSE = 70  # characters: anything shorter is a heading, a label or a cell
_SENTENCE = 20  # the same, for a line that ends in a full stop
_SHORT_LINE = 0.6  # of its neighbours: such a line ends a paragraph
_NUMBER = re.compile(r"\d[\d.,]*\d|\d")
_ROW = re.compile(r"(?:[\s$€£%]+[(−–-]?(?:\d[\d.,]*(?<![.,])[)%]{0,2}|—)){2}[ %)]{0,3}$")
_STRUCK_OUT = re.compile(r"~~[^~]+~~")
_STOP = re.compile(r"[.!?。！？؟][\"”)]?$")


def is_row(line: str) -> bool:
    return line.startswith("|") or bool(_ROW.search(line[-60:]))


def shared(text: str, wanted: set[str]) -> int:
    return len(terms(text) & wanted)


def furniture_key(line: str) -> str:
    """A running head or foot is the same on each page but for the page's number."""
    return "".join(filter(str.isalpha, line))


def paragraphs(passage: str, furniture: Container[str], *, markdown: bool) -> list[str]:
    """Wrapped lines flow together again, and rows and headings keep their own."""
    lines = [line for line in passage.splitlines() if line == _GAP or re.search(r"\w", line)]
    if markdown:
        lines = [_STRUCK_OUT.sub(_GAP, line) for line in lines]
        return [
            line if line.startswith("|") else plain(re.sub(r"^(?:#+|[-*+>]) ", "", line)) for line in lines
        ]
    lines = [_GAP if furniture_key(line) in furniture and not is_row(line) else line for line in lines]
    joined: list[str] = []
    for index, (previous, line) in enumerate(zip(["", *lines], lines, strict=False)):
        # A narrow column may stand beside wide ones, so a full line is judged by its neighbours.
        full = _SHORT_LINE * max(map(len, lines[max(index - 2, 0) : index + 1]))
        is_full = len(previous) >= (20 if previous[:1].islower() else max(full, 20))
        wrapped = is_full and not _STOP.search(previous) and not is_row(previous)
        if joined and _GAP not in (previous, line) and (wrapped or line[0].islower()) and not is_row(line):
            joined[-1] += f" {line}"
        else:
            joined.append(line)
    return joined


def best_prose(lines: list[str], wanted: set[str], *, any_line: bool) -> set[int]:
    """Which lines to quote. `any_line` is for slides and lists, where short lines are all there is."""
    scores = {
        index: shared(line, wanted)
        for index, line in enumerate(lines)
        if not is_row(line) and (any_line or len(line) >= (_SENTENCE if _STOP.search(line) else _PROSE))
    }
    enough = max(1 if any_line else min(2, len(wanted)), 1, 0.6 * max(scores.values(), default=0))
    chosen = {index for index, score in scores.items() if score >= enough}
    # A matching heading or lead-in says nothing without what follows it.
    openers = [
        index
        for index, line in enumerate(lines)
        if not is_row(line) and not _STOP.search(line) and (len(line) < _PROSE or line.endswith(":"))
        if shared(line, wanted) >= max(enough, min(2, len(wanted)))
    ]
    reach = 3 if any_line else 1
    followers = {index: {index + step for step in range(1, reach + 1)} & scores.keys() for index in openers}
    return chosen.union(*({index, *after} for index, after in followers.items() if after))


def best_rows(lines: list[str], wanted: set[str]) -> set[int]:
    """The rows that match best, and the lines above them that give their units and columns."""
    rows = [index for index, line in enumerate(lines) if is_row(line)]
    if len(rows) < 2:
        return set()
    above = range(rows[0] - 1, max(-1, rows[0] - _HEADER_LINES), -1)
    start = next((index + 1 for index in above if len(lines[index]) > _CAPTION), above.stop + 1)
    header = set(range(start, rows[0] + 1))
    scores = {index: _row_score(lines[index], wanted) for index in rows}
    best, titled = max(scores.values()), max(shared(lines[index], wanted) for index in header)
    if max(best, titled) < min(2, len(wanted)):
        return set()
    if titled <= best:
        return header | {index for index in rows if scores[index] >= max(min(2, best), best - 1)}
    end = next((index for index in range(rows[0], rows[-1]) if _STOP.search(lines[index])), len(lines))
    return header | set(range(rows[0], max([rows[0], *(index for index in rows if index < end)]) + 1))


def _row_score(row: str, wanted: set[str]) -> int:
    """A label made only of the question's words, such as "Revenues", is a match however short."""
    label = {term for term in terms(row) if not term.isdigit()}
    return len(label & wanted) + (bool(label) and label <= wanted)


def quoted(lines: list[str], chosen: set[int], wanted: set[str]) -> list[str]:
    """A block quotation for each unbroken run of chosen lines, with the best sentences in bold."""
    sentences = {i: [lines[i][start:end] for start, end in split_sentences(lines[i])] for i in chosen}
    best = max([2, *(shared(sentence, wanted) for line in sentences.values() for sentence in line)])

    def write(index: int) -> str:
        line = lines[index]
        top = next((s for s in sentences[index] if shared(s, wanted) == best), None)
        before, middle, after = line.partition(top) if top else (line, "", "")
        breaks_off = len(line) >= _PROSE and line[-1].isalpha() and not is_row(line)
        parts = [escape(before), middle and f"**{escape(middle)}**", escape(after), _GAP * breaks_off]
        return " ".join(filter(None, parts))

    runs = groupby(range(len(lines)), lambda index: index in chosen and lines[index] != _GAP)
    quotes = ["  \n> ".join(map(write, run)) for is_chosen, run in runs if is_chosen]
    return [f"> {_GAP} {quote}" if quote.lstrip("*")[:1].islower() else f"> {quote}" for quote in quotes]


def tabulated(taken: list[str], page: str, wanted: set[str]) -> list[str]:
    """The tables of a laid-out page that hold the rows `taken`, each under its title."""
    sought = [set(_NUMBER.findall(line)) for line in taken if is_row(line)]
    blocks = []
    for title, rows in _tables(page):
        numbers = [set(_NUMBER.findall(" ".join(row))) for row in rows]
        if sought and sought[-1] and any(sought[-1] <= cells for cells in numbers):
            if len(rows) > _MOST_ROWS:
                scores = [shared(" ".join(row), wanted) for row in rows[1:]]
                top = max(scores)
                best = [row for row, score in zip(rows[1:], scores, strict=True) if score == top]
                rows = [rows[0], *best[:_BEST_ROWS]]
            blocks += [f"> {escape(title)}"] if 0 < len(title) < _CAPTION else []
            blocks.append(_write_table(rows, wanted))
    return blocks


def _tables(page: str) -> Iterator[tuple[str, list[list[str]]]]:
    draft = Draft(page, ())
    title = ""
    for group in draft.groups:
        lines = [draft.inline[block.start : block.end] for block in group.blocks]
        if group.blocks[0].kind == "header":
            yield title, [[plain(line[start:end]) for start, end in cell_spans(line)] for line in lines]
        title = "" if group.blocks[0].kind == "header" else plain(lines[-1])


def _write_table(rows: list[list[str]], wanted: set[str]) -> str:
    """The rows that share most words with the question are bold."""
    scores = [_row_score(" ".join(row), wanted) for row in rows]
    best = max([2, *scores[1:]])
    lines = []
    for index, (row, score) in enumerate(zip(rows, scores, strict=True)):
        bold = "**" if index and score == best else ""
        lines.append("| " + " | ".join(f"{bold}{escape(cell)}{bold}" if cell else "" for cell in row) + " |")
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])
