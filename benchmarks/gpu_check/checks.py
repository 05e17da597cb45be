"""The checks. The CPU takes each input alone and the device takes them together.

So a rehearsal with the CPU as the device still compares two computations.
"""

import csv
import random
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

import rumorcore
from benchmarks import data
from rumorcore import examples
from rumorcore.backends.bases import Bases
from rumorcore.backends.devices import has_bfloat16, usable_gpus
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE, ENGLISH_LARGE, MULTILINGUAL_BASE, Pair
from rumorcore.backends.reranker import DEFAULT_RERANKER
from rumorcore.backends.transformer import Pretrained
from rumorcore.core import Cascade, Case, Claim
from rumorcore.core.prediction import Result
from rumorcore.models.checkpoints.store import LOG
from rumorcore.models.table import NETWORKS
from rumorcore.verify.predictor import Predictor

Figures = dict[str, float]
CPU = torch.device("cpu")
TOLERANCE = 0.005
_COMPARED = 4
# Another language takes the readers' other base and head, and has every reply read closely.
_IN_SPANISH = [
    "El puente del puerto se ha derrumbado esta mañana y la ciudad lo ha cerrado al tráfico.",
    "Eso es falso: acabo de cruzar el puente y está abierto como todos los días.",
    "¿Alguien sabe de dónde sale esta noticia? No la encuentro en ningún periódico.",
]


class Check(NamedTuple):
    name: str
    run: Callable[[], Figures]
    """Raises if the check fails."""


def every_check(device: torch.device, size: int) -> Iterator[Check]:
    for encoder in (DEFAULT_ENCODER, MULTILINGUAL_ENCODER):
        yield Check(f"Encoding with {encoder.name}", partial(encoding, encoder, device, 100 * size))
    yield Check(f"Ranking with {DEFAULT_RERANKER.name}", partial(ranking, device, 50 * size))
    for base in (ENGLISH_BASE, ENGLISH_LARGE, MULTILINGUAL_BASE):
        yield Check(f"Reading with {base.name}", partial(reading, base, device, 12 * size))
    ours, reference = Predictor(device=str(device)), Predictor(device="cpu")
    for name in ours.models:
        yield Check(f"Predicting with {name}", partial(predicting, ours, reference, name))
    yield Check("Reading the replies' stances", partial(stances, ours, reference))
    yield Check("Explaining a thread", partial(explaining, ours, reference))
    for name, network in NETWORKS.items():
        if network.gives != "verdict":
            continue
        train = partial(training, name, device, 42 * size)
        yield Check(f"Training {name}", train)
        if has_bfloat16(device):
            yield Check(f"Training {name} in bfloat16", partial(train, mixed_precision=True))
        if device.type == "cuda" and len(usable_gpus()) > 1:
            yield Check(f"Training {name} on two GPUs", partial(train, processes=2))


def agreement(ours: Any, reference: Any) -> Figures:
    """Of two structures of numbers."""
    found, expected = dict(_numbers(ours)), dict(_numbers(reference))
    if not expected or found.keys() != expected.keys():
        raise AssertionError("the results differ in their fields, or have none")
    differences = {place: np.abs(found[place] - expected[place]).max() for place in expected}
    for place, difference in differences.items():
        if not difference <= TOLERANCE:  # which is so of NaN too
            raise AssertionError(f"{place} differs from the CPU's by {difference:.3g}")
    return {"largest_difference": float(max(differences.values()))}


def _numbers(value: Any, place: str = "result") -> Iterator[tuple[str, np.ndarray]]:
    if isinstance(value, float | np.ndarray):
        yield place, np.asarray(value)
    elif isinstance(value, Result):
        yield from _numbers(value.model_dump(), place)
    elif isinstance(value, dict | list | tuple):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _numbers(part, f"{place}[{key!r}]")


def _compare_and_time(
    read: Callable[[Bases, Sequence[Any]], Any], inputs: Sequence[Any], device: torch.device
) -> tuple[Figures, float]:
    """The agreement, and the inputs read a second. Comparing comes first, and warms the device."""
    ours, reference = Bases(device), Bases(CPU)
    compared, timed = inputs[:_COMPARED], inputs[_COMPARED:]
    figures = agreement(list(read(ours, compared)), [read(reference, [one])[0] for one in compared])
    start = time.perf_counter()
    read(ours, timed)
    return figures, len(timed) / (time.perf_counter() - start)


def encoding(encoder: Pretrained, device: torch.device, count: int) -> Figures:
    chance = random.Random(0)
    texts = [data.invented(chance, chance.randint(8, 40)) for _ in range(count)]
    figures, rate = _compare_and_time(
        lambda bases, some: bases.encoder(encoder).encode(some).vectors, texts, device
    )
    return figures | {"posts_a_second": rate}


def ranking(device: torch.device, count: int) -> Figures:
    chance = random.Random(0)
    pairs = [(data.invented(chance, 15), data.invented(chance, 30)) for _ in range(count)]
    figures, rate = _compare_and_time(
        lambda bases, some: bases.reranker(DEFAULT_RERANKER).score(some).tolist(), pairs, device
    )
    return figures | {"pairs_a_second": rate}


def reading(base: Pretrained, device: torch.device, count: int) -> Figures:
    chance = random.Random(0)
    sentence = partial(data.invented, chance)
    pairs = [
        Pair((sentence(chance.randint(8, 40)), sentence(20)), sentence(12)) for _ in range(count)
    ]
    figures, rate = _compare_and_time(
        lambda bases, some: bases.pair_model(base).read(some), pairs, device
    )
    return figures | {"pairs_a_second": rate}


def _examples(kind: str) -> list[Any]:
    claim = Claim.model_validate({"claim": _IN_SPANISH[0], "evidence": _IN_SPANISH[1:]})
    cases = [*rumorcore.read(examples.FOLDER), claim, data.shaped("star", _IN_SPANISH)]
    return [case for case in cases if case.kind == kind]


def predicting(ours: Predictor, reference: Predictor, name: str) -> Figures:
    ours, reference = ours.using(name), reference.using(name)
    cases = _examples("cascade" if ours.models_for("cascade") else "claim")
    return agreement(ours.predict(cases), [reference.predict(case) for case in cases])


def stances(ours: Predictor, reference: Predictor) -> Figures:
    threads = _examples("cascade")
    alone = [reference.read_replies([thread])[0] for thread in threads]
    return agreement(ours.read_replies(threads), alone)


def explaining(ours: Predictor, reference: Predictor) -> Figures:
    thread = _examples("cascade")[0]

    def numbers(predictor: Predictor) -> list[Any]:
        views = [predictor.explain(thread, name) for name in predictor.models_for("cascade")]
        return [
            [view.values for by_name in views for view in by_name.values()],
            [moment.verdict for moment in predictor.timeline(thread).moments],
        ]

    return agreement(numbers(ours), numbers(reference))


@cache
def _labelled(kind: str, count: int) -> list[Case]:
    chance = random.Random(0)
    texts = [data.invented(chance, chance.randint(8, 30)) for _ in range(count + 40)]

    def case() -> Cascade | Claim:
        if kind == "cascade":
            return data.shaped("bushy tree", chance.sample(texts, chance.randint(2, 38)))
        evidence = [" ".join(chance.sample(texts, 5)) for _ in range(7)]
        return Claim.model_validate({"claim": chance.choice(texts), "evidence": evidence})

    return [case().replace(label="ab"[at % 2], event=f"event {at % 7}") for at in range(count)]


def training(
    name: str, device: torch.device, count: int, mixed_precision: bool = False, processes: int = 1
) -> Figures:
    """Through to a saved checkpoint that the CPU loads. The second epoch is the one timed."""
    cases = _labelled(NETWORKS[name].reads, count)
    settings = {"cases_per_epoch": count, "mixed_precision": mixed_precision, "final_fit": False}
    with tempfile.TemporaryDirectory() as scratch:
        trained = rumorcore.train(
            name,
            cases,
            Path(scratch, "model"),
            recipe={"training": settings},
            epochs=2,
            device=str(device),
            processes=processes,
            verbose=False,
        )
        figures = agreement(*(_raw_outputs(trained.folder, cases, at) for at in (device, CPU)))
        if not (trained.folder / LOG).exists():  # a model that is solved has no epochs
            return figures
        *_, last = csv.DictReader((trained.folder / LOG).read_text("utf-8").splitlines())
    if not np.isfinite(float(last["train_loss"])):
        raise AssertionError(f"the training loss is {last['train_loss']}")
    return figures | {"cases_a_second": count / float(last["seconds"])}


def _raw_outputs(folder: Path, cases: Sequence[Case], device: torch.device) -> np.ndarray:
    """Before calibration, which flattens a model that has learnt nothing."""
    model = Predictor(folder, device=str(device)).member(str(folder))
    featurizer = model.checkpoint.featurizer
    items = featurizer(cases[:_COMPARED], model.encoder)
    return np.exp(model.network.log_probabilities(featurizer.batches(items)))
