import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.evidence.items import Item
from rumorcore.evidence.layout import LibraryError
from rumorcore.evidence.library import Library
from rumorcore.evidence.numbers import numbers_differ
from rumorcore.evidence.ratings import plain_meaning
from rumorcore.evidence.wording import query_of
from tests.support.checks import BRIDGE, CHECKS, STANDS, feed, json_lines

ITEMS = [Item(**check) for check in CHECKS]
RELEASED = Path(__file__).parents[1] / "release" / "stored" / "0.2" / "library.sqlite"
BODIES, OF_A_PAGE = "SELECT body FROM items ORDER BY number", {"from_page", "publisher"}
KILLED_WHILE_ENCODING = """
import os, sys, pathlib
from rumorcore.evidence import index, library
index._PASSAGES_A_COMMIT = 2
kill = lambda done, total: done and os.kill(os.getpid(), 9)
library.Library(pathlib.Path(sys.argv[1])).search("Any bridge", progress=kill)
"""


@pytest.mark.parametrize(
    ("query", "found", "same", "bearing"),
    [
        (
            "BREAKING: Wexmouth's harbour bridge has fallen down https://a.example/b",
            "bridge",
            True,
            "refutes",
        ),
        ("The harbour bridge in Wexmouth has not collapsed.", "bridge", False, None),
        ("The harbour bridge in Wexmouth is being repainted.", "bridge", False, None),
        ("40 people fell ill from the tap water in Dunmarsh", "water", True, "supports"),
        ("400 people fell ill from the tap water in Dunmarsh", "water", False, None),
        ("Wolves are roaming the centre of Karsholm", "wolves", True, None),
    ],
)
def test_only_the_same_claim_with_a_plain_rating_has_a_bearing(
    library, query, found, same, bearing
):
    best, *others = library.search(query)
    assert best.item.id == found and best.related
    assert (best.same_claim, best.bearing) == (same, bearing)
    assert not any(match.same_claim or match.score > best.score for match in others)


def test_a_past_check_is_of_the_same_claim(library):
    assert library.past_check(BRIDGE).item.id == "bridge"
    assert library.past_check(STANDS) is None


def test_a_true_claim_does_not_vouch_for_more_than_it_says(library):
    best, *_ = library.search("Forty people fell ill from Dunmarsh's water, and the mayor hid it.")
    assert best.item.id == "water" and best.bearing is None


@pytest.mark.parametrize("query", ['a" OR NEAR(b) * ^forms:-', "Ticket prices rise", "橋", "?!"])
def test_an_unrelated_query_is_only_words(library, query):
    assert not any(match.related for match in library.search(query))


def test_an_article_is_found_by_its_passage_and_is_never_the_same_claim(library):
    filler = " ".join(f"The choir sang song number {n} that evening." for n in range(40))
    library.add([Item(id="story.txt", text=f"{filler} Two tigers escaped from Brennock zoo.")], "a")
    best, *others = library.search("Tigers have escaped from the zoo in Brennock")
    assert "tigers" in best.passage and best.related and not best.same_claim
    assert "story.txt" not in [match.item.id for match in others]


def test_adding_again_encodes_nothing_and_doubles_nothing(library, monkeypatch):
    monkeypatch.setattr(library.matcher, "encode", None)
    copy = ITEMS[0].model_copy(update={"id": None, "title": None})
    tally = library.add([*ITEMS, copy], "again.csv")
    assert (tally.read, tally.added, tally.updated, len(library)) == (5, 0, 0, 4)


def test_an_edit_replaces_but_another_files_row_number_does_not(library):
    edited = Item(id="7", claim="Drinking warm lemon water cures cancer.", rating="False")
    tally = library.add([edited, Item(id="7", claim="The moon is hollow.")], "checks.jsonl")
    assert (tally.added, tally.updated) == (1, 1)
    assert library.search("Lemon water cures cancer")[0].item == edited


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize("second_file", ["a.csv", "b.csv"])
def test_two_tables_numbered_alike_keep_all_their_checks(empty, named, second_file):
    for town, name in (("Millbrook", "a.csv"), ("Eastport", second_file)):
        claims = [f"The {town} bridge has collapsed", f"The mayor of {town} was arrested for fraud"]
        publisher = f"{town} Checks" if named else None
        checks = [Item(id=at, claim=own, publisher=publisher) for at, own in enumerate(claims, 1)]
        assert empty.add(checks, name).added == 2
    assert len(empty) == 4


@pytest.mark.parametrize(
    ("query", "same"),
    [
        ("El puente del puerto de Wexmouth se ha derrumbado.", True),
        ("El puente del puerto de Wexmouth no se ha derrumbado.", False),
    ],
)
def test_a_translation_is_shown_its_check_and_its_negation_is_not_the_same_claim(
    library, query, same
):
    best, *others = library.search(query)
    assert (best.item.id, best.related, best.same_claim) == ("bridge", True, same)
    assert not any(match.related for match in others)


def test_an_english_claim_finds_a_check_in_another_language(library):
    check = Item(id="tigres", claim="Dos tigres se escaparon del zoológico de Brennock.")
    library.add([check], "es.csv")
    assert library.past_check("Two tigers escaped from the zoo in Brennock.").item == check


def test_a_released_library_opens_whole_without_encoding(tmp_path, predictor):
    path = Path(shutil.copy(RELEASED, tmp_path))
    with closing(sqlite3.connect(path)) as database:
        before = [Item.model_validate_json(own) for (own,) in database.execute(BODIES)]
    library, shown = Library(path, predictor.bases), []
    assert [own.model_dump(exclude=OF_A_PAGE) for own in library.items()] == [
        own.model_dump(exclude=OF_A_PAGE) for own in before
    ]
    check = next(own for own in before if own.claim)
    best, *_ = library.search(check.claim, progress=lambda *done: shown.append(done))
    assert best.item == check and best.bearing and len(shown) == 1  # as languages are detected


def test_vectors_of_an_older_encoder_are_replaced_though_the_program_is_killed(library, command):
    def encoders():
        with closing(sqlite3.connect(library.path)) as database:
            return [own for (own,) in database.execute("SELECT encoder FROM vectors ORDER BY 1")]

    with closing(sqlite3.connect(library.path)) as database, database:
        database.execute("UPDATE vectors SET encoder = 'an older one', vector = zeroblob(64)")
    killed = subprocess.run([command[0], "-c", KILLED_WHILE_ENCODING, library.path], check=False)
    assert killed.returncode == -9 and encoders().count("an older one") == 2

    reopened, shown = Library(library.path, library.matcher.bases), []
    best, *_ = reopened.search(CHECKS[3]["claim"], progress=lambda *done: shown.append(done))
    assert best.item == ITEMS[3] and best.same_claim and reopened.items() == ITEMS
    assert shown == [(0, 2)] and encoders() == [str(DEFAULT_ENCODER)] * 4


def test_two_publishers_checks_of_one_claim_are_both_found(library):
    library.add([Item(claim=BRIDGE, url="https://other.example/1", rating="Fake")], "other")
    ratings = {match.item.rating for match in library.search(BRIDGE) if match.same_claim}
    assert ratings == {"False", "Fake"}


def test_a_stopped_run_keeps_its_work(empty, monkeypatch):
    def stopped():
        yield from ITEMS[:3]
        raise KeyboardInterrupt

    monkeypatch.setattr("rumorcore.evidence.library._ITEMS_A_COMMIT", 2)
    with pytest.raises(KeyboardInterrupt):
        empty.add(stopped(), "checks")
    assert len(empty) == 2 and empty.add(ITEMS, "checks").added == 2
    assert empty.items() == ITEMS


def test_a_search_sees_what_another_program_removed(library):
    assert library.search(BRIDGE)[0].item.id == "bridge"
    assert Library(library.path).remove(["bridge"], "another.csv") == 0
    assert Library(library.path).remove(["bridge"]) == 1
    assert "bridge" not in [match.item.id for match in library.search(BRIDGE)]
    assert library.remove(origin="checks.jsonl") == 3 and library.search(BRIDGE) == []


def test_only_adding_makes_the_file(empty):
    assert (len(empty), empty.search(BRIDGE), empty.items(), empty.remove(["a"])) == (0, [], [], 0)
    assert not empty.path.exists()


def test_a_newer_library_or_another_file_is_refused_and_left_alone(library, tmp_path):
    sqlite3.connect(library.path).execute("PRAGMA user_version = 99").connection.close()
    (other := tmp_path / "notes.txt").write_text(STANDS * 9)
    for path, cause in ((library.path, "newer"), (other, "not a library")):
        before = path.read_bytes()
        with pytest.raises(LibraryError, match=cause):
            Library(path).add(ITEMS, "checks")
        assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("first", "second", "differ"),
    [
        ("forty-two people", "42 people", False),
        ("$2.5 million", "2,500,000 dollars", False),
        ("6.000 votos, 3,1 %", "6k votes, 3.1%", False),
        ("No one knew of the 12", "12 were hidden in 2024", False),
        ("12 were hidden", "They were hidden in 2024", False),
        ("12 were hidden in 2019", "12 were hidden in 2024", True),
        ("2 million", "2 billion", True),
        ("two tigers in 2024", "five tigers in 2024", True),
    ],
)
def test_numbers_are_compared_by_value(first, second, differ):
    assert numbers_differ(first, second) == differ


def test_only_a_whole_plain_rating_has_a_meaning():
    assert plain_meaning("TRUE.") == "supports"
    assert plain_meaning("Falso") == plain_meaning("Not true") == "refutes"
    unclear = ("Mostly False", "Half true", "True, but", "False?", "Satire", "1 of 5", "", None)
    assert not any(map(plain_meaning, unclear))


def test_a_copied_post_loses_its_links_and_signature():
    post = "Gone! #HarbourBridgepic.twitter.com/Ab1 — Demo Ann (@demo_ann) March 1, 2026"
    assert query_of(post) == "Gone! Harbour Bridge — Demo Ann"


def test_the_commands(cli, tmp_path):
    (checks := tmp_path / "checks.jsonl").write_text(json_lines([*CHECKS, {"title": "No claim"}]))
    own = ["--library", tmp_path / "new" / "library.sqlite"]
    added = cli("library", "add", checks, *own)
    assert added.code == 1 and "line 5" in added.err and "Added 4" in added.err
    (bare := tmp_path / "bare.csv").write_text(f"claim,Desk note\n{BRIDGE},Ask Ann")
    unrated = cli("library", "add", bare, "--library", tmp_path / "other.sqlite")
    assert unrated.code == 0 and "Left out: Desk note. It has no ratings" in unrated.err
    found = cli("library", "search", "--queries", checks, "--format", "jsonl", *own)
    rows = [json.loads(line) for line in found.out.splitlines()]
    assert [row["query"] for row in rows] == [*(check["claim"] for check in CHECKS), None]
    assert [row["matches"][0]["id"] for row in rows[:4]] == [check["id"] for check in CHECKS]
    assert "Same claim  bridge" in cli("library", "search", BRIDGE, *own).out
    assert cli("library", "remove", "bridge", *own).code == 0
    assert cli("library", "remove", *own).code == 2
    listed = cli("library", "list", "--format", "jsonl", *own).out
    assert list(map(json.loads, listed.splitlines())) == CHECKS[1:]


def test_the_public_feed_is_fetched_unless_fetching_is_off(cli, web, tmp_path, monkeypatch):
    command = ["library", "add", "datacommons", "--library", tmp_path / "library.sqlite"]
    web.hosts["storage.googleapis.com"] = lambda _: (503, b"")
    assert "HTTP 503" in cli(*command).err
    web.hosts["storage.googleapis.com"] = lambda _: (200, feed(CHECKS))
    assert "Added 4" in cli(*command).err and "already there 4" in cli(*command).err
    monkeypatch.setenv("RUMORCORE_FETCH", "off")
    assert cli(*command).code == 2 and len(web.requests) == 3
