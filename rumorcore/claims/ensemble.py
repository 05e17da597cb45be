"""The claim models, as one."""

from collections.abc import Iterator, Sequence

import numpy as np

from rumorcore.checkpoints.ensemble import Opinion, averaged, in_order_of, run_members
from rumorcore.checkpoints.locate import default_ensembles
from rumorcore.checkpoints.model_cache import LoadedModel
from rumorcore.checkpoints.verdict import language_notices, prediction_of
from rumorcore.features.claims.windows import MOST_WINDOWS
from rumorcore.features.claims.word_featurizer import CLAIM_WORDS, EXCERPT_WORDS
from rumorcore.models import NLI_NAME
from rumorcore.models.nli import NEITHER, NLI, REFUTES, SUPPORTS, Reading
from rumorcore.runtime.transformer import Progress
from rumorcore.schema import Claim, Notice, Prediction
from rumorcore.schema.fields import CLAIM_LABELS


def signals_of(reading: Reading, log_probabilities: np.ndarray) -> dict[str, float]:
    """What the default blend weighs, from `nli`'s reading and GET's (true, false)."""
    joined = np.log(reading.joined.clip(1e-4))
    strongest = np.log(np.max([p.probabilities for p in reading.passages], axis=0).clip(1e-4))
    # A passage that only repeats the claim is as close as can be, and says nothing.
    closeness = [0.0 if p.only_reports else p.window.closeness for p in reading.passages]
    return {
        "joined-supports": float(joined[SUPPORTS] - joined[NEITHER]),
        "joined-refutes": float(joined[REFUTES] - joined[NEITHER]),
        "chance-supports": float(reading.joined[SUPPORTS]),
        "chance-refutes": float(reading.joined[REFUTES]),
        "strongest-supports": float(strongest[SUPPORTS]),
        "strongest-refutes": float(strongest[REFUTES]),
        "closeness": max(closeness),
        "get": float(log_probabilities[0] - log_probabilities[1]),
    }


class ClaimEnsemble:
    def __init__(self, members: Sequence[LoadedModel], nli: NLI | None) -> None:
        self.members = list(members)
        self.nli = nli
        self._languages = ["en"] if nli else members[0].checkpoint.config.languages
        self._ensemble = default_ensembles().claim
        self._blended = None
        if self._ensemble and nli and self._ensemble.members[NLI_NAME] == str(nli.source):
            digests = {n: digest for n, digest in self._ensemble.members.items() if n != NLI_NAME}
            self._blended = in_order_of(digests, [m for m in members if _is_ours(m)])

    def predict(
        self, claims: Sequence[Claim], progress: Progress | None = None
    ) -> list[Prediction]:
        raw, opinions, _ = run_members(self.members, claims)
        if self.nli is None:
            combined = averaged(opinions)
            return [
                prediction_of(claim, at, combined, opinions, list(self._notices(claim, None)))
                for at, claim in enumerate(claims)
            ]
        readings = self.nli.read(claims, progress)
        joined = np.array([reading.joined for reading in readings], dtype=float)
        opinions = {NLI_NAME: Opinion(CLAIM_LABELS, joined / joined.sum(1)[:, None]), **opinions}
        if self._ensemble and self._blended:
            signals = map(signals_of, readings, raw[self._blended[0].name])
            blended = np.array([self._ensemble.blend(own) for own in signals])
            combined = Opinion(CLAIM_LABELS, blended, self._ensemble.record)
        else:
            combined = averaged({n: _widened(o, opinions[NLI_NAME]) for n, o in opinions.items()})
        return [
            prediction_of(
                claim,
                at,
                combined,
                opinions,
                list(self._notices(claim, reading)),
                passages=self.nli.findings(claim, reading),
            )
            for at, (claim, reading) in enumerate(zip(claims, readings, strict=True))
        ]

    def _notices(self, claim: Claim, reading: Reading | None) -> Iterator[Notice]:
        yield from language_notices(claim, self._languages)
        if reading and reading.conflicting:
            message = (
                "The evidence is conflicting: one passage supports the claim and one refutes it."
            )
            yield Notice(code="conflicting-evidence", message=message)
        if reading and reading.partial:
            message = (
                "The evidence is long. All of it was searched, and it was cut to the windows "
                f"closest to the claim: one for each passage, and up to {MOST_WINDOWS} in all."
            )
            yield Notice(code="text-cut", message=message)
        elif not reading and any(len(p.text.split()) > 1.5 * EXCERPT_WORDS for p in claim.evidence):
            message = (
                f"Long passages were cut to the stretches of {EXCERPT_WORDS} words closest to the "
                f"claim's first {CLAIM_WORDS}."
            )
            yield Notice(code="text-cut", message=message)


def _is_ours(member: LoadedModel) -> bool:
    return set(member.checkpoint.labels) <= set(CLAIM_LABELS)


def _widened(opinion: Opinion, nli: Opinion) -> Opinion:
    """A model that knows only true and false takes `nli`'s word on whether there is an answer."""
    if list(opinion.labels) != list(CLAIM_LABELS[:NEITHER]):
        return opinion
    unverified = nli.probabilities[:, NEITHER:]
    return Opinion(CLAIM_LABELS, np.hstack([opinion.probabilities * (1 - unverified), unverified]))
