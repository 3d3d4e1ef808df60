"""How text looks, carried inside the text itself, so that it survives libraries that know nothing of it.

A reader calls `Look.on` for each run of text. `blocks` takes the marks out again.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from swissknife.text.page import Block, Kind
from swissknife.text.raised import lowered, raised

# Yi radicals, which running text never holds. trafilatura would drop private or unprintable characters.
_STRIKE, _UNSTRIKE, _HIDE, PAGE_BREAK, _OPEN, _THEN, CLOSE = "꒐꒑꒒꒓꒔꒕꒖"
MARKS = re.compile(f"[{_STRIKE}-{CLOSE}]")
_STRUCK = re.compile(f"{_STRIKE}([^{_UNSTRIKE}]*){_UNSTRIKE}?")
_ASIDE = re.compile(f"{_OPEN}([^{_THEN}{_OPEN}]*){_THEN}([^{CLOSE}{_OPEN}]*){CLOSE}")
_STRUCK_GAP = re.compile(rf"{_UNSTRIKE}(\s*){_STRIKE}")
_UNSEEN = re.compile(f"[\x00-\x08\x0e-\x1f\u00ad\u200b\ufeff{_STRIKE}-{CLOSE}]")
_LONGEST_RAISED = 20

HIDDEN = Block("notice", "Hidden text is left out.")
NEW_PAGE = Block("notice", "A new page begins.")
MARGIN = "Page margin"  # an aside that `parts` puts on every page
PICTURE = "Picture"  # an aside that becomes a notice
BOXES = "☐☒"

_SYMBOL = (
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼"
    + " " * 33
    + "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓◊⟨®©™∑"
)
_DINGBATS = dict.fromkeys(range(33, 256), "•")
_FONTS = {
    "symbol": dict(enumerate(_SYMBOL, 32)),
    "wingdings": _DINGBATS | dict(zip(b"opqr\xa8x\xfd\xfe\xfb\xfc\xe0\xe8", "☐☐☐☐☐☒☒☑✗✓→→", strict=True)),
    "wingdings 2": _DINGBATS | dict(zip(b"*\xa3OPQRST", "☐☐✗✓☒☑☒☒", strict=True)),
}
_FONTS = {name: font | {0xF000 + code: sign for code, sign in font.items()} for name, font in _FONTS.items()}


@dataclass(frozen=True)
class Look:
    shift: float = 0  # above zero for raised text, and below for lowered
    struck: bool = False
    hidden: bool = False
    font: str = ""

    def on(self, text: str) -> str:
        if not text.strip():
            return text
        if self.hidden:
            return _HIDE
        if self.font and (font := _FONTS.get(self.font.lower().strip("'\" "))):
            text = text.translate(font)
        if self.shift and len(text) <= _LONGEST_RAISED:
            text = raised(text) if self.shift > 0 else lowered(text)
        elif self.shift:
            text = f" {text} "
        return f"{_STRIKE}{text}{_UNSTRIKE}" if self.struck else text


def aside(label: str, text: str) -> str:
    """Text that leaves its paragraph to follow it, as a comment or a footnote does."""
    return f"{_OPEN}{label}{_THEN}{text}{CLOSE}"


def picture(number: int, description: str) -> str:
    return aside(PICTURE, f"{PICTURE} {number}: {description}".removesuffix(": "))


def blocks(kind: Kind, marked: str, level: int = 1) -> Iterator[Block]:
    """The block that marked text makes, and then what was taken out of it."""
    taken: list[Block] = []
    text = take_out(marked, taken)
    if kind != "code":
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    yield from (block for block in taken if block.aside == MARGIN)
    if text:
        yield Block(kind, text, level=level)
    yield from (block for block in taken if block.aside != MARGIN)


def cell(marked: str, taken: list[Block]) -> str:
    """A cell's words on one line. What is struck out, hidden or set aside goes to `taken`."""
    return " ".join(
        (marked if marked.isascii() and marked.isprintable() else take_out(marked, taken)).split()
    )


def take_out(marked: str, taken: list[Block]) -> str:
    text = _ASIDE.sub("", marked)
    struck = _STRUCK.findall(_STRUCK_GAP.sub(r"\1", text))
    taken += [Block("struck", words) for part in struck if (words := " ".join(_plain(part).split()))]
    taken += [HIDDEN] * (_HIDE in text) + [NEW_PAGE] * (PAGE_BREAK in text)
    for label, words in _ASIDE.findall(marked):
        if label == PICTURE:
            taken.append(Block("notice", " ".join(_plain(words).split())))
        else:
            taken += labelled(list(blocks("paragraph", words)), label)
    return _plain(_STRUCK.sub(_gap, text))


def labelled(found: Sequence[Block], label: str) -> list[Block]:
    return [replace(block, aside=block.aside or label) if block.is_evidence else block for block in found]


def _gap(struck: re.Match[str]) -> str:
    """Words on either side of struck-out ones stay apart."""
    return " " * (struck[1] != struck[1].strip())


def _plain(text: str) -> str:
    return _UNSEEN.sub("", text).rstrip()
