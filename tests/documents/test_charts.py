import random
import subprocess
import sys
from itertools import pairwise

import pymupdf
import pytest
from matplotlib.figure import Figure

from swissknife.documents.charts import Series, numbers, read_chart
from swissknife.documents.charts.scale import fit, tidy
from swissknife.documents.charts.splines import knots, may_be_smoothing
from tests.documents.chart_samples import with_matplotlib, with_reportlab
from tests.documents.chart_samples.pages import set_on_pages
from tests.documents.chart_samples.truth import Chart, judge


@pytest.mark.parametrize(("producer", "count"), [(with_matplotlib, 20), (with_reportlab, 80)])
def test_seeded_charts_on_report_pages_are_right_or_silent(producer, count):
    charts, pdfs = zip(*map(producer.draw, range(count)), strict=True)
    pages = pymupdf.open(stream=set_on_pages(pdfs, range(count)))
    verdicts = [judge(chart, read_chart(page, page.rect)) for chart, page in zip(charts, pages, strict=True)]
    assert "wrong" not in verdicts
    assert verdicts.count("right") >= 0.9 * count


@pytest.mark.parametrize(
    ("name", "points", "verdict"),
    [
        ("Oak", [("A", 10.9), ("B", 20)], "right"),
        ("Oak", [("A", 11.1), ("B", 20)], "wrong"),
        ("Yew", [("A", 10), ("B", 20)], "wrong"),
        ("Oak", [("B", 10), ("A", 20)], "wrong"),
        ("Oak", [("A", 10)], "wrong"),
        ("Oak", [("A", 10), ("B", 20), ("C", 5)], "wrong"),
    ],
)
def test_the_judge_is_strict(name, points, verdict):
    chart = Chart("bar", [["A", "B"]], [[10, 20]], ["Oak"], limits=(0, 100))
    assert judge(chart, [Series(name, points)]) == verdict


def bar_chart(values, name=None):
    figure = Figure(figsize=(4, 2.5))
    axes = figure.subplots()
    axes.bar(["A", "B", "C"], values, label=name)
    if name:
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    return pymupdf.open(stream=with_matplotlib.to_pdf(figure))


def test_neighbouring_charts_keep_their_own_scales_and_names():
    page = pymupdf.open().new_page()
    upper, lower = (50, 50, 330, 230), (50, 240, 330, 440)
    page.show_pdf_page(pymupdf.Rect(upper), bar_chart([1, 2, 3]))
    page.show_pdf_page(pymupdf.Rect(lower), bar_chart([60, 50, 40], "Oak"))
    assert read_chart(page, upper) == [Series("", [("A", 1), ("B", 2), ("C", 3)])]
    assert read_chart(page, lower) == [Series("Oak", [("A", 60), ("B", 50), ("C", 40)])]
    assert read_chart(page, page.rect) == []


def test_a_tight_box_does_not_lose_the_multiplier():
    page = bar_chart([1e7, 2e7, 3e7])[0]
    box = page.rect + (15, 25, -10, -15)  # noqa: RUF005
    assert read_chart(page, box) == [Series("", [("A", 1e7), ("B", 2e7), ("C", 3e7)])]


@pytest.mark.parametrize("rotation", [90, 180, 270])
def test_a_chart_that_is_displayed_sideways(rotation):
    page = bar_chart([1, 2, 3])[0]
    page.set_rotation(rotation)
    assert read_chart(page, page.rect) == [Series("", [("A", 1), ("B", 2), ("C", 3)])]


def test_a_label_under_a_white_patch_gives_way_to_the_one_on_top():
    page = bar_chart([1, 2, 3])[0]
    (spot,) = page.search_for("B")
    page.draw_rect(spot, color=None, fill=(1, 1, 1))
    page.insert_text((spot.x0, spot.y1 - 4.6), "X", fontsize=10)
    assert read_chart(page, page.rect) == [Series("", [("A", 1), ("X", 2), ("C", 3)])]


@pytest.mark.parametrize("seed", range(30))
def test_random_drawings_are_declined(seed):
    rng = random.Random(seed)
    page = pymupdf.open().new_page()
    shape = page.new_shape()

    def spot():
        return rng.randrange(100, 400, 20), rng.randrange(100, 400, 20)

    for _ in range(rng.randint(0, 30)):
        rng.choice([shape.draw_line, lambda a, b: shape.draw_rect((*a, *b))])(spot(), spot())
        shape.finish(fill=rng.choice([None, (1, 0, 0), (1, 1, 1)]))
        shape.insert_text(spot(), rng.choice(["0", "10", "20", "1e99", "Oak", "5%"]))
    shape.commit()
    assert read_chart(page, page.rect) == []


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (["−1,500", "$0", "-$2.5", "(30)"], [-1500, 0, -2.5, -30]),
        (["0", "500k", "1.5M", "$2bn", "$3m"], [0, 5e5, 1.5e6, 2e9, 3e6]),
        (["0,0 %", "0,5 %", "1,0 %"], [0, 0.5, 1]),
        (["0", "1.000", "2.000"], [0, 1000, 2000]),
        (["1.000", "1.250", "1.500"], [1, 1.25, 1.5]),
        (["0,000", "0,005"], [0, 0.005]),
        (["10 000 €", "1’500"], [10000, 1500]),
        (["10⁻²", "3 × 10¹", "2⁵", "1e3"], [0.01, 30, 32, 1000]),
        (["280 K", "300 K"], [280, 300]),
        (["5m", "10m"], None),
        (["500 ms", "1 s"], None),
        (["0-17", "18-24"], None),
    ],
)
def test_tick_labels(texts, values):
    parsed = numbers.parse_all(texts)
    assert (parsed and [number.value for number in parsed]) == values


def test_formatted_numbers_come_back():
    rng = random.Random(0)
    for _ in range(300):
        value = round(rng.uniform(-1, 1) * 10 ** rng.randint(0, 9), 2)
        text = f"{value:,.2f}"
        assert numbers.parse(text).value == value
        assert numbers.parse(text.translate(str.maketrans(",.", ".,")), ",").value == value


def test_a_scale_is_linear_logarithmic_or_none():
    assert fit([0, 10, 20], [5, 10, 15], 0.1).value(30) == pytest.approx(20)
    assert fit([0, 10, 20], [1, 10, 100], 0.1).value(30) == pytest.approx(1000)
    assert fit([0, 10, 20], [0, 10, 100], 0.1) is None


def test_values_are_rounded_to_what_the_drawing_shows():
    assert tidy([11.998, 47.003], [0.01, 0.01]) == [12, 47]
    assert tidy([11.998, 47.26341], [0.01, 0.01]) == [12, 47.26]


def test_a_flattened_spline_gives_its_knots_and_a_dense_curve_stays():
    heights = [10, 90, 30, 70]
    eased = [3 * (step / 20) ** 2 - 2 * (step / 20) ** 3 for step in range(20)]
    spline = [a + (b - a) * share for a, b in pairwise(heights) for share in eased] + [70]
    assert knots(list(enumerate(spline))) == [(0, 10), (20, 90), (40, 30), (60, 70)]
    parabola = [(x, x * x / 50) for x in range(101)]
    assert knots(parabola) == parabola
    assert knots(parabola, beside_spline=True) == parabola[::20]


def test_fine_smooth_steps_may_be_smoothing_and_jagged_ones_are_data():
    assert may_be_smoothing([(x / 5, x * x / 500) for x in range(500)])
    assert not may_be_smoothing([(x / 5, x % 3) for x in range(500)])


@pytest.mark.parametrize(
    ("producer", "seed"), [(with_matplotlib, 1063), (with_reportlab, 1090), (with_reportlab, 4249)]
)
def test_legends_and_borders_are_told_from_bars_and_ticks(producer, seed):
    chart, pdf = producer.draw(seed)
    page = pymupdf.open(stream=pdf)[0]
    assert judge(chart, read_chart(page, page.rect)) == "right"


@pytest.mark.parametrize("seed", [2248, 5208])
def test_printed_values_are_declined_when_a_shortened_axis_hides_a_bar(seed):
    page = pymupdf.open(stream=with_reportlab.draw(seed)[1])[0]
    assert read_chart(page, page.rect) == []


def test_importing_loads_no_pdf_library():
    code = "import sys, swissknife.documents.charts; sys.exit('pymupdf' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
