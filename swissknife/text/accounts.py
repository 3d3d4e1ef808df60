"""The primary financial statements: which a question needs, and how their pages are known."""

import re
from typing import NamedTuple


class Statement(NamedTuple):
    """Patterns for a question, then for a page's lines with nothing left but their small letters."""

    name: str
    items: str  # its rows, and the ratios that need them
    title: str
    opening: str
    closing: str


_TITLE = r"^\w{{0,50}}?(?:{})(?:unaudited|continued|(?:dollars|amounts)?in\w+)?$"
_ON_BOTH = r"|turnover|days (?:payable|sales|inventory)|return on|\bro[aei]c?\b|capital.intens"
FOOT = r"accompanyingnotes|integralpart|(?:see|referto)(?:the)?notes"  # a discussion of a statement lacks it
STATEMENTS = (
    Statement(
        r"income statement|statements? of (?:income|operations|earnings)|p&l|profit (?:and|or) loss",
        r"margin|gross profit|(?:of|total|net|in) (?:revenue|sales)|net (?:income|earnings|profit|loss)"
        r"|\bcogs|cost of goods|operating (?:income|profit)|\bebit|effective tax|interest cover" + _ON_BOTH,
        _TITLE.format(
            "statements?of(?:consolidated)?(?:income|operations|earnings|profitorloss)(?:loss|and\\w+)?"
            "|incomestatements?"
        ),
        "revenue|sales",
        "net(?:income|earnings|loss)|profitfor",
    ),
    Statement(
        r"balance sheet|financial position",
        r"\bpp[&n]?e\b|property, plant|(?:total|current|fixed) (?:assets|liabilities)|working capital"
        r"|accounts payable|(?:current|quick) ratio|debt.to.equity" + _ON_BOTH,
        _TITLE.format("balancesheets?|statements?offinancial(?:position|condition)"),
        "total(?:current)?assets",
        "total\\w*(?:liabilities|equity)",
    ),
    Statement(
        r"cash flow statement|statements? of cash flow",
        r"cash flow|\bfcf|capex|capital.(?:expenditure|spending|intens)|\bebitda\b|dividends paid",
        _TITLE.format("statements?of(?:consolidated)?cashflows?|cashflows?statements?"),
        "operatingactivities|cashfromoperations",
        "financing",
    ),
)


def statements_for(question: str) -> list[Statement]:
    """Those that it names, or else those that hold what it asks for."""
    named = [each for each in STATEMENTS if re.search(each.name, question, re.IGNORECASE)]
    return named or [each for each in STATEMENTS if re.search(each.items, question, re.IGNORECASE)]
