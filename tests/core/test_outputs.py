import errno
import os
import sqlite3
import threading
from contextlib import closing

import pytest

from rumorcore.core.errors import OutputError
from rumorcore.core.outputs import (
    check_output,
    guard_outputs,
    locked,
    write_file,
    write_folder,
    writing,
)

needs_posix = pytest.mark.skipif(os.name != "posix", reason="uses links, modes and pipes")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "data.jsonl").write_text("labelled")
    return tmp_path / "in" / "data.jsonl"


@needs_posix
def test_an_input_is_refused_under_any_name(data, tmp_path):
    (tmp_path / "soft").symlink_to(data)
    (tmp_path / "hard").hardlink_to(data)
    for name in (data, tmp_path / "in/../in/data.jsonl", tmp_path / "soft", tmp_path / "hard"):
        for given in (data, data.parent):
            with pytest.raises(OutputError, match="read"):
                write_file(name, "scores", [None, "https://a.example/b", given])
    assert data.read_text() == "labelled"


def test_nothing_is_written_into_an_input_folder_or_over_a_folder_of_inputs(data):
    with pytest.raises(OutputError, match="read back"):
        check_output(data.parent / "deeper" / "new.csv", [data.parent])
    with pytest.raises(OutputError, match="files to read"):
        check_output(data.parent, [data], is_folder=True)
    check_output(data.parent / "new.csv", [data])


def test_a_full_disk_leaves_the_old_file_and_nothing_else(data):
    with pytest.raises(OutputError, match="Free some disk space"), writing(data) as file:
        file.write(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert data.read_text() == "labelled" and list(data.parent.iterdir()) == [data]


def test_a_second_writer_is_refused_until_the_first_ends(data):
    with locked(data), pytest.raises(OutputError, match="Another run"):
        write_file(data, "second")
    write_file(data, "café")
    assert data.read_bytes() == "café".encode() and list(data.parent.iterdir()) == [data]


@needs_posix
def test_a_link_and_the_permissions_outlive_a_replacement(data, tmp_path):
    data.chmod(0o600)
    (tmp_path / "link").symlink_to(data)
    write_file(tmp_path / "link", "new")
    assert (tmp_path / "link").is_symlink() and data.read_text() == "new"
    assert data.stat().st_mode & 0o777 == 0o600


@needs_posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe, received = tmp_path / "pipe", []
    os.mkfifo(pipe)
    reader = threading.Thread(target=lambda: received.append(pipe.read_text()), daemon=True)
    reader.start()
    write_file(pipe, "rows")
    reader.join(10)
    assert received == ["rows"] and pipe.is_fifo()


def test_a_folder_is_replaced_whole(data, tmp_path):
    write_folder(data.parent, {"a": b"1", "inner/b": b"2"})
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["a", "b", "in", "inner"]


@pytest.mark.parametrize(("name", "cause"), [("in", "is a folder"), ("in/data.jsonl/x", "not a")])
def test_a_place_that_cannot_be_a_file_is_named(data, tmp_path, name, cause):
    with pytest.raises(OutputError, match=cause):
        write_file(tmp_path / name, "")


def test_a_file_is_replaced_only_when_asked_and_a_database_never(data, tmp_path):
    with pytest.raises(OutputError, match="--overwrite"):
        guard_outputs([None, tmp_path / "new", data], overwrite=False)
    guard_outputs([data], overwrite=True)
    with pytest.raises(OutputError, match="two outputs"):
        guard_outputs([tmp_path / "a", tmp_path / "in/../a"], overwrite=True)
    with closing(sqlite3.connect(tmp_path / "desk")) as desk:
        desk.execute("CREATE TABLE cases (text)")
    with pytest.raises(OutputError, match="is a database"):
        guard_outputs([tmp_path / "desk"], overwrite=True)


def test_a_file_that_appears_during_the_work_is_not_replaced(tmp_path):
    with pytest.raises(OutputError), writing(path := tmp_path / "out", overwrite=False):
        path.write_text("theirs")
    assert path.read_text() == "theirs"
