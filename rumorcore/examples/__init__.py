"""Invented cascades and claims. No real person, account or event is in them."""

from pathlib import Path

FOLDER = Path(__file__).parent
TITLES = {
    "cascade": {
        "bridge": "A bridge is said to have collapsed",
        "tap-water": "A warning about tap water",
        "library": "A library's new opening hours",
    },
    "claim": {
        "bridge-claim": "A debunked bridge collapse",
        "ferry-claim": "A fare cut that sources confirm",
        "wolves-claim": "Wolves in a park, only reported",
    },
}


def path_of(name: str) -> Path:
    return FOLDER / f"{name}.json"
