"""What the agent is shown: whole tables, and transcriptions of what OCR could not read."""

import pytest
from reportlab.lib.pagesizes import A4
from reportlab.platypus import SimpleDocTemplate, Table

import swissknife
from swissknife.documents.pdf import ocr
from tests.library.samples import give_up, scan_of, write_pdf


def tools_for(library, **options):
    return {tool.name: tool for tool in swissknife.tools(library, web=False, **options)}


def test_a_table_is_shown_whole_and_once(tmp_path):
    ports = [f"Cargo landed at pier {a}{b}" for a in "klmno" for b in "aeiouyx"]
    rows = [
        ["Port (tonnes)", "2023", "2022"],
        *([port, f"1,{n + 100}", f"2,{n + 100}"] for n, port in enumerate(ports)),
    ]
    grid = Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black")])
    SimpleDocTemplate(str(tmp_path / "cargo.pdf"), pagesize=A4).build([grid])
    library = swissknife.Library()
    library.add(tmp_path / "cargo.pdf")
    assert all(port in library.search("pier ox")[0].text for port in ports)
    (shown,) = tools_for(library)["search_documents"](["pier ox", "pier ka"])
    assert shown["text"].startswith("|Port (tonnes)|2023|2022|")
    assert shown["text"].endswith("|Cargo landed at pier ox|1,134|2,134|")


def test_prose_waits_for_no_layout(tmp_path, monkeypatch):
    library = swissknife.Library()
    library.add(write_pdf(tmp_path / "memo.pdf", "The pier reopened in May."))
    monkeypatch.setattr(library, "page", None)
    assert tools_for(library)["search_documents"]("pier")[0]["text"] == "The pier reopened in May."


@pytest.fixture
def unread(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "recognise", give_up)
    (tmp_path / "scan.pdf").write_bytes(scan_of("Unreadable"))
    library = swissknife.Library(tmp_path / "cache")
    assert library.add(tmp_path / "scan.pdf").unread_pages == (1,)
    return library


def test_a_transcription_becomes_the_page_for_this_run_only(model, unread, tmp_path):
    model.script = ["```markdown\nПеревезено 48,2 миллиона пассажиров.\n```"]
    read = tools_for(unread)["read_pages"]
    text = "[Transcribed by a model] Перевезено 48,2 миллиона пассажиров."
    assert read("scan", 1) == read("scan", 1) == [{"page": 1, "text": text}]
    assert (len(model.requests), unread.source("scan").unread_pages) == (1, ())
    assert unread.search("пассажиров")[0].page == 1
    unread.save(tmp_path / "run")
    resumed, other = swissknife.Library(tmp_path / "cache"), swissknife.Library(tmp_path / "cache")
    resumed.restore(tmp_path / "run")
    assert (resumed.read("scan", 1), resumed.source("scan").unread_pages) == (text, ())
    assert other.add(tmp_path / "scan.pdf").unread_pages == (1,)


def test_a_page_that_the_model_cannot_read_stays_unread(model, unread):
    model.script = ["[illegible]"]
    assert "Not transcribed" in tools_for(unread)["read_pages"]("scan", 1)[0]["text"]
    assert (unread.page("scan", 1).evidence, unread.source("scan").unread_pages) == ([], (1,))


def test_the_check_follows_a_transcription(model, unread, tmp_path):
    model.script = ["The line carried 48.2 million passengers."]
    tools = tools_for(unread, out=tmp_path / "out")
    draft = "# Line\n\nThe line carried 48.2 million passengers [@scan, p. 1]."
    assert not tools["write_report"](draft)["ok"]
    tools["read_pages"]("scan", 1)
    assert tools["write_report"](draft)["ok"]
    assert "transcribed by a model" in (tmp_path / "out/report.md").read_text(encoding="utf-8").lower()
