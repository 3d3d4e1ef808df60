"""Small documents made on the spot, and jobs that misbehave in a worker."""

import io
import os
import time

import pymupdf

from swissknife.documents.document import RoughPage


def write_pdf(path, *pages, **save):
    with pymupdf.open() as document:
        for text in pages:
            document.new_page().insert_text((72, 100), text)
        path.parent.mkdir(parents=True, exist_ok=True)
        document.save(path, **save)
    return path


def picture_of(text, size=(400, 120)):
    with pymupdf.open() as document:
        page = document.new_page(width=size[0], height=size[1])
        page.insert_text((20, 35), text, fontsize=16)
        return page.get_pixmap(dpi=150).tobytes("png")


def scan_of(*texts):
    with pymupdf.open() as document:
        for text in texts:
            page = document.new_page(width=200, height=60)
            page.insert_image(page.rect, stream=picture_of(text))
        return document.tobytes()


def docx_of(heading, text):
    import docx

    document = docx.Document()
    document.add_heading(heading, 1)
    document.add_paragraph(text)
    document.save(content := io.BytesIO())
    return content.getvalue()


def crash(*_):
    os._exit(1)


def give_up(*_):
    return RoughPage("", unread=True)


def hang(*_):
    time.sleep(600)


def compute(seconds):
    until = time.process_time() + seconds
    while time.process_time() < until:
        pass
    return os.getpid()


def count_pages(document):
    return document.page_count
