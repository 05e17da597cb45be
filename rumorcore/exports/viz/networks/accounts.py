"""The user graph: who answers, mentions and follows whom."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, Any

from rumorcore.core import Cascade
from rumorcore.core.text.links import mentioned_handles
from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.layout import graph_layout
from rumorcore.exports.viz.networks import marks
from rumorcore.exports.viz.picture import HOLLOW, LegendEntry, Picture, Target

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

ACCOUNTS_DRAWN = 80
_NAME_CHARACTERS = 24
_LABELS = 30
_SERVER = re.compile(r"(?P<name>@?[^\s@]+?)[.@](?P<server>[\w-]+\.[a-z]+)")
_CURVED = {"enabled": True, "type": "curvedCW", "roundness": 0.12}
_UNKNOWN = ""
"""Stands for the author of a source post that is absent, or names none."""

Ties = dict[tuple[str, str], Counter[str]]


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
    stances: Mapping[str, str] | None = None,
) -> Picture:
    """The most active and most weighted accounts, each placed by whom it first answered."""
    names, hub = cascade.account_names(), _hub(cascade)
    written = Counter(post.user for post in cascade.posts if post.user)
    taken = stances_taken(cascade, stances or {})
    ties, answered = _pairs(cascade, hub), _first_answered(cascade, hub)
    ranks = marks.label_ranks(on_accounts, taken)

    def standing(user: str) -> float:
        return ranks[user] + math.log(written[user])

    kept = {hub}
    for user in [*sorted(names, key=standing, reverse=True), *pinned]:
        if len(kept) < ACCOUNTS_DRAWN or user in pinned:
            while user in answered and user not in kept:  # with those that tie it to the source
                kept.add(user)
                user = answered[user]
    drawn = [hub, *(user for user in answered if user in kept)]
    place = {user: at for at, user in enumerate(drawn)}
    positions = graph_layout(
        [-1, *(place[answered[user]] for user in drawn[1:])],
        [(place[user], place[other]) for user, other in ties if user in kept and other in kept],
    )

    labels = _short_names(names)
    legend = marks.stance_legend(taken.values())
    if cascade.source.user:
        legend.insert(0, LegendEntry("★", "source's author"))
    picture = Picture("User graph", marks.scale_words(on_accounts), legend, most_labels=_LABELS)
    for user, position in zip(drawn, positions, strict=True):
        if user == _UNKNOWN:
            options: dict[str, Any] = marks.SOURCE | {
                "color": HOLLOW,
                "label": "Unknown author",
                "rank": marks.ALWAYS_LABELLED,
            }
            picture.add_node(_target(cascade, user), position, "The source's author", **options)
            continue
        strength = on_accounts.strength(user) if on_accounts else None
        options = marks.stance_mark(taken[user], strength, len(drawn))
        options["rank"] = ranks[user] + math.log(written[user]) / 4
        if user == cascade.source.user:
            options |= marks.SOURCE | {"rank": marks.ALWAYS_LABELLED}
        tooltip = f"{names[user]}: {counted(written[user], 'post')}"
        picture.add_node(
            ("account", user),
            position,
            marks.weight_line(on_accounts, user) + tooltip,
            strength,
            label=labels[user],
            **options,
        )
    _add_ties(picture, cascade, ties, on_ties, answered)
    if (count := len(kept - {_UNKNOWN})) < len(names):
        legend.append(LegendEntry("", f"{count:,} of {len(names):,} named accounts drawn"))
    return picture


def _short_names(names: Mapping[str, str]) -> dict[str, str]:
    """Without the server that many handles end in, wherever the rest still tells them apart."""
    parts = {user: _SERVER.fullmatch(name) for user, name in names.items()}
    servers = Counter(found["server"] for found in parts.values() if found)
    usual = {server for server, count in servers.most_common(1) if count > len(names) / 3}
    short = {
        user: found["name"] if found and found["server"] in usual else names[user]
        for user, found in parts.items()
    }
    uses = Counter(short.values())
    return {
        user: shortened(name if uses[name] == 1 else names[user], _NAME_CHARACTERS)
        for user, name in short.items()
    }


def _add_ties(
    picture: Picture,
    cascade: Cascade,
    ties: Ties,
    on_ties: "Weighting | None",
    answered: Mapping[str, str],
) -> None:
    """One arrow for each ordered pair. Those that placed an account are straight."""
    for (user, other), kinds in ties.items():
        start, end = _target(cascade, user), _target(cascade, other)
        if start not in picture or end not in picture:
            continue
        strength = on_ties.strength((user, other)) if on_ties else None
        straight = answered.get(user) == other and (other, user) not in ties
        words = [counted(kinds[kind], kind) for kind in ("reply", "mention") if kinds[kind]]
        if kinds["follow"]:
            words.append("follows")
        picture.add_edge(
            start,
            end,
            strength,
            width=round(1.1 + 0.8 * math.log(kinds.total()) + (strength or 0), 1),
            arrows={"to": {"enabled": True, "scaleFactor": 0.4}},
            dashes=[4, 4] if set(kinds) == {"follow"} else False,
            smooth=False if straight else _CURVED,
            title=marks.weight_line(on_ties, (user, other)) + ", ".join(words),
        )
    picture.legend.append(LegendEntry("→", "answers or mentions"))
    indirect = [pair for pair in answered.items() if pair not in ties]
    indirect = [(user, other) for user, other in indirect if ("account", user) in picture]
    for user, other in indirect:
        picture.add_edge(("account", user), _target(cascade, other), dashes=[1, 4])
    if indirect:
        picture.legend.append(LegendEntry("⋯", "through an unknown author"))
    if cascade.follows:
        picture.legend.append(LegendEntry("⇢", "only follows"))


def _target(cascade: Cascade, user: str) -> Target:
    return ("post", cascade.source.id) if user == _UNKNOWN else ("account", user)


def _hub(cascade: Cascade) -> str:
    """The source's author or, where that is unknown, an account that most others address."""
    if cascade.source.user:
        return cascade.source.user
    addressed = Counter(other for _, other in {tie[:2] for tie in ties_of(cascade)})
    most = len(cascade.account_names()) / 2
    return next((user for user, count in addressed.most_common(1) if count > most), _UNKNOWN)


def _pairs(cascade: Cascade, hub: str) -> Ties:
    pairs: Ties = defaultdict(Counter)
    for (user, other, kind), count in ties_of(cascade).items():
        pairs[user, other][kind] = count
    if hub == _UNKNOWN:
        for post in cascade.posts:
            if post.user and post.parent == cascade.source.id:
                pairs[post.user, _UNKNOWN]["reply"] += 1
    return dict(pairs)


def _first_answered(cascade: Cascade, hub: str) -> dict[str, str]:
    """For each account but the hub, in order: the nearest author above its first post."""
    nearest = {cascade.source.id: hub}
    answered: dict[str, str] = {}
    for post in cascade.posts[1:]:
        above = nearest[post.parent or ""]
        nearest[post.id] = post.user or above
        if post.user and post.user != hub:
            answered.setdefault(post.user, above)
    return answered


def stances_taken(cascade: Cascade, stances: Mapping[str, str]) -> dict[str, str]:
    """An account that denies once counts as denying, as it does in a dispute."""
    order = ["deny", "support", "query", "comment"]
    taken: dict[str, str] = {}
    for post in cascade.posts:
        if post.user:
            both = (taken.get(post.user, "comment"), stances.get(post.id, "comment"))
            taken[post.user] = min(both, key=order.index)
    return taken
