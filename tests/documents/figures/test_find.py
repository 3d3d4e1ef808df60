import io
import random

import pymupdf
import pytest
from matplotlib.figure import Figure
from PIL import Image

from swissknife.documents.boxes import Box, clusters
from swissknife.documents.figures.captions import opening_label
from swissknife.documents.figures.marks import Mark
from swissknife.documents.figures.render import render
from tests.documents.figures.pages import (
    caption,
    chart,
    figures_on,
    new_page,
    overlap,
    prose,
    table,
    two_tone,
)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Figure 3: Costs", ("Figure 3", True)),
        ("FIG. 2.1 Costs", ("FIG. 2.1", True)),
        ("Chart A-4. Costs", ("Chart A-4", True)),
        ("Abbildung 7 – Kosten", ("Abbildung 7", True)),
        ("Рис. 2. Затраты", ("Рис. 2", True)),
        ("图3 成本", ("图3", True)),
        ("Table IV Costs", ("Table IV", False)),
        ("Figure 3 shows the costs", None),
        ("Figure 3 (top left) shows the costs", None),
        ("Figure 3. Costs ........ 12", None),
        ("Figures are rounded", None),
        ("Chart Industries grew", None),
    ],
)
def test_a_caption_is_told_from_a_mention(text, expected):
    assert opening_label(text) == expected


@pytest.mark.parametrize("place", [(100, 318), (100, 180), (320, 240)], ids=["below", "above", "beside"])
def test_a_caption_on_any_side_is_attached(place):
    page = new_page()
    prose(page, 72, 90, 460)
    drawn = chart(page, 100, 200)
    caption(page, *place, "Figure 3. Output by site.")
    prose(page, 72, 360, 460)
    [figure] = figures_on(page)
    assert (figure.label, figure.caption) == ("Figure 3", "Figure 3. Output by site.")
    assert overlap(figure.box, drawn) > 0.9
    assert "Site 2" in figure.text and "estimator" not in figure.text


@pytest.mark.parametrize("offset", [-18, 116], ids=["above", "below"])
def test_stacked_figures_keep_their_own_captions(offset):
    page = new_page()
    drawn = [chart(page, 100, 120 + 140 * n) for n in range(3)]
    for n, box in enumerate(drawn, 1):
        caption(page, 100, box.y0 + offset, f"Figure {n}. Output.")
    found = figures_on(page)
    assert [figure.label for figure in found] == ["Figure 1", "Figure 2", "Figure 3"]
    assert all(overlap(figure.box, box) > 0.9 for figure, box in zip(found, drawn, strict=True))


def test_panels_are_one_figure_and_a_short_caption_shields_them_from_both_columns():
    page = new_page()
    panels = chart(page, 70, 90) | chart(page, 330, 90)
    caption(page, 265, 208, "Figure 1. Two panels.")
    single = chart(page, 70, 240)
    caption(page, 120, 358, "Figure 2. One panel.")
    prose(page, 307, 240, sentences=8)
    first, second = figures_on(page)
    assert overlap(first.box, panels) > 0.9 and overlap(second.box, single) > 0.9


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_of_a_random_two_column_page_is_found(seed):
    rng, page, drawn = random.Random(seed), new_page(), {}
    for x in (55, 307):
        y = 90
        while y < 560:
            kind = rng.choice(["chart", "chart", "table", "prose"])
            if kind == "chart":
                box = drawn[f"Figure {len(drawn) + 1}"] = chart(page, x + 17, y)
                caption(page, x + 70, box.y1 + 8, f"Figure {len(drawn)}. Output by site.")
                y = box.y1 + 20
            elif kind == "table":
                caption(page, x + 70, y, "Table 1. Revenue by year.")
                y = table(page, x + 7, y + 18).y1
            else:
                y = prose(page, x, y).y1
            y += rng.uniform(14, 24)
    found = {figure.label: figure.box for figure in figures_on(page)}
    assert found.keys() == drawn.keys()
    assert all(overlap(found[label], box) > 0.85 for label, box in drawn.items())


def test_an_algorithm_between_rules_is_a_figure_when_captioned_as_one():
    page = new_page()
    text = prose(page, 72, 105)
    for y in (100, text.y1 + 5):
        page.draw_line((70, y), (310, y))
    caption(page, 72, text.y1 + 15, "Figure 1. The procedure.")
    [figure] = figures_on(page)
    assert figure.box.holds(Box(*text))


def test_a_label_repeated_in_white_to_indent_a_caption_is_not_read():
    page = new_page()
    caption(page, 100, 150, "Figure 2. Output of the northern and southern sites,")
    page.insert_text((100, 170), "Figure 2. ", fontsize=9, color=(1, 1, 1))
    caption(page, 140, 161, "by year")
    chart(page, 100, 190)
    assert [f.caption for f in figures_on(page)] == [
        "Figure 2. Output of the northern and southern sites, by year"
    ]


def test_tables_logos_rules_tints_and_exhibits_of_text_are_left_out():
    page = new_page()
    page.draw_rect(page.rect, fill=(0.95, 0.95, 0.9))
    page.insert_image((480, 30, 560, 70), stream=two_tone())
    page.draw_line((72, 80), (540, 80))
    page.draw_rect((66, 94, 540, 160), fill=(0.9, 0.9, 1), radius=0.1)
    prose(page, 72, 100, 460)
    table(page, 72, 200, 460)
    caption(page, 72, 400, "Exhibit 21.1")
    table(page, 72, 420, 460)
    assert figures_on(page) == []


def test_an_image_on_every_page_is_left_out():
    document = pymupdf.open()
    for _ in range(3):
        document.new_page().insert_image((72, 100, 372, 250), stream=two_tone())
    document[1].insert_image((72, 400, 372, 550), stream=two_tone("green", size=(300, 150)))
    assert [len(figures_on(page)) for page in document] == [0, 1, 0]


def test_a_chart_with_no_caption_is_called_by_its_title():
    page = new_page()
    prose(page, 60, 100, 220, sentences=8)
    page.insert_text((320, 120), "The second site leads the others", fontname="hebo", fontsize=12)
    drawn = chart(page, 320, 140)
    [figure] = figures_on(page)
    assert (figure.caption, figure.label) == ("The second site leads the others", "")
    assert overlap(figure.box, drawn) > 0.9


@pytest.mark.parametrize("kind", ["bar", "barh", "plot", "scatter"])
def test_the_box_of_a_bare_chart_holds_its_ticks_and_legend(kind):
    drawing, pdf = Figure(), io.BytesIO()
    axes = drawing.subplots()
    getattr(axes, kind)([1, 2], [30, 70], label="Northern")
    axes.set(xlabel="Year", ylabel="Tonnes")
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), frameon=False)
    drawing.savefig(pdf, format="pdf", bbox_inches="tight")
    page = pymupdf.open("pdf", pdf.getvalue())[0]
    [figure] = figures_on(page)
    assert all(figure.box.holds(Box(*word[:4]), slack=6) for word in page.get_text("words"))


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("drawn_turned", [False, True])
def test_boxes_are_in_the_page_as_displayed(rotation, drawn_turned):
    page = new_page()
    prose(page, 72, 90, 460)
    drawn = chart(page, 100, 200)
    caption(page, 100, 318, "Figure 1. Output by site.")
    if drawn_turned:  # the content lies on its side, and the page's rotation sets it upright
        upright, page = page, new_page(*((792, 612) if rotation % 180 else (612, 792)))
        page.show_pdf_page(page.rect, upright.parent, rotate=rotation)
    page.set_rotation(rotation)
    [figure] = figures_on(page)
    assert figure.label == "Figure 1"
    assert overlap(figure.box, drawn if drawn_turned else drawn * page.rotation_matrix) > 0.9


def test_boxes_start_at_the_corner_of_a_cropped_page():
    page = new_page()
    drawn = chart(page, 100, 200)
    page.set_cropbox((50, 60, 500, 700))
    assert overlap(figures_on(page)[0].box, drawn * pymupdf.Matrix(1, 0, 0, 1, -50, -60)) > 0.9


@pytest.mark.parametrize(
    ("image", "rotate", "first", "last"),
    [
        (two_tone(mode="CMYK", format="JPEG"), 0, "red", "blue"),
        (two_tone(), 180, "blue", "red"),
        (two_tone(left=(0, 0, 0, 40), mode="RGBA"), 0, "lightgrey", "blue"),
    ],
    ids=["cmyk", "rotated", "masked"],
)
def test_images_come_out_as_the_page_shows_them(image, rotate, first, last):
    page = new_page()
    page.insert_image((100, 200, 400, 350), stream=image, rotate=rotate)
    [figure] = figures_on(page)
    png = Image.open(io.BytesIO(render(page, figure.box)))
    for x, name in ((20, first), (png.width - 20, last)):
        wanted = Image.new("RGB", (1, 1), name).getpixel((0, 0))
        assert png.getpixel((x, 20)) == pytest.approx(wanted, abs=110)


def as_picture(page):
    flat = new_page(page.rect.width, page.rect.height)
    flat.insert_image(flat.rect, pixmap=page.get_pixmap())
    return flat


def test_a_slide_saved_as_a_picture_is_a_figure_only_if_it_shows_more_than_words():
    slide = new_page(480, 300)
    prose(slide, 30, 30, 400)
    assert figures_on(as_picture(slide), "Output by site") == []
    chart(slide, 100, 130)
    [figure] = figures_on(as_picture(slide), "7\nOutput by site\nSite 1")
    assert (figure.caption, figure.box) == ("Output by site", (0, 0, 480, 300))


def test_a_scan_is_a_figure_only_if_a_caption_was_recognised():
    page = new_page()
    chart(page, 100, 130)
    assert figures_on(as_picture(page), "Figure 4 shows output.") == []
    assert [f.label for f in figures_on(as_picture(page), "Results\nFigure 4. Output.")] == ["Figure 4"]


@pytest.mark.parametrize("seed", range(10))
def test_clusters_join_near_boxes_and_no_others(seed):
    rng = random.Random(seed)
    corners = [(rng.uniform(-200, 200), rng.uniform(-200, 200)) for _ in range(150)]
    marks = [Mark(Box(x, y, x + rng.uniform(0, 40), y + rng.uniform(0, 20)), "block") for x, y in corners]
    groups = clusters(marks, 5)
    group_of = {mark: n for n, group in enumerate(groups) for mark in group}
    assert all(group_of[a] == group_of[b] for a in marks for b in marks if a.box.gap(b.box) < 5)
    for group in groups:
        assert len(group) == 1 or all(any(a.box.gap(b.box) <= 10 for b in group if b != a) for a in group)


def test_shadows_under_text_boxes_are_no_figures():
    page = new_page()
    for y in (100, 300, 500):
        page.insert_image(
            (97, y + 3, 397, y + 153), stream=two_tone(size=(200 + y, 100)), keep_proportion=False
        )
        page.draw_rect((100, y, 400, y + 150), fill=(1, 1, 1))
        page.insert_text((120, y + 70), "Ranked first in the region")
    assert figures_on(page) == []


def test_a_chart_keeps_its_dates_and_leaves_the_next_heading():
    page = new_page()
    page.draw_polyline([(100, 200), (180, 120), (260, 170), (340, 110)], color=(0, 0, 1))
    page.draw_polyline([(100, 210), (180, 190), (260, 200), (340, 160)], color=(1, 0, 0))
    for n in range(4):
        page.insert_text((84 + 80 * n, 245), f"Jan {2020 + n}", fontsize=8)
    page.insert_text((84, 270), "What comes next", fontsize=13, fontname="hebo")
    prose(page, 84, 280, width=400)
    (figure,) = figures_on(page)
    assert "Jan 2023" in figure.text
    assert "What comes next" not in figure.text
