"""Blocks as paragraphs and tables."""

from dataclasses import dataclass, replace
from typing import Any

from swissknife.report.docx.equations import equation
from swissknife.report.docx.language import reads_right_to_left
from swissknife.report.docx.numbering import Numbering, list_indent
from swissknife.report.docx.ooxml import FIELD_END, INDENT, field_start, paragraph, run, text_run
from swissknife.report.docx.outline import Outline
from swissknife.report.docx.runs import Look, Runs, Shared
from swissknife.report.docx.styles import list_style
from swissknife.report.docx.tables import table
from swissknife.report.markdown.nodes import SMALL, Node, plain

_INTRODUCED = ("bullet_list", "ordered_list", "table", "code_block", "math_block", "figure")
_SHORT_LINE = 160
_GAP = 'w:before="160"'


@dataclass(frozen=True)
class Place:
    """Where a block stands: the style of its text, and how many lists and quotes are around it."""

    style: str = "Body Text"
    lists: int = 0
    quotes: int = 0
    ends_list: bool = False

    @property
    def spacing(self) -> str:
        """Items lie close together, so the last line of a list makes room for what follows."""
        return 'w:after="160"' * (self.ends_list and self.style.startswith("List"))

    @property
    def indent(self) -> int:
        return list_indent(self.lists + self.quotes - 1)


@dataclass
class Blocks:
    runs: Runs
    shared: Shared
    outline: Outline
    numbering: Numbering
    width: int
    right_to_left: bool

    def write(self, blocks: list[Node], place: Place, before: str = "") -> str:
        """`before` is the kind of block that precedes these."""
        parts = []
        for node, following in zip(blocks, [*blocks[1:], None], strict=False):
            after = following.kind if following else ""
            if node.kind == "rule" and "heading" in (before, after):
                continue  # a heading already parts the sections
            parts.append(
                self._block(node, replace(place, ends_list=False) if after else place, before, following)
            )
            # Word joins tables that touch, and only a paragraph can make room below one.
            if node.kind == "table" and after not in ("paragraph", "heading", "rule"):
                parts.append(
                    paragraph(self.shared.styles["Table Text"], "", spacing='w:before="0" w:after="0"')
                )
            before = node.kind
        return "".join(parts)

    def text(self, spans: list[Node], style: str, opening: str = "", closing: str = "", **layout: Any) -> str:
        direction = reads_right_to_left(plain(spans), self.right_to_left)
        if direction and style == "Quote":  # a border does not change sides by itself
            style = "Quote Right to Left"
        content = opening + self.runs.write(spans, Look(self.width, direction)) + closing
        return paragraph(self.shared.styles[style], content, right_to_left=direction, **layout)

    def contents(self, entries: list[Node], title: str) -> str:
        """The page fields are empty until Word fills them in, since only it can know the numbers."""
        levels = [self.outline.level(heading) for heading in entries]
        top = min(levels)
        start = field_start(rf'TOC \o "{top}-{max(levels)}" \h \z')
        lines = [self.text([Node("text", title)], "TOC Heading")]
        for heading, level in zip(entries, levels, strict=True):
            anchor = self.outline.bookmarks[heading.target]
            page = run("<w:tab/>") + field_start(rf"PAGEREF {anchor} \h", dirty=True) + FIELD_END
            lines.append(
                self.text(
                    [Node("text", plain(heading.children))],
                    f"toc {level - top + 1}",
                    start * (heading is entries[0]) + f'<w:hyperlink w:anchor="{anchor}">',
                    f"{page}</w:hyperlink>" + FIELD_END * (heading is entries[-1]),
                    tabs=f'<w:tabs><w:tab w:val="right" w:leader="dot" w:pos="{self.width}"/></w:tabs>',
                )
            )
        return (
            '<w:sdt><w:sdtPr><w:docPartObj><w:docPartGallery w:val="Table of Contents"/><w:docPartUnique/>'
            f"</w:docPartObj></w:sdtPr><w:sdtContent>{''.join(lines)}</w:sdtContent></w:sdt>"
        )

    def _block(self, node: Node, place: Place, before: str, following: Node | None) -> str:
        styles, after = self.shared.styles, following.kind if following else ""
        indent = f'w:left="{place.indent}"' if place.indent else ""
        room = max(INDENT, self.width - place.indent)
        match node.kind:
            case "paragraph" if node.detail == SMALL:
                return self._anchored(node, "Table Source" if before == "table" else "Evidence", indent)
            case "paragraph":
                text = plain(node.children).rstrip()
                label = len(text) < _SHORT_LINE and [span.kind for span in node.children] == ["strong"]
                keep = label or (
                    after in _INTRODUCED and (text.endswith((":", "：")) or len(text) < _SHORT_LINE)
                )
                gap = _GAP if before == "table" else place.spacing
                return self.text(node.children, place.style, keep_next=keep, spacing=gap, indent=indent)
            case "heading":
                return self._heading(node, indent)
            case "figure":
                caption = node.children or ([Node("text", node.detail)] if node.detail else [])
                picture = self.runs.picture(node, room)
                figure = paragraph(styles["Figure"], picture, keep_next=bool(caption), indent=indent)
                return figure + (self.text(caption, "caption", indent=indent) if caption else "")
            case "math_block" if formula := equation(node.text, display=True):
                return paragraph(styles["Equation"], f"<m:oMathPara>{formula}</m:oMathPara>", indent=indent)
            case "math_block" | "code_block":
                return paragraph(styles["Source Code"], text_run(node.text), indent=indent)
            case "rule":
                return paragraph(styles["Rule"], "", indent=indent)
            case "blockquote":
                style = place.style if place.style == "footnote text" else "Quote"
                return self.write(node.children, replace(place, style=style, quotes=place.quotes + 1))
            case "table":
                credited = after == "paragraph" and following is not None and following.detail == SMALL
                return table(node, self.runs, styles, room, place.indent, self.right_to_left, credited)
        return self._list(node, place)

    def _heading(self, node: Node, indent: str) -> str:
        style = "Title" if node is self.outline.title else f"heading {self.outline.level(node)}"
        if node.target not in self.outline.bookmarks:  # inside a footnote
            return self.text([Node("strong", children=node.children)], "footnote text")
        return self._anchored(node, style, indent)

    def _anchored(self, node: Node, style: str, indent: str) -> str:
        if node.kind == "paragraph" and not node.target:
            return self.text(node.children, style, indent=indent)
        number = next(self.shared.ids)
        start = f'<w:bookmarkStart w:id="{number}" w:name="{self.outline.bookmarks[node.target]}"/>'
        return self.text(node.children, style, start, f'<w:bookmarkEnd w:id="{number}"/>', indent=indent)

    def _list(self, node: Node, place: Place) -> str:
        ordered = node.kind == "ordered_list"
        numbering = self.numbering.new_list(place.lists, node.number if ordered else None)
        style, continuation = place.style, place.style
        if place.style not in ("footnote text", "Quote"):
            style = list_style("List Number" if ordered else "List Bullet", place.lists)
            continuation = list_style("List Continue", place.lists)
        inside = replace(place, style=continuation, lists=place.lists + 1)
        # Three digits do not fit in the usual hanging indent.
        extra = INDENT // 3 * max(0, len(str(node.number + len(node.children) - 1)) - 2) if ordered else 0
        hanging = f'w:left="{inside.indent + extra}" w:hanging="{INDENT + extra}"'
        parts = []
        for item in node.children:
            spans, rest = opening_spans(item.children)
            inside = replace(
                inside, ends_list=item is node.children[-1] and (place.ends_list or not place.lists)
            )
            spacing = "" if rest else inside.spacing
            if item.detail and not ordered:  # the box takes the place of the bullet
                parts.append(
                    self.text(
                        spans, continuation, text_run(f"{item.detail}\t"), indent=hanging, spacing=spacing
                    )
                )
            else:
                box = item.detail and text_run(f"{item.detail} ")
                keep = bool(rest) and len(plain(spans)) < _SHORT_LINE
                indent = hanging if place.quotes or extra else ""
                parts.append(
                    self.text(
                        spans, style, box, numbering=numbering, indent=indent, keep_next=keep, spacing=spacing
                    )
                )
            parts.append(self.write(rest, inside))
        return "".join(parts)


def opening_spans(blocks: list[Node]) -> tuple[list[Node], list[Node]]:
    """What shares a line with a list item's or a footnote's number, and the blocks that follow it."""
    if blocks and blocks[0].kind == "paragraph":
        return blocks[0].children, blocks[1:]
    if blocks and blocks[0].kind == "heading":
        return [Node("strong", children=blocks[0].children)], blocks[1:]
    return [], blocks
