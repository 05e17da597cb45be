"""Work on a collection stays with its threads, whatever files come and go."""

import io

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from rumorcore.desk import Collection, Desk
from rumorcore.exports.files import as_file
from rumorcore.exports.labels import label_table
from rumorcore.ingest import Options, Upload
from rumorcore.service import cases, collections, loads
from rumorcore.service.files import Intake
from rumorcore.stories.threads import threads_of
from rumorcore.training.labelled import score_predictions

POSTS = {"rows": "posts"}
TEXTS = {
    "a.csv": ["The bridge has collapsed", "=The zoo is shut"],
    "b.csv": ["The ferry has sunk", "Fares are going up"],
    "c.csv": ["The dam has burst", "Snow is forecast"],
}


def table(name, numbered=True):
    rows = [f"{at},{text}" if numbered else text for at, text in enumerate(TEXTS[name], 1)]
    return Upload(
        name, "\n".join(["id,tweet" if numbered else "tweet", *rows]).encode(), Options(POSTS)
    )


def holding(*uploads, into=None):
    return loads.with_files(into or Collection(), Intake.of(uploads))


def without(collection, name):
    named = [load.id for load in loads.loads_of(collection) if name in load.names]
    return loads.without_load(collection, named[0]) if named else collection


def shown(collection):
    return list(collections.labelled(collection, threads_of(loads.cases_of(collection))).values())


def labels(collection):
    return {case.text: case.label for case in shown(collection) if case.label}


def keys(collection):
    return {case.text: case.key for case in collection.cases}


class WorkOnACollection(RuleBasedStateMachine):
    @initialize(numbered=st.booleans())
    def open(self, numbered):
        self.numbered, self.labels, self.moved = numbered, {}, {}
        self.collection = Collection(name="Empty")

    @rule(names=st.lists(st.sampled_from(list(TEXTS)), min_size=1, unique=True))
    def add(self, names):
        uploads = [table(name, self.numbered) for name in names]
        self.collection = holding(*uploads, into=self.collection)
        assert {text for name in names for text in TEXTS[name]} <= keys(self.collection).keys()

    @rule(name=st.sampled_from(list(TEXTS)))
    def remove(self, name):
        self.collection = without(self.collection, name)

    @rule(place=st.integers(0, 5), label=st.sampled_from(["true", "false"]), move=st.booleans())
    def judge(self, place, label, move):
        for text, key in list(keys(self.collection).items())[place : place + 1]:
            self.labels[text] = label
            self.collection = collections.with_label(self.collection, [key], label)
            if move:
                edits = collections.story_edits(self.collection).with_moved([key], None)
                self.moved[text] = edits.moved[key]
                self.collection = collections.with_story_edits(self.collection, edits)

    @rule()
    def restore(self):
        self.collection = loads.with_lapsed_restored(self.collection)
        assert labels(self.collection) == self.labels

    @rule()
    def move_to_another_desk(self):
        desk = Desk()
        cases.import_desk(desk, [io.BytesIO(self.collection.to_json().encode())])
        (self.collection,) = desk

    @invariant()
    def work_is_on_its_thread_or_has_lapsed(self):
        here, moved = keys(self.collection), collections.story_edits(self.collection).moved
        assert len(shown(self.collection)) == len(here)
        assert labels(self.collection) == {t: own for t, own in self.labels.items() if t in here}
        assert all(moved.get(key) == self.moved.get(text) for text, key in here.items())
        assert {case.text for case in self.collection.removed} == self.labels.keys() - here.keys()


TestWorkOnACollection = WorkOnACollection.TestCase
TestWorkOnACollection.settings = settings(max_examples=15, stateful_step_count=15)


@pytest.mark.parametrize("numbered", [True, False])
@pytest.mark.parametrize("ending", ["csv", "xlsx"])
def test_downloaded_labels_come_back_to_their_own_threads(ending, numbered):
    fresh = holding(table("a.csv", numbered), table("b.csv", numbered))
    labelled = collections.with_label(fresh, map(keys(fresh).get, TEXTS["a.csv"]), "false")
    rows = label_table(own for own in threads_of(shown(labelled)) if own.case.label)
    content = as_file(rows, ending, "Labels")
    again, _ = collections.with_label_file(fresh, Upload(f"labels.{ending}", content))
    assert labels(again) == dict.fromkeys(TEXTS["a.csv"], "false")


def test_an_id_that_two_files_share_labels_neither():
    both = holding(table("a.csv"), table("b.csv"))
    after, notes = collections.with_label_file(both, Upload("l.csv", b"id,label\n1,false\n"))
    assert labels(after) == {} and "several threads have that id" in notes[1]


def test_removing_a_file_of_labels_brings_back_the_earlier_ones():
    collection = holding(table("a.csv"))
    by_hand = collections.with_label(collection, keys(collection).values(), "true")
    covered, _ = collections.with_label_file(by_hand, Upload("l.csv", b"id,label\n1,false\n"))
    assert list(labels(covered).values()) == ["false", "true"]
    assert labels(collections.without_label_file(covered, "l.csv")) == labels(by_hand)


def test_a_part_of_a_collection_opens_as_a_new_one():
    desk = Desk()
    first = cases.open_case(desk, holding(table("a.csv")))
    desk.save(first, holding(table("b.csv"), into=first.item))
    other = cases.open_case(desk, holding(table("a.csv")))
    assert other.key != first.key and other.item.name == "a.csv"
    assert cases.open_case(desk, holding(table("b.csv"), table("a.csv"))).key == first.key


def test_a_bad_line_and_each_file_are_kept_apart_on_the_desk():
    lines = Upload("d.jsonl", b'{"posts": [{"id": 1, "text": "A fire"}]}\n{oops\n')
    desk = Desk()
    stored = desk.load(desk.add(holding(table("a.csv"), lines)).key).item
    assert [load.names for load in loads.loads_of(stored)] == [["a.csv"], ["d.jsonl"]]
    assert len(loads.failures_of(stored)) == 1 and not loads.failures_of(without(stored, "d.jsonl"))


def test_a_thread_that_spans_two_files_is_one():
    source = Upload("s.csv", b"id,parent,text\n540000000000000123,,The dam has burst\n")
    reply = Upload("r.csv", b"id,parent,text\n540000000000000127,540000000000000123,No way\n")
    collection = holding(source, reply, into=holding(source))
    assert [case.size for case in shown(collection)] == [2]


def test_a_label_outlasts_parsing_its_file_another_way():
    content = b"id,tweet,who\n1,The dam has burst,demo_a\n2,Snow is forecast,demo_b\n"
    intake = Intake.of([upload := Upload("a.csv", content, Options(POSTS))])
    before = loads.with_files(Collection(), intake)
    before = collections.with_label(before, [before.cases[0].key], "false")
    after = loads.with_files(before, intake.choosing(upload, Options(POSTS | {"user": "who"})))
    assert keys(after) != keys(before) and labels(after) == {"The dam has burst": "false"}


def test_declining_is_neither_right_nor_wrong(predictor, bridge):
    found = predictor.predict(bridge)
    declined, sure = (found.model_copy(update={"abstains": own}) for own in (True, False))
    wrong = next(label for label in found.probabilities if label != found.label)
    case = bridge.replace(label=wrong, event="e")
    scores = score_predictions([(case, declined), (case, declined), (case, sure)])
    row = scores["verdicts"][scores["labels"].index(wrong)]
    assert (row[-1], row[scores["labels"].index(found.label)]) == (2, 1)
    assert scores["by_event"] == [{"event": "e", "cases": 3, "wrong": 1, "declined": 2}]
