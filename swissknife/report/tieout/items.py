"""The sentences and cells of a draft that state something, each with what it stands under and cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from swissknife.library.library import Library
from swissknife.library.source import Source
from swissknife.report.check import Fact, numbers_in
from swissknife.report.check.clauses import BASELINE
from swissknife.report.draft import Draft
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import PageRef
from swissknife.report.phrases import BIBLIOGRAPHY_HEADINGS
from swissknife.report.review.own_words import is_own_view, own_facts, without
from swissknife.report.tieout.figures import Figure
from swissknife.report.tieout.references import Reference, References
from swissknife.text.dates import years_in
from swissknife.text.table import Cell

_FRONT_LINE = re.compile(r"(?:to|from|cc|date|re|subject|sources?|prepared (?:by|for)) ?:", re.IGNORECASE)
_REFERS_BACK = re.compile(r"(?:\S+ ){0,2}(?:its?|they|their|this|that|these|those)\b|\W*\d|up |down ", re.I)
_LONGEST_TITLE = 10  # words


@dataclass(eq=False)
class Item:
    statement: Statement
    row: Statement | None
    table: int  # the same for the cells of one table
    subject: str | Cell  # without references, assumptions and thresholds
    own: list[Fact]  # the figures that the writer assumes or advises
    references: list[Reference]
    heading: str  # with any lead-in or caption
    years: frozenset[int]  # that the draft is speaking of
    figures: list[Figure] = field(default_factory=list)

    @property
    def words(self) -> str:
        cell = self.subject
        return cell if isinstance(cell, str) else f"{cell.row_header} {cell.column_header} {cell.text}"

    @property
    def before(self) -> str:
        """The sentence that it refers back to, if any."""
        return self.statement.follows if _REFERS_BACK.match(self.words) else ""

    @property
    def scope(self) -> frozenset[PageRef]:
        """The pages that it cites, if any."""
        return frozenset(page for reference in self.references for page in reference.pages)


def read_items(draft: Draft, library: Library, sources: Sequence[Source]) -> Iterator[Item]:
    body, bibliography = _without_bibliography(draft.statements)
    references = References(library, sources, bibliography)
    title = heading = lead = ""
    carried: set[int] = set()
    table = 0
    for at, statement in enumerate(body):
        words, cited = references.of(statement)
        table += statement.kind != "row"
        if statement.kind == "row":  # a line under a table cites for all of it
            credit = next((s for s in body[at:] if s.kind != "row"), statement)
            cited = cited or (references.of(credit)[1] if credit.kind == "label" else [])
        is_title = _is_title(statement, draft)
        if is_title and not statement.cells and not _FRONT_LINE.match(words):
            is_lead = statement.kind != "heading" and (not words.istitle() or "(" in words) and bool(heading)
            heading, lead = (heading, words) if is_lead else (words, "")
            title = title or (words if years_in(words) else "")
        carried = carried if statement.follows else set()
        years = frozenset(carried | (years_in(lead) or years_in(heading) or years_in(title)))
        carried = set() if BASELINE.search(words) else years_in(words) or carried
        setting = f"{heading} {lead}".strip()
        for part in statement.parts:
            text, own_cited = references.of(part) if part.cell else (words, cited)
            is_aside = (
                is_title or _FRONT_LINE.match(text) or is_own_view(text) or not re.search(r"\w", part.prose)
            )
            if numbers_in(text) or not (
                is_aside or part.kind == "figure" or (part.cell and not part.cell.column)
            ):
                own = [] if part.cell else [fact for fact in own_facts(text) if _is_own(fact, text)]
                subject = replace(part.cell, text=text) if part.cell else without(text, own)
                row = statement if part.cell else None
                yield Item(part, row, table, subject, own, own_cited or cited, setting, years)
        for marker in statement.markers:
            for note in Draft.read(marker.typed_note, ()).statements:
                text, in_note = references.of(note)
                if numbers_in(text):
                    about = replace(note, follows=statement.words)
                    yield Item(about, None, table, text, [], in_note, setting, years)


def _without_bibliography(statements: Sequence[Statement]) -> tuple[list[Statement], list[Statement]]:
    body: list[Statement] = []
    entries: dict[object, Statement] = {}
    is_listing = False
    for each in statements:
        is_heading = each.words.casefold().strip("0123456789.:： ") in BIBLIOGRAPHY_HEADINGS
        is_listing = is_heading or (is_listing and each.kind != "heading")
        has_amount = any(f.number and (f.number.unit or f.number.power) for f in numbers_in(each.prose))
        if is_heading or has_amount or not is_listing:
            body.append(each)
        else:
            first = entries.get(each.block)
            nodes, words = (
                ([*first.nodes, *each.nodes], f"{first.words} {each.words}")
                if first
                else (each.nodes, each.words)
            )
            entries[each.block] = replace(each, nodes=nodes, words=words)
    return body, list(entries.values())


def _is_own(fact: Fact, text: str) -> bool:
    """An assumption or a round yardstick. In "less than the $15,371 million of 2021" it is neither."""
    return is_own_view(text[: fact.end]) or len(re.sub(r"\D", "", fact.text).strip("0")) < 2


def _is_title(statement: Statement, draft: Draft) -> bool:
    """Many writers make a heading by setting a short line in bold."""
    words = statement.words
    is_short = len(words.split()) <= _LONGEST_TITLE and not re.search(r"[.!?。][\"”’]?\Z", words)
    is_line = statement.kind == "sentence" and not statement.follows and statement.block in draft.blocks
    return statement.kind in ("heading", "label") or (is_line and is_short)
