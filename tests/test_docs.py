import re
import shutil
from pathlib import Path

import pytest

from scripts.make_reference import PAGE, reference
from tests.agent.test_team import cast
from tests.model_server import SAMPLES, finish, text_of
from tests.run.test_tabulating import reader

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.S | re.M)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run(page, model, tmp_path):
    shutil.copytree(SAMPLES, tmp_path / "sample_pdfs")
    cast(model)
    team = model.script

    def script(body):
        if "Questions:" in text_of(body["messages"][-1]):
            return reader(body)
        return finish() if "write_report" in text_of(body["messages"][0]) else team(body)

    model.script = script
    names = {}
    for example in examples(page):
        exec(compile(example, page.name, "exec"), names)
    assert getattr(names.get("report"), "cut_short", None) is None


def test_the_reference_matches_the_code():
    assert PAGE.read_text(encoding="utf-8") == reference()


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    for page in PAGES:
        prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.S)
        for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if page.relative_to(ROOT).as_posix() not in readme] == []
