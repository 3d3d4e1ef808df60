"""How well each page fits a query, from its words alone."""

from collections.abc import Sequence

import numpy as np

from swissknife.library.search.corpus import Corpus, Flags, Floats, Integers
from swissknife.library.search.query import Query

_SATURATION, _LENGTH_EFFECT = 1.0, 0.75  # BM25's k1 and b
_PAIR_DISTANCE = 3  # in words, so that "statement of the income" still holds a pair
_TABLE_SHARE = 0.3  # a page with this share of numbers is all table
_OWN_NAME = 0.4  # a document's name says little about which of its pages is meant
_SHORT_DOCUMENT = 10

W = dict(
    pair=1.5,
    label=1.0,
    phrase=1.0,
    head=0.3,
    dhead=1.8,
    dline=0.9,
    dens=0.35,
    nb=0.12,
    early=0.12,
    doc=0.5,
    cover=0.4,
    old=0.3,
    own=0.4,
)


def score_pages(
    query: Query, corpus: Corpus, names: Sequence[frozenset[int]], vocabulary_size: int
) -> Floats:
    """About 1 for the best page, and 0 for a page with no word of the query. `names`: each document's terms."""
    hits = _Hits(query, corpus, vocabulary_size)
    counts = hits.counts()
    if not counts.any():
        return np.zeros(len(counts))
    named = np.array([[term in name for term in query.terms] for name in names])
    weights = np.array(list(query.terms.values())) * np.where(named, W["own"], 1)[corpus.document_of_page]
    labels, phrases, headings = ((_by_rarity(table) * weights).sum(axis=1) for table in hits.lines())
    text = (_bm25(counts, corpus) * weights).sum(axis=1)
    text += W["pair"] * (_bm25(hits.pair_counts(), corpus) * list(query.pairs.values())).sum(axis=1)
    scores = text + W["label"] * labels + W["phrase"] * phrases + W["head"] * headings
    scale = scores.max()

    # A question about a year usually wants a figure, and figures are in tables.
    if query.years:
        tabular = np.minimum(corpus.number_share / _TABLE_SHARE, 1)
        scores += tabular * (W["dhead"] * headings + W["dline"] * labels + W["dens"] * text.max())
    scores += W["nb"] * _best_neighbour(text, corpus) + W["early"] * text.max() / np.sqrt(
        1 + corpus.place_of_page
    )
    scores /= scores.max()
    scores += W["doc"] * _score_documents(query, corpus, counts > 0, named)[corpus.document_of_page]
    return np.where(counts.any(axis=1), scores, 0)


class _Hits:
    """Where the query's terms occur. Each table has a row for each page and a column for each term or pair."""

    def __init__(self, query: Query, corpus: Corpus, vocabulary_size: int) -> None:
        self._query, self._corpus = query, corpus
        self._column_of_term = np.full(vocabulary_size, -1, np.int16)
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
        tables = []
        for chosen in (matched > 0, matched > 1, corpus.is_heading[lines]):
            table = np.zeros(len(corpus.page_size) * width)
            np.maximum.at(table, cells[chosen], cover[chosen])
            tables.append(table.reshape(-1, width))
        return tables

    def _count(self, pages: Integers, columns: Integers, width: int) -> Integers:
        height = len(self._corpus.page_size)
        return np.bincount(pages * width + columns, minlength=height * width).reshape(height, width)


def _by_rarity(table: Floats, presence: Flags | None = None) -> Floats:
    """Each column times its inverse frequency among the rows."""
    frequency = (table if presence is None else presence).sum(axis=0)
    rarity: Floats = np.log(1 + (len(table) - frequency + 0.5) / (frequency + 0.5))
    return table * rarity


def _bm25(counts: Integers, corpus: Corpus) -> Floats:
    length = 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * corpus.page_size / corpus.page_size.mean()
    return _by_rarity(counts * (_SATURATION + 1) / (counts + _SATURATION * length[:, None]), counts > 0)


def _best_neighbour(scores: Floats, corpus: Corpus) -> Floats:
    """Sections and tables run over the page."""
    follows = corpus.place_of_page > 0
    return np.maximum(np.roll(scores, 1) * follows, np.roll(scores * follows, -1))


def _score_documents(query: Query, corpus: Corpus, present: Flags, named: Flags) -> Floats:
    """Up to 1. A term identifies a document if it is in its name, on its cover or on many of its pages."""
    starts = np.flatnonzero(corpus.place_of_page == 0)
    sizes = np.diff(starts, append=len(present))[:, None]
    spread = np.add.reduceat(present, starts, dtype=np.int32) + W["cover"] * sizes * present[starts]
    # A few pages are too little to tell what a document is about from what it mentions.
    identifies = np.maximum(named, W.get("sp", 0.6) * spread / (sizes + _SHORT_DOCUMENT))
    # A report covers the years before its own, so the latest year named picks the report.
    weights = [weight * (W["old"] if term in query.years[:-1] else 1) for term, weight in query.terms.items()]
    scores: Floats = (_by_rarity(identifies) * weights).sum(axis=1)
    return scores / max(scores.max(), np.log(1 + len(named)))
