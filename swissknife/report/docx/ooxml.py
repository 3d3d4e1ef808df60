"""Small pieces of WordprocessingML. The body is built as text and parsed once, which keeps it linear."""

from html import escape
from typing import Any

from docx.oxml.ns import nsdecls
from docx.oxml.parser import parse_xml

from swissknife.report.markdown.text import printable

Element = Any  # lxml has no types of its own
NAMESPACES = nsdecls("w", "r", "m", "wp", "a", "pic", "c")
TWIPS_PER_INCH = 1440
INDENT = 360


def quoted(text: str) -> str:
    """Text as it may stand in an element or an attribute."""
    return escape(printable(text))


def element(name: str, content: str = "") -> Element:
    return parse_xml(f"<w:{name} {NAMESPACES}>{content}</w:{name}>")


def fragment(xml: str) -> list[Element]:
    return list(element("body", xml))


def value(name: str, setting: object) -> str:
    return f'<w:{name} w:val="{setting}"/>'


def run(content: str, properties: str = "") -> str:
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>" if properties else f"<w:r>{content}</w:r>"


def text_run(text: str, properties: str = "") -> str:
    opening = '<w:t xml:space="preserve">'
    content = quoted(text).replace("\t", f"</w:t><w:tab/>{opening}").replace("\n", f"</w:t><w:br/>{opening}")
    return run(f"{opening}{content}</w:t>", properties)


def bookmark(name: str, number: int, content: str) -> str:
    return f'<w:bookmarkStart w:id="{number}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{number}"/>'


def field_start(instruction: str, dirty: bool = False) -> str:
    """Word works out a dirty field when it opens the file."""
    flag = ' w:dirty="true"' * dirty
    return (
        run(f'<w:fldChar w:fldCharType="begin"{flag}/>')
        + run(f'<w:instrText xml:space="preserve"> {instruction} </w:instrText>')
        + run('<w:fldChar w:fldCharType="separate"/>')
    )


FIELD_END = run('<w:fldChar w:fldCharType="end"/>')


def paragraph(
    style: str,
    content: str,
    *,
    keep_next: bool = False,
    numbering: str = "",
    tabs: str = "",
    right_to_left: bool = False,
    spacing: str = "",
    indent: str = "",
    align: str = "",
) -> str:
    """A paragraph with its properties in the order that the schema demands."""
    return (
        f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{"<w:keepNext/>" * keep_next}{numbering}{tabs}'
        f"{'<w:bidi/>' * right_to_left}{spacing and f'<w:spacing {spacing}/>'}"
        f"{indent and f'<w:ind {indent}/>'}{align and value('jc', align)}</w:pPr>{content}</w:p>"
    )
