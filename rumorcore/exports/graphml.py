"""The reply tree and the user graph as GraphML, for Gephi."""

import io
import re
from collections import Counter, defaultdict
from typing import Any, Literal

import networkx

from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.schema import Cascade, Prediction
from rumorcore.schema.errors import InputError
from rumorcore.viz.networks import ties_of

Graph = Literal["posts", "users"]
GRAPHS: tuple[Graph, ...] = ("posts", "users")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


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
    file = io.BytesIO()
    networkx.write_graphml_xml(
        _posts(cascade, stances) if graph == "posts" else _users(cascade), file
    )
    return file.getvalue().decode()


def _clean(value: Any) -> Any:
    return _NOT_XML.sub("\ufffd", value) if isinstance(value, str) else value


def _attributes(**values: Any) -> dict[str, Any]:
    return {name: _clean(value) for name, value in values.items() if value is not None}


def _posts(cascade: Cascade, stances: dict[str, str]) -> networkx.DiGraph:
    graph, names = networkx.DiGraph(), cascade.account_names()
    for post, depth in zip(cascade.posts, cascade.depths(), strict=True):
        attributes = _attributes(
            label=post.text[:40],
            text=post.full_text,
            account=names.get(post.user or ""),
            time=post.time and post.time.isoformat(),
            url=post.url,
            stance=stances.get(post.id),
            depth=depth,
            missing=post.missing,
        )
        graph.add_node(_clean(post.id), **attributes)
        if post.parent:
            graph.add_edge(_clean(post.id), _clean(post.parent))
    return graph


def _users(cascade: Cascade) -> networkx.DiGraph:
    graph, profiles = networkx.DiGraph(), {user.id: user for user in cascade.users}
    written = Counter(post.user for post in cascade.posts)
    counts = {"followers", "following", "verified"}
    for user, name in cascade.account_names().items():
        profile = profiles[user].model_dump(include=counts) if user in profiles else {}
        graph.add_node(_clean(user), **_attributes(label=name, posts_here=written[user], **profile))
    pairs: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (user, other, kind), count in ties_of(cascade).items():
        pairs[_clean(user), _clean(other)][kind] = count
    for pair, kinds in pairs.items():
        graph.add_edge(*pair, weight=sum(kinds.values()), **kinds)
    return graph
