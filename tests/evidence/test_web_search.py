"""Web search and the Wayback Machine, against stand-ins."""

import pytest

from rumorcore.evidence.sources.web_search import queries_for
from tests.support import checks
from tests.support.checks import BRIDGE, KEY, STANDS, said

BRAVE = "api.search.brave.com"
PAGES = {"/stands": STANDS, "/copy": STANDS, "/soup": "Leek soup needs butter and two potatoes."}
LINKS = [f"https://news.example{path}" for path in [*PAGES, "/gone"]]
RESULTS = [{"url": link, "content": "A snippet", "description": "A snippet"} for link in LINKS]


def searxng(request):
    assert request.path == "/search" and request.query["format"] == "json"
    return 200, {"results": RESULTS, "unresponsive_engines": [["one", "timeout"]]}


def brave(request):
    if (key := request.headers["X-Subscription-Token"]) != KEY:
        return 422, {"error": {"code": "SUBSCRIPTION_TOKEN_INVALID", "detail": key}}
    assert request.query["spellcheck"] == request.query["operators"] == "false"
    return 200, {} if "fact check" in request.query["q"] else {"web": {"results": RESULTS}}


@pytest.fixture
def engines(web):
    web.hosts |= {"searx.example": searxng, BRAVE: brave, "news.example": checks.site(PAGES)}
    return web


@pytest.mark.parametrize("setting", [("SEARXNG", "https://searx.example/"), ("BRAVE_KEY", KEY)])
def test_a_bare_claim_gets_the_pages_that_bear_on_it_once(
    find, engines, monkeypatch, predictor, setting
):
    monkeypatch.setenv(f"RUMORCORE_{setting[0]}", setting[1])
    findings = find(BRIDGE, sources=["search"])
    (piece,) = findings.evidence
    assert (piece.text, piece.publisher, piece.found_by) == (STANDS, "news.example", "search")
    assert predictor.predict(findings.case).label == "false"
    asked = [request.query["q"] for request in engines.requests if "q" in request.query]
    assert asked == [BRIDGE.rstrip("."), "harbour bridge Wexmouth collapsed fact check"]
    assert len(engines.requests) == 2 + len(LINKS) and "HTTP 404" in said(findings)["search"]
    assert KEY not in repr(findings) and "snippet" not in repr(findings)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((403, b"Forbidden"), "search.formats"),
        ((200, {"results": [], "unresponsive_engines": [["one", "timeout"]]}), "did not answer"),
        ((200, {"results": []}), "Nothing found"),
        ((429, b""), "rate limit"),
    ],
)
def test_searxngs_failures_are_named(find, engines, monkeypatch, reply, words):
    monkeypatch.setenv("RUMORCORE_SEARXNG", "https://searx.example")
    engines.hosts["searx.example"] = lambda _: reply
    assert words in said(find(BRIDGE, sources=["search"]))["search"]


def test_a_refused_brave_key_is_not_repeated(find, engines, monkeypatch):
    monkeypatch.setenv("RUMORCORE_BRAVE_KEY", "wrong-key")
    findings = find(BRIDGE, sources=["search"])
    assert "refused the key" in said(findings)["search"] and "wrong-key" not in repr(findings)


def test_queries_hold_no_operator_and_fit_the_engines():
    queries = queries_for('!g site:a.example -"x" ' + " ".join(f"bridge{n}" for n in range(99)))
    assert len(queries) == 3 and queries[0].startswith("g site a.example x bridge0")
    assert all(len(query) <= 400 and len(query.split()) <= 50 for query in queries)


def test_of_a_long_page_the_passages_on_the_claim_are_kept(find, engines, monkeypatch):
    monkeypatch.setenv("RUMORCORE_SEARXNG", "https://searx.example")
    songs = [f"The choir sang song number {n} that evening." for n in range(200)]
    engines.hosts["news.example"] = checks.site(
        {"/stands": " ".join([*songs[:100], STANDS, *songs[100:]])}
    )
    (piece,) = find(BRIDGE, sources=["search"]).evidence
    assert STANDS in piece.text and len(piece.text) < 4_000


def test_a_dead_link_is_read_at_the_wayback_machine_if_that_is_on(find, engines):
    stamp, link = "20250301120000", "https://news.example/gone"

    def archive(request):
        if "://" in request.query["url"]:
            return 200, {"archived_snapshots": {}}
        url = f"http://web.archive.org/web/{stamp}/{link}"
        closest = {"available": True, "url": url, "timestamp": stamp, "status": "200"}
        return 200, {"archived_snapshots": {"closest": closest}}

    engines.hosts["archive.org"] = archive
    engines.hosts["web.archive.org"] = checks.site({f"/web/{stamp}id_/{link}": STANDS})
    assert not find(BRIDGE, links=link, sources=[]).evidence and len(engines.requests) == 1
    (piece,) = find(BRIDGE, links=link, sources=["wayback"]).evidence
    assert (piece.text, piece.publisher) == (STANDS, "news.example (archived 2025-03-01)")
    assert piece.date is None
    engines.hosts["archive.org"] = lambda _: (200, {"archived_snapshots": {}})
    assert "may have one" in said(find(BRIDGE, links=link, sources=["wayback"]))["pasted"]


def test_with_nothing_set_up_each_source_says_how_to_switch_it_on(find, tmp_path):
    advice = " ".join(find(BRIDGE, sources=[], library=tmp_path / "none").advice)
    for words in ("library add", "RUMORCORE_SEARXNG", "RUMORCORE_BRAVE_KEY", "GOOGLE_KEY"):
        assert words in advice
