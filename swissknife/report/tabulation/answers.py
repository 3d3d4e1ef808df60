"""One source's answer to one question, and its check."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from swissknife.report.check import Cited, Verdict, facts, holds
from swissknife.report.draft.citations import MAX_PAGES, Citation
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.review.cases import Case, Judge
from swissknife.report.review.support import on_page
from swissknife.text.cutting import terms
from swissknife.text.folding import fold
from swissknife.text.numbers import Number, scan
from swissknife.text.table import Cell

Kind = Literal["number", "date", "list", "text", "passage"]
Gap = Literal["not stated", "could not be read", "budget ran out", "not asked", "no passage matches"]

UNCHECKED = Verdict("unchecked", "", "The run ended before it was checked.")
_AMOUNT = re.compile(r"[-−(]?[A-Z]{0,3}[^\w\s<>≤≥~]? ?[-−(]?\d[\d,.]*\D*")


@dataclass(frozen=True)
class Answer:
    source: str
    question: str
    kind: Kind | Gap = "not asked"
    items: tuple[str, ...] = ()  # one, unless it is a list
    quotes: tuple[tuple[int, str], ...] = ()  # each with its page
    verdict: Verdict | None = None
    looks: int = 0  # that a model has had
    search: str = ""  # words for a second look
    seen: tuple[int, ...] = ()  # the pages of the last look
    cause: str = ""  # why it was not asked, or could not be read

    @property
    def text(self) -> str:
        return "; ".join(self.items) or self.kind

    @property
    def value(self) -> float | str | list[str] | None:
        """A number in full, whatever scale its source prints; an ISO date; a list; or text."""
        if number := self._number:
            return number.magnitude * (-1 if number.minus or number.bracketed else 1)
        return list(self.items) if self.kind == "list" else self.text if self.items else None

    @property
    def unit(self) -> str:
        """Of a number, such as "$", "%" or "years"."""
        return number.unit or fold(self.text)[number.end :].strip() if (number := self._number) else ""

    @property
    def _number(self) -> Number | None:
        """A range or a bound, such as "over 300", stays text."""
        numbers = scan(fold(self.text)) if self.kind == "number" and _AMOUNT.fullmatch(self.text) else []
        return numbers[0] if len(numbers) == 1 else None

    @property
    def citation(self) -> Citation:
        return Citation(self.source, tuple(sorted({page for page, _ in self.quotes})))

    @property
    def page_quotes(self) -> tuple[tuple[PageRef, str], ...]:
        joined = {
            page: " … ".join(q for p, q in self.quotes if p == page) for page, quote in self.quotes if quote
        }
        return tuple((PageRef(self.source, page), quote) for page, quote in joined.items())

    @property
    def quote(self) -> str:
        return " … ".join(words for _, words in self.page_quotes)

    def as_data(self) -> dict[str, Any]:
        """For an agent or a program. `calculate` takes it as an input just as it is."""
        data: dict[str, Any] = {
            "source": self.source,
            "value": self.value,
            "unit": self.unit,
            "text": self.text,
        }
        if not self.items:
            return data | {"page": None, "quote": "", "cite": "", "status": self.kind, "reason": self.cause}
        verdict = self.verdict or UNCHECKED
        data |= {"page": self.quotes[0][0], "quote": self.quote, "cite": f"[@{self.citation}]"}
        return data | {
            "status": verdict.status,
            "reason": "" if verdict.status == "found" else verdict.reason,
        }


def checked(answers: Sequence[Answer], records: Records, judge: Judge | None) -> list[Answer]:
    """Each answer as a claim on its pages: the rules, its own quotes, and then the judge."""
    cases = [_case(answer, records) for answer in answers]
    cases = judge.read(cases) if judge else cases
    return [
        replace(answer, verdict=replace(case.verdict, quote=case.verdict.quote or answer.quote))
        for answer, case in zip(answers, cases, strict=True)
    ]


def located(
    quotes: Sequence[tuple[int, str]], records: Records, source: str, shown: Sequence[int]
) -> tuple[tuple[int, str], ...]:
    """Each quote that is on a page shown, in the page's own words. With none, just the likeliest page."""
    found = []
    for named, quote in quotes[:MAX_PAGES]:
        nearest = sorted(shown, key=lambda page: abs(page - named))
        held = ((page, on_page([quote], *_pages(records, Citation(source, (page,))))) for page in nearest)
        found.append(next((pair for pair in held if pair[1]), (nearest[0], "")))
    return tuple(dict.fromkeys(pair for pair in found if pair[1])) or (*found, (shown[0], ""))[:1]


def _pages(records: Records, citation: Citation) -> list[Cited]:
    return [Cited(evidence.content, evidence.identity) for evidence in records.evidence([citation])]


def _case(answer: Answer, records: Records) -> Case:
    cell = Cell(answer.text, 1, 1, answer.question, "", "", "", None)
    case = Case.by_rules(cell, _pages(records, answer.citation))
    quote, verdict = answer.quote, case.verdict
    words = answer.unit if isinstance(answer.value, float) else re.sub(r"\d", "", answer.text)
    if verdict.status == "missing":
        return case
    if not quote:
        verdict = Verdict("weak", "", "The model gave no quote for it that is on the page.")
    elif not has_figures(quote, answer.text):
        verdict = Verdict("weak", quote, "Its figure or date is not in the words quoted for it.")
    elif verdict.status == "found" and not terms(words) <= terms(quote):
        verdict = Verdict("weak", quote, "It is not worded as in its quote.", may_clear=True)
    return replace(case, verdict=verdict)


def has_figures(quote: str, text: str) -> bool:
    """A row is quoted without its table's scale and years, which the rules have read on the page."""
    return all(
        holds(quote, f.number.readings[0][0] if f.number else f) for f in facts(text) if f.kind != "year"
    )
