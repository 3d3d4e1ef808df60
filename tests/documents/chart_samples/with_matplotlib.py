"""Seeded charts drawn by matplotlib in many styles."""

import datetime
import io
import random

import matplotlib.dates
import matplotlib.style
from matplotlib import ticker
from matplotlib.figure import Figure

from tests.documents.chart_samples.truth import invent

STYLES = ["default"] * 4 + ["ggplot", "seaborn-v0_8", "seaborn-v0_8-white", "seaborn-v0_8-whitegrid"]
STYLES += ["dark_background", "bmh", "classic", "fivethirtyeight", "grayscale", "Solarize_Light2"]
FORMATS = {
    "dollars": lambda value, _: f"${value:,.10g}",
    "percent": lambda value, _: f"{value:.10g}%",
    "grouped": lambda value, _: f"{value:,.10g}",
    "thousands": lambda value, _: f"{value / 1000:.10g}k",
    "millions": lambda value, _: f"${value / 1e6:.10g}M",
    "comma": lambda value, _: f"{value:,.10g}".translate(str.maketrans(",.", " ,")),
}


def to_pdf(figure):
    buffer = io.BytesIO()
    figure.savefig(buffer, format="pdf", bbox_inches="tight")
    return buffer.getvalue()


def draw(seed):
    rng = random.Random(seed)
    chart = invent(rng)
    settings = {
        "pdf.fonttype": chart.pick(rng, "font", 3, 42),
        "font.family": rng.choice(["DejaVu Sans", "DejaVu Sans", "DejaVu Serif", "STIXGeneral"]),
        "font.size": rng.choice([8, 10, 10, 12]),
        "axes.formatter.use_mathtext": chart.pick(rng, "mathtext", False, False, False, True),
    }
    with matplotlib.style.context([chart.pick(rng, "style", *STYLES), settings]):
        figure = Figure(figsize=(rng.uniform(5.5, 9), rng.uniform(3, 5.5)))
        axes = figure.subplots()
        (_bars if chart.kind.startswith("bar") else _points)(rng, chart, axes)
        _dress(rng, chart, axes)
        pdf = to_pdf(figure)
    chart.limits = axes.get_xlim() if chart.kind == "barh" else axes.get_ylim()
    return chart, pdf


def _bars(rng, chart, axes):
    flat = chart.kind == "barh"
    look = chart.pick(rng, "look", *[None] * 4, "hatch", "white", "edge", "alpha", "errors", "rainbow")
    labelled = chart.pick(rng, "values", False, False, True)
    count, slots = len(chart.ys), range(len(chart.xs[0]))
    width = rng.choice([0.6, 0.8, 0.9]) / (1 if chart.stacked else count)
    middle = rng.choice([(count - 1) / 2] * 5 + [0])
    for index, (name, ys) in enumerate(zip(chart.names, chart.ys, strict=True)):
        options = {
            "hatch": {"hatch": ["//", "..", "xx", "\\\\"][index], "color": "white", "edgecolor": "black"},
            "white": {"color": ["white", "0.7", "0.4", "0.1"][index], "edgecolor": "black"},
            "edge": {"edgecolor": "black"},
            "alpha": {"alpha": 0.6},
            "errors": {"xerr" if flat else "yerr": [abs(y) / 10 for y in ys], "capsize": 3},
            "rainbow": {"color": [f"C{slot}" for slot in slots]} if count == 1 else {},
        }.get(look, {})
        below = chart.ys[:index] if chart.stacked else []
        feet = [sum(row[slot] for row in below if (row[slot] < 0) == (ys[slot] < 0)) for slot in slots]
        places = [slot + (0 if chart.stacked else (index - middle) * width) for slot in slots]
        drawn = (axes.barh if flat else axes.bar)(places, ys, width, feet, label=name, **options)
        if labelled:
            axes.bar_label(drawn, fmt="%.3g", label_type="center" if chart.stacked else "edge", fontsize=7)
    wrap = chart.pick(rng, "wrap", False, True)
    labels = [x.replace(" ", "\n", 1) if wrap else x for x in chart.xs[0]]
    (axes.set_yticks if flat else axes.set_xticks)(slots, labels)
    if flat and chart.pick(rng, "inverted", False, True):
        axes.invert_yaxis()
    lowest = min(map(min, chart.ys))
    if lowest > 0 and not chart.log and chart.pick(rng, "shortened", False, False, False, True):
        (axes.set_xlim if flat else axes.set_ylim)(0.8 * lowest)
    chart.named = count > 1 or (look != "rainbow" and rng.random() < 0.4)


def _points(rng, chart, axes):
    look = chart.pick(rng, "look", None, None, "markers", "markers", "dashes", "mono", "band", "errors")
    shapes = rng.sample("os^Dvx+*p", 4)
    dated = chart.kind == "line" and chart.xs[0][0] == 100 and chart.pick(rng, "dates", False, True)
    for index, (name, xs, ys) in enumerate(zip(chart.names, chart.xs, chart.ys, strict=True)):
        if dated:
            xs = [datetime.date(2020, 1, 1) + datetime.timedelta(days=x // 5) for x in xs]
            chart.xs[index] = [day.isoformat() for day in xs]
            axes.xaxis.set_major_formatter(matplotlib.dates.DateFormatter("%Y-%m-%d"))
        if chart.kind == "scatter":
            marker = shapes[index] if look in ("markers", "mono") else "o"
            colour = "0.4" if look == "mono" else f"C{index}"
            axes.scatter(
                xs,
                ys,
                rng.choice([12, 36, 80]),
                color=colour,
                marker=marker,
                label=name,
                alpha=rng.choice([1, 0.6]),
            )
        elif look == "errors":
            axes.errorbar(xs, ys, [abs(y) / 10 for y in ys], marker="o", capsize=3, label=name)
        else:
            options = {
                "markers": {"marker": shapes[index]},
                "dashes": {"linestyle": ["-", "--", ":", "-."][index], "color": "0.4"},
                "mono": {"marker": shapes[index], "color": "0.4", "markerfacecolor": "white"},
            }.get(look, {})
            (line,) = axes.plot(xs, ys, label=name, **options)
            if look == "band":
                axes.fill_between(
                    xs, [0.9 * y for y in ys], [1.1 * y for y in ys], color=line.get_color(), alpha=0.2
                )
    chart.named = len(chart.ys) > 1 or rng.random() < 0.4


def _dress(rng, chart, axes):
    flat = chart.kind == "barh"
    values, places = (axes.xaxis, axes.yaxis) if flat else (axes.yaxis, axes.xaxis)
    if chart.log:
        (axes.set_xscale if flat else axes.set_yscale)("log")
    elif (style := chart.pick(rng, "format", *[None] * 6, *FORMATS)) and max(map(max, chart.ys)) > 2:
        values.set_major_formatter(ticker.FuncFormatter(FORMATS[style]))
        if flat:
            values.set_major_locator(ticker.MaxNLocator(3))
    if chart.pick(rng, "grid", False, True):
        axes.grid(True, which=rng.choice(["major", "both"]), linestyle=rng.choice(["-", "--"]), alpha=0.5)
    if chart.pick(rng, "spineless", False, True):
        axes.spines[["top", "right", "left"][: rng.randint(2, 3)]].set_visible(False)
    if chart.pick(rng, "tickless", False, False, False, True):
        axes.tick_params(length=0)
    first = chart.xs[0][0]
    crowded = isinstance(first, str) and sum(len(x) + 1 for x in chart.xs[0]) > 45
    if not flat and isinstance(first, str):
        angle = chart.pick(rng, "angle", *[0] * (0 if crowded else 5), 30, 45, 90)
        anchor = chart.pick(rng, "anchor", "center", "right") if angle % 90 else "center"
        for label in axes.get_xticklabels():
            label.set(rotation=angle, ha=anchor)
    if chart.pick(rng, "reference", False, False, False, True):
        (axes.axvline if flat else axes.axhline)(chart.ys[0][0] * 0.9, color="red", linestyle="--")
    if rng.random() < 0.7:
        axes.set_title("Results for 2023, by group")
        values.set_label_text("Amount (units)")
        places.set_label_text("Group")
    if chart.named:
        where = chart.pick(rng, "legend", "best", "best", "bare", "right", "below", "above", "titled")
        axes.legend(
            **{
                "bare": {"frameon": False},
                "right": {"loc": "upper left", "bbox_to_anchor": (1.02, 1)},
                "below": {"loc": "upper center", "bbox_to_anchor": (0.5, -0.35), "ncols": 4},
                "above": {"loc": "lower center", "bbox_to_anchor": (0.5, 1.1), "ncols": 2, "frameon": False},
                "titled": {"title": "Series", "shadow": True},
            }.get(where, {})
        )
