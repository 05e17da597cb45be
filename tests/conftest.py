import os
import sys
from typing import NamedTuple

import pytest
from hypothesis import settings

from tests.support.cases import example, labelled_threads, write_lines
from tests.support.web import make_believe_web

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("there is no CUDA GPU")


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """No test reads the developer's settings, or writes to their cache or desk."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("RUMORCORE_")]:
            patch.delenv(name)
        patch.setenv("RUMORCORE_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data-home")))
        patch.setenv("RUMORCORE_FETCH", "off")
        patch.setenv("RUMORCORE_LIBRARY", str(tmp_path_factory.mktemp("library") / "none.sqlite"))
        yield


@pytest.fixture(scope="session")
def predictor():
    from rumorcore import Predictor

    return Predictor(device="cpu")


@pytest.fixture(scope="session")
def encoder(predictor):
    return predictor.member("psin").encoder


@pytest.fixture(scope="session")
def fitter(own_settings):
    from rumorcore.core.settings import load_settings
    from rumorcore.training.fitter import make_fitter
    from rumorcore.training.recipe import ENCODERS

    return make_fitter(ENCODERS["cascade"], load_settings(device="cpu"))


@pytest.fixture(scope="session")
def bridge():
    return example("bridge")


@pytest.fixture(scope="session")
def threads_file(tmp_path_factory):
    return write_lines(tmp_path_factory.mktemp("data") / "threads.jsonl", labelled_threads(120))


@pytest.fixture(scope="session")
def own_model(tmp_path_factory, threads_file, own_settings):
    """A user's checkpoint, with the classes Hoax and Real."""
    from rumorcore.cli import main

    out = tmp_path_factory.mktemp("models") / "my-model"
    with pytest.raises(SystemExit, match="0"):
        main(["train", "ebgcn", str(threads_file), "--out", str(out), "--epochs", "3"])
    return out


@pytest.fixture
def web():
    """Fetching is on, and reaches only the stand-ins that the test puts in `web.hosts`."""
    with make_believe_web() as web:
        yield web


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    from rumorcore.cli import main

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return Run(ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def command():
    """The command line, for a process of its own."""
    return [sys.executable, "-m", "rumorcore"]
