import torch

from rumorcore.models.get.word_graphs import WordGraph, WordGraphs
from rumorcore.models.threads import edges


def pairs(index):
    return set(map(tuple, index.T.tolist()))


def test_ancestors_reach_only_so_many_levels():
    found = edges.ancestor_pairs(torch.tensor([-1, 0, 1, 2]), levels=2)
    assert pairs(found) == {(1, 0), (2, 1), (3, 2), (2, 0), (3, 1)}


def test_a_relation_is_how_the_receiver_stands_to_the_sender():
    index, relation = edges.relation_edges(torch.tensor([[0, 1, 2], [1, 0, 0]]), accounts=3)
    found = dict(zip(map(tuple, index.T.tolist()), relation.tolist(), strict=True))
    friends = dict.fromkeys([(0, 1), (1, 0), (0, 0), (1, 1), (2, 2)], edges.FRIEND)
    assert found == friends | {(0, 2): edges.FOLLOWS, (2, 0): edges.FOLLOWED}


def test_an_account_is_linked_once_to_its_posts_and_their_ancestors():
    ancestors = edges.ancestor_pairs(torch.tensor([-1, 0, 1]), levels=5)
    found = edges.authorship_pairs(torch.tensor([-1, 0, 0]), ancestors)
    assert found.T.tolist() == [[0, 0], [0, 1], [0, 2]]


def test_words_at_most_two_apart_are_linked_and_normalised():
    graphs = WordGraphs.of([WordGraph.of(list("abcdb"), {})])
    linked = torch.tensor([[1, 1, 1, 0], [1, 1, 1, 1], [1, 1, 1, 1], [0, 1, 1, 1.0]])
    scale = linked.sum(1) ** -0.5
    torch.testing.assert_close(graphs.adjacency @ torch.eye(4), scale[:, None] * linked * scale)
