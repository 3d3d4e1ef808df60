"""A Markdown draft, parsed once: its tree, its citations and its statements."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Self

from swissknife.report.draft.coverage import read_statements
from swissknife.report.draft.parsing import parse
from swissknife.report.draft.statements import Statement
from swissknife.report.markdown.nodes import Node, plain, walk
from swissknife.report.markdown.spans import trimmed
from swissknife.report.markdown.text import printable


@dataclass(frozen=True)
class Draft:
    """Nothing changes a draft's nodes: whoever needs another tree makes a copy."""

    text: str
    blocks: list[Node]
    statements: list[Statement]

    @classmethod
    def read(cls, text: str, ids: Collection[str]) -> Self:
        """`ids` are those of the sources held, which are recognised without their @."""
        text = printable(text)
        blocks = []
        for block in parse(text, ids):
            figures = _take_figures(block)
            is_spent = figures and block.kind == "paragraph" and not _says_something(block)
            blocks += figures if is_spent else [block, *figures]
        return cls(text, blocks, read_statements(blocks, text))


def _take_figures(block: Node) -> list[Node]:
    """A picture inside a line becomes a figure after its block, with the citation that follows it."""
    figures = []
    for parent in walk([block]):
        spans = parent.children
        while image := next((node for node in spans if node.kind == "image"), None):
            at = spans.index(image)
            cited = list(takewhile(lambda node: node.kind == "citation", spans[at + 1 :]))
            figures.append(replace(image, kind="figure", children=image.children + cited))
            del spans[at : at + 1 + len(cited)]
            trimmed(spans)
    return figures


def _says_something(block: Node) -> bool:
    return bool(plain([block]).strip(" .。")) or any(node.kind == "citation" for node in walk([block]))
