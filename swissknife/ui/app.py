"""The swissknife-app command."""

import argparse
import sys
import time
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path


def main() -> int:
    command = argparse.ArgumentParser(
        prog="swissknife-app", description="Serve swissknife's page on this machine."
    )
    command.add_argument("--port", type=int, help="default: the first free one from 7860")
    command.add_argument(
        "--out", type=Path, default=Path("reports"), metavar="DIR", help="where runs are kept"
    )
    args = command.parse_args()
    if find_spec("gradio") is None:
        print('swissknife-app needs the app extra. In a clone, run: pip install ".[app]"', file=sys.stderr)
        return 1

    import gradio as gr

    from swissknife.ui.page import Page

    try:
        # Each choice is spelled out, since Gradio otherwise takes it from the environment.
        _, address, _ = Page(args.out).blocks.launch(
            server_name="127.0.0.1",
            server_port=args.port,
            share=False,
            ssr_mode=False,
            mcp_server=False,
            enable_monitoring=False,
            run_history=False,
            footer_links=[],
            theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["ui-monospace", "monospace"]),
            quiet=True,
            prevent_thread_lock=True,
        )
    except OSError:
        print(
            f"swissknife-app: port {args.port or 7860} is in use. Choose another with --port.",
            file=sys.stderr,
        )
        return 1
    print(f"Open {address} in your browser. Ctrl-C ends the server.", flush=True)
    with suppress(KeyboardInterrupt):
        while True:
            time.sleep(1)
    return 0


if __name__ == "__main__":
    raise SystemExit(main())
