import csv
import json
import random
from itertools import combinations, count

import networkx
import numpy as np
import pytest

from rumorcore import RumorcoreError, find_coordination, read
from rumorcore.ingest import Upload
from rumorcore.ingest.actions import Action
from rumorcore.stories.coordination.items import Shares
from rumorcore.stories.coordination.search import groups_in
from rumorcore.stories.coordination.ties import ties_of

START, DAY = 1_767_225_600, 86_400
RING = [f"ring{at}" for at in range(5)]


class Feed(list):
    """A day of unrelated posts by 300 accounts, to which a test adds its own."""

    def __init__(self, posts=600):
        self.chance, self.ids = random.Random(0), count(1)
        self.people = [f"demo{at}" for at in range(300)]
        for _ in range(posts):
            self.post(self.chance.choice(self.people), self.moment(), self.words())

    def moment(self):
        return START + self.chance.randrange(DAY)

    def words(self, count=12):
        return " ".join(f"w{self.chance.randrange(5_000)}" for _ in range(count))

    def post(self, account, time, text="", reposted=None):
        self.append(Action(str(next(self.ids)), account, None, time, text, (), reposted))

    def burst(self, accounts, text=None, seconds=40, time=None):
        text, time = text or self.words(), time or self.moment()
        for account in accounts:
            own = text() if callable(text) else text
            self.post(account, time + self.chance.randrange(seconds), own)

    def named(self, **options):
        return [group.accounts for group in groups_in(self, **options)]


@pytest.fixture
def feed():
    return Feed()


def test_a_ring_is_found_with_its_posts_in_any_order(feed):
    for _ in range(4):
        feed.burst(RING)
    (group,) = groups_in(feed)
    assert group.accounts == RING and set(group.posts) == {own.id for own in feed[-20:]}
    assert len(group.ties) == 10 and {tie.occasions for tie in group.ties} == {4}
    assert groups_in(feed[::-1] + feed) == [group]
    assert feed.named(window=1) != [RING]


@pytest.mark.parametrize("kind", ["text", "han", "link", "repost"])
def test_the_same_thing_in_disguise_is_found(feed, kind):
    for at in range(4):
        words, time = feed.words(), feed.moment()
        han = "".join(chr(0x4E00 + feed.chance.randrange(3_000)) for _ in range(20))
        for own, account in enumerate(RING):
            texts = {
                "text": f"@demo{own} {words.upper() if own % 2 else words}! #tag{own} 🙂",
                "han": f"{han}{chr(0x4E00 + own)}。",
                "link": f"{feed.words()} http{'s' * (own % 2)}://a.example/?p={at}&utm_id={own}",
            }
            feed.post(account, time + own, texts.get(kind, ""), None if kind in texts else f"p{at}")
    (group,) = groups_in(feed)
    assert group.accounts == RING
    assert [burst.shared for burst in group.bursts] == [[kind.replace("han", "text")]] * 4


def test_other_pages_of_a_site_and_wordless_posts_are_not_the_same(feed):
    for _ in range(4):
        feed.burst(RING, lambda: f"https://a.example/watch?v={feed.words(1)}")
    assert feed.named() == []


def test_one_burst_is_never_a_group(feed):
    for at in range(6):
        feed.burst(RING, f"{feed.words()} https://a.example/{at}", time=START + 1_000 + 10 * at)
    assert feed.named() == []


@pytest.mark.parametrize(("audience", "seconds"), [(30, 50), (150, 50), (300, 600), (20, 900)])
def test_breaking_news_accuses_nobody_and_hides_no_ring(feed, audience, seconds):
    followers = feed.people if seconds < 900 else feed.people[:audience]
    for _ in range(10):
        feed.burst(feed.chance.sample(followers, audience), seconds=seconds)
    assert feed.named() == []
    for _ in range(5):
        feed.burst(RING)
    feed.burst([*RING, *feed.people])
    assert feed.named() == [RING]


def test_a_ring_too_large_to_pair_in_full_is_found_whole():
    feed, ring = Feed(5_000), sorted(f"ring{at}" for at in range(120))
    for _ in range(6):
        feed.burst(ring)
    assert feed.named() == [ring]


def test_one_slogan_on_several_days_is_found(feed):
    for day in range(4):
        feed.burst(RING, "Save the harbour bridge", time=START + day * DAY)
    assert feed.named() == [RING]


def test_shuffled_times_name_nobody(feed):
    for _ in range(8):
        feed.burst(RING)
    times = feed.chance.sample([own.time for own in feed], len(feed))
    assert groups_in(own._replace(time=time) for own, time in zip(feed, times, strict=True)) == []


def test_every_pair_that_met_again_is_counted():
    chance = np.random.default_rng(0)
    times = np.sort(chance.integers(40, size=400) * 1_000 + chance.integers(120, size=400))
    accounts, items = chance.integers(12, size=400), chance.integers(3, size=400)
    met = {}
    for a, b in combinations(range(400), 2):
        if items[a] == items[b] and accounts[a] != accounts[b] and times[b] - times[a] <= 60:
            met.setdefault(tuple(sorted(accounts[[a, b]])), set()).add(times[a] // 1_000)
    ties = ties_of(Shares(np.arange(400), items), accounts, times, 60)
    found = dict(zip(map(tuple, ties.accounts), ties.occasions, strict=True))
    assert found == {pair: len(own) for pair, own in met.items() if len(own) > 1} != {}


@pytest.mark.parametrize(
    ("table", "lack"),
    [
        ("tweet,time\nA fire,2026-01-01 10:00\nSnow,2026-01-01 10:07", "has an author\\."),
        ("tweet,user\nA fire,demo_a\nSnow,demo_b", "has a time\\."),
        ("tweet\nA fire\nSnow", "has an author or a time"),
        ("tweet,user,time\nA fire,demo_a,2026-01-01\nSnow,demo_b,2026-01-02", "only dates"),
    ],
)
def test_one_message_says_what_is_missing(table, lack):
    with pytest.raises(RumorcoreError, match=lack):
        find_coordination(read(Upload("posts.csv", table.encode()), columns={"rows": "posts"}))


def test_the_command_and_the_call_agree(cli, feed, tmp_path):
    for _ in range(4):
        feed.burst(RING, f"=1+1 \x1b[2J{feed.words()}")
    path, graph, out = (tmp_path / name for name in ("posts.csv", "ties.graphml", "groups.csv"))
    lines = (f"{own.id},{own.id},{own.account},{own.time},{own.text}\n" for own in feed)
    path.write_text("".join(["id,thread,user,time,tweet\n", *lines, "9999,9999,,,Snow\n"]))
    run = cli("coordination", path, "--format", "jsonl", "--graphml", graph)
    (group,) = find_coordination(read(path))
    assert run.code == 0 and json.loads(run.out) == json.loads(group.to_json())
    assert "Left out: 1 post" in run.err and sorted(networkx.read_graphml(graph)) == RING
    shown = cli("coordination", path).out
    assert "5 accounts posted the same or nearly the same text" in shown and "\x1b" not in shown
    assert cli("coordination", path, "--out", out).code == 0
    rows = list(csv.DictReader(out.read_text("utf-8-sig").splitlines()))
    assert [row["post"] for row in rows] == group.posts and rows[0]["text"].startswith("'=")
    masked = cli("coordination", path, "--format", "jsonl", "--pseudonyms").out
    assert len(json.loads(masked)["posts"]) == 20 and "ring" not in masked
    for refused in (["--out", out], ["--window", "0"], ["--window", "nan"]):
        assert cli("coordination", path, *refused).code == 2
