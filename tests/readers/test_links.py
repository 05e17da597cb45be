"""Against a stand-in written from the lexicon of app.bsky.feed.getPostThread."""

import time

import pytest

from rumorcore import read
from rumorcore.readers import links
from rumorcore.schema.errors import InputError, LimitError, NetworkError
from tests.support import exports
from tests.support.cases import upload
from tests.support.server import hanging_up, serving

LINK = "https://bsky.app/profile/demo0.example/post/"


@pytest.fixture
def requests(monkeypatch):
    seen = []
    by_key = {
        "thread": lambda _: (200, exports.bluesky()),
        "busy": lambda _: (429, {"error": "RateLimitExceeded"}, {"ratelimit-remaining": 0}),
        "moved": lambda _: (302, {}, {"Location": "/elsewhere"}),
        "huge": lambda _: (200, bytes(53_000_000)),
        "slow": lambda _: (time.sleep(2), (200, {}))[1],
        "down": hanging_up,
    }

    def answer(request):
        seen.append(request)
        if request.path != "/xrpc/app.bsky.feed.getPostThread":
            return 501, {"error": "MethodNotImplemented"}
        if not 0 <= int(request.query.get("depth", 6)) <= 1_000:
            return 400, {"error": "InvalidRequest"}
        found = by_key.get(request.query["uri"].rpartition("/")[2])
        return found(request) if found else (400, {"error": "NotFound"})

    with serving(answer) as address:
        monkeypatch.setenv("RUMORCORE_BLUESKY_API", address)
        monkeypatch.setenv("RUMORCORE_FETCH", "on")
        yield seen


@pytest.mark.parametrize("source", [f"{LINK}thread?ref=share", upload(f" {LINK}thread\n")])
def test_a_link_is_fetched_at_full_depth(requests, source):
    assert read(source) == read(upload(exports.bluesky()))
    (request,) = requests
    assert request.query["uri"] == "at://demo0.example/app.bsky.feed.post/thread"
    assert request.query["depth"] == "1000"


@pytest.mark.parametrize(
    ("key", "error", "cause"),
    [
        ("deleted", InputError, "not found"),
        ("busy", NetworkError, "rate limit"),
        ("moved", NetworkError, "HTTP 302"),
        ("huge", LimitError, "50 MB"),
        ("down", NetworkError, "could not be reached"),
    ],
)
def test_each_failure_has_its_message(requests, key, error, cause):
    with pytest.raises(error, match=cause):
        read(LINK + key)
    assert len(requests) == 1


def test_a_slow_answer_times_out(requests, monkeypatch):
    monkeypatch.setattr(links, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(NetworkError, match="timed out"):
        read(f"{LINK}slow")


@pytest.mark.parametrize(
    ("link", "steps"),
    [
        ("https://www.reddit.com/r/demo/comments/abc/title/", r"add \.json"),
        ("https://x.com/demo/status/1", "Zeeschuimer"),
        ("https://social.example/@demo/1", "/context"),
        ("https://bsky.app.example/profile/demo/post/thread", "Save the thread"),
    ],
)
def test_another_link_gets_the_steps_and_no_request(requests, link, steps):
    with pytest.raises(InputError, match=steps):
        read(link)
    assert not requests


def test_fetching_can_be_turned_off(requests, monkeypatch):
    monkeypatch.setenv("RUMORCORE_FETCH", "off")
    with pytest.raises(InputError, match="turned off"):
        read(f"{LINK}thread")
    assert not requests
