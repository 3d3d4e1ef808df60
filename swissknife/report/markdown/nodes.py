"""A report as a tree that holds only what is safe to show. Every writer starts from it.

Blocks: paragraph, heading, figure, code_block, math_block, rule, blockquote, bullet_list, ordered_list,
list_item, table, tr, cell. Spans: text, break, code, math, image, note, comment_start, comment_end, and
the containers strong, em, s, sup, sub and link.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from swissknife.report.markdown.targets import Picture

ANCHORS = ("note", "comment_start", "comment_end")


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    text: str = ""  # of text, code and maths; a note's label; what a comment says
    children: list["Node"] = field(default_factory=list)
    target: str = ""  # a link's or picture's address; a heading's anchor
    number: int = 0  # a heading's level; a list's first number
    detail: str = ""  # a cell's alignment; the language of code; a task's box; a title
    picture: Picture | None = None


@dataclass(frozen=True)
class Tree:
    blocks: list[Node]
    notes: dict[str, list[Node]]  # by label, in the order of first use


def walk(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        yield node
        if node.children:
            yield from walk(node.children)


def plain(nodes: Iterable[Node]) -> str:
    """What the spans say, without formatting, notes or comments."""
    return "".join(node.text for node in walk(nodes) if node.kind in ("text", "code", "math", "break"))


def name_headings(blocks: list[Node]) -> None:
    """Give each heading the anchor that GitHub would, so that [links](#like-this) work everywhere."""
    seen: Counter[str] = Counter()
    for node in walk(blocks):
        if node.kind == "heading":
            slug = re.sub(r"[^\w -]", "", plain(node.children).lower()).replace(" ", "-")
            node.target = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
