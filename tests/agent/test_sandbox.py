import pytest

from swissknife.agent.code import IMPORTS
from swissknife.agent.sandbox import Sandbox
from swissknife.settings import load_settings


@pytest.fixture
def sandbox():
    box = Sandbox(load_settings(code_seconds=1, code_megabytes=32), lambda tool, *a, **k: tool(*a, **k))
    box.send_tools({"double": lambda n: n * 2})
    yield box
    box.cleanup()


def test_variables_persist_and_only_prints_come_back(sandbox):
    first = sandbox("x = double(21)\nx")
    assert (first.logs, first.output) == ("", None)
    assert sandbox("print(x)").logs == "42\n"


def test_a_forgotten_import_costs_no_step(sandbox):
    assert sandbox("print(re.findall('a', 'banana'), math.floor(2.5))").logs == "['a', 'a', 'a'] 2\n"


def test_every_listed_import_works(sandbox):
    outcome = sandbox(f"import {', '.join(IMPORTS)}\nprint(textwrap.shorten('one two three four', width=13))")
    assert outcome.logs == "one two [...]\n"


def test_files_and_environment_stay_closed_even_past_the_import_check(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("PRIVATE", "hush-hush")
    (tmp_path / "private.txt").write_text("hush-hush")
    for code in (
        f"reader = open\nprint(reader({str(tmp_path / 'private.txt')!r}).read())",
        "run = exec\nrun('import os; print(os.getenv(\"PRIVATE\"))')",
    ):
        outcome = sandbox(code)
        assert outcome.output
        assert "hush" not in outcome.logs + outcome.output


@pytest.mark.parametrize(
    ("code", "cause"), [("while True: pass", "time limit"), ("'a' * 10**9", "memory limit")]
)
def test_limits_restart_the_sandbox(sandbox, code, cause):
    error = sandbox(code).output
    assert cause in error
    assert "variables are gone" in error
    assert sandbox("print(double(1))").logs == "2\n"


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        ("def f():\n    yield 1", "return a list"),
        ("x = 1\ndel x", ".pop()"),
        ("class E(Exception): pass", "ValueError"),
        ("next(n for n in [1])", "next(iter("),
        ("import re\nre.sub('a', lambda m: 'b', 'a')", "re.finditer"),
        ("Now I will search.", "only Python"),
        ("web_search('x')", "The tools are: double, final_answer"),
    ],
)
def test_what_is_unsupported_says_what_to_use(sandbox, code, advice):
    assert advice in sandbox(code).output


def test_an_error_is_bounded_and_keeps_the_prints(sandbox):
    outcome = sandbox("print('before')\n{}['k' * 300000]")
    assert outcome.logs == "before\n"
    assert outcome.output.startswith("line 2: KeyError")
    assert len(outcome.output) < 1000


def test_a_bare_except_cannot_swallow_the_answer(sandbox):
    outcome = sandbox("try:\n    final_answer('first')\nexcept:\n    pass\nfinal_answer('second')")
    assert (outcome.is_final_answer, outcome.output) == (True, "first")


def test_ctrl_c_in_a_tool_reaches_the_host(sandbox):
    def interrupted():
        raise KeyboardInterrupt

    sandbox.send_tools({"slow": interrupted})
    with pytest.raises(KeyboardInterrupt):
        sandbox("try:\n    slow()\nexcept:\n    pass")
