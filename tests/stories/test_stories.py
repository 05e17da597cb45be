import csv
import io
import json
from datetime import UTC, datetime, timedelta

import networkx
import openpyxl
import pytest

import rumorcore
from rumorcore import Cascade, Claim, group_stories, read
from rumorcore.evidence.items import Item
from rumorcore.evidence.library import Library
from rumorcore.ingest import Upload
from rumorcore.stories.edits import Edits
from rumorcore.stories.finder import StoryFinder
from rumorcore.stories.period import Period
from rumorcore.stories.similarity import Method, Similarity
from rumorcore.stories.story import THRESHOLD
from rumorcore.stories.wording import claim_wording, title_wording
from tests.support import storm
from train.common import read_result


@pytest.fixture(scope="module")
def cases():
    return read(storm.PATH)


@pytest.fixture(scope="module")
def finder(cases, predictor):
    return StoryFinder(cases, predictor)


def groups(stories):
    return {frozenset(story.threads) for story in stories}


def story_of(stories, thread):
    (story,) = (story for story in stories if thread in story.threads)
    return story


def post(id, text, **fields):
    return Cascade(id=id, posts=[{"id": "1", "text": text, **fields}])


def test_the_constants_are_the_measured_ones():
    assert read_result("stories")["method"] == Method()._asdict()


def test_a_collection_comes_out_as_its_stories_in_any_order(cases, predictor):
    found = group_stories(cases, predictor=predictor)
    assert groups(found) == storm.true_stories()
    assert sum(story.posts for story in found) == len(storm.ROWS) == 300
    backwards = group_stories(cases[::-1], predictor=predictor)
    assert {(s.id, s.title) for s in backwards} == {(s.id, s.title) for s in found}


def test_each_order_leads_with_its_story(finder):
    stories = finder.stories()
    leaders = [stories.sorted_by(order)[0] for order in ("size", "growth", "dispute")]
    assert [storm.name_of(story.threads[0]) for story in leaders] == ["bridge", "dam", "shark"]


def test_a_story_says_who_began_it_and_who_corrects_it(finder):
    dam = story_of(finder.stories(), "dam-1")
    rows = [row for row in storm.ROWS if storm.name_of(row["id"]) == "dam"]
    assert (dam.first.id, dam.first.author) == ("dam-1", rows[0]["user"])
    assert dam.posts == dam.growth == sum(count for _, count in dam.volume) == len(rows)
    assert dam.accounts == len({row["user"] for row in rows})
    assert dam.reposts == sum(int(row["reposts"] or 0) for row in rows)
    correctors = {account.name for account in dam.participants if account.role == "corrects"}
    assert correctors == {post.author for post in dam.corrections} >= {"demo_factdesk"}
    assert dam.deniers == len(correctors)


def test_copies_and_reposts_repeat_and_a_loose_denial_corrects(predictor):
    words = "The harbour bridge has collapsed"
    denial = "Fake news: the harbour bridge has not collapsed, this is false"
    (story,) = group_stories(
        [
            post(
                "b", f"RT @demo_a: {words} https://a.example/1", user="b", time="2026-01-01T11:00"
            ),
            post("a", words, user="a", time="2026-01-01T10:00", reposted_by=["c"]),
            post("d", denial, user="d", time="2026-01-01T12:00", reposted_by=["e"]),
        ],
        predictor=predictor,
    )
    roles = {account.name: account.role for account in story.participants}
    assert roles == {"a": "posts", "b": "repeats", "c": "repeats", "d": "corrects", "e": "corrects"}
    assert (story.title, story.typical.thread, story.reposts, story.deniers) == (words, "a", 2, 1)


def test_a_loose_post_that_agrees_with_a_negative_story_does_not_deny_it(predictor):
    story = "The Exampleton marathon will not take place on Sunday"
    texts = [
        story,
        f"RT @demo_a: {story}",
        "No, the Exampleton marathon is not taking place on Sunday",
        "Not true that it goes ahead: the Exampleton marathon will not take place on Sunday",
    ]
    (found,) = group_stories(
        [post(str(at), text) for at, text in enumerate(texts)], predictor=predictor
    )
    assert (found.title, found.deniers) == (story, 0)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (
            "RT @demo_a: RT @demo_b: Flight #X320 is late: https://a.example/1",
            "Flight #X320 is late",
        ),
        ("“@demo_a: Likely a flood &amp; worse https://a.example/1”", "Likely a flood & worse"),
        (
            ".@demo_a says the show at @demo_hall is off",
            "@demo_a says the show at @demo_hall is off",
        ),
        ("-5 degrees was recorded", "-5 degrees was recorded"),
        ("@demo_a: -$3 a share - https://a.example/1", "-$3 a share"),
        (".5% have blood type O-", ".5% have blood type O-"),
        ("- ...5 are missing", "5 are missing"),
        ("@demo_a @demo_b is it off?", "is it off?"),
        ('"Shut" means "open"', '"Shut" means "open"'),
    ],
)
def test_a_title_reads_as_its_post_does(text, title):
    assert title_wording(text) == title


def test_a_sign_outlasts_the_alarm_before_it():
    assert claim_wording("BREAKING: -5 degrees") == "-5 degrees"


def test_without_times_or_authors_it_says_what_is_missing(predictor):
    cases = read(Upload("bare.csv", storm.table("time", "user", "reposts").encode()))
    found = group_stories(cases, sort="growth", predictor=predictor)
    assert groups(found) == storm.true_stories()
    assert {(s.first, s.growth, s.accounts, s.reposts) for s in found} == {(None,) * 4}
    assert "No post has a time" in found.notes[0] and "No post has an author" in found.notes[1]


def test_odd_cases_are_each_in_exactly_one_story(predictor):
    absent = [{"id": "2", "parent": "1", "text": "No way"}]
    cases = [
        *(post("same", text) for text in ("The zoo is shut", "Fares are going up", "🙂", "")),
        *(post(None, "https://a.example/1") for _ in range(3)),
        *(Cascade(posts=absent) for _ in range(2)),
        Claim(id="claim", claim="The zoo is shut", evidence=[]),
    ]
    found = group_stories(cases, predictor=predictor)
    keys = [key for story in found for key in story.threads]
    assert len(keys) == len(set(keys)) == len(cases)
    assert sorted(len(story.threads) for story in found) == [1, 1, 1, 2, 2, 3]
    assert story_of(found, "claim").threads == [f"same~{cases[0].key}", "claim"]
    assert {"🙂", "https://a.example/1", "No way"} < {story.title for story in found}
    assert len(group_stories(cases[2:4], predictor=predictor)) == 2 and group_stories([]) == []


def test_posts_are_not_grouped_for_sharing_a_language(predictor):
    texts = [
        "Мост в гавани обрушился во время шторма",
        "Во время шторма обрушился мост в гавани, машины в воде",
        "Из зоопарка сбежали три волка, держите детей дома",
        "Завтра все школы города будут закрыты",
        "Водопроводную воду нельзя пить после наводнения",
    ]
    found = group_stories([post(at, text) for at, text in enumerate(texts)], predictor=predictor)
    assert groups(found) == set(map(frozenset, ["01", "2", "3", "4"]))


def test_translations_are_one_story_and_english_posts_compare_as_before(predictor):
    english = [
        "The storm has blown the roof off the hospital",
        "The storm has sunk the night ferry",
    ]
    texts = [
        *english,
        "La tormenta ha arrancado el tejado del hospital",
        "Штормом сорвало крышу с больницы",
        "Die Nachtfähre ist im Sturm gesunken",
        "夜间渡轮在暴风雨中沉没了",
    ]
    found = group_stories([post(at, text) for at, text in enumerate(texts)], predictor=predictor)
    assert groups(found) == set(map(frozenset, ["023", "145"]))
    alone, among = (
        Similarity(own, [None] * len(own), predictor.bases).vectors(Method(pull=0))
        for own in (english, texts)
    )
    meanings = [(own.dense * own.signs)[0] @ own.dense[1] for own in (alone, among)]
    assert meanings[0] == pytest.approx(meanings[1], abs=1e-5)


def test_one_late_reply_does_not_decide_what_is_recent():
    start = datetime(2026, 1, 1, tzinfo=UTC)
    times = [start + timedelta(minutes=minute) for minute in range(100)]
    period = Period.of([*times, start + timedelta(days=400)])
    assert period.recent_and_growth(times[80:]) == (20, 20)
    assert period.recent_and_growth(times[55:70]) == (0, -15)
    assert Period.of([start, start]) is None


def test_edits_hold_at_any_threshold_and_can_be_undone(finder):
    def story(thread, threshold=THRESHOLD):
        return story_of(finder.stories(threshold, edits), thread)

    edits, keys = Edits(), {thread.name: thread.key for thread in finder.threads}
    edits = edits.renamed(story("dam-1"), " The  dam ")
    edits = edits.merged([story("zoo-1"), story("shark-1")])
    edits = edits.with_moved([keys["bridge-1"]], story("dam-1"))
    edits = edits.with_moved([keys["dam-2"]], None)
    for threshold in (THRESHOLD, 0.8):
        dam = story("dam-1", threshold)
        assert (dam.title, dam.first.id, len(dam.threads)) == ("The dam", "bridge-1", 18)
        assert len(story("zoo-1", threshold).threads) == 19
        assert story("dam-2", threshold).threads == ["dam-2"]
    assert len(story("bridge-2").threads) == 19 and len(story("bridge-2", 0.8).threads) < 19
    for thread in ("dam-1", "dam-2", "zoo-1"):
        edits = edits.without(story(thread))
    assert edits == Edits()


def test_the_library_says_which_story_it_has_checked(cases, predictor, tmp_path):
    check = Item(claim="A shark swam down the flooded high street", rating="False")
    Library(tmp_path / "library.sqlite", predictor.bases).add([check], "checks")
    found = group_stories(cases, library=tmp_path / "library.sqlite", predictor=predictor)
    assert [story for story in found if story.checked] == [story_of(found, "shark-1")]
    assert story_of(found, "shark-1").past_check.rating == "False"
    assert story_of(found, "dam-1").checked is False


@pytest.mark.parametrize(
    "options", [{"threshold": 1.5}, {"threshold": float("nan")}, {"sort": "x"}]
)
def test_a_bad_option_is_refused(cases, options):
    with pytest.raises(rumorcore.RumorcoreError):
        group_stories(cases, **options)


def test_the_command_gives_the_same_with_a_table_and_a_graph(cli, finder, tmp_path):
    expected = finder.stories().sorted_by("growth")
    graph, book = tmp_path / "accounts.graphml", tmp_path / "stories.xlsx"
    run = cli("stories", storm.PATH, "--sort", "growth", "--format", "jsonl", "--graphml", graph)
    assert run.code == 0 and "The library is empty" in run.err
    assert list(map(json.loads, run.out.splitlines())) == [
        json.loads(s.to_json()) for s in expected
    ]
    network = networkx.read_graphml(graph)
    (desk,) = (node for node, label in network.nodes(data="label") if label == "demo_factdesk")
    assert network.edges[desk, expected[0].id]["role"] == "corrects"

    few = tmp_path / "few.csv"
    few.write_text("id,thread,tweet\n1,1,=1+1 bridge \x1b[2J down\n2,2,Fares are going up\n")
    assert "\x1b" not in cli("stories", few).out
    rows = list(csv.DictReader(io.StringIO(cli("stories", few, "--format", "csv").out)))
    assert [row["thread_ids"] for row in rows] == ["1", "2"] and rows[0]["title"][:2] == "'="
    assert cli("stories", few, "--out", book).code == 0
    assert openpyxl.load_workbook(book).active["B3"].value == "Fares are going up"
    for refused in (["--out", book], ["--out", few, "--overwrite"], ["--format", "xlsx"]):
        assert cli("stories", few, *refused).code == 2
