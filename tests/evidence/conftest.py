import pytest

from rumorcore import find_evidence
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from tests.support.checks import CHECKS, WIKIPEDIA, wikipedia

ENCYCLOPEDIA = {
    "Wexmouth Harbour Bridge": "== History ==\nThe harbour bridge in Wexmouth opened in 1932.",
    "Sandwich": "A sandwich is food. One was eaten in a harbour once.",
}


@pytest.fixture
def empty(tmp_path, predictor):
    return Library(tmp_path / "library.sqlite", predictor.bases)


@pytest.fixture
def library(empty):
    empty.add([Item(**check) for check in CHECKS], "checks.jsonl")
    return empty


@pytest.fixture
def find(library, predictor, web, tmp_path, monkeypatch):
    monkeypatch.setenv("RUMORCORE_DESK", str(tmp_path / "desk"))
    web.hosts[WIKIPEDIA] = wikipedia(ENCYCLOPEDIA)
    return lambda case, **options: find_evidence(
        case, **{"library": library.path, "predictor": predictor} | options
    )
