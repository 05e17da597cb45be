"""Spreads a stream of cases over a Dask cluster."""

import logging
import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import torch

from rumorcore.batch.streams import Item, Outcome, cost_of, outcomes_of, predict_chunk
from rumorcore.features.featurizer import chunks_of
from rumorcore.predictor import Predictor
from rumorcore.readers import Failure
from rumorcore.schema import Prediction
from rumorcore.schema.errors import InputError, NetworkError

CHUNKS_A_WORKER = 2
_CONNECT_SECONDS = 20
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    """What a worker needs to make the predictor. A folder must be at the same path there."""

    models: tuple[str, ...]
    device: str
    nli_model: str | None
    threads: int | None = None


@lru_cache(maxsize=1)
def _predictor(job: Job) -> Predictor:
    if job.threads:
        torch.set_num_threads(job.threads)
    return Predictor(job.models, device=job.device, nli_model=job.nli_model)


def _work(job: Job, chunk: "_Parcel") -> list[Prediction | Failure]:
    with _LOADING:
        predictor = _predictor(job)
    return predict_chunk(predictor, chunk.items)


class _Parcel:
    """Keeps Dask from searching the cases for tasks, as it would a list or a dataclass."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items


def threads_each(workers: int) -> int:
    return max(1, (os.cpu_count() or 1) // workers)


@contextmanager
def connect(scheduler: str | None, workers: int | None) -> Iterator[Any]:
    """A client of the scheduler at this address, or of a new cluster on loopback."""
    try:
        from distributed import Client, LocalCluster
    except ImportError as error:
        raise InputError('This needs the dask extra: pip install ".[dask]".') from error
    with ExitStack() as stack:
        if scheduler is None:
            local = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address=None,
                memory_limit=None,
                silence_logs=logging.CRITICAL,
            )
            scheduler = stack.enter_context(local).scheduler_address
        try:
            client = stack.enter_context(Client(scheduler, timeout=_CONNECT_SECONDS))
            client.wait_for_workers(1, timeout=3 * _CONNECT_SECONDS)
        except (OSError, ValueError) as error:
            raise NetworkError(
                f"No Dask scheduler with a worker answered at {scheduler}. Check the address."
            ) from error
        yield client


def predict_on_cluster(client: Any, job: Job, items: Iterable[Item]) -> Iterator[Outcome]:
    """In order. The scheduler holds each chunk, so a lost worker's share is done again."""
    from distributed import KilledWorker

    in_flight: deque[tuple[list[Item], Any]] = deque()

    def oldest() -> Iterator[Outcome]:
        chunk, future = in_flight.popleft()
        try:
            return outcomes_of(chunk, future.result())
        except KilledWorker as error:
            raise NetworkError("Workers keep dying. Each needs about 3 GB of memory.") from error

    for chunk in chunks_of(items, cost_of):
        in_flight.append((chunk, client.submit(_work, job, _Parcel(chunk), pure=False)))
        while len(in_flight) > CHUNKS_A_WORKER * max(len(client.nthreads()), 1):
            yield from oldest()
    while in_flight:
        yield from oldest()
