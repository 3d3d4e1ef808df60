"""TeX as Word's own equations."""

from docx.oxml.ns import qn
from lxml import etree

from swissknife.report.docx.ooxml import NAMESPACES, fragment
from swissknife.report.markdown.mathml import to_mathml


def equation(tex: str, display: bool) -> str | None:
    """An m:oMath element, or None when the formula cannot be converted."""
    mathml = to_mathml(tex, display)
    if mathml is None:
        return None
    import mathml_to_omml

    try:
        root = etree.fromstring(f"<root {NAMESPACES}>{mathml_to_omml.convert(mathml)}</root>")[0]
    except Exception:
        return None
    for radical in root.iter(qn("m:rad")):
        if radical.find(qn("m:deg")) is None:
            radical[:0] = fragment('<m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/>')
    return str(etree.tostring(root, encoding="unicode"))
