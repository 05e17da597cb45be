"""Spreads a stream of cases over a Dask cluster."""

import logging
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import torch

from rumorcore.backends.devices import usable_gpus
from rumorcore.core import Prediction
from rumorcore.core.errors import InputError, NetworkError
from rumorcore.ingest import Failure
from rumorcore.models.shared.featurizer import chunks_of
from rumorcore.verify.batch.streams import Item, Outcome, cost_of, outcomes_of, predict_chunk
from rumorcore.verify.predictor import Predictor

CHUNKS_A_WORKER = 2
_CONNECT_SECONDS = 20
_POLL_SECONDS = 1
_SECONDS_WITHOUT_WORKERS = 30  # long enough for one that is being restarted
_RESUME = "With --out, the same command then resumes."
_LOADING = threading.Lock()


@dataclass(frozen=True)
class Job:
    """What a worker needs to make the predictor. A folder must be at the same path there."""

    models: tuple[str, ...]
    device: str
    nli_model: str | None
    reader: str | None = None
    reader_model: str | None = None
    workers: tuple[tuple[str, str], ...] = ()
    """The host and the name of each of the cluster's workers."""


def share_of_machine(job: Job, host: str, name: str, cores: int) -> tuple[int, str]:
    """One worker's threads and device, when those on a host divide its cores and GPUs."""
    names = sorted({name, *(other for where, other in job.workers if where == host)})
    device = job.device
    if device in ("auto", "cuda") and (gpus := usable_gpus()):
        device = f"cuda:{gpus[names.index(name) % len(gpus)]}"
    return max(1, cores // len(names)), device


@lru_cache(maxsize=1)
def _predictor(job: Job) -> tuple[Predictor, int]:
    """This worker's predictor, and its number of threads."""
    from dask.system import CPU_COUNT
    from distributed import get_worker

    worker = get_worker()
    threads, device = share_of_machine(job, worker.ip, str(worker.name), CPU_COUNT)
    readers = {"nli_model": job.nli_model, "reader": job.reader, "reader_model": job.reader_model}
    return Predictor(job.models, device=device, cache=None, **readers), threads


def _work(job: Job, chunk: "_Parcel") -> list[Prediction | Failure]:
    with _LOADING:
        predictor, threads = _predictor(job)
    torch.set_num_threads(threads)  # Dask's launcher sets OMP_NUM_THREADS to 1
    return predict_chunk(predictor, chunk.items)


class _Parcel:
    """Keeps Dask from searching the cases for tasks, as it would a list or a dataclass."""

    def __init__(self, items: list[Item]) -> None:
        self.items = items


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
        return outcomes_of(chunk, _result(client, future))

    try:
        workers = client.scheduler_info(n_workers=-1)["workers"].values()
        job = replace(job, workers=tuple((one["host"], str(one["name"])) for one in workers))
        for chunk in chunks_of(items, cost_of):
            in_flight.append((chunk, client.submit(_work, job, _Parcel(chunk), pure=False)))
            while len(in_flight) > CHUNKS_A_WORKER * max(len(client.nthreads()), 1):
                yield from oldest()
        while in_flight:
            yield from oldest()
    except KilledWorker as error:
        raise NetworkError(
            f"Workers keep dying. Give each about 3 GB of memory. {_RESUME}"
        ) from error
    except Exception as error:
        if isinstance(error, CancelledError) or client.status != "running" or _is_lost(error):
            raise NetworkError(f"The Dask scheduler has gone. Start it again. {_RESUME}") from error
        raise


def _is_lost(error: Exception) -> bool:
    from distributed.comm import CommClosedError

    return isinstance(error, CommClosedError) or isinstance(error.__cause__, CommClosedError)


def _result(client: Any, future: Any) -> list[Prediction | Failure]:
    """Dask itself waits for ever for a worker to come."""
    last_seen = time.monotonic()
    while not future.done():
        with suppress(TimeoutError):
            future.exception(_POLL_SECONDS)
        if future.done() or client.nthreads():
            last_seen = time.monotonic()
        elif time.monotonic() - last_seen > _SECONDS_WITHOUT_WORKERS:
            raise NetworkError(f"The cluster has no workers left. Start some again. {_RESUME}")
    return future.result()
