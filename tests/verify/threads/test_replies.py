"""Reading replies, and counting a dispute."""

import numpy as np
import pytest

from rumorcore import AddReply
from rumorcore.backends.pair_model import _LoadedPairModel
from rumorcore.core import Cascade
from rumorcore.models.checkpoints.config import DisputeRule
from rumorcore.models.checkpoints.locate import default_ensembles
from rumorcore.models.stance import STANCES
from rumorcore.verify.threads.replies import dispute_of, replies_of
from tests.support.cases import tree

SOURCE = "Video shows the ferry sinking off the harbour this morning"


def stances_of(predictor, replies, source=SOURCE):
    thread = tree([0] * len(replies), [source, *replies])
    return dict(zip(replies, predictor.predict(thread).stances.values(), strict=True))


def thread_with(stances, users, source=SOURCE):
    """A thread, and probabilities that give its replies these stances."""
    replies = [{"id": at, "parent": 0, "text": "x", "user": u} for at, u in enumerate(users, 1)]
    probabilities = np.eye(len(STANCES))[[3, *map(STANCES.index, stances)]]
    return Cascade(posts=[{"id": 0, "text": source}, *replies]), probabilities


def test_a_stance_is_towards_the_claim_and_not_a_matter_of_keywords(predictor):
    replies = {
        "That clip is from 2019": "deny",
        "This is AI. Look at the lettering on the hull": "deny",
        "It's not fake, I saw it": "support",
        "Is this a hoax?": "query",
        "You are such an idiot": "comment",
    }
    assert stances_of(predictor, replies) == replies


def test_the_same_words_take_their_side_from_the_conversation(predictor):
    replies = [
        (0, "That clip is from 2019, this is fake", "deny"),
        (1, "Exactly", "deny"),
        (1, "No, it's real, I saw it go down", "support"),
        (0, "It's true, I watched it from the pier", "support"),
        (4, "Exactly", "support"),
        (0, "The cafe on that ferry does the best coffee in town", "comment"),
        (6, "No, that's wrong", "comment"),
    ]
    parents, texts, stances = zip(*replies, strict=True)
    assert tuple(predictor.predict(tree(parents, [SOURCE, *texts])).stances.values()) == stances


def test_a_side_quarrel_is_no_dispute(predictor):
    quarrel = [
        "The night ferry is the best way to cross anyway",
        "No, that's wrong, the tunnel is much quicker",
        "Not true. You queue an hour for the tunnel",
        "That's a lie, I do it every week",
        "Rubbish",
    ]
    assert not predictor.predict(tree(range(5), [SOURCE, *quarrel])).dispute.disputed


def test_other_languages_are_read(predictor):
    replies = {
        "Es FALSO, ese vídeo es de otro país y de hace años": "deny",
        "¿Alguien tiene una fuente?": "query",
        "Es verdad, lo he visto desde el muelle": "support",
    }
    source = "Un vídeo muestra cómo se hunde el ferri frente al puerto esta mañana"
    assert stances_of(predictor, replies, source) == replies


@pytest.mark.parametrize("mark", [">", "&gt;"])
def test_quoted_lines_are_not_the_repliers(predictor, mark):
    plain, quoting = (
        predictor.predict(tree([0], [SOURCE, f"{quote}Stay safe, everyone"]))
        for quote in ("", f"{mark} This is fake news, it never happened\n\n")
    )
    assert quoting.stances == plain.stances == {"1": "comment"}
    assert quoting.stance_probabilities == plain.stance_probabilities


def test_a_what_if_reads_only_the_new_reply(predictor, bridge, monkeypatch):
    predictor.predict(bridge)
    read, rows = [], _LoadedPairModel.rows
    monkeypatch.setattr(_LoadedPairModel, "rows", lambda *a: read.extend(a[1]) or rows(*a))
    text = "Fake, that photo is years old and of another bridge"
    result = predictor.what_if(bridge, AddReply(bridge.source.id, text))
    assert [" ".join(pair.parts) for pair in read] == [text]
    assert result.after.dispute.deniers == result.before.dispute.deniers + 1


@pytest.mark.parametrize("in_english", [True, False])
def test_close_reading_is_bounded_and_starts_with_the_likeliest_denials(predictor, in_english):
    deny = np.linspace(0.3, 0.9, 1_001)
    probabilities = np.column_stack([0 * deny, deny, 0 * deny, 1 - deny])
    network = predictor.member("stance").network
    chosen = network.worth_reading(probabilities, ["word " * 8] * 1_001, in_english)
    assert chosen.tolist() == list(range(1_000, 775, -1))


def test_stances_come_in_steps_and_end_as_the_predictions(predictor, bridge):
    first, *_, last = predictor.replies_as_read(bridge)
    assert first.stances.keys() == last.stances.keys()
    assert first.stance_probabilities != last.stance_probabilities
    assert last == predictor.read_replies([bridge])[0]


def test_in_an_unmeasured_language_only_reviewed_denials_make_a_dispute():
    thread, probabilities = thread_with(["deny"] * 3, "abc", "Το πλοίο βυθίστηκε σήμερα το πρωί")
    dispute = replies_of(thread, probabilities, DisputeRule()).dispute
    assert not (dispute.measured or dispute.disputed)
    assert dispute.headline == "3 accounts may deny it"
    marked = thread.replace(review={"stances": {"1": "deny", "2": "deny"}})
    assert replies_of(marked, probabilities, DisputeRule()).dispute.disputed


def test_a_storys_dispute_counts_an_account_once_over_its_threads():
    pairs = [thread_with(["deny", "comment"], users) for users in ("ab", "ac", [None, None])]
    dispute = dispute_of((thread, replies_of(thread, own, DisputeRule())) for thread, own in pairs)
    assert (dispute.deniers, dispute.repliers) == (2, 5)


@pytest.mark.parametrize(
    ("users", "deniers", "disputed"),
    [("abcdefghijkl", 3, True), ([None] * 12, 3, True), ("aaadefghijkl", 1, False)],
)
def test_three_accounts_among_twelve_replies_are_a_dispute(users, deniers, disputed):
    thread, probabilities = thread_with(["deny"] * 3 + ["comment"] * 9, users)
    dispute = replies_of(thread, probabilities, default_ensembles().dispute).dispute
    assert (dispute.deniers, dispute.disputed) == (deniers, disputed)


def test_a_dispute_quotes_the_record_of_its_own_side_unless_it_was_corrected():
    rule = DisputeRule(
        fewest_deniers=2,
        least_share=0.5,
        disputed={"false": 6, "true": 1, "unverified": 3},
        undisputed={"false": 2, "true": 8, "unverified": 10},
    )
    thread, probabilities = thread_with(["deny", "deny", "comment"], "abc")
    record = replies_of(thread, probabilities, rule).dispute.record
    assert "10 disputed" in record and "60% were false and 10% true" in record
    record = replies_of(*thread_with(["deny", "query", "comment"], "abc"), rule).dispute.record
    assert "20 undisputed" in record and "10% were false and 40% true" in record
    corrected = thread.replace(review={"stances": {"1": "comment"}})
    dispute = replies_of(corrected, probabilities, rule).dispute
    assert not dispute.disputed and "%" not in dispute.record


def test_a_thread_without_authors_warns_only_where_accounts_are_read(predictor):
    thread, _ = thread_with(["comment"], [None])
    for model, warns in (("psin", True), ("ebgcn", False)):
        codes = [notice.code for notice in predictor.using(model).predict(thread).warnings]
        assert ("no-authors" in codes) == warns
