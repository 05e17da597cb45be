"""Claims with labelled passages, from the real sets and the model-written ones."""

import hashlib
import json
import lzma
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import regex

from rumorcore.core import Claim, Evidence
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import stems_of
from rumorcore.models.evidence.protocol import Passage
from rumorcore.training.corpora.catalog import locate
from rumorcore.verify.claims.joining import joined, snippets_among
from train.evidence_reader import sets

DATA = Path(__file__).parents[1] / "data"
WRITTEN, HUNTED = DATA / "passages", DATA / "passages" / "hunted"
KEPT_OUT = DATA / "kept-out" / "passages.jsonl"
FOLDS = 5
_MISMATCHES = {"fact-checks": 50, "news-articles": 20, "headlines": 150, "fool-me-twice": 100}
_MISMATCHES |= {"tr-fact-checks": 150}
_BEARING_OF_LABEL = {"true": "supports", "false": "refutes", "unverified": "neither"}
_LABEL_OF_BEARING = {"supports": "true", "refutes": "false"}
_VERDICT_LINE = regex.compile(
    r"\b(?:[Ww]e (?:\w+ )?(?:rate|rule|find|give)|rates|rating is)\b.*"
    r"\b(?:True|False|Pants on Fire)|\b(?:TRUE|FALSE|PANTS ON FIRE)\b"
)


@dataclass(frozen=True, eq=False)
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
        source = self.origin or self.source
        return sets.REAL.get(source, sets.RealSet()).family or source

    @property
    def fold(self) -> int:
        return int(chance(f"fold {self.group}") * FOLDS)

    @property
    def passage(self) -> Passage:
        """What the reader trains on: the one passage, or the short ones joined."""
        snippets = snippets_among(dict(enumerate(self.case.evidence)))
        return Passage(self.case.claim, joined(snippets) if snippets else self.case.evidence[0])

    def decides(self, sentence: str) -> bool:
        deciding = (" ".join(text.split()) for text in self.deciding)
        return any(text in sentence or sentence in text for text in deciding)


def chance(text: str) -> float:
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
        if chance(f"sample {group}") >= sets.REAL[name].share:
            continue
        first = row["evidence"][0]
        bearing = first.get("bearing") or _BEARING_OF_LABEL[row["label"]]
        pieces = [Evidence(text=own["text"], title=own.get("title")) for own in row["evidence"]]
        deciding = first.get("deciding", []) if bearing in _LABEL_OF_BEARING else []
        if name == "fact-checks":
            deciding = list(filter(_VERDICT_LINE.search, sentences_of(first["text"])))
        yield Example(
            source=name,
            group=group,
            case=Claim(id=row["id"], claim=row["claim"], evidence=pieces),
            bearing="neither" if bearing == "partly" else bearing,
            deciding=tuple(deciding),
            language=row.get("language", "en"),
        )


def _written(path: Path) -> Iterator[Example]:
    for row in _rows(path):
        source = sets.WRITTEN_ENGLISH if row["language"] == "en" else sets.WRITTEN_OTHER
        if path.stem in sets.WRITTEN_WEIGHTS:
            source = path.stem
        elif path == KEPT_OUT:
            source = sets.TWINS if row["category"] == "twin" else sets.HARD
        for number, piece in enumerate(row["evidence"]):
            evidence = [Evidence(text=piece["text"])]
            yield Example(
                source=source,
                group=row["id"],
                case=Claim(id=f"{row['id']}-{number}", claim=row["claim"], evidence=evidence),
                bearing=piece["bearing"],
                deciding=tuple(piece.get("deciding", ())),
                language=row["language"],
            )


def written_examples(folder: Path = WRITTEN) -> list[Example]:
    return [example for path in sorted(folder.glob("*.jsonl")) for example in _written(path)]


def kept_out_examples() -> list[Example]:
    """Only ever scored."""
    return list(_written(KEPT_OUT))


def one_by_one(example: Example) -> Iterator[Example]:
    """Each of a claim's passages, which has the claim's bearing or none, never the opposite."""
    for piece in example.case.evidence:
        case = example.case.replace(evidence=[piece])
        yield replace(example, source=sets.ONE_BY_ONE, case=case, origin=example.source)


def mismatches(examples: Sequence[Example], count: int) -> Iterator[Example]:
    """Passages read against another claim of their fold, which shares a word or two with theirs.

    Without these, a reader learns that whatever sounds like a debunk refutes any claim.
    """
    stems = [stems_of(example.case.claim) for example in examples]
    folds = [example.fold for example in examples]
    for at in sorted(range(len(examples)), key=lambda at: chance(f"mismatch {at}"))[:count]:
        example = examples[at]
        others = [
            (shared, chance(f"{at} {other.case.id}"), other.case.claim)
            for other, other_stems, fold in zip(examples, stems, folds, strict=True)
            if fold == folds[at] and other.group != example.group
            if (shared := len(stems[at] & other_stems)) <= 2
        ]
        yield replace(
            example,
            source=sets.MISMATCHED,
            case=example.case.replace(claim=max(others)[2]),
            bearing="neither",
            deciding=(),
            origin=example.source,
        )


def search_results(examples: Sequence[Example]) -> Iterator[Example]:
    """Each claim with all of its web passages, and again with those that decide taken away."""
    by_claim: dict[str, list[Example]] = {}
    for example in examples:
        if example.source == "web-passages":
            by_claim.setdefault(example.case.claim, []).append(example)
    for found in by_claim.values():
        sides = {example.bearing for example in found} - {"neither"}
        undecisive = [example for example in found if example.bearing == "neither"]
        if len(sides) <= 1:
            yield _together(sets.SEARCHES, found, next(iter(sides), "neither"))
        if sides and undecisive:
            yield _together(sets.UNDECISIVE_SEARCHES, undecisive, "neither")


def _together(source: str, examples: Sequence[Example], bearing: str) -> Example:
    first = examples[0]
    case = first.case.replace(evidence=[example.case.evidence[0] for example in examples])
    return replace(first, source=source, case=case, bearing=bearing, origin=first.source)


def all_examples() -> list[Example]:
    """Those that the reader is trained on."""
    examples = written_examples() + written_examples(HUNTED)
    for name in sets.REAL:
        own = list(real_examples(name))
        examples += own
        examples += [part for e in own if len(e.case.evidence) > 1 for part in one_by_one(e)]
        examples += mismatches(own, _MISMATCHES.get(name, 0))
    return examples
