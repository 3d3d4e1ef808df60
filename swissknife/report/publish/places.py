"""How a report names a source's page, links to it and quotes it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby

from swissknife.errors import SourceError
from swissknife.library.names import cited_names
from swissknife.library.source import Source
from swissknife.report import phrases
from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.entries import ChartReading, Covered, Estimate, Query
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.markdown.nodes import Node, joined, link, plain, text
from swissknife.report.markdown.text import one_line
from swissknife.report.publish.document import EvidencePage, Note
from swissknife.report.publish.quotes import Quote, placed
from swissknife.report.publish.sources import Bibliography, quote_link, warnings
from swissknife.report.wording import Wording

_HYPHENATED = re.compile(r"(?<![\w-])([^\W\d_]{2,})-([^\W\d_]{2,})")


class Places:
    def __init__(self, records: Records, wording: Wording) -> None:
        self._records, self._wording = records, wording
        self._names = cited_names(records.library.sources)
        self.evidence: Mapping[PageRef, EvidencePage] = {}
        self.quotes = cache(self._quotes)
        self._vocabulary = cache(self._words_of)

    def name(self, page: PageRef) -> str:
        return plain(self.place(page.source, (page.number,)))

    def credit(self, citations: Sequence[Citation], in_cell: bool = False) -> str:
        """The sources and pages behind citations, in a few words and with no link."""
        numbers, sources = self.by_source(self._records.follow(citations)), self._records.library.sources
        if in_cell and len(sources) == 1 and sources[0].page_name == "p." and numbers.get(sources[0].id):
            return self._wording.pages(numbers[sources[0].id])  # the title would fill every row
        return "; ".join(plain(self.place(id, pages)) for id, pages in numbers.items())

    def name_as_in(self, bibliography: Bibliography) -> None:
        self._names |= bibliography.names(self._names)

    def mark(self, notes: Sequence[Note], bibliography: Bibliography) -> None:
        """For the styles that cite in the text. Where pages are not all the evidence, it names the note."""
        for note in notes:
            places = []
            shown = [Citation(page.source, (page.number,)) for page in note.pages]
            whole = [citation for citation in self._records.follow(note.citations) if not citation.pages]
            for id, numbers in self.by_source(shown + whole).items():
                first, source = PageRef(id, numbers[0] if numbers else 1), self._records.library.source(id)
                places.append(
                    (source, self._pages(source, numbers), self.address(first, note.quotes.get(first, ())))
                )
            is_plain = all(
                c.source in self._records.ids and not self._records.problem(c) for c in note.citations
            )
            note.marker = bibliography.marker(places, 0 if is_plain and not note.typed else note.number)

    def by_source(self, citations: Sequence[Citation]) -> dict[str, tuple[int, ...]]:
        numbers: dict[str, set[int]] = {}
        for citation in citations:
            numbers.setdefault(citation.source, set()).update(citation.pages)
        ids = self._records.ids
        return {id: tuple(sorted(pages)) for id, pages in numbers.items() if id in ids}

    def address(self, page: PageRef, quotes: Sequence[Quote] = ()) -> str:
        if page in self.evidence:
            return self.evidence[page].address
        source = self._records.library.source(page.source)
        if source.url and source.is_web_page and quotes:
            cells = quotes[0].cells
            return quote_link(source.url, cells[0].row_header if cells else quotes[0].text)
        return source.url or ""

    def origin(self, citation: Citation, quotes: Sequence[Quote] = ()) -> list[Node]:
        entry, wording = self._records.entries.get(citation.source), self._wording
        if isinstance(entry, Query):
            tables = joined(map(self._rows, entry.covered), "; ")
            query = wording.spans(phrases.QUERIED, sql=[Node("code", one_line(entry.sql))], tables=tables)
            return query + [text(f". {doubt.removesuffix('.')}") for doubt in entry.doubts]
        if isinstance(entry, ChartReading | Estimate):
            place = self.origin(Citation(entry.source, (entry.page,)))
            if isinstance(entry, Estimate):
                return wording.spans(phrases.ESTIMATED, place=place)
            how = phrases.READ_OFF if entry.printed else phrases.MEASURED
            return wording.spans(how, figure=entry.label or wording.say(phrases.A_CHART), place=place)
        place, pages = self.place(citation.source, citation.pages, quotes), self._records.pages(citation)
        if len(pages) == 1:
            label = self._records.library.label(*pages[0])
            place += [text(f", {wording.say(phrases.PRINTED, label=label)}")] if label else []
            # With no quote, the page as a whole may be hidden.
            asides = dict.fromkeys(quote.aside for quote in quotes or self.quotes(pages[0], "?", ""))
            place += [text(f" ({aside})") for aside in asides if aside]
        return place + self.copies(pages)

    def copies(self, pages: Sequence[PageRef]) -> list[Node]:
        """As in " (evidence.pdf, pp. 2-4)"."""
        copies = sorted(self.evidence[page] for page in pages if page in self.evidence)
        return [
            text(f" ({file}, {self._wording.pages(tuple(copy.number for copy in of_file))})")
            for file, of_file in groupby(copies, lambda copy: copy.file)
        ]

    def place(self, id: str, numbers: tuple[int, ...], quotes: Sequence[Quote] = ()) -> list[Node]:
        if id not in self._records.ids:
            return [text(str(Citation(id, numbers)))]
        source = self._records.library.source(id)
        title, pages = self._title(source), self._pages(source, numbers)
        address = self.address(PageRef(id, numbers[0] if numbers else 1), quotes)
        return [text(f"{title}, "), link(pages, address)] if pages else [link(title, address)]

    def quoted(self, quotes: Sequence[Quote]) -> str:
        words = " … ".join(quote.text for quote in quotes)
        return f": {self._wording.say(phrases.QUOTED, quote=words)}" if quotes else ""

    def _rows(self, covered: Covered) -> list[Node]:
        wording, (first, last) = self._wording, covered.rows
        sheet = [text(f", {wording.say(phrases.SHEET, name=covered.sheet)}")] * bool(covered.sheet)
        counts = {"count": covered.count, "matched": covered.matched or 0, "first": first, "last": last}
        return wording.spans(
            phrases.ALL_ROWS if covered.matched in (None, covered.count) else phrases.SOME_ROWS,
            place=self.place(covered.source, ()) + sheet,
            **{name: wording.number(number, 12) for name, number in counts.items()},
        )

    def _title(self, source: Source) -> str:
        told = warnings(source, self._wording)
        return self._names[source.id] + f" ({', '.join(told)})" * bool(told)

    def _pages(self, source: Source, numbers: tuple[int, ...]) -> str:
        """A web page's parts are our own cuts, which a reader who follows the link would not find."""
        is_whole = source.kind != "pdf" and source.page_count == 1
        if not numbers or is_whole or (source.is_web_page and source.page_name == "part"):
            return ""
        return self._wording.pages(numbers, source.page_name)

    def _quotes(self, page: PageRef, quote: str, quoted_for: str) -> list[Quote]:
        try:
            found = placed(self._records.library.page(*page), quote, quoted_for)
            return [replace(one, text=self._mended(one.text, page)) for one in found]
        except SourceError:  # the file has gone, which must not cost the report
            return [Quote(quote)]

    def _mended(self, quote: str, page: PageRef) -> str:
        """One page cannot always tell "with-out" from "held-out" at a line's end, but its document can."""

        def mend(word: re.Match[str]) -> str:
            whole, is_broken = word[1] + word[2], word[0] not in self._records.library.text(*page)
            return whole if is_broken and whole.casefold() in self._vocabulary(page.source) else word[0]

        return _HYPHENATED.sub(mend, quote)

    def _words_of(self, id: str) -> set[str]:
        library = self._records.library
        texts = (library.text(id, number) for number in range(1, library.source(id).page_count + 1))
        return {word for text in texts for word in re.findall(r"\w+", text.casefold())}


def stopped(spans: list[Node]) -> list[Node]:
    """With a full stop, unless a quotation ends with its own."""
    return spans if re.search(r"[.…。?!]\s?[”“»」]$", plain(spans)) else [*spans, text(".")]
