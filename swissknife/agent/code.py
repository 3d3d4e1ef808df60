"""Finding the code in a model's reply, and what the sandbox will not run in it."""

import re
from dataclasses import dataclass

IMPORTS = ("json", "re", "math", "datetime", "time", "textwrap", "statistics", "collections", "itertools")

_OPENING = re.compile(
    r"<code>\s*```\w*[ \t]*\n|<code>(?! ?\w* ?</code>)|```(?:python3?|py)[ \t]*\n|^```[ \t]*\n", re.M
)
# Scanned rather than parsed, since the code may be broken or newer than this Python's grammar.
_TOKEN = re.compile(
    r"""
      (?P<string>  (?P<triple>'{3}|"{3}) (?:\\.|(?!(?P=triple))[^\\])*+ (?P=triple)
                 | (?P<open>'{3}|"{3})
                 | '(?:\\.|[^\\'\n])*+' | "(?:\\.|[^\\"\n])*+" )
    | (?P<comment> \#(?:(?!</code>)[^\n])*+ )
    | (?P<closing> </code> | ``` | ^Observation: )
    """,
    re.S | re.M | re.X,
)
_IMPORT = re.compile(r"(?:^|[;:])[ \t]*(?:from\s+([\w.]+)\s+import\b|import\s+([^\n;]+))", re.M)
_BUILTIN = re.compile(r"(?<![\w.])(open|exec|eval|compile|input|__import__)\(")

_INSTEAD = {
    "Use search_web and fetch, if you have them.": "requests httpx urllib bs4 socket http aiohttp",
    "Use read_pages to read and write_report to write.": (
        "os sys io pathlib glob shutil subprocess fitz pymupdf pypdf PyPDF2 pdfplumber docx open"
    ),
    "Use lists, dicts, math and statistics.": "numpy pandas scipy decimal csv",
    "Use the plot tool.": "matplotlib seaborn plotly",
    "The tools are already defined: just call them.": "swissknife smolagents tools functions",
}


@dataclass(frozen=True)
class Block:
    reply: str  # up to the end of the code: anything after it is an invented observation
    code: str
    closed: bool


def find_code(reply: str) -> Block | None:
    """The first block. A closing tag inside a string, as in a report's text, does not end it."""
    opening = _OPENING.search(reply)
    if opening is None:
        return None
    end, closed = len(reply), False
    for token in _TOKEN.finditer(reply, opening.end()):
        if token["open"]:
            break
        if token["closing"]:
            end, closed = token.start(), True
            break
    code = _dedent(reply[opening.end() : end])
    return Block(f"{reply[: opening.start()]}<code>\n{code}\n</code>".strip(), code, closed)


def refusal(code: str) -> str | None:
    """Why the code may not run, and what to use instead."""
    bare = _TOKEN.sub('""', code)
    for single, several in _IMPORT.findall(bare):
        for name in re.findall(r"(?:^|,)\s*([\w.]+)", single or several):
            module = name.partition(".")[0]
            if module not in IMPORTS:
                return f"{module} cannot be imported. {_instead(module)}Only these can: {', '.join(IMPORTS)}."
    if builtin := _BUILTIN.search(bare):
        return (
            f"{builtin[1]}() is not available. {_instead(builtin[1]) or 'Write the code directly.'}".strip()
        )
    return None


def _instead(name: str) -> str:
    return next((f"{advice} " for advice, names in _INSTEAD.items() if name in names.split()), "")


def _dedent(code: str) -> str:
    """textwrap.dedent gives up when a string's lines are less indented than the code around it."""
    code = code.lstrip("\r\n").rstrip()
    margin = code[: len(code) - len(code.lstrip(" \t"))]
    return "\n".join(line.removeprefix(margin) for line in code.split("\n"))
