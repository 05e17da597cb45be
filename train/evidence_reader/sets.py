"""The sets that train and score the evidence reader."""

from typing import NamedTuple


class RealSet(NamedTuple):
    share: float = 1.0
    """How much of it is used, drawn by claim. Reading all of every set takes hours on a CPU."""
    family: str | None = None
    """Sets that share their claims or their publisher are left out together."""


class Scored(NamedTuple):
    title: str
    measure: str = "macro_f1"


REAL = {
    "headlines": RealSet(),
    "news-articles": RealSet(family="headlines"),
    "fact-checks": RealSet(),
    "politihop": RealSet(family="fact-checks"),
    "web-passages": RealSet(),
    "cited-pages": RealSet(0.4),
    "check-covid": RealSet(),
    "health": RealSet(0.5),
    "fever-symmetric": RealSet(),
    "fool-me-twice": RealSet(),
    "climate-fever": RealSet(0.25),
    "covid-fact": RealSet(0.05, family="check-covid"),
    "multi-hop": RealSet(0.06),
    "fa-articles": RealSet(0.2),
    "fa-headlines": RealSet(0.05, family="fa-articles"),
    "ar-headlines": RealSet(0.3),
    "es-web": RealSet(),
    "tr-fact-checks": RealSet(),
}
WRITTEN_ENGLISH, WRITTEN_OTHER = "written-english", "written-other"
WRITTEN_WEIGHTS = {WRITTEN_ENGLISH: 3, WRITTEN_OTHER: 3, "verdicts": 6, "attribution": 5}
"""Any other set has 1. The first two are many files in one. The others are the files that teach
against the backbone, which takes a quoted claim for proof and anyone's denial for a refutation."""
HARD, TWINS = "kept-out", "kept-out-twins"
MISMATCHED, ONE_BY_ONE = "mismatched", "one-by-one"
SEARCHES, UNDECISIVE_SEARCHES = "searches", "undecisive-searches"

SCORED = {
    "headlines": Scored("Headlines"),
    "news-articles": Scored("News articles"),
    "fact-checks": Scored("Fact-check articles", "balanced_accuracy"),
    "politihop": Scored("Fact-checks without their summary", "balanced_accuracy"),
    "web-passages": Scored("Web passages"),
    SEARCHES: Scored("Web passages, all of a claim's together"),
    "cited-pages": Scored("Cited web pages", "accuracy"),
    "check-covid": Scored("Check-COVID"),
    "health": Scored("Sentences of medical papers"),
    "fever-symmetric": Scored("FEVER-Symmetric", "accuracy"),
    "fool-me-twice": Scored("Fool Me Twice", "accuracy"),
    "climate-fever": Scored("Climate-FEVER", "accuracy"),
    "fa-articles": Scored("Persian articles"),
    "ar-headlines": Scored("Arabic headlines"),
    "es-web": Scored("Spanish search results"),
    "tr-fact-checks": Scored("Turkish fact-checks"),
}
"""The real sets that are scored. The others are noisy, synthetic, or share these sets' claims."""
