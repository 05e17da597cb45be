"""The claim models, as one."""

from collections.abc import Iterator, Mapping, Sequence

from rumorcore.backends.transformer import Progress
from rumorcore.core import Claim, Prediction
from rumorcore.core.prediction import PassageFinding
from rumorcore.models.checkpoints.ensemble import averaged, run_members
from rumorcore.models.checkpoints.model_cache import LoadedModel
from rumorcore.models.checkpoints.verdict import language_notices, prediction_of
from rumorcore.models.evidence.protocol import PassageReader
from rumorcore.verify.claims.corrections import with_given_bearing
from rumorcore.verify.claims.dates import days_of
from rumorcore.verify.claims.notices import age_notice, excerpts_notice
from rumorcore.verify.claims.prediction import claim_prediction, model_verdict
from rumorcore.verify.claims.reading import read_claims, read_each
from rumorcore.verify.claims.verdict import verdict_of


class ClaimEnsemble:
    """The first reader of passages gives the verdict, and the other models stand beside it.

    With no reader, the others are averaged.
    """

    def __init__(self, readers: Mapping[str, PassageReader], others: Sequence[LoadedModel]) -> None:
        self.readers = readers
        self._others = others

    def load(self) -> None:
        for reader in self.readers.values():
            reader.load()

    def predict(
        self, claims: Sequence[Claim], progress: Progress | None = None
    ) -> list[Prediction]:
        opinions = run_members(self._others, claims).opinions
        readings = {
            name: read_claims(reader, claims, progress) for name, reader in self.readers.items()
        }
        predictions = []
        for at, claim in enumerate(claims):
            days = days_of(claim)
            if readings:
                prediction = claim_prediction(claim, next(iter(readings.values()))[at])
            else:
                notices = [
                    *language_notices(claim, self._others[0].checkpoint.config.languages),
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
        reader = next(iter(self.readers.values()), None)
        for reading in read_each(reader, claim) if reader else ():
            yield with_given_bearing(claim, reading).finding()
