"""The theme and font table, so that Word's colour and font pickers offer the report's own design."""

from swissknife.report.docx.ooxml import NAMESPACES, value
from swissknife.report.docx.styles import ACCENT, COMPLEX_FONT, FONT, LINK, MONOSPACE_FONT, MUTED, WASH

_COLORS = {
    "dk1": "000000",
    "lt1": "FFFFFF",
    "dk2": ACCENT,
    "lt2": WASH,
    **{f"accent{n}": color for n, color in enumerate((ACCENT, LINK, "2A7F76", "C07A1E", "9C3D3D", MUTED), 1)},
    "hlink": LINK,
    "folHlink": MUTED,
}


def theme() -> bytes:
    colors = "".join(f'<a:{name}><a:srgbClr val="{color}"/></a:{name}>' for name, color in _COLORS.items())
    fonts = f'<a:latin typeface="{FONT}"/><a:ea typeface=""/><a:cs typeface=""/>'
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?><a:theme {NAMESPACES} name="Report">'
        f'<a:themeElements><a:clrScheme name="Report">{colors}</a:clrScheme><a:fontScheme name="Report">'
        f"<a:majorFont>{fonts}</a:majorFont><a:minorFont>{fonts}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="Report"><a:fillStyleLst>{fill * 3}</a:fillStyleLst>'
        f"<a:lnStyleLst>{f'<a:ln>{fill}</a:ln>' * 3}</a:lnStyleLst>"
        f"<a:effectStyleLst>{'<a:effectStyle><a:effectLst/></a:effectStyle>' * 3}</a:effectStyleLst>"
        f"<a:bgFillStyleLst>{fill * 3}</a:bgFillStyleLst></a:fmtScheme></a:themeElements></a:theme>"
    ).encode()


def font_table(east_asian_font: str) -> str:
    """Each font's family, from which a computer that lacks it picks a likeness."""
    families = {FONT: "swiss", COMPLEX_FONT: "swiss", east_asian_font: "swiss", MONOSPACE_FONT: "modern"}
    return "".join(
        f'<w:font w:name="{name}">{value("family", family)}'
        f"{value('pitch', 'fixed' if family == 'modern' else 'variable')}</w:font>"
        for name, family in families.items()
    )
