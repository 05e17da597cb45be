import random
from collections import Counter

import pytest

from rumorcore.core import Post
from rumorcore.core.errors import InputError
from rumorcore.core.identity import digest
from rumorcore.desk import Collection
from rumorcore.desk.merge import merged
from rumorcore.exports.files import as_csv
from rumorcore.ingest import Options
from rumorcore.service import audit
from rumorcore.stories.audit import (
    STANCES,
    Reply,
    audit_of,
    krippendorff_alpha,
    replies_in,
    sample_of,
)
from rumorcore.stories.threads import threads_of
from tests.support.cases import tree

POST = Post(id="1", text="ok")


def population(cells, seed=0):
    """Replies and their true stances, from counts of (read, true)."""
    pairs = list(Counter(cells).elements())
    replies = [Reply(digest(seed, at), None, POST, read) for at, (read, _) in enumerate(pairs)]
    return replies, {reply.key: true for reply, (_, true) in zip(replies, pairs, strict=True)}


CELLS = {("deny", "deny"): 60, ("deny", "comment"): 40, ("comment", "deny"): 140}
CELLS |= {("comment", "comment"): 1_560, ("query", "query"): 180, ("query", "comment"): 20}


def test_a_sample_is_stratified_blind_and_the_same_for_everyone():
    replies, _ = population(CELLS)
    sample = sample_of(replies, 100)
    parts = {"comment": 54.7, "deny": 26.5, "query": 18.8}  # as √1700 to 2√100 to √200
    assert dict(Counter(reply.read for reply in sample)) == pytest.approx(parts, abs=1)
    assert len({reply.read for reply in sample[:20]}) == 3
    assert sample_of(random.Random(0).sample(replies, len(replies)), 100) == sample
    assert {own.key for own in sample} < {own.key for own in sample_of(replies, 200)}
    assert len(sample_of(replies[:7], 100)) == 7


def test_labelling_everything_gives_the_exact_figures():
    replies, truth = population(CELLS)
    found = audit_of(replies, replies, {"a": truth})
    assert found.precision["deny"] == (0.6, 0.6, 0.6) and found.recall["deny"] == (0.3, 0.3, 0.3)
    assert (found.read_as_denials, found.denials) == (0.05, (0.1, 0.1, 0.1))
    assert found.precision["support"] is None and found.recall["support"] is None


def test_estimates_are_unbiased_and_their_intervals_hold_the_truth():
    audits = []
    for seed in range(100):
        replies, truth = population(CELLS, seed)
        audits.append(audit_of(replies, sample_of(replies, 200), {"a": truth}))
    assert sum(own.denials.value for own in audits) / 100 == pytest.approx(0.1, abs=0.006)
    for true, estimates in {
        0.1: [own.denials for own in audits],
        0.6: [own.precision["deny"] for own in audits],
        0.3: [own.recall["deny"] for own in audits],
    }.items():
        assert sum(own.low <= true <= own.high for own in estimates) >= 90
        assert max(own.high - own.low for own in estimates) < 1.7 * true + 0.1


def test_coders_who_disagree_share_a_vote_and_an_unlabelled_stratum_gives_no_figure():
    replies, _ = population({("deny", "deny"): 1, ("comment", "comment"): 1})
    first, second = (reply.key for reply in replies)
    assert audit_of(replies, replies, {"a": {first: "deny"}}) is None
    labels = {"a": {first: "deny", second: "comment"}, "b": {first: "query"}}
    assert audit_of(replies, replies, labels).denials.value == 0.25


def test_alpha_is_that_of_krippendorffs_worked_example():
    coders = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    units = [[own for own in unit if own != "."] for unit in zip(*coders, strict=True)]
    assert krippendorff_alpha(units) == pytest.approx(0.743, abs=5e-4)
    assert krippendorff_alpha([["deny"], ["query", "query"]]) is None


def test_two_coders_work_at_once_and_a_name_is_known_however_it_is_typed():
    base = Collection()
    ann, bo = (audit.with_labels(base, name, {"k": "deny"}) for name in ("Demo Ann", "Demo Bo"))
    both = merged(base, ann, bo)
    assert set(audit.labels_of(both)) == {"Demo Ann", "Demo Bo"}
    assert audit.coder_named(both, " demo  ann") == "Demo Ann"
    with pytest.raises(InputError):
        audit.with_labels(base, "Demo Ann", {"k": "maybe"})


def test_labels_stay_with_their_replies_and_training_reads_them(predictor, tmp_path):
    from rumorcore.training.stance_labels import _read_table

    def replies_of(*cases):
        threads = threads_of(cases)
        read = zip((own.name for own in threads), predictor.read_replies(cases), strict=True)
        return replies_in(threads, dict(read))

    case, other = tree([0, 0, 0], id="1"), tree([0, 0], ["The zoo is shut", "no", "ok"], id="1")
    keys = [reply.key for reply in replies_of(case)]
    labels = {"a": dict(zip(keys, STANCES, strict=False)), "b": {keys[0]: "deny"}}
    file = tmp_path / "stances.csv"
    file.write_bytes(as_csv(audit.label_table(replies_of(other, case), labels)))
    assert _read_table(file, Options()) == {(case.key, "2"): "deny", (case.key, "3"): "query"}

    corrected = case.replace(review={"stances": {"1": "deny"}})
    assert [own.read for own in replies_of(corrected)] == [own.read for own in replies_of(case)]
