"""Whether the library has checked a story."""

from rumorcore.evidence.library import Library
from rumorcore.stories.collection import Stories
from rumorcore.stories.story import PastCheck, Story
from rumorcore.stories.wording import claim_wording

MOST_LOOKED_UP = 100


class PastChecks:
    """Looks each typical post up once, since that is slow."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._found: dict[str, PastCheck | None] = {}

    def added_to(self, story: Story) -> Story:
        wording = claim_wording(story.typical.text)
        if wording not in self._found:
            match = self._library.past_check(wording)
            fields = match.item.model_dump(include=set(PastCheck.model_fields)) if match else None
            self._found[wording] = PastCheck(**fields) if fields else None
        check = self._found[wording]
        return story.model_copy(update={"checked": check is not None, "past_check": check})

    def added_to_first(self, stories: Stories, most: int = MOST_LOOKED_UP) -> Stories:
        notes = list(stories.notes)
        if not len(self._library):
            most = 0
            notes.append("The library is empty, so no story was looked up in it.")
        elif len(stories) > most:
            notes.append(f"Only the first {most} stories were looked up in the library.")
        return Stories(
            [*map(self.added_to, stories[:most]), *stories[most:]], notes, stories.period
        )
