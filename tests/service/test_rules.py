"""Three rules that hold whatever is done to a case, in whatever order.

A judgement belongs to what was judged. The same material opens the same case. What is exported is
what was shown.
"""

import io
import json
from typing import get_args

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

import rumorcore
from rumorcore.core import Cascade, Claim, Evidence
from rumorcore.core.review import Rating, ReviewedBearing, Stance
from rumorcore.desk import Desk, edits
from rumorcore.desk.items import digest_of
from rumorcore.service import cases
from rumorcore.service.exports import claim_review
from tests.support.cases import upload

SOURCE = "The bridge has collapsed."
WORDINGS = st.sampled_from([SOURCE, "The bridge has not collapsed.", "The ferry has sunk."])
PASSAGES = st.sampled_from([f"Passage on {name}." for name in ("rain", "roads", "boats", "zoos")])
REPLIES = st.lists(st.sampled_from(["Fake", "Wow", "Source?", "True", "Oh no"]), unique=True)
PLACES = st.integers(0, 11)

has_passages = precondition(lambda self: self.case.evidence)
is_thread = precondition(lambda self: self.case.kind == "cascade")


def pasted(replies):
    """Its ids are line numbers, so the same id names another reply in each copy."""
    texts = enumerate(["First", "Second", "Third", *replies], 2)
    posts = [{"id": at, "parent": 1, "text": text} for at, text in texts]
    return Cascade(posts=[{"id": 1, "text": SOURCE}, *posts])


class WorkOnACase(RuleBasedStateMachine):
    """Beside the case, it notes each judgement under the words that it was made on."""

    def __init__(self, predictor):
        super().__init__()
        self.predictor = predictor

    @initialize(replies=st.none() | REPLIES)
    def open(self, replies):
        self.desk, self.ratings, self.bearings, self.stances = Desk(), {}, {}, {}
        first = Claim(claim=SOURCE, evidence=[]) if replies is None else pasted(replies)
        self.saved, self.began = cases.open_case(self.desk, first), digest_of(first)

    @property
    def case(self):
        return self.saved.item

    @property
    def texts(self):
        return [piece.text for piece in self.case.evidence]

    def save(self, case):
        self.saved = self.desk.save(self.saved, case)

    @rule(rating=st.sampled_from(get_args(Rating)))
    def rate(self, rating):
        self.ratings[self.case.wording] = rating
        self.save(edits.with_review(self.case, rating=rating))

    @rule(wording=WORDINGS)
    def reword(self, wording):
        self.save(edits.with_fields(self.case, claim=wording))

    @rule(text=PASSAGES, place=PLACES)
    def add_or_edit_a_passage(self, text, place):
        if text not in self.texts:
            self.save(edits.with_passage(self.case, place % (len(self.texts) + 1), text=text))

    @has_passages
    @rule(place=PLACES)
    def remove_a_passage(self, place):
        self.save(edits.without_passage(self.case, place % len(self.texts)))

    @has_passages
    @rule(place=PLACES, bearing=st.sampled_from(get_args(ReviewedBearing)))
    def correct_a_bearing(self, place, bearing):
        place %= len(self.texts)
        self.bearings[self.case.wording, self.texts[place]] = bearing
        self.save(edits.with_bearing(self.case, place, bearing))

    @rule(chance=st.randoms(), drop=st.booleans())
    def reorder_the_file_by_hand(self, chance, drop):
        fields = json.loads(self.case.to_json())
        chance.shuffle(evidence := fields.get("evidence", []))
        self.save(type(self.case)(**fields | {"evidence": evidence[drop:]}))

    @is_thread
    @rule(place=PLACES, stance=st.sampled_from(get_args(Stance)))
    def correct_a_stance(self, place, stance):
        post = self.case.posts[1 + place % (self.case.size - 1)]
        self.stances[post.text] = stance
        self.save(edits.with_stance(self.case, post.id, stance))

    @is_thread
    @rule(replies=REPLIES)
    def bring_the_thread_again(self, replies):
        before, self.saved = self.saved, cases.open_case(self.desk, pasted(replies))
        assert self.saved.key == before.key
        known = {post.text for post in before.item.posts}
        assert sorted(post.text for post in self.case.posts) == sorted(known | {*replies})

    @precondition(lambda self: self.case.kind == "claim")
    @rule(text=PASSAGES)
    def bring_the_claim_again(self, text):
        again = Claim(claim=self.case.claim, evidence=[Evidence(text=text)])
        before, self.saved = self.saved, cases.open_case(self.desk, again)
        assert self.saved.key == before.key
        # The very file that the case began as does not bring back a passage that was removed.
        assert self.saved == before if digest_of(again) == self.began else text in self.texts

    @precondition(lambda self: self.ratings and self.case.wording not in self.ratings)
    @rule()
    def restore_a_rating(self):
        lapsed = next(own for own in self.case.review.lapsed if own.kind == "rating")
        self.ratings[self.case.wording] = self.ratings.pop(lapsed.claim)
        self.save(edits.restored(self.case, [lapsed]))

    @rule()
    def move_to_another_desk(self):
        exported = io.BytesIO("".join(cases.export_desk(self.desk)).encode())
        before, self.desk = self.case, Desk()
        assert cases.import_desk(self.desk, [exported]) == (1, [])
        self.saved, self.began = cases.open_case(self.desk, before), digest_of(before)
        assert self.case == before and len(self.desk.recent()) == 1

    @rule()
    def delete_and_restore(self):
        self.desk.delete(self.saved.key)
        assert list(cases.export_desk(self.desk)) == []
        self.desk.restore(self.saved.key)
        assert self.desk.load(self.saved.key) == self.saved

    @rule()
    def download_the_case_and_open_it(self):
        (downloaded,) = rumorcore.read(upload(self.case.to_json()))
        assert cases.open_case(self.desk, downloaded) == self.saved

    @precondition(lambda self: self.ratings)
    @rule()
    def export_the_rating(self):
        if (rating := self.ratings.get(self.case.wording)) is None:
            with pytest.raises(rumorcore.RumorcoreError, match="has none"):
                claim_review(self.case)
            return
        markup = json.loads(claim_review(self.case))
        assert markup["claimReviewed"] == self.case.wording
        assert markup["reviewRating"]["alternateName"].lower() == rating.replace("-", " ")

    @has_passages
    @rule()
    def export_the_tables(self):
        shown = self.predictor.predict(claim := self.case.to_claim())
        tables = rumorcore.tables([claim], [shown])
        (row,) = tables.threads.itertuples()
        assert row.label == ("cannot tell" if shown.abstains else shown.label)
        assert row.label == "cannot tell" or row.label in shown.headline.lower()
        assert row.most_probable == shown.label
        for passage in tables.passages.itertuples():
            corrected = self.bearings.get((claim.claim, passage.text))
            assert corrected or passage.basis != "review"  # one that agrees changes nothing
            assert corrected in (None, "reports" if passage.only_reports else passage.bearing)

    @invariant()
    def only_what_was_judged_has_a_judgement(self):
        review, wording = edits.review_of(self.case), self.case.wording
        assert review.rating == self.ratings.get(wording)
        assert review.bearings == {
            at: self.bearings[wording, text]
            for at, text in enumerate(self.texts)
            if (wording, text) in self.bearings
        }
        assert {self.case.post(at).text: own for at, own in review.stances.items()} == self.stances

    @invariant()
    def nothing_is_thrown_away(self):
        made = {(wording, None): rating for wording, rating in self.ratings.items()} | self.bearings
        assert {
            (own.claim, own.subject and own.subject.words): own.value
            for own in edits.review_of(self.case).lapsed
        } == {
            (wording, text): value
            for (wording, text), value in made.items()
            if wording != self.case.wording or text not in (None, *self.texts)
        }


def test_the_rules_hold(predictor):
    reader, steps = predictor.using("nli"), settings(max_examples=25, stateful_step_count=40)
    run_state_machine_as_test(lambda: WorkOnACase(reader), settings=steps)
