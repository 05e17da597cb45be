import pytest

from rumorcore import read
from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import OutputError
from rumorcore.desk import Collection, Desk, edits
from rumorcore.service import cases
from tests.support.cases import tree

TEXTS = ["The zoo has closed", "Fake", "Source?", "Wow"]
THREAD = tree([0, 0], TEXTS[:3])
ZOO = Claim(claim="The zoo has closed.", evidence=["It is open."])
POST = ZOO.replace(claim="The zoo has closed. Its wolves were sold. Who knew?")


@pytest.fixture
def desk():
    return Desk()


def worked_on(desk, case):
    saved = cases.open_case(desk, case)
    rated = edits.with_review(case, rating="false")
    return desk.save(saved, edits.with_stance(rated, "1", "deny") if case is THREAD else rated)


def changed(thread, **fields):
    return thread.replace(posts=[post.model_copy(update=fields) for post in thread.posts])


def pasted(source, *replies):
    posts = [{"id": at, "parent": 1, "text": text} for at, text in enumerate(replies, 2)]
    return Cascade(posts=[{"id": 1, "text": source}, *posts])


def test_a_later_export_opens_the_same_case_with_its_review_and_new_replies(desk):
    saved = worked_on(desk, THREAD)
    assert cases.open_case(desk, THREAD) == saved
    later = cases.open_case(desk, tree([0, 0, 2], TEXTS).without(["1"]))
    assert later.key == saved.key and [post.text for post in later.item.posts] == TEXTS
    assert later.item.review == saved.item.review and len(desk.recent()) == 1


def test_the_same_words_from_others_are_another_case(desk):
    worked_on(desk, THREAD)
    cases.open_case(desk, changed(THREAD, user="demo_other"))
    cases.open_case(desk, pasted("It fell", "No", "Yes"))
    cases.open_case(desk, pasted("It fell", "Oh dear", "When?"))
    assert len(desk.recent()) == 4


def test_reading_again_keeps_the_review_and_drops_the_misread_posts(desk):
    saved = worked_on(desk, THREAD)
    other = tree([0, 0], ["Another story", "Fake", "No"])
    again = cases.read_again(
        desk, saved.key, [other, named := changed(THREAD, user="demo_named")]
    ).item
    assert (again.review.rating, again.review.stances) == ("false", {"1": "deny"})
    assert {post.user for post in again.posts} == {"demo_named"} and again.size == 3

    misread = cases.read_again(desk, saved.key, [changed(THREAD, text="en")]).item
    assert (misread.review.rating, misread.review.stances) == (None, {})
    assert cases.read_again(desk, saved.key, [named]).item.review.stances == {"1": "deny"}
    assert cases.read_again(desk, saved.key, [tree([], ["One"]), tree([], ["Two"])]) is None


def test_a_misread_copy_gives_way_to_the_reviewed_thread(desk):
    saved = worked_on(desk, THREAD)
    blank = cases.open_case(desk, changed(THREAD, text="en"))
    assert cases.read_again(desk, blank.key, [THREAD]) == saved and len(desk.recent()) == 1


def test_a_claim_that_comes_again_gains_its_evidence_but_a_reworded_one_is_left(desk):
    saved = worked_on(desk, ZOO)
    again = cases.open_case(desk, ZOO.replace(evidence=["It has lions."]))
    assert (again.key, again.item.review.rating, len(again.item.evidence)) == (
        saved.key,
        "false",
        2,
    )
    bare = cases.open_case(desk, typed := Claim(claim="It fell.", evidence=[]))
    desk.save(bare, typed.replace(claim="It did not fall."))
    assert cases.open_case(desk, typed).item == typed


def test_a_picture_is_part_of_the_material(desk):
    def captioned(digit, data):
        return ZOO.replace(evidence=[], pictures=[{"data": data, "hash": digit * 64}])

    saved = worked_on(desk, captioned("0", "first"))
    assert cases.open_case(desk, captioned("0", "resized")) == saved
    other = cases.open_case(desk, captioned("f", "another"))
    assert desk.pictured() == [(other.key, "f" * 64), (saved.key, "0" * 64)]
    desk.delete(other.key)
    mended = desk.save(saved, saved.item.replace(claim="The zoo has shut."))
    assert cases.open_case(desk, captioned("0", "first")) == mended and len(desk.pictured()) == 1


def test_a_file_with_another_review_opens_beside_the_saved_case(desk):
    saved, theirs = worked_on(desk, ZOO), edits.with_review(ZOO, rating="true")
    assert cases.open_case(desk, theirs).item == theirs and desk.load(saved.key) == saved


def test_a_collection_is_known_by_the_cases_that_it_holds_now(desk):
    saved = cases.open_case(desk, Collection(name="A", cases=[THREAD]))
    desk.save(saved, Collection(name="A, B", cases=[THREAD, ZOO]))
    assert cases.open_case(desk, Collection(name="B, A", cases=[ZOO, THREAD])).key == saved.key
    assert cases.open_case(desk, saved.item).key != saved.key


def test_a_review_names_who_last_changed_it():
    rated = cases.signed(ZOO, edits.with_review(ZOO, rating="false"), "demo_ana")
    spoken = cases.signed(rated, rated.replace(speaker="Demo"), "demo_bo")
    corrected = cases.signed(spoken, edits.with_bearing(spoken, 0, "refutes"), "demo_bo")
    assert (spoken.review.changed_by, corrected.review.changed_by) == ("demo_ana", "demo_bo")


def test_a_post_is_split_by_default_and_each_claim_has_its_own_corrections():
    assert cases.claims_to_check(ZOO) == [ZOO]
    corrected = cases.with_bearing(POST, 0, "refutes", "The zoo has closed.")
    zoo, wolves = cases.claims_to_check(corrected)
    assert (zoo.review.bearings, wolves.claim) == ({0: "refutes"}, "Its wolves were sold.")
    assert wolves.review is None
    unticked = [own.model_copy(update={"enabled": False}) for own in cases.claims_of(POST)]
    assert cases.claims_to_check(cases.with_claims(POST, unticked)) == []


def test_saving_a_check_again_loses_nothing(tmp_path):
    cases.save_case_file(path := tmp_path / "case.json", ZOO.replace(label="false"))
    cases.save_case_file(path, ZOO.replace(evidence=["It has lions."]))
    (case,) = read(path)
    passages = [(piece.text, piece.enabled) for piece in case.evidence]
    assert (case.label, passages) == ("false", [("It has lions.", True), ("It is open.", False)])
    with pytest.raises(OutputError, match="--overwrite"):
        cases.save_case_file(path, POST)
    cases.save_case_file(path, POST, overwrite=True)
    assert list(read(path)) == [POST]


def test_a_thread_and_a_claim_join_with_each_judgement_on_its_own_wording():
    thread = edits.with_stance(edits.with_review(THREAD, rating="true"), "1", "deny")
    claim = edits.with_bearing(ZOO.replace(claim="The zoo has not closed."), 0, "supports")
    case = cases.one_case([claim, thread])
    review = case.review
    assert (review.rating, review.bearings, review.stances) == (
        None,
        {0: "supports"},
        {"1": "deny"},
    )
    assert [own.value for own in review.lapsed] == ["true"] and "1 judgement" in case.notes[0]
    assert cases.one_case([thread, ZOO.replace(claim=thread.text)]).review.rating == "true"

    split = cases.with_bearing(POST, 0, "refutes", "The zoo has closed.")
    assert cases.one_case([THREAD, split]).review.claim_bearings == split.review.claim_bearings
