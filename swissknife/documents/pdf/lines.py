"""A piece of print and its place, and joining pieces into phrases in the order that they are read."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from swissknife.documents.boxes import Box, extent, union
from swissknife.text.language import CJK
from swissknife.text.raised import lowered, raised

RIGHT_TO_LEFT = re.compile("[\u0590-\u05ff\u0620-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
UNSPACED = re.compile(f"(?![\u1100-\u11ff\uac00-\ud7af])[{CJK}]")  # Korean has spaces
NUMERIC = re.compile(r"[^\w]*\d[\d\W⁰¹²³⁴-⁹ᵃ-ᵈ]*")

_TOUCHING, _THOUSANDS_SPACE, _SPACE = 0.12, 0.36, 0.62  # of the type's size: a wider gap parts cells
_SPACED_THOUSANDS = re.compile(r"\W*\d{1,3} \d{3}([.,]\d+)?\W*")
_BROKEN = re.compile(r"(?<![\w-])([^\W\d_]{2,})[-‐]$")
_WORDY = re.compile(r"[^\W\d]{3}|.{13}")


class Line(NamedTuple):
    """A word, a phrase or a whole line."""

    box: Box  # on the page turned so that it reads across; as high as its type is large
    text: str
    place: Box  # on the page as it is shown
    bold: bool = False
    struck: str = ""  # what is crossed out, and so not in `text`
    turn: int = 0
    order: int = 0  # in the file
    spaced: bool = False  # a space was typed before it
    walled: bool = False  # a table's rule stands just before it

    @property
    def size(self) -> float:
        return self.box.height

    @property
    def baseline(self) -> float:
        return self.box.y1 - 0.2 * self.size


def shifted(text: str, size: float, rise: float) -> str:
    """A footnote mark, exponent or index as such. `size` and `rise` are shares of its neighbour's size."""
    if 0.35 < size < 1.05 and not _WORDY.search(text.strip()):
        if rise > (0.14 if size < 0.9 else 0.24):
            return raised(text)
        if rise < -0.08 and size < 0.85:
            return lowered(text)
    return text


def phrases(words: list[Line]) -> list[Line]:
    """Runs of words that belong in one cell, in the file's order. Places decide, as files jump about."""
    chains: list[list[Line]] = []
    open_at: dict[tuple[int, int], list[list[Line]]] = defaultdict(list)
    for word in sorted(words, key=lambda word: (word.box.x0, word.order)):
        bands = range(int(word.box.y0 // 8), int(word.box.y1 // 8) + 1)
        near = [c for band in bands for c in open_at[word.turn, band][-6:] if _continues(c[-1], word)]
        if near:
            min(near, key=lambda chain: abs(chain[-1].baseline - word.baseline)).append(word)
        else:
            chains.append([word])
            for band in bands:
                open_at[word.turn, band].append(chains[-1])
    return sorted((joined(_with_marks(chain)) for chain in chains), key=lambda phrase: phrase.order)


def _continues(last: Line, word: Line) -> bool:
    small, large = sorted((last.size, word.size))
    gap = (word.box.x0 - last.box.x1) / (large if large < 2 * small else 2 * small)
    # Accounts set a footnote mark in a narrow column of its own, some way after its figure.
    is_mark = (
        word.size < 0.72 * last.size and len(word.text) < 4 and last.baseline - word.baseline > 0.14 * large
    )
    is_near = -0.6 < gap < (1.4 if is_mark else _SPACE) and -last.box.gap_y(word.box) >= 0.3 * small
    if word.walled or not is_near:
        return False
    if large > 2.2 * small and word.size < last.size:  # a drop capital stands beside several lines
        return word.box.y0 < last.box.y0 + 0.4 * large and gap < _TOUCHING
    if word.text == "$" and gap > _TOUCHING and not any(map(str.isalpha, last.text)):
        return False
    if gap < _TOUCHING or small < 0.9 * large or last.text.endswith(","):
        return True
    if NUMERIC.fullmatch(last.text) and (NUMERIC.fullmatch(word.text) or word.text in ("—", "–", "-")):
        return gap < _THOUSANDS_SPACE and bool(_SPACED_THOUSANDS.fullmatch(f"{last.text} {word.text}"))
    return abs(last.baseline - word.baseline) < 0.6 * small


def _with_marks(chain: list[Line]) -> list[Line]:
    base = chain[1] if len(chain) > 1 and chain[0].size < 0.9 * chain[1].size else chain[0]
    marked = []
    for word in chain:
        size, rise = word.size / base.size, (base.baseline - word.baseline) / base.size
        text = word.text if word.turn and UNSPACED.search(base.text) else shifted(word.text, size, rise)
        if text == word.text and size > 0.85:
            base = word
        marked.append(word._replace(text=text))
    return marked


def joined(row: Sequence[Line]) -> Line:
    """Pieces that stand from left to right, as one."""
    if len(row) == 1:
        return row[0]
    backwards = any(RIGHT_TO_LEFT.search(piece.text) for piece in row)
    text, last = "", None
    for piece in _as_read(row) if backwards else row:
        if last and piece.text:
            gap = piece.box.gap_x(last.box) / max(piece.size, last.size)
            tight = gap < _SPACE and UNSPACED.match(piece.text) and UNSPACED.match(text[-1:])
            # Some programs type a space that takes no room before a word's last letter.
            typed = piece.spaced and not backwards and (gap > 0.03 or len(piece.text) > 2)
            text += " " * ((gap > _TOUCHING and not tight) or typed)
        elif piece.spaced or (last and piece.box.gap_x(last.box) > _TOUCHING * piece.size):
            text += " "
        text, last = text + piece.text, piece
    main = max(row, key=lambda piece: piece.box.width)
    return main._replace(
        box=extent(row)._replace(y0=main.box.y0, y1=main.box.y1),
        text=" ".join(text.split()),
        place=union(piece.place for piece in row),
        bold=all(piece.bold for piece in row if any(map(str.isalnum, piece.text))),
        struck=" ".join(piece.struck for piece in row if piece.struck),
        order=min(piece.order for piece in row),
        spaced=row[0].spaced,
        walled=row[0].walled,
    )


def reads_backwards(text: str) -> bool:
    return 2 * len(RIGHT_TO_LEFT.findall(text)) > sum(map(str.isalpha, text))


def _as_read(row: Sequence[Line]) -> list[Line]:
    """Arabic and Hebrew run from the right, around Latin words that run from the left, and the reverse."""
    mostly = reads_backwards("".join(piece.text for piece in row))
    ordered: list[Line] = []
    for backwards, group in groupby(row, lambda piece: bool(RIGHT_TO_LEFT.search(piece.text))):
        run = list(group)
        if not mostly or backwards:
            ordered += run[::-1] if backwards and not mostly else run
            continue
        latin = [n for n, piece in enumerate(run) if any(map(str.isalpha, piece.text))]
        start = latin[0] if latin else len(run)
        end = max((n + 1 for n, piece in enumerate(run) if piece.text[-1:].isalnum()), default=0)
        ordered += run[:start] + run[start:end][::-1] + run[max(start, end) :]
    return ordered[::-1] if mostly else ordered


def rows_of(lines: Sequence[Line]) -> list[list[Line]]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.y):
        if rows and line.box.y - rows[-1][0].box.y < 0.55 * min(line.size, rows[-1][0].size):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [sorted(row) for row in rows]


def with_soft_hyphens(lines: list[Line]) -> list[Line]:
    """Marks the hyphens that only break a word at the margin, as far as the page's other words tell."""
    broken = {line: match[1] for line in lines if (match := _BROKEN.search(line.text[-30:]))}
    text = " ".join(_BROKEN.sub("", line.text) if line in broken else line.text for line in lines).lower()
    soft = {
        line
        for line, start in broken.items()
        if not (len(start) > 3 and re.search(rf"\b{start.lower()}\b", text))
        and ((len(broken) > 2 and len(start) < 8) or f" {start.lower()}" in text)
    }
    return [line._replace(text=line.text[:-1] + "\xad") if line in soft else line for line in lines]


def unwrapped(texts: Sequence[str]) -> str:
    """Lines as running text. A word that was broken at the margin is whole again."""
    whole = ""
    for text in filter(None, texts):
        if whole.endswith("\xad") and text[0].islower():
            whole = whole[:-1]
        elif whole and not re.fullmatch(r"\w[-‐\xad]", whole[-2:]):
            whole += "" if UNSPACED.search(whole[-1] + text[0]) else " "
        whole += text
    return re.sub(r"\xad(?=[a-zß-ÿ])", "", whole).replace("\xad", "-")
