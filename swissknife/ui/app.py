"""The swissknife-app command."""

import argparse
import socket
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

_PORTS = range(7860, 7960)


def main() -> int:
    command = argparse.ArgumentParser(
        prog="swissknife-app", description="Serve swissknife's page on this machine."
    )
    command.add_argument("--port", type=int, help="default: the first free one from 7860")
    command.add_argument(
        "--out", type=Path, default=Path("reports"), metavar="DIR", help="where runs are kept"
    )
    args = command.parse_args()
    if not (find_spec("starlette") and find_spec("uvicorn")):
        print('swissknife-app needs the app extra. In a clone, run: pip install ".[app]"', file=sys.stderr)
        return 1
    listener = _listen(_PORTS if args.port is None else [args.port])
    if listener is None:
        problem = f"port {args.port or _PORTS[0]} is in use or not allowed"
        print(f"swissknife-app: {problem}. Choose another with --port.", file=sys.stderr)
        return 1
    with listener, suppress(KeyboardInterrupt):
        _serve(listener, args.out.expanduser())
    return 0


def _listen(ports: Sequence[int]) -> socket.socket | None:
    for port in ports:
        with suppress(OSError, OverflowError):
            return socket.create_server(("127.0.0.1", port))
    return None


def _serve(listener: socket.socket, out: Path) -> None:
    import uvicorn

    from swissknife.ui.gate import Gate
    from swissknife.ui.page import web_page

    gate = Gate(web_page(out), listener.getsockname()[1])
    print(f"Open {gate.address} in your browser. Ctrl-C ends the server.", flush=True)
    uvicorn.Server(uvicorn.Config(gate, log_level="error", timeout_graceful_shutdown=1)).run([listener])


if __name__ == "__main__":
    raise SystemExit(main())
