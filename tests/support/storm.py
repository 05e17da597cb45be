"""The app's invented collection. Each id starts with its story's name."""

import csv
import io
from pathlib import Path

PATH = Path(__file__).parents[2] / "app" / "examples" / "storm-posts.csv"
ROWS = list(csv.DictReader(io.StringIO(PATH.read_text("utf-8"))))
SOURCES = [row for row in ROWS if not row["parent"]]


def name_of(thread):
    return thread.split("-")[0]


def true_stories():
    names = {name_of(row["id"]) for row in SOURCES}
    return {frozenset(r["id"] for r in SOURCES if name_of(r["id"]) == name) for name in names}


def table(*left_out, rows=ROWS):
    file = io.StringIO()
    columns = [name for name in ROWS[0] if name not in left_out]
    writer = csv.DictWriter(file, columns, extrasaction="ignore")
    writer.writeheader()
    writer.writerows(rows)
    return file.getvalue()
