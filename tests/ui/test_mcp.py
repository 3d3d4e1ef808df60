import asyncio
import json
import os
import shutil
import subprocess
import sys
from base64 import b64decode
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from swissknife.ui.mcp import main
from swissknife.ui.mcp.desk import Desk
from swissknife.ui.mcp.server import server
from tests.model_server import SAMPLES

OLD_SDK = Path(sys.prefix, "old-mcp")
TRIPS = "There were 48.2 million passenger trips in 2025"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine").mkdir()
    shutil.copy(SAMPLES / "annual-report-2025.pdf", tmp_path / "mine")
    (tmp_path / "mine/fares.csv").write_text("Line,Fares\nRed,120\nBlue,80\nTotal,200\n")
    return tmp_path / "mine"


def talk(target, conversation):
    async def run():
        async with Client(target) as client:

            async def call(name, progress=None, **arguments):
                result = await client.call_tool(name, arguments, progress_callback=progress)
                [content] = result.content
                if content.type == "image":
                    return b64decode(content.data)
                return f"Error: {content.text}" if result.is_error else json.loads(content.text)

            await conversation(call, {tool.name for tool in (await client.list_tools()).tools})

    asyncio.run(run())


def test_an_assistant_does_a_whole_job_over_stdio_with_no_key(folder, tmp_path):
    said = []

    async def note(done, total, message):
        said.append(message)

    async def conversation(call, names):
        assert "fetch" not in names and "search_web" not in names
        found = await call("search_documents", note, query="passenger trips in 2025")
        assert found[0]["source"] == "annual-report-2025"
        assert "Reading annual-report-2025.pdf" in said
        [figure] = await call("extract_figures", source="annual-report-2025", pages=2)
        assert (await call("view_figure", figure=figure["id"])).startswith(b"\x89PNG")
        assert (await call("query_tables", sql="SELECT sum(Fares) AS fares FROM fares"))["rows"] == [[200]]
        draft = f"# Trips\n\n{TRIPS} [@annual-report-2025, p. 1]. Fares were 200 [@query-1]."
        saved = await call("write_report", markdown=draft)
        assert saved["ok"] and Path(saved["docx"]).is_relative_to(tmp_path / "out")
        assert "has no page 99" in await call("read_pages", source="annual-report-2025", pages=99)

    arguments = ["-m", "swissknife.ui.mcp", str(folder), "--out", str(tmp_path / "out")]
    talk(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ)), conversation)


def test_a_draft_saved_later_is_checked_against_the_rest_and_not_itself(folder, tmp_path):
    async def conversation(call, names):
        await call("list_sources")
        (folder / "memo.md").write_text(f"{TRIPS}.\n\n{TRIPS.replace('48.2', '49.7')}.\n")
        checked = await call("check_draft", draft="memo")
        assert ["49.7" in problem["text"] for problem in checked["problems"]] == [True]
        assert Path(checked["docx"]).exists()

    talk(server(Desk([str(folder)], False, tmp_path / "out")), conversation)


def test_nothing_outside_its_paths_is_read(folder, tmp_path):
    secret = tmp_path / "secret.md"
    secret.write_text("The code is 4417.")
    (folder / "link.md").symlink_to(secret)

    async def conversation(call, names):
        assert {source["id"] for source in await call("list_sources")} == {"annual-report-2025", "fares"}
        for name in (str(secret), "../secret.md", "link.md"):
            assert "may read" in await call("check_draft", draft=name)
            assert "may read" in await call("check_draft", draft="fares", sources=[name])
        assert "not a web address" in (await call("fetch", urls=[str(secret)]))[0]["error"]

    talk(server(Desk([str(folder)], True, tmp_path / "out")), conversation)


def test_a_private_address_is_refused(model, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")

    async def conversation(call, names):
        assert "private" in (await call("fetch", urls=[model.url]))[0]["error"]

    talk(server(Desk([], True, tmp_path / "out")), conversation)


def test_a_mistyped_path_stops_the_server_with_its_cause(tmp_path, capsys):
    assert main([str(tmp_path / "nowhere")]) == 2
    assert "There is no file or folder" in capsys.readouterr().err


@pytest.mark.skipif(not OLD_SDK.exists(), reason="smolagents' client needs the SDK that .ci/run installs")
def test_smolagents_client_can_use_it(folder, tmp_path):
    program = f"""
import os, sys
sys.path.insert(0, {str(OLD_SDK)!r})
from mcp import StdioServerParameters
from smolagents import MCPClient
command = StdioServerParameters(command=sys.executable, args=sys.argv[1:], env=dict(os.environ))
with MCPClient(command, structured_output=True) as tools:
    query = next(tool for tool in tools if tool.name == "query_tables")
    print(query(sql="SELECT max(Fares) FROM fares")["rows"])
"""
    command = [sys.executable, "-c", program, "-m", "swissknife.ui.mcp", str(folder / "fares.csv")]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "[[120]]\n"
