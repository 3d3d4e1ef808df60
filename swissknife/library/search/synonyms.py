"""Other names for one thing: short forms that a document defines, and a few that reports take for granted."""

import re
from collections.abc import Iterable

from swissknife.text.words import STOP_WORDS, words

Synonyms = tuple[str, ...]  # a short form is one folded word: R&D is "rd"

STANDARD: tuple[Synonyms, ...] = (
    ("capex", "capital expenditure"),
    ("ceo", "chief executive officer"),
    ("cfo", "chief financial officer"),
    ("cogs", "cost of goods sold", "cost of sales"),
    ("cpi", "consumer price index"),
    ("ebit", "earnings before interest and taxes"),
    ("ebitda", "earnings before interest, taxes, depreciation and amortization"),
    ("eps", "earnings per share"),
    ("eu", "European Union"),
    ("fcf", "free cash flow"),
    ("fx", "foreign exchange"),
    ("gdp", "gross domestic product"),
    ("ghg", "greenhouse gas"),
    ("ipo", "initial public offering"),
    ("ma", "mergers and acquisitions"),
    ("opex", "operating expenses"),
    ("ppe", "property, plant and equipment"),
    ("q1", "first quarter"),
    ("q2", "second quarter"),
    ("q3", "third quarter"),
    ("q4", "fourth quarter"),
    ("rd", "research and development"),
    ("roa", "return on assets"),
    ("roe", "return on equity"),
    ("roi", "return on investment"),
    ("sga", "selling, general and administrative"),
    ("uk", "United Kingdom"),
    ("vat", "value added tax"),
    # Accounting standards allow each of these titles.
    ("balance sheet", "statement of financial position"),
    (
        "pl",
        "profit and loss",
        "income statement",
        "statement of income",
        "statement of operations",
        "statement of earnings",
    ),
)

_IN_BRACKETS = re.compile(r"\([\"“]?([A-Z][a-z&]?[A-Z][A-Z&]{0,5})s?[\"”]?\)")
_LOOK_BACK = 100


def defined_in(pages: Iterable[str]) -> list[Synonyms]:
    """Each "Long Form (LF)" whose initials fit."""
    found: dict[str, str] = {}
    for page in pages:
        for match in _IN_BRACKETS.finditer(page):
            short = match[1].replace("&", "").lower()
            before = page[max(match.start() - _LOOK_BACK, 0) : match.start()]
            if short not in found and (long := _spelled_out(short, before)):
                found[short] = long
    return list(found.items())


def _spelled_out(short: str, before: str) -> str:
    written = words(before)
    for candidates in (written, [word for word in written if word not in STOP_WORDS]):
        long = candidates[-len(short) :]
        if "".join(word[0] for word in long) == short:
            return " ".join(long)
    return ""
