"""Claims with labelled passages, from the real sets and the model-written ones."""

import hashlib
import json
import lzma
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import regex

from rumorcore.core import Claim, Evidence
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import stems_of
from rumorcore.models.evidence.featurizer import Passage
from rumorcore.models.evidence.passages import joined_window, snippets_to_join, windows_of
from rumorcore.training.corpora.catalog import locate

WRITTEN = Path(__file__).parents[1] / "data" / "passages"
FOLDS = 5
SHARES = {
    "headlines": 1.0,
    "fact-checks": 1.0,
    "fever-symmetric": 1.0,
    "fool-me-twice": 1.0,
    "news-articles": 1.0,
    "web-passages": 1.0,
    "health": 0.5,
    "cited-pages": 0.4,
    "climate-fever": 0.25,
}
"""How much of each real set is read, by claim. Reading all would take hours more on a CPU."""
WRITTEN_ENGLISH, WRITTEN_OTHER = "written-english", "written-other"
MULTILINGUAL_SETS = (WRITTEN_OTHER, WRITTEN_ENGLISH)
"""What the head for other languages is trained on."""
UNTITLED, BARE = "fact-checks-untitled", "fact-checks-bare"
MISMATCHED, ONE_BY_ONE = "mismatched", "one-by-one"
WEB_PASSAGES, SEARCHES, UNDECISIVE_SEARCHES = "web-passages", "searches", "undecisive-searches"
_MISMATCHES = {"fact-checks": 100, "news-articles": 40, "headlines": 150, "fool-me-twice": 150}

_BEARING_OF_LABEL = {"true": "supports", "false": "refutes", "unverified": "neither"}
_LABEL_OF_BEARING = {"supports": "true", "refutes": "false"}
_RATING = regex.compile(
    r"\b(?:[Ww]e (?:\w+ )?(?:rate|rule|find|give)|[Rr]ates|rating|ruling|Truth-O-Meter"
    r"|Pants on Fire|True|False)\b"
)
_VERDICT_LINE = regex.compile(
    r"\b(?:[Ww]e (?:\w+ )?(?:rate|rule|find|give)|rates|rating is)\b.*"
    r"\b(?:True|False|Pants on Fire)|\b(?:TRUE|FALSE|PANTS ON FIRE)\b"
)


@dataclass(frozen=True)
class Example:
    source: str
    """The set that it comes from."""
    group: str
    """Examples of one group are held out together."""
    case: Claim
    bearing: str
    """Of its one passage or, where it has several, of all of them together."""
    deciding: tuple[str, ...] = ()
    language: str = "en"
    origin: str | None = None
    """For a passage that was altered or given another claim: the set that it was taken from."""

    @property
    def label(self) -> str:
        return _LABEL_OF_BEARING.get(self.bearing, "unverified")

    @property
    def family(self) -> str:
        """Sets that share their claims are left out together."""
        source = self.origin or self.source
        return "headlines" if source == "news-articles" else source

    @property
    def teaches(self) -> bool:
        """Without its rating, a half-true claim's fact-check reads like a false one's."""
        return not (self.source == BARE and self.bearing == "neither")

    @property
    def is_written(self) -> bool:
        return self.source in (WRITTEN_ENGLISH, WRITTEN_OTHER)

    @property
    def fold(self) -> int:
        return int(_chance(f"fold {self.group}") * FOLDS)

    @cached_property
    def passage(self) -> Passage:
        """What the reader trains on: the one passage, or the short ones joined."""
        claim, evidence = self.case.claim, self.case.evidence
        if snippets := snippets_to_join(dict(enumerate(evidence))):
            return Passage(claim, [joined_window(snippets)])
        return Passage(claim, windows_of(claim, evidence[0]).windows)

    @property
    def marks(self) -> list[bool]:
        """For each sentence that is read, whether it is one of those that decide."""
        return [self.decides(sentence) for sentence in self.passage.sentences]

    def decides(self, sentence: str) -> bool:
        deciding = (" ".join(text.split()) for text in self.deciding)
        return any(text in sentence or sentence in text for text in deciding)


def _chance(text: str) -> float:
    """A number from 0 to 1 that depends on the text alone."""
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) / 2**32


def _rows(path: Path) -> list[dict[str, Any]]:
    content = path.read_bytes()
    lines = (lzma.decompress(content) if path.suffix == ".xz" else content).splitlines()
    return [json.loads(line) for line in lines]


def _linked_groups(rows: list[dict[str, Any]]) -> list[str]:
    """For sets with no events: claims that share their wording or their evidence go together."""
    leaders: dict[str, str] = {}

    def leader(text: str) -> str:
        while leaders.setdefault(text, text) != text:
            text = leaders[text]
        return text

    for row in rows:
        leaders[leader(repr([piece["text"] for piece in row["evidence"]]))] = leader(row["claim"])
    return [leader(row["claim"]) for row in rows]


def real_examples(name: str) -> Iterator[Example]:
    rows = _rows(locate(name))
    groups = [row["event"] for row in rows] if "event" in rows[0] else _linked_groups(rows)
    for row, group in zip(rows, groups, strict=True):
        if _chance(f"sample {group}") >= SHARES[name]:
            continue
        first = row["evidence"][0]
        bearing = first.get("bearing") or _BEARING_OF_LABEL[row["label"]]
        pieces = [Evidence(text=own["text"], title=own.get("title")) for own in row["evidence"]]
        deciding = first.get("deciding", []) if bearing == "supports" else []
        if name == "fact-checks":
            deciding = list(filter(_VERDICT_LINE.search, sentences_of(first["text"])))
        yield Example(
            source=name,
            group=group,
            case=Claim(id=row["id"], claim=row["claim"], evidence=pieces),
            bearing="neither" if bearing == "partly" else bearing,
            deciding=tuple(deciding),
        )


def written_examples() -> Iterator[Example]:
    for path in sorted(WRITTEN.glob("*.jsonl")):
        for row in _rows(path):
            for number, piece in enumerate(row["evidence"]):
                evidence = [Evidence(text=piece["text"])]
                yield Example(
                    source=WRITTEN_ENGLISH if row["language"] == "en" else WRITTEN_OTHER,
                    group=row["id"],
                    case=Claim(id=f"{row['id']}-{number}", claim=row["claim"], evidence=evidence),
                    bearing=piece["bearing"],
                    deciding=tuple(piece.get("deciding", ())),
                    language=row["language"],
                )


def plainer_fact_checks(example: Example) -> Iterator[Example]:
    """Without its title, and then without its rating too, which other publishers do not give."""
    text = example.case.evidence[0].text
    unrated = "\n".join(own for own in sentences_of(text) if not _RATING.search(own))
    for source, body in ((UNTITLED, text), (BARE, unrated)):
        case = example.case.replace(evidence=body)
        yield replace(example, source=source, case=case, origin=example.source)


def one_by_one(example: Example) -> Iterator[Example]:
    """Each of a claim's passages, which has the claim's bearing or none, never the opposite."""
    for piece in example.case.evidence:
        case = example.case.replace(evidence=[piece])
        yield replace(example, source=ONE_BY_ONE, case=case, origin=example.source)


def mismatches(examples: list[Example], count: int) -> Iterator[Example]:
    """Passages read against another claim of their fold, which shares a word or two with theirs.

    Without these, a reader learns that whatever sounds like a debunk refutes any claim.
    """
    stems = [stems_of(example.case.claim) for example in examples]
    for at in sorted(range(len(examples)), key=lambda at: _chance(f"mismatch {at}"))[:count]:
        example = examples[at]
        others = [
            (shared, _chance(f"{at} {other.case.id}"), other.case.claim)
            for other, other_stems in zip(examples, stems, strict=True)
            if other.fold == example.fold and other.group != example.group
            if (shared := len(stems[at] & other_stems)) <= 2
        ]
        case = example.case.replace(claim=max(others)[2])
        yield replace(
            example, source=MISMATCHED, case=case, bearing="neither", origin=example.source
        )


def search_results(examples: list[Example]) -> Iterator[Example]:
    """Each claim with all of its web passages, and again with those that decide taken away."""
    by_claim: dict[str, list[Example]] = {}
    for example in examples:
        if example.source == WEB_PASSAGES:
            by_claim.setdefault(example.case.claim, []).append(example)
    for found in by_claim.values():
        sides = {example.bearing for example in found} - {"neither"}
        undecisive = [example for example in found if example.bearing == "neither"]
        if len(sides) <= 1:
            yield _together(SEARCHES, found, next(iter(sides), "neither"))
        if sides and undecisive:
            yield _together(UNDECISIVE_SEARCHES, undecisive, "neither")


def _together(source: str, examples: list[Example], bearing: str) -> Example:
    case = examples[0].case.replace(evidence=[example.case.evidence[0] for example in examples])
    return replace(examples[0], source=source, case=case, bearing=bearing, origin=WEB_PASSAGES)


def all_examples() -> list[Example]:
    """Those that the reader is trained on."""
    examples = list(written_examples())
    for name in SHARES:
        for example in real_examples(name):
            examples.append(example)
            if name == "fact-checks":
                examples += plainer_fact_checks(example)
            if len(example.case.evidence) > 1:
                examples += one_by_one(example)
    for name, count in _MISMATCHES.items():
        examples += list(mismatches([own for own in examples if own.source == name], count))
    return examples
