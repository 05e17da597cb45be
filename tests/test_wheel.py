"""The wheel holds all that the commands and the app need, far from the checkout."""

import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path

import httpx
import pytest
from hatchling.builders.wheel import WheelBuilder

from rumorcore import examples
from tests.browser.launch import served

ROOT = Path(__file__).parents[1]
EVERY_PAGE = """
import os, pathlib, sys
import rumorcore
from streamlit.testing.v1 import AppTest

folder = pathlib.Path(rumorcore.__file__).parent / "_app"
assert folder.is_relative_to(pathlib.Path.cwd())
sys.path.insert(0, str(folder))
app = AppTest.from_file(str(folder / "Home.py"), default_timeout=600).run()
for page in sorted(folder.glob("views/[a-z]*.py")):
    assert not app.switch_page(f"views/{page.name}").run().exception, (page, app.exception)
print(rumorcore.Predictor().predict(rumorcore.read(sys.argv[1])[0]).to_json(), flush=True)
os._exit(0)  # the app may still be loading its models in the background
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The options for a process that finds rumorcore in the unpacked wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder / "site")
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(folder / "site")}}


def test_no_file_is_left_out(installed):
    site = installed["cwd"] / "site" / "rumorcore"
    for source, target in {"rumorcore": "", "app": "_app", "train/results": "_results"}.items():
        files = [path for path in (ROOT / source).rglob("[!.]*.*") if path.suffix != ".pyc"]
        wanted = [site / target / path.relative_to(ROOT / source) for path in files]
        assert wanted and [path for path in wanted if not path.exists()] == []


def test_every_page_opens_and_the_verdict_is_the_checkouts(installed, predictor, bridge):
    arguments = [sys.executable, "-c", EVERY_PAGE, examples.path_of("bridge")]
    found = json.loads(subprocess.check_output(arguments, **installed).splitlines()[-1])
    assert found["probabilities"] == pytest.approx(
        predictor.predict(bridge).probabilities, abs=1e-4
    )


def test_the_app_is_served_with_its_own_configuration(installed, command):
    with served([*command, "app", "--no-browser", "--port"], **installed) as (address, _):
        assert httpx.get(address, trust_env=False, timeout=60).status_code == 200
        assert httpx.get(address, headers={"Host": "other.example"}, trust_env=False).is_error
    assert (installed["cwd"] / "site/rumorcore/_app/.streamlit/config.toml").exists()
