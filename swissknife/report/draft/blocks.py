"""Where a draft's headings, paragraphs, list items and table rows stand in its text."""

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, pairwise
from typing import Literal

from markdown_it.token import Token

from swissknife.folders import FIGURE_FILE
from swissknife.report.draft.citations import Marker, find_markers
from swissknife.report.markdown import parser
from swissknife.report.markdown.text import printable

BlockKind = Literal["heading", "paragraph", "item", "quote", "header", "row"]

_dialect = cache(parser)
_HIDDEN = "\ue000"
_CODE = re.compile(r"(?<![`\\])(`{1,8})(?!`).{1,1000}?(?<!`)\1(?!`)", re.S)
_IMAGE = re.compile(
    r"(?<!\\)!\[(?P<caption>(?:\\.|[^\[\]\\]|\[[^\[\]]{0,400}\]){0,2000})\]"
    r"\(\s*<?@?(?P<target>(?:[^\s()<>]|\([^\s()]*\))*)>?(?:\s+\"[^\"]*\")?\s*\)"
)
SAVED_FIGURE = re.compile(rf"^(?:figures/)?{FIGURE_FILE}$")
_FOOTNOTE = re.compile(r"(?<!\\)(?:\[\^(?P<label>[^\[\]\s]{1,80})\]|\^\[(?P<inline>[^\[\]]{1,1000})\])")


@dataclass(frozen=True)
class Block:
    kind: BlockKind
    start: int
    end: int


@dataclass(frozen=True)
class Group:
    """A heading or a paragraph, or a whole list, quotation or table. `end` is where its last line ends."""

    start: int
    end: int
    blocks: list[Block]


@dataclass(frozen=True)
class Image:
    start: int
    end: int
    caption: str  # Markdown, without its citations
    target: str


class Draft:
    """A draft taken apart. Every offset is into `text`, which is the draft as the model wrote it."""

    def __init__(self, text: str, ids: Collection[str]) -> None:
        unprintable = set(text) - set(printable(text))
        self.text = text = text.translate(dict.fromkeys(map(ord, unprintable), " "))
        self.groups: list[Group] = []
        self.used_definitions: set[tuple[int, int]] = set()  # of the model's own footnotes
        self._definitions: dict[str, tuple[int, int]] = {}
        self._lines = re.findall(r"[^\r\n]*(?:\r\n?|\n|\Z)", text)
        self._offsets = [0, *accumulate(map(len, self._lines))]
        self._inline = [" "] * len(text)
        self._read_blocks()
        # The same length as `text`, with blanks for code blocks, bullets, ">" and line ends.
        self.inline = "".join(self._inline)
        self.masked = _CODE.sub(lambda code: _HIDDEN * len(code[0]), self.inline)
        blocks = [block for group in self.groups for block in group.blocks]
        self.markers = {block: self._find_markers(block, ids) for block in blocks}
        self.images = {block: self._find_images(block) for block in blocks}

    def without(self, start: int, end: int, cuts: "Collection[Marker | Image]") -> str:
        """The inline Markdown between two offsets, less the spans `cuts`."""
        kept = []
        for cut in sorted(cuts, key=lambda cut: cut.start):
            if start <= cut.start < end:
                kept.append(self.inline[start : cut.start].rstrip())
                start = cut.end
        return " ".join(("".join(kept) + self.inline[start:end]).split())

    def _read_blocks(self) -> None:
        dialect = _dialect()
        tokens: list[Token] = []
        source = re.sub(r"\r\n?", "\n", self.text)
        dialect.block.parse(source, dialect, {}, tokens)
        opened: list[Token] = []
        top_level = (0, 0)
        for token in tokens:
            if token.map and not opened:
                top_level = self._span(token.map)
            if token.map and (not opened or token.type == "table_open"):
                self.groups.append(Group(*top_level, []))
            self._read_token(token, opened)
            if token.nesting == 1:
                opened.append(token)
            elif token.nesting == -1:
                opened.pop()
                if token.type == "table_close":
                    self.groups.append(Group(*top_level, []))
        self.groups = [group for group in self.groups if group.blocks]

    def _read_token(self, token: Token, opened: list[Token]) -> None:
        inside = {parent.type.removesuffix("_open"): parent for parent in opened}
        if not token.map:
            return
        if token.type == "footnote_reference_open":
            self._definitions[token.meta["label"]] = self._span(token.map)
        elif (note := inside.get("footnote_reference")) and self._is_referred_to(note.meta["label"]):
            return
        elif token.type == "tr_open":
            row = self._lines[token.map[0]].lstrip(" \t>")
            self._add_block("header" if "thead" in inside else "row", token.map[0], row.rstrip())
        elif token.type == "inline" and "table" not in inside:
            kinds: dict[str, BlockKind] = {"heading": "heading", "blockquote": "quote", "list_item": "item"}
            named = [kind for name, kind in kinds.items() if name in inside]
            self._add_block(named[0] if named else "paragraph", token.map[0], token.content)

    def _is_referred_to(self, label: str) -> bool:
        """A footnote that nothing refers to is shown in the body, so it is read as any paragraph."""
        return self.text.count(f"[^{label}]") > 1

    def _span(self, lines: list[int]) -> tuple[int, int]:
        start, end = (self._offsets[min(line, len(self._lines))] for line in lines)
        return start, start + len(self.text[start:end].rstrip())

    def _add_block(self, kind: BlockKind, first_line: int, content: str) -> None:
        edges: list[int] = []
        line = first_line
        for words in filter(None, map(str.strip, content.split("\n"))):
            # The parser trims lines that hold only unusual spaces, so look ahead.
            while words not in self._lines[line]:
                line += 1
            start = self._offsets[line] + self._lines[line].rfind(words)
            self._inline[start : start + len(words)] = words
            edges += start, start + len(words)
            line += 1
        if edges:
            self.groups[-1].blocks.append(Block(kind, edges[0], edges[-1]))

    def _find_markers(self, block: Block, ids: Collection[str]) -> list[Marker]:
        text = self.masked[block.start : block.end]
        found = list(find_markers(text, ids))
        for typed in _FOOTNOTE.finditer(text):
            note = typed["inline"] or typed[0]
            if span := self._definitions.get(typed["label"]):
                self.used_definitions.add(span)
                note = " ".join(self.text[slice(*span)].partition("]:")[2].split()) or note
            cited = tuple(citation for marker in find_markers(note, ids) for citation in marker.citations)
            found.append(Marker(typed.start(), typed.end(), cited, "" if cited else note))
        merged: list[Marker] = []
        for marker in sorted(found, key=lambda marker: marker.start):
            if merged and marker.start < merged[-1].end:
                continue
            if merged and not text[merged[-1].end : marker.start].strip(" ,;，；、"):
                last = merged.pop()
                citations = tuple(dict.fromkeys(last.citations + marker.citations))
                marker = Marker(
                    last.start, marker.end, citations, f"{last.typed_note} {marker.typed_note}".strip()
                )
            merged.append(marker)
        return [replace(m, start=m.start + block.start, end=m.end + block.start) for m in merged]

    def _find_images(self, block: Block) -> list[Image]:
        """Each with any citation that comes straight after it."""
        markers = self.markers[block]
        images = []
        for image in _IMAGE.finditer(self.masked, block.start, block.end):
            if not any(marker.start == image.start() + 1 for marker in markers):  # "Up![@a, p. 1](a link)"
                after = (
                    m.end
                    for m in markers
                    if m.start >= image.end() and not self.inline[image.end() : m.start].strip()
                )
                caption = self.without(*image.span("caption"), markers)
                target = SAVED_FIGURE.sub(r"\1", image["target"])
                images.append(Image(image.start(), next(after, image.end()), caption, target))
        return images


def plain(markdown: str, *, code: bool = True) -> str:
    """The words of inline Markdown. `code=False` leaves out code and equations."""
    kept = {"text", "text_special"} | ({"code_inline", "math_inline"} if code else set())
    tokens = _dialect().parseInline(markdown)[0].children or []
    words = (t.content if t.type in kept else "" if t.nesting else " " for t in tokens)
    return " ".join("".join(words).split())


def closing_fence(markdown: str) -> str:
    """What ends a code block that was left open, and that would swallow whatever is added after it."""
    last = _dialect().parse(f"{markdown}\n\nend")[-1]
    return f"\n{last.markup}" if last.type == "fence" else ""


def links(markdown: str) -> list[str]:
    tokens = _dialect().parseInline(markdown)[0].children or []
    return [str(token.attrs["href"]) for token in tokens if token.type == "link_open"]


def cell_spans(row: str) -> list[tuple[int, int]]:
    """Where each cell of a table row stands, without its padding."""
    bars = [-1, *(bar.start() for bar in re.finditer(r"(?<!\\)\|", row)), len(row)]
    spans = [(left + 1, right) for left, right in pairwise(bars)]
    spans = spans[row.startswith("|") : -1 if bars[-2] == len(row) - 1 else None]
    return [
        (end - len(row[start:end].lstrip()), start + len(row[start:end].rstrip())) for start, end in spans
    ]
