"""Seeded chart data, and the judge that compares a reading with it."""

import math
from dataclasses import dataclass, field

CATEGORIES = [
    ["North", "South", "East", "West", "Central", "Islands", "Overseas", "Other"],
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    [str(year) for year in range(2015, 2025)],
    ["Q1 2022", "Q2 2022", "Q3 2022", "Q4 2022", "Q1 2023", "Q2 2023"],
    ["0-17", "18-24", "25-34", "35-49", "50-64", "65+"],
    ["Oil and gas", "Retail", "Health care", "Public office", "Farming", "Real estate"],
    list("ABCDEFGH"),
    ["1", "5", "10", "50", "200"],
]
NAMES = [
    ["Revenue", "Costs", "Net profit", "Tax"],
    ["2021", "2022", "2023", "2024"],
    ["Model A", "Model B", "Baseline (ours)", "k = 10"],
]


@dataclass
class Chart:
    kind: str  # bar, barh, line or scatter
    xs: list  # one list for each series
    ys: list
    names: list
    stacked: bool = False
    log: bool = False
    limits: tuple = ()  # of the value axis, once drawn
    named: bool = True
    notes: list = field(default_factory=list)

    def pick(self, rng, name, *options):
        """Chooses an option and notes it, so that a failure can be traced."""
        choice = rng.choice(options)
        if choice:
            self.notes.append(f"{name}={choice}")
        return choice


def invent(rng, numeric_lines=True):
    kind = rng.choice(["bar", "bar", "bar", "barh", "barh", "line", "line", "line", "scatter", "scatter"])
    count = rng.choice([1, 1, 2, 3, 4])
    stacked = kind.startswith("bar") and count > 1 and rng.random() < 0.45
    log = not stacked and rng.random() < 0.15
    size = rng.choice([1e-3, 1, 10, 100, 100, 5e3, 8e4, 3e6, 2e9])
    low = rng.choice([0.08, 0.08, 0.08, 0.7, -0.6])
    if kind == "scatter":
        span = rng.choice([1, 50, 4000])
        xs = [sorted(rng.uniform(0, span) for _ in range(rng.randint(5, 30))) for _ in range(count)]
    elif kind == "line" and numeric_lines and rng.random() < 0.6:
        start, step = rng.choice([(1995, 1), (0, 1), (0, 0.25), (100, 50), (-6, 2)])
        xs = [[start + step * index for index in range(rng.choice([5, 8, 12, 25, 60]))]] * count
    else:
        xs = [rng.choice(CATEGORIES)[: rng.randint(3, 12)]] * count
    ys = [[10 ** rng.uniform(0.2, 4) if log else size * rng.uniform(low, 1) for _ in own] for own in xs]
    if kind.startswith("bar") and not log and low < 0.5 and rng.random() < 0.15:
        ys[-1][1] = 0.0
    return Chart(kind, xs, ys, rng.choice(NAMES)[:count], stacked, log)


def judge(chart, reading):
    """ "right" if every point is within 1% of the axis range under its own name, "silent" or "wrong"."""
    if not reading:
        return "silent"
    by_name = {series.name: series.points for series in reading}
    if len(reading) != len(chart.names) or (chart.named and set(by_name) != set(chart.names)):
        return "wrong"
    level = (lambda value: math.log10(max(value, 1e-99))) if chart.log else float
    allowed = 0.01 * abs(level(chart.limits[1]) - level(chart.limits[0]))
    for name, xs, ys in zip(chart.names, chart.xs, chart.ys, strict=True):
        left = list(by_name[name] if chart.named else reading[0].points)
        across = 0 if isinstance(xs[0], str) else 0.005 * (max(map(max, chart.xs)) - min(map(min, chart.xs)))
        for x, y in zip(xs, ys, strict=True):
            same = [p for p in left if _same_x(x, p[0], across) and abs(level(p[1]) - level(y)) <= allowed]
            if same:
                left.remove(min(same, key=lambda point: abs(point[1] - y)))
            elif chart.log or not chart.kind.startswith("bar") or abs(y) > allowed / 5:  # else no bar shows
                return "wrong"
        if left:
            return "wrong"
    return "right"


def _same_x(true, read, allowed):
    if isinstance(read, str):
        return read == true
    return (not isinstance(true, str) or true.isdecimal()) and abs(float(true) - read) <= allowed
