"""An .rtf with its text rewritten as the page shows it, since anydoc reads only the characters typed."""

import re
from dataclasses import dataclass, field, replace

from swissknife.documents import marks

_TOKEN = re.compile(r"\\([a-zA-Z]+)(-?\d+)? ?|\\'([0-9a-fA-F]{2})|\\.|[{}]|[^\\{}\r\n]+|[\r\n]+", re.DOTALL)
_FONT = re.compile(r"\\f(\d+)(?:\\[a-z]+-?\d* ?|\{\\\*[^{}]*\}|\s)*(Symbol|Wingdings(?: 2)?)\s*[;{]")
_CHECKBOX = re.compile(
    r"(?=\{\\field(?![a-z])((?:(?!\\field\b).){0,600}?FORMCHECKBOX.{0,600}?\\fldrslt))", re.S
)
_COLOURS = re.compile(r"\\colortbl([^}]*)")
_WHITE = r"\red255\green255\blue255"
_GROUNDS = {"intbl", "cbpat", "chcbpat", "highlight"}
_NOT_TEXT = {"fonttbl", "stylesheet", "listtable", "pict", "fldinst", "listtext", "pntext", "sp", "objdata"}
_ASIDES = {"annotation": "Comment", "shptxt": ""} | {
    f"{margin}{pages}": marks.MARGIN for margin in ("header", "footer") for pages in ("", "l", "r", "f")
}
_BREAKS = {"par", "cell", "row", "line", "tab", "sect"}
_SIGNS = {"emdash": "—", "endash": "–", "\\_": "-", "\\~": " "}


@dataclass(frozen=True)
class _State:
    look: marks.Look = field(default_factory=marks.Look)
    is_deleted: bool = False
    is_text: bool = True
    is_white: bool = False
    has_ground: bool = False
    fallback: int = 1  # how many characters follow a Unicode one, for old readers


def as_shown(content: bytes) -> bytes:
    rtf = _CHECKBOX.sub(_box, content.decode("latin-1"))
    fonts = {int(number): name for number, name in _FONT.findall(rtf)}
    colours = "".join(_COLOURS.findall(rtf)[:1]).split(";")
    whites = {number for number, colour in enumerate(colours) if _WHITE in colour}
    written: list[str] = []
    stack, aside_depth, at = [_State()], 0, 0
    while match := _TOKEN.match(rtf, at):
        token, word, at, state = match[0], match[1] or "", match.end(), stack[-1]
        number = int(match[2] or 1)
        text = _SIGNS.get(word or token, "" if token[0] in "\\{}\r\n" else token)
        if word in ("bin", "u"):
            skip = max(number, 0) if word == "bin" else 0
            end = re.compile(rf"(?:\s*\\'..|[^\\{{}}]){{0,{state.fallback}}}").match(rtf, at)
            end_at = at + skip if word == "bin" or not end else end.end()
            token, at, text = token + rtf[at:end_at], end_at, chr(number % 0x10000) * (word == "u")
        elif match[3]:
            text = chr(int(match[3], 16))
        if token == "{":
            stack.append(state)
        elif token == "}" and len(stack) > 1:
            if len(stack) == aside_depth:
                token, aside_depth = _escaped(marks.CLOSE) + "}", 0
            stack.pop()
        elif word in _ASIDES and not aside_depth:
            written[-1] = written[-1].removesuffix("\\*")
            opening = _escaped(marks.aside(_ASIDES[word], "").removesuffix(marks.CLOSE))
            token, aside_depth = "\\shptxt" * (word == "shptxt") + opening, len(stack)
            stack[-1] = replace(state, has_ground=True)
        elif aside_depth and (word in _BREAKS or word in ("pard", "intbl", "trowd", "cellx")):
            token = " " * (word in _BREAKS)
        elif text and state.is_text:
            token = "" if state.is_deleted else _shown(token, text, state)
        elif word == "cf":
            stack[-1] = replace(state, is_white=number in whites)
        elif word:
            stack[-1] = _changed(state, word, number, fonts)
        written.append(token if token.endswith(" ") or token != match[0] or not word else f"{token} ")
    if len(stack) > 1:
        raise ValueError("it ends early")
    return "".join(written).encode("latin-1")


def _shown(token: str, text: str, state: _State) -> str:
    """anydoc does know what is struck out."""
    shown = (marks.Look(hidden=True) if state.is_white and not state.has_ground else state.look).on(text)
    return token if shown == text else _escaped(shown)


def _changed(state: _State, word: str, number: int, fonts: dict[int, str]) -> _State:
    shifts = {"super": min(number, 1), "sub": -min(number, 1), "nosupersub": 0, "up": int(number >= 4)}
    if word in shifts:
        return replace(state, look=replace(state.look, shift=shifts[word]))
    if word == "v":
        return replace(state, look=replace(state.look, hidden=bool(number)))
    if word == "f":
        return replace(state, look=replace(state.look, font=fonts.get(number, "")))
    if word == "plain":
        return replace(state, look=marks.Look(), is_deleted=False, is_white=False)
    if word == "pard" or (word in _GROUNDS and number):
        return replace(state, has_ground=word != "pard")
    if word in ("deleted", "mvf"):
        return replace(state, is_deleted=bool(number))
    if word == "uc":
        return replace(state, fallback=max(number, 0))
    return replace(state, is_text=False) if word in _NOT_TEXT else state


def _box(field: re.Match[str]) -> str:
    result = dict(re.findall(r"\\ff(res|defres)(\d+)", field[1]))
    state = result.get("defres") if result.get("res", "25") == "25" else result["res"]
    return _escaped(marks.BOXES[state == "1"]) if result else ""


def _escaped(text: str) -> str:
    return "{\\uc0" + "".join(f"\\u{ord(letter)} " for letter in text) + "}"
