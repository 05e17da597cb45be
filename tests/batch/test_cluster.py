import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from rumorcore.batch import cluster
from rumorcore.features import featurizer
from tests.support.cases import labelled_threads
from tests.support.server import free_port


@pytest.fixture
def scheduler(tmp_path):
    """Its address, and its two workers' processes."""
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

        start("scheduler", "--port", str(port))
        yield address, [start("worker", address, "--nthreads", "1", "--no-nanny") for _ in range(2)]


def test_a_killed_worker_loses_no_row_and_the_work_in_flight_is_bounded(
    scheduler, predictor, monkeypatch
):
    monkeypatch.setattr(featurizer, "POSTS_AT_ONCE", 12)
    (address, workers), cascades, taken, found = scheduler, labelled_threads(40), [], []
    job = cluster.Job(tuple(predictor.models), "cpu", None, threads=1)
    with cluster.connect(address, None) as client:
        client.wait_for_workers(2, timeout=120)
        for outcome in cluster.predict_on_cluster(
            client, job, (taken.append(c) or c for c in cascades)
        ):
            found.append(outcome.result)
            assert len(taken) - len(found) <= 2 * (2 * cluster.CHUNKS_A_WORKER + 2)
            if len(found) == 5:
                workers[0].kill()
    assert [own.id for own in found] == [own.id for own in cascades]
    for own, expected in zip(found, predictor.predict(cascades), strict=True):
        assert own.probabilities == pytest.approx(expected.probabilities, abs=1e-5)


def test_workers_starts_a_local_cluster(command, threads_file, predictor):
    arguments = ["predict", threads_file, "--workers", "1", "--format", "jsonl"]
    rows = subprocess.run(
        [*command, *arguments], capture_output=True, check=True
    ).stdout.splitlines()
    expected = predictor.predict(labelled_threads(120))
    assert [json.loads(row)["label"] for row in rows] == [own.label for own in expected]
