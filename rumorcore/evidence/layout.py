"""The tables of a library's SQLite file, and the steps from each released version."""

import json
import re
import sqlite3

from rumorcore.core.database import Layout
from rumorcore.core.errors import RumorcoreError
from rumorcore.ingest.articles import publisher_of


class LibraryError(RumorcoreError):
    """A library that cannot be read or written."""


_VERSION_1 = (
    """CREATE TABLE items (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        origin TEXT NOT NULL,      -- the name of the file, folder or feed that it came from
        body TEXT NOT NULL         -- JSON
    )""",
    "CREATE INDEX items_by_id ON items (id)",
    "CREATE INDEX items_by_fingerprint ON items (fingerprint)",
    "CREATE INDEX items_by_origin ON items (origin)",
    "CREATE TABLE passages (number INTEGER PRIMARY KEY, item, text, vector)",
    """CREATE VIRTUAL TABLE words USING fts5 (
        forms, tokenize = "porter unicode61 remove_diacritics 2 categories 'L* N* M*'"
    )""",
    "CREATE TABLE state (revision INTEGER NOT NULL)",
    "INSERT INTO state VALUES (0)",
)
_FIRST_ENCODER = "sentence-transformers/all-MiniLM-L6-v2@1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
_HOLDS_NO_PAGES = re.compile(
    r"datacommons|.*\.(csv|tsv|xlsx|json|jsonl|ndjson)(\.(gz|xz|bz2))?", re.IGNORECASE
)


def _mark_pages(database: sqlite3.Connection) -> None:
    """Version 1 did not record which checks were a page's markup. Those had no id of their own."""
    query = "SELECT number, origin, body FROM items WHERE id = fingerprint"
    for number, origin, body in database.execute(query).fetchall():
        item = json.loads(body)
        could_be_a_page = item.keys() & {"url", "text"} and not _HOLDS_NO_PAGES.fullmatch(origin)
        if "claim" in item and could_be_a_page:
            item |= {"from_page": True, "publisher": publisher_of(item.get("url"))}
            update = "UPDATE items SET body = ? WHERE number = ?"
            database.execute(update, (json.dumps(item), number))


_VERSION_2 = (
    "ALTER TABLE passages RENAME TO old_passages",
    """CREATE TABLE passages (
        number INTEGER PRIMARY KEY,
        item INTEGER NOT NULL,
        english INTEGER,           -- NULL until its language has been detected
        text TEXT NOT NULL
    )""",
    """CREATE TABLE vectors (
        passage INTEGER NOT NULL,
        encoder TEXT NOT NULL,     -- its name and revision
        vector BLOB NOT NULL,      -- float16
        UNIQUE (passage, encoder)
    )""",
    "INSERT INTO passages SELECT number, item, NULL, text FROM old_passages",
    f"INSERT INTO vectors SELECT number, '{_FIRST_ENCODER}', vector FROM old_passages",
    "DROP TABLE old_passages",
    "CREATE INDEX passages_by_item ON passages (item)",
    "CREATE INDEX pictured ON items (number) WHERE json_extract(body, '$.picture') IS NOT NULL",
    "CREATE TABLE trusted (host TEXT PRIMARY KEY)",
    "CREATE TABLE feeds (address TEXT PRIMARY KEY, entries TEXT NOT NULL)",  # JSON: those read
    _mark_pages,
)
LAYOUT = Layout(
    "library", int.from_bytes(b"rcLb", "big"), [_VERSION_1, _VERSION_2], LibraryError, 30.0
)
