"""How well each page fits a query, from its words alone."""

from collections.abc import Sequence
from math import log

import numpy as np

from swissknife.library.search.corpus import Corpus, Flags, Floats, Integers
from swissknife.library.search.query import Query
from swissknife.text import finance

_SATURATION, _LENGTH_EFFECT = 1.0, 0.75  # BM25's k1 and b
_PAIR_DISTANCE = 3  # in words, so that "statement of the income" still holds a pair
_SHORT_DOCUMENT = 10  # pages; fewer are too little to tell what a document is about from what it mentions

# Beside 1 for the BM25 of single words. Halving or doubling any one of these changes recall little.
_PAIRS, _LABELS, _PHRASES, _HEADINGS = 1.5, 1.0, 1.0, 0.5
# As shares of the best page's score.
_NEIGHBOUR, _FIRST_PAGES, _DOCUMENT = 0.25, 0.2, 0.9
# Beside 1 for a word of the document's name.
_ON_EVERY_PAGE, _ON_COVER = 0.5, 0.15


def score_pages(query: Query, corpus: Corpus, names: Sequence[frozenset[int]]) -> Floats:
    """From 1 to 2 for the best page, and 0 without a word of the query. `names`: each document's terms."""
    hits = _Hits(query, corpus)
    counts = hits.counts()
    if not counts.any():
        return np.zeros(len(counts))
    weights = np.array(list(query.terms.values()))
    labels, phrases, headings = (_weigh(table, weights) for table in hits.lines())
    text = _bm25(counts, weights, corpus)
    text = text + _PAIRS * _bm25(hits.pair_counts(), np.array(list(query.pairs.values())), corpus)
    scores = text + _LABELS * labels + _PHRASES * phrases + _HEADINGS * headings
    if query.names_year:
        tabular = np.minimum(corpus.number_share / finance.TABLE_SHARE, 1)
        fit = finance.TABLE_LABEL_WEIGHT * labels + finance.TABLE_HEADING_WEIGHT * headings
        scores += tabular * (finance.TABLE_WEIGHT * text.max() + fit)
    scores += _NEIGHBOUR * _best_neighbour(text, corpus)
    scores += _FIRST_PAGES * text.max() / np.sqrt(1 + corpus.place_of_page)

    named = np.array([[term in name for term in query.terms] for name in names])
    documents = _score_documents(counts > 0, named, weights, corpus)
    return np.where(
        counts.any(axis=1), scores / scores.max() + _DOCUMENT * documents[corpus.document_of_page], 0
    )


class _Hits:
    """Where the query's terms occur. A table has a row for each page, and a column for each term or pair."""

    def __init__(self, query: Query, corpus: Corpus) -> None:
        self._query, self._corpus = query, corpus
        self._column_of_term = np.full(max([corpus.terms.max(initial=0), *query.terms]) + 1, -1, np.int16)
        self._column_of_term[list(query.terms)] = range(len(query.terms))
        columns = self._column_of_term[corpus.terms]
        self._positions = np.flatnonzero(columns >= 0)
        self._columns = columns[self._positions].astype(np.int64)
        self._lines = corpus.line_of_word[self._positions].astype(np.int64)
        self._pages = corpus.page_of_line[self._lines].astype(np.int64)

    def counts(self) -> Integers:
        return self._count(self._pages, self._columns, len(self._query.terms))

    def pair_counts(self) -> Integers:
        """Terms that are neighbours in the query and close on the page, in either order."""
        pair_of = np.full((len(self._query.terms),) * 2, -1)
        for n, pair in enumerate(self._query.pairs):
            a, b = self._column_of_term[list(pair)]
            pair_of[a, b] = pair_of[b, a] = n
        pages, pairs = [], []
        for step in (1, 2):
            found = pair_of[self._columns[:-step], self._columns[step:]]
            close = (found >= 0) & (self._positions[step:] - self._positions[:-step] <= _PAIR_DISTANCE)
            close &= self._pages[step:] == self._pages[:-step]
            pages.append(self._pages[step:][close])
            pairs.append(found[close])
        return self._count(np.concatenate(pages), np.concatenate(pairs), len(self._query.pairs))

    def lines(self) -> list[Floats]:
        """How fully the query covers the best line that has each term, as it covers a heading or a row label.

        One table for all lines, one for lines with several terms, and one for the top of the page.
        """
        corpus, width = self._corpus, len(self._query.terms)
        is_word = np.array([term not in self._query.numbers for term in self._query.terms])
        cells = np.sort((self._lines * width + self._columns)[is_word[self._columns]])
        lines, columns = np.divmod(cells[np.diff(cells, prepend=-1) > 0], width)
        matched = np.bincount(lines)[lines]
        cover = (matched / np.maximum(corpus.line_size[lines], matched)) ** 1.5
        cells = corpus.page_of_line[lines].astype(np.int64) * width + columns
        tables: list[Floats] = []
        for chosen in (matched > 0, matched > 1, corpus.is_heading[lines]):
            table = np.zeros(len(corpus.page_size) * width)
            np.maximum.at(table, cells[chosen], cover[chosen])
            tables.append(table.reshape(-1, width))
        return tables

    def _count(self, pages: Integers, columns: Integers, width: int) -> Integers:
        height = len(self._corpus.page_size)
        return np.bincount(pages * width + columns, minlength=height * width).reshape(height, width)


def _weigh(table: Floats, weights: Floats, presence: Flags | None = None) -> Floats:
    """Each row's sum, in which a column counts by its weight and by its inverse frequency."""
    frequency = (table if presence is None else presence).sum(axis=0)
    rarity = np.log(1 + (len(table) - frequency + 0.5) / (frequency + 0.5))
    sums: Floats = (table * (weights * rarity)).sum(axis=1)
    return sums


def _bm25(counts: Integers, weights: Floats, corpus: Corpus) -> Floats:
    length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * corpus.page_size / corpus.page_size.mean()
    return _weigh(counts * (_SATURATION + 1) / (counts + _SATURATION * length[:, None]), weights, counts > 0)


def _best_neighbour(scores: Floats, corpus: Corpus) -> Floats:
    """Sections and tables run over the page."""
    follows = corpus.place_of_page > 0
    return np.maximum(np.roll(scores, 1) * follows, np.roll(scores * follows, -1))


def _score_documents(present: Flags, named: Flags, weights: Floats, corpus: Corpus) -> Floats:
    """Up to 1. A term identifies a document if it is in its name, on its cover or on many of its pages."""
    starts = corpus.first_pages
    sizes = np.diff(starts, append=len(present))[:, None]
    spread = (
        _ON_EVERY_PAGE * np.add.reduceat(present, starts, dtype=np.int32)
        + _ON_COVER * sizes * present[starts]
    )
    scores = _weigh(np.maximum(named, spread / (sizes + _SHORT_DOCUMENT)), weights)
    # Weak signs stay weak: the scale is at least that of one word that names a single document.
    return scores / max(float(scores.max()), log(1 + len(named)))
