"""How many labelled figures are found, beside PyMuPDF's embedded images and its layout model.

    python benchmarks/figures.py DATA

DATA/figures holds figures.jsonl (doc, page, name, bbox; Ai2's pdffigures2 labels) and pdfs/.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

import pymupdf

sys.path.insert(0, str(Path(__file__).parents[1]))

from swissknife import Library
from tests.documents.figures.pages import overlap

ENOUGH_OVERLAP = 0.8


def ours(path):
    with tempfile.TemporaryDirectory() as cache:
        library = Library(cache)
        return [(figure.page, figure.box, figure.label) for figure in library.figures(library.add(path).id)]


def embedded_images(path):
    return [
        (page.number + 1, box, "")
        for page in pymupdf.open(path)
        for xref in {image[0] for image in page.get_images()}
        for box in page.get_image_rects(xref)
    ]


def layout_model(path):
    found = []
    for page in pymupdf.open(path):
        page.get_layout()
        found += [(page.number + 1, box, "") for *box, kind in page.layout_information if kind == "picture"]
    return found


def main(folder):
    truths = [json.loads(line) for line in (folder / "figures.jsonl").read_text("utf-8").splitlines()]
    print(f"{'':14}{'found':>8}{'returned':>10}{'precision':>11}{'labelled':>10}{'seconds':>9}")
    for name, find in (("swissknife", ours), ("get_images", embedded_images), ("layout model", layout_model)):
        start = time.perf_counter()
        results = {path.name: find(path) for path in sorted((folder / "pdfs").glob("*.pdf"))}
        seconds = time.perf_counter() - start
        found = labelled = 0
        for truth in truths:
            labels = [
                label
                for page, box, label in results[truth["doc"]]
                if page == truth["page"] and overlap(box, truth["bbox"]) >= ENOUGH_OVERLAP
            ]
            found += bool(labels)
            labelled += any(label.split()[-1:] == [truth["name"]] for label in labels)
        returned = sum(map(len, results.values()))
        precision = found / max(returned, 1)
        print(f"{name:14}{found:5}/{len(truths)}{returned:10}{precision:11.1%}{labelled:10}{seconds:9.1f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "figures")
