"""Seeded spreadsheet charts, printed by LibreOffice. Only the benchmark uses these."""

import random
import subprocess
import tempfile
from pathlib import Path

import pymupdf
from openpyxl import Workbook
from openpyxl.chart import BarChart, LineChart, Reference, ScatterChart, Series
from openpyxl.chart.label import DataLabelList
from openpyxl.chart.shapes import GraphicalProperties

from tests.documents.chart_samples.truth import invent

COLOURS = ["4F81BD", "C0504D", "9BBB59", "8064A2"]


def draw_all(seeds):
    """One workbook holds them all, a sheet each, because LibreOffice is slow to start."""
    book = Workbook()
    book.remove(book.active)
    charts = [_add_sheet(book, random.Random(seed)) for seed in seeds]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        book.save(folder / "charts.xlsx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "pdf", "charts.xlsx"]
        subprocess.run(command, cwd=folder, check=True, capture_output=True)
        printed = pymupdf.open(stream=(folder / "charts.pdf").read_bytes())
    for chart, page in zip(charts, printed, strict=True):
        single = pymupdf.open()
        single.insert_pdf(printed, from_page=page.number, to_page=page.number)
        yield chart, single.tobytes()


def _add_sheet(book, rng):
    chart = invent(rng)
    sheet = book.create_sheet()
    numeric = not isinstance(chart.xs[0][0], str)
    drawn = ScatterChart() if numeric else LineChart() if chart.kind == "line" else BarChart()
    for index, (name, xs, ys) in enumerate(zip(chart.names, chart.xs, chart.ys, strict=True)):
        column = 30 + 2 * index  # outside the printed area
        for row, (x, y) in enumerate(zip(xs, ys, strict=True), 1):
            sheet.cell(row, column, x)
            sheet.cell(row, column + 1, y)
        places, values = (Reference(sheet, own, 1, own, len(xs)) for own in (column, column + 1))
        series = Series(values, places if numeric else None, title=name)
        if not chart.kind.startswith("bar"):
            series.smooth = chart.pick(rng, "smooth", False, False, True)
            series.marker.graphicalProperties = GraphicalProperties(solidFill=COLOURS[index])
            series.marker.symbol = rng.choice(
                ["circle", "square", "diamond", "triangle"] + ["none"] * 4 * (chart.kind == "line")
            )
            series.graphicalProperties.line.noFill = chart.kind == "scatter"
            series.graphicalProperties.line.dashStyle = chart.pick(rng, "dash", None, None, None, "dash")
        drawn.series.append(series)
    if not numeric:
        drawn.set_categories(places)
    if chart.kind.startswith("bar"):
        drawn.type = "bar" if chart.kind == "barh" else "col"
        if chart.stacked:
            drawn.grouping, drawn.overlap = "stacked", 100
    _dress(rng, chart, drawn)
    sheet.add_chart(drawn, "A1")
    sheet.print_area = "A1:J28"
    sheet.sheet_properties.pageSetUpPr.fitToPage = True
    # The axis is at least this long, so the judge is no more lenient than with the real one.
    flat = [y for ys in chart.ys for y in ys]
    totals = [sum(ys) for ys in zip(*chart.ys, strict=True)] if chart.stacked else []
    chart.limits = (min(flat), max(flat + totals))
    return chart


def _dress(rng, chart, drawn):
    drawn.width, drawn.height = rng.uniform(13, 17), rng.uniform(7.5, 12)
    drawn.x_axis.delete = drawn.y_axis.delete = False
    drawn.varyColors = False
    if chart.log:
        drawn.y_axis.scaling.logBase = 10
    elif min(map(max, chart.ys)) > 50:
        drawn.y_axis.number_format = chart.pick(rng, "format", "General", "#,##0", '"$"#,##0')
    if chart.pick(rng, "gridless", False, True):
        drawn.y_axis.majorGridlines = None
    drawn.x_axis.majorTickMark = drawn.y_axis.majorTickMark = chart.pick(rng, "ticks", "out", "out", "none")
    drawn.x_axis.tickLblPos = chart.pick(rng, "labels", "nextTo", "low")
    if rng.random() < 0.5:
        drawn.title, drawn.x_axis.title, drawn.y_axis.title = "Results for 2023", "Group", "Amount"
    if chart.kind.startswith("bar") and chart.pick(rng, "values", False, False, False, True):
        hidden = dict.fromkeys(["showSerName", "showCatName", "showLegendKey", "showPercent"], False)
        drawn.dataLabels = DataLabelList(showVal=True, numFmt="0.0E+00", **hidden)
    chart.named = len(chart.names) > 1 or rng.random() < 0.4
    if chart.named:
        drawn.legend.position = chart.pick(rng, "legend", "r", "b", "t")
    else:
        drawn.legend = None
