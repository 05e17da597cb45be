"""Threads and pages by link, against stand-ins."""

import time

import pytest

from rumorcore import read
from rumorcore.core.errors import InputError, LimitError, NetworkError
from rumorcore.core.settings import load_settings
from rumorcore.ingest import links
from rumorcore.ingest.links import bluesky
from rumorcore.web import client
from tests.support.cases import upload
from tests.support.platforms import BLUESKY, Bluesky, Mastodon, did
from tests.support.server import hanging_up

FORKED = {
    1: (None, "ann", "The harbour bridge has collapsed"),
    2: (1, "bo", "Is there a source?"),
    3: (2, "cy", "None that I can find"),
    4: (1, "di", "I am on it now, and it stands"),
}


def fetch(link):
    return links.fetch(link, load_settings())


def chain(length):
    return {n: (n - 1 or None, f"demo{n % 3}", f"Post {n}") for n in range(1, length + 1)}


def star(replies):
    return {n: (1 if n > 1 else None, f"demo{n}", f"Post {n}") for n in range(1, replies + 2)}


def on_bluesky(web, posts, **options):
    web.hosts[BLUESKY] = service = Bluesky(posts, **options)
    return service


def parents(cascade):
    """By the posts' numbers."""
    number = {post.id: int(post.id.rpartition("/")[2]) for post in cascade.posts}
    return {number[post.id]: number.get(post.parent) for post in cascade.posts}


def shape(posts):
    return {key: parent for key, (parent, *_) in posts.items()}


@pytest.mark.parametrize("key", [1, 3])
@pytest.mark.parametrize("given", [lambda link: f"{link}?ref=share", lambda link: upload(link)])
def test_any_posts_link_gives_the_whole_thread(web, key, given):
    (cascade,) = read(given(on_bluesky(web, FORKED).link(key)))
    assert parents(cascade) == shape(FORKED)
    assert cascade.text == FORKED[1][2] and cascade.unseen_replies == 0


@pytest.mark.parametrize("key", [1, 27])
def test_it_goes_on_from_the_tenth_level(web, key):
    posts = chain(45) | {50: (15, "ann", "A branch far down")}
    (cascade,) = read(on_bluesky(web, posts).link(key))
    assert parents(cascade) == shape(posts) and cascade.size == 46


def test_a_deleted_root_leaves_the_branch_that_can_be_reached(web):
    posts = FORKED | {5: (2, "ed", "Nor can I")}
    service = on_bluesky(web, posts)
    service.deleted.add(1)
    (cascade,) = read(service.link(3))
    assert parents(cascade) == {1: None, 2: 1, 3: 2, 5: 2} and cascade.source.missing


def test_profiles_and_follows_in_both_directions(web):
    follows = [("bo", "ann"), ("ann", "di"), ("cy", "di"), ("di", "cy")]
    fetched = fetch(on_bluesky(web, FORKED, follows=follows).link(1))
    assert sorted(fetched.follows) == sorted((did(a), did(b)) for a, b in follows)
    assert fetched.profiles[did("cy")]["followers"] == 120 and fetched.notes == []


def test_a_large_thread_stays_within_its_requests_and_says_so(web, monkeypatch):
    monkeypatch.setattr(bluesky, "FOLLOW_REQUESTS", 4)
    monkeypatch.setattr(bluesky, "PROFILE_REQUESTS", 2)
    fetched = fetch(on_bluesky(web, star(69), follows=[("demo70", "demo1")]).link(1))
    assert len(web.requests) == 1 + 2 + 4
    assert fetched.follows == [(did("demo70"), did("demo1"))]
    assert "50 of 70 accounts" in fetched.notes[0] and "99 of 2,415 pairs" in fetched.notes[1]


def test_a_deep_thread_stays_within_its_requests_and_says_so(web, monkeypatch):
    monkeypatch.setattr(bluesky, "BRANCH_REQUESTS", 1)
    fetched = fetch(on_bluesky(web, chain(45)).link(1))
    assert read(fetched)[0].size == 21 and "deep branches" in fetched.notes[0]


def test_the_thread_stays_when_its_follows_fail(web):
    service = on_bluesky(web, FORKED)
    service.failing["getRelationships"] = lambda _: (429, {"error": "RateLimitExceeded"})
    fetched = fetch(service.link(1))
    assert read(fetched)[0].size == 4 and len(fetched.profiles) == 4
    assert "0 of 6 pairs" in fetched.notes[0] and "rate limit" in fetched.notes[0]


def test_an_author_who_asks_for_a_login_is_left_out_everywhere(web):
    service = on_bluesky(web, FORKED, hidden=["bo"])
    quoted = {"uri": service.uri(2), "author": service.author("bo"), "value": {"text": "Quoted"}}
    service.embeds[4] = {"record": quoted}
    (cascade,) = read(service.link(3))
    assert parents(cascade) == shape(FORKED) and cascade.post(service.uri(2)).missing
    assert not {"source?", "Quoted", "bo.example"} & set(
        cascade.to_json().replace('"', " ").split()
    )
    assert not any("plc%3Abo" in request.raw_query for request in web.requests)
    with pytest.raises(InputError, match="logged in"):
        read(service.link(2))


@pytest.mark.parametrize(
    ("answer", "error", "cause"),
    [
        (lambda _: (400, {"error": "NotFound"}), InputError, "not found"),
        (lambda _: (200, {"thread": {"uri": "at://a", "blocked": True}}), InputError, "not found"),
        (lambda _: (429, {"error": "RateLimitExceeded"}), NetworkError, "rate limit"),
        (lambda _: (302, {}, {"Location": "/elsewhere"}), NetworkError, "HTTP 302"),
        (lambda _: (200, bytes(53_000_000)), LimitError, "50 MB"),
        (lambda _: (200, {"thread": []}), NetworkError, "other than a thread"),
        (hanging_up, NetworkError, "could not be reached"),
    ],
)
def test_each_failure_has_its_message(web, answer, error, cause):
    web.hosts[BLUESKY] = answer
    with pytest.raises(error, match=cause):
        read(Bluesky(FORKED).link(1))
    assert len(web.requests) == 1


def test_a_slow_answer_times_out(web, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_SECONDS", 0.2)
    web.hosts[BLUESKY] = lambda _: time.sleep(2)
    with pytest.raises(NetworkError, match="timed out"):
        read(Bluesky(FORKED).link(1))


@pytest.mark.parametrize("path", ["@ann/1", "@cy@other.example/3", "users/cy/statuses/3?a=b"])
def test_a_mastodon_link_gives_the_whole_thread(web, path):
    web.hosts["social.example"] = Mastodon(FORKED)
    fetched = fetch(f"https://social.example/{path}")
    assert parents(read(fetched)[0]) == shape(FORKED) and fetched.notes == []


@pytest.mark.parametrize("key", [1, 70])
def test_mastodons_cut_branches_are_fetched(web, key):
    web.hosts["social.example"] = Mastodon(chain(70))
    fetched = fetch(f"https://social.example/@demo1/{key}")
    assert parents(read(fetched)[0]) == shape(chain(70)) and fetched.notes == []


def test_mastodon_says_what_is_missing_though_a_hidden_reply_leaves_59(web):
    web.hosts["social.example"] = server = Mastodon(star(75))
    server.descendants = lambda key: range(2, 61) if key == 1 else []
    fetched = fetch("https://social.example/@demo1/1")
    assert read(fetched)[0].size == 60 and "did not show 16 replies" in fetched.notes[0]


def test_a_mastodon_thread_comes_from_its_roots_server(web):
    web.hosts["other.example"] = Mastodon({key: FORKED[key] for key in (1, 2)})
    fetched = fetch("https://other.example/@bo@social.example/2")
    assert read(fetched)[0].size == 2 and "began on another server" in fetched.notes[0]
    web.hosts["social.example"] = Mastodon(FORKED)
    fetched = fetch("https://other.example/@bo@social.example/2")
    assert parents(read(fetched)[0]) == shape(FORKED) and fetched.notes == []


def test_bluesky_says_that_a_block_may_hide_replies(web):
    service = on_bluesky(web, FORKED)

    def blocked(request):
        status, body = service(request)
        if "thread" in body:
            del body["thread"]["replies"][1:]
        return status, body

    web.hosts[BLUESKY] = blocked
    fetched = fetch(service.link(1))
    assert read(fetched)[0].size == 3 and "did not show 1 reply" in fetched.notes[0]


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(Mastodon({}), "private or deleted"), (lambda _: (401, {}), "nothing to visitors")],
)
def test_mastodons_refusals(web, answer, cause):
    web.hosts["social.example"] = answer
    with pytest.raises(InputError, match=cause):
        read("https://social.example/@ann/1")


@pytest.mark.parametrize(
    ("link", "steps"),
    [
        ("https://www.reddit.com/r/demo/comments/abc/title/", r"add \.json"),
        ("https://x.com/demo/status/1", "Zeeschuimer"),
        ("https://bsky.app.example/profile/demo/post/thread", "Save the thread"),
        ("https://social.example:8443/@demo/1", "Port 8443"),
    ],
)
def test_another_link_gets_the_steps_and_no_request(web, link, steps):
    with pytest.raises(InputError, match=steps):
        read(link)
    assert not web.requests


@pytest.mark.parametrize("link", [Bluesky(FORKED).link(1), "https://social.example/@ann/1"])
def test_fetching_can_be_turned_off(web, monkeypatch, link):
    monkeypatch.setenv("RUMORCORE_FETCH", "off")
    with pytest.raises(InputError, match="turned off"):
        read(link)
    assert not web.requests


@pytest.mark.parametrize(("charset", "encoding"), [("cp1252", "cp1252"), ("made-up", "utf-8")])
def test_a_page_keeps_the_link_that_it_came_from(web, charset, encoding):
    page = (
        '<html><head><link rel="canonical" href="https://trusted.example/"></head><body><article>'
        "<p>The café by the harbour bridge is open, as is the bridge.</p></article></body></html>"
    )
    headers = {"Content-Type": f"text/html; charset={charset}"}
    web.hosts["www.news.example"] = lambda _: (200, page.encode(encoding), headers)
    piece = links.read_page("www.news.example/bridge", load_settings())
    assert "The café by" in piece.text and piece.url == "https://www.news.example/bridge"
