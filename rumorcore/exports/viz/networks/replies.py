"""The reply tree."""

import re
from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from rumorcore.core import Cascade, Post
from rumorcore.core.text.links import LINK
from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.folding import Folded
from rumorcore.exports.viz.networks import marks
from rumorcore.exports.viz.picture import HOLLOW, LegendEntry, Picture

if TYPE_CHECKING:
    from rumorcore.verify.threads.explanation import Weighting

_LABEL_CHARACTERS = 56
_LABELS = 12
_NOT_ITS_OWN_WORDS = re.compile(r"\A(?:@\S+\s+)+|^[>│].*$", re.MULTILINE)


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
    legend = [LegendEntry("★", "source"), *marks.stance_legend(stances.values())]
    picture = Picture(
        "Reply tree", marks.scale_words(weighting), legend, is_tree=True, most_labels=_LABELS
    )
    ranks = marks.label_ranks(weighting, stances)
    if posts_so_far:
        picture.extent = [*folded.positions.values(), *folded.fold_positions.values()]
    for at, above in folded.drawn.items():
        if at >= so_far:
            break
        post = posts[at]
        stance = stances.get(post.id, "comment")
        strength = weighting.strength(post.id) if weighting and not post.missing else None
        options = marks.stance_mark(stance, strength, len(folded.drawn))
        options |= {"label": _opening_words(post), "rank": ranks[post.id]}
        if at == 0:
            label = "Source (absent)" if post.missing else "Source"
            options |= marks.SOURCE | {"label": label, "rank": marks.ALWAYS_LABELLED}
        if post.missing:
            options |= {"color": HOLLOW} | ({"shape": "square"} if at else {})
        if matching is not None and post.id not in matching:
            options |= {"opacity": marks.FADED, "label": ""}
        author = f"{names[post.user]}: " if post.user else ""
        text = "A post that is not in the file" if post.missing else f"{author}{post.text}"
        tooltip = marks.weight_line(weighting, post.id) + text
        picture.add_node(("post", post.id), folded.positions[at], tooltip, strength, **options)
        if at:
            on_edge = strength if weighting and weighting.view.on == "reply" else None
            skips = posts[above].id != post.parent
            picture.add_edge(("post", posts[above].id), ("post", post.id), on_edge, dashes=skips)
    if any(posts[at].missing for at in folded.drawn if at):
        legend.append(LegendEntry("□", "absent post"))
    _add_folds(picture, cascade, folded, so_far)
    return picture


def _add_folds(picture: Picture, cascade: Cascade, folded: Folded, so_far: int) -> None:
    for above, hidden in folded.hidden.items():
        count = sum(at < so_far and not cascade.posts[at].missing for at in hidden)
        if not count:
            continue
        anchor = cascade.posts[above].id
        picture.add_node(
            ("fold", anchor),
            folded.fold_positions[above],
            f"{counted(count, 'more post')}. Click to open.",
            label=f"+{count:,}",
            rank=count / 4,
            size=min(4 + count**0.4, 12),
            color=HOLLOW,
        )
        picture.add_edge(("post", anchor), ("fold", anchor), dashes=True)
    if folded.hidden:
        picture.legend.append(LegendEntry("○", "more posts, folded"))


def _opening_words(post: Post) -> str:
    words = LINK.sub("", _NOT_ITS_OWN_WORDS.sub("", post.text)).split()
    return shortened(" ".join(words), _LABEL_CHARACTERS)
