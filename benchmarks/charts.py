"""How many seeded charts does Library.chart_data read within 1% of the axis range, and is any wrong?

    python benchmarks/charts.py DATA [--count 100] [--seed 0]

Each chart is set on a page with a caption and prose, and goes through the figure finder. DATA/charts/pdfs
holds real documents, whose readings are compared with the values that they print. LibreOffice is
used if it is installed. There is no peer: no other library reads values from a PDF's drawing.
"""

import argparse
import shutil
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from swissknife import Library
from tests.documents.chart_samples import with_libreoffice, with_matplotlib, with_reportlab
from tests.documents.chart_samples.pages import set_on_pages
from tests.documents.chart_samples.truth import judge

CDC_INCOME = [49497, 51295, 52587, 52500, 51356, 50756, 50711, 50535, 51093, 51473, 52163]
CDC_GINI = [0.459, 0.456, 0.458, 0.462, 0.466, 0.462, 0.464, 0.466, 0.469, 0.47, 0.463]
# File, page, series, the length of its axis, and the values in the document's own table or labels.
PRINTED = [
    ("cdc-*", 2, "Median household income", 5000, CDC_INCOME),
    ("cdc-*", 2, "Gini index of income inequality", 0.1, CDC_GINI),
    ("nces-*", 4, "Undergraduate only", 100, [32, 23, 12, 3]),
    ("nces-*", 4, "Graduate only", 100, [11, 17, 31, 38]),
    ("nces-*", 4, "Both", 100, [22, 28, 33, 41]),
]  # fmt: skip


def readings(library, source, page):
    return [series for figure in library.figures(source.id, page) for series in library.chart_data(figure.id)]


def score(library, folder, name, samples, seeds):
    charts, pdfs = zip(*samples, strict=True)
    path = folder / f"{name}.pdf"
    path.write_bytes(set_on_pages(pdfs, seeds))
    source = library.add(path)
    start = time.perf_counter()
    verdicts = [judge(chart, readings(library, source, page)) for page, chart in enumerate(charts, 1)]
    each = (time.perf_counter() - start) / len(charts)
    counts = Counter(verdicts)
    print(f"{name:12} {counts['right']:5} {counts['silent']:6} {counts['wrong']:5} {each:9.2f}")
    for seed, verdict, chart in zip(seeds, verdicts, charts, strict=True):
        if verdict == "wrong":
            print(f"  wrong: seed {seed}, {chart.kind}, {', '.join(chart.notes)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--count", type=int, default=100, help="charts for each producer")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    producers = {"matplotlib": map(with_matplotlib.draw, seeds), "reportlab": map(with_reportlab.draw, seeds)}
    if shutil.which("soffice"):
        producers["LibreOffice"] = with_libreoffice.draw_all(seeds)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        library = Library(cache=folder / "cache")
        print("producer     right silent wrong s a chart")
        for producer, samples in producers.items():
            score(library, folder, producer, samples, seeds)
        print("\nworst error against the printed values, as a share of the axis")
        for pattern, page, series, length, values in PRINTED:
            source = library.add(next((arguments.data / "charts" / "pdfs").glob(pattern)))
            points = {found.name: found.points for found in readings(library, source, page)}.get(series)
            errors = (
                [abs(y - value) / length for (_, y), value in zip(points, values, strict=True)]
                if points
                else []
            )
            print(f"{series:32} {f'{max(errors):.2%}' if errors else 'silent'}")


if __name__ == "__main__":
    main()
