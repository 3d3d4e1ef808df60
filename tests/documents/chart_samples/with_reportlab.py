"""Seeded charts drawn by reportlab."""

import random

from reportlab.graphics import renderPDF
from reportlab.graphics.charts.axes import LogYValueAxis
from reportlab.graphics.charts.barcharts import HorizontalBarChart, VerticalBarChart
from reportlab.graphics.charts.legends import Legend, LineLegend
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.charts.lineplots import LinePlot
from reportlab.graphics.shapes import Drawing, String
from reportlab.graphics.widgets.markers import makeMarker
from reportlab.lib import colors

from tests.documents.chart_samples.truth import invent

COLOURS = [colors.steelblue, colors.orange, colors.green, colors.purple, colors.red]
MARKERS = ["FilledCircle", "FilledSquare", "FilledDiamond", "FilledTriangle", "Circle", "Cross"]


def draw(seed):
    rng = random.Random(seed)
    chart = invent(rng)
    chart.log &= not isinstance(chart.xs[0][0], str)
    plot, values = (_by_category if isinstance(chart.xs[0][0], str) else _by_number)(rng, chart)
    plot.x, plot.y, plot.width, plot.height = 100, 90, rng.randint(300, 400), rng.randint(150, 240)
    values.visibleGrid = chart.pick(rng, "grid", False, True)
    values.visibleTicks = not chart.pick(rng, "tickless", False, False, False, True)
    values.labels.fontName = rng.choice(["Times-Roman", "Helvetica"])
    values.labels.fontSize = rng.choice([7, 8, 10])
    values.labelTextFormat = rng.choice(["{:,.10g}", "${:,.10g}", "{:.10g}%", "{:.10g}"]).format
    if chart.kind == "barh":
        values.minimumTickSpacing = 30
    if chart.stacked or (not chart.log and rng.random() < 0.8):
        values.forceZero = True
    if chart.pick(rng, "border", False, True):
        plot.strokeColor = colors.black
    drawing = Drawing(660, 380)
    drawing.add(plot)
    drawing.add(String(300, 360, "Results for 2023", textAnchor="middle", fontSize=13))
    chart.named = len(chart.names) > 1 or rng.random() < 0.4
    if chart.named:
        drawing.add(_legend(rng, chart, plot))
    pdf = renderPDF.drawToString(drawing)
    low, high = values._valueMin, values._valueMax
    chart.limits = (10**low, 10**high) if chart.log and high < 10 else (low, high)
    return chart, pdf


def _by_category(rng, chart):
    plot = {"bar": VerticalBarChart, "barh": HorizontalBarChart, "line": HorizontalLineChart}[chart.kind]()
    plot.data = chart.ys
    plot.categoryAxis.categoryNames = chart.xs[0]
    plot.categoryAxis.labels.fontSize = 8
    if chart.kind != "barh" and chart.pick(rng, "slanted", False, False, True):
        plot.categoryAxis.labels.angle, plot.categoryAxis.labels.boxAnchor = 30, "ne"
    if chart.pick(rng, "low", False, True):
        plot.categoryAxis.labelAxisMode = "low"
    if chart.kind == "line":
        _style_lines(rng, chart, plot)
        return plot, plot.valueAxis
    plot.categoryAxis.style = "stacked" if chart.stacked else "parallel"
    plot.barSpacing = 0 if chart.stacked else rng.choice([0, 1])
    plot.bars.strokeColor = rng.choice([None, colors.black])
    for index in range(len(chart.ys)):
        plot.bars[index].fillColor = COLOURS[index]
    if chart.pick(rng, "values", False, False, True):
        plot.barLabelFormat, plot.barLabels.nudge, plot.barLabels.fontSize = "%.3g", 7, 6
    return plot, plot.valueAxis


def _by_number(rng, chart):
    plot = LinePlot()
    plot.data = [list(zip(xs, ys, strict=True)) for xs, ys in zip(chart.xs, chart.ys, strict=True)]
    plot.joinedLines = chart.kind == "line"
    plot.xValueAxis.labelTextFormat = "%g"
    if chart.log:
        plot.yValueAxis = LogYValueAxis()
    _style_lines(rng, chart, plot)
    return plot, plot.yValueAxis


def _style_lines(rng, chart, plot):
    marked = chart.kind == "scatter" or chart.pick(rng, "markers", False, True)
    for index, marker in enumerate(rng.sample(MARKERS, len(chart.ys))):
        plot.lines[index].strokeColor = COLOURS[index]
        if marked:
            plot.lines[index].symbol = makeMarker(marker)
            chart.notes.append(marker)


def _legend(rng, chart, plot):
    legend = LineLegend() if chart.kind == "line" and chart.pick(rng, "linelegend", False, True) else Legend()
    legend.colorNamePairs = list(zip(COLOURS, chart.names, strict=False))
    legend.alignment = chart.pick(rng, "samples", "right", "right", "left")
    if chart.pick(rng, "below", False, True):
        legend.x, legend.y, legend.columnMaximum = 100, 25, 1
    else:
        legend.x, legend.y, legend.columnMaximum = plot.x + plot.width + 25, 230, 4
    return legend
