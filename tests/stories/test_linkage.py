import numpy as np
import pytest
from scipy import sparse
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from rumorcore.stories.linkage import Vectors, link
from train.stories import b_cubed


def planted(items, groups, noise, seed=0):
    chance = np.random.default_rng(seed)
    truth = chance.integers(groups, size=items)
    dense = chance.normal(size=(groups, 48))[truth] + noise * chance.normal(size=(items, 48))
    dense /= np.linalg.norm(dense, axis=1, keepdims=True)
    words = sparse.random_array((items, 30), density=0.05, format="csr", rng=seed) * 0.3
    return Vectors(dense, words, chance.uniform(-0.02, 0.02, items)), truth


@pytest.mark.parametrize("seed", range(3))
def test_one_block_gives_exactly_average_linkage(seed):
    vectors, _ = planted(200, 15, 1.1, seed)
    distances = squareform(3 - vectors.similarities(np.arange(200)), checks=False)
    theirs, ours = linkage(distances, "average"), link(vectors, 0.1)
    for threshold in (0.1, 0.3, 0.45, 0.6):
        expected = fcluster(theirs, 3 - threshold, "distance")
        assert adjusted_rand_score(expected, ours.cut(threshold)) == 1


def test_blocks_find_the_same_groups_with_no_matrix_of_all_pairs(monkeypatch):
    vectors, truth = planted(1_500, 120, 0.6)
    sizes, similarities = [], Vectors.similarities

    def noting(self, rows):
        sizes.append(len(rows))
        return similarities(self, rows)

    monkeypatch.setattr(Vectors, "similarities", noting)
    found = link(vectors, 0.2, block=100)
    assert max(sizes) <= 100
    assert adjusted_rand_score(truth, found.cut(0.5)) > 0.97
    finer, coarser = found.cut(0.7), found.cut(0.3)
    assert len(set(zip(finer, coarser, strict=True))) == len(set(finer)) > len(set(coarser))


@pytest.mark.parametrize("items", [1, 2, 250])
def test_identical_items_become_one_group(items):
    vectors = Vectors(np.full((items, 4), 0.5), sparse.csr_array((items, 1)), np.zeros(items))
    assert set(link(vectors, 0.2, block=100).cut(0.8)) == {0}


def test_b_cubed_on_a_case_worked_by_hand():
    precision, recall = b_cubed("aaab", [1, 1, 2, 2])
    assert precision.tolist() == [1, 1, 0.5, 0.5]
    assert recall.tolist() == pytest.approx([2 / 3, 2 / 3, 1 / 3, 1])
