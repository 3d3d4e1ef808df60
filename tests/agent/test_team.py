import json
import threading

import pytest

import swissknife
from swissknife import Role, Team
from swissknife.agent.team.handoffs import Plan
from swissknife.models.faults import MalformedError
from swissknife.models.structured import parse
from tests.model_server import ANNUAL, CLAIM, QUESTION, REPORT, Fails, code, text_of

PRIORITIES = ["low", "high", "medium", "high"]
PLAN = {
    "objective": "Ridership",
    "sub_questions": [
        {"question": f"Part {n}?", "priority": priority, "queries": ["trips", "riders"]}
        for n, priority in enumerate(PRIORITIES)
    ],
}
ACCEPT = '{"action": "accept"}'


def findings(claim=CLAIM, confidence="high"):
    return code(f"final_answer({ {'findings': [claim], 'conflicts': [], 'confidence': confidence}!r})")


def role_of(body):
    system, last = text_of(body["messages"][0]), text_of(body["messages"][-1])
    if "First outline" in last:
        return "outline"
    openings = {"You plan": "planner", "You are a": "researcher", "You write": "writer", "You edit": "editor"}
    return next((role for opening, role in openings.items() if system.startswith(opening)), "check")


def cast(model, **scripts):
    """Each role's own replies come first, as a list or a function; then it plays its part well."""
    usual = {
        "planner": json.dumps(PLAN),
        "researcher": findings(),
        "outline": '{"title": "Ridership", "sections": ["Trips"]}',
        "writer": REPORT,
        "editor": ACCEPT,
        "check": Fails(400),
    }

    def script(body):
        own = scripts.get(role_of(body))
        return (own(body) if callable(own) else own and own.pop(0)) or usual[role_of(body)]

    model.script = script


def asked(model, role):
    return [body for body in model.requests if role_of(body) == role]


def whole(body):
    return "\n".join(map(text_of, body["messages"]))


def run(team=True, **options):
    return swissknife.research(QUESTION, ANNUAL, team=team, **options)


def test_researchers_work_at_once_and_each_hand_off_is_announced(model):
    together, events = threading.Barrier(4, timeout=60), []
    cast(model, researcher=lambda body: together.wait() * "")
    report = run(on_event=events.append)

    assert (report.cut_short, report.usage.calls, len(report.claims)) == (None, 8 + len(model.checks), 1)
    kinds = [event.data["kind"] for event in events if event.kind == "handoff"]
    assert kinds == ["plan", *["task"] * 4, *["findings"] * 4, "outline", "draft", "accept"]
    assert swissknife.resume(report.folder).claims == report.claims
    assert len(model.requests) == 8


def test_a_plan_is_repaired_or_asked_for_again_once(model):
    assert parse(Plan, f"Here it is:\n```json\n{json.dumps(PLAN)[:-1]},}}\n```").objective == "Ridership"
    with pytest.raises(MalformedError, match="sub_questions"):
        parse(Plan, PLAN | {"sub_questions": PLAN["sub_questions"][:2]})
    cast(model, planner=["No idea.", "Still none."])
    assert run().cut_short is None
    assert (len(asked(model, "planner")), len(asked(model, "researcher"))) == (2, 1)


def test_a_failed_researcher_and_low_confidence_stay_visible(model):
    def researcher(body):
        return (
            Fails(400)
            if "Part 2?" in whole(body)
            else findings(confidence="low") * ("Part 0?" in whole(body))
        )

    cast(model, researcher=researcher)
    report = run()
    text = report.markdown.read_text(encoding="utf-8")
    assert report.cut_short is None
    assert "Not researched: Part 2?" in text
    assert "Low confidence: Part 0?" in text


def test_a_tight_budget_goes_to_high_priority_and_the_writer(model):
    cast(model)
    report = run(max_tokens=14_000)
    first, second = (whole(body) for body in asked(model, "researcher")[:2])
    assert "Part 1?" in first
    assert "Part 3?" in second
    assert report.usage.tokens <= 14_000
    assert asked(model, "writer")


def test_the_editor_sees_the_check_and_can_order_research_and_revision(model):
    more = json.dumps({"action": "research", "sub_question": {"question": "Extra?"}})
    wrong = REPORT.replace("48.2", "84.2")
    cast(model, writer=[wrong, wrong, wrong], editor=lambda body: more)
    report = run()

    assert "84.2" in whole(asked(model, "editor")[0]).partition("Citation check:")[2]
    assert [len(asked(model, role)) for role in ("researcher", "writer", "editor")] == [6, 3, 2]
    assert [claim.verdict.status for claim in report.claims] == ["missing"]


def test_a_dead_writer_leaves_the_findings(model):
    cast(model, writer=[Fails(400)])
    report = run()
    assert report.cut_short
    assert "Part 1?" in report.markdown.read_text(encoding="utf-8")
    assert [claim.verdict.status for claim in report.claims] == ["found"] * 4


def test_roles_take_their_own_model_and_instructions(model):
    cast(model)
    run(Team(researcher=Role(model="small"), reviewers={"legal": Role(instructions="Mind the law.")}))
    assert {body["model"] for body in asked(model, "researcher")} == {"small"}
    assert ["Mind the law." in whole(body) for body in asked(model, "editor")] == [False, True]


def test_an_ambiguous_question_is_asked_about_or_its_assumption_stated(model):
    unsure = json.dumps(PLAN | {"clarifying_question": "Which year?", "assumption": "The calendar year."})
    cast(model, planner=[unsure, None, unsure])
    run(ask=lambda question: "The fiscal year.")
    assert "The fiscal year." in whole(asked(model, "writer")[0])
    assert "Assumed: The calendar year." in run().markdown.read_text(encoding="utf-8")


def test_a_fenced_draft_after_a_greeting_is_still_checked(model):
    cast(model, writer=[f"Here is the report:\n\n```markdown\n{REPORT.replace('48.2', '84.2')}\n```"] * 3)
    report = swissknife.research(QUESTION, ANNUAL, team=True)
    assert [claim.verdict.status for claim in report.claims] == ["missing"]


def test_a_conflict_that_the_writer_leaves_out_is_added(model):
    conflict = "It carried 44.6 million passenger trips in 2024 [@annual-report-2025, p. 1]."
    answer = {"findings": [CLAIM], "conflicts": [conflict], "confidence": "high"}
    cast(model, researcher=[code(f"final_answer({answer!r})")])
    report = swissknife.research(QUESTION, ANNUAL, team=True)
    assert report.claims[-1].text == conflict


def test_a_resume_with_new_findings_writes_again(model):
    cast(model, researcher=lambda body: "Part 0?" in text_of(body["messages"][1]) and Fails(400))
    first = swissknife.research(QUESTION, ANNUAL, team=True)
    cast(model, writer=[REPORT.replace("Ridership", "All four parts")])
    assert "All four parts" in swissknife.resume(first.folder).markdown.read_text(encoding="utf-8")


def test_a_planner_whose_context_overflows_gets_less(model):
    cast(model, planner=[Fails(400, "This model's maximum context length is 4096 tokens.")])
    assert swissknife.research(QUESTION, ANNUAL, team=True).cut_short is None


@pytest.mark.parametrize("writer", [REPORT, Fails(400)])
def test_every_conflict_and_doubtful_finding_is_in_the_body(model, writer):
    conflict = "The report calls ridership strong, but the review calls it weak [@annual-report-2025, p. 1]."
    doubtful = "Riders may prefer the new buses [@annual-report-2025, p. 1]."
    answer = {"findings": [doubtful], "conflicts": [conflict], "confidence": "low"}
    cast(model, researcher=lambda body: code(f"final_answer({answer!r})"), writer=[writer])
    text = run().markdown.read_text(encoding="utf-8")
    conflicts, doubts = text.partition("Where the sources disagree")[2].split("Findings of low confidence")
    assert conflicts.count("calls it weak") == 1
    assert "Riders may prefer" in doubts.partition("\n#")[0]
    if writer == REPORT:
        assert conflict in whole(asked(model, "editor")[0])
        assert doubtful in whole(asked(model, "editor")[0])


def test_the_writer_is_given_dates_and_publishers(model, tmp_path):
    page = tmp_path / "note.html"
    meta = '<meta name="author" content="Transit Board"><meta name="date" content="2024-03-05">'
    page.write_text(f"<html><head>{meta}</head><body><p>{'Trips rose again. ' * 30}</p></body></html>")
    cast(model)
    swissknife.research(QUESTION, [ANNUAL, page], team=True)
    assert "by Transit Board; 2024-03-05" in whole(asked(model, "writer")[0])


@pytest.mark.parametrize("editor", [ACCEPT, "No idea.", Fails(400)])
def test_the_checks_failures_reach_the_writer_whatever_the_editor_does(model, editor):
    cast(model, writer=[REPORT.replace("48.2", "84.2")], editor=lambda body: editor)
    assert [claim.verdict.status for claim in run().claims] == ["found"]
    assert "84.2" in whole(asked(model, "writer")[1]).partition("The editor asks:")[2]


def test_a_resume_does_not_replay_an_extra_researcher_for_another_question(model):
    def more(question):
        return [json.dumps({"action": "research", "sub_question": {"question": question}})]

    cast(model, researcher=lambda body: "Part 0?" in whole(body) and Fails(400), editor=more("Fares?"))
    first = run()
    cast(model, editor=more("Depots?"))
    swissknife.resume(first.folder)
    assert "Depots?" in whole(asked(model, "researcher")[-1])
