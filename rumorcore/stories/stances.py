"""The stances of a story's posts: of replies to their source, and of loose posts to the story."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Claim, Evidence, Post
from rumorcore.stories.threads import Thread
from rumorcore.verify.predictor import Predictor

MOST_LOOSE_POSTS = 2_000
_THREADS_AT_ONCE = 50


class Stance(NamedTuple):
    name: str
    probability: float


class Stances:
    """Reads each once, a few at a time, so that an interrupted run loses little."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._of_replies: dict[str, dict[str, Stance]] = {}
        self._of_loose: dict[tuple[str, str], Stance] = {}

    def of_replies(self, thread: Thread) -> dict[str, Stance]:
        return self._of_replies.get(thread.key, {})

    def of_loose(self, claim: str, text: str) -> Stance | None:
        return self._of_loose.get((claim, text))

    def read_replies(self, threads: Sequence[Thread], progress: Progress | None = None) -> None:
        unread = [
            (thread.key, thread.case)
            for thread in threads
            if isinstance(thread.case, Cascade) and thread.replies and not self.of_replies(thread)
        ]
        for start in range(0, len(unread), _THREADS_AT_ONCE):
            keys, cascades = zip(*unread[start : start + _THREADS_AT_ONCE], strict=True)
            self._of_replies.update(zip(keys, self._read(cascades), strict=True))
            if progress:
                progress(start + len(keys), len(unread))

    def read_loose(
        self, pairs: Iterable[tuple[str, str]], progress: Progress | None = None
    ) -> None:
        """Reads each (claim, text) as if the text answered the claim.

        The stance reader is not given the claim, so it takes "the show is off" for a denial even of
        "there is no show". A denial stands only if the evidence reader finds that it refutes.
        """
        unread = [pair for pair in pairs if pair not in self._of_loose]
        waiting, done = iter(unread), 0
        while batch := list(islice(waiting, 4 * _THREADS_AT_ONCE)):
            cascades = [
                Cascade(posts=[Post(id="1", text=claim), Post(id="2", parent="1", text=text)])
                for claim, text in batch
            ]
            read = {pair: own["2"] for pair, own in zip(batch, self._read(cascades), strict=True)}
            denials = [pair for pair, stance in read.items() if stance.name == "deny"]
            self._of_loose |= read | dict(zip(denials, self._checked(denials), strict=True))
            done += len(batch)
            if progress:
                progress(done, len(unread))

    def _checked(self, denials: Sequence[tuple[str, str]]) -> list[Stance]:
        claims = [Claim(claim=claim, evidence=[Evidence(text=text)]) for claim, text in denials]
        return [
            Stance("deny" if verdict.label == "false" else "comment", verdict.confidence)
            for verdict in self._predictor.using(None).predict(claims)
        ]

    def _read(self, cascades: Sequence[Cascade]) -> list[dict[str, Stance]]:
        return [
            {
                post: Stance(name, replies.stance_probabilities[post])
                for post, name in replies.stances.items()
            }
            for replies in self._predictor.read_replies(cascades)
        ]
