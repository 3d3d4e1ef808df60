"""Sets charts on pages as a report would: scaled, among prose, with a caption, some on rotated pages."""

import random

import pymupdf

PROSE = (
    "In 2023 the 14 offices handled 3,200 cases, 12% more than the year before, and costs held steady. " * 4
)


def set_on_pages(pdfs, seeds):
    report = pymupdf.open()
    for pdf, seed in zip(pdfs, seeds, strict=True):
        rng = random.Random(seed)
        chart = pymupdf.open(stream=pdf)
        drawn = pymupdf.Rect()
        for _, box in chart[0].get_bboxlog():
            drawn |= pymupdf.Rect(box) & chart[0].rect
        width = rng.uniform(340, 480)
        place = pymupdf.Rect(66, 180, 66 + width, 180 + min(440, width * drawn.height / drawn.width))
        sheet = pymupdf.open()
        page = sheet.new_page(width=612, height=792)
        page.insert_textbox((66, 70, 546, 150), PROSE, fontsize=10)
        page.show_pdf_page(place, chart, 0, clip=drawn)
        caption = rng.choice([place.y0 - 10, place.y1 + 16])
        page.insert_text((66, caption), f"Figure {seed % 9 + 1}. Results by group, 2023", fontsize=9)
        page.insert_textbox((66, place.y1 + 36, 546, 780), PROSE, fontsize=10)
        # A rotated page holds its content sideways, and is displayed upright.
        rotation = rng.choice([0] * 7 + [90, 180, 270])
        size = (792, 612) if rotation % 180 else (612, 792)
        final = report.new_page(width=size[0], height=size[1])
        final.show_pdf_page(final.rect, sheet, 0, rotate=rotation)
        final.set_rotation(rotation)
    return report.tobytes()
