import io
import random
import shutil
import zipfile
from email.message import EmailMessage

import pytest

from swissknife import Library
from swissknife.documents import archives
from swissknife.errors import SourceError
from tests.library.samples import write_pdf


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def test_members_become_sources_and_come_back_without_the_cache(tmp_path):
    files = {
        "2024\\Prüfung.pdf": write_pdf(tmp_path / "a.pdf", "Audit passed").read_bytes(),
        "../../notes.txt": "Outer notes",
        "inner.zip": zipped({"notes.txt": "Inner notes"}),
        "__MACOSX/._notes.txt": "\0",
        "setup.exe": "\0",
        "empty.txt": "",
    }
    (tmp_path / "in").mkdir()
    (tmp_path / "in/deal.zip").write_bytes(zipped(files))
    events = []
    library = Library(tmp_path / "cache", on_event=events.append)
    assert {source.id: source.name for source in library.add_all(tmp_path / "in")} == {
        "notes": "deal.zip/notes.txt",
        "prufung": "deal.zip/2024/Prüfung.pdf",
        "notes-2": "deal.zip/inner.zip/notes.txt",
    }
    assert [failure.name for failure in library.failures] == ["deal.zip/empty.txt"]
    assert any("deal.zip/setup.exe" in event.message for event in events)
    library.save(tmp_path / "run")
    shutil.rmtree(tmp_path / "cache")
    restored = Library(tmp_path / "cache")
    restored.restore(tmp_path / "run")
    assert [restored.read(id, 1) for id in ("prufung", "notes-2")] == ["Audit passed", "Inner notes"]
    (tmp_path / "in/deal.zip").unlink()
    restored = Library(tmp_path / "cache")
    restored.restore(tmp_path / "run")
    assert sum("is no longer at" in failure.cause for failure in restored.failures) == 3


def test_attachments_follow_their_email(tmp_path):
    earlier, message = EmailMessage(), EmailMessage()
    earlier.set_content("The first offer")
    earlier.add_attachment("Price: 12", filename="offer.txt", cte="base64")
    message.set_content("See below")
    message.add_related(b"\x89PNG", "image", "png", cid="<logo>", filename="logo.png", disposition="inline")
    message.add_attachment(earlier)
    (tmp_path / "mail.eml").write_bytes(message.as_bytes().replace(b"base64", b"base64 "))
    library = Library()
    assert library.add(tmp_path / "mail.eml").name == "mail.eml"
    names = ["mail.eml", "mail.eml/forwarded.eml", "mail.eml/forwarded.eml/offer.txt"]
    assert [source.name for source in library.sources] == names
    assert (library.read("offer", 1), library.failures) == ("Price: 12", [])


def locked():
    content = bytearray(zipped({"a.txt": "Secret"}))
    content[content.index(b"PK\x01\x02") + 8] |= 1
    return content


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({"a.txt": "0" * 2**21}), "more than the limit"),
        (lambda: zipped({f"{n}.txt": "" for n in range(1001)}), "more than the limit"),
        (lambda: zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": zipped({"e.txt": "E"})})})}), "3 deep"),
        (lambda: zipped({"a.txt": "Cut short"})[:-30], "truncated"),
        (lambda: zipped({}), "no documents"),
        (locked, r"a\.zip/a\.txt is protected by a password"),
    ],
)
def test_a_bad_archive_is_refused_with_its_cause(tmp_path, monkeypatch, content, cause):
    monkeypatch.setattr(archives, "MAX_MEGABYTES", 1)
    (tmp_path / "a.zip").write_bytes(content())
    with pytest.raises(SourceError, match=cause):
        Library().add(tmp_path / "a.zip")


def test_damage_gives_an_error_or_the_right_bytes():
    chance, whole = random.Random(1), zipped({"a.txt": "First " * 20, "b/c.txt": "Second"})
    for _ in range(1000):
        content = bytearray(whole)
        content[chance.randrange(len(whole))] = chance.randrange(256)
        try:
            members = list(archives.Archive("a.zip").members("a.zip", bytes(content)))
        except SourceError:
            continue
        assert {data for _, data in members if isinstance(data, bytes)} <= {b"First " * 20, b"Second"}
