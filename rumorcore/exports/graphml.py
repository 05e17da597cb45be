"""The reply tree and the user graph as GraphML, for Gephi."""

from collections import Counter, defaultdict
from typing import Literal

import networkx

from rumorcore.core import Cascade, Prediction
from rumorcore.core.errors import InputError
from rumorcore.core.text.xml import graphml_text, xml_attributes, xml_safe
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.viz.networks import ties_of

Graph = Literal["posts", "users"]
GRAPHS: tuple[Graph, ...] = ("posts", "users")


def graphml(
    cascade: Cascade,
    prediction: Prediction | None = None,
    *,
    graph: Graph = "posts",
    pseudonyms: bool = False,
) -> str:
    """A thread's graph, as the text of a GraphML file.

    Edges run from a reply to its parent, or from an account to one it answers or follows.

    Args:
        cascade: The thread.
        prediction: If given, each reply carries its stance.
        graph: "posts" or "users".
        pseudonyms: Whether accounts are replaced, in mentions and links too.
    """
    if graph not in GRAPHS:
        raise InputError(f"There is no graph '{graph}'. Choose posts or users.")
    mask = Pseudonyms(cascade if pseudonyms else None)
    stances = (mask.prediction(prediction).stances if prediction else None) or {}
    cascade = mask.case(cascade)
    return graphml_text(_posts(cascade, stances) if graph == "posts" else _users(cascade))


def _posts(cascade: Cascade, stances: dict[str, str]) -> networkx.DiGraph:
    graph, names = networkx.DiGraph(), cascade.account_names()
    for post, depth in zip(cascade.posts, cascade.depths(), strict=True):
        attributes = xml_attributes(
            label=post.text[:40],
            text=post.full_text,
            account=names.get(post.user or ""),
            time=post.time and post.time.isoformat(),
            url=post.url,
            stance=stances.get(post.id),
            depth=depth,
            missing=post.missing,
        )
        graph.add_node(xml_safe(post.id), **attributes)
        if post.parent:
            graph.add_edge(xml_safe(post.id), xml_safe(post.parent))
    return graph


def _users(cascade: Cascade) -> networkx.DiGraph:
    graph, profiles = networkx.DiGraph(), {user.id: user for user in cascade.users}
    written = Counter(post.user for post in cascade.posts)
    counts = {"followers", "following", "verified"}
    for user, name in cascade.account_names().items():
        profile = profiles[user].model_dump(include=counts) if user in profiles else {}
        graph.add_node(
            xml_safe(user), **xml_attributes(label=name, posts_here=written[user], **profile)
        )
    pairs: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (user, other, kind), count in ties_of(cascade).items():
        pairs[xml_safe(user), xml_safe(other)][kind] = count
    for pair, kinds in pairs.items():
        graph.add_edge(*pair, weight=sum(kinds.values()), **kinds)
    return graph
