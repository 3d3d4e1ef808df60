"""Questions that a few passages cannot answer, and the tools that are offered for them."""

import json
import re

import pymupdf
import pytest

import swissknife
from swissknife.toolset.kit import research_tools
from swissknife.toolset.workspace import Workspace
from tests.model_server import ANNUAL, QUESTION, REVIEW, code, finish, text_of
from tests.run.test_tabulating import FEE, files, reader  # noqa: F401

TOPICS = ["Harbour", "Ferries", "Bridges", "Tunnels", "Trams", "Buses", "Depots", "Fares", "Staff", "Safety"]
NO_FACTS = "# Report\n\nWe recommend a review."


@pytest.fixture
def long(tmp_path):
    with pymupdf.open() as document:
        for number, topic in enumerate(TOPICS, 1):
            text = (
                f"{topic} in the year\n\n{topic} cost ${number}07 million.\n"
                + "It was as in the years before. " * 60
            )
            document.new_page().insert_textbox((72, 72, 520, 760), text)
        document.save(tmp_path / "long.pdf")
    return tmp_path / "long.pdf"


def take_notes(body):
    """One note a page, each with the section's first page."""
    pages = re.findall(r"(?s)<page n=(\d+)>.*?(\w+ cost \S+ million\.)", text_of(body["messages"][1]))
    notes = [{"text": text, "page": pages[0][0]} for _, text in [*pages, (0, "Cats cost $4 million.")]]
    return json.dumps({"notes": notes})


def tool_named(name, *sources, **options):
    tools = swissknife.tools(web=False, **options)
    tools.library.add_all(sources)
    return next(tool for tool in tools if tool.name == name)


def test_a_tool_is_offered_only_where_it_can_help(long, files, tmp_path):  # noqa: F811
    (tmp_path / "fares.csv").write_text("line,fare\nRed,2\nBlue,3\n")
    for question, sources, wanted in [
        (QUESTION, [long, ANNUAL], set()),
        (FEE, files, {"ask_each"}),
        ("What is the mean fare?", tmp_path / "fares.csv", {"query_tables"}),
        ("Summarise this report.", long, {"read_all"}),
        ("Fasse den Bericht zusammen.", long, {"read_all"}),
    ]:
        library = swissknife.Library()
        library.add_all(sources)
        names = {tool.name for tool in research_tools(Workspace(library, None, None, None), question)}
        assert names & {"ask_each", "read_all", "query_tables"} == wanted


def test_a_summary_starts_from_the_structure_and_says_what_was_read(model, long):
    model.script = [code("print(read_pages('long', [9, 10]))"), finish(NO_FACTS)]
    text = swissknife.research("Summarise this report.", long, model="m").markdown.read_text()
    assert "**Searched:** 1 source, 10 pages." in text
    assert "**Read:** 1 source, 2 pages." in text
    assert "Tunnels in the year 4" in model.seen(0)
    assert "Best passages" not in model.seen(0)


def test_read_all_covers_every_page_once_and_mends_a_notes_page(model, long, monkeypatch):
    monkeypatch.setattr("swissknife.toolset.notes._SECTION_BYTES", 6000)
    model.script = lambda body: "no JSON" if "Safety" in text_of(body["messages"][1]) else take_notes(body)
    *sections, last = tool_named("read_all", long, model="m")("long", "What did it cost?")
    notes = [note for section in sections for note in section["notes"]]
    assert [note for note in notes if "Cats" not in note] == [
        f"{topic} cost ${page}07 million. [@long, p. {page}]" for page, topic in enumerate(TOPICS[:9], 1)
    ]
    assert all("not on the page" in note for note in notes if "Cats" in note)
    assert (last["section"], last["error"][:9]) == ("p. 10", "Not read.")


def test_read_all_includes_charts(model):
    def script(body):
        chart = re.search(r'Charts: {"(chart-\d+)"', text_of(body["messages"][-1]))
        return (
            json.dumps({"notes": [{"text": "It rose.", "page": 1, "chart": chart[1]}]})
            if chart
            else "A photo."
        )

    model.script = script
    (section,) = tool_named("read_all", ANNUAL, model="m")("annual-report-2025", "Summarise it.")
    assert re.fullmatch(r"It rose\. \[@chart-\d\] \(figure annual-report-2025-p\d-f\d\)", section["notes"][0])


def test_with_no_model_read_all_quotes(long):
    (section,) = tool_named("read_all", long)("long", "What did the trams cost?")
    assert section["notes"] == ["“Trams cost $507 million.” [@long, p. 5]"]


def test_cells_go_into_a_calculation_a_plot_and_the_report_by_code(model, files):  # noqa: F811
    program = f"""cells = ask_each([{FEE!r}])
total = calculate("a + b + c", dict(zip("abc", cells)))
chart = plot("Yearly fee", {{"Fee": {{c["source"]: c["value"] for c in cells}}}}, [c["cite"] for c in cells])
rows = "".join(f"| {{c['source']}} | {{c['text']}} {{c['cite']}} |\\n" for c in cells)
write_report(f"# Fees\\n\\nThe fees total ${{total['value']:,.0f}} {{total['cite']}}.\\n\\n"
    f"| Contract | Fee |\\n|---|---|\\n{{rows}}\\n![Fees]({{chart}})")
final_answer("done")"""
    model.script = lambda body: (
        reader(body) if "Questions:" in text_of(body["messages"][1]) else code(program)
    )
    report = swissknife.research("What do the fees total?", files, model="m")
    assert "$3,600" in report.markdown.read_text()
    assert [claim.verdict.status for claim in report.claims] == ["found"] * 5


def test_a_question_in_another_language_gets_the_same_passages(model):
    model.script = [finish(), json.dumps({"queries": [QUESTION]}), finish()]
    for question in (QUESTION, "Wie viele Fahrgäste hat Larkmere Transit im Jahr 2025 befördert?"):
        swissknife.research(question, [ANNUAL, REVIEW], model="m")
    english, german = (model.seen(n).partition("Best passages")[2] for n in (0, 2))
    assert "48.2" in german
    assert german == english
