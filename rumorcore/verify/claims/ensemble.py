"""The claim models, as one."""

from collections.abc import Iterator, Sequence

from rumorcore.backends.transformer import Pretrained, Progress
from rumorcore.core import Claim, Prediction
from rumorcore.core.prediction import PassageFinding
from rumorcore.models.checkpoints.ensemble import averaged, run_members
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.checkpoints.verdict import language_notices, prediction_of
from rumorcore.models.evidence.network import EvidenceReader
from rumorcore.verify.claims.corrections import with_given_bearing
from rumorcore.verify.claims.dates import days_of
from rumorcore.verify.claims.notices import age_notice, excerpts_notice
from rumorcore.verify.claims.prediction import claim_prediction, model_verdict
from rumorcore.verify.claims.reading import PassageReader
from rumorcore.verify.claims.verdict import verdict_of


class ClaimEnsemble:
    """The first evidence reader gives the verdict, and the other models stand beside it.

    With no reader, the others are averaged.
    """

    def __init__(
        self, members: Sequence[LoadedModel], inference_model: Pretrained | None = None
    ) -> None:
        self._members = list(members)
        self._readers = {
            member: PassageReader(member.network, member.bases, inference_model)
            for member in members
            if isinstance(member.network, EvidenceReader)
        }
        self._others = [member for member in members if member not in self._readers]
        self._inference_model = inference_model

    def load(self) -> None:
        for reader in self._readers.values():
            reader.load()

    def predict(
        self, claims: Sequence[Claim], progress: Progress | None = None
    ) -> list[Prediction]:
        opinions = run_members(self._others, claims).opinions
        readings = {
            member.name: reader.read(claims, progress) for member, reader in self._readers.items()
        }
        lead = next(iter(self._readers), self._members[0])
        config = lead.checkpoint.config
        predictions = []
        for at, claim in enumerate(claims):
            days = days_of(claim)
            if readings:
                measured = None if self._inference_model else config
                prediction = claim_prediction(claim, readings[lead.name][at], measured)
            else:
                notices = [
                    *language_notices(claim, config.languages),
                    *age_notice(claim, days),
                    *excerpts_notice(claim),
                ]
                prediction = prediction_of(claim, at, averaged(opinions), opinions, notices)
            models = {
                name: model_verdict(verdict_of(read[at], days)) for name, read in readings.items()
            }
            models |= {name: opinion.on(at) for name, opinion in opinions.items()}
            predictions.append(prediction.model_copy(update={"models": models}))
        return predictions

    def read_passages(self, claim: Claim) -> Iterator[PassageFinding]:
        reader = next(iter(self._readers.values()), None)
        for reading in reader.read_each(claim) if reader else ():
            yield with_given_bearing(claim, reading).finding()
