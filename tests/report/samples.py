"""Fictional sources for the report's tests."""

from reportlab.graphics import renderPDF
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.shapes import Drawing
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

NEWS = "Cider news\n\nThe cooperative pressed 7,300 barrels of cider in 2024. Its shop is at https://example.org/shop\n"
PAGES = [
    [
        "The orchard harvested 4,820 tonnes of apples in 2024.",
        "It employed 312 seasonal workers.",
        "The chair said that frost remains the greatest danger to the crop.",
    ],
    ["Table 1. Income and costs ($ million)"],
    ["Pear exports fell to 640 tonnes because of the port strike.", "Figure 1. Pear exports by year"],
    *([f"Appendix {letter} is about soil."] for letter in "ABCDEFGHJ"),
]
ACCOUNTS = [
    ["Item", "2024", "2023"],
    ["Fruit sales", "91.5", "84.2"],
    ["Packing costs", "27.4", "25.9"],
    ["Transport costs", "11.3", "12.8"],
]


def write_annual_report(path):
    canvas = Canvas(str(path))
    for number, lines in enumerate(PAGES, 1):
        for index, line in enumerate(lines):
            canvas.drawString(72, 480 if line.startswith("Figure") else 760 - 30 * index, line)
        if number == 2:
            table = Table(ACCOUNTS, colWidths=120, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
            table.wrapOn(canvas, 400, 200)
            table.drawOn(canvas, 72, 670)
        if number == 3:
            chart = VerticalBarChart()
            chart.x, chart.y, chart.width, chart.height = 30, 20, 300, 160
            chart.data, chart.categoryAxis.categoryNames = [(900, 820, 640)], ["2022", "2023", "2024"]
            renderPDF.draw(Drawing(350, 200, chart), canvas, 72, 500)
        canvas.showPage()
    canvas.save()
