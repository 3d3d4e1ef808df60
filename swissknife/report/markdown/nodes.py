"""A report as a tree that holds only what is safe to show. Every writer starts from it.

Blocks: paragraph, heading, figure, code_block, math_block, rule, blockquote, bullet_list, ordered_list,
list_item, table, tr, cell. Spans: text, break, code, math, image, note, comment_start, comment_end, and
the containers strong, em, s, sup, sub and link.
A draft's tree has citations too, and is safe only once published.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from urllib.parse import quote

from swissknife.report.markdown.targets import Picture
from swissknife.report.markdown.text import one_line
from swissknife.text.cutting import shorten

Span = tuple[int, int]
ANCHORS = ("note", "citation")
SMALL = "small"  # the detail of a paragraph in small print
REPEATED = "repeated"  # the detail of a note that refers to an earlier one's text
QUIET = 1  # the number of a link that is not underlined


@dataclass(slots=True, eq=False)
class Node:
    kind: str
    text: str = ""  # of text, code and maths; a note's label; what a comment says
    children: list["Node"] = field(default_factory=list)
    target: str = ""  # a link's or picture's address; a heading's or paragraph's anchor
    number: int = 0  # a heading's level; a list's first number
    detail: str = ""  # a cell's alignment; the language of code; a task's box; a title
    picture: Picture | None = None
    span: Span | None = None  # in a draft, the offsets of its sentence, picture or row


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


def rewrite(nodes: Iterable[Node], change: Callable[[Node], list[Node] | None]) -> list[Node]:
    """A copy with what `change` returns in place of each node, if not None. What is left empty goes."""
    result: list[Node] = []
    for node in nodes:
        if (changed := change(node)) is not None:
            result += changed
        elif (children := rewrite(node.children, change)) or not node.children:
            result.append(replace(node, children=children))
    return result


def text(words: str) -> Node:
    return Node("text", one_line(words))


def styled(kind: str, words: str) -> Node:
    return Node(kind, children=[text(words)])


def link(words: str, address: str) -> Node:
    """Just the words, if there is no address."""
    target = quote(address, safe=":/?#@!$&*+,;=%~", errors="replace")
    return Node("link", children=[text(words)], target=target) if address else text(words)


def filled(template: str, **values: object) -> list[Node]:
    """Like `str.format`, where a value may be a list of spans."""
    parts = (values[part] if index % 2 else part for index, part in enumerate(re.split("[{}]", template)))
    return [node for part in parts for node in (part if isinstance(part, list) else [text(str(part))])]


def joined(parts: Iterable[list[Node]], separator: str) -> list[Node]:
    return [node for part in parts for node in (text(separator), *part)][1:]


def warning(comment_end: Node) -> list[Node]:
    """A comment as words in the text, for a format that has no margin."""
    return [text(" ("), styled("strong", f"⚠ {shorten(comment_end.text, 250)}"), text(")")]


def name_headings(blocks: list[Node]) -> None:
    """Give each heading the anchor that GitHub would, so that [links](#like-this) work everywhere."""
    seen: Counter[str] = Counter()
    for node in walk(blocks):
        if node.kind == "heading":
            name = slug(plain(node.children))
            node.target = f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1


def slug(heading: str) -> str:
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
