"""The title of a PDF or a scan."""

import re
from itertools import groupby
from statistics import median

from swissknife.documents.document import Document
from swissknife.documents.identity.front import Front, letters

_LONGEST = 250
_TOP_LINES = 12
_LABEL = re.compile(
    r"ex-\d|exhibit\b|appendix\b|page \d|(table of )?contents|execution (version|copy)"
    r"|(abstract|introduction|draft|(strictly |private (and|&) )?confidential|\W*\d*\W*)$|parties|recitals"
    r"|for (immediate )?release|(?-i:BY )|(release|version) \d|\d\d?(\.\d*)+ ",
    re.I,
)
_HOW_TO_CITE = re.compile(r"(?:recommended|suggested) citation[^“\"]{0,200}[“\"]([^”\"]+?)[.,]?[”\"]", re.I)
_KIND = re.compile(
    r"\b(agreement|contract|covenant|report|policy|plan|memorandum|guide|manual|handbook)"
    r"(\W*$| (and|of|on|for|not|regarding)\b)|(?-i: (REPORTS|ANNOUNCES|Reports|Announces) )",
    re.I,
)
_UNFINISHED = re.compile(r"(,|-|\b(and|of|on|for|the|regarding))$", re.I)
_EDGAR_LABEL = re.compile(r"EX-.*?\.(?:html?|txt) (?:(?:EX-|EXHIBIT )\S+ ?)?([A-Z][^a-z]{10,60})$")


def title_of(document: Document, front: Front) -> str:
    stated, headline = document.title, document.headline
    is_part = letters(stated) != letters(headline) and letters(stated) in letters(headline)
    is_word = " " not in stated and len(headline.split()) > 2
    is_same = letters(stated) == letters(headline) and not headline.isupper()
    candidates = [headline] if is_part or is_word or is_same else [stated, headline]
    candidates = [title for title in candidates if front.lines_after(title) is not None]
    candidates += [*_HOW_TO_CITE.findall(front.text), _scanned_heading(document), _named_kind(front.cover)]
    candidates += _EDGAR_LABEL.findall("".join(front.cover[:1]))
    usable = (title for title in candidates if len(title) <= _LONGEST and not _LABEL.match(title))
    return next((front.tidy(title) for title in usable if len(letters(title)) > 3), "")


def _scanned_heading(document: Document) -> str:
    """OCR gives no sizes of type, but large letters take more room each."""
    page = document.pages[0]
    blocks = (
        [b for b in page.faithful.blocks if b.box and len(b.text) > 3]
        if page.scanned and page.faithful
        else []
    )
    rooms = [(x1 - x0) * (y1 - y0) / len(b.text) for b in blocks if b.box for x0, y0, x1, y1 in [b.box]]
    if not rooms or max(rooms) < 2 * median(rooms):
        return ""
    runs = groupby(zip(blocks, rooms, strict=True), lambda pair: pair[1] > 0.6 * max(rooms))
    title = next("\n".join(block.text for block, _ in run) for is_large, run in runs if is_large)
    return title if len(title.split()) > 2 else ""


def _named_kind(cover: list[str]) -> str:
    """Where all the type is of one size, the heading that says what kind of document this is."""
    lines = ["" if _LABEL.match(line) else line.removeprefix("Re: ") for line in cover[:_TOP_LINES]]
    for number, line in enumerate(lines):
        if _KIND.search(line) and _is_heading(line):
            start, end = number, number + 1
            while start and _runs_on(lines[start - 1], lines[start]):
                start -= 1
            while end < len(lines) and _runs_on(lines[end - 1], lines[end]):
                end += 1
            if len((title := "\n".join(lines[start:end])).split()) > 1:
                return title
    return ""


def _runs_on(line: str, following: str) -> bool:
    is_company = re.search(r"\b(INC|LLC|CORP\w*|COMPANY|BANK)\W*$", line)
    in_capitals = line.isupper() and following.isupper() and not _KIND.search(line) and not is_company
    is_joined = in_capitals or _UNFINISHED.search(line) or re.match(r"(and|of|for)\b", following, re.I)
    return bool(is_joined) and _is_heading(line) and _is_heading(following)


def _is_heading(line: str) -> bool:
    is_sentence = line.endswith(".") or re.search(r"\bthis ", line, re.I)
    return (
        bool(line)
        and not is_sentence
        and not any(word[0].islower() for word in line.split() if len(word) > 4)
    )
