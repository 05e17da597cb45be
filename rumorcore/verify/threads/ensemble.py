"""The cascade models, as one."""

from collections.abc import Sequence
from dataclasses import replace

from rumorcore.backends.transformer import Progress
from rumorcore.core import Cascade, Prediction
from rumorcore.core.prediction import Replies
from rumorcore.core.text.language import other_language
from rumorcore.models.checkpoints.ensemble import (
    Opinion,
    Outputs,
    averaged,
    in_order_of,
    run_members,
)
from rumorcore.models.checkpoints.locate import default_ensembles
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.checkpoints.verdict import language_notices, prediction_of
from rumorcore.verify.threads.notices import cascade_notices
from rumorcore.verify.threads.replies import ReplyReader, replies_of
from rumorcore.verify.threads.verdict import thread_prediction


def read_replies(
    reader: ReplyReader, cascades: Sequence[Cascade], progress: Progress | None = None
) -> list[Replies]:
    stances = reader.read(cascades, progress) if cascades else []
    rule = default_ensembles().dispute
    return [replies_of(*pair, rule) for pair in zip(cascades, stances, strict=True)]


class ThreadEnsemble:
    def __init__(self, members: Sequence[LoadedModel], reader: ReplyReader) -> None:
        self.members = list(members)
        self.reader = reader
        labels = members[0].checkpoint.labels
        voters = [member for member in members if member.checkpoint.labels == labels]
        configs = [member.checkpoint.config for member in voters]
        self._languages = sorted({code for config in configs for code in config.languages})
        self._platforms = sorted({name for config in configs for name in config.platforms})
        self._reads_accounts = any(
            view.on == "account" for member in members for view in member.network.shows
        )
        self._ensemble = default_ensembles().cascade
        self._blended = self._ensemble and in_order_of(self._ensemble.members, voters)
        self._records = configs[0].records if len(voters) == 1 else {}
        if self._ensemble and self._blended:
            self._records = self._ensemble.records

    def run(
        self, cascades: Sequence[Cascade], progress: Progress | None = None
    ) -> tuple[Opinion, Outputs]:
        outputs = run_members(self.members, cascades, progress)
        if not (self._ensemble and self._blended):
            return averaged(outputs.opinions), outputs
        labels = self._blended[0].checkpoint.labels
        raw = [outputs.log_probabilities[member.name] for member in self._blended]
        return Opinion(labels, self._ensemble.blend(raw, labels), self._ensemble.record), outputs

    def predict(
        self, cascades: Sequence[Cascade], progress: Progress | None = None
    ) -> list[Prediction]:
        combined, outputs = self.run(cascades, progress)
        predictions = []
        for at, (cascade, replies) in enumerate(
            zip(cascades, read_replies(self.reader, cascades, progress), strict=True)
        ):
            cut = max(int(threads[at].cut.sum()) for threads in outputs.items.values())
            notices = [
                *language_notices(cascade, self._languages),
                *cascade_notices(cascade, cut, self._platforms, self._reads_accounts),
            ]
            opinion = self._in_its_language(combined, cascade)
            plain = prediction_of(cascade, at, opinion, outputs.opinions, notices)
            predictions.append(thread_prediction(plain, opinion.record, replies))
        return predictions

    def _in_its_language(self, opinion: Opinion, cascade: Cascade) -> Opinion:
        """With the track record that was measured in the thread's language."""
        for code, record in self._records.items():
            if other_language(cascade, [own for own in self._languages if own != code]):
                return replace(opinion, record=record)
        return opinion
