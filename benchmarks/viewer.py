"""The size of report.html with fifty cited pages.

Usage: python benchmarks/viewer.py DATA_FOLDER
"""

import sys
import tempfile
from pathlib import Path

from swissknife.library.library import Library
from swissknife.report.ledger import Ledger
from swissknife.report.publish import About, publish

PAGES = 50
SETS = {
    "a filing": ["filings/pdfs/BOEING_2022_10K.pdf"],
    "two-column papers": [f"figures/pdfs/icml13_{number}.pdf" for number in range(1, 8)],
}

if __name__ == "__main__":
    for name, files in SETS.items():
        library = Library()
        sources = [library.add(Path(sys.argv[1]) / file) for file in files]
        cited = [f"See [@{s.id}, p. {page}]." for s in sources for page in range(1, s.page_count + 1)]
        with tempfile.TemporaryDirectory() as folder:
            publish("\n\n".join(cited[:PAGES]), None, library, Ledger(library), Path(folder), About())
            page = (Path(folder) / "report.html").read_bytes()
        print(f"{name:20}{page.count(b'data:image/webp'):4} pages{len(page) / 1e6:6.1f} MB")
