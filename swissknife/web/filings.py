"""Finding a company's filings at the SEC."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import quote

from swissknife.errors import UsageError
from swissknife.text.dates import fiscal_year
from swissknife.web.services import Services

_RESULTS = 8
_MOST_BATCHES = 20
_ANNUAL = ("10-K", "20-F", "40-F")
_LEGAL_WORDS = re.compile(
    r"/\w+/?$|\b(the|and|inc|incorporated|corp|corporation|co|company|com|plc|ltd|llc)\b"
)


@dataclass(frozen=True)
class Filing:
    company: str
    form: str
    period: str  # its last day; empty for a form that covers none
    filed: str
    url: str


@dataclass(frozen=True)
class _Company:
    cik: int
    ticker: str
    name: str


class Filings:
    def __init__(self, services: Services) -> None:
        self._services = services

    def search(self, company: str, form: str | None, year: int | None) -> list[Filing]:
        """The newest first. With no `form` they are annual reports, and `year` is the one reported on."""
        forms = [_form_key(name) for name in ([form] if form else _ANNUAL)]
        found: list[Filing] = []
        for batch in islice(self._batches(self._cik(company.strip()), year), _MOST_BATCHES):
            found += [
                filing
                for filing in batch
                if _form_key(filing.form) in forms
                and year in (None, fiscal_year(filing.period or filing.filed))
            ]
            if found and (year is None or len(found) >= _RESULTS):
                break
        return sorted(found, key=lambda filing: filing.filed, reverse=True)[:_RESULTS]

    @cached_property
    def _companies(self) -> list[_Company]:
        return self._services.ask(
            "the SEC",
            f"{self._services.settings.sec_url}/files/company_tickers.json",
            lambda reply: [_Company(int(c["cik_str"]), c["ticker"], c["title"]) for c in reply.values()],
        )

    def _cik(self, asked: str) -> int:
        """A name comes before a ticker that is not in capitals: Ford is not FORD."""
        if asked.isdecimal():
            return int(asked)
        name = _name_key(asked)
        by_ticker = [c for c in self._companies if c.ticker == asked.upper().replace(".", "-")]
        by_name = [c for c in self._companies if _name_key(c.name).replace(" ", "") == name.replace(" ", "")]
        by_words = [c for c in self._companies if name and f" {name} " in f" {_name_key(c.name)} "]
        matches = by_ticker * asked.isupper() or by_name or by_words or by_ticker
        if len({company.cik for company in matches}) == 1:
            return matches[0].cik
        several = "; ".join(f"{company.name} ({company.ticker})" for company in matches[:_RESULTS])
        problem = f"could be: {several}" if matches else "is not among the SEC's listed companies"
        raise UsageError(f"{asked[:100]!r} {problem}. Give the ticker or the CIK number.")

    def _batches(self, cik: int, year: int | None) -> Iterator[list[Filing]]:
        """The recent filings, then the older ones that could be of `year`."""
        settings = self._services.settings

        def rows(columns: dict[str, Any], company: str) -> list[Filing]:
            names = ("form", "reportDate", "filingDate", "accessionNumber", "primaryDocument")
            folder = f"{settings.sec_url}/Archives/edgar/data/{cik}"
            return [
                Filing(
                    company, form, period, filed, f"{folder}/{quote(number.replace('-', ''))}/{quote(file)}"
                )
                for form, period, filed, number, file in zip(*(columns[name] for name in names), strict=True)
                if file
            ]

        def read(reply: dict[str, Any]) -> tuple[str, list[Filing], list[str]]:
            files = sorted(reply["filings"].get("files", ()), key=lambda file: file["filingTo"], reverse=True)
            wanted = (
                f for f in files if not year or int(f["filingFrom"][:4]) - 1 <= year <= int(f["filingTo"][:4])
            )
            return reply["name"], rows(reply["filings"]["recent"], reply["name"]), [f["name"] for f in wanted]

        home = f"{settings.sec_data_url}/submissions"
        company, recent, older = self._services.ask("the SEC", f"{home}/CIK{cik:010}.json", read)
        yield recent
        for name in older:
            yield self._services.ask("the SEC", f"{home}/{quote(name)}", lambda batch: rows(batch, company))


def _name_key(name: str) -> str:
    return " ".join(re.findall(r"\w+", _LEGAL_WORDS.sub(" ", re.sub("['’]", "", name.casefold()))))


def _form_key(form: str) -> str:
    return re.sub(r"FORM|[- ]", "", form.upper())
