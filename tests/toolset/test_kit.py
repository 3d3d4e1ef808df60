import json

import pytest
from smolagents import CodeAgent, Model, OpenAIModel, ToolCallingAgent
from smolagents.models import ChatMessage

import swissknife
from swissknife.errors import SourceError, UsageError
from swissknife.toolset.slips import page_numbers
from tests.model_server import ANNUAL, REPORT, Fails, Sends, code, finish

ID = "annual-report-2025"


def kit(**options):
    tools = swissknife.tools(**options)
    tools.library.add(ANNUAL)
    return {tool.name: tool for tool in tools}


def test_only_tools_that_can_work_are_offered():
    assert set(kit()) - set(kit(web=False)) == {"search_web", "search_papers", "search_filings", "fetch"}
    assert set(kit(model=Model())) - set(kit()) == {"analyze_figure"}


def test_two_tool_sets_share_nothing():
    first, second = kit(), {tool.name: tool for tool in swissknife.tools()}
    assert [source["id"] for source in first["list_sources"]()] == [ID]
    assert second["list_sources"]() == second["search_documents"]("trips") == []


def test_a_stock_code_agent_writes_a_report(model, tmp_path):
    model.script = [code("print(search_documents('passenger trips'))"), finish()]
    host = OpenAIModel("any", api_base=model.url, api_key="none")
    tools = list(kit(out="out").values())
    CodeAgent(tools, host, executor_kwargs={"timeout_seconds": None}, verbosity_level=-1).run("Report.")
    assert "48.2" in model.seen(1)
    assert (tmp_path / "out/report.docx").exists()


def test_a_tool_calling_agent_writes_a_report(tmp_path):
    calls = [("read_pages", {"source": ID, "pages": 1}), ("write_report", {"markdown": REPORT})]
    calls.append(("final_answer", {"answer": "done"}))

    class Caller(Model):
        def generate(self, messages, **_):
            name, arguments = calls.pop(0)
            return ChatMessage("assistant", json.dumps({"name": name, "arguments": arguments}))

    agent = ToolCallingAgent(list(kit(out=tmp_path).values()), Caller(), verbosity_level=-1)
    agent.run("Report.")
    assert not any(getattr(step, "error", None) for step in agent.memory.steps)
    assert "48.2 million" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_check_false_is_a_plain_writer_and_a_new_report_keeps_the_earlier(tmp_path):
    assert not kit(out=tmp_path / "checked")["write_report"]("# A\n\nSales were 77 million.")["ok"]
    write = kit(out=tmp_path / "plain", check=False)["write_report"]
    assert write("# A\n\nSales were 77 million.")["ok"]
    write("# B\n\nSomething else.")
    assert "77 million" in (tmp_path / "plain/earlier/report.md").read_text(encoding="utf-8")


def test_no_tool_takes_a_local_path(tmp_path):
    private = tmp_path / "private.txt"
    private.write_text("hush-hush")
    tools = kit(model=Model())
    results = [
        *tools["fetch"]([str(private), private.as_uri()]),
        *tools["analyze_figure"](str(private), "What?"),
    ]
    assert all("error" in result for result in results)
    with pytest.raises(SourceError, match=ID):
        tools["read_pages"](str(private), 1)


def test_slips_are_forgiven_or_answered_with_the_right_call():
    tools = kit()
    assert tools["read_pages"](source_id=ID, page="1") == tools["read_pages"](ID, [1])
    assert len(tools["search_documents"](queries=["trips"], top_k=1)) == 1
    with pytest.raises(UsageError, match=r"Call it as read_pages\(source, pages\)"):
        tools["read_pages"](ID)


@pytest.mark.parametrize(
    "written", [[5, 6], "5-6", "5, 6", ["5", 6.0], range(5, 7), "range(5, 7)", "pp. 5–6"]
)
def test_pages_as_models_write_them(written):
    assert page_numbers(written) == [5, 6]


def test_chart_values_can_be_cited_and_plotted(model, tmp_path):
    model.script = ["About 120 electric buses."]
    tools = kit(out="out")
    (figure,) = tools["extract_figures"](ID, 2)
    (seen,) = tools["analyze_figure"](figure, "How many in 2025?")
    assert tools["analyze_figure"]([figure["id"]], "How many in 2025?") == [seen]
    assert tools["analyze_figure"](figure)[0]["values"] == seen["values"]
    assert len(model.requests) == 1

    plot = tools["plot"]("Fleet", {"Electric": {2021: 12, 2022: 30}}, seen["cite_values"])
    draft = f"# Fleet\n\nThe diesel fleet was 236 buses in 2023 {seen['cite_values']}.\n\n![Fleet]({plot})"
    assert tools["write_report"](f"{draft}\n\n![Buses]({figure['id']})")["problems"] == ""
    assert len(list((tmp_path / "out/figures").iterdir())) == 2
    assert not tools["write_report"](edits=[("236", "263")])["ok"]


def test_a_new_text_under_the_same_title_keeps_the_earlier_report(tmp_path):
    write = kit(out=tmp_path, check=False)["write_report"]
    write("# Report\n\nFirst answer.")
    write(edits={"First": "Early"})
    write("# Report\n\nSecond answer.")
    [earlier] = tmp_path.glob("earlier*/report.md")
    assert "Early answer" in earlier.read_text(encoding="utf-8")


def test_a_code_example_is_not_taken_for_a_fenced_report(tmp_path):
    kit(out=tmp_path, check=False)["write_report"]("Run this:\n\n```\n# install\nmake\n```")
    assert "Run this:" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_a_report_may_mention_the_tag_that_ends_a_models_thoughts(tmp_path):
    kit(out=tmp_path, check=False)["write_report"]("# Reasoning models\n\nThey close with `</think>`.")
    assert "Reasoning models" in (tmp_path / "report.md").read_text(encoding="utf-8")


def test_the_default_models_server_accepts_the_documented_tool_calling_agent(model, tmp_path):
    class NoStopModel(OpenAIModel):
        supports_stop_parameter = False

    def valid(schema):
        nested = [
            *schema.get("properties", {}).values(),
            schema.get("items"),
            schema.get("additionalProperties"),
        ]
        kinds = schema.get("type", [])
        sound = "any" not in kinds and ("array" not in kinds or "items" in schema)
        return sound and all(valid(part) for part in nested if isinstance(part, dict))

    calls = [("write_report", {"markdown": REPORT}), ("final_answer", {"answer": "done"})]

    def server(body):
        schemas = [tool["function"]["parameters"] for tool in body["tools"]]
        if "stop" in body or body.get("reasoning_effort") != "none" or not all(map(valid, schemas)):
            return Fails(400, "Invalid request.")
        name, arguments = calls.pop(0)
        call = {
            "id": name,
            "type": "function",
            "function": {"name": name, "arguments": json.dumps(arguments)},
        }
        message = {"role": "assistant", "content": None, "tool_calls": [call]}
        return Sends(
            {"choices": [{"message": message}], "usage": {"prompt_tokens": 1, "completion_tokens": 1}}
        )

    model.script = server
    host = NoStopModel("gpt-6.2-sol", api_key="none", reasoning_effort="none")
    assert ToolCallingAgent(list(kit(out="out").values()), host, verbosity_level=-1).run("Report.") == "done"
    assert (tmp_path / "out/report.docx").exists()
