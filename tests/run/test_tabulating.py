import json
import re
import threading

import pytest

import swissknife
from swissknife.errors import UsageError
from swissknife.ui.cli import main
from tests.model_server import Fails, rules, text_of

LAW, FEE = "Which state's law governs it?", "What is the yearly fee?"
DATE, PARTIES = "When does it take effect?", "Who are the parties?"
CLAUSE = "Which clause is open?"
CONTRACT = """# Services agreement

This agreement between {name} Ltd and Birch Inc. takes effect on March 4, 2021.

The yearly fee is $1,{number}00. A late payment costs $75.

This agreement is governed by the laws of the State of {state}. Notices go to an office in Texas.
"""
KNOWN = {
    LAW: ("text", r"governed by the laws of the State of (\w+)"),
    CLAUSE: ("text", r"governed by the laws of the State of (\w+)"),
    FEE: ("number", r"The yearly fee is (\S+)\."),
    PARTIES: ("list", r"between (\w+ Ltd) and (Birch Inc\.)"),
}


@pytest.fixture
def files(tmp_path):
    folder = tmp_path / "contracts"
    folder.mkdir()
    for number, (name, state) in enumerate([("Alder", "Ohio"), ("Cedar", "Utah"), ("Elm", "Maine")], 1):
        (folder / f"{name.lower()}.md").write_text(CONTRACT.format(name=name, number=number, state=state))
    return folder


def questions_in(body):
    return re.findall(r"(?m)^\d+\. (.*)", text_of(body["messages"][1]).rpartition("Questions:\n")[2])


def answer(number, kind, values, quote, page=1):
    return {"question": number, "kind": kind, "values": values, "quotes": [{"page": page, "text": quote}]}


def reader(body):
    """Answers from the pages shown, as a careful model would."""
    pages = re.findall(r"(?s)<page n=(\d+)>(.*?)</page>", text_of(body["messages"][1]))
    answers = []
    for number, question in enumerate(questions_in(body), 1):
        kind, pattern = KNOWN.get(question, ("", "(?!)"))
        found = [(int(page), match) for page, text in pages if (match := re.search(pattern, text))]
        answers += [answer(number, kind, match.groups(), match[0], page) for page, match in found[:1]]
        answers += [{"question": number, "kind": "not stated", "search": "governed laws"}] * (not found)
    return json.dumps({"answers": answers})


def values(report, column):
    return [cell.value for cell in report.cells[column]]


def test_each_document_is_asked_alone_and_gives_typed_cited_cells(model, files):
    model.script = reader
    report = swissknife.tabulate({"law": LAW, "fee": FEE, "parties": PARTIES}, files, "m")
    assert values(report, "law") == ["Ohio", "Utah", "Maine"]
    assert values(report, "fee") == [1100, 1200, 1300]
    assert values(report, "parties")[0] == ["Alder Ltd", "Birch Inc."]
    assert report.cells["fee"][0].unit == "$"
    assert [len(re.findall(r"\w+ Ltd", model.seen(n))) for n in range(len(model.requests))] == [1, 1, 1]
    assert [(c.verdict.status, c.verdict.checked_by) for c in report.claims] == [("found", "m")] * 9
    assert "| alder.md | [Ohio](" in report.markdown.read_text()
    assert report.claims[0].verdict.quote == "governed by the laws of the State of Ohio."


@pytest.mark.parametrize(
    ("question", "kind", "value", "quote", "status"),
    [
        (DATE, "date", "2021-03-04", "takes effect on March 4, 2021", "found"),
        (DATE, "date", "2021-04-03", "takes effect on March 4, 2021", "missing"),
        (FEE, "number", "$1,900", "The yearly fee is $1,100", "missing"),
        (FEE, "number", "$1,100 million", "The yearly fee is $1,100", "missing"),
        (FEE, "number", "$75", "The yearly fee is $1,100", "weak"),
        (LAW, "text", "Ohio", "The parties choose the courts of Ohio", "weak"),
        (LAW, "text", "Texas", "governed by the laws of the State of Ohio", "weak"),
        (PARTIES, "list", "Alder Ltd; Oak Ltd", "between Alder Ltd and Birch Inc.", "weak"),
    ],
)
def test_a_value_must_stand_on_its_page_and_in_its_quote(model, files, question, kind, value, quote, status):
    model.script = [json.dumps({"answers": [answer(1, kind, value.split("; "), quote)]})]
    (claim,) = swissknife.tabulate({"x": question}, files / "alder.md", "m").claims
    assert claim.verdict.status == status


def test_the_judge_reads_the_whole_question_and_can_flag_a_cell(model, files):
    model.script = [json.dumps({"answers": [answer(1, "text", ["Texas"], "an office in Texas")]})]
    model.judge = rules("contradicted", "the laws of the State of Ohio")
    assert len(swissknife.tabulate({"x": LAW}, files / "alder.md", "m").flagged) == 1
    assert f"{LAW}: Texas" in text_of(model.checks[0]["messages"][1])


def test_a_long_document_is_asked_through_its_best_pages_and_then_the_models_words(model, tmp_path):
    filler = "".join(
        f"# Part {n}\n\n" + f"Which state is clause {n} in? It is open. " * 70 + "\n\n" for n in range(30)
    )
    (tmp_path / "long.md").write_text(f"{filler}# End\n\nAll is governed by the laws of the State of Ohio.")
    model.script = reader
    report = swissknife.tabulate({"law": CLAUSE}, tmp_path / "long.md", "m")
    assert values(report, "law") == ["Ohio"]
    assert len(model.requests) == 2
    assert len(model.seen(0)) < len(filler) / 3


def test_the_three_gaps_differ_and_no_file_is_skipped(model, files):
    (files / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    (files / "same.md").write_bytes((files / "elm.md").read_bytes())
    model.script = lambda body: "no JSON" if "Elm" in text_of(body["messages"][1]) else reader(body)
    report = swissknife.tabulate({"term": "How long does it last?"}, files, "m")
    assert [cell.kind for cell in report.cells["term"]] == ["not stated"] * 2 + ["could not be read"] * 2
    assert "| broken.pdf | could not be read |" in report.markdown.read_text()
    assert sum("Alder" in model.seen(n) for n in range(len(model.requests))) == 2
    assert "same.md is a copy of elm.md" in report.markdown.read_text()
    assert not report.claims

    report = swissknife.tabulate({"law": LAW}, files, "m", max_tokens=300)
    assert [cell.kind for cell in report.cells["law"][:3]] == ["budget ran out"] * 3
    assert "max_tokens" in report.cut_short


def test_a_resume_and_a_follow_up_pay_only_for_new_cells(model, files, tmp_path):
    model.script = lambda body: Fails(400) if "Elm" in text_of(body["messages"][1]) else reader(body)
    report = swissknife.tabulate({"law": LAW}, files, "m")
    assert report.cut_short
    model.script, model.requests, model.checks = reader, [], []
    report = swissknife.resume(report.folder)
    assert (values(report, "law"), report.cut_short) == (["Ohio", "Utah", "Maine"], None)
    assert (len(model.requests), len(model.checks)) == (1, 1)

    report = report.follow_up({"fee": FEE})
    assert [questions_in(body) for body in model.requests[1:]] == [[FEE]] * 3
    (tmp_path / "fir.md").write_text(CONTRACT.format(name="Fir", number=4, state="Iowa"))
    report = report.follow_up(files=tmp_path / "fir.md")
    assert (values(report, "fee"), report.usage.calls) == ([1100, 1200, 1300, 1400], 2)
    assert not report.flagged and not report.unchecked


def test_a_stopped_run_says_which_cells_were_not_asked(model, files):
    stop = threading.Event()

    def stop_after_reading(event):
        if event.message.startswith("Read "):
            stop.set()

    report = swissknife.tabulate({"law": LAW}, files, "m", stop=stop, on_event=stop_after_reading)
    assert report.markdown.read_text().count("| not asked |") == 3


def test_a_large_job_announces_its_cost_first_and_then_its_progress(model, files, monkeypatch):
    monkeypatch.setattr("swissknife.report.tabulation._LARGE_JOB_TOKENS", 1000)
    model.script, events = reader, []
    swissknife.tabulate({"law": LAW}, files, "m", on_event=events.append)
    lines = [event.message for event in events if event.kind in ("notice", "model")]
    assert lines[0].startswith("Estimated cost of 3 cells")
    assert [event.data["done"] for event in events if event.message.startswith("Asked")] == [1, 2, 3]


def test_with_no_model_the_command_quotes_the_best_passage(files, tmp_path, capsys):
    assert main(["--column", f"fee: {FEE}", str(files), "--out", str(tmp_path / "out"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["cells"]["fee"][1]["quote"] == "The yearly fee is $1,200."
    assert main(["--follow-up", str(tmp_path / "out"), "--column", "zebra: Any zebras?", "--json"]) == 0
    cells = json.loads(capsys.readouterr().out)["cells"]
    assert (len(cells["fee"]), cells["zebra"][0]["status"]) == (3, "no passage matches")


@pytest.mark.parametrize("columns", [{}, LAW, {"law": " "}, {"law": None}])
def test_wrong_columns_are_refused(files, columns):
    with pytest.raises(UsageError, match="a name and a question"):
        swissknife.tabulate(columns, files)


def test_the_table_passes_a_later_check_of_its_draft(model, files):
    (files / "alder.md").rename(files / "0047-alder.md")
    model.script = reader
    report = swissknife.tabulate({"fee": FEE, "term": "How long does it last?"}, files, "m")
    cells = [claim for claim in swissknife.check_draft(report.folder).claims if claim.row]
    assert [(claim.column, claim.verdict.status) for claim in cells] == [("fee", "found")] * 3
