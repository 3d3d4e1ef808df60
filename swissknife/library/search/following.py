"""Places that words alone rank badly: the statement behind a ratio, and a note that is pointed to."""

import re
from collections.abc import Sequence

from swissknife.library.search.passages import cut, may_hold_figures
from swissknife.text import finance
from swissknife.text.cutting import terms

_TOP = 400  # characters of a page, in which a statement's title stands
_LONGEST_SECTION = 3_600
_AMOUNTS = re.compile(r"\d[,.]\d+\W+\d+[,.]\d")  # side by side, which no list of contents has
_POINTER = re.compile(r"\b(Note|Section|Appendix|Annex|Schedule) (\d{1,3}|[A-Z])\b(?!\.\d)")


def statement_pages(statement: finance.Statement, pages: Sequence[str]) -> list[int]:
    """The first page, from 1, that has its title and its rows, and the next if it goes on there."""

    def has(pattern: str, text: str) -> bool:
        return bool(re.search(pattern, re.sub(r"[^a-z\n]", "", text.lower()), re.MULTILINE))

    found = []
    for number, page in enumerate(pages, 1):
        if has(statement.title, page[:_TOP]) and has(statement.opening, page) and _AMOUNTS.search(page):
            span = [number] if has(statement.closing, page) else [number, number + 1]
            last = "".join(pages[span[-1] - 1 : span[-1]])
            found += [(not has(finance.STATEMENT_FOOT, last), span)] * has(statement.closing, last)
    return min(found)[1] if found else []


def tables_of(page: str, is_markdown: bool) -> str:
    """The longest stretch of a page that is table."""
    return max((excerpt.widened or excerpt.text for excerpt in cut(page, is_markdown)), key=len, default="")


def section_pointed_to(passage: str, query: str, pages: Sequence[str]) -> list[tuple[int, str]]:
    """The start of a section that the passage names and whose title fits the query, page by page."""
    share = 1 if may_hold_figures(passage) else 0.5  # a table's rows point to notes that it has no need of
    for kind, label in dict.fromkeys(_POINTER.findall(passage)):
        heading = re.compile(rf"^[ #*]*(?i:{kind})\s+{label}\b[\s.:–—-]*([A-Z][^\n.]{{2,70}})$", re.MULTILINE)
        for number, page in enumerate(pages, 1):
            if not (match := heading.search(page)) or len(_headings(kind).findall(page)) > 5:
                continue
            title = terms(match[1])
            if len(title & terms(query)) >= share * len(title) > 0:
                return _section(number, [page[match.start() :], *pages[number : number + 1]], kind)
    return []


def _headings(kind: str) -> re.Pattern[str]:
    return re.compile(rf"\n[ #*]*(?i:{kind})\s+(?:\d+|[A-Z])\b[\s.:–—-]*[A-Z]")


def _section(first: int, texts: list[str], kind: str) -> list[tuple[int, str]]:
    room, pieces = _LONGEST_SECTION, []
    for number, text in enumerate(texts, first):
        own, *later = _headings(kind).split(text, maxsplit=1)
        pieces.append((number, own.strip() if len(own) <= room else own[:room].rpartition("\n")[0] + " …"))
        room -= len(own)
        if later or room <= 0:
            break
    return pieces
