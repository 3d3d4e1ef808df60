"""Inline tokens to spans. Links and pictures that are not allowed give way to their text."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from markdown_it.common.normalize_url import normalizeLink
from markdown_it.token import Token

from swissknife.report.markdown.inline_rules import TAGS
from swissknife.report.markdown.nodes import ANCHORS, Node, Span, plain, walk
from swissknife.report.markdown.targets import may_link, own_picture
from swissknife.report.markdown.text import one_line
from swissknife.text.language import CJK

_LEAVES = {"code_inline": "code", "math_inline": "math"}
_LINE_TAGS = re.compile(r"p|div|li|[uo]l|tr|h\d|hr|summary|pre|blockquote|(fig)?caption")
_NEW_ENTRY = re.compile(r"\[\w{1,4}\]|\(?\d{1,3}[.)、]|[^\w\s\"'“‘(\[$€£]|[^\W\d][\w ]{0,24}(?:: |：)")
_END_OF_ENTRY = (":", "：", "。", "；")
_UNSPACED = re.compile(f"(?![\uac00-\ud7af])[{CJK}]{{2}}")
_LONGEST_WRAPPED_LINE = 120


class SpanReader:
    def __init__(self, folder: Path | None) -> None:
        """Without a folder, every link and picture is kept for the caller to vet."""
        self._vets = folder is not None
        self._may_link = cache(lambda href: folder is None or may_link(href, folder))
        self._picture = cache(lambda href: own_picture(href, folder) if folder else None)

    def read(self, tokens: list[Token], in_link: bool = False) -> list[Node]:
        if len(tokens) == 1 and tokens[0].type == "text":
            return [Node("text", one_line(tokens[0].content).lstrip(" "))]
        line = _Line()
        for index, token in enumerate(tokens):
            kind = token.type
            if kind in ("text", "text_special"):
                line.add_text(token.content)
            elif kind in _LEAVES:
                line.add(Node(_LEAVES[kind], token.content))
            elif kind == "softbreak":
                line.add_soft_break(tokens[index + 1 : index + 5])
            elif kind == "hardbreak":
                line.add_break()
            elif kind == "footnote_ref":
                line.add(Node("note", token.meta["label"]))
            elif kind == "cut":
                line.span = token.meta["span"]
            elif kind == "node":
                line.add(token.meta["node"])
            elif kind == "tag":
                self._tag(token, line, in_link)
            elif kind == "image":
                caption = self.read(token.children or [], in_link=True)
                self._image(token, caption, line, in_link)
            elif token.nesting == 1:
                self._open(kind.removesuffix("_open"), token, line, in_link)
            else:
                line.close(kind.removesuffix("_close"))
        return line.finish()

    def _open(self, kind: str, token: Token, line: "_Line", in_link: bool) -> None:
        href = (
            normalizeLink(str(token.attrs.get("href", "")))
            if token.type == "tag"
            else token.attrs.get("href")
        )
        refused = kind == "link" and (in_link or not self._may_link(str(href)))
        line.open(Node(kind, target=str(href or ""), detail=str(token.attrs.get("title", ""))), refused)

    def _tag(self, token: Token, line: "_Line", in_link: bool) -> None:
        kind, closing = TAGS[token.tag], bool(token.markup)
        if kind == "image":
            token.attrs["src"] = normalizeLink(str(token.attrs.get("src", "")))
            alt = str(token.attrs.get("alt", ""))
            self._image(token, [Node("text", one_line(alt))] if alt else [], line, in_link)
            return
        if kind and closing:
            line.close(kind)
        if token.tag == "br" or (_LINE_TAGS.fullmatch(token.tag) and not line.at_start):
            line.add_break()
        if kind and not closing:
            self._open(kind, token, line, in_link)
        if token.tag == "li" and not closing:
            line.add_text("• ")
        if token.tag in ("td", "th") and closing:
            line.add_text("\u2003")

    def _image(self, token: Token, caption: list[Node], line: "_Line", in_link: bool) -> None:
        source, title = str(token.attrs["src"]), str(token.attrs.get("title", ""))
        if (picture := self._picture(source)) or not self._vets:
            # Alt text cannot hold notes or citations, so they move out beside the picture.
            anchors = [node for node in walk(caption) if node.kind in ANCHORS]
            image = Node("image", children=_unanchored(caption), target=source, detail=title, picture=picture)
            for node in [image, *anchors]:
                line.add(node)
            return
        line.open(Node("link", target=source), refused=in_link or not self._may_link(source))
        for node in caption or [
            Node("text", one_line(title) or ("" if source.startswith("data:") else source))
        ]:
            line.add(node)
        line.close("link")


class _Line:
    """Builds the spans of one paragraph. Tags may overlap or never close; the result is well nested."""

    def __init__(self) -> None:
        self._stack = [Node("root")]
        self._ignored: Counter[str] = Counter()
        self.span: Span | None = None
        self._length = 0
        self._last = ""

    @property
    def at_start(self) -> bool:
        return self._length == 0

    def add(self, node: Node) -> None:
        node.span = self.span
        self._stack[-1].children.append(node)
        self._length += len(node.text) or 1
        self._last = node.text[-1:]

    def add_text(self, text: str) -> None:
        text = one_line(text)
        if text := text.lstrip(" ") if self.at_start else text:
            self.add(Node("text", text))

    def add_break(self) -> None:
        self.add(Node("break", " "))
        self._length = 0

    def add_soft_break(self, following: list[Token]) -> None:
        """Wrapped prose flows together, but entries typed one to a line, such as references, stay apart."""
        first = next(
            (token for token in following if token.type not in ("text", "cut") or token.content), None
        )
        if self.at_start or first is None:
            return
        start = first.content if first.type == "text" else ""
        after_image = [node.kind for node in self._stack[-1].children[-1:]] == ["image"]
        if (
            after_image
            or first.type in ("strong_open", "image")
            or self._length > _LONGEST_WRAPPED_LINE
            or self._last in _END_OF_ENTRY
            or _NEW_ENTRY.match(start)
        ):
            self.add_break()
        else:
            self.add_text("" if _UNSPACED.match(self._last + start[:1]) else " ")
            self._length = 1

    def open(self, node: Node, refused: bool) -> None:
        if refused or any(parent.kind == node.kind for parent in self._stack):
            self._ignored[node.kind] += 1
        else:
            node.span = self.span
            self._stack[-1].children.append(node)
            self._stack.append(node)

    def close(self, kind: str) -> None:
        if self._ignored[kind]:
            self._ignored[kind] -= 1
        elif kind in (kinds := [node.kind for node in self._stack]):
            node = self._stack[kinds.index(kind)]
            if kind == "link" and not node.children:
                self.add_text(node.target)
            del self._stack[kinds.index(kind) :]

    def finish(self) -> list[Node]:
        return trimmed(self._stack[0].children)


def _unanchored(spans: list[Node]) -> list[Node]:
    return [replace(node, children=_unanchored(node.children)) for node in spans if node.kind not in ANCHORS]


def trimmed(spans: list[Node]) -> list[Node]:
    """The spans without breaks and blanks at their end."""
    while spans and spans[-1].kind in ("break", "text") and not plain(spans[-1:]).strip():
        spans.pop()
    return spans
