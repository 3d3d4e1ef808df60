import random

import pytest
from matplotlib.axes import Axes

from swissknife.report.ledger.entries import Plot
from swissknife.report.ledger.timeline import timeline
from swissknife.report.publish.plotting import draw


@pytest.mark.parametrize(
    "labels",
    [
        "2019, 2020, 2023, 2024E",
        "FY99, FY19, FY 2021, FY2022",
        "2010-11, 2011-12, 2012-13",
        "2011-11, 2011-12, 2012-01",
        "Q4 2022, Q1 2023, 2023-Q2, 3Q23, Q1 FY24",
        "H2 2022, H1 2023, 2H23",
        "Dec 2022, January 2023, Mar-23, May 2023",
        "2023-12-31, 2 January 2024, Feb 1 2024",
        "25/03/2020, 03/04/2020, 01/05/2020",
        "2023年12月, 2024年1月",
    ],
)
def test_times_are_put_in_order(labels):
    ordered = labels.split(", ")
    for seed in range(5):
        assert list(timeline([random.Random(seed).sample(ordered, len(ordered))])) == ordered


@pytest.mark.parametrize(
    "labels", ["Pears, Apples", "25-34, 18-24", "Oct, Nov, Jan", "2024, Total", "30, 20"]
)
def test_other_categories_keep_their_order(labels):
    assert timeline([labels.split(", ")]) == {}


def test_a_line_is_spaced_by_time_and_breaks_at_a_stated_gap(monkeypatch):
    lines, plot = [], Axes.plot
    monkeypatch.setattr(Axes, "plot", lambda axes, *xy, **style: lines.append(xy) or plot(axes, *xy, **style))
    series = {"A": {"2019": 1, "2021": 2, "2025": 3}, "B": {"2020": 4, "2021": None, "2022": 5}}
    chart = Plot("plot-1", "line", "T", series, (), "")
    draw(chart)
    assert chart.categories == ["2019", "2020", "2021", "2022", "2025"]
    assert lines[0] == ([0, 2, 6], [1, 2, 3])
    assert str(lines[1][1]) == "[4, nan, 5]"
