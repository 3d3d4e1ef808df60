import pytest

import swissknife

ACCOUNTS = """# Harbour Ferries annual report 2023

The company opened a new terminal at Westhaven in March. Fuel prices rose 7% during the winter.

(in thousands of dollars)

| | 2023 | 2022 | 2021 |
|---|---|---|---|
| Ticket revenue | 4,060 | 3,500 | 2,800 |
| Freight revenue | 1,940 | 2,100 | 2,200 |
| Total revenue | 6,000 | 5,600 | 5,000 |
| Wages | 2,315 | 2,204 | 2,150 |
| Maintenance | 812 | 655 | 640 |
"""
SURVEY = "# Island travel survey\n\nOf the islanders asked, 62% take the ferry every week.\n"


@pytest.fixture
def sources(tmp_path):
    (folder := tmp_path / "sources").mkdir()
    (folder / "harbour-2023.md").write_text(ACCOUNTS, "utf-8")
    (folder / "okafor-2021.md").write_text(SURVEY, "utf-8")
    return folder


@pytest.fixture
def check(tmp_path, sources):
    def checked(draft, name="memo.md", model="rules", **options):
        path = tmp_path / name
        path.write_bytes(draft if isinstance(draft, bytes) else f"# Ferries in 2023\n\n{draft}".encode())
        return swissknife.check_draft(path, sources, model, tmp_path / "out", **options)

    return checked
