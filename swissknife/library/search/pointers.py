"""Places that a query names outright: "page 12", "the last page", "Figure 3", "Table 2-1"."""

import re
from collections import Counter, defaultdict

_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SPELLED = {word: n for names in (_CARDINALS, _ORDINALS) for n, word in enumerate(names, 1)}
_PAGE = "(?:page|slide)"
_NEXT = rf"(?: ?[-–,] ?|,? (?:to|and) )(?:{_PAGE} )?"
_NUMBER = rf"(?:\d{{1,5}}|{'|'.join(_CARDINALS)})\b"
PAGE_REFERENCE = re.compile(
    rf"\b(?:{_PAGE}s?|pp?\.) ?[(#]?(?P<numbers>{_NUMBER}(?:{_NEXT}{_NUMBER})*)"
    rf"|\b(?P<ordinal>\d{{1,5}}(?=st|nd|rd|th)|{'|'.join(_ORDINALS)})(?:st|nd|rd|th)? (?:cover )?{_PAGE}\b"
    rf"|\b(?P<last>(?:last|final) {_PAGE}|back cover)\b"
    r"|\b(?P<cover>(?:cover|title|front) page|(?:on the|front) cover)\b",
    re.IGNORECASE | re.ASCII,
)
_RANGE = re.compile(rf"({_NUMBER})(?:(?: ?[-–] ?| to )(?:{_PAGE} )?({_NUMBER}))?")
_LONGEST_RANGE = 20
_LABEL = re.compile(
    r"\b(fig(?:ure)?|table|chart|exhibit|appendix|annex|algorithm|chapter|section|note|item|unit)\.? ?"
    r"((?:[a-z][.-]?)?\d{1,3}(?:[.-]\d{1,3}){0,3}(?!\d)|(?<= )(?-i:[A-Z]|[IVX]+)\b)",
    re.IGNORECASE | re.ASCII,
)
_EDGE = 120  # characters at the top and bottom of a page where its number may be printed
_EDGE_NUMBER = re.compile(r"(?<![\w.,])\d{1,4}(?![\w]|[.,]\d)")


def named_pages(query: str, pages: list[str]) -> set[int]:
    """The pages, from 1, that the query names, by their place in the file or by their printed number."""
    numbers: set[int] = set()
    ends: set[int] = set()
    for match in PAGE_REFERENCE.finditer(query.lower()):
        if match["last"] or match["cover"]:
            ends.add(len(pages) if match["last"] else 1)
        for first, last in _RANGE.findall(match["numbers"] or ""):
            numbers.update(range(_value(first), _value(last or first) + 1)[:_LONGEST_RANGE])
        if match["ordinal"]:
            numbers.add(_value(match["ordinal"]))
    named = numbers | ends | (_printed_as(numbers, pages) if numbers else set())
    return {page for page in named if 1 <= page <= len(pages)}


def _value(number: str) -> int:
    return _SPELLED.get(number) or int(number)


def _printed_as(numbers: set[int], pages: list[str]) -> set[int]:
    """The page that the numbers at the edges of it and of its neighbours count towards, three at least."""
    printed_on = defaultdict(set)
    for page, text in enumerate(map(str.strip, pages), 1):
        for printed in _EDGE_NUMBER.findall(f"{text[:_EDGE]} {text[-_EDGE:]}"):
            printed_on[int(printed)].add(page)
    found = set()
    for number in numbers:
        votes = Counter(
            (page - distance, step)
            for step in (1, 2)  # a sheet may hold a spread of two printed pages
            for distance in range(-3, 4)
            for page in sorted(printed_on[number + distance * step])
        )
        found |= {page for (page, _), count in votes.most_common(1) if count >= 3}
    return found


def captions(query: str) -> list[re.Pattern[str]]:
    """For each figure, table or numbered part that the query names, a pattern for the line that starts it."""
    patterns = []
    for kind, number in _LABEL.findall(query):
        name = "fig(?:ure)?" if kind.lower().startswith("fig") else kind
        digits = "[-–.]".join(re.split("[-.]", number))
        # "Figure 3 shows" is a mention that happens to start a line, and "Figure 3.1" is another figure.
        rest = r"(?![-–.]?\d|[,)]|(?-i: [a-z(]|[a-z]))"
        patterns.append(
            re.compile(rf"^[ #*_]{{0,9}}{name}\.?\s{{0,3}}{digits}{rest}", re.IGNORECASE | re.MULTILINE)
        )
    return patterns
