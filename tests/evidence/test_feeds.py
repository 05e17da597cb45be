"""Following fact-checkers' feeds, against stand-ins."""

import pytest

from rumorcore.evidence.library import Library
from tests.support import checks
from tests.support.checks import BRIDGE, CHECKS, STANDS

FEED = "https://checks.example/feed"


def rss(links):
    items = "".join(
        f"<item><title>No, it did not</title><link>{own}</link></item>" for own in links
    )
    return f'<rss version="2.0"><channel><title>Checks & more</title>{items}</channel></rss>'


def atom(links):
    entries = "".join(f'<entry><link href="{own}"/></entry>' for own in links)
    return f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'


@pytest.mark.parametrize("feed_of", [rss, atom])
def test_a_feed_is_followed_and_an_update_fetches_only_what_is_new(cli, web, tmp_path, feed_of):
    links, own = ["/bridge", "/news"], ["--library", tmp_path / "library.sqlite"]
    pages = {
        "/bridge": checks.page(STANDS, markup=checks.claim_review(CHECKS[0])),
        "/feed": feed_of(links).encode(),
    }
    web.hosts["checks.example"] = lambda r: (200, pages[r.path]) if r.path in pages else (503, b"")
    forged = checks.page("Buy our pills today.", markup=checks.claim_review(CHECKS[1]))
    web.hosts["pills.example"] = lambda _: (200, forged)
    added = cli("library", "add", FEED, *own)
    assert added.code == 1 and "Added 1" in added.err and "HTTP 503" in added.err

    pages["/news"] = checks.page("The ferry runs on Sundays from now on.")
    pages["/feed"] = feed_of([*links, "https://pills.example/buy"]).encode()
    web.requests.clear()
    assert "Added 2" in cli("library", "update", *own).err
    assert "checks.example/bridge" not in web.asked()
    held = {(item.claim, item.publisher, item.is_trusted([])) for item in Library(own[1]).items()}
    assert held == {
        (BRIDGE, "checks.example", True),
        (None, "checks.example", True),
        (CHECKS[1]["claim"], "pills.example", False),
    }
    web.requests.clear()
    assert cli("library", "update", *own).code == 0 and web.asked() == ["checks.example/feed"]
    assert cli("library", "remove", "--from", FEED, *own).code == 0
    assert "follows no feed" in cli("library", "update", *own).err


@pytest.mark.parametrize("body", [checks.page(STANDS), b"README.md", b""])
def test_what_is_no_feed_is_not_followed(cli, web, tmp_path, body):
    web.hosts["checks.example"] = lambda _: (200, body)
    run = cli("library", "add", FEED, "--library", tmp_path / "library.sqlite")
    assert run.code == 2 and "not an RSS or Atom feed" in run.err and not list(tmp_path.iterdir())
