"""A person's changes to the stories, which hold wherever the threshold is set."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from rumorcore.core.identity import digest
from rumorcore.stories.story import Story


@dataclass(frozen=True)
class Edits:
    """Threads go by their content ids. Plain mappings let a desk merge two people's changes."""

    names: Mapping[str, str] = field(default_factory=dict)
    """By story id."""
    held: Mapping[str, str] = field(default_factory=dict)
    """For each thread of an edited story, its id. Other threads grouped with them join it."""
    moved: Mapping[str, str] = field(default_factory=dict)
    """For each thread that was moved, its story's id. It takes no other thread along."""

    def renamed(self, story: Story, name: str) -> "Edits":
        """An empty name gives the story its typical post's words again."""
        names = {own: given for own, given in self.names.items() if own != story.id}
        if name := " ".join(name.split()):
            names[story.id] = name
        return replace(self._holding(story), names=names)

    def merged(self, stories: Sequence[Story]) -> "Edits":
        """Into the first, which takes another's name if it has none."""
        target, ids = stories[0].id, [story.id for story in stories]
        edits = self
        for story in stories:
            edits = edits._holding(story)
        names = {own: name for own, name in self.names.items() if own not in ids}
        if name := next(filter(None, map(self.names.get, ids)), None):
            names[target] = name
        held, moved = (
            {key: target if own in ids else own for key, own in placed.items()}
            for placed in (edits.held, edits.moved)
        )
        return Edits(names, held, moved)

    def with_moved(self, threads: Sequence[str], target: Story | None) -> "Edits":
        """With no target, the threads become a new story."""
        edits = self._holding(target) if target else self
        story = target.id if target else _story_id(threads, sorted(self.moved.items()))
        return replace(edits, moved={**edits.moved, **dict.fromkeys(threads, story)})

    def without(self, story: Story) -> "Edits":
        """Undo the story's edits, so that its threads are grouped by their words again."""
        names = {own: name for own, name in self.names.items() if own != story.id}
        moved = {key: own for key, own in self.moved.items() if own != story.id}
        return Edits(names, {key: own for key, own in self.held.items() if own != story.id}, moved)

    def touches(self, story: Story) -> bool:
        return self.without(story) != self

    def placed(self, groups: Iterable[Sequence[str]]) -> dict[str, str]:
        """Each thread's story id, given the groups of threads that their words make."""
        stories = {}
        for group in groups:
            votes = Counter(self.held[key] for key in sorted(group) if key in self.held)
            story = votes.most_common(1)[0][0] if votes else _story_id(min(group))
            for key in group:
                stories[key] = self.moved.get(key) or self.held.get(key) or story
        return stories

    def _holding(self, story: Story) -> "Edits":
        threads = (key for key in story.keys if key not in self.moved)
        return replace(self, held={**self.held, **dict.fromkeys(threads, story.id)})


def _story_id(*seed: object) -> str:
    return f"story-{digest(*seed)[:12]}"
