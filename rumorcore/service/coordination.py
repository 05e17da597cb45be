"""Finding the accounts that act together, and the stories that they pushed."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from rumorcore.core import Case
from rumorcore.ingest.actions import actions_of
from rumorcore.stories.coordination import WINDOW
from rumorcore.stories.coordination.groups import Burst, BurstPost, Group, Groups
from rumorcore.stories.coordination.search import groups_in
from rumorcore.stories.story import Story
from rumorcore.stories.threads import Thread, case_list

if TYPE_CHECKING:
    from rumorcore.exports.pseudonyms import Pseudonyms


def find_coordination(cases: Iterable[Case], *, window: float = WINDOW) -> Groups:
    """Find groups of accounts that repeatedly share the same text, link or post at the same time.

    Each tie is tested against shuffled times, so a viral post or one shared burst names nobody.

    Args:
        cases: As `rumorcore.read` returns them. Their posts need authors and times.
        window: The most seconds between two posts that count as simultaneous.

    Returns:
        A list of groups, the strongest first, with `notes`, `table()` and `graphml()`.
    """
    return groups_in(actions_of(case_list(cases)), window)


def stories_pushed(
    group: Group, threads: Iterable[Thread], story_of: Mapping[str, Story]
) -> list[tuple[Story, int]]:
    """Each story with its number of the group's posts, the most first."""
    posts = {(own.post, own.account, own.time.timestamp()) for b in group.bursts for own in b.posts}
    counts = Counter(
        story_of[thread.name].id
        for thread in threads
        for action in actions_of([thread.case])
        if (action.id, action.account, action.time) in posts
    )
    stories = {story.id: story for story in story_of.values()}
    return [(stories[story], count) for story, count in counts.most_common()]


def masked_groups(groups: Groups, threads: Iterable[Thread], mask: "Pseudonyms") -> Groups:
    """The same groups, with the names, ids and texts that every other export has under `mask`."""
    shown = {
        (real.id, real.account, real.time): masked._replace(
            id=f"{copy.name}/{masked.id}",
            reposted=masked.reposted and f"{copy.name}/{masked.reposted}",
        )
        for thread, copy in zip(threads, mask.threads, strict=True)
        for real, masked in zip(actions_of([thread.case]), actions_of([copy.case]), strict=True)
    }
    aliases = {account: str(own.account) for (_, account, _), own in shown.items()}

    def post(real: BurstPost) -> BurstPost:
        own, alias = shown[real.post, real.account, real.time.timestamp()], aliases[real.account]
        return BurstPost(
            post=own.id,
            account=alias,
            name=alias,
            time=real.time,
            text=own.text,
            reposted=own.reposted,
        )

    def group(real: Group) -> Group:
        bursts = [Burst(shared=own.shared, posts=list(map(post, own.posts))) for own in real.bursts]
        names = [aliases[account] for account in real.account_ids]
        return Group(
            accounts=names,
            posts=[own.post for burst in bursts for own in burst.posts],
            account_ids=names,
            window=real.window,
            ties=[
                tie.model_copy(update={"accounts": tuple(map(aliases.get, tie.accounts))})
                for tie in real.ties
            ],
            bursts=bursts,
        )

    return Groups(map(group, groups), groups.notes)
