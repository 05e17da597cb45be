"""The cascade models, as one."""

from collections.abc import Callable, Sequence

from rumorcore.checkpoints.ensemble import Opinion, Outputs, averaged, in_order_of, run_members
from rumorcore.checkpoints.locate import default_ensembles
from rumorcore.checkpoints.model_cache import LoadedModel
from rumorcore.checkpoints.verdict import language_notices, prediction_of
from rumorcore.features.version_1.stance_head import STANCES, chosen_stances, post_texts
from rumorcore.runtime.transformer import Progress
from rumorcore.schema import Cascade, Prediction
from rumorcore.threads.notices import cascade_notices


class ThreadEnsemble:
    def __init__(
        self, members: Sequence[LoadedModel], default_stance: Callable[[], LoadedModel]
    ) -> None:
        self.members = list(members)
        self._default_stance = default_stance
        labels = members[0].checkpoint.labels
        voters = [member for member in members if member.checkpoint.labels == labels]
        configs = [member.checkpoint.config for member in voters]
        self._languages = sorted({code for config in configs for code in config.languages})
        self._platforms = sorted({name for config in configs for name in config.platforms})
        self._ensemble = default_ensembles().cascade
        self._blended = self._ensemble and in_order_of(self._ensemble.members, voters)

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
        with_stance = [m for m in self.members if m.checkpoint.featurizer.stance]
        if with_stance:
            stance_threads = outputs.items[with_stance[0].name]
        else:
            lender = self._default_stance()
            stance_threads = lender.checkpoint.featurizer(cascades, lender.encoder)
        predictions = []
        for at, (cascade, thread) in enumerate(zip(cascades, stance_threads, strict=True)):
            cut = max(int(threads[at].cut.sum()) for threads in outputs.items.values())
            notices = [
                *language_notices(cascade, self._languages),
                *cascade_notices(cascade, cut, self._platforms),
            ]
            chosen = chosen_stances(thread.stance, post_texts(cascade))
            stances = {
                post.id: STANCES[stance]
                for post, stance in zip(cascade.posts, chosen, strict=True)
                if post.parent and not post.missing
            }
            predictions.append(
                prediction_of(cascade, at, combined, outputs.opinions, notices, stances=stances)
            )
        return predictions
