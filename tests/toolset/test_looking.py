import json
from pathlib import Path

import pytest

import swissknife
from tests.documents.chart_samples.survey import framed_page, stack, write
from tests.model_server import ANNUAL


def kit(path):
    tools = swissknife.tools(out="out", web=False)
    tools.library.add(path)
    return {tool.name: tool for tool in tools}


@pytest.fixture
def tools(model, tmp_path):
    """Over a chart whose names stand where only a reader would look for them."""
    page = framed_page()
    for n, (name, value) in enumerate({"Bus": 80, "Tram": 40, "Ferry": 25}.items()):
        stack(page, 160 + 50 * n, "", [value])
        write(page, 340, 160 + 50 * n, name, 0)
    page.parent.save(tmp_path / "survey.pdf")
    return kit(tmp_path / "survey.pdf")


def reading(**values):
    return json.dumps({"values": [{"series": "", "category": c, "value": v} for c, v in values.items()]})


def test_the_model_names_printed_values_and_only_the_rest_is_an_estimate(model, tools):
    model.script = [reading(Bus="80", Tram=40, Ferry="25", Taxi="10")]
    (seen,) = tools["analyze_figure"]("survey-p1-f1")
    assert seen["values"] == [{"series": "", "points": [["Bus", 80], ["Tram", 40], ["Ferry", 25]]}]
    assert (seen["answer"], seen["cite_answer"]) == ("Taxi: 10", "[@estimate-1]")
    assert len(model.requests) == 1
    assert tools["write_report"](f"# Riders\n\nThe value for the bus was 80 {seen['cite_values']}.")["ok"]
    assert "printed in a chart" in Path("out/report.md").read_text(encoding="utf-8").lower()


def test_a_model_that_cannot_list_values_still_reads_by_eye(model, tools):
    model.script = ["Bus leads."] * 3
    (seen,) = tools["analyze_figure"]("survey-p1-f1")
    assert (seen["answer"], "values" in seen) == ("Bus leads.", False)


def test_any_number_of_figures_can_be_named(model):
    assert len(kit(ANNUAL)["analyze_figure"]([f"annual-report-2025-p2-f{n}" for n in range(1, 12)])) == 11
