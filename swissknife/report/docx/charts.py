"""A plot as Word's own chart, with the workbook behind Edit Data."""

from io import BytesIO

from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml.ns import nsdecls
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_range_abs

from swissknife.report.docx.ooxml import quoted
from swissknife.report.docx.styles import LINE
from swissknife.report.markdown.targets import SERIES_COLOURS, Chart

_MARKERS = ("circle", "square", "diamond", "triangle")
_SHOWN = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


def chart_part(chart: Chart, number: int) -> Part:
    plot = "".join(_series(chart, index) for index in range(len(chart.series)))
    axes = _set(axId=1) + _set(axId=2)
    if chart.kind == "line":
        plot = _tag("lineChart", _set(grouping="standard", varyColors=0), plot, _set(marker=1), axes)
    else:
        shape = _set(barDir="bar" if chart.sideways else "col", grouping="clustered", varyColors=0)
        plot = _tag("barChart", shape, plot, _set(gapWidth=50), axes)
    content = _tag(
        "chart",
        _title(chart.title, 'sz="1100" b="1"'),
        _set(autoTitleDeleted=int(not chart.title)),
        _tag("plotArea", plot, _category_axis(chart), _value_axis(chart)),
        _tag("legend", _set(legendPos="b", overlay=0)) if len(chart.series) > 1 else "",
        _set(plotVisOnly=1, dispBlanksAs="gap" if chart.has_gaps else "span"),
    )
    xml = (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?><c:chartSpace {nsdecls("c", "a", "r")}>'
        f"{_set(roundedCorners=0)}{content}<c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>"
        '<c:txPr><a:bodyPr/><a:p><a:pPr><a:defRPr sz="900"/></a:pPr></a:p></c:txPr>'
        f'<c:externalData r:id="rId1">{_set(autoUpdate=0)}</c:externalData></c:chartSpace>'
    )
    part = Part(PackURI(f"/word/charts/chart{number}.xml"), CONTENT_TYPE.DML_CHART, xml.encode())
    workbook = Part(PackURI(f"/word/embeddings/chart{number}.xlsx"), CONTENT_TYPE.SML_SHEET, _workbook(chart))
    part.rels.add_relationship(RELATIONSHIP_TYPE.PACKAGE, workbook, "rId1")
    return part


def _workbook(chart: Chart) -> bytes:
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with Workbook(content := BytesIO(), options) as book:
        sheet = book.add_worksheet("Sheet1")
        sheet.write_column(0, 0, [chart.unit, *chart.categories])
        for column, (name, values) in enumerate(chart.series, 1):
            sheet.write_column(0, column, [name, *values])
    return content.getvalue()


def _series(chart: Chart, index: int) -> str:
    (name, values), colour, is_line = chart.series[index], SERIES_COLOURS[index], chart.kind == "line"
    symbol = _set(symbol=_MARKERS[index % len(_MARKERS)], size=5)
    line = _stroke(colour, 22225) + _tag("marker", symbol, _tag("spPr", _fill(colour)))
    shown = _set(dLblPos="t" if is_line else "outEnd", **{f"show{s}": int(s == "Val") for s in _SHOWN})
    return _tag(
        "ser",
        _set(idx=index, order=index),
        _tag("tx", _cells("str", 0, index + 1, (name,))),
        line if is_line else _tag("spPr", _fill(colour)) + _set(invertIfNegative=0),
        _tag("dLbls", _number_format(chart.decimals), shown) if chart.prints_values else "",
        _tag("cat", _cells("str", 1, 0, chart.categories)),
        _tag("val", _cells("num", 1, index + 1, values)),
        _set(smooth=0) if is_line else "",
    )


def _cells(kind: str, row: int, column: int, values: tuple[str | float | None, ...]) -> str:
    """A stretch of one column of the workbook, with the copy from which the chart is drawn."""
    points = (
        f'<c:pt idx="{index}"><c:v>{quoted(str(value))}</c:v></c:pt>'
        for index, value in enumerate(values)
        if value is not None
    )
    place = _tag("f", "Sheet1!", xl_range_abs(row, column, row + len(values) - 1, column))
    return _tag(f"{kind}Ref", place, _tag(f"{kind}Cache", _set(ptCount=len(values)), *points))


def _category_axis(chart: Chart) -> str:
    return _tag(
        "catAx",
        _set(axId=1),
        _tag("scaling", _set(orientation="maxMin" if chart.sideways else "minMax")),
        _set(delete=0, axPos="l" if chart.sideways else "b"),
        _set(majorTickMark="none", minorTickMark="none", tickLblPos="low"),
        _stroke(LINE),
        _set(crossAx=2, crosses="autoZero", auto=0),
    )


def _value_axis(chart: Chart) -> str:
    values = [value for _, series in chart.series for value in series if value is not None]
    # Word would cut the axis under bars of much the same height, which overstates their difference.
    from_zero = _set(min=0) if chart.kind == "bar" and min(values, default=0) >= 0 else ""
    return _tag(
        "valAx",
        _set(axId=2),
        _tag("scaling", _set(orientation="minMax"), from_zero),
        _set(delete=0, axPos="b" if chart.sideways else "l"),
        _tag("majorGridlines", _stroke("E3E3E3")),
        _title(chart.unit, 'sz="900" b="0"'),
        _number_format(0 if max(map(abs, values), default=0) >= 1000 else None),
        _set(majorTickMark="none", minorTickMark="none", tickLblPos="nextTo"),
        _tag("spPr", "<a:ln><a:noFill/></a:ln>"),
        _set(crossAx=1, crosses="max" if chart.sideways else "autoZero", crossBetween="between"),
    )


def _title(words: str, font: str) -> str:
    rich = f"<a:bodyPr/><a:p><a:r><a:rPr {font}/><a:t>{quoted(words)}</a:t></a:r></a:p>"
    return words and _tag("title", _tag("tx", _tag("rich", rich)), _set(overlay=0))


def _number_format(decimals: int | None) -> str:
    code = "General" if decimals is None else f"#,##0.{'0' * decimals}".rstrip(".")
    return f'<c:numFmt formatCode="{code}" sourceLinked="0"/>'


def _fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>'


def _stroke(colour: str, width: int = 9525) -> str:
    return _tag("spPr", f'<a:ln w="{width}">{_fill(colour)}</a:ln>')


def _tag(name: str, *content: str) -> str:
    return f"<c:{name}>{''.join(content)}</c:{name}>"


def _set(**settings: object) -> str:
    return "".join(f'<c:{name} val="{setting}"/>' for name, setting in settings.items())
