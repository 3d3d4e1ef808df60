"""Markdown that is safe on GitHub and in Jupyter.

It is written afresh from the tree, so nothing that another parser might read differently is copied through.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from swissknife.report.markdown.inline_rules import is_punctuation
from swissknife.report.markdown.mathml import ACTIVE_COMMAND
from swissknife.report.markdown.nodes import Node, Tree, plain, warning
from swissknife.report.markdown.text import escape, escape_fragment
from swissknife.report.markdown.tree import TICKED, UNTICKED, read

_MARKS = {"strong": "**", "em": "*", "s": "~~"}
_RULERS = {"": "---", "left": ":--", "center": ":-:", "right": "--:"}
_BOXES = {"": "", UNTICKED: "[ ] ", TICKED: "[x] "}
_SCRIPTS = {
    "sup": ("^", str.maketrans("0123456789+-=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁿ")),
    "sub": ("_", str.maketrans("0123456789+-=()", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")),
}
# Brackets that no parser takes for a link, a note, a task or a definition are easier to read bare.
_HARMLESS_BRACKETS = re.compile(r"(?<!\\)\\\[(\d|\w[\w ,.:;%-]+)\\\](?![(:])")
_LIKE_A_DEFINITION = re.compile(r"""[^ \t\n]*+(?:[ \t]*$|\s+["'(](?s:.*)["')][ \t]*$)""", re.MULTILINE)
_HARMLESS_SIGN = re.compile(r"\A(\s*)\\([:=+-])(?=[\w$]|\\\$)")


def sanitize(markdown: str, folder: str | Path) -> str:
    """The same report with no HTML, no remote picture, no unsafe link and no price taken for maths."""
    return to_markdown(read(markdown, Path(folder)))


def to_markdown(tree: Tree) -> str:
    notes = [_hang(f"[^{_label(label)}]: ", _note(blocks), 4) for label, blocks in tree.notes.items()]
    return "\n\n".join([_blocks(tree.blocks), *notes]) + "\n"


def _note(blocks: list[Node]) -> str:
    """Jupyter has no footnotes. Two blank words stop it from taking a note for a link's definition."""
    text, blanks = _blocks(blocks), "&#32; &#32;"
    if not blocks or blocks[0].kind != "paragraph":
        return f"{blanks}\n\n{text}"
    return blanks * bool(_LIKE_A_DEFINITION.match(text)) + text


def _label(label: str) -> str:
    return re.sub(r"[^\w-]", lambda match: f"-{ord(match[0]):x}", label)


def _hang(marker: str, text: str, indent: int) -> str:
    return (marker + re.sub(r"\n(?=.)", "\n" + " " * indent, text)).rstrip()


def _blocks(blocks: list[Node], separator: str = "\n\n") -> str:
    # Two lists in a row stay two only if their markers differ.
    runs = (enumerate(run) for _, run in groupby(blocks, lambda block: block.kind))
    return separator.join(_block(block, index % 2) for run in runs for index, block in run)


def _block(node: Node, variant: int) -> str:
    match node.kind:
        case "heading":
            return f"{'#' * node.number} {_spans(node.children, ' ')}".rstrip()
        case "figure":
            caption = _spans(node.children, " ")
            return _image(node) + (f"\n\n{caption}" if caption else "")
        case "code_block":
            fence = _longer_than_backticks(node.text, 3)
            return f"{fence}{re.sub(r'[^A-Za-z0-9+#-]', '', node.detail)}\n{node.text}\n{fence}"
        case "math_block":
            tex = _inert_tex(node.text)
            if tex is None:
                return _block(Node("code_block", node.text), 0)
            return f"$$\n{tex}\n$$" if re.match(r"[A-Za-z({]|\\[A-Za-z]", tex) else f"$${tex}$$"
        case "rule":
            return "***"
        case "blockquote":
            return "\n".join(f"> {line}".rstrip() for line in _blocks(node.children).split("\n"))
        case "bullet_list" | "ordered_list":
            return _list(node, variant)
        case "table":
            rows = [[_cell(cell) for cell in row.children] for row in node.children]
            rows.insert(1, [_RULERS[cell.detail] for cell in node.children[0].children])
            return "\n".join(f"| {' | '.join(row)} |" for row in rows)
    return re.sub(r"(?:  \n\s*)+", "  \n", _spans(node.children, "  \n"))


def _list(node: Node, variant: int) -> str:
    def is_tight(item: Node) -> bool:
        nested = item.children[1:]
        return all(block.kind.endswith("_list") and block.number == 1 for block in nested) and all(
            block.kind == "paragraph" for block in item.children[:1]
        )

    separator = "\n" if all(map(is_tight, node.children)) else "\n\n"
    items = []
    for number, item in enumerate(node.children, node.number):
        marker = f"{number}{'.)'[variant]} " if node.kind == "ordered_list" else f"{'-+'[variant]} "
        items.append(_hang(marker + _BOXES[item.detail], _blocks(item.children, separator), len(marker)))
    return separator.join(items)


def _cell(cell: Node) -> str:
    # Only HTML can break a line inside a cell.
    return re.sub(r"(?<!\\)\|", r"\\|", _spans(cell.children, " · ").replace("· •", "•"))


def _spans(spans: list[Node], line_break: str) -> str:
    return _join(spans, line_break).strip()


def _join(spans: list[Node], line_break: str) -> str:
    parts: list[tuple[str, str]] = []
    for kind, run in groupby(_shown(spans), lambda node: node.kind):
        nodes = list(run)
        if kind == "text":
            escaped = _HARMLESS_BRACKETS.sub(r"[\1]", escape_fragment(plain(nodes)))
            parts.append((kind, _HARMLESS_SIGN.sub(r"\1\2", escaped)))
        elif kind in _MARKS:
            inner = _join([child for node in nodes for child in node.children], line_break)
            core = inner.strip()
            before, _, after = inner.partition(core) if core else (inner, "", "")
            parts += [("text", before), (kind, core), ("text", after)]
        elif kind == "code":
            parts.append((kind, _code(plain(nodes))))
        else:
            parts += [(kind, line_break if kind == "break" else _span(node)) for node in nodes]
    parts = [part for part in parts if part[1]]
    return "".join(_fitted(parts, index) for index in range(len(parts)))


def _shown(spans: list[Node]) -> Iterator[Node]:
    for node in spans:
        if node.kind in _SCRIPTS:
            sign, digits = _SCRIPTS[node.kind]
            text = plain(node.children)
            if all(child.kind == "text" for child in node.children) and set(map(ord, text)) <= set(digits):
                yield Node("text", text.translate(digits))
            else:
                yield from [Node("text", sign if text[:1].isalpha() else ""), *_shown(node.children)]
        elif node.kind == "math" and _inert_tex(node.text) is None:
            yield Node("code", node.text)
        elif node.kind == "comment_end":
            yield from warning(node)
        elif node.kind != "comment_start" and (node.text or node.kind != "text"):
            yield node


def _fitted(parts: list[tuple[str, str]], index: int) -> str:
    """One part, changed so that it does not combine with its neighbours."""
    kind, text = parts[index]
    if kind in _MARKS:
        return f"{_MARKS[kind]}{text}{_MARKS[kind]}"
    if kind != "text":
        return text
    before_kind, before = parts[index - 1] if index else ("", "")
    after_kind, after = parts[index + 1] if index + 1 < len(parts) else ("", "")
    # CommonMark does not close **this:**before a letter, but it does before a character reference.
    if text[0].isalnum() and (
        (before_kind in _MARKS and is_punctuation(before[-1]))
        or (before_kind == "math" and text[0].isascii())
    ):
        text = f"&#{ord(text[0])};{text[1:]}"
    if text[-1].isalnum() and after_kind in _MARKS and is_punctuation(after[0]):
        text = f"{text[:-1]}&#{ord(text[-1])};"
    return "\\" + text if before_kind == "note" and text[0] in "(:" else text


def _span(node: Node) -> str:
    match node.kind:
        case "math":
            return f"${_inert_tex(node.text)}$"
        case "note":
            return f"[^{_label(node.text)}]"
        case "image":
            return _image(node)
    shown = _spans(node.children, " ")
    if plain(node.children) == node.target and re.match(r"https?://", node.target):
        shown = re.sub(r"\\(?=://|\.)", "", shown)
    return f"[{shown}]({_destination(node)})"


def _image(node: Node) -> str:
    return f"![{escape(plain(node.children))}]({_destination(node)})"


def _destination(node: Node) -> str:
    address = re.sub(r"[()$]|&(?=#?\w+;)", lambda match: "\\" + match[0], node.target)
    title = escape(node.detail).replace('"', "&quot;")
    return f'{address} "{title}"' if title else address


def _code(text: str) -> str:
    text = text.replace("\n", " ")
    ticks = _longer_than_backticks(text, 1)
    pad = " " if "`" in text or (text.strip() and text[0] == text[-1] == " ") else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def _longer_than_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _inert_tex(tex: str) -> str | None:
    """The formula in a form that is harmless also where maths is not rendered, if it has one."""
    if ACTIVE_COMMAND.search(tex) or re.search(r"`|(?<!\\)\$|\\<|\\\Z|://|www\.|\[\^", tex):
        return None
    return " ".join(tex.replace("<", r"\lt ").replace("](", "] (").split())
