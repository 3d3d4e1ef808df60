"""What a draft cites in its own way: footnotes, links, "(Smith 2020, p. 4)" and "[3]"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from swissknife.library.library import Library
from swissknife.library.search.pointers import PAGE_REFERENCE, named_pages
from swissknife.library.source import Source
from swissknife.report.check import numbers_in
from swissknife.report.draft.citations import Citation
from swissknife.report.draft.statements import Statement
from swissknife.report.ledger.records import PageRef
from swissknife.report.review.typed import is_at
from swissknife.text.cutting import terms
from swissknife.text.dates import years_in

_URL = re.compile(r"https?://[^\s<>()\[\]]*[^\s<>()\[\].,;]")
_BRACKETED = re.compile(r"(?P<name>[A-Z][\w'’-]+(?: et al\.)? )?[(\[](?P<inside>[^()\[\]]{1,200})[)\]]")
_AUTHOR_YEAR = re.compile(r"[A-Z][\w'’-]+(?: et al\.,?| (?:and|&) [A-Z][\w'’-]+,?|,) (?:19|20)\d\d[a-z]?\b")
_DOCUMENT = re.compile(r"\b(?:report|filing|form|release|ibid|source|see|10-?[KQ]|8-?K)\b", re.IGNORECASE)
_NO_NAME = terms("annual quarterly report filing form release ibid source see et al p pp page fy fiscal")


class Reference(NamedTuple):
    text: str
    pages: frozenset[PageRef]  # none if what it names is not among the sources


class References:
    def __init__(
        self, library: Library, sources: Sequence[Source], bibliography: Sequence[Statement]
    ) -> None:
        self._library, self._sources, self._bibliography = library, sources, bibliography
        self._names = {s.id: terms(f"{s.title} {s.author} {s.id} {s.details.form}") for s in sources}
        self._last: list[Source] = []

    def of(self, statement: Statement) -> tuple[str, list[Reference]]:
        """The statement's words without its references, whose years and pages claim nothing, and those."""
        found = list(map(self._own, statement.own))
        notes = [marker.typed_note for marker in statement.markers]
        written = [link for link in statement.links if _URL.match(link)]
        written += [part for note in notes for part in note.split(";") if self._is_reference(part)]

        def take(match: re.Match[str]) -> str:
            name, inside = match["name"] or "", match["inside"]
            is_year_alone = bool(re.fullmatch(r"(?:19|20)\d\d[a-z]?(?:,.*)?", inside))
            parts = [f"{name.strip()}, {inside}"] if name and is_year_alone else inside.split(";")
            if match[0].endswith("]") and re.fullmatch(r"\d{1,3}(?:, ?\d{1,3})*", inside):
                parts = [self._entry(number.strip()) for number in inside.split(",")]
            elif not all(map(self._is_reference, parts)) or (is_year_alone and not self._cites(name)):
                return match[0]
            written.extend(parts)
            return name

        words = _BRACKETED.sub(take, statement.words)
        written += _URL.findall(words) + [words] * bool(
            PAGE_REFERENCE.search(words) and _DOCUMENT.search(words)
        )
        return words, found + [self._resolve(text.strip()) for text in dict.fromkeys(written)]

    def _own(self, citation: Citation) -> Reference:
        if citation.source not in self._names:
            return Reference(str(citation), frozenset())
        numbers = citation.pages or range(1, self._library.source(citation.source).page_count + 1)
        return Reference(str(citation), frozenset(PageRef(citation.source, n) for n in numbers))

    def _is_reference(self, text: str) -> bool:
        if _URL.search(text) or PAGE_REFERENCE.search(text):
            return True
        is_named = (
            _AUTHOR_YEAR.search(text) or _DOCUMENT.search(text) or (years_in(text) and self._named(text))
        )
        return bool(is_named) and not numbers_in(text)

    def _cites(self, name: str) -> bool:
        """Whether the word before "(2020)" is an author, and not the "Revenue" of "Revenue (2020)"."""
        return "et al" in name or bool(self._named(name)) or self._entry(name.strip()) != f"[{name.strip()}]"

    def _entry(self, key: str) -> str:
        """The bibliography's entry for a number or a surname."""
        entries = [" ".join([entry.words, *entry.links]) for entry in self._bibliography]
        named = (entry for entry in entries if key and re.match(rf"\W*{re.escape(key)}\b", entry))
        listed = entries[int(key) - 1 : int(key)] if key.isdecimal() else []
        return next(iter([*named, *listed]), f"[{key}]")

    def _named(self, text: str) -> list[Source]:
        """The sources whose names have most of the words. A year only chooses between them."""
        said, years = {term for term in terms(text) - _NO_NAME if not term.isdigit()}, years_in(text)
        fits = {
            s: (len(said & self._names[s.id]), len(years & years_in(f"{s.title} {s.id}")), s.date[:4] in text)
            for s in self._sources
            if said & self._names[s.id] or (not said and _DOCUMENT.search(text))
        }
        return [source for source, fit in fits.items() if fit == max(fits.values())]

    def _resolve(self, text: str) -> Reference:
        name = PAGE_REFERENCE.sub(" ", _URL.sub(" ", text))
        if author := _AUTHOR_YEAR.search(name):
            name += f" {self._entry(author[0].split()[0].rstrip(','))}"
        sources = [s for s in self._sources for url in _URL.findall(text) if is_at(s, url)]
        if not sources and (re.match(r"\W*ibid", name, re.I) or not terms(name)) and not _URL.search(text):
            sources = self._last or list(self._sources)
        self._last = sources = sources or self._named(name)
        pages = {PageRef(source.id, number) for source in sources for number in self._pages(text, source)}
        return Reference(text, frozenset(pages))

    def _pages(self, text: str, source: Source) -> Sequence[int]:
        """A writer may mean the printed number or the place in the file. Our parts are no pages of theirs."""
        every = range(1, source.page_count + 1)
        if source.page_name == "part" or not PAGE_REFERENCE.search(text):
            return every
        return sorted(named_pages(text, [self._library.text(source.id, n) for n in every])) or [0]
