from rumorcore.viz.charts import probability_chart
from rumorcore.viz.folding import OPENED_AT_ONCE, REPLIES_AT_FIRST, fold
from rumorcore.viz.layout import tree_layout
from rumorcore.viz.networks import reply_tree, user_graph
from tests.support.cases import tree


def test_folding_counts_every_post_and_keeps_denials_in_sight():
    cascade = tree([0] * 999)
    folded = fold(cascade, {"900": "deny"}, pinned=["800"])
    assert {800, 900} <= folded.drawn.keys() and len(folded.drawn) == REPLIES_AT_FIRST + 2
    assert len(folded.drawn) + len(folded.hidden[0]) == 1_000
    assert reply_tree(cascade, folded, {}).network.nodes[-1]["caption"] == "+938"
    assert len(fold(cascade, {}, opened=["0"]).drawn) == 1 + REPLIES_AT_FIRST + OPENED_AT_ONCE


def test_no_two_nodes_share_a_place():
    for parents in ([-1, *[0] * 300], [-1, *range(300)], [-1, *(at // 3 for at in range(300))]):
        assert len(set(tree_layout(parents))) == 301


def test_models_change_the_halos_and_never_the_positions(predictor, bridge):
    folded = fold(bridge, {})
    first, second = (
        reply_tree(bridge, folded, {}, predictor.explain(bridge, model)[view]).network.nodes
        for model, view in (("psin", "posts"), ("rvnn-bu", "update-gate"))
    )
    assert [(node["x"], node["y"]) for node in first] == [(node["x"], node["y"]) for node in second]
    assert [node["halo"] for node in first] != [node["halo"] for node in second]


def test_the_user_graph_tells_follows_from_replies():
    edges = user_graph(tree([0], follows=[("demo_0", "demo_1")])).network.edges
    assert {(edge["from"], edge["to"], bool(edge["dashes"])) for edge in edges} == {
        (0, 1, True),
        (1, 0, False),
    }


def test_a_label_has_one_colour_everywhere():
    def colour_of_false(probabilities):
        scale = probability_chart(probabilities).to_dict()["encoding"]["color"]["scale"]
        return scale["range"][scale["domain"].index("false")]

    assert colour_of_false({"false": 1}) == colour_of_false({"non-rumor": 0.5, "false": 0.5})
