"""What stands beside the report when a citation, a cell or a flag is clicked."""

from contextlib import suppress
from dataclasses import dataclass, field

from swissknife.errors import SourceError
from swissknife.report import phrases
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import Calculation, Input, Plot, Query
from swissknife.report.ledger.records import PageRef
from swissknife.report.markdown.nodes import Node
from swissknife.report.publish.document import CheckedReport, Note
from swissknife.report.publish.formulas import Formulas
from swissknife.report.publish.notes import Notes
from swissknife.report.publish.places import Places
from swissknife.report.publish.quotes import Quote
from swissknife.text.page import Page


@dataclass(frozen=True)
class Passage:
    """A quote within its paragraph, or its row under the table's headers."""

    quote: Quote
    before: str = ""
    after: str = ""
    row: tuple[tuple[str, str, bool], ...] = ()  # each header, its cell, and whether that is the one cited
    caption: str = ""


@dataclass(frozen=True)
class Exhibit:
    page: PageRef | None
    origin: list[Node]
    passages: list[Passage]
    query: Query | None = None


@dataclass(frozen=True)
class Working:
    entry: Calculation
    formula: list[Node]
    inputs: list[tuple[Input, str, Exhibit | None]]  # with its name in words; a result has no exhibit


@dataclass(frozen=True)
class Card:
    note: Note
    remarks: list[list[Node]] = field(default_factory=list)
    workings: list[Working] = field(default_factory=list)
    exhibits: list[Exhibit] = field(default_factory=list)


class Cards:
    def __init__(self, report: CheckedReport) -> None:
        """One for each note, in order, and then one for each flagged claim that has no note."""
        self._records, self._wording, self._evidence = report.records, report.wording, report.evidence
        self._places = Places(report.records, report.wording)
        self._formulas = Formulas(report.records, self._places, report.wording)
        noted = {note.statement for note in report.notes}
        flagged = {index: claim for index, claim in enumerate(report.claims or ()) if claim.warning}
        bare = [Note(c.citations, c.statement, c) for c in flagged.values() if c.statement not in noted]
        Notes(report.records, self._places, report.wording).gather(bare)
        self.all = [self._card(note) for note in report.notes + bare]
        numbers = {card.note.statement: number for number, card in enumerate(self.all, 1)}
        # By a flagged claim's index, its card's number.
        self.flags = {index: numbers[claim.statement] for index, claim in flagged.items()}

    def _card(self, note: Note) -> Card:
        records, card = self._records, Card(note, workings=[*map(self._working, note.calculations)])
        cited = list(note.citations)
        for citation in cited:
            entry = records.entries.get(citation.source)
            if isinstance(entry, Plot):
                cited += entry.citations
            elif pages := [page for page in records.pages(citation) if page in note.pages]:
                card.exhibits.extend(
                    self._exhibit(Citation(page.source, (page.number,)), self._quotes(note, page))
                    for page in pages
                    if page not in [exhibit.page for exhibit in card.exhibits]
                )
            elif not entry and records.problem(citation):
                card.remarks.append(self._wording.spans(phrases.NOT_FOLLOWED, citation=citation))
            elif not isinstance(entry, Calculation):
                card.exhibits.append(self._exhibit(citation, []))
        if note.typed:
            card.remarks.append(self._wording.spans(phrases.TYPED_NOTE, note=note.typed))
        return card

    def _quotes(self, note: Note, page: PageRef) -> list[Quote]:
        """For a wrong figure, the words that give the right one."""
        claim, quotes = note.claim, note.quotes.get(page, [])
        if not quotes and claim and claim.verdict.corrections and (quote := dict(claim.quotes).get(page)):
            return self._places.quotes(
                page, quote, "; ".join(right for _, right in claim.verdict.corrections)
            )
        return quotes

    def _working(self, entry: Calculation) -> Working:
        inputs = []
        for given in entry.inputs:
            is_result = isinstance(self._records.entries.get(given.citation.source), Calculation)
            exhibit = None if is_result else self._exhibit(given.citation, self._formulas.quotes(given))
            inputs.append((given, self._formulas.term(given), exhibit))
        return Working(entry, self._formulas.formula(entry), inputs)

    def _exhibit(self, citation: Citation, quotes: list[Quote]) -> Exhibit:
        records = self._records
        if isinstance(entry := records.entries.get(citation.source), Query):
            return Exhibit(None, self._places.origin(citation), [], entry)
        page = next((page for c in records.follow([citation]) for page in records.pages(c)), None)
        content = self._content(page) if page and quotes else Page()
        return Exhibit(page, self._places.origin(citation, quotes), [_passage(content, q) for q in quotes])

    def _content(self, page: PageRef) -> Page:
        """Empty where only quotes may be shown: for a locked PDF, and a page that evidence.pdf lacks."""
        library = self._records.library
        source = library.source(page.source)
        with suppress(SourceError):  # the file has gone, and its quotes remain
            if source.kind != "pdf" or (page in self._evidence and not library.password(source)):
                return library.page(*page)
        return Page()


def _passage(page: Page, quote: Quote) -> Passage:
    for block in page.evidence:
        if (table := block.table) and quote.cells and quote.cells[0] in table.cells():
            cited = {cell.column for cell in quote.cells}
            pairs = enumerate(zip(table.column_headers, table.rows[quote.cells[0].row], strict=True))
            row = tuple((header, text, column in cited) for column, (header, text) in pairs if text)
            return Passage(quote, row=row, caption=f"{table.title} {table.unit}".strip())
        before, found, after = " ".join(block.text.split()).partition(quote.text.strip("…") or "…")
        if found and not quote.cells and block.aside == quote.aside:
            return Passage(quote, before, after)
    return Passage(quote)
