"""The design, as named Word styles. A template's own style of the same name always wins."""

from dataclasses import dataclass

from docx.oxml.ns import qn

from swissknife.report.docx.language import Languages
from swissknife.report.docx.ooxml import INDENT, Element, fragment, quoted, value

FONT, COMPLEX_FONT, MONOSPACE_FONT = "Calibri", "Arial", "Consolas"
ACCENT, LINK, MUTED, LINE, WASH = "1F3A5F", "1A5FA8", "595F69", "C9CFD8", "F2F4F7"
LIST_STYLE_LEVELS = 5
CELL_MARGIN = 90


@dataclass(frozen=True)
class Style:
    paragraph: str = ""
    run: str = ""
    based_on: str = "Normal"
    kind: str = "paragraph"
    built_in: bool = True
    table: str = ""


def _font(points: float, color: str = "", bold: bool = False) -> str:
    size = round(points * 2)
    return (
        "<w:b/><w:bCs/>" * bold + (color and value("color", color)) + value("sz", size) + value("szCs", size)
    )


def _space(before: int, after: int, line: int = 240) -> str:
    return f'<w:spacing w:before="{before}" w:after="{after}" w:line="{line}" w:lineRule="auto"/>'


def _border(side: str, eighths: int, color: str, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="{space}" w:color="{color}"/>'


def _heading(level: int, points: float, before: int, color: str) -> Style:
    layout = "<w:keepNext/><w:keepLines/>" + _space(before, 100) + value("outlineLvl", level - 1)
    return Style(layout, _font(points, color, bold=True))


def list_style(name: str, depth: int) -> str:
    return f"{name} {min(depth + 1, LIST_STYLE_LEVELS)}" if depth else name


_SHADE = f'<w:shd w:val="clear" w:color="auto" w:fill="{WASH}"/>'
_MONOSPACE = f'<w:rFonts w:ascii="{MONOSPACE_FONT}" w:hAnsi="{MONOSPACE_FONT}"/>'
_CODE_BOX = "".join(_border(side, 4, WASH, 4) for side in ("top", "left", "bottom", "right"))
_TABLE = (
    f"<w:tblPr><w:tblBorders>{_border('top', 8, ACCENT)}{_border('bottom', 8, ACCENT)}"
    f"{_border('insideH', 4, LINE)}</w:tblBorders><w:tblCellMar>"
    f'<w:left w:w="{CELL_MARGIN}" w:type="dxa"/><w:right w:w="{CELL_MARGIN}" w:type="dxa"/>'
    '</w:tblCellMar></w:tblPr><w:tblStylePr w:type="firstRow"><w:tcPr>'
    f"<w:tcBorders>{_border('bottom', 6, ACCENT)}</w:tcBorders>{_SHADE}</w:tcPr></w:tblStylePr>"
)
_DESIGN = {
    "Normal": Style(based_on=""),
    "Body Text": Style(_space(0, 140, 271)),
    "Title": Style(
        f"<w:keepNext/><w:keepLines/><w:pBdr>{_border('bottom', 8, ACCENT, 8)}</w:pBdr>{_space(0, 300)}",
        _font(22, ACCENT, bold=True),
    ),
    "heading 1": _heading(1, 16, 360, ACCENT),
    "heading 2": _heading(2, 13, 260, ACCENT),
    "heading 3": _heading(3, 11.5, 200, ACCENT),
    **{f"heading {level}": _heading(level, 11, 160, MUTED) for level in (4, 5, 6)},
    **{
        list_style(name, depth): Style(_space(0, 60, 264))
        for name in ("List Bullet", "List Number", "List Continue")
        for depth in range(LIST_STYLE_LEVELS)
    },
    "Quote": Style(
        f'<w:pBdr>{_border("left", 18, LINE, 10)}</w:pBdr><w:ind w:left="{INDENT}" w:right="{INDENT}"/>',
        value("color", MUTED),
        "Body Text",
    ),
    "Quote Right to Left": Style(
        f'<w:pBdr><w:left w:val="nil"/>{_border("right", 18, LINE, 10)}</w:pBdr>',
        based_on="Quote",
        built_in=False,
    ),
    "Source Code": Style(
        f'<w:pBdr>{_CODE_BOX}</w:pBdr>{_SHADE}{_space(100, 180)}<w:ind w:left="90" w:right="90"/>'
        + value("jc", "left"),
        _MONOSPACE + "<w:noProof/>" + _font(9),
        built_in=False,
    ),
    "Equation": Style(_space(60, 140) + value("jc", "center"), built_in=False),
    "Figure": Style("<w:keepLines/>" + _space(160, 80) + value("jc", "center"), built_in=False),
    "caption": Style("<w:keepLines/>" + _space(0, 220) + value("jc", "center"), _font(9.5, MUTED)),
    "Rule": Style(f"<w:pBdr>{_border('bottom', 4, LINE)}</w:pBdr>{_space(0, 180)}", _font(4), built_in=False),
    "Table Text": Style(_space(50, 50) + '<w:ind w:firstLine="0"/>', _font(9.5), built_in=False),
    "Table Heading": Style("<w:keepNext/>", "<w:b/><w:bCs/>", "Table Text", built_in=False),
    "TOC Heading": Style("<w:keepNext/>" + _space(240, 100), _font(13, ACCENT, bold=True)),
    "toc 1": Style(_space(60, 20), value("color", ACCENT)),
    "toc 2": Style(_space(0, 10) + f'<w:ind w:left="{INDENT}"/>', _font(10, MUTED)),
    "footer": Style(run=_font(9, MUTED)),
    "footnote text": Style(_space(0, 20), _font(8)),
    "Evidence": Style(_space(0, 100), _font(8.5), built_in=False),
    "Table Source": Style(_space(80, 200), value("color", MUTED), "Evidence", built_in=False),
    "Evidence Link": Style(run=value("color", LINK), based_on="", kind="character", built_in=False),
    "annotation text": Style(run=_font(10)),
    "footnote reference": Style(run=value("vertAlign", "superscript"), based_on="", kind="character"),
    "annotation reference": Style(run=_font(8), based_on="", kind="character"),
    "Hyperlink": Style(run=value("color", LINK) + value("u", "single"), based_on="", kind="character"),
    "Inline Code": Style(
        run=_MONOSPACE + "<w:noProof/>" + _SHADE, based_on="", kind="character", built_in=False
    ),
    "Report Table": Style(based_on="", kind="table", built_in=False, table=_TABLE),
}


def defaults(languages: Languages) -> str:
    """What every style of our own design starts from."""
    east_asian = languages.east_asian.east_asian_font
    fonts = f'w:ascii="{FONT}" w:hAnsi="{FONT}" w:eastAsia="{east_asian}" w:cs="{COMPLEX_FONT}"'
    return (
        f"<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts {fonts}/>{_font(11)}</w:rPr></w:rPrDefault>"
        "<w:pPrDefault><w:pPr><w:widowControl/></w:pPr></w:pPrDefault></w:docDefaults>"
    )


class Styles:
    """Finds styles by name, because ids differ with the language of the Word that saved a template."""

    def __init__(self, root: Element) -> None:
        self._root = root
        self._taken = {style.get(qn("w:styleId"), "").lower() for style in root.iter(qn("w:style"))}
        self._ids = {
            (name.get(qn("w:val"), "").lower(), style.get(qn("w:type"))): quoted(
                style.get(qn("w:styleId"), "")
            )
            for style in root.iter(qn("w:style"))
            for name in style.iter(qn("w:name"))
        }

    def __getitem__(self, name: str) -> str:
        """The style's id. A style that the document lacks is added."""
        key = (name.lower(), _DESIGN[name].kind)
        if key not in self._ids:
            self._ids[key] = self._add(name, _DESIGN[name])
        return self._ids[key]

    def add_all(self) -> None:
        """So that whoever edits the report finds the rest of the design in Word's gallery."""
        for name in _DESIGN:
            self[name]

    def _add(self, name: str, style: Style) -> str:
        identifier = "".join(word[0].upper() + word[1:] for word in name.split()).replace("Toc", "TOC")
        identifier = identifier.replace("Annotation", "Comment")
        while identifier.lower() in self._taken:
            identifier += "X"
        self._taken.add(identifier.lower())
        flags = ' w:default="1"' * (name == "Normal") + ' w:customStyle="1"' * (not style.built_in)
        content = (
            value("name", name)
            + (style.based_on and value("basedOn", self[style.based_on]))
            + (value("next", self["Body Text"]) if name.startswith(("heading", "Title")) else "")
            + "<w:qFormat/>" * (style.kind == "paragraph")
            + (style.paragraph and f"<w:pPr>{style.paragraph}</w:pPr>")
            + (style.run and f"<w:rPr>{style.run}</w:rPr>")
            + style.table
        )
        self._root.extend(
            fragment(f'<w:style w:type="{style.kind}"{flags} w:styleId="{identifier}">{content}</w:style>')
        )
        return identifier
