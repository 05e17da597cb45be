"""The stances of a story's posts: of replies to their source, and of loose posts to the story."""

from collections.abc import Iterable, Sequence

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Claim, Evidence, Post
from rumorcore.core.prediction import Replies
from rumorcore.stories.threads import Thread
from rumorcore.verify.predictor import Predictor

MOST_LOOSE_POSTS = 2_000
_AT_ONCE = 50


class Stances:
    """Reads each thread once, a few at a time, so that an interrupted run loses little."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.replies: dict[str, Replies] = {}
        """By thread name, for the threads that have replies."""
        self._loose: dict[tuple[str, str], Replies] = {}

    def of(self, thread: Thread, claim: str) -> Replies | None:
        """Its replies' stances or, for a loose post, its own stance on the story's claim."""
        if thread.replies or not (read := self._loose.get((claim, thread.wording))):
            return self.replies.get(thread.name)
        fields = ("stances", "stance_probabilities")
        return read.model_copy(
            update={name: {thread.source.id: getattr(read, name)["2"]} for name in fields}
        )

    def read_replies(self, threads: Sequence[Thread], progress: Progress | None = None) -> None:
        unread = [
            (thread.name, thread.case)
            for thread in threads
            if isinstance(thread.case, Cascade)
            and thread.replies
            and thread.name not in self.replies
        ]
        for start in range(0, len(unread), _AT_ONCE):
            names, cascades = zip(*unread[start : start + _AT_ONCE], strict=True)
            self.replies.update(zip(names, self._predictor.read_replies(cascades), strict=True))
            if progress:
                progress(start + len(names), len(unread))

    def read_loose(
        self, pairs: Iterable[tuple[str, str]], progress: Progress | None = None
    ) -> None:
        """Read each (claim, text) as if the text were a reply to the claim.

        "The show is off" sounds like a denial even of "there is no show", so a denial stands only
        if the evidence reader also finds that the text refutes the claim.
        """
        unread = [pair for pair in pairs if pair not in self._loose]
        for start in range(0, len(unread), _AT_ONCE):
            batch = unread[start : start + _AT_ONCE]
            cascades = [
                Cascade(posts=[Post(id="1", text=claim), Post(id="2", parent="1", text=text)])
                for claim, text in batch
            ]
            read = dict(zip(batch, self._predictor.read_replies(cascades), strict=True))
            denials = [pair for pair in batch if read[pair].stances["2"] == "deny"]
            claims = [Claim(claim=claim, evidence=[Evidence(text=text)]) for claim, text in denials]
            verdicts = self._predictor.using(None).predict(claims)
            for pair, verdict in zip(denials, verdicts, strict=True):
                if verdict.label != "false":
                    read[pair] = read[pair].model_copy(update={"stances": {"2": "comment"}})
            self._loose |= read
            if progress:
                progress(start + len(batch), len(unread))
