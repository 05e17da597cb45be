"""The published corpora: where each lies, how it loads, and who made it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from rumorcore.core import Case
from rumorcore.core.errors import InputError, Remedy
from rumorcore.core.settings import load_settings
from rumorcore.ingest import read
from rumorcore.ingest.validation import shaped_as
from rumorcore.training.corpora.corpus import Corpus
from rumorcore.training.corpora.declare import load_declare
from rumorcore.training.corpora.pheme import load_pheme
from rumorcore.training.corpora.rumoureval import load_rumoureval
from rumorcore.training.corpora.twitter_bow import load_bags


@dataclass(frozen=True)
class Entry:
    places: tuple[str, ...]
    """Where it may lie, under the data folder."""
    load: Callable[[Path], tuple[Sequence[Case], dict[str, int]]]
    credit: str
    licence: str


def _load_lines(path: Path) -> tuple[list[Case], dict[str, int]]:
    return read(path), {}


def _lines(name: str, credit: str, licence: str) -> Entry:
    return Entry((f"{name}.jsonl", f"{name}.jsonl.xz"), _load_lines, credit, licence)


def _bags(name: str) -> Entry:
    folders = (f"twitter1516-bow/{name}", "Rumor_RvNN/resource")
    return Entry(
        tuple(f"{folder}/{name}_label_All.txt" for folder in folders),
        load_bags,
        "Ma, Gao and Wong, 2017 and 2018. The vocabulary was never released, so weights trained "
        "on it cannot read text",
        "MIT",
    )


_DECLARE = "Popat, Mukherjee, Yates and Weikum, 2018, with the labels of {}'s fact-checkers"
CORPORA = {
    "pheme": Entry(
        ("all-rnr-annotated-threads",),
        load_pheme,
        "Kochkina, Liakata and Zubiaga, 2018, labelled by journalists; follow graphs from Zubiaga "
        "et al., 2016",
        "Annotations CC BY; the tweets stay their owners'",
    ),
    "twitter-threads": _lines(
        "twitter-threads", "Twitter15 and Twitter16 of Ma, Gao and Wong, 2017", "Not stated"
    ),
    "covid-threads": _lines("covid-threads", "Cheng et al., 2021, labelled by its authors", "MIT"),
    "weibo": _lines(
        "threads-zh-weibo", "Song et al., 2018, labelled by Weibo's moderators", "Not stated"
    ),
    "belief": _lines("threads-belief", "Jiang et al., 2020, labelled by two coders", "Not stated"),
    "ru-stance": _lines("threads-ru-stance", "Lozhnikov et al., 2018", "Not stated"),
    "rumoureval": Entry(
        ("rumoureval-2019-training-data",),
        load_rumoureval,
        "Gorrell et al., 2019, with crowd-labelled stances",
        "CC BY 4.0",
    ),
    "twitter15": _bags("Twitter15"),
    "twitter16": _bags("Twitter16"),
    "snopes": Entry(("Snopes",), load_declare, _DECLARE.format("Snopes"), "Not stated"),
    "politifact": Entry(("PolitiFact",), load_declare, _DECLARE.format("PolitiFact"), "Not stated"),
    "fever-symmetric": _lines("claims-fever-symmetric", "Schuster et al., 2019", "CC BY-SA 3.0"),
    "fool-me-twice": _lines("claims-fool-me-twice", "Eisenschlos et al., 2021", "Apache-2.0"),
    "climate-fever": _lines("claims-climate-fever", "Diggelmann et al., 2020", "Not stated"),
    "headlines": _lines(
        "claims-headlines", "Ferreira and Vlachos, 2016, labelled by journalists", "Not stated"
    ),
    "news-articles": _lines(
        "claims-news-articles", "The Fake News Challenge, 2017, on Emergent's claims", "Not stated"
    ),
    "fact-checks": _lines(
        "claims-fact-checks", "Shaar et al., 2020, with PolitiFact's ratings", "Not stated"
    ),
    "web-passages": _lines("claims-web-passages", "Wang et al., 2024", "Apache-2.0"),
    "cited-pages": _lines("claims-cited-pages", "Kamoi et al., 2023", "ODC-BY"),
    "health": _lines("claims-health", "Sarrouti et al., 2021", "Not stated"),
    "politihop": _lines(
        "claims-politihop", "Ostrowski et al., 2021, with PolitiFact's ratings", "Not stated"
    ),
    "check-covid": _lines("claims-check-covid", "Wang et al., 2023, labelled by experts", "MIT"),
    "covid-fact": _lines("claims-covid-fact", "Saakyan et al., 2021", "Not stated"),
    "multi-hop": _lines("claims-multi-hop", "Lei et al., 2025, written by a language model", "MIT"),
    "fa-articles": _lines("claims-fa-articles", "Zarharan et al., 2025", "Not stated"),
    "fa-headlines": _lines("claims-fa-headlines", "Zarharan et al., 2025", "Not stated"),
    "ar-headlines": _lines(
        "claims-ar-headlines", "Khouja, 2020, labelled by crowd workers", "Apache-2.0"
    ),
    "es-web": _lines("claims-es-web", "FactOReS, labelled by its annotators", "CC BY 4.0"),
    "tr-fact-checks": _lines(
        "claims-tr-fact-checks", "Cekinel et al., 2024, with fact-checkers' ratings", "Not stated"
    ),
}


def locate(name: str, folder: Path | None = None) -> Path:
    """Where a corpus is, under `folder` or else under the `data` setting."""
    places = [(folder or load_settings().data) / place for place in CORPORA[name].places]
    for place in places:
        if place.exists():
            return place
    raise InputError(
        f"The corpus '{name}' is not at {places[0]}. See `rumorcore download {name}`.",
        Remedy("data_dir", "If you have it, set RUMORCORE_DATA or name its data folder", "DIR"),
    )


def corpus_at(path: Path) -> tuple[str, Path] | None:
    """The corpus that this path is, or is the folder of, and its data folder."""
    for name, entry in CORPORA.items():
        for place in map(Path, entry.places):
            for own in (place, place.parent):
                is_own = own.parts and path.resolve().parts[-len(own.parts) :] == own.parts
                if is_own and own.name != "resource":
                    return name, path.resolve().parents[len(own.parts) - 1]
    return None


def load_corpus(name: str, folder: Path | None = None) -> Corpus:
    entry = CORPORA[name]
    try:
        with shaped_as(f"the corpus '{name}'"):
            cases, folds = entry.load(locate(name, folder))
    except OSError as error:
        raise InputError(f"The corpus '{name}' is incomplete: {error}") from error
    return Corpus(name, list(cases), folds, entry.credit, entry.licence)
