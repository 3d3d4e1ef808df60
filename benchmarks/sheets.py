"""A workbook of 200,000 rows, against python-calamine with pandas: python benchmarks/sheets.py"""

import random
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path

import psutil
import xlsxwriter

PROGRAMS = {
    "pandas": "import pandas; pandas.read_excel('orders.xlsx', engine='calamine').Amount.sum()",
    "swissknife": "import swissknife; from swissknife.report.ledger import Ledger; "
    "library = swissknife.Library('cache'); library.add('orders.xlsx'); "
    "Ledger(library).query('SELECT sum(Amount) FROM orders')",
}


def write(path: Path) -> None:
    chance = random.Random(1)
    with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet, money = book.add_worksheet("Orders"), book.add_format({"num_format": "#,##0.00"})
        sheet.write_row(0, 0, ["Order", "Date", "Region", "Product", "Amount"])
        for row in range(1, 200_001):
            day = date(2024, 1, 1) + timedelta(chance.randrange(700))
            region = chance.choice(["North", "South", "East", "West"])
            sheet.write_row(row, 0, [row, day, region, f"Item {chance.randrange(300)}"])
            sheet.write(row, 4, round(chance.uniform(0, 5000), 2), money)


def measure(program: str, folder: str) -> str:
    """The time and memory of a fresh process and its workers together."""
    process = psutil.Popen([sys.executable, "-c", program], cwd=folder, stdout=subprocess.DEVNULL)
    start, peak, seconds = time.perf_counter(), 0, {}
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in family))
            seconds |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"This failed: {program}")
    return f"{time.perf_counter() - start:.1f} s, {sum(seconds.values()):.1f} s of CPU, {peak / 2**20:.0f} MB"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write(Path(scratch, "orders.xlsx"))
        print(f"{Path(scratch, 'orders.xlsx').stat().st_size / 1e6:.1f} MB")
        for name, code in PROGRAMS.items():
            print(f"{name}: {measure(code, scratch)}")
