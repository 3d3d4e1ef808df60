import json
from typing import Literal

import pytest
from PIL import Image
from pydantic import BaseModel, Field

from swissknife.models.budget import Budget
from swissknife.models.choice import choose_backends
from swissknife.models.client import Client
from swissknife.models.faults import MalformedError, NoAnswerError
from swissknife.models.messages import Message, without_thoughts
from swissknife.models.structured import ask_for, parse
from swissknife.settings import load_settings
from swissknife.threads import in_parallel
from tests.model_server import Fails, Says

YES = '{"answer": "yes"}'
ASK = [Message("user", "Is it so?")]


class Ruling(BaseModel):
    answer: Literal["yes", "no"]
    title: str = ""


def client(events=None, **settings):
    """A client that replays `events` and adds to them, as a resumed run does."""
    events, settings = [] if events is None else events, load_settings(**settings)
    recorded = {event.data["key"]: event.data for event in events if "key" in event.data}
    return Client(choose_backends(None, settings).main, Budget(settings), events.append, recorded)


def test_the_schema_is_in_the_prompt_and_strict(model):
    model.script = [YES]
    assert ask_for(Ruling, client(), "judge", ASK) == Ruling(answer="yes")
    sent = model.requests[0]["response_format"]["json_schema"]
    assert sent["strict"]
    assert (sent["schema"]["required"], sent["schema"]["additionalProperties"]) == (
        ["answer", "title"],
        False,
    )
    assert sent["schema"]["properties"]["title"] == {"type": "string"}
    assert json.loads(model.seen().partition("schema: ")[2]) == sent["schema"]


def test_a_server_that_lacks_response_format_is_sent_it_once(model):
    model.script, judge = [Fails(400, "This response_format type is unavailable now"), YES, YES], client()
    assert [ask_for(Ruling, judge, "judge", ASK).answer for _ in range(2)] == ["yes", "yes"]
    assert ["response_format" in body for body in model.requests] == [True, False, False]


@pytest.mark.parametrize(
    "reply", [f'For {{x}} at 5": \n```json\n{YES}\n```', '{"answer": "yes", "title": "a\nb",}', YES + YES]
)
def test_a_slip_is_repaired(reply):
    assert parse(Ruling, reply).answer == "yes"


@pytest.mark.parametrize("reply", ["", YES[:-1], '{"answer": "maybe"}', YES + ' No: {"answer": "no"}'])
def test_a_doubtful_reply_is_asked_for_once_more(model, reply):
    model.script = [reply] * 2
    with pytest.raises(MalformedError):
        ask_for(Ruling, client(), "judge", ASK)
    assert "Send only the JSON" in model.seen(1)


def test_a_resume_replays_by_text_and_picture(model, tmp_path):
    model.script, events, picture = [YES, '{"answer": "no"}'], [], tmp_path / "a.png"
    answers = []
    for colour in ("red", "red", "blue"):
        Image.new("RGB", (4, 4), colour).save(picture)
        answers.append(ask_for(Ruling, client(events), "judge", [Message("user", "Red?", picture)]).answer)
    assert answers == ["yes", "yes", "no"]


def test_an_empty_reply_is_paid_for_but_is_no_answer_and_is_not_replayed(model):
    model.script, events = [Says("", "length"), "1: yes"], []
    with pytest.raises(NoAnswerError):
        client(events).answer("check", ASK[0])
    assert client(events).answer("check", ASK[0]) == "1: yes"
    assert [event.kind for event in events] == ["model", "model"]


def test_threads_wait_for_each_other_under_a_tight_budget(model):
    model.script, judge = lambda body: Says(YES, delay=0.02), client(max_tokens=5_000)
    with in_parallel(lambda n: ask_for(Ruling, judge, "judge", [Message("user", n)]), "abcdef", 6) as rulings:
        assert len(list(rulings)) == judge.budget.usage.calls == 6


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("<think>I could send <code>x = 3</code></think><code>x = 1</code>", "<code>x = 1</code>"),
        ("Hm, {maybe}.\n</think>\n\n# Title", "# Title"),
        ("<think>a</think>\n# On the tag </think>", "# On the tag </think>"),
        ("<think>Still thinking about <code>x = 3</code>", ""),
        ("# Tags\n\nThoughts end with </think>\nand more.", None),
        ("Models write </think> and go on.", None),
    ],
)
def test_thoughts_are_removed_and_nothing_else(reply, said):
    assert without_thoughts(reply) == (reply if said is None else said)


def test_a_described_field_may_be_a_model(model):
    class Case(BaseModel):
        ruling: Ruling = Field(description="The result.")

    model.script = [f'{{"ruling": {YES}}}']
    assert ask_for(Case, client(), "judge", ASK).ruling.answer == "yes"
    schema = model.requests[0]["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["ruling"] == {
        "anyOf": [{"$ref": "#/$defs/Ruling"}],
        "description": "The result.",
    }
