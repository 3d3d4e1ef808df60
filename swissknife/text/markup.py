"""Markdown or plain text that somebody else wrote, as a page."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from swissknife.text.page import Block, Kind, Page
from swissknife.text.raised import lowered, raised
from swissknife.text.table import Table

_STAR_IN_WORD = re.compile(r"(?<=[^\W_])\*(?=[^\W_])")  # 2*3*4 is arithmetic
_MARKUP = re.compile(r"[*_`~<&\\]|\]\(")
_LINE_BREAK = re.compile(r"(?<! ) *\n *")
_OPENING = {"<sup>": "sup", "<sub>": "sub", "<s>": "s", "<del>": "s", "<strike>": "s"}


def read_markdown(markdown: str) -> Page:
    tree = SyntaxTreeNode(_parser().parse(markdown))
    return Page(tuple(block for node in tree.children for block in _blocks(node, 0)))


@cache
def _parser() -> MarkdownIt:
    # Indented lines of plain text are prose, and a line over a row of dashes is more often a total.
    return MarkdownIt("js-default", {"html": True}).disable(["code", "lheading", "html_block", "inline"])


@cache
def _inline_parser() -> MarkdownIt:
    return MarkdownIt("js-default", {"html": True})


def _blocks(node: SyntaxTreeNode, depth: int) -> Iterator[Block]:
    struck: list[str] = []
    if node.type == "table":
        rows = [row for part in node.children for row in part.children]
        grid = [[_words(cell.children[0].content, struck) for cell in row.children] for row in rows]
        yield Block("table", table=Table.of(grid) if any(grid[0]) else Table.of(grid[1:], header_rows=0))
    elif node.type == "fence":
        yield Block("code", node.content.rstrip("\n"))
    elif node.type in ("heading", "paragraph"):
        text = _words(node.children[0].content, struck)
        kind: Kind = "heading" if node.type == "heading" else "item" if depth else "paragraph"
        if node.parent and node.parent.type == "list_item" and node.parent.info and not node.previous_sibling:
            text = f"{node.parent.info}{node.parent.markup} {text}"
        if text:
            yield Block(kind, text, level=int(node.tag[1]) if kind == "heading" else max(depth, 1))
    else:
        for child in node.children:
            yield from _blocks(child, depth + (node.type == "list_item"))
    yield from (Block("struck", text) for text in struck)


def _words(markdown: str, struck: list[str]) -> str:
    """The plain text of inline Markdown. What is struck out goes to `struck` instead."""
    if not _MARKUP.search(markdown):
        return _LINE_BREAK.sub("\n", markdown).strip()
    tokens = _inline_parser().parseInline(_STAR_IN_WORD.sub(r"\\*", markdown))[0].children or []
    kept: list[str] = []
    opened: set[str] = set()
    for token in tokens:
        tag = f"<{'/' * (token.nesting < 0)}{token.tag}>" if token.nesting else token.content.lower()
        if token.type != "text" and (style := _OPENING.get(tag.replace("/", ""))):
            opened = opened - {style} if "/" in tag else opened | {style}
            struck += [""] * (style == "s" and "/" not in tag)
        elif "s" in opened:
            struck[-1] += _text(token)
        else:
            text = _text(token)
            kept.append(raised(text) if "sup" in opened else lowered(text) if "sub" in opened else text)
    return "".join(kept).strip()


def _text(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak") or re.fullmatch(r"<br ?/?>", token.content):
        return "\n"
    return token.content
