"""Confirming that the words which a model points to are on the page."""

import re
from collections.abc import Sequence

from swissknife.report.check import Cited
from swissknife.report.check.spans import read

_WORD = re.compile(r"[^\W_]+")
_OMISSION = re.compile(r"\.{3,}|…|\n")
_SHORTEST_BYTES = 8  # less is on any page, unless it is a figure
_LONGEST = 1000


def on_page(quotes: Sequence[str], cited: Cited) -> str:
    """The page's own text for those of the quotes that it has, or "". Case and punctuation may differ."""
    parts = (part for quote in quotes for part in _OMISSION.split(quote[:_LONGEST]))
    return " … ".join(dict.fromkeys(filter(None, (_passage(part, cited) for part in parts))))


def _passage(quote: str, cited: Cited) -> str:
    words = _WORD.findall(quote)
    if len("".join(words).encode()) < _SHORTEST_BYTES and not re.search(r"\d", quote):
        return ""
    spans = read(cited).spans
    # A row is quoted whole, although a model may leave out the columns that do not matter.
    for row in (span for span in spans if span.cells):
        rest = iter(_WORD.findall(row.text.casefold()))
        if all(word.casefold() in rest for word in words):
            return row.text
    stretch = r"[\W_]*+".join(map(re.escape, words))
    pattern = rf"(?:(?<!\S)[-−($€£“\"]+)?(?<![0-9A-Za-z]){stretch}(?![0-9A-Za-z])[.)%”\"。]*"
    match = re.search(pattern, " ".join(span.text for span in spans), re.IGNORECASE)
    return " ".join(match[0].split()) if match else ""
