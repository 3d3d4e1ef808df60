"""Write the three fictional reports in sample_pdfs/. The same library versions give the same bytes.

    uv run python scripts/make_sample_pdfs.py [FOLDER]

The annual report and the review disagree on purpose about passenger trips in 2025.
"""

import io
import os
import sys
from pathlib import Path

import pymupdf
from matplotlib.figure import Figure
from PIL import Image as Bitmap
from reportlab import platypus as flow
from reportlab import rl_config
from reportlab.graphics.charts.barcharts import VerticalBarChart
from reportlab.graphics.charts.legends import Legend
from reportlab.graphics.charts.linecharts import HorizontalLineChart
from reportlab.graphics.shapes import Drawing, String
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle

WIDTH, HEIGHT = A4
MARGIN = 56
BLUE, ORANGE = HexColor("#1f4e79"), HexColor("#e08a1e")
BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=15, spaceAfter=8)
TITLE = ParagraphStyle("title", fontName="Helvetica-Bold", fontSize=20, leading=26, textColor=BLUE)
HEADING = ParagraphStyle("heading", TITLE, fontSize=13, leading=17, spaceBefore=14, spaceAfter=6)
CAPTION = ParagraphStyle("caption", fontName="Helvetica-Oblique", fontSize=9.5, spaceBefore=8, spaceAfter=10)


class Report(flow.BaseDocTemplate):
    """A titled first page, in one column or two, then plain pages. Headings make the outline."""

    def __init__(self, path, title, author, columns):
        super().__init__(str(path), pagesize=A4, title=title, author=author, invariant=True, lang="en")
        width, height = WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN
        step = width / columns
        first = [flow.Frame(MARGIN + n * step, HEIGHT - 500, step, 380) for n in range(columns)]
        self.addPageTemplates(
            [
                flow.PageTemplate("first", first, onPage=self.masthead, autoNextPageTemplate="plain"),
                flow.PageTemplate("plain", flow.Frame(MARGIN, MARGIN, width, height), onPage=self.footer),
                flow.PageTemplate("scan", flow.Frame(0, 0, WIDTH, HEIGHT, 0, 0, 0, 0)),
            ]
        )

    def masthead(self, canvas, _):
        canvas.setFillColor(ORANGE)
        canvas.circle(WIDTH - MARGIN - 20, HEIGHT - 78, 14, stroke=0, fill=1)
        canvas.setFillColor(BLUE)
        canvas.setFont("Helvetica-Bold", 18)
        canvas.drawString(MARGIN + 6, HEIGHT - 80, self.title)
        canvas.setFont("Helvetica", 11)
        canvas.drawString(MARGIN + 6, HEIGHT - 100, self.author)
        canvas.line(MARGIN + 6, HEIGHT - 112, WIDTH - MARGIN - 6, HEIGHT - 112)
        self.footer(canvas, _)

    def footer(self, canvas, _):
        canvas.setFillGray(0.4)
        canvas.setFont("Helvetica", 8)
        canvas.drawString(
            MARGIN + 6, 36, "Fictional sample. Every organisation, place and number is made up."
        )
        canvas.drawRightString(WIDTH - MARGIN - 6, 36, str(self.page))

    def afterFlowable(self, flowable):
        if getattr(flowable, "style", None) is HEADING:
            self.canv.bookmarkPage(flowable.text)
            self.canv.addOutlineEntry(flowable.text, flowable.text)


def section(heading, *paragraphs):
    return [flow.Paragraph(heading, HEADING), *(flow.Paragraph(text, BODY) for text in paragraphs)]


def table(caption, *rows):
    style = [
        ("FONT", (0, 0), (-1, 0), "Helvetica-Bold"),
        ("BACKGROUND", (0, 0), (-1, 0), HexColor("#dde7f1")),
        ("GRID", (0, 0), (-1, -1), 0.4, HexColor("#8899aa")),
        ("ALIGN", (1, 0), (-1, -1), "RIGHT"),
    ]
    widths = [150] + [320 / (len(rows[0]) - 1)] * (len(rows[0]) - 1)
    return [flow.Paragraph(caption, CAPTION), flow.Table(rows, widths, style=style, spaceAfter=12)]


def vector_chart(caption, chart, unit, categories, series, top):
    chart.x, chart.y, chart.width, chart.height = 50, 25, 320, 150
    chart.data = list(series.values())
    chart.categoryAxis.categoryNames = categories
    chart.valueAxis.valueMin, chart.valueAxis.valueMax = 0, top
    chart.categoryAxis.labels.fontName = chart.valueAxis.labels.fontName = "Helvetica"
    for n, colour in enumerate((BLUE, ORANGE)):
        if isinstance(chart, VerticalBarChart):
            chart.bars[n].fillColor, chart.bars[n].strokeColor = colour, None
        else:
            chart.lines[n].strokeColor, chart.lines[n].strokeWidth = colour, 2
    legend = Legend()
    legend.x, legend.y, legend.alignment, legend.fontName = 385, 150, "right", "Helvetica"
    legend.colorNamePairs = list(zip((BLUE, ORANGE), series, strict=True))
    drawing = Drawing(470, 205, chart, legend, String(30, 188, unit, fontName="Helvetica", fontSize=9))
    return [drawing, flow.Paragraph(caption, CAPTION)]


def raster_chart(caption, unit, values):
    figure = Figure(figsize=(6, 2.6), layout="constrained")
    axes = figure.subplots()
    axes.barh(list(values), list(values.values()), color="#1f4e79")
    axes.set_xlabel(unit)
    axes.invert_yaxis()
    png = io.BytesIO()
    figure.savefig(png, dpi=150)
    return [flow.Image(png, 432, 187), flow.Paragraph(caption, CAPTION)]


def scanned_page(*lines):
    """A typed sheet as a fax would hold it: black and white, a little askew, with no text layer."""
    page = pymupdf.open().new_page(width=WIDTH, height=HEIGHT)
    page.insert_text((72, 110), lines, fontsize=13, lineheight=1.9)
    pixmap = page.get_pixmap(dpi=150, colorspace="gray")
    sheet = Bitmap.frombytes("L", (pixmap.width, pixmap.height), pixmap.samples)
    png = io.BytesIO()
    sheet.rotate(0.4, Bitmap.Resampling.BICUBIC, fillcolor=255).point(lambda v: 255 * (v > 150)).save(
        png, "PNG"
    )
    return [flow.NextPageTemplate("scan"), flow.PageBreak(), flow.Image(png, WIDTH, HEIGHT)]


def annual_report():
    return [
        *section(
            "The year in brief",
            "Larkmere Transit runs the buses and the river ferry of the city of Larkmere. In 2025 we carried "
            "48.2 million passenger trips, up from 44.6 million in 2024. Evening services, which returned in "
            "March, brought about a third of the growth.",
            "Total revenue rose to $131.5 million and operating costs to $126.9 million, which left an "
            "operating surplus of $4.6 million. The adult fare stayed at $1.90 for a third year.",
            "Punctuality improved: 91.4% of departures were on time, against 88.7% a year earlier. Roadworks "
            "on the harbour bridge caused most of the remaining delays.",
        ),
        flow.FrameBreak(),
        *section(
            "Going electric",
            "We put 36 new battery buses into service. At the end of 2025, 120 of our 300 buses were "
            "electric, or 40% of the fleet. The board aims to retire the last diesel bus by 2032.",
            "Capital expenditure was $38.4 million, of which $27.0 million bought buses and $11.4 million "
            "paid for chargers and a stronger grid connection at the North Depot.",
            "The main risk to the plan is electricity supply. The South Depot cannot charge more than 30 "
            "buses a night until its substation is rebuilt, which is not expected before 2028.",
        ),
        flow.PageBreak(),
        *section("Financial results", "Fare revenue grew with ridership, while energy costs fell."),
        *table(
            "Table 1. Revenue and operating costs ($ million)",
            ("Item", "2025", "2024"),
            ("Fare revenue", "72.3", "66.9"),
            ("City grant", "52.0", "51.0"),
            ("Advertising and other", "7.2", "6.4"),
            ("Total revenue", "131.5", "124.3"),
            ("Staff", "81.6", "77.8"),
            ("Fuel and electricity", "14.9", "16.7"),
            ("Maintenance and other", "30.4", "28.6"),
            ("Total operating costs", "126.9", "123.1"),
            ("Operating surplus", "4.6", "1.2"),
        ),
        *section("The fleet", "The fleet has grown slowly, and every bus bought since 2022 is electric."),
        *vector_chart(
            "Figure 1. Diesel and electric buses in service, 2021 to 2025.",
            VerticalBarChart(),
            "Buses at year end",
            ["2021", "2022", "2023", "2024", "2025"],
            {"Diesel": (268, 254, 236, 210, 180), "Electric": (12, 30, 54, 84, 120)},
            top=300,
        ),
        flow.PageBreak(),
        *section(
            "What passengers told us",
            "We surveyed 2,400 passengers in October 2025. Overall satisfaction was 82%. Passengers liked "
            "the quiet ride of the new buses most, and were least content with evening frequency.",
        ),
        *raster_chart(
            "Figure 2. Passenger satisfaction by topic, October 2025.",
            "Satisfied passengers (%)",
            {"Quiet ride": 90, "Cleanliness": 85, "Punctuality": 80, "Fares": 70, "Evening frequency": 55},
        ),
        *section("Outlook", "We have ordered 40 more electric buses for 2026 and expect 50 million trips."),
    ]


def review():
    return [
        *section(
            "Findings",
            "The city council asked the Larkmere Audit Office whether electric buses give value for money. "
            "We examined the accounts, depot records and passenger counts of Larkmere Transit.",
            "An electric bus cost $0.71 per kilometre to run in 2025, against $1.09 for a diesel bus. It "
            "costs $750,000 to buy, which is $270,000 more than a diesel bus. At 65,000 kilometres a year, "
            "the saving repays that premium in about 11 years, within a service life of 14 years.",
            "Larkmere Transit carried 46.9 million passenger trips in 2025. We count a journey with a "
            "transfer as one trip, so our total is lower than the one that the operator published.",
            "Exhaust emissions of the fleet fell from 21,400 tonnes of carbon dioxide in 2021 to 14,300 "
            "tonnes in 2025.",
        ),
        *section(
            "Recommendations",
            "The operator should set money aside for replacement batteries, which our payback period leaves "
            "out, and should agree one definition of a passenger trip with the council.",
        ),
        flow.PageBreak(),
        *section("Running costs", "Electric buses are cheaper to power and to maintain."),
        *table(
            "Table 1. Running cost in 2025 ($ per kilometre)",
            ("Cost", "Diesel", "Electric"),
            ("Energy", "0.62", "0.33"),
            ("Maintenance", "0.41", "0.27"),
            ("Depot equipment", "0.06", "0.11"),
            ("Total", "1.09", "0.71"),
        ),
        *section("Availability", "Electric buses were off the road more often in the coldest months."),
        *vector_chart(
            "Figure 1. Share of buses out of service in 2025, by month.",
            HorizontalLineChart(),
            "Out of service (%)",
            ["Jan", "Mar", "May", "Jul", "Sep", "Nov"],
            {"Diesel": (9, 8.5, 8, 8.5, 8, 9), "Electric": (14, 10, 6, 5, 5.5, 11)},
            top=16,
        ),
    ]


def winter_trial():
    return [
        *section(
            "Range in cold weather",
            "We tested 12 electric buses of Larkmere Transit on ordinary routes in January and February "
            "2025. Average range fell from 310 kilometres in mild weather to 215 kilometres below freezing, "
            "mostly because of cabin heating. The longest daily duty is 240 kilometres.",
        ),
        *table(
            "Table 1. Range and energy use by outside temperature",
            ("Conditions", "Range (km)", "Energy (kWh per km)"),
            ("Mild, above 10 °C", "310", "1.13"),
            ("Cool, 0 to 10 °C", "265", "1.32"),
            ("Freezing, below 0 °C", "215", "1.63"),
        ),
        *section(
            "Advice", "Warm the cabins while the buses are plugged in. The depot's certificate follows."
        ),
        *scanned_page(
            "NORTH DEPOT INSPECTION CERTIFICATE",
            "Fictional sample, dated 14 February 2025",
            "We inspected 64 chargers at the North Depot.",
            "Three chargers failed in the frost and were replaced.",
            "The repairs cost $86,500.",
        ),
    ]


def main(folder):
    rl_config.useA85 = False
    folder.mkdir(parents=True, exist_ok=True)
    for name, title, author, columns, story in (
        ("annual-report-2025", "Larkmere Transit Annual Report 2025", "Larkmere Transit", 2, annual_report),
        (
            "electric-bus-review",
            "Electric Buses: A Value for Money Review",
            "Larkmere Audit Office",
            1,
            review,
        ),
        ("winter-trial", "Winter Trial of Battery Buses", "Larkmere Vehicle Test Centre", 1, winter_trial),
    ):
        Report(folder / f"{name}.pdf", title, author, columns).build(story())


if __name__ == "__main__":
    os.environ["SOURCE_DATE_EPOCH"] = "1772452800"  # reportlab dates the files 2 March 2026
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent.parent / "sample_pdfs")
