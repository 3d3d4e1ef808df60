"""How many charts of real reports are read with every printed value under its right names?

    python benchmarks/real_charts.py DATA [--model NAME]

DATA/real-charts/charts.jsonl lists the charts, whose files are in DATA/longdocs/pdfs. Each goes through
the figure finder. With --model, analyze_figure reads them, with that vision model at OPENAI_BASE_URL.
A reading of which a part is left as an estimate counts as declined.
There is no peer: no other library reads values from a PDF's drawing.
"""

import argparse
import json
import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from swissknife import Library, Series, tools


def names(series, category):
    """A value's panel, series and category, in any order and whatever their case, spaces and punctuation."""
    category = category if isinstance(category, str) else f"{category:g}"
    parts = (re.sub(r"[^\w+<>]", "", part.casefold()) for part in f"{series} | {category}".split(" | "))
    return frozenset(filter(None, parts))


def judge(chart, readings):
    """Right if one figure gives every value and no other. Wrong if a figure gives some, but not just those.

    A name may be added that the labels lack, such as a title, if it is shared by a whole series.
    Where only some points are labelled, the others may be given too.
    """
    wanted = [(names(series, category), value) for series, category, value in chart["points"]]
    known = frozenset().union(*(name for name, _ in wanted))
    verdicts = set()
    for reading in readings:
        read = [
            (names(one.name, x) - (names(one.name, "") - known), y) for one in reading for x, y in one.points
        ]
        missing, extra = Counter(wanted) - Counter(read), Counter(read) - Counter(wanted)
        if not missing and (
            not extra or (chart.get("partial") and not dict(wanted).keys() & dict(list(extra)))
        ):
            verdicts.add("right")
        elif read and (chart["alone"] or {y for _, y in read} & {y for _, y in wanted}):
            verdicts.add("wrong")
    return "right" if "right" in verdicts else "wrong" if verdicts else "declined"


def reader(library, model):
    if not model:
        return library.chart_data
    analyze = next(tool for tool in tools(library, model, web=False) if tool.name == "analyze_figure")

    def read(figure):
        (seen,) = analyze(figure)
        if "error" in seen:
            sys.exit(seen["error"])
        return [] if seen["answer"] else [Series(one["series"], one["points"]) for one in seen["values"]]

    return read


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", help="a vision model's name")
    arguments = parser.parse_args()
    lines = (arguments.data / "real-charts" / "charts.jsonl").read_text("utf-8").splitlines()
    charts = [json.loads(line) for line in lines]
    on_page = Counter((chart["file"], chart["page"]) for chart in charts)
    counts = Counter()
    with tempfile.TemporaryDirectory() as cache:
        library = Library(cache)
        sources = {file: library.add(arguments.data / "longdocs" / "pdfs" / file) for file, _ in on_page}
        read = reader(library, arguments.model)
        start = time.perf_counter()
        readings = {
            (file, page): [read(figure.id) for figure in library.figures(sources[file].id, page)]
            for file, page in on_page
        }
        seconds = (time.perf_counter() - start) / len(charts)
    for chart in charts:
        place = chart["file"], chart["page"]
        verdict = judge(chart | {"alone": on_page[place] == 1}, readings[place])
        counts[verdict] += 1
        if verdict != "right":
            print(f"{verdict:9}{chart['file'][:24]} p. {chart['page']}: {chart['kind']}")
    shares = ", ".join(f"{counts[name]} {name}" for name in ("right", "declined", "wrong"))
    print(f"{shares} of {len(charts)}; {seconds:.2f} s a chart")


if __name__ == "__main__":
    main()
