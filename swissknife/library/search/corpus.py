"""Documents as flat arrays of term numbers: quick to build, and quick enough to scan for each query."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from swissknife.library.source import Heading
from swissknife.text.language import language
from swissknife.text.words import LINE_END, STOP_WORDS, stems, words_and_line_ends

Integers = NDArray[np.integer]
Floats = NDArray[np.floating]
Flags = NDArray[np.bool_]

_TOP_LINES = 5  # of a page, which count as its headings
_RARE = 3


class Vocabulary:
    """Gives each stem a number, its term. It only grows, so it can be read while a document is added."""

    def __init__(self) -> None:
        self._terms: dict[str, int] = {}
        self._languages = frozenset(["en"])
        self._not_english: dict[str, int] = {}  # by spelling

    def learn(self, written: list[str], language: str = "en") -> list[int]:
        terms = [self._terms.setdefault(stem, len(self._terms)) for stem in stems(written, language)]
        if language != "en":
            self._languages |= {language}
            self._not_english.update(zip(written, terms, strict=True))
        return terms

    def find(self, written: list[str]) -> list[int | None]:
        """The terms of words from a page."""
        english = map(self._terms.get, stems(written))
        return [self._not_english.get(word, term) for word, term in zip(written, english, strict=True)]

    def readings(self, written: list[str]) -> list[list[int | None]]:
        """The terms of a query in each language of the documents, since it is too short to show its own."""
        return [list(map(self._terms.get, stems(written, each))) for each in sorted(self._languages)]


@dataclass(frozen=True)
class Corpus:
    """One document or several. Lines, pages and documents are counted from 0, straight through."""

    terms: Integers  # one for each word
    line_of_word: Integers
    page_of_line: Integers
    document_of_page: Integers
    line_size: Integers  # in words that are neither numbers nor stop words
    is_heading: Flags  # one for each line
    page_size: Integers  # in words
    number_share: Floats  # of each page's words

    @property
    def place_of_page(self) -> Integers:
        """How many pages of the same document come before each page."""
        return _places(self.document_of_page)

    @property
    def first_pages(self) -> Integers:
        return np.flatnonzero(self.place_of_page == 0)

    @classmethod
    def join(cls, documents: Sequence["Corpus"]) -> "Corpus":
        lines = np.cumsum([0, *(len(each.line_size) for each in documents)]).tolist()
        pages = np.cumsum([0, *(len(each.page_size) for each in documents)]).tolist()
        return cls(
            np.concatenate([each.terms for each in documents]),
            np.concatenate([each.line_of_word + lines[n] for n, each in enumerate(documents)]),
            np.concatenate([each.page_of_line + pages[n] for n, each in enumerate(documents)]),
            np.concatenate([each.document_of_page + n for n, each in enumerate(documents)]),
            np.concatenate([each.line_size for each in documents]),
            np.concatenate([each.is_heading for each in documents]),
            np.concatenate([each.page_size for each in documents]),
            np.concatenate([each.number_share for each in documents]),
        )

    @classmethod
    def build(cls, pages: Sequence[str], outline: Sequence[Heading], vocabulary: Vocabulary) -> "Corpus":
        titles: list[list[str]] = [[] for _ in pages]
        for heading in outline:
            if 1 <= heading.page <= len(pages):
                titles[heading.page - 1].append(heading.title)
        stream, page_of_word, spellings = _number_words(
            ["\n".join([*above, page]) for above, page in zip(titles, pages, strict=True)]
        )
        kept = (stream != 0) & ~_mend_split_words(stream, spellings)
        starts_line = np.roll(stream == 0, 1)[kept]
        stream, page_of_word = stream[kept], page_of_word[kept]
        line_of_word = np.cumsum(starts_line, dtype=np.int32) - 1
        page_of_line = page_of_word[starts_line]

        is_number = _which(str.isdigit, spellings)[stream]
        is_stop_word = _which(STOP_WORDS.__contains__, spellings)[stream]
        line_size = np.bincount(line_of_word[~is_number & ~is_stop_word], minlength=len(page_of_line))
        worded = np.flatnonzero(line_size)
        heading_count = _TOP_LINES + np.array([len(above) for above in titles])
        is_heading = np.zeros(len(line_size), bool)
        is_heading[worded] = _places(page_of_line[worded]) < heading_count[page_of_line[worded]]
        page_size = np.bincount(page_of_word, minlength=len(pages))
        return cls(
            np.array(vocabulary.learn(spellings, language("\n".join(pages)) or "en"), np.int32)[stream],
            line_of_word,
            page_of_line,
            np.zeros(len(pages), np.int32),
            line_size,
            is_heading,
            page_size,
            np.bincount(page_of_word[is_number], minlength=len(pages)) / np.maximum(page_size, 1),
        )


def _which(test: Callable[[str], bool], spellings: list[str]) -> Flags:
    return np.fromiter(map(test, spellings), bool, len(spellings))


def _places(groups: Integers) -> Integers:
    """[4, 4, 4, 7, 7] gives [0, 1, 2, 0, 1]."""
    return np.arange(len(groups)) - np.searchsorted(groups, groups)


def _number_words(pages: list[str]) -> tuple[Integers, Integers, list[str]]:
    """Each word as a place in the list of spellings (0 ends a line), each word's page, and that list."""
    numbers: defaultdict[str, int] = defaultdict(count(1).__next__, {LINE_END: 0})
    streams = [array("i", map(numbers.__getitem__, words_and_line_ends(page))) for page in pages]
    page_of_word = np.repeat(np.arange(len(pages), dtype=np.int32), [len(stream) for stream in streams])
    return np.frombuffer(bytearray().join(streams), np.intc), page_of_word, list(numbers)


def _mend_split_words(stream: Integers, spellings: list[str]) -> Flags:
    """Rewrite "Shee t" as "Sheet" if the whole word is more usual than its start. Returns the leftovers."""
    worded = np.flatnonzero(~_which(str.isdigit, spellings)).tolist()  # a sheet has mostly figures
    numbers = {spellings[n]: n for n in worded}
    counts = np.bincount(stream, minlength=len(spellings))
    tail_size = np.zeros(len(spellings), int)
    tail_size[worded] = [len(word) * (word.isascii() and word.isalpha() and word != "a") for word in numbers]
    following = tail_size[stream[1:]]
    suspects = (following == 1) | ((following > 0) & (following <= 3) & (counts[stream[:-1]] <= _RARE))
    at = np.flatnonzero(suspects)
    leftover = np.zeros(len(stream), bool)
    for place, start, tail in zip(at.tolist(), stream[at].tolist(), stream[at + 1].tolist(), strict=True):
        whole = numbers.get(spellings[start] + spellings[tail])
        if whole and counts[whole] > counts[start]:
            stream[place], leftover[place + 1] = whole, True
    return leftover
