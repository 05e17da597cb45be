import numpy as np

from train.thread_verdicts import holds_so_far


def test_a_large_corpus_cannot_vouch_for_a_label_that_fails_in_another():
    corpora = np.array(["large"] * 300 + ["small"] * 40)
    holds = holds_so_far(corpora == "large", corpora)
    assert holds[:329].all() and not holds[329:].any()  # from the small one's thirtieth verdict


def test_small_corpora_still_count_together():
    corpora = np.array(["a", "b", "c"] * 20)
    assert not holds_so_far(corpora == "a", corpora)[1:].any()
