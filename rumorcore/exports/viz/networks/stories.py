"""The accounts across stories: who posts, who repeats and who corrects."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, islice, zip_longest

from rumorcore.core.text.wording import counted, shortened
from rumorcore.exports.viz.layout import hub_layout
from rumorcore.exports.viz.networks import marks
from rumorcore.exports.viz.palette import STANCE_STYLES
from rumorcore.exports.viz.picture import LegendEntry, Picture
from rumorcore.stories.story import ROLES, Story, StoryAccount

STORIES_DRAWN = 8
ACCOUNTS_DRAWN = 48
_LOOKS_LIKE = {"posts": "support", "repeats": "comment", "corrects": "deny"}
_NOUNS = {"posts": "post", "repeats": "repeat", "corrects": "correction"}

Parts = list[tuple[int, StoryAccount]]
"""For one account: each story's index, and what the account did in it."""


def story_graph(stories: Sequence[Story]) -> Picture:
    """Draws about as many accounts for each story and role, preferring those in most stories."""
    parts: dict[str, Parts] = defaultdict(list)
    for at, story in enumerate(stories):
        for account in story.participants:
            parts[account.id].append((at, account))
    drawn = _chosen(stories, parts)
    positions = hub_layout(len(stories), [[at for at, _ in parts[user]] for user in drawn])
    legend = [LegendEntry("★", "story")] + [
        LegendEntry(STANCE_STYLES[stance].mark, role, STANCE_STYLES[stance].colour)
        for role, stance in _LOOKS_LIKE.items()
    ]
    if len(drawn) < len(parts):
        legend.append(LegendEntry("", f"{len(drawn):,} of {len(parts):,} accounts drawn"))
    picture = Picture("Accounts across the stories", legend=legend, most_labels=24)
    for story, position in zip(stories, positions, strict=False):
        picture.add_node(
            ("story", story.id),
            position,
            f"{story.title}\n{story.size_in_words}",
            label=shortened(story.title, 30),
            rank=marks.ALWAYS_LABELLED,
            **marks.SOURCE,
        )
    for user, position in zip(drawn, positions[len(stories) :], strict=True):
        name = parts[user][0][1].name
        role = min((account.role for _, account in parts[user]), key=ROLES.index)
        acts = [f"{acts_of(own)}: {shortened(stories[at].title, 40)}" for at, own in parts[user]]
        picture.add_node(
            ("account", user),
            position,
            "\n".join([name, *acts]),
            label=shortened(name, 24),
            rank=len(parts[user]) + (role == "corrects") / 2,
            **marks.stance_mark(_LOOKS_LIKE[role], None, len(positions)),
        )
        for at, account in parts[user]:
            picture.add_edge(
                ("account", user),
                ("story", stories[at].id),
                color=STANCE_STYLES[_LOOKS_LIKE[account.role]].colour,
                width=round(0.8 + 0.6 * math.log(_count(account)), 1),
                dashes=[5, 4] if account.role == "corrects" else False,
                title=acts_of(account),
            )
    return picture


def acts_of(account: StoryAccount) -> str:
    counts = {noun: getattr(account, role) for role, noun in _NOUNS.items()}
    return ", ".join(counted(count, noun) for noun, count in counts.items() if count)


def _count(account: StoryAccount) -> int:
    return sum(getattr(account, role) for role in ROLES)


def _chosen(stories: Sequence[Story], parts: dict[str, Parts]) -> list[str]:
    queues = [
        sorted(
            (account for account in story.participants if account.role == role),
            key=lambda account: (-len(parts[account.id]), -_count(account)),
        )
        for role in ROLES
        for story in stories
    ]
    in_turn = (account.id for account in chain(*zip_longest(*queues)) if account)
    return list(islice(dict.fromkeys(in_turn), ACCOUNTS_DRAWN))
