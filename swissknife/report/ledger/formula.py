"""Arithmetic on named inputs, with no way to run code, to hang, or to slip in a number from nowhere."""

import ast
import math
import operator
import statistics
from collections.abc import Callable, Mapping
from typing import Any

from swissknife.errors import UsageError

MAX_LENGTH = 300
_MAX_CONSTANTS = 6
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "\n": " "})
_OPERATORS: dict[type[ast.AST], Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
    "round": lambda value, digits=0: round(value, int(digits)),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: math.fsum(values),
    "mean": lambda *values: statistics.fmean(values),
    "median": lambda *values: statistics.median(values),
}
# Counts, calendars, clocks and changes of scale.
FACTORS = (
    *range(1, 13),
    24,
    30,
    52,
    60,
    360,
    365,
    365.25,
    366,
    1024,
    3600,
    8760,
    *(10**n for n in range(2, 16)),
)
_TERMS = (0, 1, 100)
_EXPONENTS = range(1, 101)


def evaluate(formula: str, values: Mapping[str, float]) -> tuple[float, list[str]]:
    """The formula's value, and the inputs that it uses."""
    tree = parse(formula)
    used = _inputs(tree)
    if unknown := [name for name in used if name not in values]:
        raise UsageError(f"The formula uses {unknown[0]}, which is not in inputs. Add it, with its citation.")
    try:
        result = _value(tree, values)
        _check_constants(tree)
        if not math.isfinite(result):
            raise OverflowError("the result is too large")
    except (ArithmeticError, ValueError, TypeError) as error:
        raise UsageError(
            f"{formula} cannot be calculated: {error}. Check the formula and its inputs."
        ) from None
    if not any(_matters(tree, values, name, result) for name in used):
        raise UsageError(
            f"The value of {formula} does not depend on any input. Calculate from cited numbers."
        )
    return result, used


def parse(formula: str) -> ast.expr:
    if len(formula) > MAX_LENGTH:
        raise UsageError(f"A formula has at most {MAX_LENGTH} characters. Calculate it in steps.")
    if "#" in formula:
        raise UsageError("A formula holds no comments. Describe it in label.")
    try:
        return ast.parse(formula.translate(_SPELLINGS).strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        raise UsageError(
            f'{formula!r} is not a formula. Write one such as "profit / revenue * 100".'
        ) from None


def operands(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.Name() | ast.Constant(value=int() | float()):
            return []
        case ast.BinOp() if type(node.op) in _OPERATORS:
            return [node.left, node.right]
        case ast.UnaryOp() if type(node.op) in _OPERATORS:
            return [node.operand]
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            listed = len(arguments) == 1 and isinstance(arguments[0], ast.List | ast.Tuple)
            return list(getattr(arguments[0], "elts", []) if listed else arguments)
    raise UsageError(
        f"A formula cannot hold {ast.unparse(node)}. Use input names, + - * / ** and {', '.join(_FUNCTIONS)}."
    )


def _inputs(node: ast.expr) -> list[str]:
    if isinstance(node, ast.Name):
        return [node.id]
    return list(dict.fromkeys([name for operand in operands(node) for name in _inputs(operand)]))


def _value(node: Any, values: Mapping[str, float]) -> float:
    if isinstance(node, ast.Name):
        return values[node.id]
    if isinstance(node, ast.Constant):
        return float(ast.literal_eval(node))
    function = (
        _FUNCTIONS[getattr(node.func, "id", "")] if isinstance(node, ast.Call) else _OPERATORS[type(node.op)]
    )
    return float(function(*[_value(operand, values) for operand in operands(node)]))


def _check_constants(tree: ast.expr) -> None:
    constants = _constants(tree)
    for parent, constant in constants:
        if not _is_conventional(parent, constant):
            raise UsageError(
                f"{ast.unparse(constant)} in the formula has no source. Pass it in inputs, with a citation. "
                "Only small counts and factors such as 12, 100, 365 or 1000 need none."
            )
    if len(constants) > _MAX_CONSTANTS + 2 * len(_inputs(tree)):
        raise UsageError(
            "The formula holds too many bare numbers. Pass them in inputs, with their citations."
        )


def _constants(node: ast.expr) -> list[tuple[ast.expr, ast.expr]]:
    """Each largest part that holds no input, with its parent. "7 * 100 + 3" is judged as 703."""
    return [
        pair
        for operand in operands(node)
        for pair in (_constants(operand) if _inputs(operand) else [(node, operand)])
    ]


def _is_conventional(parent: ast.expr, constant: ast.expr) -> bool:
    size = abs(_value(constant, {}))
    match parent:
        case ast.BinOp(op=ast.Pow()) if constant is parent.right:
            allowed: tuple[float, ...] = tuple(_EXPONENTS)
        case ast.BinOp(op=ast.Mult() | ast.Div() | ast.Pow()):
            allowed = FACTORS
        case ast.Call(func=ast.Name(id="round" | "log")):
            allowed = (0, *FACTORS)
        case _:
            return size in _TERMS
    return any(math.isclose(size, factor) or math.isclose(size * factor, 1) for factor in allowed)


def _matters(tree: ast.expr, values: Mapping[str, float], name: str, result: float) -> bool:
    try:
        return not math.isclose(_value(tree, {**values, name: values[name] * 70 + 13}), result, abs_tol=1e-12)
    except (ArithmeticError, ValueError):
        return True
