"""Word's and PowerPoint's old binary files. Offsets and codes are those of [MS-DOC] and [MS-PPT]."""

import io
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from struct import unpack_from

import olefile

from swissknife.documents import marks
from swissknife.documents.office.flow import Flow
from swissknife.errors import SourceError
from swissknife.text.page import Block

_DELETED, _HIDDEN, _STRUCK, _DOUBLY_STRUCK, _SHIFT = 0x0800, 0x083C, 0x0837, 0x2A53, 0x2A48
_FONT, _SYMBOL, _STYLE, _POSITION, _COLOUR, _HIGHLIGHT = 0x4A4F, 0x6A09, 0x4A30, 0x4845, 0x6870, 0x2A0C
_SHADINGS = re.compile(rb"\x4d\xc6|\x12\xd6|\x71\xca")  # of a paragraph, a cell and a run
_STYLES, _RUNS, _FONTS, _PIECES = 1, 12, 15, 33  # places in the file's list of tables
_STORIES = ("", "", marks.MARGIN, "", "Comment", "", "")  # the text's parts, in order
_FIELD_CODE = re.compile("\x13[^\x13-\x15]*\x14?")


def read_doc(name: str, content: bytes) -> list[Block]:
    """anydoc reads a copy in which a stand-in character replaces each run that the page shows otherwise."""
    ole = olefile.OleFileIO(copy := io.BytesIO(content), write_mode=True)
    doc = _Doc(ole)
    runs = list(doc.runs())
    typed = "".join(text for _, _, text, _ in runs)
    if "FORMCHECKBOX" in typed or "FORMDROPDOWN" in typed:
        raise SourceError(f"{name} holds a form, which cannot be read rightly from a .doc. Save it as .docx.")
    unused = sorted({*map(chr, range(0xA1, 0x100)), *map(chr, range(0xE000, 0xF000))} - {*typed, "\xad"})
    nothing, stand_ins = unused.pop(0), {}
    for offset, encoding, text, shown in runs:
        if shown != text:
            if (shown, encoding) not in stand_ins:
                if not unused or (encoding == "cp1252" and unused[0] > "\xff"):
                    raise SourceError(
                        f"{name} has too much marked text to read from a .doc. Save it as .docx."
                    )
                stand_ins[shown, encoding] = unused.pop(0 if encoding == "cp1252" else -1)
            patch = stand_ins[shown, encoding].ljust(len(text), nothing).encode(encoding)
            doc.stream[offset : offset + len(patch)] = patch
    ole.write_stream("WordDocument", bytes(doc.stream))
    meanings = {ord(sign): shown for (shown, _), sign in stand_ins.items()} | {ord(nothing): ""}
    others = doc.other_stories(runs)
    return [*others[2], *Flow(copy.getvalue(), meanings).blocks(), *others[6], *others[4]]


class _Doc:
    def __init__(self, ole: olefile.OleFileIO) -> None:
        self.stream = bytearray(ole.openstream("WordDocument").read())
        if self.stream[0x0B] & 1:
            raise PermissionError
        self._tables = ole.openstream("1Table" if self.stream[0x0B] & 2 else "0Table").read()
        self._has_ground = bool(
            _SHADINGS.search(self.stream + self._table(_STYLES)) or any(self.stream[0x64:0x68])
        )
        self._fonts = [
            font[39:].decode("utf-16-le", "ignore").partition("\0")[0]
            for font in _counted(self._table(_FONTS)[4:], "<B")
        ]
        header, *styles = _counted(self._table(_STYLES), "<H")
        self._styles = [_style_settings(style, unpack_from("<H", header, 2)[0]) for style in styles]

    def runs(self) -> Iterator[tuple[int, str, str, str]]:
        """In reading order: where each run lies, its encoding, its text, and what the page shows for it."""
        formats = sorted(self._formats(), key=lambda run: run[0])
        starts = [start for start, _ in formats]
        for at, end, encoding in self._pieces():
            while at < end:
                index = bisect_right(starts, at)
                stop = min([end, *starts[index : index + 1]])
                text = self.stream[at:stop].decode(encoding, "replace")
                for piece in re.findall(r"[\0-\x1d]|[^\0-\x1d]+", text):
                    yield at, encoding, piece, self._shown(piece, formats[index - 1][1])
                    at += len(piece) if encoding == "cp1252" else len(piece.encode(encoding))
                at = stop

    def other_stories(self, runs: list[tuple[int, str, str, str]]) -> list[list[Block]]:
        """Headers, comments and text boxes, which anydoc passes over, follow the main text."""
        shown = [piece for *_, text, words in runs for piece in [words, *[""] * (len(text) - 1)]]
        stories, start = [], 0
        for length, label in zip(unpack_from("<7i", self.stream, 0x4C), _STORIES, strict=True):
            lines = re.split("[\r\x07]", _FIELD_CODE.sub("", "".join(shown[start : start + length])))
            stories.append(
                marks.labelled([b for line in lines for b in marks.blocks("paragraph", line)], label)
            )
            start += length
        return stories

    def _shown(self, text: str, own: dict[int, int]) -> str:
        if text < "\x1e":
            return text
        look = (self._styles[own[_STYLE]] if _STYLE in own else {}) | own
        font = look.get(_FONT)
        if _SYMBOL in look:
            font, text = look[_SYMBOL] & 0xFFFF, chr(look[_SYMBOL] >> 16) * len(text)
        on = {code for code, value in look.items() if value & 1}
        shift = {1: 1, 2: -1}.get(look.get(_SHIFT, 0), 4 <= look.get(_POSITION, 0) < 0x8000)
        name = self._fonts[font] if font is not None and font < len(self._fonts) else ""
        # Stand-ins are few, and anydoc knows a single line through the text by itself.
        struck = _DOUBLY_STRUCK in on or (_STRUCK in on and bool(shift or _SYMBOL in look))
        is_white = look.get(_COLOUR) == 0xFFFFFF and not (self._has_ground or look.get(_HIGHLIGHT))
        shown = marks.Look(shift, struck, _HIDDEN in on or is_white, name).on(text.replace("\x1e", "-"))
        return "" if _DELETED in on else shown

    def _table(self, place: int) -> bytes:
        start, length = unpack_from("<II", self.stream, 0x9A + 8 * place)
        return bytes(self._tables[start : start + length])

    def _pieces(self) -> Iterator[tuple[int, int, str]]:
        table = self._table(_PIECES)
        while table[0] == 1:
            table = table[3 + unpack_from("<H", table, 1)[0] :]
        count = (unpack_from("<I", table, 1)[0] - 4) // 12
        for number, (first, last) in enumerate(pairwise(unpack_from(f"<{count + 1}I", table, 5))):
            (place,) = unpack_from("<I", table, 11 + 4 * count + 8 * number)
            start, width = ((place & 0x3FFFFFFF) // 2, 1) if place >> 30 else (place, 2)
            end = min(start + width * (last - first), len(self.stream))
            yield start, end, ("cp1252", "utf-16-le")[width - 1]

    def _formats(self) -> Iterator[tuple[int, dict[int, int]]]:
        table = self._table(_RUNS)
        count = (len(table) - 4) // 8
        for number in unpack_from(f"<{count}I", table, 4 * count + 4):
            page = bytes(self.stream[512 * number : 512 * number + 512])
            for index, start in enumerate(unpack_from(f"<{page[511]}I", page)):
                at = 2 * page[4 * page[511] + 4 + index]
                yield start, _settings(page[at + 1 : at + 1 + page[at]]) if at else {}


def _counted(data: bytes, size: str) -> Iterator[bytes]:
    """Records that each begin with their length."""
    at, width = 0, 1 + (size == "<H")
    while at + width <= len(data):
        (length,) = unpack_from(size, data, at)
        yield data[at + width : at + width + length]
        at += width + length + length % width


def _style_settings(style: bytes, base: int) -> dict[int, int]:
    """Those of a character style. They follow its name."""
    if len(style) < base + 2 or style[2] & 15 != 2:
        return {}
    return _settings(next(_counted(style[base + 4 + 2 * unpack_from("<H", style, base)[0] :], "<H"), b""))


def _settings(data: bytes) -> dict[int, int]:
    found, at = {}, 0
    while at + 2 < len(data):
        (code,) = unpack_from("<H", data, at)
        size = (1, 1, 2, 4, 2, 2, data[at + 2] + 1, 3)[code >> 13]
        found[code] = int.from_bytes(data[at + 2 : at + 2 + size], "little")
        at += 2 + size
    return found


def read_ppt(name: str, content: bytes) -> list[Block]:
    """Only a deck that anydoc reads rightly: one with no hidden slide, and no raised or struck-out text."""
    stream = olefile.OleFileIO(content).openstream("PowerPoint Document").read()
    blocks = Flow(content, quotes="Speaker notes").blocks()
    at = length = 0
    while at + 8 <= len(stream):
        version, kind, size = unpack_from("<HHI", stream, at)
        record = b"" if version & 15 == 15 else stream[at + 8 : at + 8 + size]
        length = {4000: size // 2, 4008: size}.get(kind, length)
        if (kind == 1017 and record[10] & 4) or (kind == 4001 and _is_marked(record, length)):
            raise SourceError(
                f"{name} has hidden slides, or raised or struck-out text, which cannot be read rightly "
                "from a .ppt. Save it as .pptx."
            )
        at += 8 + len(record)
    return blocks


def _is_marked(record: bytes, length: int) -> bool:
    """Paragraphs' settings come first and then runs', each with a mask that says which fields follow."""
    at = covered = 0
    while covered <= length and at + 10 <= len(record):
        count, _, mask = unpack_from("<IHI", record, at)
        at += 10 + 2 * (bool(mask & 0xF) + (mask & 0x1FDD0).bit_count()) + 4 * bool(mask & 0x20)
        at += 2 + 4 * unpack_from("<H", record, at)[0] if mask & 0x100000 else 0
        at, covered = at + 2 * (bool(mask & 0xE0000) + bool(mask & 0x200000)), covered + count
    while at + 8 <= len(record):
        _, mask, style = unpack_from("<IIH", record + b"\0\0", at)
        at += 8 + 2 * (bool(mask & 0xFFFF) + (mask & 0xEB0000).bit_count()) + 4 * bool(mask & 0x40000)
        if mask & style & 0x100 or (mask & 0x80000 and any(record[at - 2 : at])):
            return True
    return False
