"""A draft's one parse: a Markdown tree in which citations are nodes, and each node knows its sentence."""

import re
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from swissknife.report.draft.citations import Citation, Marker, markers_and_notes
from swissknife.report.markdown import inline_rules
from swissknife.report.markdown.nodes import Node, Span
from swissknife.report.markdown.spans import SpanReader
from swissknife.report.markdown.tree import from_tokens, lenient_parser
from swissknife.text.sentences import CITED, split_sentences

_CODE = re.compile(r"(?<![`\\])(`{1,8})(?!`).{1,1000}?(?<!`)\1(?!`)", re.S)
_IMAGE = re.compile(
    r"(?<!\\)!\[(?:\\.|[^\[\]\\]|\[[^\[\]]{0,400}\]){0,2000}\]\((?:[^()]|\([^()]*\)){0,500}\)"
)
_STOP = re.compile(r"[.,;](?!\w)|[。，；、]|")
_ATTRIBUTION = re.compile(r"\n(?=[—–―]|-- )")


@dataclass(slots=True, eq=False)
class Cited(Node):
    """Stands for a bracket of citations. Its text is the punctuation after it, which a note must follow."""

    citations: tuple[Citation, ...] = ()
    typed_note: str = ""


def parse(text: str, ids: Collection[str]) -> list[Node]:
    """Links and pictures are not vetted yet: that takes the folder which the report is published in."""
    reader = _Reader(text, ids)
    md = lenient_parser()
    md.core.ruler.at("inline", reader.read_blocks)
    md.inline.ruler.at("text", reader.read_text)
    return from_tokens(md.parse(text), SpanReader(None)).blocks


class _Reader:
    """Two rules for markdown-it. A "cut" token gives the draft's offsets for the tokens after it."""

    def __init__(self, text: str, ids: Collection[str]) -> None:
        self._text, self._ids = text, ids
        self._lines = [0, *(end.end() for end in re.finditer(r"\r\n?|\n|\Z", text))]
        self._cursor = 0
        self._typed_notes: dict[str, str] = {}
        self._markers = cache(self._find_markers)
        self._content = ""  # of the block being read
        self._spans: dict[int, Span | None] = {}  # the sentence or picture that each offset starts
        self._cuts: list[int] = []

    def read_blocks(self, state: StateCore) -> None:
        state.tokens = self._without_typed_notes(state.tokens)
        for token in state.tokens:
            if token.type == "tr_open" and token.map:
                line = self._text[self._lines[token.map[0]] : self._lines[token.map[0] + 1]]
                end = self._lines[token.map[0]] + len(line.rstrip())
                token.meta["span"] = (end - len(line.rstrip().lstrip(" \t>")), end)
            elif token.type == "inline" and token.map:
                self._content = token.content
                self._spans = self._find_spans(token.content, token.map)
                self._cuts = sorted({*self._spans, *self._markers(token.content)})
                token.children = state.md.inline.parse(token.content, state.md, state.env, [])

    def read_text(self, state: StateInline, silent: bool) -> bool:
        """Runs before any other rule, wherever the parser stops. Plain text ends at each cut."""
        markers = self._markers(state.src)
        cuts = self._cuts if state.src is self._content else sorted(markers)  # else a picture's caption
        passed = bisect_right(cuts, state.pos)
        if not silent and cuts is self._cuts:
            for cut in [cut for cut in cuts[max(0, passed - 8) : passed] if cut in self._spans]:
                state.push("cut", "", 0).meta["span"] = self._spans.pop(cut)
        if not silent and (marker := markers.get(state.pos)) and marker.end <= state.posMax:
            stop = _STOP.match(state.src, marker.end, state.posMax)
            assert stop
            repeated = state.src.endswith(stop[0], 0, state.pos)  # "rose. [@a, p. 1]."
            node = Cited("citation", "" if repeated else stop[0])
            node.citations, node.typed_note = marker.citations, marker.typed_note
            state.push("node", "", 0).meta["node"] = node
            state.pos = stop.end()
            return True
        if not silent and state.src[state.pos] == "!" and state.pos + 1 in markers:  # not a picture
            state.pending += "!"
            state.pos += 1
            return True
        return inline_rules.text(state, silent, min([state.posMax, *cuts[passed : passed + 1]]))

    def _without_typed_notes(self, tokens: list[Token]) -> list[Token]:
        """The model's own footnotes go into its citations. One that nothing refers to stays in the body."""
        kept, label, level = [], "", 0
        for token in tokens:
            opens = token.type == "footnote_reference_open" and not label
            if opens and self._text.count(f"[^{token.meta['label']}]") > 1:
                label, level = token.meta["label"], token.level
            elif label:
                note = f"{self._typed_notes.get(label, '')} {token.content}"
                self._typed_notes[label] = " ".join(note.split())
                label = label if token.level > level else ""
            else:
                kept.append(token)
        return kept

    def _find_markers(self, content: str) -> dict[int, Marker]:
        """By where each starts, with the spaces before it."""
        found = markers_and_notes(_without_code(content), self._ids, self._typed_notes)
        return {m.start - _spaces_at_end(content[max(0, m.start - 200) : m.start]): m for m in found}

    def _find_spans(self, content: str, lines: list[int]) -> dict[int, Span | None]:
        markers, masked = self._markers(content), list(_without_code(content))
        images = [m.span() for m in _IMAGE.finditer("".join(masked)) if m.start() + 1 not in markers]
        for start, marker in markers.items():
            masked[start : marker.end] = CITED * (marker.end - start)
        for start, end in images:
            masked[start:end] = " " * (end - start)
        sentences, at = [], 0
        for part in _ATTRIBUTION.split("".join(masked)):
            sentences += [(at + start, at + end) for start, end in split_sentences(part.replace("\n", " "))]
            at += len(part) + 1
        starts, shifts = self._place_lines(content, lines)

        def in_draft(span: Span) -> Span:
            start, end = (offset + shifts[bisect_right(starts, offset) - 1] for offset in span)
            return start, end

        spans: dict[int, Span | None] = {end: None for _, end in sentences + images}
        spans |= {end: in_draft(s) for _, end in images for s in sentences if s[0] < end < s[1]}
        return spans | {span[0]: in_draft(span) for span in sentences + images}

    def _place_lines(self, content: str, lines: list[int]) -> tuple[list[int], list[int]]:
        """Where each line starts in the content, and how much later in the draft."""
        parts = content.split("\n")
        starts, shifts = list(accumulate((len(part) + 1 for part in parts[:-1]), initial=0)), []
        self._cursor = max(self._cursor, self._lines[lines[0]])
        for start, part in zip(starts, parts, strict=True):
            words = part.lstrip()
            self._cursor = max(self._cursor, self._text.find(words, self._cursor, self._lines[lines[1]]))
            shifts.append(self._cursor - start - len(part) + len(words))
            self._cursor += len(words)
        return starts, shifts


def _without_code(content: str) -> str:
    return _CODE.sub(lambda code: "`" * len(code[0]), content)


def _spaces_at_end(text: str) -> int:
    return len(text) - len(text.rstrip())
