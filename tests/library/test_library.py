import json
import os
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from swissknife import Library
from swissknife.errors import SourceError, UsageError
from swissknife.folders import RunFolder
from swissknife.library import original, workers
from swissknife.library.cache import clear_cache
from tests.library.samples import count_pages, crash, docx_of, write_pdf

LOCKED = {"encryption": pymupdf.PDF_ENCRYPT_AES_256, "owner_pw": "owner"}


@pytest.fixture
def cache(tmp_path):
    return tmp_path / "cache"


def forbid_workers(monkeypatch):
    monkeypatch.setattr(workers, "run", lambda *args, **options: pytest.fail("extracted again"))


def test_pages_of_a_long_pdf_keep_their_order_and_are_found(tmp_path, cache):
    texts = [f"Entry number{n}" for n in range(1, 121)]
    texts[100] = "The effective tax rate fell"
    library = Library(cache)
    source = library.add(write_pdf(tmp_path / "ACME_2022_10K.PDF", *texts))
    assert (source.id, source.title, source.page_count) == ("acme-2022-10k", "ACME 2022 10K", 120)
    assert [library.text(source.id, n) for n in range(1, 121)] == texts
    assert library.search("tax rate", source=source.id)[0].page == 101
    assert "tax rate fell" in library.read(source.id, 101)


def test_a_second_library_starts_empty_and_extracts_nothing(tmp_path, cache, monkeypatch):
    path = write_pdf(tmp_path / "a.pdf", "Margins improved")
    first = Library(cache)
    markdown = first.read(first.add(path).id, 1)
    forbid_workers(monkeypatch)
    second = Library(cache)
    assert second.sources == second.search("margins") == []
    assert second.read(second.add(path).id, 1) == markdown


def test_a_damaged_cache_is_rebuilt(tmp_path, cache):
    path = write_pdf(tmp_path / "a.pdf", "Margins improved")
    for damage in ('{"pag', "[]", '{"pages": [3]}'):
        library = Library(cache)
        assert library.text(library.add(path).id, 1) == "Margins improved"
        (stored,) = cache.rglob("document.json")
        stored.write_text(damage, encoding="utf-8")
    assert Library(cache).add(path).page_count == 1


def test_the_cache_is_private_and_clearing_it_spares_the_users_files(tmp_path):
    path = write_pdf(tmp_path / "v1" / "mine.pdf", "Mine")
    before = set(tmp_path.rglob("*"))
    Library(tmp_path).add(path)
    (ours,) = set(tmp_path.iterdir()) - before
    assert sys.platform == "win32" or ours.stat().st_mode & 0o077 == 0
    clear_cache(tmp_path)
    clear_cache(tmp_path)
    assert set(tmp_path.rglob("*")) == before


def test_a_locked_pdf_needs_its_password_even_when_cached(tmp_path, cache):
    path = write_pdf(tmp_path / "secret.pdf", "Merger plans", user_pw="sesame", **LOCKED)
    library = Library(cache, password="sesame")
    source = library.add(path)
    assert "Merger plans" in library.read(source.id, 1)
    with pytest.raises(SourceError, match=r"secret\.pdf needs a password"):
        Library(cache).add(path)
    with pytest.raises(SourceError, match="does not open with that password"):
        Library(cache).add(path, password="guess")
    library.save(tmp_path / "run")
    assert not any(b"sesame" in file.read_bytes() for file in tmp_path.rglob("*.json"))


OPEN_LOCKED = """
import os, sys, swissknife
library = swissknife.Library(sys.argv[1], password="sesame")
source = library.add(sys.argv[2])
print(library.page_image(source.id, 1), flush=True)
os._exit(0)  # as if it were killed
"""


def test_a_locked_pdf_leaves_nothing_behind(tmp_path, cache):
    path = write_pdf(tmp_path / "secret.pdf", "Merger plans", user_pw="sesame", **LOCKED)
    earlier = {locked: cache / "swissknife-cache/v6" / (str(int(locked)) * 32) for locked in (True, False)}
    for locked, folder in earlier.items():
        folder.mkdir(parents=True)
        (folder / "document.json").write_text(json.dumps({"pages": [], "locked": locked}), encoding="utf-8")
    # The output ends only when every process that it started has ended.
    ran = subprocess.run([sys.executable, "-c", OPEN_LOCKED, cache, path], capture_output=True, check=True)
    assert ran.stdout.strip().endswith(b".png")
    assert not Path(ran.stdout.decode().strip()).exists()
    assert [file.parent for file in cache.rglob("*") if file.is_file()] == [earlier[False]]


def test_clearing_the_cache_spares_what_the_user_put_there(tmp_path, cache):
    theirs = [write_pdf(cache / "swissknife-cache" / name, "Mine") for name in ("a.pdf", "v1/b.pdf")]
    Library(cache).add(theirs[0])
    clear_cache(cache)
    assert sorted(file for file in cache.rglob("*") if file.is_file()) == theirs


def test_patterns_are_expanded(tmp_path, cache):
    for name in ("b.txt", "a.txt", "~$a.txt", "c.md"):
        (tmp_path / "[old]").mkdir(exist_ok=True)
        (tmp_path / "[old]" / name).write_text(f"This is {name}", encoding="utf-8")
    assert [source.id for source in Library(cache).add_all(tmp_path / "[old]/*.txt")] == ["a", "b"]
    with pytest.raises(UsageError, match="No file matches"):
        Library(cache).add_all(tmp_path / "*.pdf")


def test_an_empty_password_just_opens(tmp_path, cache):
    library = Library(cache, password="for another file")
    source = library.add(write_pdf(tmp_path / "filing.pdf", "Open to all", **LOCKED))
    assert library.text(source.id, 1) == "Open to all"


def test_a_changed_file_does_not_poison_the_cache(tmp_path, cache):
    path = write_pdf(tmp_path / "a.pdf", "Old words")
    old = path.read_bytes()
    library = Library(cache)
    source = library.add(path)
    write_pdf(path, "New words", "and a page more")
    assert library.read(source.id, 1) == "Old words"
    with pytest.raises(SourceError, match="has changed"):
        library.run_on_pdf(source, count_pages)
    (tmp_path / "copy.pdf").write_bytes(old)
    assert library.run_on_pdf(library.add(tmp_path / "copy.pdf"), count_pages) == 1
    assert "Old words" in library.read(source.id, 1)


def test_bad_files_are_named_and_the_others_carry_on(tmp_path, cache):
    good = write_pdf(tmp_path / "in/good.pdf", *["Fine"] * 20).read_bytes()
    causes = {
        "empty.pdf": (b"", "is empty"),
        "cut.pdf": (good[: len(good) // 2], "truncated"),
        "login.pdf": (b"<!DOCTYPE html><html>Sign in</html>", "not a PDF: it is a web page"),
        "noise.pdf": (b"%PDF-1.7 nothing more", "damaged"),
        "cut.docx": (docx_of("A", "b")[:500], "damaged"),
        "cut.png": (b"\x89PNG\r\n\x1a\n....", "damaged"),
        "blank.txt": (b" \r\n", "holds no text"),
    }
    for name, (content, _) in causes.items():
        (tmp_path / "in" / name).write_bytes(content)
    events = []
    library = Library(cache, on_event=events.append)
    assert [source.id for source in library.add_all([tmp_path / "in"])] == ["good"]
    assert {failure.name for failure in library.failures} == causes.keys()
    for failure in library.failures:
        assert failure.name in failure.cause
        assert causes[failure.name][1] in failure.cause
        assert failure.cause in [event.message for event in events if event.kind == "notice"]


def test_a_mistyped_path_stops_before_any_work(tmp_path, cache):
    library = Library(cache)
    with pytest.raises(UsageError, match=r"Did you mean report\.pdf"):
        library.add_all([write_pdf(tmp_path / "report.pdf", "A"), tmp_path / "reprot.pdf"])
    assert library.sources == []


def test_folders_skip_litter_and_our_own_output(tmp_path):
    names = ["a/notes.txt", "b/notes.txt", "b/c/Résumé 2.TXT", "kept/report.md", ".git/x.txt", "~$memo.docx"]
    for name in [*names, "film.mp4"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"This is {name}", encoding="utf-8")
    run = RunFolder.claim(tmp_path / "run")
    for name in ("report.md", "sources/x-0a1b2c3d.pdf", "figures/plot-1.png"):
        run.write(name, f"This is {name}")
    (tmp_path / "run/sources/mine.txt").write_text("The user's own", encoding="utf-8")
    (tmp_path / "same.txt").write_text("This is a/notes.txt", encoding="utf-8")
    for _ in range(2):  # the second time, the cache lies in the folder
        library = Library(tmp_path)
        assert [source.id for source in library.add_all(tmp_path)] == [
            "notes",
            "resume-2",
            "notes-2",
            "report",
            "mine",
        ]
        assert library.text("notes-2", 1) == "This is b/notes.txt"
        assert library.failures == []


def test_limits_are_refused_before_reading(tmp_path, cache, monkeypatch):
    path = write_pdf(tmp_path / "big.pdf", "A")
    os.truncate(path, 2**20 + 1)
    monkeypatch.setattr(original, "MAX_MEGABYTES", 1)
    forbid_workers(monkeypatch)
    with pytest.raises(SourceError, match="limit of 1 MB"):
        Library(cache).add(path)


def test_wrong_ids_and_pages_say_what_is_valid(tmp_path, cache):
    library = Library(cache)
    library.add(write_pdf(tmp_path / "memo.pdf", "A", "B"))
    with pytest.raises(SourceError, match="The sources are: memo"):
        library.search("a", source="nemo")
    for page in (0, -1, 3, "1", 1.5):
        with pytest.raises(SourceError, match="Its pages are 1 to 2"):
            library.read("memo", page)


def test_labels_links_and_blank_pages(tmp_path, cache):
    with pymupdf.open() as document:
        page = document.new_page()
        page.insert_text((72, 100), "See (https://example.org/a_(b)), or www.example.org/c.")
        page.insert_link({"kind": pymupdf.LINK_URI, "from": page.rect, "uri": "https://example.org/linked"})
        document.new_page()
        document.set_page_labels(
            [{"startpage": 0, "style": "r"}, {"startpage": 1, "style": "D", "firstpagenum": 2}]
        )
        document.save(tmp_path / "a.pdf")
    library = Library(cache)
    library.add(tmp_path / "a.pdf")
    assert (library.label("a", 1), library.label("a", 2)) == ("i", "")
    assert library.read("a", 1).startswith("[Printed page i]")
    assert "no text" in library.read("a", 2)
    assert library.links() == {
        "https://example.org/a_(b)",
        "https://www.example.org/c",
        "https://example.org/linked",
    }


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_padded_pdf_with_a_latin_1_name_is_read(tmp_path, cache):
    path = tmp_path / os.fsdecode(b"caf\xe9.pdf")
    path.write_bytes(b"junk\n" + write_pdf(tmp_path / "a.pdf", "Whole").read_bytes() + bytes(5000))
    library = Library(cache)
    assert library.text(library.add(path).id, 1) == "Whole"


def test_a_file_that_kills_its_worker_fails_alone(tmp_path, cache, monkeypatch):
    monkeypatch.setattr("swissknife.documents.pdf.opening.survey", crash)
    (tmp_path / "notes.txt").write_text("Still here", encoding="utf-8")
    library = Library(cache)
    sources = library.add_all([write_pdf(tmp_path / "bomb.pdf", "A"), tmp_path / "notes.txt", "http://["])
    assert [source.id for source in sources] == ["notes"]
    assert [failure.name for failure in library.failures] == ["bomb.pdf", "http://["]
    assert "bomb.pdf crashed" in library.failures[0].cause
