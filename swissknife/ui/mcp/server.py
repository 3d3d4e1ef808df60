"""A desk's tools, spoken in the Model Context Protocol."""

import asyncio
import json
from base64 import b64encode
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from mcp import types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from smolagents import Tool
from smolagents.models import get_tool_json_schema

from swissknife.agent.prompts import render
from swissknife.errors import SwissknifeError
from swissknife.events import Event
from swissknife.threads import start
from swissknife.ui.mcp.desk import Desk


def server(desk: Desk) -> Server[Any]:
    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[_definition(tool) for tool in desk.tools.values()])

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        loop, steps = asyncio.get_running_loop(), count(1)

        def report(event: Event) -> None:
            progress = context.session.report_progress(next(steps), message=event.message)
            asyncio.run_coroutine_threadsafe(progress, loop)

        try:
            result = await asyncio.wrap_future(
                start(lambda: desk.call(call.name, call.arguments or {}, report))
            )
        except (SwissknifeError, OSError, TypeError, ValueError) as error:
            return types.CallToolResult(content=[types.TextContent(text=str(error))], is_error=True)
        return types.CallToolResult(content=[_content(result)])

    return Server(
        "swissknife",
        version=version("swissknife"),
        instructions=render("assistant"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve(desk: Desk) -> None:
    async def run() -> None:
        speaker = server(desk)
        async with stdio_server() as (incoming, outgoing):
            await speaker.run(incoming, outgoing, speaker.create_initialization_options())

    asyncio.run(run())


def _definition(tool: Tool) -> types.Tool:
    schema = get_tool_json_schema(tool)["function"]["parameters"]
    return types.Tool(name=tool.name, description=" ".join(tool.description.split()), input_schema=schema)


def _content(result: object) -> types.ContentBlock:
    if isinstance(result, Path):
        return types.ImageContent(data=b64encode(result.read_bytes()).decode(), mime_type="image/png")
    return types.TextContent(
        text=result if isinstance(result, str) else json.dumps(result, ensure_ascii=False)
    )
