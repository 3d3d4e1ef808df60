"""Following citations to pages and ledger entries, and checking a claim against what they hold."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, NamedTuple

from swissknife.report.check import (
    Calculated,
    Cited,
    Fact,
    Given,
    Verdict,
    check_against,
    check_inputs,
    facts,
    holds,
    scale_of,
)
from swissknife.report.draft.citations import MAX_PAGES, Citation
from swissknife.report.ledger.entries import (
    Calculation,
    ChartReading,
    Entry,
    Estimate,
    Plot,
    Query,
    format_number,
)
from swissknife.text.cutting import terms
from swissknife.text.page import Block, Page
from swissknife.text.plain import read_text
from swissknife.text.table import Cell, Table

if TYPE_CHECKING:
    from swissknife.library.library import Library

_PAGES_TRIED = 12
_PLACES_NAMED = 3
_PERCENTAGE = re.compile(r"/.*\*\s*100(?:\.0)?\s*$|^\s*100(?:\.0)?\s*\*.*/")
_NOT_A_SUM = re.compile(r"[*/]|\b(?:sqrt|log|exp)\(")
NO_RESULT = "It states no result of the calculation or query that it cites."
_NEAR = 3  # pages


class PageRef(NamedTuple):
    source: str
    number: int


@dataclass(frozen=True)
class Evidence:
    content: Page
    page: PageRef | None = None  # None for a ledger entry
    working: str = ""  # a calculation's formula and values, for a judge
    identity: str = ""  # its source's title, author and date

    @property
    def text(self) -> str:
        return self.content.markdown()


@dataclass(frozen=True)
class Records:
    """Everything that can be cited."""

    library: "Library"
    entries: Mapping[str, Entry]

    @property
    def ids(self) -> set[str]:
        return {source.id for source in self.library.sources}

    def problem(self, citation: Citation) -> str:
        """Why this citation leads nowhere, or "" if it can be followed."""
        if citation.source in self.entries:
            # A query stands on a whole source, however long, so that only has to be there.
            behind = (
                c
                for c in self.follow([citation])
                if c.source not in self.entries and (c.pages or c.source not in self.ids)
            )
            return next(filter(None, map(self.problem, behind)), "")
        if citation.source not in self.ids:
            return f'"{citation.source}" is not among the sources that were read.'
        count = self.library.source(citation.source).page_count
        if absent := [page for page in citation.pages if not 1 <= page <= count]:
            return f"{citation.source} has no page {absent[0]}: its last page is {count}."
        if not citation.pages and count > MAX_PAGES:
            return f"The citation of {citation.source} names none of its {count} pages."
        if len(citation.pages) > MAX_PAGES:
            return f"The citation of {citation.source} spans more than {MAX_PAGES} pages."
        return ""

    def pages(self, citation: Citation) -> list[PageRef]:
        """The pages that a citation of a source names."""
        if citation.source in self.entries or self.problem(citation):
            return []
        numbers = citation.pages or range(1, self.library.source(citation.source).page_count + 1)
        return [PageRef(citation.source, number) for number in numbers]

    def follow(self, citations: Iterable[Citation], *, readings: bool = True) -> list[Citation]:
        """These citations and, once each, all behind them. `readings=False` stops at charts and queries."""
        found = list(dict.fromkeys(citations))
        for citation in found:
            entry = self.entries.get(citation.source)
            if entry and (readings or not isinstance(entry, ChartReading | Query)):
                found += [c for c in dict.fromkeys(self._behind(entry)) if c not in found]
        return found

    def evidence(self, citations: Sequence[Citation]) -> list[Evidence]:
        """A chart reading or a query stands without its pages, where any tick or row would pass for it."""
        followed = self.follow(citations, readings=False)
        pages = dict.fromkeys(page for citation in followed for page in self.pages(citation))
        entries = (
            Evidence(
                _entry_page(e), None, _working(e), f"the result of {e.sql}" if isinstance(e, Query) else ""
            )
            for e in self._entries_of(citations)
        )
        stated = [item for item in entries if item.content.blocks or item.working]
        return [
            *stated,
            *(Evidence(self.library.page(*page), page, identity=self._identity(page)) for page in pages),
        ]

    def check(
        self, claim: str | Table | Cell, citations: Sequence[Citation], context: str = ""
    ) -> tuple[Verdict, dict[PageRef, str]]:
        """The verdict, and the supporting quote on each page that has one."""
        if problem := next(filter(None, map(self.problem, citations)), ""):
            return Verdict("missing", "", problem), {}
        evidence = self.evidence(citations)
        results = [self._calculated(e) for e in self._entries_of(citations) if isinstance(e, Calculation)]
        pages = [Cited(item.content, item.identity) for item in evidence]
        verdict, quotes = check_against(claim, pages, context=context, known=results)
        if verdict.status == "found" and self._rests_on_own_words(claim, citations, context):
            verdict = replace(verdict, status="unchecked", reason=NO_RESULT, may_clear=True)
        return verdict, {
            item.page: quote for item, quote in zip(evidence, quotes, strict=True) if item.page and quote
        }

    def locate(self, fact: Fact | float, words: str, cited: Sequence[Citation] = ()) -> list[Citation]:
        """Where a fact does occur. Pages near those cited, or that share most of `words`, come first."""
        written = fact.text if isinstance(fact, Fact) else format_number(fact)
        is_quotation = isinstance(fact, Fact) and fact.kind == "quotation"
        # The last digit may be rounded, so only those before it must be printed.
        digits = "" if is_quotation else re.sub(r"\D", "", written).strip("0")[:-1][:3]
        printed = re.compile(r"\D?".join(digits))
        wanted = terms(words)
        ranked = []
        for source in self.library.sources:
            for number in range(1, source.page_count + 1):
                text = self.library.text(source.id, number).casefold()
                if printed.search(text):
                    score = sum(term in text for term in wanted) + (1 + len(wanted)) * (
                        written.casefold() in text
                    )
                    near = any(
                        c.source == source.id and abs(n - number) <= _NEAR for c in cited for n in c.pages
                    )
                    label = self.library.label(source.id, number)
                    as_printed = any(c.source == source.id and label in map(str, c.pages) for c in cited)
                    ranked.append((-score * (1 + near + as_printed), PageRef(source.id, number)))
        tried = [page for _, page in sorted(ranked)[:_PAGES_TRIED]]
        places = [Citation(e.id) for e in self.entries.values() if _entry_holds(e, fact)]
        places += [Citation(p.source, (p.number,)) for p in tried if holds(self.library.text(*p), fact)]
        return places[:_PLACES_NAMED]

    def _rests_on_own_words(self, claim: str | Table | Cell, cited: Sequence[Citation], context: str) -> bool:
        """A calculation's label and a query's names and conditions are the writer's, and prove nothing."""
        entries = [e for e in self._entries_of(cited) if isinstance(e, Calculation | Query)]
        if not entries or isinstance(claim, Table):
            return False
        words = claim if isinstance(claim, str) else claim.text
        cells = [str(v) for e in entries if isinstance(e, Query) for row in e.rows for v in row]
        stated = [fact for fact in facts(words) if fact.number and fact.kind != "year"]
        if stated and not cells:
            return False
        given = [cell for cell in cells if not any(f"'{cell}'" in getattr(e, "sql", "") for e in entries)]
        values = [value for entry in entries for value in values_of(entry)]
        absent = check_against(claim, given, context=context, known=values)[0].missing
        if any(fact.text not in absent for fact in stated) if stated else any(c in words for c in given):
            return False
        pages = [item.content for item in self.evidence(cited) if item.page]
        return check_against(claim, pages, context=context)[0].status != "found"

    def _identity(self, page: PageRef) -> str:
        source = self.library.source(page.source)
        author = "" if source.author in source.title else source.author
        return ", ".join(filter(None, [source.title, author, source.date]))

    def _calculated(self, entry: Calculation) -> Calculated:
        inputs = [
            Given(given.name, given.value, item.content)
            for given in entry.inputs
            if not isinstance(self.entries.get(given.citation.source), Calculation)
            for item in self.evidence([given.citation])[:1]
        ]
        fault, wrong_years = check_inputs(inputs, entry.label)
        is_percentage = bool(_PERCENTAGE.search(entry.formula))
        is_sum = len(inputs) == len(entry.inputs) and not _NOT_A_SUM.search(entry.formula)
        powers = scale_of(inputs) if is_sum else frozenset()
        fault = fault and f"In {entry.id}, {fault}"
        return Calculated(entry.value, is_percentage, entry.label, wrong_years, fault, powers)

    def _entries_of(self, citations: Sequence[Citation]) -> list[Entry]:
        return [self.entries[c.source] for c in self.follow(citations) if c.source in self.entries]

    @staticmethod
    def _behind(entry: Entry) -> tuple[Citation, ...]:
        if isinstance(entry, Calculation):
            return tuple(given.citation for given in entry.inputs)
        if isinstance(entry, Query):
            return tuple(Citation(covered.source) for covered in entry.covered)
        return entry.citations if isinstance(entry, Plot) else (Citation(entry.source, (entry.page,)),)


def values_of(entry: Entry) -> list[float]:
    """The numbers that citing this entry vouches for. A plot's are vouched for by its own citations."""
    if isinstance(entry, Calculation):
        return [entry.value, *(given.value for given in entry.inputs)]
    if isinstance(entry, ChartReading):
        return [value for points in entry.series.values() for _, value in points]
    if isinstance(entry, Query):
        return [value for row in entry.rows for value in row if isinstance(value, int | float)]
    return []


def plot_rows(plot: Plot) -> list[Table]:
    """Each category of a plot as a table row, so that it is checked as one."""
    return [
        Table.of(
            [
                ["", *(f"{name} ({plot.unit})" if plot.unit else name for name in plot.series)],
                [category, *(_cell(values.get(category)) for values in plot.series.values())],
            ]
        )
        for category in plot.categories
        if any(values.get(category) is not None for values in plot.series.values())
    ]


def _cell(value: float | None, digits: int = 12) -> str:
    return "" if value is None else format_number(value, digits)


def _entry_holds(entry: Entry, fact: Fact | float) -> bool:
    return holds(format_number(entry.value) if isinstance(entry, Calculation) else _entry_page(entry), fact)


def _working(entry: Entry) -> str:
    if not isinstance(entry, Calculation):
        return ""
    inputs = ", ".join(f"{given.name} = {format_number(given.value, 8)}" for given in entry.inputs)
    return f": {entry.formula} = {format_number(entry.value, 5)}, where {inputs}"


def _entry_page(entry: Entry) -> Page:
    if isinstance(entry, Estimate):
        return read_text(entry.answer)
    if isinstance(entry, Calculation):
        return read_text(entry.label)
    if isinstance(entry, Plot):
        return Page()
    if isinstance(entry, Query):
        names = [name.replace("_", " ") for name in entry.columns]
        rows = [[value if isinstance(value, str) else _cell(value) for value in row] for row in entry.rows]
        return Page((Block("table", table=Table.of([names, *rows], title=entry.words)),))
    # As a table, so that a value from another series or category is in the wrong column or row.
    columns = {name: dict(points) for name, points in entry.series.items()}
    categories = dict.fromkeys(x for points in columns.values() for x in points)
    rows = [[x, *(_cell(points.get(x), 6) for points in columns.values())] for x in categories]
    return Page((Block("paragraph", entry.words), Block("table", table=Table.of([["", *columns], *rows]))))
