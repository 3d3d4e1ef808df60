"""Calculated cells as live formulas. An input that stands in no table is written into the formula."""

import ast
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from swissknife.errors import UsageError
from swissknife.report.ledger.entries import Calculation, Input
from swissknife.report.ledger.formula import evaluate, operands, parse
from swissknife.report.ledger.records import PageRef, Records
from swissknife.report.publish.document import Note
from swissknife.report.publish.workbook.values import Amount

_OPERATORS = {ast.Add: ("+", 1), ast.Sub: ("-", 1), ast.Mult: ("*", 2), ast.Div: ("/", 2), ast.Pow: ("^", 3)}
_SIGNED, _WHOLE = 0, 4  # how tightly a term binds. Excel reads -a^2 as (-a)^2, so signs get brackets
_DEEPEST = 2  # calculations within calculations that are written out


@dataclass(eq=False)
class Slot:
    """A cell of the workbook."""

    sheet: str
    row: int
    column: int
    words: str
    amount: Amount | None = None
    note: Note | None = None
    warning: str = ""
    formula: str = ""

    def address(self, seen_from: str = "") -> str:
        from xlsxwriter.utility import xl_rowcol_to_cell

        sheet = "" if seen_from == self.sheet else "'{}'!".format(self.sheet.replace("'", "''"))
        return f"{sheet}{xl_rowcol_to_cell(self.row, self.column)}"


class LiveFormulas:
    def __init__(self, slots: Sequence[Slot], records: Records) -> None:
        self._records = records
        # The cells that show a calculation's result, by its id, and those that show a page's figure.
        self._showing: dict[str | PageRef, list[Slot]] = defaultdict(list)
        for slot in slots:
            if (note := slot.note) and (amount := slot.amount):
                results = [entry.id for entry in note.calculations if _scale(entry.value, amount) > 0]
                cited = [id for id in results if id in [citation.source for citation in note.citations]]
                for key in cited[:1] or note.pages:
                    self._showing[key].append(slot)

    def fill(self) -> None:
        """In the ledger's order, so that no formula refers to a later one, or to itself."""
        for entry in self._records.entries.values():
            if isinstance(entry, Calculation):
                for slot in self._showing[entry.id]:
                    self._fill(slot, entry)

    def _fill(self, slot: Slot, entry: Calculation) -> None:
        """Rounded cells serve as inputs only where they give the result that the report prints."""
        assert slot.amount
        scale = _scale(entry.value, slot.amount)
        for may_round in (True, False):
            with suppress(UsageError):
                terms, value = self._terms(entry, slot, may_round, 0)
                if _scale(value, slot.amount) == scale:
                    slot.formula = _written(_scaled(parse(entry.formula), scale), terms)[0]
                    slot.amount = replace(slot.amount, value=value * scale)
                    return

    def _terms(
        self, entry: Calculation, at: Slot, may_round: bool, depth: int
    ) -> tuple[dict[str, tuple[str, int]], float]:
        """Each input as Excel writes it, and what the formula then comes to."""
        terms, values = {}, {}
        for given in entry.inputs:
            name, behind = given.name, self._records.entries.get(given.citation.source)
            if (slot := self._holder(given, at, may_round)) and slot.amount:
                scale = _scale(given.value, slot.amount)
                cell = _scaled(ast.Name("cell"), 1 / scale)
                terms[name] = _written(cell, {"cell": (slot.address(at.sheet), _WHOLE)})
                values[name] = slot.amount.value / scale
            elif isinstance(behind, Calculation) and behind.value == given.value and depth < _DEEPEST:
                inner, values[name] = self._terms(behind, at, may_round, depth + 1)
                terms[name] = _written(parse(behind.formula), inner)
            else:
                terms[name], values[name] = _written(ast.Constant(given.value), {}), given.value
        return terms, evaluate(entry.formula, values)[0]

    def _holder(self, given: Input, at: Slot, may_round: bool) -> Slot | None:
        """The nearest cell that shows this figure, from the same page or calculation."""

        def holds(slot: Slot) -> bool:
            if not slot.amount or not (scale := _scale(given.value, slot.amount)):
                return False
            is_precise = may_round and abs(slot.amount.value) >= 100 * slot.amount.step
            return is_precise or math.isclose(given.value * scale, slot.amount.value)

        entry = self._records.entries.get(given.citation.source)
        pages = [page for c in self._records.follow([given.citation]) for page in self._records.pages(c)]
        keys: Sequence[str | PageRef] = [entry.id] if isinstance(entry, Calculation) else pages
        return min(
            (slot for key in keys for slot in self._showing[key] if holds(slot)),
            key=lambda slot: (slot.sheet != at.sheet, slot.row != at.row, slot.column != at.column),
            default=None,
        )


def _scale(value: float, shown: Amount) -> float:
    """What `value` is multiplied by to round to `shown`: a sign, a percentage or thousands. Else 0."""
    size = round(math.log10(abs(shown.value / value))) if value and shown.value else 0
    powers = [-2, 0] if "%" in shown.format else [0, 2, round(size / 3) * 3]
    scales = (sign * 10.0**power for sign in (1, -1) for power in powers)
    return next((scale for scale in scales if abs(value * scale - shown.value) <= shown.step * 0.5001), 0)


def _scaled(node: ast.expr, scale: float) -> ast.expr:
    match node:
        case ast.BinOp(left, ast.Mult(), ast.Constant(100)) if scale == 0.01:
            return left
    size = round(max(abs(scale), 1 / abs(scale)))
    if size != 1:
        node = ast.BinOp(node, ast.Mult() if abs(scale) > 1 else ast.Div(), ast.Constant(size))
    return node if scale > 0 else ast.UnaryOp(ast.USub(), node)


def _written(node: ast.expr, terms: Mapping[str, tuple[str, int]]) -> tuple[str, int]:
    """In Excel's syntax, with how tightly it binds."""

    def bound(operand: ast.expr, least: int) -> str:
        words, binding = _written(operand, terms)
        return words if binding >= least else f"({words})"

    match node:
        case ast.Name(name):
            return terms[name]
        case ast.Constant(int() | float() as value):
            return f"{value:.15G}", _SIGNED if value < 0 else _WHOLE
        case ast.UnaryOp(sign, operand):
            return "-" * isinstance(sign, ast.USub) + bound(operand, _WHOLE), _SIGNED
        case ast.BinOp(left, operator, right):
            symbol, binding = _OPERATORS[type(operator)]
            return bound(left, binding) + symbol + bound(right, binding + 1), binding
    assert isinstance(node, ast.Call)
    name, arguments = ast.unparse(node.func), [bound(operand, _SIGNED) for operand in operands(node)]
    if len(arguments) == 1:
        name, arguments = "ln" if name == "log" else name, arguments + ["0"] * (name == "round")
    return f"{'AVERAGE' if name == 'mean' else name.upper()}({','.join(arguments)})", _WHOLE
