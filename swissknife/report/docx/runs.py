"""Spans as runs: formatting, direction, links, pictures, and the anchors of footnotes and comments."""

import re
from dataclasses import dataclass, field, replace
from itertools import count
from urllib.parse import unquote

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part

from swissknife.report.docx.equations import equation
from swissknife.report.docx.language import RIGHT_TO_LEFT_LETTER, WIDE
from swissknife.report.docx.ooxml import (
    FIELD_END,
    TWIPS_PER_INCH,
    bookmark,
    field_start,
    quoted,
    run,
    text_run,
    value,
)
from swissknife.report.docx.styles import Styles
from swissknife.report.markdown.nodes import QUIET, REPEATED, Node, plain
from swissknife.report.markdown.targets import Picture
from swissknife.report.markdown.text import RIGHT_TO_LEFT

_NO_MARGINS = 'distL="0" distR="0"'  # LibreOffice adds some otherwise
_EMU_PER_TWIP = 635
_FORMATS = {"strong": "<w:b/><w:bCs/>", "em": "<w:i/><w:iCs/>", "s": "<w:strike/>"}
_LINK_STYLES = {"quiet": "Evidence Link", "link": "Hyperlink"}
_POSITIONS = {"sup": "superscript", "sub": "subscript"}
# Word takes the direction of spaces and punctuation from their run, so each stretch needs its own.
_LATIN = rf"[^\W\d_{RIGHT_TO_LEFT}]"
_LEFT_TO_RIGHT_STRETCH = re.compile(rf"({_LATIN}(?:[^{RIGHT_TO_LEFT}()\[\]]*[^\W{RIGHT_TO_LEFT}])?)")
_RIGHT_TO_LEFT_STRETCH = re.compile(rf"([{RIGHT_TO_LEFT}](?:[\W\d{RIGHT_TO_LEFT}]*[{RIGHT_TO_LEFT}])?)")


@dataclass
class Shared:
    """What the body and the footnotes of one document number together."""

    styles: Styles
    bookmarks: dict[str, str]  # by heading anchor
    page_height: int
    notes: list[str] = field(default_factory=list)  # a label for each reference, in document order
    comments: list[str] = field(default_factory=list)
    pictures: dict[Picture, Part] = field(default_factory=dict)
    # Far above the ids that a template's headers use for their own drawings and bookmarks.
    ids: "count[int]" = field(default_factory=lambda: count(100_001))


@dataclass(frozen=True)
class Look:
    width: int  # the room for a picture, in twips
    right_to_left: bool = False
    size: str = ""
    marks: frozenset[str] = frozenset()


class Runs:
    def __init__(self, part: Part, shared: Shared) -> None:
        self._part = part
        self._shared = shared
        self._relations: dict[str | Part, str] = {}
        self._open_comments: list[int] = []

    def write(self, spans: list[Node], look: Look) -> str:
        parts = []
        after_note = False
        for node in spans:
            if node.kind == "note" and after_note:  # or notes 1 and 2 would read as 12
                parts.append(text_run(",", self._note_style()))
            parts.append(self._span(node, look))
            after_note = node.kind == "note" or (after_note and node.kind.startswith("comment"))
        return "".join(parts)

    def _span(self, node: Node, look: Look) -> str:
        match node.kind:
            case "text":
                return self._text(node.text, look)
            case "break":
                return run("<w:br/>")
            case "code":
                return text_run(node.text, self._properties(look, "Inline Code"))
            case "math":
                return equation(node.text, display=False) or self._span(Node("code", node.text), look)
            case "image":
                return self.picture(node, look.width)
            case "note":
                # Without these direction marks, LibreOffice draws the Arabic after a note over itself.
                mark = text_run("\u200e") * look.right_to_left
                return mark + self._reference(node) + mark
            case "comment_start":
                self._open_comments.append(len(self._shared.comments))
                self._shared.comments.append("")
                return f'<w:commentRangeStart w:id="{self._open_comments[-1]}"/>'
            case "comment_end":
                number = self._open_comments.pop()
                self._shared.comments[number] = node.text
                style = value("rStyle", self._shared.styles["annotation reference"])
                return f'<w:commentRangeEnd w:id="{number}"/>' + run(
                    f'<w:commentReference w:id="{number}"/>', style
                )
            case "link":
                return self._link(node, look)
        return self.write(node.children, replace(look, marks=look.marks | {node.kind}))

    def _reference(self, note: Node) -> str:
        """A repeated note is a cross-reference, which Word renumbers with the footnote itself."""
        notes, style = self._shared.notes, self._note_style()
        if note.detail == REPEATED:
            number = notes.index(note.text) + 1
            return field_start(rf"NOTEREF _RefNote{number} \f \h") + text_run(str(number), style) + FIELD_END
        notes.append(note.text)
        reference = run(f'<w:footnoteReference w:id="{len(notes)}"/>', style)
        return bookmark(f"_RefNote{len(notes)}", next(self._shared.ids), reference)

    def _note_style(self) -> str:
        return value("rStyle", self._shared.styles["footnote reference"])

    def _properties(self, look: Look, style: str = "", fonts: str = "") -> str:
        if not look.marks and not style:
            return fonts + look.size
        style = style or next((name for mark, name in _LINK_STYLES.items() if mark in look.marks), "")
        position = next((name for mark, name in _POSITIONS.items() if mark in look.marks), "")
        return (
            (style and value("rStyle", self._shared.styles[style]))
            + fonts
            + "".join(setting for mark, setting in _FORMATS.items() if mark in look.marks)
            + look.size
            + (position and value("vertAlign", position))
        )

    def _text(self, text: str, look: Look) -> str:
        # The hint gives quotation marks and dashes in Chinese text their full-width shapes.
        properties = self._properties(look, fonts='<w:rFonts w:hint="eastAsia"/>' * bool(WIDE.search(text)))
        if not look.right_to_left and not RIGHT_TO_LEFT_LETTER.search(text):
            return text_run(text, properties)
        stretches = (_LEFT_TO_RIGHT_STRETCH if look.right_to_left else _RIGHT_TO_LEFT_STRETCH).split(text)
        return "".join(
            text_run(stretch, properties + "<w:rtl/>" * (look.right_to_left != bool(index % 2)))
            for index, stretch in enumerate(stretches)
            if stretch
        )

    def _link(self, link: Node, look: Look) -> str:
        if not link.target.startswith("#"):
            target = f'r:id="{self._relate(link.target, RELATIONSHIP_TYPE.HYPERLINK)}"'
        elif anchor := self._shared.bookmarks.get(unquote(link.target[1:]).lower()):
            target = f'w:anchor="{anchor}"'
        else:
            return self.write(link.children, look)
        tip = link.detail and f' w:tooltip="{quoted(link.detail[:255])}"'
        # An address reads from left to right, down to its last slash.
        direction = look.right_to_left and "://" not in plain(link.children)
        marks = look.marks | {"quiet" if link.number == QUIET else "link"}
        content = self.write(link.children, replace(look, marks=marks, right_to_left=direction))
        return f"<w:hyperlink {target}{tip}>{content}</w:hyperlink>"

    def _relate(self, target: str | Part, kind: str) -> str:
        # python-docx's relate_to searches all earlier relationships, which is quadratic in the links.
        if target not in self._relations:
            self._relations[target] = f"rId{next(self._shared.ids)}"
            self._part.rels.add_relationship(kind, target, self._relations[target], isinstance(target, str))
        return self._relations[target]

    def picture(self, node: Node, room: int) -> str:
        picture, number = node.picture, next(self._shared.ids)
        assert picture
        # A figure leaves room on its page for its caption, a heading and the footnotes.
        scale = min(TWIPS_PER_INCH, room / picture.width, 0.45 * self._shared.page_height / picture.height)
        sides = picture.width * scale, picture.height * scale
        if picture.chart:  # its lettering does not shrink with it
            sides = room, min(0.82 * picture.height * TWIPS_PER_INCH, 0.7 * self._shared.page_height)
        size = 'cx="{}" cy="{}"'.format(*(max(1, round(side * _EMU_PER_TWIP)) for side in sides))
        description = quoted(plain(node.children).strip() or node.detail or unquote(node.target))
        names = f'id="{number}" name="Picture {number}" descr="{description}"'
        if picture.chart:
            from swissknife.report.docx.charts import chart_part

            relation = self._relate(chart_part(picture.chart, number), RELATIONSHIP_TYPE.CHART)
            kind, content = "chart", f'<c:chart r:id="{relation}"/>'
        else:
            kind, content = "picture", self._image(picture, number, names, size)
        return run(
            f"<w:drawing><wp:inline {_NO_MARGINS}><wp:extent {size}/><wp:docPr {names}/>"
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            f'<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/{kind}">'
            f"{content}</a:graphicData></a:graphic></wp:inline></w:drawing>"
        )

    def _image(self, picture: Picture, number: int, names: str, size: str) -> str:
        if picture not in self._shared.pictures:
            name = PackURI(f"/word/media/image{number}.{picture.format}")
            self._shared.pictures[picture] = Part(name, f"image/{picture.format}", picture.data)
        relation = self._relate(self._shared.pictures[picture], RELATIONSHIP_TYPE.IMAGE)
        return (
            f"<pic:pic><pic:nvPicPr><pic:cNvPr {names}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{relation}"/><a:stretch><a:fillRect/></a:stretch></pic:blipFill>'
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"/></pic:spPr></pic:pic>'
        )
