"""What a ledger records: numbers that are on no page, with where they came from."""

from dataclasses import dataclass

from swissknife.report.draft.citations import Citation
from swissknife.report.ledger.timeline import timeline


@dataclass(frozen=True)
class Input:
    name: str
    value: float
    citation: Citation
    quote: str


@dataclass(frozen=True)
class Calculation:
    id: str
    value: float
    formula: str
    inputs: tuple[Input, ...]
    label: str


@dataclass(frozen=True)
class ChartReading:
    """Values that a chart prints, or that were measured from its drawing."""

    id: str
    source: str
    page: int
    label: str
    words: str  # its caption and axis titles
    series: dict[str, list[tuple[str, float]]]
    printed: bool = False  # every one of them


@dataclass(frozen=True)
class Estimate:
    """What a vision model said of a figure or a page."""

    id: str
    source: str
    page: int
    figure: str | None
    answer: str


@dataclass(frozen=True)
class Plot:
    id: str
    kind: str
    title: str
    series: dict[str, dict[str, float | None]]  # None is a gap
    citations: tuple[Citation, ...]
    unit: str

    @property
    def categories(self) -> list[str]:
        return list(self.times or dict.fromkeys(x for values in self.series.values() for x in values))

    @property
    def times(self) -> dict[str, float]:
        return timeline(map(list, self.series.values()))


@dataclass(frozen=True)
class Covered:
    """The rows of one table that a query ran over."""

    source: str
    sheet: str
    rows: tuple[int, int]  # the first and the last, as the sheet numbers them
    count: int
    matched: int | None  # how many of them passed its conditions, where that is known


@dataclass(frozen=True)
class Query:
    id: str
    sql: str
    columns: list[str]
    rows: list[list[int | float | str | None]]
    words: str  # its tables' titles, the columns that it read, and what it compared them with
    covered: tuple[Covered, ...]
    doubts: tuple[str, ...]  # sentences on what it left out


Entry = Calculation | ChartReading | Estimate | Plot | Query


def format_number(value: float, digits: int = 12) -> str:
    """`digits` significant digits, but never an exponent and never a rounded whole part."""
    exponent = int(f"{value:e}".partition("e")[2])
    text = f"{value:,.{max(0, digits - 1 - exponent)}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text
