"""Block rules that keep what strict CommonMark would lose or leave as markup."""

import re
from itertools import pairwise, zip_longest

from markdown_it import rules_block
from markdown_it.rules_block import StateBlock

from swissknife.report.markdown.inline_rules import is_bracketed_formula

DEEPEST = 60
MOST_COLUMNS = 63  # Word's limit
MOST_FORMULA_LINES = 60

_RULER_CELL = re.compile(r":?-+:?")
_ALIGNMENTS = {(True, True): "center", (True, False): "left", (False, True): "right"}
_PIPE = re.compile(r"(?<!\\)\|")
_PIPE_OR_SPAN = re.compile(r"`[^`]+`|\[[^\[\]]*\]\(|\$[^\s\d$][^$]*(?<=\S)\$|(?<!\\)\|")
_FENCE = re.compile(r"`{3,}|~{3,}")


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _push_inline(state: StateBlock, kind: str, tag: str, content: str, line: int, align: str = "") -> None:
    opening = state.push(f"{kind}_open", tag, 1)
    if align:
        opening.attrs = {"style": f"text-align:{align}"}
    inline = state.push("inline", "", 0)
    inline.content, inline.children = content, []
    opening.map = inline.map = [line, line + 1]
    state.push(f"{kind}_close", tag, -1)


def too_deep(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Past its nesting limit markdown-it drops the text, so just short of it everything is a paragraph."""
    return state.level >= DEEPEST and rules_block.paragraph(state, start, end, silent)


def fence(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A code fence. A citation after the closing fence does not turn the rest of the report into code."""
    opening = _FENCE.match(state.src, state.bMarks[start] + state.tShift[start])
    if not opening or not rules_block.fence(state, start, end, True):
        return False
    if silent:
        return True
    for number in range(start + 1, end):
        line = _line(state, number)
        if line and state.sCount[number] < state.blkIndent:
            break
        if line.startswith(opening[0]) and not state.is_code_block(number):
            rest = line.lstrip(opening[0][0]).strip()
            if rest.startswith("["):
                rules_block.fence(state, start, number, False)
                _push_inline(state, "paragraph", "p", rest, number)
                state.line = number + 1
                return True
            if not rest:
                break
    return rules_block.fence(state, start, end, False)


def formula(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, between $$ and $$ or \\[ and \\]."""
    opening = _line(state, start)[:2]
    closing = {"$$": "$$", "\\[": "\\]"}.get(opening)
    if not closing or state.is_code_block(start):
        return False
    lines = [_line(state, start)[2:]]
    while closing not in lines[-1]:
        number = start + len(lines)
        if number >= min(end, start + MOST_FORMULA_LINES) or state.isEmpty(number):
            return False
        lines.append(_line(state, number))
    source, _, rest = "\n".join(lines).partition(closing)
    if rest or not source.strip() or (opening != "$$" and not is_bracketed_formula(source)):
        return False
    if not silent:
        state.line = start + len(lines)
        token = state.push("math_block", "math", 0)
        token.content, token.markup, token.map = source.strip(), opening, [start, state.line]
    return True


def table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A GitHub table that grows to its widest row, and ends at the first line with no pipe."""
    if start + 2 > end or not _is_row(state, start + 1, needs_pipe=False):
        return False
    ruler_line = _line(state, start + 1)
    if ruler_line[0] not in "|:-" or ruler_line.startswith("- ") or not ruler_line.strip("-"):
        return False
    ruler = _cells(ruler_line)
    if not all(_RULER_CELL.fullmatch(cell) for cell in ruler) or "|" not in _line(state, start):
        return False
    header = _cells(_line(state, start), len(ruler))
    miscounted = len(header) != len(ruler)
    if state.is_code_block(start) or (miscounted and (len(ruler) < 2 or _line(state, start)[0] != "|")):
        return False
    if silent:
        return True

    rows = {start: header}
    number = start + 2
    endings = state.md.block.ruler.getRules("blockquote")
    while number < end and _is_row(state, number):
        line = _line(state, number)
        if line[0] != "|" and any(rule(state, number, end, True) for rule in endings):
            break
        rows[number] = _cells(line, len(header))
        number += 1
    state.line = number
    _push_table(state, rows, [_ALIGNMENTS.get((cell[0] == ":", cell[-1] == ":"), "") for cell in ruler])
    return True


def _is_row(state: StateBlock, number: int, needs_pipe: bool = True) -> bool:
    if state.isEmpty(number) or state.sCount[number] < state.blkIndent or state.is_code_block(number):
        return False
    line = _line(state, number)
    return "|" in line if needs_pipe else bool(line)


def _cells(line: str, expected: int = MOST_COLUMNS) -> list[str]:
    line = line.removeprefix("|")
    if not line.endswith("\\|"):
        line = line.removesuffix("|")
    cells = _PIPE.split(line)
    if len(cells) > expected:
        # The likely cause is a pipe inside code, a link's text or a formula.
        cuts = [-1, *(match.start() for match in _PIPE_OR_SPAN.finditer(line) if match[0] == "|"), len(line)]
        cells = [line[left + 1 : right] for left, right in pairwise(cuts)]
    while len(cells) > expected and not cells[-1].strip():
        cells.pop()
    if len(cells) > MOST_COLUMNS:
        cells[MOST_COLUMNS - 1 :] = ["|".join(cells[MOST_COLUMNS - 1 :])]
    return [cell.strip().replace("\\|", "|") for cell in cells]


def _push_table(state: StateBlock, rows: dict[int, list[str]], alignments: list[str]) -> None:
    width = max(map(len, rows.values()))
    first, *others = rows
    state.push("table_open", "table", 1).map = [first, state.line]
    for section, tag, numbers in (("thead", "th", [first]), ("tbody", "td", others)):
        if not numbers:
            continue
        state.push(f"{section}_open", section, 1).map = [numbers[0], numbers[-1] + 1]
        for number in numbers:
            state.push("tr_open", "tr", 1).map = [number, number + 1]
            for _, cell, align in zip_longest(range(width), rows[number], alignments[:width], fillvalue=""):
                _push_inline(state, tag, tag, cell, number, align)
            state.push("tr_close", "tr", -1)
        state.push(f"{section}_close", section, -1)
    state.push("table_close", "table", -1)
