"""GET's graph of the words in a passage."""

from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rumorcore.exports.viz.picture import HOLLOW, LegendEntry, Picture

if TYPE_CHECKING:
    from rumorcore.verify.claims.attention import ExcerptAttention


def word_graph(excerpt: "ExcerptAttention") -> Picture:
    """One node a distinct word, joined to those within two words of it."""
    import networkx

    words = {word.form: word for word in excerpt.words}
    forms = [word.form for word in excerpt.words]
    graph = networkx.Graph([*pairwise(forms), *zip(forms, forms[2:], strict=False)])
    graph.add_nodes_from(forms)
    graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
    places = networkx.kamada_kawai_layout(graph, scale=48 * len(words) ** 0.5)
    scale = f"Word attention, 0 to {excerpt.ceiling:.2g}"
    picture = Picture(
        "Word graph", scale, [LegendEntry("●", "kept"), LegendEntry("○", "discarded as redundant")]
    )
    for form, word in words.items():
        position = (round(1.5 * places[form][0]), round(places[form][1]))
        strength = min(word.weight / excerpt.ceiling, 1.0)
        tooltip = f"{form}: {word.weight:.1%}" if word.kept else f"{form}: discarded"
        options: dict[str, Any] = {} if word.kept else {"color": HOLLOW, "size": 5}
        picture.add_node(("word", form), position, tooltip, strength, label=form, **options)
    for first, second in graph.edges:
        picture.add_edge(("word", first), ("word", second))
    return picture
