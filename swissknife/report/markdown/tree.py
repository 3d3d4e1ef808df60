"""Markdown to a tree."""

import re
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from swissknife.report.markdown.dialect import parser
from swissknife.report.markdown.nodes import ANCHORS, Node, Tree, name_headings, plain, walk
from swissknife.report.markdown.spans import SpanReader, trimmed

UNTICKED, TICKED = "☐", "☒"

_TASK = re.compile(r"\[([ xX])\][ \t]+(?=\S)")
_ALERT = re.compile(r"\[!(NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]\s*", re.IGNORECASE)
_REFERENCE = re.compile(r"\[\d+\] ")
_LEAVES = {"fence": "code_block", "code_block": "code_block", "math_block": "math_block", "hr": "rule"}


def read(markdown: str, folder: Path) -> Tree:
    return from_tokens(lenient_parser().parse(markdown), SpanReader(folder))


def lenient_parser() -> MarkdownIt:
    md = parser()
    # A link that the parser refuses would stay on the page as markup. The span reader keeps just its text.
    md.validateLink = lambda url: True  # type: ignore[method-assign]
    return md


def from_tokens(tokens: list[Token], spans: SpanReader) -> Tree:
    blocks, definitions = _blocks(tokens, spans)
    notes = {node.text: definitions[node.text] for node in walk(blocks) if node.kind == "note"}
    for label, note in definitions.items():
        # Word has no notes inside notes, and a note that nothing refers to would vanish.
        for node in walk(note):
            if node.kind == "note":
                node.kind, node.text = "text", f"[{node.text}]"
        if label not in notes:
            if not note or note[0].kind != "paragraph":
                note.insert(0, Node("paragraph"))
            note[0].children.insert(0, Node("text", f"[{label}] "))
            blocks += note
    name_headings(blocks)
    return Tree(blocks, notes)


def _blocks(tokens: list[Token], spans: SpanReader) -> tuple[list[Node], dict[str, list[Node]]]:
    stack = [Node("root")]
    definitions: dict[str, list[Node]] = {}
    for token in tokens:
        if token.tag in ("thead", "tbody"):
            continue
        if token.nesting == 1:
            stack.append(_container(token))
        elif token.type == "inline":
            stack[-1].children = spans.read(token.children or [])
            if stack[-1].kind == "paragraph" and not stack[-2].children:
                _read_opening_mark(token.content, stack[-1].children, stack[-2])
        elif token.nesting == 0:
            language = next(iter(token.info.split()), "")
            stack[-1].children.append(Node(_LEAVES[token.type], token.content.rstrip("\n"), detail=language))
        elif (node := stack.pop()).kind == "footnote_reference":
            definitions.setdefault(node.text, []).extend(node.children)
        else:
            for block in _split(node) if node.kind == "paragraph" else [node]:
                _append(stack[-1].children, block)
    return stack[0].children, definitions


def _append(blocks: list[Node], block: Node) -> None:
    """A paragraph that repeats the alt text of the figure above it is that figure's caption."""
    figure = blocks[-1] if blocks and blocks[-1].kind == "figure" and block.kind == "paragraph" else None
    if (
        figure
        and plain(figure.children).split() == plain(block.children).split()
        and not any(node.kind in ANCHORS for node in figure.children)
    ):
        figure.children = block.children
    else:
        blocks.append(block)


def _container(token: Token) -> Node:
    kind = token.type.removesuffix("_open")
    if kind in ("th", "td"):
        return Node("cell", detail=str(token.attrs.get("style", "")).removeprefix("text-align:"))
    if kind == "heading":
        return Node(kind, number=int(token.tag[1]))
    return Node(
        kind,
        token.meta.get("label", ""),
        number=int(token.attrs.get("start", 1)),
        span=token.meta.get("span"),
    )


def _read_opening_mark(source: str, spans: list[Node], parent: Node) -> None:
    """Read a task's box at the start of a list item, or GitHub's [!NOTE] at the start of a quote."""
    if not spans or spans[0].kind != "text":
        return
    if parent.kind == "list_item" and (task := _TASK.match(source)):
        parent.detail = UNTICKED if task[1] == " " else TICKED
        spans[0].text = spans[0].text[3:].lstrip()
    elif parent.kind == "blockquote" and _ALERT.match(source) and (alert := _ALERT.match(spans[0].text)):
        spans[0].text = spans[0].text[alert.end() :]
        spans.insert(0, Node("strong", children=[Node("text", alert[1].capitalize())]))
        spans.insert(1, Node("text", " "))


def _split(paragraph: Node) -> list[Node]:
    """A line that holds only a picture is a figure, and one that starts like "[3] ..." is a paragraph."""
    blocks: list[Node] = []
    for is_break, group in groupby(paragraph.children, lambda node: node.kind == "break"):
        if is_break or not (line := trimmed(list(group))):
            continue
        shown = trimmed([node for node in line if node.kind not in ANCHORS])
        if [node.kind for node in shown] == ["image"]:
            at = line.index(shown[0])
            blocks.append(
                replace(shown[0], kind="figure", children=line[:at] + shown[0].children + line[at + 1 :])
            )
        elif blocks and blocks[-1].kind == "paragraph" and not _REFERENCE.match(line[0].text):
            blocks[-1].children += [Node("break", " "), *line]
        else:
            blocks.append(Node("paragraph", children=line))
    return blocks
