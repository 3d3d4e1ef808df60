"""The swissknife-mcp command: the tools over stdio, for an assistant that has its own model."""

import argparse
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from swissknife.errors import SwissknifeError


def main(argv: Sequence[str] | None = None) -> int:
    command = argparse.ArgumentParser(
        prog="swissknife-mcp", description="Serve swissknife's tools to an MCP client, over stdio."
    )
    add = command.add_argument
    add("paths", nargs="*", metavar="FILE|FOLDER", help="all that it may read")
    add("--web", action=argparse.BooleanOptionalAction, help="offer the web (default: only with no paths)")
    # A client starts its servers in a folder of its own choosing, which is often read-only.
    add(
        "--out", default="~/swissknife-reports", metavar="DIR", help="where reports go (default: %(default)s)"
    )
    args = command.parse_intermixed_args(argv)
    if find_spec("mcp") is None:
        print('swissknife-mcp needs the mcp extra. In a clone, run: pip install ".[mcp]"', file=sys.stderr)
        return 1
    from swissknife.ui.mcp.desk import Desk
    from swissknife.ui.mcp.server import serve

    try:
        desk = Desk(args.paths, not args.paths if args.web is None else args.web, Path(args.out).expanduser())
    except SwissknifeError as error:
        print(f"swissknife-mcp: {error}", file=sys.stderr)
        return 2
    serve(desk)
    return 0
