"""A question as weighted terms and pairs of neighbouring terms. It has no syntax, so it cannot be wrong."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from string import ascii_lowercase

from swissknife.library.search.corpus import Vocabulary
from swissknife.library.search.pointers import PAGE_REFERENCE
from swissknife.library.search.synonyms import Synonyms
from swissknife.text.words import STOP_WORDS, content_words, stems, words

Phrase = tuple[list[str], float]

_MOST_TERMS = 150
_REWORDED = 0.8  # the weight of another way to write the same thing
_GUESSED = 0.5
_SHORTEST_TYPO = 6  # shorter words are too often one slip away from another real word
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_SHORT_NAME = re.compile(r"\b[A-Z][a-z]{1,2}\b")  # Roe is a person, not a return on equity
_LIGATURE = re.compile("ff[il]?|f[il]")


@dataclass(frozen=True)
class Query:
    terms: dict[int, float]
    pairs: dict[tuple[int, int], float]  # the lower term first
    numbers: set[int | None]  # the terms that are numbers
    names_year: bool

    @classmethod
    def parse(cls, text: str, vocabulary: Vocabulary, synonyms: Iterable[Synonyms]) -> "Query":
        text, page_references = PAGE_REFERENCE.subn(" ", text)
        written = _meaningful_words(text)
        if not written and not page_references:
            written = words(text)
        phrases = [(written, 1.0), *_respellings(written, vocabulary), *_other_names(text, written, synonyms)]
        terms: dict[int, float] = {}
        pairs: dict[tuple[int, int], float] = {}
        readings = ((found, weight) for phrase, weight in phrases for found in vocabulary.readings(phrase))
        for found, weight in readings:
            for term in found:
                if term is not None and len(terms) < _MOST_TERMS:
                    terms[term] = max(weight, terms.get(term, 0))
            for a, b in pairwise(found):
                if a in terms and b in terms and a != b:
                    pair = min(a, b), max(a, b)
                    pairs[pair] = max(weight, pairs.get(pair, 0))
        numbers = [word for phrase, _ in phrases for word in phrase if word.isdigit()]
        return cls(terms, pairs, set(vocabulary.find(numbers)), any(map(_YEAR.fullmatch, numbers)))


def _meaningful_words(text: str) -> list[str]:
    """Stop words go, unless they are written as names: US, WHO."""
    names = set() if text.isupper() else {name.lower() for name in re.findall(r"\b[A-Z]{2,}\b", text)}
    return [word for word in words(text) if word not in STOP_WORDS or word in names]


def _respellings(written: list[str], vocabulary: Vocabulary) -> Iterator[Phrase]:
    for a, b in pairwise(written):
        if a.isascii() and not (a + b).isdigit():
            yield [a + b], _REWORDED  # "cash flow" finds "cashflow", and "10-K" finds "10K"
    for word in dict.fromkeys(written):
        if len(parts := re.findall(r"\d+|\D+", word)) > 1:
            yield parts, _GUESSED
        if _SHORTEST_TYPO <= len(word) <= 20 and word.isascii() and word.isalpha():
            if _LIGATURE.search(word):
                yield [_LIGATURE.sub("f", word)], _REWORDED  # text layers that lose ligatures: "diference"
            if all(found == [None] for found in vocabulary.readings([word])):
                slips = _slips(word)
                known = [
                    slip for slip, hit in zip(slips, vocabulary.find(slips), strict=True) if hit is not None
                ]
                yield known[:1], _GUESSED


def _slips(word: str) -> list[str]:
    """The word with two letters swapped, one added or one dropped, the first letter apart."""
    halves = [(word[:n], word[n:]) for n in range(1, len(word))]
    return [
        *(left + right[1] + right[0] + right[2:] for left, right in halves[:-1]),
        *(left + letter + right for left, right in halves for letter in ascii_lowercase),
        *(left + right[1:] for left, right in halves),
    ]


def _other_names(text: str, written: list[str], synonyms: Iterable[Synonyms]) -> Iterator[Phrase]:
    stemmed = f" {' '.join(stems(written))} "
    short_forms = set(written) - set(words(" ".join(_SHORT_NAME.findall(text))))

    def is_used(name: list[str]) -> bool:
        return name[0] in short_forms if len(name) == 1 else f" {' '.join(stems(name))} " in stemmed

    for group in synonyms:
        names = [name for name in map(content_words, group) if name]
        if any(map(is_used, names)):
            yield from ((name, _REWORDED) for name in names)
