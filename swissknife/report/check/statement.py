"""A claim taken apart: for each of its facts, the words, year and units that go with it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from swissknife.report.check.claim import Fact, prose, read_facts
from swissknife.report.check.matching import Units
from swissknife.report.check.tables import is_rule, pipe_cells, year_in
from swissknife.report.check.text import language, stems, terms

_BREAK = re.compile(
    r"[,;:](?!\s+(?:plant|general)\b)|[，；、—]|\b(?:and|but|while|whereas|versus|vs|against|compared|despite|than"
    r"|or|from|und|gegenüber|nach|y|frente|et|contre)\b",
    re.IGNORECASE,
)
_BASELINE = re.compile(
    r"\b(?:from|versus|vs|against|compared|than|earlier|prior|previous|last year|year before|since"
    r"|von|gegenüber"
    r"|nach|vorjahr\w*|frente|desde|anterior|contre|précédente?)\b|从|上年|去年",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    """What a claim says of one fact."""

    fact: Fact
    units: Units
    before: str = ""
    after: str = ""
    subject: str = ""
    year: int | None = None

    @cached_property
    def terms(self) -> frozenset[str]:
        return terms(self.subject)


class Statement:
    def __init__(self, claim: str, context: str) -> None:
        lines = claim.strip().splitlines()
        self.is_row = len(lines) == 3 and is_rule(lines[1])
        self.text = lines[2] if self.is_row else claim
        self.context = f"{lines[0]} {context}" if self.is_row else context
        self.prose = prose(self.text)
        self.language = language(f"{self.prose} {self.context}" if self.is_row else self.prose)
        self.facts = read_facts(self.text, self.context)
        self.clauses = self._of_row(prose(lines[0]), context) if self.is_row else self._of_sentence()

    def _of_row(self, header: str, context: str) -> list[Clause]:
        cells, columns = pipe_cells(self.prose), [text for _, text in pipe_cells(header)]
        columns += [""] * (len(cells) - len(columns))
        amounts = [fact for fact in self.facts if fact.kind == "number"]
        label = " ".join(
            text
            for index, (start, text) in enumerate(cells)
            if index == 0 or not any(start <= fact.start < start + len(text) for fact in amounts)
        )
        clauses = []
        for fact in self.facts:
            index = max(sum(start <= fact.start for start, _ in cells) - 1, 0)
            column, cell = (columns[index], cells[index][1]) if index else ("", "")
            units = Units.stated_in(column, label, *columns[:1], binding=index > 0)
            if not units.powers:
                units = Units.stated_in(context, column, label)
            year = year_in(cell) or year_in(column) or year_in(label) if index else None
            # A column that says "Change vs 2021" does not hold values of 2021.
            year = None if _BASELINE.search(column) else year
            clauses.append(Clause(fact, units, subject=f"{label} {column} {cell}", year=year))
        return clauses

    def _of_sentence(self) -> list[Clause]:
        units, text = Units.stated_in(self.context), self.prose
        amounts = [fact for fact in self.facts if fact.kind == "number"]
        clauses = [Clause(fact, units) for fact in self.facts if fact.kind != "number"]
        starts, ends = [0], []
        for left, right in pairwise(amounts):
            breaks = list(_BREAK.finditer(text, left.end, right.start))
            ends.append(breaks[0].start() if breaks else right.start)
            starts.append(breaks[0].start() if breaks else left.end)
        if amounts:
            last_break = _BREAK.search(text, amounts[-1].end)
            ends.append(last_break.start() if last_break else len(text))
        subject, listed = "", bool(re.search(r"respectively|bzw|respectivement|respectivamente|分别", text))
        for fact, start, end in zip(amounts, starts, ends, strict=False):
            before, after = text[start : fact.start], text[fact.end : end]
            # In "from 3 to 5" the second number has no words of its own.
            subject = text if listed else f"{before} {after}" if stems(f"{before} {after}") else subject
            year = None if listed else self._year(fact, start, end, len(amounts))
            clauses.append(Clause(fact, units, before, after, subject, year))
        return sorted(clauses, key=lambda clause: clause.fact.start)

    def _year(self, fact: Fact, start: int, end: int, amounts: int) -> int | None:
        """The year that the sentence plainly gives to this number."""
        years = [(other.start, year) for other in self.facts if (year := _year_of(other))]
        before = [(at, year) for at, year in years if start <= at < fact.start]
        after = [(at, year) for at, year in years if fact.end <= at < end]
        # Between two numbers with no break, a year may belong to either, unless a word ties it to one.
        tied = [
            (at, year)
            for at, year in after
            if re.fullmatch(
                r"\W*(?:\w+ ){0,3}(?:in|for|at|of|en|im Jahr|für) .{0,12}|\s*\(\w{0,2}",
                self.prose[fact.end : at],
            )
        ]
        if (
            len(after) == 1
            and (tied or amounts == 1)
            and not _BASELINE.search(self.prose, fact.end, after[0][0])
        ):
            return after[0][1] if tied or not before else None
        if len(before) == 1 and not after and not _BASELINE.search(self.prose, start, end):
            shared = start and not _BREAK.match(self.prose, start)
            return None if shared else before[0][1]
        return None


def _year_of(fact: Fact) -> int | None:
    if fact.date:
        return fact.date.year
    return int(fact.value) if fact.kind == "year" else None
