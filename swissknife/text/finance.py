"""Everything that search and the check know about accounts."""

import re
from typing import NamedTuple

# Names for one thing. A short form is one folded word: R&D is "rd".
SYNONYMS: tuple[tuple[str, ...], ...] = (
    ("capex", "capital expenditure"),
    ("ceo", "chief executive officer"),
    ("cfo", "chief financial officer"),
    ("cogs", "cost of goods sold", "cost of sales"),
    ("ebit", "earnings before interest and taxes"),
    ("ebitda", "earnings before interest, taxes, depreciation and amortization"),
    ("eps", "earnings per share"),
    ("fcf", "free cash flow"),
    ("fx", "foreign exchange"),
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

# A question that names a year usually wants a figure, so search favours pages of numbers, and their labels.
TABLE_SHARE = 0.3  # a page with this share of numbers is all table
TABLE_WEIGHT, TABLE_LABEL_WEIGHT, TABLE_HEADING_WEIGHT = 0.3, 1.0, 1.5

FISCAL_YEAR = re.compile(r"(?<![A-Za-z])(?:FY|CY|GJ) ?'?\Z")  # before two digits
PER_SHARE = re.compile(r"per (?:\w+ ){0,2}share(?! data| amount|\))|\bEPS\b", re.IGNORECASE)
OWN_NAME = re.compile(r"\b(?:[Ww]e|[Oo]ur|[Tt]he Company)\b")  # accounts rarely name their subject
LOSS = re.compile(r"\b(?:loss|lost|minus|perte)|deficit|negati|outflow|verlust|pérdida|亏损|负|損失", re.I)
PROFIT = re.compile(
    r"\b(?:earn|gain|positiv)|profit|income|surplus|gewinn|beneficio|bénéfice|利润|盈利", re.I
)
# Printed with a sign in accounts, and spoken of without one.
OUTGOING = re.compile(
    r"tax|expen[sd]|cost|charge|pa(?:id|yment)|purchas|spen[dt]|capex|dividend|\bused\b|\bless\b",
    re.IGNORECASE,
)
LABEL_COMMA = r",\s+(?:plant|general)\b"  # a comma that ends no clause
# Words of a row's label that a writer may leave out.
QUALIFIERS = "total net other less consolidated company overall average mean amount year fy fiscal"

# What writers say, and the words that the row has.
_ROW_WORDS = {
    r"cap(?:ex|ital (?:expenditures?|spending))": "capital expenditures purchases property plant equipment",
    r"pp&?e": "property plant equipment",
    r"r&d": "research development",
    r"sg&a": "selling general administrative",
    r"d&a": "depreciation amortization",
    r"eps": "earnings share",
    r"cogs": "cost revenue",
    r"net (?:earnings|profit)": "net income",
    r"net loss": "net income loss",
    r"sales|turnover|top line": "revenue",
    r"lost": "loss",
}
_SHORT_FORM = re.compile("|".join(rf"\b({short})\b" for short in _ROW_WORDS), re.IGNORECASE)
_COMMON_WORDS = _ROW_WORDS | {
    r"(?:net )?(?:sales|revenues?)|top[ -]line": "revenue",
    r"bottom[ -]line": "net income",
    r"earnings|earned|profits?": "income",
    r"eps": "income share",
    r"pre-?tax": "income taxes",
    r"buy-?backs?|bought back|buying back": "repurchase",
    r"shares(?= re)|stock": "share",
    r"(?:share|stock)holders": "shareholders",
    r"workforce|headcount|staff|workers|associates": "employees",
    r"cash flows?|cash (?:provided|used)(?: by)?(?:[ /]*\((?:used|provided)(?: in| by)?\))?": "cash",
    r"borrowings": "debt",
    r"spen(?:t|ding|d)": "expense",
    r"u\.s|(?-i:US)|united states": "usa",
    r"paid": "payment",
    r"repaid": "repayment",
}
_COMMON_WORD = re.compile(rf"\b(?:{'|'.join(f'({words})' for words in _COMMON_WORDS)})\b", re.IGNORECASE)
_ACCOUNTING_TERM = re.compile(
    r"financial (?:statements|position)|cash flows?|earnings|liabilities|assets|income tax|amortization"
    r"|depreciation|results of operations|net income|note \d|segment|impairment|accrued|expense|revenue"
    r"|(?:income|loss) from operations|operating (?:income|loss|profit)|per share|inventories|receivable"
)


def in_row_words(text: str) -> str:
    """The text with "capex" as "purchases of property...", for comparing it with a table's labels."""
    return _SHORT_FORM.sub(lambda match: list(_ROW_WORDS.values())[(match.lastindex or 1) - 1], text)


def in_common_words(text: str) -> str:
    """The text with one name for each thing, for finding what a writer means among all of a source's rows."""
    return _COMMON_WORD.sub(lambda match: list(_COMMON_WORDS.values())[(match.lastindex or 1) - 1], text)


def is_accounts(text: str) -> bool:
    """Such a page may leave its unit to one many pages before."""
    return len(set(_ACCOUNTING_TERM.findall(text.lower()))) >= 3


class Statement(NamedTuple):
    """Patterns for a question, then for a page's lines with nothing left but their small letters."""

    name: str
    items: str  # its rows, and the ratios that need them
    title: str
    opening: str
    closing: str


_TITLE = r"^\w{{0,50}}?(?:{})(?:unaudited|continued|(?:dollars|amounts)?in\w+)?$"
_ON_BOTH = r"|turnover|days (?:payable|sales|inventory)|return on|\bro[aei]c?\b|capital.intens"
STATEMENT_FOOT = r"accompanyingnotes|integralpart|(?:see|referto)(?:the)?notes"  # a discussion has none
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
