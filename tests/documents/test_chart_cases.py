"""Charts that are easy to read wrongly: each must give its exact values, or nothing."""

import numpy
import pymupdf
import pytest
from matplotlib.figure import Figure

from swissknife.documents.charts import read_chart
from tests.documents.chart_samples.with_matplotlib import to_pdf

X = [1, 2, 3, 4, 5]
Y = [12, 47, 33, 58, 21]
Z = [0.5, 0.2, 0.9, 0.4, 0.7]
NAMES = ["Ash", "Beech", "Cedar", "Elm", "Fir"]
READABLE, UNREADABLE = [], []


def gives(expected):
    def register(draw):
        READABLE.append(pytest.param(draw, expected, id=draw.__name__))

    return register


def declined(draw):
    UNREADABLE.append(pytest.param(draw, id=draw.__name__))


def pairs(xs, ys):
    return list(zip(xs, ys, strict=True))


def read(draw):
    figure = Figure(figsize=(6, 4))
    draw(figure.subplots())
    page = pymupdf.open(stream=to_pdf(figure))[0]
    return {series.name: series.points for series in read_chart(page, page.rect)}


@gives({"Height": pairs(NAMES, Y)})
def a_lone_series_takes_the_axis_title(axes):
    axes.bar(NAMES, Y)
    axes.set_ylabel("Height")


@gives({"": pairs(NAMES, Y)})
def printed_values_and_no_axis(axes):
    axes.bar_label(axes.bar(NAMES, Y), fmt="%d%%")
    axes.yaxis.set_visible(False)


@gives({"": pairs(NAMES, Y)[::-1]})
def printed_values_beside_horizontal_bars(axes):
    axes.bar_label(axes.barh(NAMES, Y), padding=3)
    axes.set_xticks([])


@gives({"": pairs(X, Y)})
def printed_values_on_a_line(axes):
    axes.plot(X, Y, marker="o")
    axes.set(xticks=X, yticks=[])
    for x, y in pairs(X, Y):
        axes.annotate(y, (x, y), (0, 6), textcoords="offset points", ha="center")


@gives({"": pairs(NAMES, [12345, 47001, 33333, 58765, 21012])})
def printed_values_are_finer_than_the_drawing(axes):
    axes.bar_label(axes.bar(NAMES, [12345, 47001, 33333, 58765, 21012]), fmt="{:,.0f}")


@gives({"": pairs(X, [1_000_000 + y for y in Y])})
def an_offset(axes):
    axes.plot(X, [1_000_000 + y for y in Y])


@gives({"": pairs([x * 1e7 for x in X], [y * 1e6 for y in Y])})
def multipliers_on_both_axes(axes):
    axes.scatter([x * 1e7 for x in X], [y * 1e6 for y in Y])


@gives({"": pairs([1, 10, 100, 1000, 10000], Y)})
def a_logarithmic_x(axes):
    axes.semilogx([1, 10, 100, 1000, 10000], Y)


@gives({"": pairs(X, Y)})
def a_logarithmic_axis_within_one_decade(axes):
    axes.semilogy(X, Y)


@gives({"": pairs(X, Y)})
def an_axis_on_the_right(axes):
    axes.plot(X, Y)
    axes.yaxis.tick_right()


@gives({"": pairs(X, Y)})
def an_inverted_axis(axes):
    axes.plot(X, Y)
    axes.invert_yaxis()


@gives({"": pairs(X, Y)})
def labels_that_sit_on_their_grid_lines(axes):
    axes.plot(X, Y)
    axes.grid(axis="y")
    axes.tick_params(axis="y", length=0)
    for label in axes.get_yticklabels():
        label.set_va("bottom")


@gives({"": pairs(X, Y)[1:4]})
def limits_that_hide_the_ends(axes):
    axes.plot(X, Y)
    axes.set_xlim(1.5, 4.5)


@gives({"": [(1, 12), (2, 47), (4, 58), (5, 21)]})
def a_gap(axes):
    axes.plot(X, [12, 47, numpy.nan, 58, 21])


@gives({"Oak": pairs(X, Y), "Cap": pairs(X, [40] * 5)})
def a_level_series(axes):
    axes.plot(X, Y, label="Oak")
    axes.plot(X, [40] * 5, label="Cap")
    axes.legend()


@gives({"Oak": pairs(X, Y), "Yew": pairs(X, Y[::-1])})
def names_at_the_ends_of_lines(axes):
    for name, ys in (("Oak", Y), ("Yew", Y[::-1])):
        axes.plot(X, ys, marker="o")
        axes.text(5.1, ys[-1], name, va="center")


@gives({"": pairs(X, Y)})
def shading_and_an_arrow(axes):
    axes.plot(X, Y)
    axes.axvspan(2, 3, color="0.9")
    axes.annotate("Peak", (4, 58), (4.4, 52), arrowprops={"arrowstyle": "->"}, bbox={"fc": "w"})


@gives({"": pairs(X, Y)})
def a_trend_line(axes):
    axes.scatter(X, Y)
    axes.plot(X, [20 + 4 * x for x in X], "r--")


@gives({"": pairs(X, Y)})
def labelled_points(axes):
    axes.scatter(X, Y)
    for name, x, y in zip(NAMES, X, Y, strict=True):
        axes.annotate(name, (x, y), (6, -3), textcoords="offset points")


@gives({"Oak": pairs(NAMES, Y)})
def a_named_reference_line(axes):
    axes.bar(NAMES, Y, label="Oak")
    axes.axhline(40, color="red", label="Target")
    axes.legend()


@gives({"": pairs(range(2000, 2020), Y * 4)})
def bars_with_few_year_labels(axes):
    axes.bar(range(2000, 2020), Y * 4)
    axes.set_xticks([2000, 2005, 2010, 2015])


@gives({"": pairs(NAMES[:2], Y[:2])})
def two_bars(axes):
    axes.bar(NAMES[:2], Y[:2])


@gives({"": pairs(NAMES, [-y for y in Y])})
def only_negative_bars(axes):
    axes.bar(NAMES, [-y for y in Y])


@gives({"": pairs(NAMES, [12, 47, 33, 60, 21])})
def a_bar_as_high_as_the_plot(axes):
    axes.bar(NAMES, [12, 47, 33, 60, 21])
    axes.set_ylim(0, 60)


@gives({"Oak": pairs(NAMES, Y), "Yew": pairs(NAMES, [100 - y for y in Y])})
def shares_that_fill_the_plot(axes):
    axes.bar(NAMES, Y, label="Oak")
    axes.bar(NAMES, [100 - y for y in Y], bottom=Y, label="Yew")
    axes.set_ylim(0, 100)
    axes.legend()


@gives({"Sales": pairs(NAMES, Y), "Margin": pairs(NAMES, Z)})
def two_axes_with_titles(axes):
    twin = axes.twinx()
    marks = [axes.bar(NAMES, Y, label="Sales"), *twin.plot(NAMES, Z, "ko-", label="Margin")]
    axes.set_ylabel("Sales ($)")
    twin.set_ylabel("Margin")
    axes.legend(handles=marks)


def twins(axes, left="Oak", right="Yew"):
    twin = axes.twinx()
    axes.legend(handles=axes.plot(X, Y, "r", label=left) + twin.plot(X, Z, "b", label=right))
    return twin


@gives({"Oak": pairs(X, Y), "Yew": pairs(X, Z)})
def two_axes_in_their_series_colours(axes):
    twins(axes).tick_params(labelcolor="b")
    axes.tick_params(axis="y", labelcolor="r")


@gives({"Oak (left)": pairs(X, Y), "Yew (right axis)": pairs(X, Z)})
def two_axes_named_in_the_legend(axes):
    twins(axes, "Oak (left)", "Yew (right axis)")


@declined
def two_axes_without_a_clue(axes):
    twins(axes)


@declined
def a_second_axis_with_two_labels(axes):
    twins(axes).set_yticks([0.3, 0.8])


@declined
def a_second_axis_in_words(axes):
    twins(axes).set_yticks([0.3, 0.5, 0.8], ["low", "fair", "high"])


@declined
def a_second_axis_without_ticks(axes):
    twin = twins(axes)
    twin.set_yticks([0.3, 0.5, 0.8], ["0:30", "0:50", "1:20"])
    twin.tick_params(length=0)


def panels(axes, rows, columns, **sharing):
    figure = axes.figure
    figure.clear()
    return figure.subplots(rows, columns, **sharing)


@declined
def panels_side_by_side(axes):
    for panel in panels(axes, 1, 2):
        panel.plot(X, Y)


@declined
def panels_that_share_the_value_axis(axes):
    left, right = panels(axes, 1, 2, sharey=True)
    left.bar(NAMES[:2], Y[:2])
    right.bar(NAMES[2:], Y[2:], color="red")


@declined
def a_broken_axis(axes):
    for panel, limits in zip(panels(axes, 2, 1, sharex=True), [(900, 1000), (0, 60)], strict=True):
        panel.bar(NAMES, [12, 47, 950, 58, 21])
        panel.set_ylim(limits)


@declined
def an_axis_whose_labels_jump(axes):
    axes.bar(NAMES, Y)
    axes.set_yticks(range(0, 61, 10), [0, 10, 20, 30, 40, 500, 510])


@declined
def an_axis_whose_last_label_jumps(axes):
    axes.bar(NAMES, Y)
    axes.set_yticks(range(0, 61, 15), [0, 15, 30, 45, 900])


@declined
def an_inset(axes):
    axes.plot(X, Y)
    axes.inset_axes((0.4, 0.1, 0.3, 0.3)).plot(X, Z)


@declined
def a_symmetric_logarithm(axes):
    axes.plot(X, [0.5, 5, 50, 500, 5000])
    axes.set(yscale="symlog", ylim=(0, 9000))


@declined
def a_bar_cut_off_by_the_limits(axes):
    axes.bar(NAMES, Y)
    axes.set_ylim(0, 50)


@declined
def a_line_cut_off_by_the_limits(axes):
    axes.plot(X, Y)
    axes.set_ylim(0, 50)


@declined
def a_waterfall(axes):
    axes.bar(NAMES, Y, bottom=numpy.cumsum([0, *Y[:-1]]))


@declined
def bars_drawn_over_each_other(axes):
    axes.bar(NAMES, Y, label="Oak")
    axes.bar(NAMES, [y / 2 for y in Y], label="Yew")
    axes.legend()


@declined
def labelled_bars_drawn_over_each_other(axes):
    for name, values in {"Plan": [y + 20 for y in Y], "Actual": Y}.items():
        axes.bar_label(axes.bar(NAMES, values, label=name))
    axes.legend()


@declined
def a_pyramid(axes):
    axes.barh(NAMES, Y, label="Men")
    axes.barh(NAMES, [-y for y in Y], label="Women")
    axes.set_xticks(range(-60, 61, 20), [60, 40, 20, 0, 20, 40, 60])
    axes.legend()


@declined
def unnamed_series(axes):
    axes.plot(X, Y, X, Y[::-1])


@declined
def printed_values_that_the_bars_contradict(axes):
    axes.bar_label(axes.bar(NAMES, Y), Y[::-1])
    axes.set_yticks([])


@declined
def no_numbers(axes):
    axes.bar(NAMES, Y)
    axes.set_yticks([])


@gives({"": pairs(NAMES, [7, 27, 19, 33, 12])})
def a_pie(axes):
    axes.pie(Y, labels=NAMES, autopct="%d%%")


@declined
def stacked_areas(axes):
    axes.stackplot(X, Y, Y[::-1], labels=["Oak", "Yew"], alpha=0.5)
    axes.legend()


@declined
def a_histogram(axes):
    axes.hist(Y * 3 + X, bins=7)


@declined
def steps(axes):
    axes.step(X, Y)


@declined
def box_plots(axes):
    axes.boxplot([Y, X, [*Y, 200]])


@declined
def violins(axes):
    axes.violinplot([Y, X])


@declined
def a_heat_map(axes):
    axes.pcolormesh([Y, X, Y[::-1]])


@declined
def an_image(axes):
    axes.imshow([Y, X, Y[::-1]])


@declined
def contours(axes):
    axes.contour([Y, X, Y[::-1]])


@declined
def a_radar(axes):
    panels(axes, 1, 1, subplot_kw={"projection": "polar"}).plot(X, Y)


@declined
def three_dimensions(axes):
    panels(axes, 1, 1, subplot_kw={"projection": "3d"}).scatter(X, Y, Z)


@declined
def a_table(axes):
    axes.axis("off")
    axes.table([[10 * x, y, 2000 + x] for x, y in pairs(X, Y)], colLabels=NAMES[:3], loc="center")


@pytest.mark.parametrize(("draw", "expected"), READABLE)
def test_reads_exactly(draw, expected):
    assert read(draw) == expected


@pytest.mark.parametrize("draw", UNREADABLE)
def test_declines(draw):
    assert read(draw) == {}
