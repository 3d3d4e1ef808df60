"""The index: score every page by its words, then let the model reorder the best few."""

import re
import threading
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from swissknife.events import Listener, ignore
from swissknife.library.search import pointers
from swissknife.library.search.choosing import best_excerpts
from swissknife.library.search.corpus import Corpus, Floats, Vocabulary
from swissknife.library.search.model import Reranker
from swissknife.library.search.passages import Excerpt, cut, lists_contents
from swissknife.library.search.query import Query
from swissknife.library.search.scoring import score_pages
from swissknife.library.search.synonyms import STANDARD, Synonyms, defined_in
from swissknife.library.source import Passage, Source
from swissknife.settings import Settings
from swissknife.text.words import content_words

_LONGEST_QUERY = 2000  # characters; the rest is ignored
_SHORTLIST = 20  # pages that are cut into passages and reordered
_CAPTION_SHORTLIST = 300
_LIKELY_DOCUMENTS = 3  # where a page number is looked up
_FURTHER_PAGE = 0.98
_CONTENTS_PAGE = 0.6  # it has every heading and none of the facts
_MEANING = 1.5  # the weight of the model's cosine, beside a keyword score of about 1 for the best page
_NAMED = 2.0  # what a page gains when the query names it, or names its figure
_RUN_ON = 0.5  # of that gain, for the page after a named part that starts near the foot of its own


@dataclass(frozen=True)
class _Document:
    source: Source
    pages: list[str]
    corpus: Corpus
    name: frozenset[int]
    synonyms: list[Synonyms]


@dataclass(frozen=True)
class _Scope:
    """The documents that one search covers."""

    documents: list[_Document]
    corpus: Corpus
    pages: list[Passage]  # whole pages, in the corpus's order
    synonyms: list[Synonyms]

    def excerpts(self, at: int) -> list[Excerpt]:
        source = self.documents[self.corpus.document_of_page[at]].source
        beside = self.pages[max(at - 1, 0) : at] + self.pages[at + 1 : at + 2]
        parts = [page.text for page in beside if page.source == source.id and source.kind == "text"]
        return cut(self.pages[at].text, source.kind == "text", "".join(parts))

    @classmethod
    def of(cls, documents: list[_Document]) -> "_Scope":
        return cls(
            documents,
            Corpus.join([each.corpus for each in documents]),
            [Passage(each.source.id, n, text) for each in documents for n, text in enumerate(each.pages, 1)],
            list(dict.fromkeys(chain(STANDARD, *(each.synonyms for each in documents)))),
        )


class Index:
    """Held in memory, and safe to use from several threads."""

    def __init__(self, settings: Settings, on_event: Listener = ignore) -> None:
        self._lock = threading.Lock()
        self._vocabulary = Vocabulary()
        self._documents: dict[str, _Document] = {}
        self._everything: _Scope | None = None
        self._reranker = Reranker(settings.cache, on_event) if settings.rerank else None

    def add(self, source: Source, pages: list[str]) -> None:
        """Make the pages searchable, in place of any that were added under the same id."""
        if not pages:
            return
        name = content_words(f"{source.id} {source.title} {source.author}")
        synonyms = defined_in(pages)
        with self._lock:
            corpus = Corpus.build(pages, source.outline, self._vocabulary)
            terms = frozenset(self._vocabulary.learn(name))
            self._documents[source.id] = _Document(source, list(pages), corpus, terms, synonyms)
            self._everything = None

    def warm_up(self) -> None:
        """Start loading the model in the background."""
        if self._reranker:
            self._reranker.warm_up()

    def search(self, query: str, k: int, source_id: str | None = None) -> list[Passage]:
        """The best passage of each of the best pages. A page gives more only when too few pages match."""
        scope = self._scope(source_id)
        if scope is None or k < 1:
            return []
        text = query[:_LONGEST_QUERY]
        parsed = Query.parse(text, self._vocabulary, scope.synonyms)
        captions = pointers.captions(text)
        scores = score_pages(parsed, scope.corpus, [each.name for each in scope.documents])
        scores = _share_among_documents(scores + _NAMED * _named(text, captions, scope, scores), scope.corpus)
        best = _best(scores, max(k, _SHORTLIST))
        cuts = [scope.excerpts(at) for at in best]
        if "contents" not in text.lower():
            texts = ["\n".join(excerpt.body for excerpt in page) for page in cuts]
            scores[best] *= [_CONTENTS_PAGE if lists_contents(page) else 1 for page in texts]
        excerpts = best_excerpts(cuts, parsed, captions, self._vocabulary)
        if self._reranker and len(best) > 1:
            leading = [choices[0].text if choices else "" for choices in excerpts[:_SHORTLIST]]
            meaning = self._reranker.similarities(text, leading)
            scores[best[:_SHORTLIST]] += _MEANING * (meaning - meaning.min())
        ranked = sorted(
            (turn, -scores[at], at, excerpt.widened, excerpt.text)
            for at, choices in zip(best, excerpts, strict=True)
            for turn, excerpt in enumerate(choices)
        )
        found: list[tuple[int, str]] = []
        for _, _, at, widened, passage in ranked:
            if not (widened and any(at == page and widened in shown for page, shown in found)):
                found.append((at, widened or passage))
        return [replace(scope.pages[at], text=passage) for at, passage in found[:k]]

    def _scope(self, source_id: str | None) -> _Scope | None:
        with self._lock:
            if source_id is not None:
                return _Scope.of([self._documents[source_id]]) if source_id in self._documents else None
            if self._everything is None and self._documents:
                self._everything = _Scope.of(list(self._documents.values()))
            return self._everything


def _best(scores: Floats, count: int) -> list[int]:
    return [at for at in np.argsort(-scores, kind="stable")[:count].tolist() if scores[at] > 0]


def _share_among_documents(scores: Floats, corpus: Corpus) -> Floats:
    """A document's further pages lose a little, so that an equally good document is not crowded out."""
    order = np.lexsort((-scores, corpus.document_of_page))
    shared = scores.copy()
    shared[order] *= _FURTHER_PAGE ** np.minimum(corpus.place_of_page, _SHORTLIST)
    return shared


def _named(query: str, captions: list[re.Pattern[str]], scope: _Scope, scores: Floats) -> Floats:
    """For each page that the query names, how well its document fits the query, up to 1."""
    named = np.zeros(len(scores))
    for at in _best(scores, _CAPTION_SHORTLIST):
        text = scope.pages[at].text
        for match in filter(None, (caption.search(text) for caption in captions)):
            named[at] = 1
            if match.start() > len(text) * 2 / 3 and scope.corpus.place_of_page[at + 1 : at + 2].any():
                named[at + 1] = max(named[at + 1], _RUN_ON)
    starts = scope.corpus.first_pages
    fit = np.maximum.reduceat(scores, starts) + 1e-9
    for n in _best(fit, _LIKELY_DOCUMENTS):
        named[[starts[n] + page - 1 for page in pointers.named_pages(query, scope.documents[n].pages)]] = 1
    share: Floats = (fit / fit.max())[scope.corpus.document_of_page]
    return named * share**4
