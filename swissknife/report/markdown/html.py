"""Markdown as HTML that runs nothing and loads nothing."""

from base64 import b64encode
from html import escape
from pathlib import Path
from urllib.parse import unquote
from uuid import uuid4
from xml.etree.ElementTree import tostring

from swissknife.report.markdown.mathml import to_mathml
from swissknife.report.markdown.nodes import SMALL, Node, Tree, plain, warning
from swissknife.report.markdown.tree import read

_ELEMENTS = {
    **{kind: kind for kind in ("strong", "em", "s", "sup", "sub", "blockquote")},
    **{"paragraph": "p", "bullet_list": "ul"},
}


def to_html(markdown: str, folder: str | Path) -> str:
    """An HTML fragment for a notebook or a page. Pictures from inside `folder` are inlined."""
    return HtmlWriter(read(markdown, Path(folder))).html()


def _text(text: str) -> str:
    # A notebook's MathJax pairs dollar signs, but only within one text node.
    return escape(text, quote=False).replace("$", "<span>$</span>")


class HtmlWriter:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._numbers = {label: number for number, label in enumerate(tree.notes, 1)}
        self._prefix = f"r{uuid4().hex[:6]}"  # one notebook can show several reports

    def html(self) -> str:
        body = self._all(self._tree.blocks)
        if self._tree.notes:
            notes = "".join(
                f'<li id="{self._prefix}.{self._numbers[label]}">{self._item(blocks)}</li>\n'
                for label, blocks in self._tree.notes.items()
            )
            body += f'<hr>\n<ol class="footnotes" style="font-size:0.85em">\n{notes}</ol>\n'
        return f'<div class="report tex2jax_ignore mathjax_ignore" dir="auto">\n{body}</div>\n'

    def _all(self, nodes: list[Node]) -> str:
        parts = []
        for before, node in zip([None, *nodes], nodes, strict=False):
            if before and before.kind == node.kind == "note":
                parts.append("<sup>,</sup>")
            parts.append(self._one(node))
        return "".join(parts)

    def _item(self, blocks: list[Node]) -> str:
        if blocks and blocks[0].kind == "paragraph":
            return self._all(blocks[0].children) + self._all(blocks[1:])
        return self._all(blocks)

    def _one(self, node: Node) -> str:
        match node.kind:
            case "text":
                return _text(node.text)
            case "break":
                return "<br>"
            case "rule":
                return "<hr>\n"
            case "code":
                return f"<code>{escape(node.text)}</code>"
            case "code_block":
                return f'<pre dir="ltr"><code>{escape(node.text)}</code></pre>\n'
            case "math":
                return _formula(node.text, display=False) or self._one(Node("code", node.text))
            case "math_block":
                return _formula(node.text, display=True) or self._one(Node("code_block", node.text))
            case "note":
                number, tip = self._numbers[node.text], escape(plain(self._tree.notes[node.text]))
                return f'<sup><a href="#{self._prefix}.{number}" title="{tip}">{number}</a></sup>'
            case "link":
                return self._link(node)
            case "image":
                return _image(node)
            case "figure":
                return f"<figure>{_image(node)}<figcaption>{self._all(node.children)}</figcaption></figure>\n"
            case "heading":
                name, anchor = f"h{node.number}", escape(f"{self._prefix}-{node.target}")
                return f'<{name} id="{anchor}">{self._all(node.children)}</{name}>\n'
            case "paragraph" if node.detail == SMALL:
                anchor = node.target and f' id="{self._prefix}-{escape(node.target)}"'
                return f"<p{anchor}><small>{self._all(node.children)}</small></p>\n"
            case "ordered_list":
                return f'<ol start="{node.number}">\n{self._all(node.children)}</ol>\n'
            case "list_item":
                box = node.detail and f"{node.detail} "
                return f"<li>{box}{self._item(node.children)}</li>\n"
            case "table":
                head, *rows = node.children
                body = "".join(self._row(row, "td") for row in rows)
                return f"<table>\n<thead>{self._row(head, 'th')}</thead>\n<tbody>{body}</tbody>\n</table>\n"
            case "comment_start":
                return ""
            case "comment_end":
                return self._all(warning(node))
        name = _ELEMENTS[node.kind]
        return f"<{name}>{self._all(node.children)}</{name}>" + ("\n" if name == "p" else "")

    def _link(self, link: Node) -> str:
        if link.target.startswith("#"):
            attributes = f'href="#{self._prefix}-{escape(unquote(link.target[1:]))}"'
        elif link.target.lower().startswith(("http:", "https:", "mailto:")):
            attributes = f'href="{escape(link.target)}" target="_blank" rel="noopener noreferrer"'
        else:
            return self._all(link.children)  # the browser cannot reach the run's folder
        return f"<a {attributes}>{self._all(link.children)}</a>"

    def _row(self, row: Node, name: str) -> str:
        cells = (
            f'<{name} style="text-align:{cell.detail or "start"}">{self._all(cell.children)}</{name}>'
            for cell in row.children
        )
        return f"<tr>{''.join(cells)}</tr>\n"


def _formula(tex: str, display: bool) -> str:
    root = to_mathml(tex, display)
    return "" if root is None else tostring(root, encoding="unicode", short_empty_elements=False)


def _image(node: Node) -> str:
    assert node.picture
    source = f"data:image/{node.picture.format};base64,{b64encode(node.picture.data).decode()}"
    size = f"width:{node.picture.width:.2f}in;max-width:100%"
    return f'<img src="{source}" alt="{escape(plain(node.children))}" style="{size}">'
