"""Charts that print their values: each value comes under its own names, or none comes."""

import math

import pymupdf
import pytest

from swissknife.documents.charts import read_chart
from swissknife.documents.charts.pixels import picture_scene
from swissknife.documents.charts.printed import shown_values
from swissknife.documents.charts.printed.claims import Claim, confirm
from swissknife.documents.charts.scene import read_scene
from tests.documents.chart_samples.survey import (
    BLUE,
    GOLD,
    GREEN,
    ROWS,
    TITLE,
    approval,
    framed_page,
    legend,
    stack,
    write,
)
from tests.documents.figures.pages import figures_on

APPROVAL = {
    "Approve": {"Men": 51, "Women": 43, "Ages 18-49": 12},
    "Disapprove": {"Men": 21, "Women": 30, "Ages 18-49": 64},
}
CLAIMS = [Claim(series, row, str(value)) for series, rows in APPROVAL.items() for row, value in rows.items()]


def read(page):
    (figure,) = figures_on(page)
    assert figure.caption == TITLE
    return {series.name: dict(series.points) for series in read_chart(page, figure.box)}


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_column_of_totals_is_no_series_or_category(rotation):
    page = approval()
    page.set_rotation(rotation)
    assert read(page) == APPROVAL


def test_a_legend_that_lacks_a_colour_names_nothing():
    assert read(approval(["Approve"])) == {}


def test_diverging_bars_take_the_names_over_them():
    page = framed_page()
    write(page, 266, 145, "Approve", 1)
    write(page, 274, 145, "Disapprove", 0)
    for n, (name, values) in enumerate(ROWS.items()):
        stack(page, 165 + 50 * n, name, values, start=270 - 2 * values[0])
    assert read(page) == APPROVAL


def test_repeated_rows_take_their_groups_heading_and_a_zero_needs_no_bar():
    page = framed_page()
    legend(page, ["Yes", "No"])
    for y, year, rows in [(160, "2024", [(50, 20), (30, 40)]), (240, "2019", [(20, 60), (70,)])]:
        write(page, 72, y, year, 0)
        stack(page, y + 20, "Men", rows[0])
        stack(page, y + 42, "Women", rows[1])
    write(page, 306, 282, "0")
    assert read(page) == {
        "Yes": {"2024 | Men": 50, "2024 | Women": 30, "2019 | Men": 20, "2019 | Women": 70},
        "No": {"2024 | Men": 20, "2024 | Women": 40, "2019 | Men": 60, "2019 | Women": 0},
    }


def test_grouped_rows_with_a_missing_bar():
    page = framed_page()
    legend(page, ["2024", "2019"])
    for n, (name, values) in enumerate({"Men": (51, 21), "Women": (43,), "Teens": (22, 64)}.items()):
        write(page, 152, 178 + 50 * n, name, 1)
        for y, value, colour in zip((170, 186), values, (BLUE, GREEN), strict=False):
            stack(page, y + 50 * n, "", [value], colours=[colour])
    assert read(page) == {"2024": {"Men": 51, "Women": 43, "Teens": 22}, "2019": {"Men": 21, "Teens": 64}}


@pytest.mark.parametrize(("labels", "expected"), [((30, 70), {"": {"No": 30, "Yes": 70}}), ((70, 30), {})])
def test_a_single_bar_is_found_and_its_sizes_must_agree(labels, expected):
    page = framed_page(foot=190)
    write(page, 190, 145, "No")
    write(page, 290, 145, "Yes")
    stack(page, 165, "", (30, 70), labels=labels)
    assert {series.name: dict(series.points) for series in read_chart(page, (70, 110, 400, 180))} == expected
    assert len(figures_on(page)) == bool(expected)


def test_small_multiples_of_lines_with_some_points_labelled():
    page = framed_page()
    for left, title, lines in [
        (100, "Buses", [(60, 62, 80), (30, 35, 20)]),
        (270, "Trams", [(50, 60, 72), (10, 20, 33)]),
    ]:
        write(page, left + 50, 140, title)
        for n, year in enumerate(("2020", "2021", "2022")):
            write(page, left + 50 * n, 315, year)
        for values, name, colour in zip(lines, ("Town", "Country"), (BLUE, GOLD), strict=True):
            points = [(left + 50 * n, 305 - 1.6 * value) for n, value in enumerate(values)]
            page.draw_polyline(points, color=colour)
            write(page, points[1][0], points[1][1] - 16, name, color=colour)
            for n in (0, 2):
                write(page, points[n][0] + 10 * (n - 1), points[n][1], str(values[n]))
    assert read(page) == {
        "Buses | Town": {2020: 60, 2022: 80},
        "Buses | Country": {2020: 30, 2022: 20},
        "Trams | Town": {2020: 50, 2022: 72},
        "Trams | Country": {2020: 10, 2022: 33},
    }


def test_a_pie_whose_labels_hold_name_and_share():
    page, start = framed_page(), 0
    for name, share, colour in [("Bus", 55, BLUE), ("Tram", 30, GREEN), ("Ferry", 15, GOLD)]:
        angle = share * math.tau / 100
        rim = [
            (200 + 80 * math.cos(start + angle * n / 30), 225 + 80 * math.sin(start + angle * n / 30))
            for n in range(31)
        ]
        page.draw_polyline([(200, 225), *rim], color=None, fill=colour, closePath=True)
        middle, start = start + angle / 2, start + angle
        write(page, 200 + 50 * math.cos(middle), 225 + 50 * math.sin(middle), f"{name} {share}%")
    assert read(page) == {"": {"Bus": 55, "Tram": 30, "Ferry": 15}}


def test_dots_take_the_names_in_their_colours():
    page = framed_page(foot=280)
    write(page, 262, 145, "Approve", color=BLUE)
    write(page, 202, 145, "Disapprove", color=GREEN)
    for n, (name, values) in enumerate(ROWS.items()):
        write(page, 152, 160 + 40 * n, name, 1)
        page.draw_line((160, 160 + 40 * n), (360, 160 + 40 * n), color=(0.8, 0.8, 0.8))
        for value, colour in zip(values, (BLUE, GREEN), strict=True):
            page.draw_circle((160 + 2 * value, 160 + 40 * n), 4, color=None, fill=colour)
            write(page, 160 + 2 * value, 172 + 40 * n, str(value))
    assert read(page) == APPROVAL


def test_the_ticks_of_an_axis_are_not_the_values_of_the_lines_beside_them():
    page = framed_page()
    for value in (10, 20, 30, 40, 50):
        write(page, 96, 305 - 3 * value, str(value), 1)
        page.draw_line((100, 305 - 3 * value), (300, 280 - 2 * value), color=(value / 50, 0, 0.5))
    assert shown_values(read_scene(page, (70, 110, 400, 320))) == []


@pytest.mark.parametrize(
    ("label", "expected"), [("-20", {"": {"Bus": 50, "Tram": -35, "Ferry": -20}}), ("20", {})]
)
def test_a_bar_that_runs_backwards_beside_negative_ones_needs_its_sign(label, expected):
    page = framed_page()
    stack(page, 160, "Bus", [50], start=240)
    stack(page, 200, "Tram", [35], start=170, labels=["-35"])
    stack(page, 240, "Ferry", [20], start=200, labels=[label])
    assert read(page) == expected


def test_a_covered_value_is_not_read():
    page = approval()
    page.draw_rect(page.search_for("43")[0] + (-2, 0, 2, 0), color=None, fill=(0, 0, 0))
    assert 43 not in [y for series in read_chart(page, (70, 110, 400, 230)) for _, y in series.points]


def swapped(one, other):
    claims = list(CLAIMS)
    claims[one], claims[other] = (
        CLAIMS[a]._replace(value=CLAIMS[b].value) for a, b in [(one, other), (other, one)]
    )
    return claims


@pytest.mark.parametrize(
    ("claims", "doubted"),
    [
        (CLAIMS, []),
        ([*CLAIMS, Claim("NET", "Men", "72"), Claim("Approve", "Teens", "40")], ["72", "40"]),
        (swapped(0, 1), ["43", "51"]),
        (swapped(0, 3), ["21", "43", "12", "51", "30", "64"]),
    ],
)
def test_a_models_reading_is_confirmed_value_by_value(claims, doubted):
    series, others = confirm(read_scene(approval(), (70, 110, 400, 230)), claims)
    assert [claim.value for claim in others] == doubted
    assert sum(len(one.points) for one in series) == len(claims) - len(doubted)
    assert all(APPROVAL[one.name][x] == y for one in series for x, y in one.points)


def test_a_picture_is_confirmed_by_ocr_and_the_sizes_of_its_patches(tmp_path):
    page = framed_page()
    for n, (name, value, label) in enumerate(
        [("Bus", 80, 80), ("Tram", 40, 40), ("Ferry", 25, 65), ("Taxi", 55, 55)]
    ):
        stack(page, 150 + 22 * n, name, [value], labels=[label], colours=[GOLD])
    page.get_pixmap(matrix=pymupdf.Matrix(3, 3), clip=(100, 130, 400, 240)).save(tmp_path / "chart.png")
    claims = [
        Claim("", "Bus", "80"),
        Claim("", "Tram", "40"),
        Claim("", "Ferry", "65"),
        Claim("", "Taxi", "55"),
    ]
    (series,), doubted = confirm(picture_scene(tmp_path / "chart.png"), claims)
    assert (series.points, doubted) == ([("Bus", 80), ("Tram", 40), ("Taxi", 55)], [claims[2]])
