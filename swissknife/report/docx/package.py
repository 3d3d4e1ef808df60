"""The file around the text: a blank one or the user's template, with its parts, page and properties."""

from datetime import UTC, datetime
from io import BytesIO
from pathlib import Path

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part, XmlPart
from docx.oxml.ns import qn
from docx.oxml.simpletypes import ST_SignedTwipsMeasure
from docx.package import Package
from docx.parts.document import DocumentPart
from lxml import etree

from swissknife.report.docx import styles
from swissknife.report.docx.language import Languages
from swissknife.report.docx.ooxml import (
    FIELD_END,
    Element,
    element,
    field_start,
    fragment,
    paragraph,
    quoted,
    text_run,
    value,
)
from swissknife.report.docx.template import open_template
from swissknife.report.docx.theme import font_table, theme

_A4_WIDTH, _A4_HEIGHT, _MARGIN, _FOOTER_MARGIN = 11906, 16838, 1304, 624
_PAGE = (
    f'<w:sectPr><w:pgSz w:w="{_A4_WIDTH}" w:h="{_A4_HEIGHT}"/><w:pgMar w:top="{_MARGIN}" w:right="{_MARGIN}" '
    f'w:bottom="{_MARGIN}" w:left="{_MARGIN}" w:header="680" w:footer="{_FOOTER_MARGIN}" '
    'w:gutter="0"/></w:sectPr>'
)
# Without this, Word opens the file in compatibility mode.
_SETTINGS = (
    '<w:compat><w:compatSetting w:name="compatibilityMode" '
    'w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>'
)
_FOOTNOTE_SETTINGS = '<w:footnotePr><w:footnote w:id="-1"/><w:footnote w:id="0"/></w:footnotePr>'
_AFTER_FOOTNOTE_SETTINGS = (
    "compat rsids mathPr attachedSchema themeFontLang clrSchemeMapping doNotIncludeSubdocsInStats "
    "doNotAutoCompressPictures shapeDefaults decimalSymbol listSeparator docId chartTrackingRefBased"
)
_AFTER_LANGUAGE = ("w:eastAsianLayout", "w:specVanish", "w:oMath")


class WordFile:
    def __init__(self, template: str | Path | None, languages: Languages) -> None:
        self.main = _blank() if template is None else open_template(Path(template).expanduser())
        self._package = self.main.package
        self._body = self.main.element.body
        if self._body.sectPr is None:
            self._body.extend(fragment(_PAGE))
        self._section = self._body.sectPr
        self._languages = languages
        style_sheet = self.part("styles", styles.defaults(languages)).element
        _set_languages(style_sheet, languages)
        self.styles = styles.Styles(style_sheet)
        self.styles.add_all()
        self.part("settings", _SETTINGS)
        self._add_theme_and_fonts()
        self._number_pages()

    def part(self, name: str, content: str = "") -> XmlPart:
        """The styles, settings, numbering, footnotes or comments, created with `content` if absent."""
        relation = getattr(RELATIONSHIP_TYPE, name.upper())
        for known in self.main.rels.values():
            if known.reltype == relation:
                return known.target_part  # type: ignore[no-any-return]
        content_type = getattr(CONTENT_TYPE, f"WML_{name.upper()}")
        part = XmlPart(PackURI(f"/word/{name}.xml"), content_type, element(name, content), self._package)
        self.main.relate_to(part, relation)
        return part

    def footnotes(self) -> XmlPart:
        separators = "".join(
            f'<w:footnote w:type="{kind}" w:id="{number}"><w:p><w:pPr><w:spacing w:after="0" w:line="240" '
            f'w:lineRule="auto"/></w:pPr><w:r><w:{kind}/></w:r></w:p></w:footnote>'
            for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
        )
        settings = self.part("settings").element
        later = (
            child
            for child in settings.iterchildren("{*}*")
            if _name(child) in _AFTER_FOOTNOTE_SETTINGS.split()
        )
        at = next(map(settings.index, later), len(settings))
        settings[at:at] = fragment(_FOOTNOTE_SETTINGS)
        return self.part("footnotes", separators)

    def text_area(self) -> tuple[int, int]:
        """The width of a column and the height of a page's text, in twips."""

        def twips(path: str, default: int = _MARGIN) -> int:
            # Read as signed, the one measure for which python-docx accepts Google Docs' fractions.
            found = self._section.xpath(path)
            return abs(int(ST_SignedTwipsMeasure.convert_from_xml(found[0]).twips)) if found else default

        width = twips("w:pgSz/@w:w", _A4_WIDTH) - twips("w:pgMar/@w:left") - twips("w:pgMar/@w:right")
        height = twips("w:pgSz/@w:h", _A4_HEIGHT) - twips("w:pgMar/@w:top") - twips("w:pgMar/@w:bottom")
        columns = max(1, twips("w:cols/@w:num", 1))
        gaps = twips("w:pgMar/@w:gutter", 0) + twips("w:cols/@w:space", 720) * (columns - 1)
        return (width - gaps) // columns, height

    def _add_theme_and_fonts(self) -> None:
        present = {known.reltype for known in self.main.rels.values()}
        if RELATIONSHIP_TYPE.THEME not in present:
            part = Part(PackURI("/word/theme/theme1.xml"), CONTENT_TYPE.OFC_THEME, theme())
            self.main.relate_to(part, RELATIONSHIP_TYPE.THEME)
        if RELATIONSHIP_TYPE.FONT_TABLE not in present:
            fonts = element("fonts", font_table(self._languages.east_asian.east_asian_font))
            part = XmlPart(PackURI("/word/fontTable.xml"), CONTENT_TYPE.WML_FONT_TABLE, fonts, self._package)
            self.main.relate_to(part, RELATIONSHIP_TYPE.FONT_TABLE)

    def _number_pages(self) -> None:
        shown = {
            _name(reference): self.main.related_parts[reference.get(qn("r:id"))].element
            for reference in self._section.xpath("(w:headerReference | w:footerReference)[@w:type='default']")
        }
        fields = ".//w:instrText/text() | .//w:fldSimple/@w:instr"
        if any("PAGE" in code.upper().split() for root in shown.values() for code in root.xpath(fields)):
            return
        number = paragraph(
            self.styles["footer"], field_start("PAGE") + text_run("1") + FIELD_END, align="center"
        )
        if "footerReference" in shown:
            shown["footerReference"].extend(fragment(number))
            return
        # LibreOffice saves a page that has no footer with no room for one.
        for margins in self._section.xpath("w:pgMar[@w:footer='0']"):
            margins.set(qn("w:footer"), str(_FOOTER_MARGIN))
        name = self._package.next_partname("/word/footer%d.xml")
        footer = XmlPart(name, CONTENT_TYPE.WML_FOOTER, element("ftr", number), self._package)
        identifier = self.main.relate_to(footer, RELATIONSHIP_TYPE.FOOTER)
        self._section[:0] = fragment(f'<w:footerReference w:type="default" r:id="{identifier}"/>')

    def finish(self, body: str, title: str) -> bytes:
        if self._languages.main.right_to_left and not self._section.xpath("w:bidi"):
            following = ("w:rtlGutter", "w:docGrid", "w:printerSettings", "w:sectPrChange")
            self._section.insert_element_before(*fragment("<w:bidi/>"), *following)
        # Moving a large tree between documents is slow in lxml, so the small one joins the large one.
        document = element("document", f"<w:body>{body}</w:body>")
        etree.strip_attributes(self._section, "{*}rsidR", "{*}rsidRPr", "{*}rsidSect")
        document.body.append(self._section)
        self.main._element = document
        self._describe(title)
        self._package.save(buffer := BytesIO())
        return buffer.getvalue()

    def _describe(self, title: str) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        properties = (
            '<?xml version="1.0" encoding="UTF-8" standalone="yes"?><cp:coreProperties '
            'xmlns:cp="http://schemas.openxmlformats.org/package/2006/metadata/core-properties" '
            'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:dcterms="http://purl.org/dc/terms/" '
            'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">'
            f"<dc:title>{quoted(title[:255])}</dc:title><dc:creator>swissknife</dc:creator>"
            f"<dc:language>{self._languages.main.tag}</dc:language><cp:revision>1</cp:revision>"
            f'<dcterms:created xsi:type="dcterms:W3CDTF">{now}</dcterms:created>'
            f'<dcterms:modified xsi:type="dcterms:W3CDTF">{now}</dcterms:modified></cp:coreProperties>'
        )
        part = Part(PackURI("/docProps/core.xml"), CONTENT_TYPE.OPC_CORE_PROPERTIES, properties.encode())
        self._package.relate_to(part, RELATIONSHIP_TYPE.CORE_PROPERTIES)


def _name(node: Element) -> str:
    return str(etree.QName(node).localname)


def _blank() -> DocumentPart:
    package = Package()
    document = element("document", "<w:body/>")
    main = DocumentPart(PackURI("/word/document.xml"), CONTENT_TYPE.WML_DOCUMENT_MAIN, document, package)
    package.relate_to(main, RELATIONSHIP_TYPE.OFFICE_DOCUMENT)
    return main


def _set_languages(style_sheet: Element, languages: Languages) -> None:
    """Proof the text in its own language. A template's regional choice, such as en-GB, stays."""
    tags = {"val": languages.latin, "eastAsia": languages.east_asian.tag, "bidi": languages.complex}
    for properties in style_sheet.xpath("w:docDefaults/w:rPrDefault/w:rPr[not(w:lang)]"):
        properties.insert_element_before(*fragment(value("lang", languages.latin)), *_AFTER_LANGUAGE)
    for setting in style_sheet.xpath("(w:docDefaults | w:style[@w:default])//w:lang"):
        for script, tag in tags.items():
            if setting.get(qn(f"w:{script}"), "")[:2] != tag[:2]:
                setting.set(qn(f"w:{script}"), tag)
