"""The client's limits, against stand-ins on loopback."""

import gzip
import json
import socketserver
import threading
import time
import traceback
from contextlib import suppress
from email.utils import formatdate

import pytest

from rumorcore.core.errors import InputError, LimitError, NetworkError, RumorcoreError
from rumorcore.core.limits import MB, Limit
from rumorcore.core.settings import load_settings
from rumorcore.web import client, permissions

GZIP = {"Content-Encoding": "gzip"}


def get(path="", **options):
    return client.send(
        client.Request("links", f"https://news.example/{path}", **options), load_settings()
    )


def answering(web, *replies):
    waiting = list(replies)
    web.hosts["news.example"] = lambda _: waiting.pop(0) if waiting[1:] else waiting[0]


def test_it_says_who_it_is(web, monkeypatch):
    monkeypatch.setenv("RUMORCORE_CONTACT", "desk@paper.example\r\nCookie: a")
    answering(web, (200, b""))
    get()
    headers = web.requests[0].headers
    assert headers["User-Agent"].startswith("rumorcore/")
    assert "desk@paper.example" in headers["User-Agent"] and "Cookie" not in headers


def test_redirects_are_followed_up_to_the_limit(web):
    answering(web, (302, b"", {"Location": "/next"}), (200, b"here"))
    assert (page := get()).content == b"here" and page.url.path == "/next"
    answering(web, (302, b"", {"Location": "/again"}))
    web.requests.clear()
    with pytest.raises(NetworkError, match="redirects over 5"):
        get()
    assert len(web.requests) == 6


def test_the_size_is_limited_as_unpacked(web):
    size = Limit(MB, "1 MB", "")
    answering(web, (200, gzip.compress(bytes(MB)), GZIP))
    assert get(size=size).content == bytes(MB)
    for reply in [(200, gzip.compress(bytes(MB + 1)), GZIP), (200, bytes(MB + 1))]:
        answering(web, reply)
        with pytest.raises(LimitError):
            get(size=size)


@pytest.mark.parametrize("body", [b"not packed", gzip.compress(b"words" * 99)[:-12]])
def test_a_damaged_answer_is_named(web, body):
    answering(web, (200, body, GZIP))
    with pytest.raises(NetworkError, match="cannot be unpacked"):
        get()


def test_a_short_retry_after_is_waited_for_once(web, monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    answering(web, (429, {}, {"Retry-After": 3}), (200, b"now"))
    assert get().content == b"now" and waits == [3]
    answering(web, (503, {}, {"Retry-After": formatdate(time.time() + 5, usegmt=True)}))
    with pytest.raises(NetworkError, match="HTTP 503"):
        get()
    assert len(waits) == 2 and 0 <= waits[1] <= 5


def test_a_long_retry_after_is_passed_on(web):
    answering(web, (429, {}, {"Retry-After": 120}))
    with pytest.raises(NetworkError, match=r"rate limit .* in 120 seconds"):
        get()
    assert len(web.requests) == 1


@pytest.mark.parametrize("status", [202, 204, 206])
def test_a_challenge_or_a_part_is_not_the_page(web, status):
    answering(web, (status, b"Prove that you are human" * (status != 204)))
    with pytest.raises(NetworkError, match="may block programs"):
        get()


def test_a_post_carries_its_key_and_follows_no_redirect(web):
    answering(web, (200, {"a": 1}), (307, b"", {"Location": "https://other.example/"}))
    options = {"body": {"text": "café"}, "headers": {"Authorization": "Bearer the-key"}}
    assert get(**options).json() == {"a": 1}
    (sent,) = web.requests
    assert (sent.method, json.loads(sent.body)) == ("POST", {"text": "café"})
    assert sent.headers["Authorization"] == "Bearer the-key"
    with pytest.raises(NetworkError, match="HTTP 307"):
        get(**options)
    assert len(web.requests) == 2 and "the-key" not in repr(client.Request(None, "", **options))
    with pytest.raises(InputError, match="no key has"):
        get(headers={"Authorization": "the-key\nCookie: a"})


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h", "socks4"])
def test_a_proxy_that_does_not_work_gives_a_message(monkeypatch, scheme):
    class Unhelpful(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(1_000)
            self.request.sendall(b"nonsense")

    with socketserver.TCPServer(("127.0.0.1", 0), Unhelpful) as server:
        server.timeout = 5
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("https_proxy", f"{scheme}://127.0.0.1:{server.server_address[1]}")
        request = client.Request(None, "https://news.example/", configured=True)
        with pytest.raises(RumorcoreError, match=r"proxy|could not be reached"):
            client.send(request, load_settings(fetch=True))


@pytest.mark.parametrize("reply", [None, (400, {"error": "the-key"}), (200, b"the-key")])
def test_no_failure_shows_the_query(web, caplog, reply):
    caplog.set_level("DEBUG")
    answering(web, reply)
    query = {"key": "the-key"}
    with pytest.raises(NetworkError) as raised:
        get(query=query).json()
    assert "the-key" not in "".join(traceback.format_exception(raised.value)) + caplog.text


@pytest.mark.parametrize("start", [b"HTTP/1.1 200 OK\r\nSlow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_trickle_of_headers_or_body_times_out(monkeypatch, start):
    class Trickle(socketserver.BaseRequestHandler):
        def handle(self):
            with suppress(OSError):
                self.request.sendall(start)
                for _ in range(400):
                    self.request.sendall(b"a")
                    time.sleep(0.05)
                finished.set()

    finished = threading.Event()
    monkeypatch.setenv("RUMORCORE_FETCH", "on")
    with socketserver.TCPServer(("127.0.0.1", 0), Trickle) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_address[1]}"
        with pytest.raises(NetworkError, match="timed out"):
            client.send(
                client.Request("links", address, configured=True, seconds=0.4), load_settings()
            )
    assert not finished.is_set()


@pytest.mark.parametrize(
    ("chosen", "allowed"),
    [
        ("", ["bluesky"]),
        ("Wikipedia, links", ["wikipedia", "links"]),
        ("all", [*permissions.SOURCES]),
    ],
)
def test_a_shared_app_fetches_more_only_when_told_to(monkeypatch, chosen, allowed):
    monkeypatch.setenv("RUMORCORE_SOURCES", chosen)
    assert permissions.chosen_sources(permissions.for_sharing(load_settings())) == allowed


def test_a_misspelt_source_is_named(monkeypatch):
    monkeypatch.setenv("RUMORCORE_SOURCES", "wikipeda")
    with pytest.raises(InputError, match="wikipeda"):
        permissions.chosen_sources(load_settings())
