import shutil
from contextlib import contextmanager

import pytest
from huggingface_hub import ModelCard, constants

from rumorcore import Predictor
from rumorcore.backends.transformer import Pretrained
from rumorcore.core.errors import CheckpointError, NetworkError, OutputError
from rumorcore.models.checkpoints.locate import default_names, load_checkpoint
from rumorcore.models.checkpoints.store import FILES
from tests.release import SECOND
from tests.support.cases import example
from tests.support.hub import TOKEN, Hub, Repository
from tests.support.server import hanging_up, serving


@pytest.fixture
def hub_at(own_model, predictor, bridge, tmp_path):
    predictor.predict(bridge)  # the encoder loads from the real cache, before that is swapped

    @contextmanager
    def pointed(answer):
        with serving(answer) as address, pytest.MonkeyPatch.context() as patch:
            patch.setenv("HF_TOKEN", TOKEN)
            patch.setenv("RUMORCORE_FETCH", "on")
            settings = {
                "ENDPOINT": address,
                "HF_HUB_CACHE": str(tmp_path / "hub"),
                "HF_TOKEN_PATH": str(tmp_path / "no-token"),
                "HF_HUB_OFFLINE": False,
                "HUGGINGFACE_CO_URL_TEMPLATE": address + "/{repo_id}/resolve/{revision}/{filename}",
            }
            for name, value in settings.items():
                patch.setattr(constants, name, value)
            yield answer

    return pointed


@pytest.fixture
def hub(hub_at):
    with hub_at(Hub()) as stand_in:
        yield stand_in


def test_a_published_model_loads_by_id_and_predicts_the_same(
    hub, cli, own_model, predictor, bridge
):
    assert cli("publish", own_model, "demo/model").code == 0
    repository = hub.repositories["demo/model"]
    ((oid, files),) = repository.commits.items()
    assert repository.private and files.keys() == set(FILES)
    card = ModelCard(files["README.md"].decode())
    assert card.data.library_name == "rumorcore" and "--model demo/model" in card.text
    assert card.data.eval_results[0].dataset_type == "threads-jsonl"

    expected = predictor.using(own_model).predict(bridge).probabilities
    assert predictor.using("demo/model").predict(bridge).probabilities == expected
    cli("publish", "psin", "demo/model")
    assert load_checkpoint("demo/model").config.model == "psin"
    assert load_checkpoint(f"demo/model@{oid}").config.model == "ebgcn"


def test_every_default_is_published_and_loads_back(hub_at, cli, predictor, bridge):
    cases = [bridge, example("bridge-claim")]
    expected = predictor.predict(cases)  # while the pretrained transformers can still be found
    with hub_at(Hub()) as hub:
        assert cli("publish", "defaults", "demo/rumor").code == 0
        assert list(hub.repositories) == [f"demo/rumor-{name}" for name in default_names()]
        for name in default_names():
            assert load_checkpoint(f"demo/rumor-{name}").digest == load_checkpoint(name).digest
        ids = [
            f"demo/rumor-{name}" if name in default_names() else name for name in predictor.models
        ]
        found = predictor.using(ids).predict(cases)
    for ours, shipped in zip(found, expected, strict=True):
        assert ours.calibrated and ours.headline == shipped.headline
        assert ours.probabilities == pytest.approx(shipped.probabilities)
        assert list(ours.models.values()) == list(shipped.models.values())


def test_a_dry_run_needs_no_token_and_no_network(hub, cli, own_model, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delenv("HF_TOKEN")
        assert "model.safetensors" in cli("publish", own_model, "demo/model", "--dry-run").out
        assert "needs a Hugging Face token" in cli("publish", own_model, "demo/model").err
        assert hub.requests == 0
        patch.setenv("HF_TOKEN", "hf_other")
        assert "refused the token" in cli("publish", own_model, "demo/model").err


def test_a_private_upload_never_goes_to_a_public_repository(hub, cli, own_model):
    hub.repositories["demo/model"] = Repository()
    assert "is public" in cli("publish", own_model, "demo/model").err
    assert not hub.repositories["demo/model"].commits
    for name in ("demo/model", "demo/new"):
        assert cli("publish", own_model, name, "--public").code == 0
        assert hub.repositories[name].commits and not hub.repositories[name].private


def test_with_fetching_off_nothing_is_published(hub, cli, own_model):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUMORCORE_FETCH", "off")
        assert "RUMORCORE_FETCH" in cli("publish", own_model, "demo/model").err
    assert hub.requests == 0


def test_an_older_checkpoint_is_published_with_its_stance_reader(hub, cli):
    assert cli("publish", SECOND / "checkpoint", "demo/old").code == 0
    copies = (load_checkpoint(str(name)) for name in ("demo/old", SECOND / "checkpoint"))
    assert len({checkpoint.featurizer.fingerprint for checkpoint in copies}) == 1


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("demo/absent", "no such repository"),
        ("demo/bert@v9", "no such revision"),
        ("demo/bert", "another library's model"),
    ],
)
def test_each_wrong_id_has_its_message(hub, name, cause):
    hub.repositories["demo/bert"] = Repository()
    hub.repositories["demo/bert"].commit({"config.json": b'{"model_type": "bert"}'})
    with pytest.raises(CheckpointError, match=cause):
        Predictor(name)


def test_a_rejected_card_leaves_no_new_repository(hub, cli, own_model, tmp_path):
    card = shutil.copytree(own_model, tmp_path / "mine") / "README.md"
    card.write_text(card.read_text("utf-8").replace("---", "---\nlicense: mine", 1), "utf-8")
    hub.repositories["demo/old"] = Repository()
    for name in ("demo/new", "demo/old"):
        run = cli("publish", tmp_path / "mine", name, "--public")
        assert run.code == 2 and "refused the model card" in run.err and "license" in run.err
    assert list(hub.repositories) == ["demo/old"]


@pytest.mark.parametrize("load", [load_checkpoint, lambda name: Pretrained.named(name).folder()])
def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(hub, tmp_path, load):
    hub.repositories["demo/model"] = Repository()
    hub.repositories["demo/model"].commit({"config.json": b"{}"})
    (tmp_path / "hub").write_text("a file, where the cache's folder should be")
    with pytest.raises(OutputError, match="hub cannot be written"):
        load("demo/model")


def test_with_no_network_the_message_says_what_to_download(hub_at):
    with hub_at(hanging_up):
        with pytest.raises(NetworkError, match="could not be reached"):
            load_checkpoint("demo/model")
        with pytest.raises(NetworkError, match="hf download demo/encoder --revision v1"):
            Pretrained.named("demo/encoder@v1").folder()
