import pytest

from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from tests.support.checks import CHECKS


@pytest.fixture
def empty(tmp_path, predictor):
    return Library(tmp_path / "library.sqlite", predictor.bases)


@pytest.fixture
def library(empty):
    empty.add([Item(**check) for check in CHECKS], "checks.jsonl")
    return empty
