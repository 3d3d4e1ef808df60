"""A claim taken apart: for each of its facts, the words, year and units that go with it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from swissknife.report.check.facts import Fact, prose, read_facts
from swissknife.text.cutting import terms
from swissknife.text.dates import year_in
from swissknife.text.finance import LABEL_COMMA
from swissknife.text.language import language
from swissknife.text.number_words import PERCENT
from swissknife.text.scales import stated_scales
from swissknife.text.table import Cell, Table

PERCENT_WORD = re.compile(f"{PERCENT}|percentage|points?", re.IGNORECASE)
BASELINE = re.compile(
    r"\b(?:from|versus|vs|against|compared|than|earlier|prior|previous|last year|year before|since|von"
    r"|gegenüber|nach|vorjahr\w*|frente|desde|anterior|contre|précédente?)\b|从|上年|去年",
    re.IGNORECASE,
)
_BREAK = re.compile(
    rf"(?!{LABEL_COMMA})[,;:，；、—]|\b(?:and|but|while|whereas|versus|vs|against|compared|despite|than"
    r"|or|from|und|gegenüber|nach|y|frente|et|contre)\b",
    re.IGNORECASE,
)
_CONTRAST = re.compile(r", (?:compared|versus|while|whereas)\b")  # it outranks an "and" before it
_TURN = re.compile(r";|\b(?:but|while|whereas|despite)\b")
LISTED = re.compile(r"respectively|bzw|respectivement|respectivamente|分别")
_NEXT_IN_LIST = re.compile(r"(?:,|,? and) (?:fiscal |FY ?)?")
_TIES_YEAR = re.compile(r"\W*(?:\w+\s){0,3}(?:in|for|at|of|en|im Jahr|für)\s.{0,12}|\s*\(\w{0,2}")


class Units(NamedTuple):
    """What a claim's table header, heading or caption says about its bare numbers."""

    powers: frozenset[int] = frozenset()
    percent: bool = False
    binding: bool = False  # said of this very cell, so the digits alone will not do


@dataclass(frozen=True, eq=False)
class Clause:
    """What is said of one fact."""

    fact: Fact
    units: Units
    subject: str = ""
    year: int | None = None
    sentence: str = ""  # in which the fact has its position; empty for a cell
    before: str = ""
    after: str = ""


@dataclass(frozen=True)
class Assertion:
    """A sentence, a table's row or one cell."""

    words: str
    context: str
    clauses: list[Clause]
    cells: tuple[Cell, ...] = ()

    @cached_property
    def language(self) -> str:
        return language(" ".join([self.words, *(cell.column_header for cell in self.cells)]))

    @property
    def amounts(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.fact.kind == "number"]


def take_apart(claim: str | Table | Cell, context: str = "") -> Assertion:
    if isinstance(claim, str):
        return Assertion(prose(claim), context, _of_sentence(claim, context))
    cells = (claim,) if isinstance(claim, Cell) else tuple(claim.cells())
    corner = "" if isinstance(claim, Cell) else " ".join([*claim.column_headers[:1], claim.title])
    words = "; ".join(cell.text for cell in cells)
    clauses = [clause for cell in cells for clause in _of_cell(cell, corner, context)]
    headers = " ".join(cell.column_header for cell in cells)
    label = claim.row_header if isinstance(claim, Cell) else ""
    return Assertion(prose(f"{label} {words}".strip()), f"{headers} {context}", clauses, cells)


def _of_cell(cell: Cell, corner: str, context: str) -> list[Clause]:
    column, label = cell.column_header, cell.row_header
    headings = (column, label, corner, cell.unit)
    own = next(filter(None, map(stated_scales, headings)), frozenset[int]())
    percent = bool(PERCENT_WORD.search(" ".join([*headings, "" if own else context])))
    units = Units(own or stated_scales(context), percent, bool(own and cell.column))
    # A column that says "Change vs 2021" does not hold values of 2021.
    year = None if BASELINE.search(column) else year_in(cell.text) or year_in(column) or year_in(label)
    found = read_facts(cell.text, f"{label} {column} {corner} {context}")
    return [Clause(fact, units, f"{label} {column} {cell.text}", year) for fact in found]


def _of_sentence(claim: str, context: str) -> list[Clause]:
    text, found = prose(claim), read_facts(claim, context)
    units = Units(stated_scales(context), bool(PERCENT_WORD.search(context)))
    amounts = [fact for fact in found if fact.kind == "number"]
    clauses = [Clause(fact, units, text, None, text) for fact in found if fact.kind != "number"]
    starts, ends = [0], []
    for left, right in pairwise(amounts):
        cut = _CONTRAST.search(text, left.end, right.start) or _BREAK.search(text, left.end, right.start)
        ends.append(cut.start() if cut else right.start)
        starts.append(cut.start() if cut else left.end)
    if amounts:
        cut = _BREAK.search(text, amounts[-1].end)
        ends.append(cut.start() if cut else len(text))
    subject, listed, in_turn = "", LISTED.search(text), _years_in_turn(text, found)
    for fact, first, end in zip(amounts, starts, ends, strict=False):
        start = max([first, *(turn.start() for turn in _TURN.finditer(text, first, fact.start))])
        before, after = text[start : fact.start], text[fact.end : end]
        # In "from 3 to 5" the second number has no words of its own.
        has_words = any(term.isalpha() for term in terms(f"{before} {after}") - {"vs", "fy", "up", "down"})
        subject = text if listed else f"{before} {after}" if has_words else subject
        year = None if listed else _year(text, found, fact, (start, end), len(amounts) == 1)
        if fact.start in in_turn:
            subject, year = f"{text[: min(in_turn)]} {text[amounts[-1].end :]}", in_turn[fact.start]
        clauses.append(Clause(fact, units, subject, year, text, before, after))
    return sorted(clauses, key=lambda clause: clause.fact.start)


def _years_in_turn(text: str, found: list[Fact]) -> dict[int, int | None]:
    """In "$5 and $7 in 2022 and 2023", the year of each amount, by where it starts."""
    amounts, years = [f for f in found if f.kind == "number"], [f for f in found if year_of(f)]
    gaps = (text[a.end : b.start] for run in (amounts, years) for a, b in pairwise(run))
    is_paired = len(amounts) == len(years) > 1 and all(map(_NEXT_IN_LIST.fullmatch, gaps))
    return {a.start: year_of(year) for a, year in zip(amounts, years, strict=True)} if is_paired else {}


def _year(text: str, found: list[Fact], fact: Fact, span: tuple[int, int], alone: bool) -> int | None:
    """The year that the sentence plainly gives to this number."""
    start, end = span
    dated = (other for other in found if not text.endswith("due ", 0, other.start))  # "notes due 2030"
    years = [(other.start, year) for other in dated if (year := year_of(other))]
    before = [year for at, year in years if start <= at < fact.start]
    after = [(at, year) for at, year in years if fact.end <= at < end]
    if before and text.endswith(f"{before[-1]} (", 0, fact.start + text.startswith("(", fact.start)):
        return before[-1]  # "peaked in 2006 (0.470) before falling in 2007"
    if len(after) == 1 and not BASELINE.search(text, fact.end, after[0][0]):
        # Between two numbers with no break, a year may belong to either, unless a word ties it to one.
        is_tied = _TIES_YEAR.fullmatch(text, fact.end, after[0][0])
        return after[0][1] if is_tied or (alone and not before) else None
    if len(before) == 1 and not after and not BASELINE.search(text, start, end):
        return None if start and not _BREAK.match(text, start) else before[0]
    return None


def year_of(fact: Fact) -> int | None:
    return fact.date.year if fact.date else int(fact.value) if fact.kind == "year" else None
