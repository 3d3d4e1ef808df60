"""Which part of a page to show."""

import re
from collections import Counter
from itertools import chain, pairwise
from math import log

from swissknife.library.search.corpus import Vocabulary
from swissknife.library.search.passages import Excerpt
from swissknife.library.search.query import Query
from swissknife.text.words import STOP_WORDS, words

Match = int | tuple[int, int]  # a term, or a pair of terms

_IN_HEADER = 0.9  # the passage that has the heading itself wins a tie with those that only repeat it


def best_excerpts(
    cuts: list[list[Excerpt]], query: Query, captions: list[re.Pattern[str]], vocabulary: Vocabulary
) -> list[list[Excerpt]]:
    """Of each page's excerpts those that match, the best first, or else the one that it starts with."""
    weights: dict[Match, float] = dict(chain(query.terms.items(), query.pairs.items()))

    def matches(text: str) -> Counter[Match]:
        written = words(text)
        terms = vocabulary.find(written)
        content = [
            term
            for word, term in zip(written, terms, strict=True)
            if term is not None and (word not in STOP_WORDS or term in weights)
        ]
        pairs = ((min(pair), max(pair)) for pair in pairwise(content))
        return Counter(match for match in chain(content, pairs) if match in weights)

    found = {excerpt: matches(excerpt.body) for excerpt in chain(*cuts)}
    frequency = Counter(chain(*found.values()))

    def score(excerpt: Excerpt) -> tuple[bool, float]:
        strengths = dict.fromkeys(matches(excerpt.header), _IN_HEADER)
        strengths |= {match: 1.3 - 0.3 / count for match, count in found[excerpt].items()}
        return any(caption.search(excerpt.body) for caption in captions), sum(
            strength * weights[match] * log(1 + len(found) / (1 + frequency[match]))
            for match, strength in strengths.items()
        )

    ranked = [sorted(excerpts, key=score, reverse=True) for excerpts in cuts]
    return [[each for n, each in enumerate(excerpts) if n == 0 or found[each]] for excerpts in ranked]
