"""A run's calculations, queries, chart readings and plots, each with an id that can be cited."""

import json
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any, TypeVar

from pydantic import TypeAdapter

from swissknife.errors import UsageError
from swissknife.folders import RunFolder
from swissknife.library.sql import select
from swissknife.report.check import Given, check_against, holds, numbers_in, quote_for
from swissknife.report.draft.citations import Citation, parse_citations
from swissknife.report.ledger.entries import (
    Calculation,
    ChartReading,
    Entry,
    Estimate,
    Input,
    Plot,
    Query,
    format_number,
)
from swissknife.report.ledger.formula import evaluate
from swissknife.report.ledger.hints import list_ids, where
from swissknife.report.ledger.queries import as_entry, refuse_made_up_numbers
from swissknife.report.ledger.records import Records, plot_rows, values_of

if TYPE_CHECKING:
    from swissknife.documents.charts import Series
    from swissknife.library.library import Library
    from swissknife.library.source import Figure

FILE = "ledger.json"
FORMAT = 1
MAX_SERIES = 8
MAX_CATEGORIES = 60

E = TypeVar("E", Calculation, ChartReading, Estimate, Plot, Query)


class Ledger:
    def __init__(self, library: "Library") -> None:
        self._library = library
        self._entries: dict[str, Entry] = {}
        self._lock = Lock()

    @property
    def entries(self) -> dict[str, Entry]:
        with self._lock:
            return dict(self._entries)

    def calculate(
        self, formula: str, inputs: Mapping[str, tuple[float, str]], label: str = ""
    ) -> Calculation:
        """Work out a formula. Each input is a value and its citation, and must be where it is said to be."""
        if not isinstance(inputs, Mapping) or not all(
            isinstance(pair, tuple | list) and len(pair) == 2 for pair in inputs.values()
        ):
            raise UsageError(
                'Give each input as a value and its citation: {"sales": (1577, "report, p. 5")}.'
            )
        values = {name: _number(value, f"The input {name}") for name, (value, _) in inputs.items()}
        value, used = evaluate(str(formula), values)
        records = Records(self._library, self.entries)
        checked, faults = [], []
        for name in used:
            try:
                checked.append(_check_input(records, name, values[name], inputs[name][1], label))
            except UsageError as fault:
                faults.append(str(fault))
        if faults:
            raise UsageError("\n".join(faults))
        # The label is the model's own wording, so a number in it must not become evidence.
        label = "" if numbers_in(str(label)) else " ".join(str(label).split())
        return self._add("calc", Calculation("", value, " ".join(formula.split()), tuple(checked), label))

    def query(self, sql: str) -> Query:
        """Run one SELECT over the spreadsheets."""
        tables = self._library.tables()
        refuse_made_up_numbers(sql, tables)
        return self._add("query", as_entry(sql, select(sql, tables), tables))

    def record_chart(self, figure: "Figure", series: Sequence["Series"]) -> str:
        named: dict[str, list[tuple[str, float]]] = {}
        for index, one in enumerate(series, 1):
            name = f"{one.name} ({index})" if one.name in named else one.name
            named[name] = [(x if isinstance(x, str) else f"{x:.10g}", float(y)) for x, y in one.points]
        # Without the numbers inside the figure, or any tick on its axis would pass for a value.
        words = "\n\n".join([figure.caption, " ".join(re.sub(r"[\d.,]+", " ", figure.text).split())])
        printed = all(one.printed and all(one.printed) for one in series)
        if "%" not in words and any("%" in text for one in series for text in one.printed):
            words += " (%)"  # a picture has no text of its own to say so
        reading = ChartReading("", figure.source, figure.page, figure.label, words, named, printed)
        return self._add("chart", reading).id

    def record_estimate(self, source_id: str, page: int, figure_id: str | None, answer: str) -> str:
        return self._add("estimate", Estimate("", source_id, page, figure_id, answer)).id

    def plot(
        self,
        kind: str,
        title: str,
        series: Mapping[str, Mapping[str, float | None]],
        citations: Sequence[str],
        unit: str = "",
    ) -> str:
        """Record a chart of cited values. It is drawn when a report embeds it."""
        if kind not in ("bar", "line"):
            raise UsageError(f'There is no {kind!r} plot. Choose "bar" or "line".')
        records = Records(self._library, self.entries)
        written = citations if isinstance(citations, list | tuple) else [citations]
        cited = _read_citations(records, "; ".join(map(str, written)), "The plot")
        plot = Plot("", kind, " ".join(str(title).split()), _read_series(series), cited, str(unit or ""))
        if len(plot.series) > MAX_SERIES or len(plot.categories) > MAX_CATEGORIES:
            raise UsageError(
                f"A plot has at most {MAX_SERIES} series and {MAX_CATEGORIES} categories. Split it."
            )
        verdicts = [records.check(row, cited, f"{plot.title} ({plot.unit})")[0] for row in plot_rows(plot)]
        if absent := list(dict.fromkeys(text for verdict in verdicts for text in verdict.missing)):
            places = " ".join(where(records, fact, plot.title) for fact in numbers_in("; ".join(absent[:5])))
            raise UsageError(f"Not found in what the plot cites: {'; '.join(absent[:20])}. {places}")
        return self._add("plot", plot).id

    def save(self, folder: Path) -> None:
        with self._lock:
            entries = TypeAdapter(list[Entry]).dump_python(list(self._entries.values()))
            RunFolder(folder).write(FILE, json.dumps({"format": FORMAT, "entries": entries}, indent=1))

    def restore(self, folder: Path) -> None:
        path = RunFolder(folder).file(FILE)
        if not path.exists():
            return
        try:
            saved = json.loads(path.read_bytes())
            if saved["format"] != FORMAT:
                raise UsageError(
                    f"{path} is from another version of swissknife. Use that one, or start a new run."
                )
            entries = TypeAdapter(list[Entry]).validate_python(saved["entries"])
        except (OSError, ValueError, KeyError, TypeError):
            raise UsageError(f"{path} is damaged. Restore it from a copy, or start a new run.") from None
        with self._lock:
            self._entries = {entry.id: entry for entry in entries}

    def _add(self, prefix: str, entry: E) -> E:
        with self._lock:
            alike = [old for old in self._entries.values() if isinstance(old, type(entry))]
            same = next((old.id for old in alike if replace(old, id="") == entry), None)
            entry = replace(entry, id=same or f"{prefix}-{len(alike) + 1}")
            self._entries[entry.id] = entry
            return entry


def _number(value: Any, what: str) -> float:
    try:
        if not isinstance(value, bool) and math.isfinite(float(value)):
            return float(value)
    except (TypeError, ValueError, OverflowError):
        pass
    raise UsageError(f"{what} must be a plain number, such as 1577 or -0.6.")


def _read_series(series: Any) -> dict[str, dict[str, float | None]]:
    if not (
        isinstance(series, Mapping) and series and all(isinstance(v, Mapping) and v for v in series.values())
    ):
        raise UsageError(
            'Give the series by name, then by category: {"Sales": {"2021": 62.3, "2022": 66.6}}.'
        )
    return {
        str(name): {
            str(x): None if y is None else _number(y, f"The value of {name} for {x}")
            for x, y in values.items()
        }
        for name, values in series.items()
    }


def _read_citations(records: Records, written: object, what: str) -> tuple[Citation, ...]:
    citations = parse_citations(re.sub(r"[\[\]]", " ", str(written))[:2000], records.ids)
    if not citations:
        raise UsageError(f'{what} needs a citation such as "report, p. 5" or "calc-1". {list_ids(records)}')
    if problem := next(filter(None, map(records.problem, citations)), ""):
        raise UsageError(f"{what}: {problem} {list_ids(records)}")
    return tuple(dict.fromkeys(citations))


def _check_input(records: Records, name: str, value: float, written: str, label: str) -> Input:
    citations = _read_citations(records, written, f"The input {name}")
    shown = format_number(value)
    words = f"{name.replace('_', ' ')} {label}"
    for citation in citations:
        entry = records.entries.get(citation.source)
        if entry and values_of(entry) and not check_against(shown, [""], known=values_of(entry))[0].missing:
            return Input(name, value, citation, "")
        for evidence in records.evidence([citation]):
            if holds(evidence.content, value):
                if not evidence.page:
                    return Input(name, value, citation, "")
                quote = quote_for(Given(name, value, evidence.content), label)
                return Input(name, value, Citation(evidence.page.source, (evidence.page.number,)), quote)
    cited = "; ".join(map(str, citations))
    raise UsageError(
        f"The input {name} = {shown} is not in {cited}. {where(records, value, words, citations)}"
    )
