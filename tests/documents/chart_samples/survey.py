"""Charts as survey reports print them: a title, marks with their numbers and no axis, and a source."""

import pymupdf

BLUE, GREEN, GOLD = (0.1, 0.3, 0.6), (0.4, 0.6, 0.2), (0.9, 0.7, 0.2)
TITLE = "Most riders approve of the new timetable"
ROWS = {"Men": (51, 21), "Women": (43, 30), "Ages 18-49": (12, 64)}


def write(page, x, y, text, align=0.5, size=9, **options):
    """`y` is the middle of the text, and `align` the share of it that lies left of `x`."""
    width = pymupdf.get_text_length(text, options.get("fontname", "helv"), size)
    page.insert_text((x - align * width, y + 0.36 * size), text, fontsize=size, **options)


def framed_page(foot=330):
    page = pymupdf.open().new_page()
    write(page, 72, 100, TITLE, 0, 13, fontname="hebo")
    write(page, 72, 118, "% of riders who say they approve or disapprove of it", 0)
    write(page, 72, foot, "Source: Survey of 1,200 riders, conducted in the first week of May.", 0, 8)
    return page


def stack(page, y, name, values, start=160, labels=None, colours=(BLUE, GREEN, GOLD)):
    write(page, 152, y, name, 1)
    for value, label, colour in zip(values, labels or values, colours, strict=False):
        page.draw_rect((start, y - 8, start + 2 * value, y + 8), color=None, fill=colour)
        write(page, start + value, y, str(label))
        start += 2 * value


def legend(page, names, y=140):
    for n, (name, colour) in enumerate(zip(names, (BLUE, GREEN, GOLD), strict=False)):
        page.draw_rect((160 + 70 * n, y - 3, 166 + 70 * n, y + 3), color=None, fill=colour)
        write(page, 169 + 70 * n, y, name, 0)


def approval(names=("Approve", "Disapprove")):
    """Stacked bars with a legend and a column of totals."""
    page = framed_page(foot=240)
    legend(page, names)
    write(page, 345, 145, "NET")
    for n, (name, values) in enumerate(ROWS.items()):
        stack(page, 165 + 24 * n, name, values, labels=None if n else [f"{value}%" for value in values])
        write(page, 345, 165 + 24 * n, str(sum(values)))
    return page
