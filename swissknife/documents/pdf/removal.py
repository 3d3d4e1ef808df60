"""Removing what a page does not show from the open document, so that no reader of that page can meet it.

The only place that uses MuPDF's content filter, for which PyMuPDF has no public call.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import Any

import pymupdf
from PIL import Image, ImageChops

from swissknife.documents.boxes import Box, clusters, extent, overlaps, union
from swissknife.documents.pdf.hidden import COVERED, Glyph, find_hidden, read_glyphs, suspects
from swissknife.documents.pdf.paint import Paint, Raw, unturned

_EVERYWHERE = Box(-1e5, -1e5, 1e5, 1e5)
_PATCH_DPI = 200
_MOST_PATCHES = 30
_GLANCE_PIXELS = 600
_FIRST_CLIPPING_MODE = 4  # of drawing text


def remove_hidden_text(page: pymupdf.Page, paint: Paint | None = None) -> list[str]:
    """Before reading: removes covered, redacted and invisible text, and names the kinds that there were."""
    # Only once: MuPDF closes up the text after a removed glyph a little, which can slide it under the box.
    done: dict[int | None, list[str]] = vars(page.parent).setdefault("hidden_text", {})
    if page.number not in done:
        with unturned(page):
            if redacted := _apply_redaction_marks(page):
                paint = None
            areas = suspects(paint or Paint(page))
            found = _remove_text(page, areas) if areas else []
            done[page.number] = redacted + [why for why in found if not (redacted and why == COVERED)]
    return done[page.number]


def remove_hidden(page: pymupdf.Page) -> None:
    """Before copying a page for others: also removes covered pixels and drawings, hidden layers, and what
    lies off the page. Save with `garbage`, or copy the page out, to leave the old objects behind."""
    with unturned(page):
        _apply_redaction_marks(page)
        shown, origins = page.get_displaylist(), [glyph.origin for glyph in read_glyphs(page)]
        _remove_text(page, [_EVERYWHERE])
        places = {(round(x, 1), round(y, 1)) for x, y in origins}
        moved = [g for g in read_glyphs(page) if (round(g.origin[0], 1), round(g.origin[1], 1)) not in places]
        _flatten(page, shown, [extent(run).grown(run[0].span["size"]) for run in clusters(moved, 6)])


def remove_lines(page: pymupdf.Page, lines: list[Raw]) -> None:
    origins = {letter["origin"] for line in lines for span in line["spans"] for letter in span["chars"]}
    with unturned(page):
        glyphs = read_glyphs(page)
        _drop(page, glyphs, {position for position, glyph in enumerate(glyphs) if glyph.origin in origins})


def _apply_redaction_marks(page: pymupdf.Page) -> list[str]:
    """Draws each as the black box that it asks for, under which text is covered like any other."""
    marks = list(page.annots([pymupdf.mupdf.PDF_ANNOT_REDACT])) if page.first_annot else []
    for mark in marks:
        corners = mark.vertices or []
        for box in [Box.around(corners[n : n + 4]) for n in range(0, len(corners), 4)] or [mark.rect]:
            page.draw_rect(box, color=None, fill=(0, 0, 0))
        page.delete_annot(mark)
    return ["text marked for redaction"] * bool(marks)


def _remove_text(page: pymupdf.Page, areas: list[Box]) -> list[str]:
    glyphs = read_glyphs(page)
    hidden = find_hidden(page, glyphs, areas, partial(_without, page, glyphs))
    if not hidden and areas != [_EVERYWHERE]:
        return []
    outside = set(range(len(glyphs))) - {n for n, _ in overlaps([g.box for g in glyphs], [Box(*page.rect)])}
    removed = _drop(page, glyphs, hidden.keys() | outside)
    typed = [glyphs[position].box.centre for position in hidden.keys() - removed]  # not the page's own
    for field in list(page.widgets()):
        if any(map(field.rect.contains, typed)):
            page.delete_widget(field)
    for note in list(page.annots([pymupdf.mupdf.PDF_ANNOT_FREE_TEXT])):
        if any(map(note.rect.contains, typed)):
            page.delete_annot(note)
    # Tables are often padded with white brackets and signs, which are not worth a notice.
    return sorted({why for position, why in hidden.items() if glyphs[position].letter.isalnum()})


@contextmanager
def _without(page: pymupdf.Page, glyphs: list[Glyph], unwanted: Collection[int]) -> Iterator[set[int]]:
    before = {key: page.parent.xref_get_key(page.xref, key)[1] for key in ("Contents", "Resources")}
    try:
        yield _drop(page, glyphs, unwanted)
    finally:
        for key, value in before.items():
            page.parent.xref_set_key(page.xref, key, value)


def _drop(page: pymupdf.Page, glyphs: list[Glyph], unwanted: Collection[int]) -> set[int]:
    """Rewrites the page without these glyphs. A redaction would also take the words printed over them."""
    mupdf: Any = pymupdf.mupdf
    a, _, _, d, e, f = ~page.transformation_matrix
    layered, removed = _has_hidden_layers(page), set[int]()
    waiting: dict[tuple[int, int], deque[int]] = defaultdict(deque)
    for position, glyph in enumerate(glyphs):
        x, y = glyph.origin
        waiting[round(10 * (x * a + e)), round(10 * (y * d + f))].append(position)

    class Filter(mupdf.PdfSanitizeFilterOptions2):  # type: ignore[misc]
        def text_filter(self, *shown: Any) -> bool:
            if len(removed) == len(unwanted) and not layered:
                return False
            at, by, _, mode = shown[3:7]
            x, y = at.e * by.a + at.f * by.c + by.e, at.e * by.b + at.f * by.d + by.f
            for across, down in product((0, -1, 1), repeat=2):
                if here := waiting.get((round(10 * x) + across, round(10 * y) + down)):
                    if (position := here.popleft()) in unwanted:
                        removed.add(position)
                    return position in unwanted
            return layered and mode < _FIRST_CLIPPING_MODE  # it was never painted

    chooser = Filter()
    chooser.use_virtual_text_filter()
    options = pymupdf._make_PdfFilterOptions(recurse=1, instance_forms=1, sanitize=1, sopts=chooser)
    inner = mupdf.pdf_page_from_fz_page(page.this)
    mupdf.pdf_filter_page_contents(inner.doc(), inner, options)
    return removed


def _has_hidden_layers(page: pymupdf.Page) -> bool:
    return not all(layer["on"] for layer in page.parent.get_ocgs().values())


def _flatten(page: pymupdf.Page, shown: pymupdf.DisplayList, moved: list[Box]) -> None:
    """Where something lies over a picture or a drawing, or text has `moved`, pastes what was `shown`."""
    mupdf: Any = pymupdf.mupdf
    sheet = Box(*page.rect)
    log = [(kind, Box(*box)) for kind, box in page.get_bboxlog() if not kind.endswith("text")]
    solid = [
        n for n, (kind, box) in enumerate(log) if min(box.width, box.height) >= 3 and kind != "fill-imgmask"
    ]
    covered = {
        log[solid[over]][1].cut_to(sheet)
        for under, over in overlaps([box.grown(-1) for _, box in log], [log[n][1] for n in solid])
        if under < solid[over] and _may_hide(*log[solid[over]], *log[under])
    }
    clipped = _clipped_away(page)
    covered |= {area.cut_to(sheet) for area in clipped if area.meets(sheet)}
    areas = [sheet] if _has_hidden_layers(page) else [area for area in covered if area.area > 1] + moved
    areas = [union(areas)] if len(areas) > _MOST_PATCHES else areas
    far = _EVERYWHERE
    margins = _around(sheet.grown(1), far)
    for area in [far] if areas == [sheet] else areas + margins:
        page.add_redact_annot(area.grown(0.1), fill=(), cross_out=False)
    page.apply_redactions(
        mupdf.PDF_REDACT_IMAGE_PIXELS, mupdf.PDF_REDACT_LINE_ART_REMOVE_IF_COVERED, mupdf.PDF_REDACT_TEXT_NONE
    )
    _paste(page, shown, areas)
    _paste(page, shown, _changed(page, shown))


def _paste(page: pymupdf.Page, shown: pymupdf.DisplayList, areas: list[Box]) -> None:
    zoom = min(_PATCH_DPI, 250_000 / max(page.rect)) / 72
    for area in areas:
        patch = shown.get_pixmap(pymupdf.Matrix(zoom, zoom), alpha=0, clip=area)
        page.insert_image(
            pymupdf.Rect(patch.irect) / zoom, stream=patch.tobytes("jpg", 90), keep_proportion=False
        )


def _changed(page: pymupdf.Page, shown: pymupdf.DisplayList) -> list[Box]:
    """Where the page no longer looks as it did. Blanking a coarse or masked picture can take far too much."""
    zoom = _GLANCE_PIXELS / max(page.rect)
    views = (each.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), alpha=False) for each in (shown, page))
    before, after = (Image.frombytes("RGB", (view.w, view.h), view.samples).reduce(3) for view in views)
    box = ImageChops.difference(before, after).convert("L").point(lambda level: level > 40).getbbox()
    return [Box(*(3 * edge / zoom for edge in box)).grown(12 / zoom).cut_to(Box(*page.rect))] if box else []


def _clipped_away(page: pymupdf.Page) -> list[Box]:
    """The parts of pictures that a crop hides. One that is tilted or in a shaped frame counts whole."""
    mupdf: Any = pymupdf.mupdf
    hidden: list[Box] = []
    shaped: list[bool] = []  # for each frame that is open

    class Frames(mupdf.FzDevice2):  # type: ignore[misc]
        def clip_path(self, _context: Any, path: Any, _even_odd: int, by: Any, _scissor: Any) -> None:
            shaped.append(not mupdf.ll_fz_path_is_rect(path, by))

        def clip_text(self, *_: Any) -> None:
            shaped.append(True)

        def clip_image_mask(self, *_: Any) -> None:
            shaped.append(False)  # a picture's own transparency

        def pop_clip(self, *_: Any) -> None:
            del shaped[-1:]

        def fill_image(self, _context: Any, _image: Any, by: Any, *_: Any) -> None:
            places = (
                mupdf.ll_fz_transform_rect(mupdf.fz_unit_rect, by),
                mupdf.fz_device_current_scissor(self),
            )
            whole, frame = (Box(place.x0, place.y0, place.x1, place.y1) for place in places)
            is_tilted = abs(by.a * by.b) > 1  # blanking any part of it would blank far more
            hidden.extend([whole] if any(shaped) or is_tilted else _around(frame, whole))

        clip_stroke_path = clip_stroke_text = clip_text
        end_mask = clip_image_mask

    device = Frames()
    for name in vars(Frames):
        if not name.startswith("_"):
            getattr(device, f"use_virtual_{name}")()
    mupdf.fz_run_page(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return [area for area in hidden if min(area.width, area.height) > 2]


def _around(inner: Box, outer: Box) -> list[Box]:
    """What `outer` has beyond each side of `inner`."""
    return [
        outer._replace(x1=min(inner.x0, outer.x1)),
        outer._replace(y1=min(inner.y0, outer.y1)),
        outer._replace(x0=max(inner.x1, outer.x0)),
        outer._replace(y0=max(inner.y1, outer.y0)),
    ]


def _may_hide(kind: str, box: Box, kind_under: str, under: Box) -> bool:
    return kind_under.startswith("fill-im") or (kind.startswith("fill") and box.grown(-1).covers(under))
