import hashlib
import io
import tarfile

import pytest

from rumorcore.training.corpora import download
from tests.support.server import serving

FOLDER = "all-rnr-annotated-threads"


def archive(name):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as members:
        members.addfile(tarfile.TarInfo(name))
    return content.getvalue()


@pytest.fixture
def fetch(cli, tmp_path, monkeypatch):
    if not hasattr(tarfile, "data_filter"):
        pytest.skip("unpacking needs Python 3.11.4")

    monkeypatch.setenv("RUMORCORE_FETCH", "on")

    def run(sent, expected=None, status=200):
        with serving(lambda request: (status, sent)) as address:
            remote = download.Remote(
                f"{address}/1", hashlib.md5(expected or sent).hexdigest(), FOLDER
            )
            monkeypatch.setitem(download.REMOTES, "pheme", (remote,))
            return cli("download", "pheme", "--data-dir", tmp_path / "data", "--mirror", address)

    return run


def test_a_corpus_is_fetched_once_and_unpacked(fetch, tmp_path):
    run = fetch(archive(f"{FOLDER}/a.json"))
    assert (run.code, run.out.strip()) == (0, str(tmp_path / "data" / FOLDER))
    assert (tmp_path / "data" / FOLDER / "a.json").exists()
    assert fetch(b"", status=500).code == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((archive(f"{FOLDER}/a.json"), b"other"), "checksum"),
        ((archive("../../../outside.json"),), "unsafe"),
        ((b"gone", None, 404), "could not be fetched"),
    ],
)
def test_a_bad_download_leaves_nothing(fetch, tmp_path, arguments, cause):
    run = fetch(*arguments)
    assert run.code == 2 and cause in run.err
    assert [path.name for path in tmp_path.rglob("*")] == ["data"]


def test_a_python_that_cannot_unpack_safely_fetches_no_archive(fetch, tmp_path, monkeypatch):
    monkeypatch.delattr(tarfile, "data_filter")
    run = fetch(archive(f"{FOLDER}/a.json"))
    assert run.code == 2 and "Python 3.11.4" in run.err
    assert not list(tmp_path.iterdir())


def test_with_fetching_off_nothing_is_downloaded(fetch, tmp_path, monkeypatch):
    monkeypatch.setenv("RUMORCORE_FETCH", "off")
    run = fetch(archive(f"{FOLDER}/a.json"))
    assert run.code == 2 and "RUMORCORE_FETCH" in run.err and not list(tmp_path.iterdir())


def test_a_corpus_with_no_official_address_says_so(cli):
    assert "no single official download" in cli("download", "twitter-threads").err
