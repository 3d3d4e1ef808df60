"""An agent's tool calls: announced, replayed on resume, and remembered by the pages they held."""

import json
import time
from collections.abc import Iterator
from typing import Any

from smolagents import Tool

from swissknife.agent.context import Context
from swissknife.errors import SearchUnavailableError
from swissknife.events import Event
from swissknife.toolset.views import clip

# These change what only this process holds, and cost nothing to run again.
_RUN_AGAIN = ("write_report", "ask_user")


class Calls:
    def __init__(self, context: Context, role: str) -> None:
        self._context = context
        self._role = role
        self.begin(0)

    def begin(self, step: int) -> None:
        self._step = step
        self.made: list[tuple[str, Any]] = []  # this step's tool names and results
        self._references: dict[str, dict[object, None]] = {}

    def __call__(self, tool: Tool, /, *args: Any, **kwargs: Any) -> Any:
        context = self._context
        context.budget.check_running()
        arguments = json.loads(json.dumps({"args": args, "kwargs": kwargs}, default=str, skipkeys=True))
        key = f"tool/{self._role}/{self._step}/{len(self.made)}"
        earlier = context.recorded.get(key, {})
        if (earlier.get("tool"), earlier.get("arguments")) == (
            tool.name,
            arguments,
        ) and tool.name not in _RUN_AGAIN:
            result = earlier["result"]
        else:
            result = self._run(tool, key, arguments, args, kwargs)
        self.made.append((tool.name, result))
        for name, page in _references(result, args[0] if args else kwargs.get("source")):
            self._references.setdefault(name, {})[page] = None
            if isinstance(page, int):  # a replayed call opened its pages in another process
                context.workspace.library.opened.add((name, page))
        return result

    def references(self) -> str:
        """Such as "acme p. 4, 9; [@calc-1]"."""
        return clip(
            "; ".join(
                name if None in pages else f"{name} p. {', '.join(map(str, pages))}"
                for name, pages in self._references.items()
            ),
            400,
        )

    def _run(self, tool: Tool, key: str, arguments: Any, args: Any, kwargs: Any) -> Any:
        started = time.monotonic()
        data = {"role": self._role, "tool": tool.name, "arguments": arguments}
        try:
            result = tool(*args, **kwargs)
            data |= {"key": key, "result": result}
        except Exception as error:
            data["error"] = str(error)
            if isinstance(error, SearchUnavailableError):
                self._context.notes.append(str(error))
            raise
        finally:
            shown = clip(" ".join(", ".join(map(repr, [*args, *kwargs.values()])).split()), 80)
            data["seconds"] = round(time.monotonic() - started, 3)
            self._context.emit(Event("tool", f"{tool.name}({shown})", data))
        return result


def _references(result: object, source: object) -> Iterator[tuple[str, object]]:
    if isinstance(result, list):
        for item in result:
            yield from _references(item, source)
    elif isinstance(result, dict):
        source = result.get("source", source)
        if "text" in result and result["page"]:
            yield clip(str(source), 60), result["page"]
        yield from (
            (result[key], None) for key in ("id", "cite", "cite_values", "cite_answer") if result.get(key)
        )
        yield from _references(result.get("passages"), source)
