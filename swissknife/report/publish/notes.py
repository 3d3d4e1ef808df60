"""The text of footnotes: source, page, quote and link."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import quote as percent_encode

from swissknife.report import phrases
from swissknife.report.draft.citations import Citation, name_pages
from swissknife.report.ledger.entries import Calculation, ChartReading, Estimate, Plot, format_number
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown import escape
from swissknife.report.publish.evidence import EvidenceFile
from swissknife.text.cutting import focus, shorten

_TITLE = 60
_QUOTE = 150
_QUOTES_A_CITATION = 2


@dataclass(frozen=True)
class Note:
    citations: tuple[Citation, ...]
    words: str = ""  # the claim that it stands in
    status: str = "found"
    quotes: Mapping[PageRef, str] = field(default_factory=dict)
    typed: str = ""


def link(text: str, address: str) -> str:
    return f"[{text}]({percent_encode(address, safe=':/?#@!$&*+,;=%~')})"


class Notes:
    """Writes Markdown. `evidence` gives each page's number in evidence.pdf, once that is made."""

    def __init__(self, records: Records) -> None:
        self._records = records
        self._titles = Counter(shorten(source.title, _TITLE) for source in records.library.sources)
        self.evidence = EvidenceFile()

    def pages(self, note: Note) -> list[PageRef]:
        """Every page that the note names."""
        cited = self._records.follow(note.citations)
        return list(dict.fromkeys(page for citation in cited for page in self._shown(citation, note)))

    def address(self, page: PageRef) -> str:
        if page in self.evidence.positions:
            return f"{self.evidence.address}#page={self.evidence.positions[page]}"
        return self._records.library.source(page.source).url or ""

    def texts(self, notes: Sequence[Note]) -> list[str]:
        """In order. A calculation is spelled out once, and later notes refer to that one."""
        explained: dict[str, int] = {}
        texts = []
        for number, note in enumerate(notes, 1):
            texts.append(self._text(note, explained))
            for citation in self._records.follow(note.citations):
                explained.setdefault(citation.source, number)
        return texts

    def _text(self, note: Note, explained: dict[str, int]) -> str:
        parts = [part for citation in note.citations for part in self._describe(citation, note, explained)]
        typed = [escape(phrases.TYPED_NOTE.format(note=note.typed))] if note.typed else []
        return " ".join(dict.fromkeys(parts + typed))

    def credit(self, citations: tuple[Citation, ...], *, in_cell: bool = False) -> str:
        """The sources and pages behind citations, in a few words and with no link."""
        records = self._records
        numbers: dict[str, set[int]] = {}
        for citation in records.follow(citations):
            if citation.source in records.ids:
                numbers.setdefault(citation.source, set()).update(citation.pages)
        sources = records.library.sources
        if in_cell and len(sources) == 1 and sources[0].kind == "pdf" and numbers.get(sources[0].id):
            return name_pages(tuple(sorted(numbers[sources[0].id])))  # the title would fill every row
        return "; ".join(self._place(id, tuple(sorted(pages)), brief=True) for id, pages in numbers.items())

    def _shown(self, citation: Citation, note: Note) -> list[PageRef]:
        """Of several pages cited at once, those that hold a quote."""
        pages = self._records.pages(citation)
        return [page for page in pages if page in note.quotes] or pages

    def _describe(self, citation: Citation, note: Note, explained: dict[str, int]) -> Iterator[str]:
        records = self._records
        entry = records.entries.get(citation.source)
        if isinstance(entry, Calculation) and entry.id in explained:
            rests_on = (records.entries.get(behind.source) for behind in records.follow([citation]))
            estimated = any(isinstance(step, Estimate) for step in rests_on)
            sentence = phrases.ESTIMATED_EARLIER if estimated else phrases.CALCULATED_EARLIER
            yield sentence.format(number=explained[entry.id])
        elif isinstance(entry, Calculation):
            steps = (
                records.entries.get(c.source) for c in records.follow([citation]) if c.source not in explained
            )
            yield from (self._calculation(step, explained) for step in steps if isinstance(step, Calculation))
        elif isinstance(entry, Plot):
            yield phrases.PLOTTED
            yield from (
                part for behind in entry.citations for part in self._describe(behind, Note(()), explained)
            )
        elif entry:
            origin = self._origin(citation, explained)
            yield f"{origin[0].upper()}{origin[1:]}."
        elif not (pages := self._shown(citation, note)):
            whole = citation.source in records.ids and not citation.pages
            yield (
                f"{self._place(citation.source, ())}."
                if whole
                else escape(phrases.NOT_FOLLOWED.format(citation=citation))
            )
        elif quoted := [page for page in pages if page in note.quotes and note.status != "missing"]:
            closest = f" ({phrases.CLOSEST})" if note.status == "weak" else ""
            for page in quoted[:_QUOTES_A_CITATION]:
                quote = _quote(note.quotes[page], note.words)
                stop = "" if quote.endswith((".", "…", "。")) else "."
                yield f"{self._place(page.source, (page.number,))}{closest}: “{quote}”{stop}"
        else:
            place = self._place(citation.source, citation.pages or tuple(page.number for page in pages))
            yield f"{place}: {phrases.NOT_THERE}." if note.status == "missing" else f"{place}."

    def _calculation(self, entry: Calculation, explained: dict[str, int]) -> str:
        by_origin: dict[Citation, list[str]] = {}
        for given in entry.inputs:
            by_origin.setdefault(given.citation, []).append(
                f"{escape(given.name)} = {format_number(given.value, 8)}"
            )
        return phrases.CALCULATED.format(
            name=f" ({escape(shorten(entry.label, 80))})" if entry.label else "",
            formula=escape(re.sub(r"(?<!\*)\*(?!\*)", "×", entry.formula).replace("**", "^")),
            value=format_number(entry.value, 5),
            inputs="; ".join(
                f"{', '.join(named)} ({self._origin(origin, explained)})"
                for origin, named in by_origin.items()
            ),
        )

    def _origin(self, citation: Citation, explained: dict[str, int]) -> str:
        entry = self._records.entries.get(citation.source)
        if isinstance(entry, ChartReading):
            figure = escape(entry.label) or phrases.A_CHART
            return phrases.MEASURED.format(figure=figure, place=self._place(entry.source, (entry.page,)))
        if isinstance(entry, Estimate):
            return phrases.ESTIMATED.format(place=self._place(entry.source, (entry.page,)))
        if entry and entry.id in explained:
            return phrases.FROM_NOTE.format(number=explained[entry.id])
        return phrases.CALCULATED_HERE if entry else self._place(citation.source, citation.pages)

    def _place(self, id: str, numbers: tuple[int, ...], *, brief: bool = False) -> str:
        library = self._records.library
        if id not in self._records.ids:
            return escape(str(Citation(id, numbers)))
        source = library.source(id)
        title = shorten(source.title, _TITLE)
        title = escape(title if self._titles[title] == 1 else f"{title} ({shorten(source.name, _TITLE)})")
        address = self.address(PageRef(id, numbers[0] if numbers else 1)) if not brief else ""
        if not numbers or (source.kind != "pdf" and source.page_count == 1):
            return link(title, address) if address else title
        pages = name_pages(numbers)
        if source.kind == "text":
            pages = phrases.PART.format(number=pages.partition(" ")[2])
        label = (
            library.label(id, numbers[0])
            if not brief and len(numbers) == 1 and numbers[0] in range(1, source.page_count + 1)
            else ""
        )
        printed = f", {phrases.PRINTED.format(label=escape(label))}" if label else ""
        return f"{title}, {link(pages, address) if address else pages}{printed}"


def _quote(quote: str, claim: str) -> str:
    # A row's bars and the dots that lead to its numbers are layout, not words.
    return escape(focus(re.sub(r"\||(?: ?\.){4,}|\*\*", " ", quote), claim, _QUOTE))
