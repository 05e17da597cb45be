"""Runs many versions of one cascade, a batch at a time. Their texts are already encoded."""

from collections.abc import Iterable, Iterator

from rumorcore.core import Cascade
from rumorcore.core.prediction import ModelVerdict
from rumorcore.models.shared.featurizer import chunks_of
from rumorcore.verify.threads.ensemble import ThreadEnsemble


def verdicts_on(
    ensemble: ThreadEnsemble, versions: Iterable[Cascade]
) -> Iterator[tuple[ModelVerdict, dict[str, ModelVerdict]]]:
    """For each version: the combined verdict, and each model's."""
    for chunk in chunks_of(versions, size=lambda cascade: len(cascade.posts)):
        combined, outputs = ensemble.run(chunk)
        for at in range(len(chunk)):
            yield combined.on(at), {name: own.on(at) for name, own in outputs.opinions.items()}
