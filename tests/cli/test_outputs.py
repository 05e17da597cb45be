"""No command loses or damages a file, and a run that stops can go on."""

import csv
import errno
import json
import os
import re
import signal
import subprocess
from contextlib import closing

import pytest

from rumorcore import examples
from rumorcore.core.errors import OutputError
from rumorcore.core.outputs import cannot_write, locked
from rumorcore.desk import Desk
from rumorcore.training.task import Task
from rumorcore.verify.batch.resume import RowFile, resumable
from tests.support.cases import labelled_threads, tree, write_lines

QUICK = ["--model", "rvnn-td"]
THREAD = examples.FOLDER / "bridge.json"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    write_lines(tmp_path / "in" / "b.jsonl", labelled_threads(20))
    return tmp_path / "in"


@pytest.fixture
def stopped(cli, folder, monkeypatch):
    """Runs `predict` until the disk fills, in the middle of the eighth row."""
    write = RowFile.write

    def filling(self, lines):
        if "t0-7" not in lines:
            return write(self, lines)
        write(self, lines[:20])
        raise cannot_write(self.path, OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)))

    def run(*options):
        with monkeypatch.context() as patch:
            patch.setattr(RowFile, "write", filling)
            failed = cli("predict", folder, *QUICK, *options)
        assert failed.code == 2 and "Free some disk space" in failed.err

    return run


def ids_in(out):
    lines = out.read_text("utf-8-sig").splitlines()
    rows = csv.DictReader(lines) if out.suffix == ".csv" else map(json.loads, lines)
    return [row["id"] for row in rows]


@pytest.mark.parametrize("name", ["rows.jsonl", "rows [1].csv"])
def test_a_stopped_run_resumes_with_no_row_lost_or_doubled(cli, folder, stopped, tmp_path, name):
    out = tmp_path / name
    stopped("--out", out)
    assert not out.exists()
    assert "Resuming after the 7 rows" in cli("predict", folder, *QUICK, "--out", out).err
    assert ids_in(out) == [f"t0-{at}" for at in range(20)]
    assert {path.name for path in tmp_path.iterdir()} == {"in", name}
    assert "--overwrite" in cli("predict", folder, *QUICK, "--out", out).err


@pytest.mark.parametrize("change", ["a new file", "the same size and time"])
def test_a_run_does_not_resume_on_changed_inputs(cli, folder, stopped, tmp_path, change):
    out, data = tmp_path / "rows.jsonl", folder / "b.jsonl"
    stopped("--out", out)
    if change == "a new file":
        write_lines(folder / "a.jsonl", [tree([], id="t9-0")])
    else:
        before = data.stat()
        data.write_bytes(data.read_bytes().replace(b'"t0-0"', b'"t9-0"'))
        os.utime(data, ns=(before.st_atime_ns, before.st_mtime_ns))
    run = cli("predict", folder, *QUICK, "--out", out)
    assert run.code == 2 and "have changed" in run.err
    assert cli("predict", folder, *QUICK, "--out", out, "--overwrite").code == 0
    assert ids_in(out)[0] == "t9-0" and not list(tmp_path.glob("*.partial"))


def test_an_old_file_stays_until_the_new_one_is_whole(cli, folder, stopped, tmp_path):
    (out := tmp_path / "rows.jsonl").write_text("earlier\n")
    stopped("--out", out, "--overwrite")
    assert out.read_text() == "earlier\n"
    assert "Resuming" in cli("predict", folder, *QUICK, "--out", out, "--overwrite").err


def test_a_file_that_appears_during_a_run_is_not_replaced(tmp_path):
    with (
        pytest.raises(OutputError, match="--overwrite"),
        resumable(out := tmp_path / "a", [], 0) as rows,
    ):
        rows.write("A row\n")
        out.write_text("Notes")
    assert out.read_text() == "Notes"


@pytest.mark.parametrize(
    "verb",
    [
        ["predict", THREAD, "--out"],
        ["check", "It fell.", "--evidence", THREAD, "--save"],
        ["desk", "export", "--out"],
        ["report", THREAD, "--out"],
    ],
    ids=lambda verb: f"{verb[0]} {verb[-1]}",
)
def test_no_command_replaces_a_file_unasked_or_a_desk_at_all(cli, tmp_path, monkeypatch, verb):
    monkeypatch.chdir(tmp_path)
    (notes := tmp_path / "notes.json").write_text("My notes")
    with closing(Desk("desk.sqlite")) as desk:
        desk.add(tree([0]))
    unasked, asked = cli(*verb, notes), cli(*verb, "desk.sqlite", "--overwrite")
    assert (unasked.code, notes.read_text()) == (2, "My notes") and "--overwrite" in unasked.err
    assert asked.code == 2 and "is a database" in asked.err
    with closing(desk):
        assert list(desk) == [tree([0])]


@pytest.mark.parametrize("name", ["b.jsonl", "new.jsonl"])
@pytest.mark.parametrize(
    "verb", [["predict", "--overwrite"], ["evaluate", "psin"], ["train", "psin"]], ids=str
)
def test_no_output_is_an_input_or_lies_among_them(cli, folder, verb, name):
    before = (folder / "b.jsonl").read_bytes()
    for given in [folder, *folder.glob(name)]:
        run = cli(*verb, given, "--out", folder / name)
        assert run.code == 2 and "read" in run.err
    assert [path.read_bytes() for path in folder.iterdir()] == [before]


@pytest.mark.parametrize("verb", [["predict", *QUICK], ["train", "baseline"]], ids=str)
def test_a_second_run_on_one_output_is_refused(cli, folder, tmp_path, verb):
    with locked(tmp_path / "out"):
        run = cli(*verb, folder, "--out", tmp_path / "out")
    assert run.code == 2 and "Another run is writing" in run.err


def convert_into(command, given, target):
    with open(target, "ab") as sink:
        run = subprocess.run([*command, "convert", given], stdout=sink, stderr=subprocess.PIPE)
    (message,) = run.stderr.decode().splitlines()
    assert run.returncode == 2
    return message


def test_output_that_the_shell_sends_to_an_input_is_refused(command, folder):
    assert "would be read as an input" in convert_into(command, folder, folder / "all.jsonl")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_gets_one_message(cli, command, folder):
    assert "Free some disk space" in convert_into(command, folder, "/dev/full")
    assert "Free some disk space" in cli("predict", folder, *QUICK, "--out", "/dev/full").err


@pytest.mark.parametrize("style", [None, "table", "csv", "jsonl"])
def test_no_control_character_reaches_the_terminal(cli, tmp_path, style):
    text = "It fell\x1b[2J\x00\x07\x7f\x9b31m down"
    data = write_lines(tmp_path / "nasty.jsonl", [tree([], [text], id=text, event=text)])
    run = cli("predict", data, *QUICK, "--format", style) if style else cli("convert", data)
    assert run.code == 0 and not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", run.out + run.err)
    if style in (None, "jsonl"):
        assert json.loads(run.out)["id"] == text


def test_training_that_is_told_to_stop_does_not_report_success(cli, threads_file, tmp_path):
    step = Task.training_step

    def stopped(task, batch):
        signal.raise_signal(signal.SIGTERM)
        return step(task, batch)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Task, "training_step", stopped)
        run = cli("train", "rvnn-td", threads_file, "--out", tmp_path / "model", "--epochs", 1)
    assert run.code == 143 and not (tmp_path / "model").exists()
