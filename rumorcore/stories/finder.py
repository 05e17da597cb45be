"""The stories of one collection, at any threshold and with any edits."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rumorcore.backends.transformer import Progress
from rumorcore.core import Case
from rumorcore.stories.collection import Stories
from rumorcore.stories.describe import Group, describe
from rumorcore.stories.edits import Edits
from rumorcore.stories.grouping import Grouping
from rumorcore.stories.period import Period
from rumorcore.stories.stances import MOST_LOOSE_POSTS, Stances
from rumorcore.stories.story import THRESHOLD, in_order
from rumorcore.stories.threads import Thread, threads_of
from rumorcore.verify.predictor import Predictor


class StoryFinder:
    """Encodes and reads each post once, however often the threshold or the edits change."""

    def __init__(self, cases: Iterable[Case], predictor: Predictor) -> None:
        self.threads = threads_of(cases)
        self._bases = predictor.bases
        self.stances = Stances(predictor)
        self._grouping: Grouping | None = None
        self._posts = [post for thread in self.threads for post in thread.posts]
        self._period = Period.of(post.time for post in self._posts if post.time)

    def group(self, progress: Progress | None = None) -> Grouping:
        self._grouping = self._grouping or Grouping(self.threads, self._bases, progress)
        return self._grouping

    def stories(
        self,
        threshold: float = THRESHOLD,
        edits: Edits | None = None,
        progress: Progress | None = None,
    ) -> Stories:
        """The largest first."""
        edits = edits or Edits()
        groups = self._groups(threshold, edits, progress)
        self.stances.read_replies(self.threads, progress)
        loose = dict.fromkeys(
            (group.typical.wording, thread.wording)
            for group in sorted(groups, key=lambda group: -len(group.threads))
            for thread in group.loose_posts()
        )
        read = list(islice(loose, MOST_LOOSE_POSTS))
        self.stances.read_loose(read, progress)
        stories = [
            describe(group, edits.names.get(group.id), self.stances, self._period)
            for group in groups
        ]
        notes = list(self._notes())
        if len(read) < len(loose):
            notes.append(
                f"Of {len(loose):,} posts with no replies, only {len(read):,} in the largest "
                "stories were read for denials."
            )
        return Stories(in_order(stories, "size"), notes, self._period)

    def _groups(self, threshold: float, edits: Edits, progress: Progress | None) -> list[Group]:
        grouping = self.group(progress)
        placed = edits.placed([own.key for own in group] for group in grouping.groups(threshold))
        members: dict[str, list[Thread]] = defaultdict(list)
        for thread in self.threads:
            members[placed[thread.key]].append(thread)
        return [Group(story, own, grouping.typical(own)) for story, own in members.items()]

    def _notes(self) -> Iterator[str]:
        posts = self._posts
        untimed = sum(post.time is None for post in posts)
        if self._period is None:
            lack = "No post has a time" if untimed == len(posts) else "All posts have one time"
            yield f"{lack}, so there is no first post, volume over time or growth."
        elif untimed:
            yield _share(untimed, posts, "no time, and are left out of volume and growth")
        unsigned = sum(post.user is None for post in posts)
        if unsigned == len(posts):
            yield "No post has an author, so no accounts are shown, and each denial counts as one."
        elif unsigned:
            yield _share(unsigned, posts, "no author, and are left out of the accounts")
        if all(post.reposts is None and not post.reposted_by for post in posts):
            yield "No post says how often it was reposted."
        if not any(thread.replies for thread in self.threads):
            yield (
                "No post is marked as a reply, so a denial counts only where it is worded like "
                "the story that it denies."
            )


def _share(count: int, posts: Sequence[object], lack: str) -> str:
    return f"Some posts ({count:,} of {len(posts):,}) have {lack}."
