"""What the second release wrote opens whole, each correction still on what it was made for."""

import json
import shutil
from contextlib import closing

import pytest

import rumorcore
from rumorcore.desk import Desk
from rumorcore.service import cases, collections, loads
from rumorcore.stories.finder import StoryFinder
from tests.release import SECOND, assert_kept
from tests.support.cases import example

LINES = [json.loads(line) for line in (SECOND / "desk.jsonl").read_text("utf-8").splitlines()]
EXPECTED = json.loads((SECOND / "probabilities.json").read_bytes())


@pytest.fixture
def desk(tmp_path):
    with closing(Desk(shutil.copy(SECOND / "desk.sqlite", tmp_path))) as opened:
        yield opened


def corrections(case):
    return {
        (case.evidence[at].text, case.evidence[at].publisher): bearing
        for at, bearing in case.review.bearings.items()
    }


def test_the_desk_and_its_export_open_whole(desk):
    imported = Desk()
    with (SECOND / "desk.jsonl").open("rb") as lines:
        assert cases.import_desk(imported, [lines]) == (5, [])
    assert list(imported) == list(desk)
    for line, item in zip(LINES, desk, strict=True):
        kept = {key: value for key, value in line.items() if key != "edits"}
        assert_kept(kept, json.loads(item.to_json()))
    assert [listing.key for listing in desk.recent("old photo", rating="false")] == ["thread"]


def test_importing_the_old_export_doubles_nothing(desk):
    with (SECOND / "desk.jsonl").open("rb") as lines:
        assert cases.import_desk(desk, [lines])[0] == 0


@pytest.mark.parametrize("name", ["claim", "thread"])
def test_a_case_file_opens_as_the_desks_case(desk, name):
    (case,) = rumorcore.read(SECOND / f"{name}.json")
    assert not case.review.lapsed and not case.notes
    assert cases.open_case(desk, case).key == name


def test_old_corrections_follow_their_passages(desk):
    case = desk.load("claim").item
    expected = {
        ("A viral post says that the Millbrook bridge has collapsed.", None): "reports",
        ("Engineers found no damage. The Millbrook bridge is open.", "Millbrook Roads"): "refutes",
        ("The Millbrook bridge is gone.", None): "neither",
        ("The bridge is shut.", "Demo Gossip"): "reports",
    }
    assert corrections(case) == corrections(case.replace(evidence=case.evidence[::-1])) == expected
    assert case.replace(claim="The Millbrook bridge has not collapsed.").review.rating is None


def test_the_export_that_a_thread_came_from_opens_its_review(desk):
    saved = cases.open_case(desk, example("bridge"))
    assert (saved.key, saved.item.review.rating) == ("thread", "false")
    assert saved.item.review.stances == LINES[3]["review"]["stances"]


def test_the_collection_keeps_its_labels_and_merges_without_its_first_file(desk, predictor):
    was = json.loads((SECOND / "collection-as-shown.json").read_bytes())
    whole = desk.load("collection").item
    for collection, size in ((whole, 8), (loads.without_load(whole, "north.csv"), 4)):
        finder = StoryFinder(loads.cases_of(collection), predictor)
        shown = collections.labelled(collection, finder.threads)
        assert [(case.label, case.event) for case in shown.values()] == [
            (was[case.text]["label"], was[case.text]["event"]) for case in collection.cases
        ]
        stories = finder.stories(edits=collections.story_edits(collection))
        told = [{was[shown[name].text]["story"] for name in story.threads} for story in stories]
        assert len(shown) == size and len(set().union(*told)) == sum(map(len, told)) == len(told)
        assert [len(story.threads) for story in stories if story.title == "The ferry"] == [2]


def test_a_year_that_was_stored_as_1970_is_dropped():
    stored = {"version": 1, "claim": "It fell.", "evidence": [], "as_of": "1970-01-01"}
    assert rumorcore.Claim(**stored).as_of is None


def test_a_trained_checkpoint_gives_the_same_probabilities(predictor):
    prediction = predictor.using(SECOND / "checkpoint").predict(example("bridge"))
    assert prediction.probabilities == pytest.approx(EXPECTED["checkpoint"]["all"], abs=1e-4)


@pytest.mark.parametrize("name", ["bridge-claim", "ferry-claim", "wolves-claim"])
def test_get_gives_the_examples_the_same_probabilities(name, predictor):
    """The other defaults have been trained again since."""
    expected = EXPECTED["defaults"][name]["models"]["get"]
    found = predictor.using("get").predict(example(name)).probabilities
    assert found == pytest.approx(expected, abs=1e-4)


def test_the_evidence_reader_gives_the_same_probabilities_and_reads_articles(predictor):
    stored, reader = json.loads((SECOND / "nli.json").read_bytes()), predictor.using(SECOND / "nli")
    claim = rumorcore.Claim(**stored["claim"])
    assert reader.predict(claim).probabilities == pytest.approx(stored["probabilities"], abs=1e-4)
    article = " ".join(f"Bus {number} ran on time." for number in range(100))
    found = reader.predict(claim.replace(evidence=[article]))
    assert not found.conclusive and "too few" in found.record
