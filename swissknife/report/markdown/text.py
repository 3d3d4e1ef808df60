"""Plain text on its way into Markdown."""

import re

# Character class bodies: wide scripts and their punctuation, and scripts written from right to left.
RIGHT_TO_LEFT = "\u0590-\u08ff\ufb1d-\ufdcf\ufdf0-\ufdff\ufe70-\ufefc"

_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SPECIAL = re.compile(
    r"[\\`*_\[\]$|~^<]|&(?=#?\w+;)|:(?=//)|(?<=www)\.|!\Z|#(?=\s*\Z)"
    r"|\A[#>+=:-]",
    re.IGNORECASE,
)
_LIST_NUMBER = re.compile(r"\A(\d+)([.)])(?=\s|\Z)")


def printable(text: str) -> str:
    """The text without characters that XML forbids. Those that part words become spaces."""
    return _UNPRINTABLE.sub(lambda match: " " if match[0].isspace() else "", text)


def one_line(text: str) -> str:
    return printable(text).replace("\r", " ").replace("\n", " ")


def escape(text: str) -> str:
    """Any text as one line of Markdown that shows exactly that text."""
    return escape_fragment(" ".join(printable(text).split()))


def escape_fragment(text: str) -> str:
    """Like `escape`, for part of a line: the spaces at its ends stay."""
    stripped = text.lstrip()
    escaped = _LIST_NUMBER.sub(r"\1\\\2", _SPECIAL.sub(_escaped, stripped))
    return text[: len(text) - len(stripped)] + escaped


def _escaped(match: re.Match[str]) -> str:
    # A bare address can swallow a backslash, which would set the "<" after it free.
    if match[0] == "<":
        return "&lt;"
    # A backslash, a bracket and a space open a formula.
    if match[0] == "[" and not match.string[match.end() : match.end() + 1].strip():
        return "&#91;"
    return "\\" + match[0]
