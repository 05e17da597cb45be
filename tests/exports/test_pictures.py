import math
import pkgutil
import subprocess
import sys
from itertools import pairwise

from rumorcore.core import Cascade
from rumorcore.exports import viz
from rumorcore.exports.viz.charts import probability_chart
from rumorcore.exports.viz.folding import OPENED_AT_ONCE, REPLIES_AT_FIRST, fold
from rumorcore.exports.viz.layout import tree_layout
from rumorcore.exports.viz.networks import reply_tree, user_graph
from rumorcore.exports.viz.palette import weight_colour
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


def test_a_chain_reads_in_rows_with_even_steps():
    places = tree_layout([-1, *range(57)])
    steps = [math.dist(*pair) for pair in pairwise(places)]
    assert max(steps) < 1.2 * min(steps)
    assert [y for _, y in places] == sorted(y for _, y in places)


def test_edges_and_their_weights_show_on_white_and_on_near_black():
    def brightness(colour):
        parts = [((part / 255 + 0.055) / 1.055) ** 2.4 for part in bytes.fromhex(colour[1:])]
        return 0.2126 * parts[0] + 0.7152 * parts[1] + 0.0722 * parts[2] + 0.05

    for strength in (0, 0.25, 0.5, 0.75, 1):
        edge = brightness(weight_colour(strength))
        assert brightness("#ffffff") / edge >= 3 and edge / brightness("#0e1117") >= 3


def test_an_account_shows_its_denial_and_stays_tied_to_an_absent_source():
    thread = tree([0, 0, 0, 0, 0, 0]).without(["0"])
    graph = user_graph(thread, stances={"1": "comment", "6": "deny"})
    shapes = {node["caption"]: node["shape"] for node in graph.network.nodes}
    assert shapes["demo_1"] == "triangleDown" and shapes["demo_2"] == "dot"
    assert {edge["from"] for edge in graph.network.edges} == {1, 2, 3, 4, 5}


def test_a_large_user_graph_says_how_many_accounts_it_draws():
    posts = [{"id": at, "parent": 0 if at else None, "text": "", "user": at} for at in range(300)]
    graph = user_graph(Cascade(posts=posts), pinned=["299"])
    assert ("account", "299") in graph
    assert f"{len(graph.targets)} of 300 named accounts drawn" in [
        entry.words for entry in graph.legend
    ]


def test_drawing_imports_no_model():
    modules = [
        module.name for module in pkgutil.walk_packages(viz.__path__, "rumorcore.exports.viz.")
    ]
    script = f"import sys, {', '.join(modules)}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_account_labels_drop_a_shared_server_unless_two_would_read_alike():
    handles = ["ann.sky.example", "bo.sky.example", "cy.sky.example", "cy", "di.own.example"]
    thread = tree([0] * 4)
    posts = [p.model_copy(update={"user": h}) for p, h in zip(thread.posts, handles, strict=True)]
    nodes = user_graph(thread.replace(posts=posts)).network.nodes
    assert [node["caption"] for node in nodes] == ["ann", "bo", *handles[2:]]
    assert nodes[0]["title"] == "ann.sky.example: 1 post"
