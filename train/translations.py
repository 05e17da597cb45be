"""Fits how near a check or an article must be when it or the query is not in English.

The thresholds come from real claims in other languages, and are scored on model-written ones.
"""

import random
import tempfile
from pathlib import Path

import numpy as np

from rumorcore.backends.bases import Bases
from rumorcore.backends.cache import DiskCache
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.evidence.matching import MULTILINGUAL_THRESHOLDS, Matcher, Thresholds
from rumorcore.evidence.wording import is_english, query_of
from train.common import write_result
from train.library import RELATED_KEPT, invented, rows_of, scored

UNCHECKED = ("claims-es-web", "claims-tr-fact-checks", "claims-ar-headlines", "claims-fa-headlines")
"""Local claims, which a library of Snopes' checks seldom holds."""
CLAIMS_A_SET = 100
CHECKS_HELD = 3_000
SHOWN_ANOTHER = 0.2
"""The share of those claims that may be shown a related check."""


def fit(library: Library) -> Thresholds:
    nearest = []
    for name in UNCHECKED:
        queries = sorted({query_of(row["claim"]) for row in rows_of(name)})
        for query in random.Random(0).sample(queries, min(len(queries), CLAIMS_A_SET)):
            if not is_english(query):
                nearest.append(max(found.cosine for found in library.candidates(query, 6)))
    deciding = [
        library.matcher.nearest(query_of(row["claim"]), [Item(text=piece["text"])])[0].cosine
        for row in rows_of("claims-es-web")
        for piece in row["evidence"]
        if piece["bearing"] != "neither"
    ]
    return Thresholds(
        check=round(float(np.quantile(nearest, 1 - SHOWN_ANOTHER)), 3),
        article=round(float(np.quantile(deciding, 1 - RELATED_KEPT)), 3),
    )


def score(library: Library, matcher: Matcher) -> dict[str, dict[str, float]]:
    rows = invented()
    library.add([Item(**row) for row in rows], "invented")
    scores = {
        name: scored(library, matcher, ((row.get(group, {}).get(kind), row) for row in rows))
        for name, group, kind in (
            ("translated", "translation", "claim"),
            ("translated_reworded", "translation", "reworded"),
            ("translated_negated", "translation", "negated"),
            ("distant", "distant", "claim"),
            ("distant_negated", "distant", "negated"),
        )
    }
    translations = [row["translation"] for row in rows]
    library.remove(origin="invented")
    library.add([Item(**row) for row in translations], "translations")
    for kind in ("reworded", "negated"):
        pairs = ((row[kind], row) for row in translations)
        scores[f"{kind}_in_translation"] = scored(library, matcher, pairs)
    return scores


def main() -> None:
    bases = Bases(cache=DiskCache())
    with tempfile.TemporaryDirectory() as folder:
        library = Library(Path(folder, "library.sqlite"), bases)
        library.add([Item(**row) for row in rows_of("snopes-checks")[:CHECKS_HELD]], "snopes")
        thresholds = fit(library)
        MULTILINGUAL_THRESHOLDS.write_text(thresholds.model_dump_json(indent=1) + "\n", "utf-8")
        scores = score(library, Matcher(bases, thresholds=thresholds))
    write_result("translations", {"thresholds": thresholds.model_dump(), "invented": scores})


if __name__ == "__main__":
    main()
