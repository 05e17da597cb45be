import io
import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from rumorcore.core import Claim, Quote, Review, limits
from rumorcore.core.errors import InputError, LimitError
from rumorcore.desk import Collection, ConflictError, Desk, DeskError, database, edits
from rumorcore.desk.store import UNRATED
from rumorcore.service.cases import import_desk
from tests.support.cases import HOSTILE, tree

ZOO = Claim(claim="The zoo has closed.", evidence=["It is open.", "It has lions.", "It closed."])
THREAD = tree([0, 1], ["Le café est fermé", HOSTILE, "No"], id="cafe")
UNFINISHED = Claim(claim="", evidence=[{"text": "", "url": "www.x.example"}], review=Review())
BATCH = Collection(name="Storm", cases=[THREAD, ZOO], edits={"names": {"a": "The bridge"}})


def lay_out(monkeypatch, **changes):
    monkeypatch.setattr("rumorcore.desk.store.LAYOUT", replace(database.LAYOUT, **changes))


@pytest.fixture
def desk(tmp_path):
    with closing(Desk(tmp_path / "new folder" / "desk.sqlite")) as opened:
        yield opened


def run_sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def titles(listings):
    return [listing.title for listing in listings]


@pytest.mark.parametrize("item", [ZOO, THREAD, UNFINISHED, BATCH])
def test_an_item_comes_back_whole_from_the_file(desk, item):
    assert Desk(desk.path).load(desk.add(item).key).item == item


def test_an_edit_to_a_thread_does_not_write_its_posts_again(desk):
    saved = desk.add(THREAD)
    run_sql(
        desk.path, "CREATE TRIGGER kept BEFORE INSERT ON bodies BEGIN SELECT RAISE(FAIL, 'x'); END"
    )
    edited = edits.with_more_evidence(edits.with_stance(THREAD, "2", "deny"), ZOO.evidence)
    desk.save(saved, edited)
    assert desk.load(saved.key).item == THREAD.replace(
        review={"stances": {"2": "deny"}}, evidence=ZOO.evidence
    )


def test_the_list_is_by_last_edit_and_filters(desk):
    zoo = desk.add(ZOO)
    desk.add(THREAD)
    desk.save(zoo, edits.with_review(ZOO, rating="false", conclusion="Opened on Monday"))
    assert titles(desk.recent()) == [ZOO.claim, THREAD.text]
    assert titles(desk.recent(rating=UNRATED)) == [THREAD.text]
    assert titles(desk.recent("monday ZOO", rating="false")) == [ZOO.claim]
    assert desk.recent("monday", rating="true") == desk.recent("zoo cafe") == []
    (rated,) = desk.rated_claims()
    assert (rated.id, rated.claim, rated.review.rating) == (zoo.key, ZOO.claim, "false")


@pytest.mark.parametrize("words", ["CAFE ferm", "le", '"5G" OR', "100%", "大桥", "桥倒塌", "a*"])
def test_a_search_takes_words_as_typed_in_any_script(desk, words):
    text = 'Le café est fermé: "5G" or 100% a* 大桥倒塌了'
    desk.add(Claim(claim=text, evidence=[]))
    desk.add(Claim(claim="Nothing", evidence=[]))
    assert titles(desk.recent(words)) == [text]


def test_opening_again_finds_the_same_case_or_the_work_on_it(desk):
    saved = desk.add(THREAD)
    assert desk.find(THREAD) == saved.key
    rated = desk.save(saved, edits.with_review(THREAD, rating="true")).item
    assert desk.find(THREAD) is None
    assert desk.find(THREAD, edited=True) == desk.find(rated) == saved.key


def test_two_tabs_that_change_different_things_keep_both(desk):
    saved = desk.add(THREAD)
    desk.save(saved, edits.with_stance(edits.with_review(THREAD, rating="false"), "1", "deny"))
    mine = edits.with_stance(edits.with_fields(THREAD, speaker="Demo"), "2", "query")
    assert (both := desk.save(saved, mine).item) == desk.load(saved.key).item
    assert (both.speaker, both.review.rating) == ("Demo", "false")
    assert both.review.stances == {"1": "deny", "2": "query"}


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        (edits.with_review(ZOO, conclusion="Open"), edits.with_review(ZOO, conclusion="Closed")),
        (edits.with_bearing(ZOO, 1, "reports"), edits.with_bearing(ZOO, 1, "refutes")),
        (edits.with_passage(ZOO, 2, text="It opened."), edits.without_passage(ZOO, 0)),
    ],
)
def test_two_tabs_that_change_one_thing_are_a_conflict(desk, theirs, mine):
    saved = desk.add(ZOO)
    desk.save(saved, theirs)
    with pytest.raises(ConflictError) as conflict:
        desk.save(saved, mine)
    assert conflict.value.theirs.item == desk.load(saved.key).item == theirs


def test_a_judgement_from_a_stale_tab_stays_with_what_that_tab_showed(desk):
    saved = desk.add(ZOO)
    desk.save(saved, edits.without_passage(ZOO, 0))
    mine = edits.with_quote(edits.with_bearing(ZOO, 1, "neither"), Quote(passage=2, text="It"))
    both = desk.save(saved, mine)
    assert (both.item.review.bearings, both.item.review.quotes[0].passage) == ({0: "neither"}, 1)
    desk.save(both, both.item.replace(claim="The zoo has not closed."))
    review = desk.save(both, edits.with_review(both.item, rating="false")).item.review
    assert review.rating is None and {own.value for own in review.lapsed} == {"false", "neither"}


def test_a_deleted_case_can_be_restored_for_thirty_days(desk):
    old, recent = desk.add(ZOO), desk.add(edits.with_review(THREAD, rating="true"))
    for saved, days in ((old, 31), (recent, 29)):
        desk.delete(saved.key)
        moment = f"strftime('%Y-%m-%dT%H:%M:%S+00:00', 'now', '-{days} days')"
        run_sql(desk.path, f"UPDATE items SET deleted = {moment} WHERE key = '{saved.key}'")
    assert list(desk) == desk.recent() == desk.recent("cafe") == desk.rated_claims() == []
    assert titles(Desk(desk.path).deleted()) == [THREAD.text]
    desk.restore(old.key)
    desk.restore(recent.key)
    assert list(desk) == [recent.item] and desk.deleted() == []


def test_a_deleted_case_is_not_saved_back_in_silence(desk):
    saved = desk.add(ZOO)
    desk.delete(saved.key)
    with pytest.raises(ConflictError, match="deleted"):
        desk.save(saved, ZOO.replace(speaker="Demo"))


def test_erasing_leaves_none_of_its_text_in_the_file(desk):
    for number in range(30):
        desk.add(ZOO.replace(id=str(number)))
    saved = desk.add(tree([0], ["жёлтый qzx source", "qzx reply " * 2_000]))
    saved = desk.save(saved, edits.with_review(saved.item, conclusion="qzx draft"))
    desk.save(saved, edits.with_review(saved.item, conclusion="final"))
    assert b"qzx" in desk.path.read_bytes()
    desk.delete(saved.key)
    desk.erase(saved.key)
    left = b"".join(file.read_bytes() for file in desk.path.parent.iterdir())
    assert b"qzx" not in left and "лт".encode() not in left
    assert len(desk.recent("zoo", most=99)) == 30


def test_a_kill_in_mid_save_loses_only_that_edit(desk):
    key = desk.add(ZOO).key
    program = """
import os, sys
from rumorcore.desk import Desk, items
desk = Desk(sys.argv[1])
saved = desk.load(sys.argv[2])
saved = desk.save(saved, saved.item.replace(speaker="Kept"))
items.searched_words = lambda item: os._exit(9)  # the last step of a save
desk.save(saved, saved.item.replace(speaker="Lost", evidence=["x" * 99_000] * 60))
"""
    assert subprocess.run([sys.executable, "-c", program, desk.path, key]).returncode == 9
    assert desk.load(key).item == ZOO.replace(speaker="Kept")
    assert titles(desk.recent("kept")) == [ZOO.claim]
    (copy := desk.path.with_name("copy")).write_bytes(desk.path.read_bytes())
    assert Desk(copy).load(key).item.speaker == "Kept"


def test_a_locked_desk_can_be_read_and_says_that_it_cannot_be_written(desk, monkeypatch):
    lay_out(monkeypatch, lock_wait_seconds=0)
    saved = desk.add(ZOO)
    with closing(sqlite3.connect(desk.path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert list(Desk(desk.path)) == [ZOO]
        with pytest.raises(DeskError, match="locked by another program"):
            Desk(desk.path).save(saved, ZOO.replace(speaker="Demo"))
    assert desk.save(saved, ZOO.replace(speaker="Demo")).item.speaker == "Demo"


def test_a_full_desk_says_so_and_keeps_what_it_had():
    desk = Desk(most_bytes=150_000)
    saved = desk.add(ZOO)
    with pytest.raises(DeskError, match="is full"):
        desk.save(saved, ZOO.replace(evidence=["x" * 99_000] * 2))
    assert desk.load(saved.key) == saved


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:9_000]), "is damaged"),
        (lambda path: path.write_text("Notes. " * 99), "is not a desk"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer rumorcore"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "another kind of database"),
        (lambda path: run_sql(path, "UPDATE items SET head = '{'"), "a damaged case"),
    ],
)
def test_a_desk_that_cannot_be_used_gets_a_message_and_is_left_alone(desk, spoil, words):
    key = desk.add(ZOO).key
    desk.close()
    spoil(desk.path)
    before = desk.path.read_bytes()
    with pytest.raises(DeskError, match=words):
        Desk(desk.path).load(key)
    assert desk.path.read_bytes() == before


def test_an_older_desk_is_migrated_whole_or_not_at_all(desk, monkeypatch):
    key, released = desk.add(ZOO).key, list(database.LAYOUT.migrations)
    change = "CREATE TABLE tags (key TEXT)"
    lay_out(monkeypatch, migrations=[*released, (change, "not SQL")])
    with pytest.raises(DeskError):
        Desk(desk.path).load(key)
    assert run_sql(desk.path, "PRAGMA user_version") == [(len(released),)]
    lay_out(monkeypatch, migrations=[*released, (change,)])
    assert Desk(desk.path).load(key).item == ZOO
    assert run_sql(desk.path, "PRAGMA user_version") == [(len(released) + 1,)]


def test_everything_exports_and_imports_whole_and_once(desk, cli, tmp_path):
    reviewed = edits.with_review(
        ZOO, rating="mixed", conclusion="A\u2028B", bearings={1: "reports"}
    )
    everything = [reviewed, THREAD, UNFINISHED, BATCH]
    desk.add_new(everything)
    (file := tmp_path / "cases.jsonl").write_text(
        cli("desk", "export", "--desk", desk.path).out, "utf-8-sig"
    )
    for added in (4, 0):
        assert f"Added {added}" in cli("desk", "import", file, "--desk", tmp_path / "b").err
    assert list(Desk(tmp_path / "b")) == everything
    assert cli("desk", "export", "--desk", tmp_path / "none").code == 2


@pytest.mark.parametrize("line", ["{oops", "[]", '{"posts": 3}', json.dumps({"claim": "x" * 2001})])
def test_one_bad_line_imports_nothing(desk, line):
    with pytest.raises(InputError, match="Line 2"):
        import_desk(desk, [io.BytesIO(f"{ZOO.to_json()}\n{line}".encode())])
    assert list(desk) == []


def test_a_line_past_the_limit_is_refused_but_a_large_collection_comes_back(desk, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", replace(limits.DOCUMENT_BYTES, most=300))
    with pytest.raises(LimitError, match="Line 1: Past the limit of 50 MB"):
        import_desk(desk, [io.BytesIO(THREAD.to_json().encode())])
    assert import_desk(desk, [io.BytesIO(f"{BATCH.to_json()}\n{ZOO.to_json()}".encode())])[0] == 2


def test_others_can_save_during_an_import(desk, monkeypatch):
    lay_out(monkeypatch, lock_wait_seconds=0)

    def arriving():
        for number in range(450):
            if number == 400:
                Desk(desk.path).add(THREAD)
            yield ZOO.replace(id=str(number))

    assert desk.add_new(arriving()) == 450 and desk.find(THREAD)


def test_a_backup_is_written_whole_or_not_at_all(desk, cli, tmp_path):
    desk.add_new([ZOO, THREAD])
    export = ["desk", "export", "--desk", desk.path, "--out", backup := tmp_path / "cases.jsonl"]
    assert cli(*export).code == 0 and len((whole := backup.read_bytes()).splitlines()) == 2
    assert "--overwrite" in cli(*export).err
    run_sql(desk.path, "UPDATE items SET head = '{' WHERE kind = 'cascade'")
    assert cli(*export, "--overwrite").code == 2 and backup.read_bytes() == whole


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
def test_an_export_to_a_full_disk_names_the_remedy(desk, command):
    desk.add(ZOO)
    with Path("/dev/full").open("w") as full:
        arguments = [*command, "desk", "export", "--desk", desk.path]
        run = subprocess.run(arguments, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.returncode == 2 and "Free some disk space" in run.stderr


def test_an_old_sqlite_is_named(desk, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    with pytest.raises(DeskError, match=r"needs SQLite 3\.34"):
        desk.add(ZOO)
