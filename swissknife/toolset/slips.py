"""Forgiving the slips that models make in a call, or saying the right call."""

import inspect
import re
from collections.abc import Callable
from difflib import get_close_matches
from functools import wraps
from typing import Any

from smolagents import Tool

from swissknife.errors import UsageError

_OTHER_NAMES = {
    "source": ("id", "doc", "doc_id", "document", "document_id", "file"),
    "query": ("q", "question", "text"),
    "k": ("n", "top_k", "limit", "max_results", "num_results"),
    "markdown": ("text", "content", "report", "draft"),
    "question": ("query", "prompt"),
    "formula": ("expression",),
}
# The sandbox hands a range over as its text.
_RANGE = re.compile(r"range\((\d+), (\d+)\)")
_PAGES = re.compile(r"(\d+)(?:\s*[-–]\s*(\d+))?")
_LONGEST_RANGE = 10_000

_FENCED = re.compile(
    r"(?P<before>[^#`]{0,300}?)(?P<fence>```+)(?:markdown|md|(?=\n# |\n[^`]*\[@))\n(?P<report>.*)\n(?P=fence)"
    r"(?P<after>[^#`]{0,300})",
    re.S,
)


def signature(tool: Tool) -> str:
    """Such as `read_pages(source, pages=None)`. smolagents' own prompt leaves defaults out."""
    shown = (p.replace(annotation=p.empty) for p in _parameters(tool))
    return f"{tool.name}({', '.join(map(str, shown))})"


def _mend_schema(schema: dict[str, Any]) -> None:
    """OpenAI refuses two things that smolagents writes: the type "any", and a list that lacks its `items`."""
    if schema.get("type") == "any":
        del schema["type"]
    kinds = schema.get("type", [])
    if "array" in kinds:  # "one or a list of them" has lost what the list holds
        schema.setdefault("items", {"type": "integer" if "integer" in kinds else "string"})
    for part in (schema.get("items"), schema.get("additionalProperties")):
        if isinstance(part, dict):
            _mend_schema(part)


def forgiving(tool: Tool) -> Tool:
    for schema in tool.inputs.values():
        if schema["type"] != "any":  # which smolagents mends itself, at the top
            _mend_schema(schema)
    forward: Callable[..., Any] = tool.forward
    parameters = inspect.Signature(_parameters(tool))

    @wraps(forward)
    def call(*args: Any, **kwargs: Any) -> Any:
        named = {_meant(name, list(parameters.parameters)): value for name, value in kwargs.items()}
        try:
            parameters.bind(*args, **named)
        except TypeError as error:
            raise UsageError(f"{error}. Call it as {signature(tool)}.") from None
        return forward(*args, **named)

    tool.forward = call  # type: ignore[method-assign]
    return tool


def texts(value: object) -> list[str]:
    """One string or several. A tool's own result stands for its id or address."""
    items = value if isinstance(value, list | tuple | set) else [] if value is None else [value]
    names = (i.get("id") or i.get("source") or i.get("url") if isinstance(i, dict) else i for i in items)
    return list(dict.fromkeys(str(name).strip() for name in names if name))


def text(value: object) -> str | None:
    names = texts(value)
    if len(names) > 1:
        raise UsageError("Give one source at a time.")
    return names[0] if names else None


def page_numbers(value: object) -> list[int]:
    """From 5, "5", "5-7", [5, 6] or range(5, 8)."""
    if isinstance(value, list | tuple | set):
        return list(dict.fromkeys(page for item in value for page in page_numbers(item)))
    if isinstance(value, dict):
        value = value.get("page")
    written = str(int(value) if isinstance(value, float) else value)
    if as_range := _RANGE.fullmatch(written):
        written = f"{as_range[1]}-{int(as_range[2]) - 1}"
    spans = [range(int(first), int(last or first) + 1) for first, last in _PAGES.findall(written)]
    if written.startswith("-") or not spans or not all(spans):
        raise UsageError(f"{written[:40]} is not a page number. Give pages such as [5, 6], counted from 1.")
    return [page for span in spans for page in span[:_LONGEST_RANGE]]


def _parameters(tool: Tool) -> list[inspect.Parameter]:
    return [p for p in inspect.signature(tool.forward).parameters.values() if p.name != "self"]


def _meant(name: str, names: list[str]) -> str:
    if name in names:
        return name
    synonyms = [known for known in names if name in _OTHER_NAMES.get(known, ())]
    return (synonyms or get_close_matches(name, names, 1, 0.6) or [name])[0]


def unwrapped(reply: str) -> str:
    """A report without the greeting and the code fence around it, inside which nothing would be checked."""
    reply = reply.strip()
    fenced = _FENCED.fullmatch(reply)
    if not fenced or "[@" in (around := fenced["before"] + fenced["after"]):
        return reply
    return fenced["report"] if "[@" in fenced["report"] or not around else reply
