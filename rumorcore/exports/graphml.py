"""The reply tree and the user graph as GraphML, for Gephi."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import Any, get_args

import networkx

from rumorcore.core import Cascade
from rumorcore.core.review import Stance
from rumorcore.core.text.xml import graphml_text, xml_attributes, xml_safe
from rumorcore.exports.viz.networks.accounts import stances_taken


def reply_graph(cascade: Cascade, stances: Mapping[str, str]) -> str:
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
    return graphml_text(graph)


def account_graph(cascade: Cascade, stances: Mapping[str, str], ties: Mapping[Any, int]) -> str:
    """`ties` counts each (account, other, kind). A replier has the stance that the app draws."""
    graph, profiles = networkx.DiGraph(), {user.id: user for user in cascade.users}
    written = Counter(post.user for post in cascade.posts)
    replies = Counter((post.user, stances[post.id]) for post in cascade.posts if post.id in stances)
    taken = stances_taken(cascade, stances)
    counts = {"followers", "following", "verified"}
    for user, name in cascade.account_names().items():
        profile = profiles[user].model_dump(include=counts) if user in profiles else {}
        if any((user, stance) in replies for stance in get_args(Stance)):
            profile["stance"] = taken[user]
            profile |= {stance: replies[user, stance] for stance in get_args(Stance)}
        graph.add_node(
            xml_safe(user), **xml_attributes(label=name, posts_here=written[user], **profile)
        )
    pairs: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    for (user, other, kind), count in ties.items():
        pairs[xml_safe(user), xml_safe(other)][kind] = count
    for pair, kinds in pairs.items():
        graph.add_edge(*pair, weight=sum(kinds.values()), **kinds)
    return graphml_text(graph)
