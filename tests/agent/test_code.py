import random

import pytest

from swissknife.agent.code import IMPORTS, find_code, refusal


@pytest.mark.parametrize(
    "reply",
    [
        "Thought: go.\n<code>\nx = 1\n</code>",
        "<code>x = 1</code>\nObservation: 5\n<code>x = 2</code>",
        "```python\nx = 1\n```\nThat sets x.",
        "```\nx = 1\n```",
        "<code>\n```python\nx = 1\n```\n</code>",
        "<code>\n    x = 1\n</code>",
        "<code>\r\nx = 1\r\n</code>",
        "I reply between <code> and </code>:\n<code>\nx = 1\n</code>",
        "<code>\nx = 1",
    ],
)
def test_the_first_block_is_the_code(reply):
    assert find_code(reply).code == "x = 1"


def test_prose_has_no_code():
    assert find_code("I will search the documents.") is None


def test_no_string_can_end_a_block():
    rng = random.Random(3)
    pieces = ["</code>", "<code>", "\nObservation:", "```", "'", '"', "\\", "#", "\n", " text ", "'''", "数"]
    for _ in range(500):
        text = "".join(rng.choices(pieces, k=rng.randrange(12)))
        triple = '"""' + text.replace("\\", "\\\\").replace('"', '\\"') + '"""'
        for literal in (repr(text), triple):
            block = find_code(f"<code>\nx = {literal}  # it's done\n</code>\nObservation: made up")
            assert block.closed
            assert block.code == f"x = {literal}  # it's done"


@pytest.mark.parametrize(
    "code",
    ["import os", "import json, os", "from os import path", "x = 1; import os.path as p", "if 1: import os"],
)
def test_a_refused_import_says_what_to_use(code):
    assert "Use read_pages" in refusal(code)


def test_listed_imports_and_words_in_strings_pass():
    assert (
        refusal(f"import {', '.join(IMPORTS)}\ntext = '''\nimport duties rose\nopen(x)'''\nre.compile('a')")
        is None
    )
