"""Work is reused only when it would come out the same, and damaged work is done again."""

import errno
import os
import sys
from dataclasses import replace
from importlib import import_module

import numpy as np
import pytest

from rumorcore.core import outputs
from rumorcore.core.errors import OutputError
from rumorcore.training import run_key
from rumorcore.training.corpora import Corpus
from rumorcore.training.examples import Examples
from rumorcore.training.fitter import Fitter
from rumorcore.training.folds import run_folds
from rumorcore.training.recipe import load_recipe
from rumorcore.training.splits import single_split
from tests.support.cases import labelled_threads

RECIPE = load_recipe("rvnn-td").with_training(epochs=2, cases_per_epoch=32)


@pytest.fixture(scope="module")
def examples():
    return Examples([Corpus("mine", labelled_threads(40))])


def name_of(fitter, examples, recipe=RECIPE):
    """`replace` gives a fitter that has no features in hand."""
    return replace(fitter).prepare(recipe, examples, single_split(examples)).name


@pytest.mark.parametrize("field", ["text", "stance"])
def test_a_runs_name_follows_its_features(fitter, examples, monkeypatch, field):
    before = name_of(fitter, examples)
    assert name_of(fitter, examples) == before
    assert name_of(fitter, examples, RECIPE.with_training(seed=1)) != before
    featurise = RECIPE.network_type.featurizer_type.__call__

    def changed(*arguments):
        first, *rest = featurise(*arguments)
        return [replace(first, **{field: getattr(first, field) + 0.01}), *rest]

    monkeypatch.setattr(RECIPE.network_type.featurizer_type, "__call__", changed)
    assert name_of(fitter, examples) != before


def test_a_key_follows_code_but_not_comments(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(
        sys.modules["rumorcore.models"],
        "__path__",
        [*sys.modules["rumorcore.models"].__path__, str(tmp_path)],
    )
    (tmp_path / "keyed_model.py").write_text(
        "from rumorcore.models.keyed import GAIN\nclass Model: ..."
    )

    def key(layer):
        (tmp_path / "keyed.py").write_text(layer)
        run_key._parsed.cache_clear()
        return run_key.run_key([import_module("keyed_model").Model])

    assert key("GAIN = 1") == key('"""Words."""\nGAIN  =  1  # more') != key("GAIN = 2")


def test_the_stance_model_sees_no_validation_or_test_event(fitter, examples):
    asked, split = [], single_split(examples)
    replace(fitter, stance=lambda events: asked.append(events)).prepare(RECIPE, examples, split)
    assert asked == [set(examples.events) - set(examples.events[split.train])]


def test_a_fold_is_reused_unless_it_is_damaged(fitter, examples, tmp_path, monkeypatch):
    runs, run = [], Fitter.run
    monkeypatch.setattr(Fitter, "run", lambda *given: runs.append(1) or run(*given))

    def fold():
        return run_folds({"a": RECIPE}, examples, [single_split(examples)], fitter, tmp_path)["a"][
            0
        ]

    first = fold()
    assert np.array_equal(fold().test, first.test) and len(runs) == 1
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:200])
    assert np.array_equal(fold().test, first.test) and len(runs) == 2


@pytest.mark.parametrize("cut", [None, "last.ckpt", "best.ckpt"])
def test_a_run_goes_on_after_a_full_disk(fitter, examples, tmp_path, monkeypatch, cut):
    split, move = single_split(examples), outputs.move_into_place
    unbroken = fitter.fit(RECIPE, examples, split, tmp_path / "unbroken")

    def fills_in_the_second_epoch(finished, path):
        if path.with_name("last.ckpt").exists():
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        move(finished, path)

    with monkeypatch.context() as patch:
        patch.setattr(outputs, "move_into_place", fills_in_the_second_epoch)
        with pytest.raises(OutputError, match="Free some disk space"):
            fitter.fit(RECIPE, examples, split, tmp_path / "work")
    if cut:
        (file,) = (tmp_path / "work").rglob(cut)
        file.write_bytes(file.read_bytes()[:5_000])
    resumed = fitter.fit(RECIPE, examples, split, tmp_path / "work")
    assert np.array_equal(resumed.on(split.test), unbroken.on(split.test))
