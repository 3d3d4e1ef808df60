"""The swissknife command. Nothing heavy is imported before the arguments are known to be right."""

import argparse
import json
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from typing import TYPE_CHECKING, Any

from swissknife.errors import SwissknifeError, UsageError

if TYPE_CHECKING:
    from swissknife.run import Report

FAILED, WRONG_USAGE, CUT_SHORT, CLAIMS_FAILED, CLAIMS_UNCHECKED, INTERRUPTED = 1, 2, 3, 4, 5, 130


def parser() -> argparse.ArgumentParser:
    command = argparse.ArgumentParser(
        prog="swissknife",
        usage='swissknife "QUESTION" [FILE|FOLDER|URL ...] [options]\n'
        '       swissknife --column "NAME: QUESTION" [--column ...] FILE|FOLDER ... [options]\n'
        "       swissknife --check DRAFT|FOLDER [FILE|FOLDER|URL ...] [options]\n"
        "       swissknife --resume FOLDER | --clear-cache",
        description="Research a question in your documents, and write report.docx with checked citations.",
        epilog="The model comes from OPENAI_API_KEY or OPENAI_BASE_URL; with neither you get an evidence "
        "digest. Exit codes: 0 done, 1 no report, 2 wrong usage, 3 a report that was cut short; and with "
        "--check, 4 claims that differ or are not found, 5 claims that could not be checked.",
    )
    add = command.add_argument
    add("question", nargs="?", metavar="QUESTION", help="what to find out, and any wishes on length or shape")
    add("files", nargs="*", metavar="FILE|FOLDER|URL", help="the sources")
    add("--column", action="append", metavar='"NAME: QUESTION"', help="ask this of every source, for a table")
    add(
        "--check",
        metavar="DRAFT|FOLDER",
        help="check a Word, Markdown or PDF draft, or a run's edited draft.md",
    )
    add("--out", metavar="DIR", help="the run's folder (default: a new one under reports/)")
    add(
        "--web",
        action=argparse.BooleanOptionalAction,
        help="search the web (default: only with no local files)",
    )
    add("--model", metavar="NAME", help="the model that researches; with --check, also local or rules")
    add("--team", action="store_true", help="use a team of agents, for a broad question")
    add("--max-cost", type=float, metavar="USD", help="stay within this cost")
    add("--max-tokens", type=int, metavar="N", help="stay within this many tokens")
    add("--password", metavar="TEXT", help="for locked PDFs")
    add("--template", metavar="DOCX", help="take the styles from this document")
    add("--style", metavar="NAME", help="cite with footnotes (default), numbered or apa")
    add("--no-about", dest="about", action="store_const", const=False, help='leave out "About this report"')
    add("--follow-up", metavar="FOLDER", help="continue from a finished run's sources and findings")
    add("--resume", metavar="FOLDER", help="finish a run that was killed or cut short")
    add("--json", action="store_true", help="print the result as JSON on stdout")
    add("--clear-cache", action="store_true", help="delete the extracted pages of all documents")
    return command


def main(argv: Sequence[str] | None = None) -> int:
    command = parser()
    args = command.parse_intermixed_args(argv)
    fixed_by_run = (args.question, args.out, args.team, args.template, args.follow_up, args.web is not None)
    if args.resume and (any(fixed_by_run) or args.column):
        command.error(
            "--resume keeps the run's question, sources and folder. For a new one, use --follow-up."
        )
    if args.column and (args.team or args.web):
        command.error("--column asks each of the given sources alone, so it takes neither --team nor --web.")
    if args.check and any((args.column, args.resume, args.follow_up, args.team, args.template)):
        command.error("--check takes a draft and its sources. It writes no report of its own.")
    if not (args.question or args.column or args.check or args.resume or args.clear_cache):
        command.error('ask a question, as in: swissknife "Is the margin improving?" report.pdf')

    from swissknife.ui.terminal import printable

    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # publish what there is, as on Ctrl-C
    try:
        return _dispatch(args)
    except (SwissknifeError, OSError) as error:
        print(f"swissknife: {printable(str(error))}", file=sys.stderr)
        if args.json:
            print(json.dumps({"error": str(error)}))
        return WRONG_USAGE if isinstance(error, UsageError) else FAILED
    except KeyboardInterrupt:
        print("swissknife: interrupted. --resume FOLDER finishes a run that had begun.", file=sys.stderr)
        return INTERRUPTED
    finally:
        signal.signal(signal.SIGTERM, before)


def _dispatch(args: argparse.Namespace) -> int:
    from swissknife.ui.progress import summary
    from swissknife.ui.terminal import printable

    if args.clear_cache:
        from swissknife.library.cache import clear_cache
        from swissknife.settings import load_settings

        folder = load_settings().cache
        clear_cache(folder)
        print(f"Cleared the cache in {folder}.", file=sys.stderr)
        if not (args.question or args.column or args.check or args.resume):
            return 0
    with redirect_stdout(sys.stderr):  # whatever a library prints must not spoil the JSON
        report = _research(args)
    lines = summary(report, "pass --web")
    if report.cut_short:
        lines.append(f'To go on: swissknife --resume "{report.folder}"')
    lines += [f"Report: {report.docx}", f"        {report.markdown}"]
    print("\n".join(map(printable, lines)), file=sys.stderr if args.json else sys.stdout)
    if args.json:
        print(json.dumps(_as_json(report), indent=2))
    if report.cut_short or not report.is_check:
        return CUT_SHORT if report.cut_short else 0
    return (
        CLAIMS_FAILED if report.flagged else CLAIMS_UNCHECKED if report.unchecked or not report.claims else 0
    )


def _research(args: argparse.Namespace) -> "Report":
    from swissknife.run import check_draft, follow_up, research, resume, tabulate
    from swissknife.ui.terminal import Terminal

    is_path = os.path.exists(args.question or "")  # noqa: PTH110 (Path's own raises on a long name)
    if args.question and (args.column or args.check or (is_path and args.follow_up)):
        args.question, args.files = None, [args.question, *args.files]
    elif is_path:
        raise UsageError(f'{args.question} is a path. Put the question first: swissknife "QUESTION" FILE')
    with Terminal() as terminal:
        attended = sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty()
        options = {name: getattr(args, name) for name in ("model", "max_cost", "max_tokens", "password")}
        options |= {"style": args.style, "about": args.about}
        options |= {"on_event": terminal, "ask": terminal.ask if attended else None}
        if args.resume:
            return resume(args.resume, **options)
        if args.check:
            return check_draft(args.check, args.files, out=args.out, web=args.web, **options)
        options |= {"out": args.out, "template": args.template}
        if args.column and not args.follow_up:
            return tabulate(_columns(args.column), args.files, **options)
        options |= {"web": args.web, "team": args.team}
        if args.follow_up:
            return follow_up(
                args.follow_up, _columns(args.column or []) or args.question, args.files, **options
            )
        return research(args.question, args.files, **options)


def _columns(given: list[str]) -> dict[str, str]:
    """A question with no name before it is its own."""
    pairs = [text.partition(": " if ": " in text else ":") for text in given]
    columns = {name.strip(): question or name for name, _, question in pairs}
    if len(columns) < len(given):
        raise UsageError("Two columns have the same name. Give each --column its own.")
    return columns


def _as_json(report: "Report") -> dict[str, Any]:
    return {
        **{name: str(getattr(report, name)) for name in ("docx", "markdown", "draft", "folder")},
        **{name: getattr(report, name) for name in ("question", "model", "web", "cut_short", "seconds")},
        "usage": vars(report.usage) | {"tokens": report.usage.tokens},
        "sources": [
            {"id": s.id, "title": s.title, "name": s.name, "pages": s.page_count} for s in report.sources
        ],
        "failures": [vars(failure) for failure in report.failures],
        "checked": report.checked,
        "cells": {name: [cell.as_data() for cell in cells] for name, cells in report.cells.items()},
        "claims": [
            {
                "text": claim.text,
                "column": claim.column,
                "citations": [str(citation) for citation in claim.citations],
                **{
                    name: getattr(claim.verdict, name)
                    for name in ("status", "quote", "reason", "checked_by", "corrections")
                },
            }
            for claim in report.claims
        ],
    }
