"""The reply tree, the user graph and GET's word graph."""

from collections import Counter
from collections.abc import Collection, Mapping
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rumorcore.schema import Cascade
from rumorcore.text.links import mentioned_handles
from rumorcore.viz.folding import DRAWN_AT_FIRST, Folded
from rumorcore.viz.layout import radial
from rumorcore.viz.palette import NEUTRAL
from rumorcore.viz.picture import Picture

if TYPE_CHECKING:
    from rumorcore.claims.attention import ExcerptAttention
    from rumorcore.threads.explanation import Weighting

STANCE_WORDS = {
    "deny": "possible denial",
    "query": "possible question",
    "support": "possible support",
    "comment": "comment",
}
_STANCE_SHAPES = {
    "deny": ("triangleDown", "▼"),
    "query": ("diamond", "◆"),
    "support": ("triangle", "▲"),
    "comment": ("dot", "●"),
}
_HOLLOW = {"background": "#00000000", "border": NEUTRAL}
_DIMMED = 0.15
_LABELLED_ACCOUNTS = 12


def _scale(weighting: "Weighting | None") -> str:
    return f"{weighting.view.title}: 0 to {weighting.ceiling:.2g}" if weighting else ""


def _weight_line(weighting: "Weighting | None", key: Any) -> str:
    if weighting is None or key not in weighting.values:
        return ""
    return f"{weighting.view.title}: {weighting.values[key]:.3g}\n"


def reply_tree(
    cascade: Cascade,
    folded: Folded,
    stances: Mapping[str, str],
    weighting: "Weighting | None" = None,
    *,
    matching: Collection[str] | None = None,
    posts_so_far: int | None = None,
) -> Picture:
    """Posts that are not `matching` fade. `posts_so_far` leaves out those that came later."""
    posts, names = cascade.posts, cascade.account_names()
    so_far = posts_so_far or len(posts)
    picture = Picture("Reply tree", _scale(weighting), [("★", "source")])
    picture.legend += [(_STANCE_SHAPES[s][1], words) for s, words in STANCE_WORDS.items()]
    for at, above in folded.drawn.items():
        if at >= so_far:
            break
        post = posts[at]
        strength = weighting.strength(post.id) if weighting else None
        options: dict[str, Any] = {"shape": _STANCE_SHAPES[stances.get(post.id, "comment")][0]}
        if at == 0:
            options = {"shape": "star", "size": 20}
        if post.missing:
            options |= {"color": _HOLLOW} | ({"shape": "square", "size": 7} if at else {})
        options["opacity"] = 1 if matching is None or post.id in matching else _DIMMED
        author = f"{names[post.user]}: " if post.user else ""
        text = "A post that is not in the file" if post.missing else f"{author}{post.text}"
        tooltip = _weight_line(weighting, post.id) + text
        picture.add_node(("post", post.id), folded.positions[at], tooltip, strength, **options)
        if at:
            on_edge = strength if weighting and weighting.view.on == "reply" else None
            skips = posts[above].id != post.parent
            picture.add_edge(("post", posts[above].id), ("post", post.id), on_edge, dashes=skips)
    if any(posts[at].missing for at in folded.drawn):
        picture.legend.append(("□", "absent post"))

    for above, hidden in folded.hidden.items():
        if count := sum(at < so_far for at in hidden):
            anchor, position = posts[above].id, folded.fold_positions[above]
            tooltip = f"{count:,} folded post(s)"
            picture.add_node(
                ("fold", anchor), position, tooltip, label=f"+{count:,}", shape="box", color=_HOLLOW
            )
            picture.add_edge(("post", anchor), ("fold", anchor), dashes=True)
    if folded.hidden:
        picture.legend.append(("+n", "folded posts"))
    return picture


def ties_of(cascade: Cascade) -> Counter[tuple[str, str, str]]:
    """How often each (account, other, kind) occurs. The kinds are reply, mention and follow."""
    authors = {post.id: post.user for post in cascade.posts}
    names = cascade.account_names()
    by_handle = {name.casefold().lstrip("@"): user for user, name in names.items()}
    ties = [(a, b, "follow") for a, b in cascade.follows]
    for post in cascade.posts:
        answered = authors.get(post.parent or "") or ""
        mentioned = {by_handle.get(handle, "") for handle in mentioned_handles(post.text)}
        ties.append((post.user or "", answered, "reply"))
        ties += [(post.user or "", other, "mention") for other in sorted(mentioned - {answered})]
    return Counter(tie for tie in ties if tie[0] != tie[1] and tie[0] in names and tie[1] in names)


def user_graph(
    cascade: Cascade,
    on_accounts: "Weighting | None" = None,
    on_ties: "Weighting | None" = None,
    pinned: Collection[str] = (),
) -> Picture:
    """The most active and most weighted accounts, each placed by whom it first answered."""
    names, ties = cascade.account_names(), ties_of(cascade)
    written = Counter(post.user for post in cascade.posts if post.user)

    def standing(user: str) -> float:
        return written[user] + (3 * on_accounts.strength(user) if on_accounts else 0)

    ranked = sorted(names, key=standing, reverse=True)
    kept = {*ranked[:DRAWN_AT_FIRST], *pinned, *list(names)[:1]}
    labelled = {*ranked[:_LABELLED_ACCOUNTS], *pinned, cascade.source.user}
    node = {user: at for at, user in enumerate(user for user in names if user in kept)}
    parents = [0] * len(node)
    for user, other, kind in reversed(ties):
        if kind == "reply" and node.get(other, len(node)) < node.get(user, 0):
            parents[node[user]] = node[other]

    legend = [("★", "source's author"), ("→", "replies or mentions"), ("⇢", "follows")]
    if len(node) < len(names):
        legend.append(("", f"{len(node):,} of {len(names):,} accounts drawn"))
    picture = Picture("User graph", _scale(on_accounts), legend)
    for user, position in zip(node, radial(parents) if node else (), strict=True):
        picture.add_node(
            ("account", user),
            position,
            f"{_weight_line(on_accounts, user)}{names[user]}: {written[user]:,} post(s)",
            on_accounts.strength(user) if on_accounts else None,
            label=names[user][:20] if user in labelled else " ",
            font={"size": 11},
            shape="star" if user == cascade.source.user else "dot",
        )
    for user, other, kind in ties:
        if user in node and other in node:
            picture.add_edge(
                ("account", user),
                ("account", other),
                on_ties.strength((user, other)) if on_ties else None,
                arrows={"to": {"enabled": True, "scaleFactor": 0.4}},
                dashes=kind == "follow",
                title=f"{_weight_line(on_ties, (user, other))}{kind}",
            )
    return picture


def word_graph(excerpt: "ExcerptAttention") -> Picture:
    """One node a distinct word, joined to those within two words of it."""
    import networkx

    words = {word.form: word for word in excerpt.words}
    forms = [word.form for word in excerpt.words]
    graph = networkx.Graph([*pairwise(forms), *zip(forms, forms[2:], strict=False)])
    graph.add_nodes_from(forms)
    graph.remove_edges_from(list(networkx.selfloop_edges(graph)))
    places = networkx.kamada_kawai_layout(graph, scale=48 * len(words) ** 0.5)
    scale = f"Word attention: 0 to {excerpt.ceiling:.2g}"
    picture = Picture("Word graph", scale, [("●", "kept"), ("○", "discarded as redundant")])
    for form, word in words.items():
        position = (round(1.5 * places[form][0]), round(places[form][1]))
        strength = min(word.weight / excerpt.ceiling, 1.0)
        tooltip = f"{form}: {word.weight:.1%}" if word.kept else f"{form}: discarded"
        options = {} if word.kept else {"color": _HOLLOW, "size": 5}
        picture.add_node(("word", form), position, tooltip, strength, label=form, **options)
    for first, second in graph.edges:
        picture.add_edge(("word", first), ("word", second), color=f"{NEUTRAL}44")
    return picture
