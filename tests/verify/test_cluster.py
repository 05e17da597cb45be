import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from rumorcore.core.errors import NetworkError
from rumorcore.models.shared import featurizer
from rumorcore.verify.batch import cluster
from tests.support.cases import labelled_threads
from tests.support.server import free_port


@pytest.fixture
def scheduler(tmp_path):
    """Its address, and the processes of its two workers and of itself."""
    port = free_port()
    address = f"tcp://127.0.0.1:{port}"
    with ExitStack() as stack:

        def start(*arguments):
            common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *common],
                cwd=tmp_path,
                stderr=subprocess.DEVNULL,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        itself = start("scheduler", "--port", str(port))
        workers = [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]
        yield address, workers, itself


def killing(process, cases):
    yield from cases[:6]
    process.kill()
    yield from cases[6:]


def test_a_machines_workers_divide_its_cores_and_gpus(monkeypatch):
    monkeypatch.setattr(cluster, "usable_gpus", lambda: [0, 2])
    job = cluster.Job((), "auto", None, workers=(("a", "0"), ("a", "1"), ("a", "2"), ("b", "3")))
    shares = [cluster.share_of_machine(job, *worker, cores=12) for worker in job.workers]
    assert shares == [(4, "cuda:0"), (4, "cuda:2"), (4, "cuda:0"), (12, "cuda:0")]


def test_a_killed_worker_loses_no_row_and_a_dead_cluster_ends_the_run(
    scheduler, predictor, monkeypatch
):
    monkeypatch.setattr(featurizer, "POSTS_AT_ONCE", 12)
    (address, workers, itself), cascades, taken, found = scheduler, labelled_threads(40), [], []
    job = cluster.Job(("rvnn-td",), "cpu", None)
    with cluster.connect(address, None) as client:
        client.wait_for_workers(2, timeout=120)
        for outcome in cluster.predict_on_cluster(
            client, job, (taken.append(c) or c for c in cascades)
        ):
            found.append(outcome.result)
            assert len(taken) - len(found) <= 2 * (2 * cluster.CHUNKS_A_WORKER + 2)
            if len(found) == 5:
                workers[0].kill()
        monkeypatch.setattr(cluster, "_SECONDS_WITHOUT_WORKERS", 1)
        for process, cause in ((workers[1], "no workers left"), (itself, "scheduler has gone")):
            with pytest.raises(NetworkError, match=cause):
                list(cluster.predict_on_cluster(client, job, killing(process, cascades)))
    assert [row.id for row in found] == [case.id for case in cascades]
    for row, expected in zip(found, predictor.using("rvnn-td").predict(cascades), strict=True):
        assert row.probabilities == pytest.approx(expected.probabilities, abs=1e-5)


def test_workers_starts_a_local_cluster(command, threads_file, predictor):
    arguments = ["predict", threads_file, "--workers", "1", "--format", "jsonl"]
    rows = subprocess.run(
        [*command, *arguments], capture_output=True, check=True
    ).stdout.splitlines()
    expected = predictor.predict(labelled_threads(120))
    assert [json.loads(row)["label"] for row in rows] == [found.label for found in expected]
