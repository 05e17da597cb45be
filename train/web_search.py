"""How often a bare claim gets the right verdict from a web search, against its own passages.

A stand-in for SearXNG on loopback ranks all of Factcheck-Bench's passages (Wang et al., 2024) by
BM25, and serves each as a page.
"""

import argparse
import html
import random
import sqlite3
import tempfile
import threading
from collections import defaultdict
from pathlib import Path
from typing import Any

from rumorcore import Claim, Predictor
from rumorcore.core import Evidence
from rumorcore.core.settings import load_settings
from rumorcore.core.text.words import forms_of
from rumorcore.evidence.library import Library
from rumorcore.evidence.pieces import share_text
from rumorcore.evidence.sources.base import Search
from rumorcore.service.evidence import run
from tests.support.server import Request
from tests.support.web import make_believe_web
from train.common import write_result
from train.library import means, rows_of

ENGINE, SITE = "search.example", "pages.example"
_VERDICTS = {"supports": "true", "refutes": "false"}


class Engine:
    def __init__(self, texts: list[str]) -> None:
        self._texts, self._lock = texts, threading.Lock()
        self._index = sqlite3.connect(":memory:", check_same_thread=False)
        self._index.execute("CREATE VIRTUAL TABLE pages USING fts5 (text, tokenize = porter)")
        self._index.executemany("INSERT INTO pages (rowid, text) VALUES (?, ?)", enumerate(texts))

    def search(self, request: Request) -> tuple[int, Any]:
        words = " OR ".join(f'"{word}"' for word in forms_of(request.query["q"]))
        with self._lock:
            query = "SELECT rowid FROM pages WHERE pages MATCH ? ORDER BY rank LIMIT 10"
            hits = self._index.execute(query, (words,)).fetchall()
        return 200, {"results": [{"url": f"https://{SITE}/{number}"} for (number,) in hits]}

    def page(self, request: Request) -> tuple[int, bytes]:
        text = html.escape(self._texts[int(request.path[1:])])
        return 200, f"<html><body><article><p>{text}</p></article></body></html>".encode()


def outcome(search: Search, own: list[dict[str, str]], predictor: Predictor) -> dict[str, float]:
    deciding = [piece for piece in own if piece["bearing"] in _VERDICTS]
    right = _VERDICTS[deciding[0]["bearing"]]
    found = run(search, predictor).case
    evidence = [Evidence(text=piece["text"]) for piece in own]
    given = Claim(claim=search.case.wording, evidence=evidence)
    by_search = predictor.predict(found).label if found.evidence else "unverified"
    by_own = predictor.predict(given).label
    return {
        "deciding_found": any(
            share_text(piece["text"], kept.text, 0.5)
            for piece in deciding
            for kept in found.evidence
        ),
        "right_by_search": by_search == right,
        "right_by_own": by_own == right,
        "opposite_by_search": by_search not in (right, "unverified"),
        "opposite_by_own": by_own not in (right, "unverified"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sample", type=int, help="How many claims to score. Default: all.")
    sample = parser.parse_args().sample
    passages: dict[str, list[dict[str, str]]] = defaultdict(list)
    for row in rows_of("claims-web-passages"):
        passages[row["claim"]] += row["evidence"]
    # Another claim's page may settle a claim that its own pages do not, so those have no answer.
    claims = [
        claim
        for claim, own in passages.items()
        if len({piece["bearing"] for piece in own} & _VERDICTS.keys()) == 1
    ]
    random.Random(0).shuffle(claims)
    engine = Engine(sorted({piece["text"] for own in passages.values() for piece in own}))
    predictor, outcomes = Predictor(), []
    with make_believe_web() as web, tempfile.TemporaryDirectory() as folder:
        web.hosts |= {ENGINE: engine.search, SITE: engine.page}
        library = Library(Path(folder, "empty"), predictor.bases)
        settings = load_settings(searxng=f"https://{ENGINE}", sources=["search"])
        for claim in claims[:sample]:
            search = Search(Claim(claim=claim, evidence=[]), library, settings, chosen=["search"])
            outcomes.append(outcome(search, passages[claim], predictor))
            print(means(outcomes), flush=True)
    write_result("web_search", {"claims": len(claims), "scores": means(outcomes)})


if __name__ == "__main__":
    main()
