"""The cost of `predict`, beside the second release's on the same machine."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Sequence
from pathlib import Path

from rumorcore.core import Case

RELEASE = "ab88548"
_ROOT = Path(__file__).parents[1]
# It runs in either tree, so it uses only what the manual shows. Only the first case warms up.
_TIMER = """
import json, sys, time, rumorcore
predictor, times = rumorcore.Predictor(device="cpu"), []
for path in sys.argv[1:]:
    cases, start = rumorcore.read(path), time.process_time()
    predictor.predict(cases)
    times.append(time.process_time() - start)
print(json.dumps(times[1:]))
"""


def beside_release(batches: Sequence[Sequence[Case]]) -> list[tuple[float, float]]:
    """For each batch but the first: the processor's seconds here, and in the release."""
    archive = subprocess.check_output(["git", "archive", RELEASE, "rumorcore"], cwd=_ROOT)
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(scratch, filter="data")
        paths = [Path(scratch, f"{at}.jsonl") for at in range(len(batches))]
        for path, cases in zip(paths, batches, strict=True):
            records = (json.loads(case.to_json()) | {"version": 1} for case in cases)
            path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
        ours, theirs = (
            json.loads(
                subprocess.check_output(
                    [sys.executable, "-c", _TIMER, *paths],
                    cwd=tree,
                    env=os.environ | {"PYTHONPATH": str(tree)},
                )
            )
            for tree in (_ROOT, scratch)
        )
    return list(zip(ours, theirs, strict=True))
