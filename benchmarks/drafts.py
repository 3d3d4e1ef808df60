"""Checks memos with planted errors against the shared filings and reports, and times a long draft.

    python benchmarks/drafts.py DATA [--seeds 3] [--model NAME] [--show] [--only NAME]
    python benchmarks/drafts.py DATA --speed

The memos in benchmarks/memos are model-written and cite nothing. Each figure is followed by
{the value of another year;the value of another row}, from which those two kinds of error are made.
--model takes "local", or a model on OPENAI_BASE_URL, which gets a few large requests side by side.
"""

import argparse
import random
import re
import tempfile
import time
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import swissknife
from swissknife.report.review.claims import Claim

MEMOS = Path(__file__).parent / "memos"
# Written last, and never looked at while changing the method.
UNTUNED = ("MICROSOFT_2023_10K", "Pew-Research-Center_Hispanic-Identity-Report_12.20.2017")
FIGURE = re.compile(r"(?P<right>\d[\d,.]*)\{(?P<year>[^;}]*);?(?P<row>[^}]*)\}(?P<scale> [mb]illion)?")
OPPOSITES = (
    "rose/fell increased/decreased grew/shrank climbed/declined jumped/dropped widened/narrowed up/down"
)
OPPOSITE = {a: b for pair in OPPOSITES.split() for a, b in (pair.split("/"), pair.split("/")[::-1])}
OPPOSITE |= {"slipped": "rose"}
MOVE = re.compile(
    rf"\b(?<!made )(?<!ate )(?<!run )({'|'.join(OPPOSITE)})(?= (?:to |by |from )?(?:about )?\$?\d)"
)
SHARE_PLANTED = 0.4


class Passage(NamedTuple):
    start: int
    end: int
    figures: int
    kind: str = ""  # of the planted error
    right: str = ""


def plant(memo: str, chance: random.Random) -> tuple[str, list[Passage]]:
    """At most one error in each sentence or cell."""
    text, passages = "", []
    for piece in re.split(r"((?<=\.) (?=[A-Z])|\n|\|)", memo):
        figures, kind, right = list(FIGURE.finditer(piece)), "", ""
        if figures and chance.random() < SHARE_PLANTED:
            piece, kind, right = spoilt(piece, chance.choice(figures), chance)
        start, text = len(text), text + re.sub(r"\{.*?\}", "", piece)
        passages += [Passage(start, len(text), len(figures), kind, right)] * bool(figures)
    return text, passages


def spoilt(piece: str, figure: re.Match[str], chance: random.Random) -> tuple[str, str, str]:
    right, scale = figure["right"], figure["scale"] or ""
    at = chance.choice([n for n, c in enumerate(right.rstrip("0,") or right) if c.isdigit()])
    digit = chance.choice([d for d in "0123456789"[not at :] if d != right[at]])
    wrong = {
        "digit": f"{right[:at]}{digit}{right[at + 1 :]}{scale}",
        "scale": scale and right + {" million": " billion", " billion": " million"}[scale],
        "year": figure["year"] and figure["year"] + scale,
        "row": figure["row"] and figure["row"] + scale,
        "direction": (move := MOVE.search(piece)) and OPPOSITE[move[0]],
    }
    kind = chance.choice([kind for kind, made in wrong.items() if made])
    start, end = move.span() if move and kind == "direction" else figure.span()
    if move and kind == "direction":
        right = "rise" if f" {move[0]}/" in f" {OPPOSITES}" else "fall"
    return f"{piece[:start]}{wrong[kind]}{piece[end:]}", kind, right


def gives(claim: Claim, passage: Passage) -> bool:
    """Whether the comment names the right direction, or a value that rounds to the right one."""
    if passage.kind == "direction":
        return bool(re.search(rf"(?<!not )a {passage.right}\b", claim.verdict.reason))
    right = float(passage.right.replace(",", ""))
    step = 1000 if passage.right.endswith(",000") else 10.0 ** -len(passage.right.partition(".")[2])
    given = [re.search(r"\d[\d,]*(?:\.\d+)?", value) for _, value in claim.verdict.corrections]
    values = [float(match[0].replace(",", "")) for match in given if match]
    return any(abs(v * scale - right) <= step * 0.5001 for v in values for scale in (1, 1e-3, 1e3))


def score(memo: Path, source: Path, seed: int, model: str, show: bool) -> Counter[str]:
    text, passages = plant(memo.read_text("utf-8"), random.Random(f"{memo.stem} {seed}"))
    with tempfile.TemporaryDirectory() as folder:
        (draft := Path(folder, "memo.md")).write_text(text, "utf-8")
        report = swissknife.check_draft(draft, source, model, Path(folder, "out"))
    tally: Counter[str] = Counter(calls=report.usage.calls)
    for passage in passages:
        claims = [c for c in report.claims if passage.start <= c.statement.start < passage.end]
        is_found = bool(claims) and all(claim.verdict.status == "found" for claim in claims)
        is_flagged, is_given = any(c.is_flagged for c in claims), False
        if passage.kind:
            is_given = any(gives(claim, passage) for claim in claims)
            tally.update({"errors": 1, "caught": is_flagged, "given": is_given, "passed": is_found})
        else:
            tally.update({"right": passage.figures, "alarms": passage.figures * (not is_found)})
        if show and not (is_given if passage.kind else is_found):
            label = f"{'NO VALUE' if is_flagged else 'MISSED'} {passage.kind} {passage.right}"
            reasons = [claim.verdict.reason for claim in claims]
            print(label if passage.kind else "ALARM", "|", text[passage.start : passage.end], reasons)
    return tally


def line(name: str, t: Counter[str]) -> str:
    errors, right = t["errors"] or 1, t["right"] or 1
    caught = f"{t['caught'] / errors:6.1%} flagged, {t['given'] / errors:6.1%} with the right value"
    return (
        f"{name[:24]:24} {t['errors']:3} errors: {caught}, {t['passed']} called found | "
        f"{t['right']:3} right figures: {t['alarms'] / right:5.1%} flagged | {t['calls']} requests"
    )


def speed(source: Path) -> None:
    """Both with an empty cache. The sentences are made from table cells all over the filing."""
    library, chance = swissknife.Library(), random.Random(0)
    id = library.add(source).id
    numbers = [n for n in range(20, 115) if "millions" in library.text(id, n)]
    cells = [c for page in library.pages(id, numbers) for table in page.tables for c in table.cells()]
    usable = [c for c in cells if re.fullmatch(r"20\d\d", c.column_header) and len(c.row_header) > 12]
    sentences = [
        f"{c.row_header} came to ${c.text.strip('$')} million in {c.column_header}."
        for c in usable
        if re.fullmatch(r"\$?[\d,]{3,}", c.text)
    ]
    with tempfile.TemporaryDirectory() as folder:
        chosen = sorted(chance.sample(range(len(sentences)), 200))
        (draft := Path(folder, "memo.md")).write_text("\n\n".join(sentences[n] for n in chosen), "utf-8")
        warm = swissknife.Library(Path(folder, "warm"))  # so that neither side loads the layout model
        warm.pages(warm.add(source).id, numbers[:6])
        start = time.perf_counter()
        report = swissknife.check_draft(draft, source, "rules", Path(folder, "out"), cache=Path(folder, "a"))
        checking, start = time.perf_counter() - start, time.perf_counter()
        needed = sorted({page for c in report.claims for cited in c.citations for page in cited.pages})
        fresh = swissknife.Library(
            Path(folder, "b"), settings=library.settings.model_copy(update={"rerank": False})
        )
        fresh.pages(fresh.add(source).id, needed)
        reading = time.perf_counter() - start
    print(f"{len(report.claims)} claims, {len(report.flagged)} flagged, on {len(needed)} pages")
    print(f"checking {checking:.1f} s, reading {reading:.1f} s: {checking / reading:.2f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--model", default="rules")
    parser.add_argument("--only", default="")
    parser.add_argument("--show", action="store_true", help="print each miss and false alarm")
    parser.add_argument("--speed", action="store_true")
    args = parser.parse_args()
    sources = {path.stem: path for path in args.data.glob("*/pdfs/*.pdf")}
    if args.speed:
        speed(sources["BOEING_2022_10K"])
        return
    memos = sorted(MEMOS.glob(f"{args.only}*.md"), key=lambda memo: (memo.stem in UNTUNED, memo))
    for is_untuned, group in groupby(memos, lambda memo: memo.stem in UNTUNED):
        total: Counter[str] = Counter()
        for memo in group:
            tallies = (score(memo, sources[memo.stem], s, args.model, args.show) for s in range(args.seeds))
            total += (tally := sum(tallies, Counter()))
            print(line(memo.stem, tally), flush=True)
        print(line("UNTUNED" if is_untuned else "TUNED", total))


if __name__ == "__main__":
    main()
