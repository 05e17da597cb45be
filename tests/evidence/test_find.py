"""Finding evidence, against stand-ins."""

import json
import threading

import pytest

from rumorcore import Cascade, Claim, find_evidence, read
from rumorcore.core import Review
from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.desk import Desk
from rumorcore.evidence import gathering
from rumorcore.evidence.find import find as find_in
from rumorcore.evidence.sources.base import Search
from rumorcore.evidence.sources.thread_links import chosen_links
from tests.support import checks
from tests.support.checks import BRIDGE, CHECKS, GOOGLE, KEY, STANDS, WIKIPEDIA

ENCYCLOPEDIA = {
    "Wexmouth Harbour Bridge": "== History ==\nThe harbour bridge in Wexmouth opened in 1932.",
    "Sandwich": "A sandwich is food. One was eaten in a harbour once.",
}


@pytest.fixture
def find(library, predictor, web):
    web.hosts[WIKIPEDIA] = checks.wikipedia(ENCYCLOPEDIA)
    return lambda case, **options: find_evidence(
        case, **{"library": library.path, "predictor": predictor} | options
    )


def thread(*replies, denials=(), **source):
    posts = [{"id": at, "parent": 0, "text": text} for at, text in enumerate(replies, 1)]
    stances = {str(at): "deny" if at in denials else "comment" for at in range(1, len(posts) + 1)}
    first = {"id": 0, "text": BRIDGE} | source
    return Cascade(posts=[first, *posts], review=Review(stances=stances))


def said(findings):
    return {outcome.source: str(outcome) for outcome in findings.outcomes}


def test_a_plain_rating_of_the_same_claim_decides_and_its_negation_gets_no_verdict(find, predictor):
    findings = find(BRIDGE, sources=["library"])
    (piece,) = findings.evidence
    assert (piece.publisher, piece.rating, piece.found_by) == ("Demo Checks", "False", "library")
    assert piece.checked.id == "bridge" and piece.rating_means.bearing == "refutes"
    assert predictor.predict(findings.case).label == "false"

    negated = find(findings.case.replace(claim=STANDS), sources=["library"]).case
    (piece,) = negated.evidence
    assert not (piece.checked.same_claim or piece.rating_means or piece.enabled)
    with pytest.raises(InputError, match="switched off"):
        predictor.predict(negated)


def test_a_rating_that_is_not_plain_is_only_shown(find):
    (piece,) = find(CHECKS[2]["claim"], sources=["library"]).evidence
    assert piece.checked.same_claim and piece.rating == "Missing context" and not piece.enabled


def test_finding_again_adds_nothing_and_keeps_the_users_switches(find):
    found = find(Claim(claim=BRIDGE, evidence=["My own note."])).case
    assert [piece.found_by for piece in found.evidence] == [None, "library", "wikipedia"]
    off = found.replace(
        evidence=[own.model_copy(update={"enabled": False}) for own in found.evidence]
    )
    again = find(off)
    assert again.case == off and "1 already here" in said(again)["library"]


def test_the_desks_other_cases_are_searched(find, tmp_path):
    review = Review(rating="false", conclusion="It stands.", author="Demo Ann")
    case = Claim(claim=BRIDGE, evidence=[], review=review)
    Desk(tmp_path / "desk").add(case, "first")
    options = {"desk": tmp_path / "desk", "sources": ["desk"]}
    (piece,) = find(BRIDGE, **options).evidence
    assert (piece.checked.id, piece.publisher, piece.enabled) == ("first", "Demo Ann", True)
    assert find(case, **options).evidence == []


def test_the_notes_and_denials_links_come_first(empty):
    replies = [f"See https://a.example/{n}" for n in [*range(10), 5]]
    replies += ["No: www.b.example/no?utm_source=x", "https://x.com/demo/status/1 b.example/no"]
    case = thread(*replies, denials=[12], community_note="Untrue. https://c.example/note")
    links = chosen_links(Search(case, empty, load_settings(), stances=case.review.stances))
    assert list(links.items())[:3] == [
        ("https://c.example/note", "note-link"),
        ("www.b.example/no?utm_source=x", "denial-link"),
        ("https://a.example/5", "reply-link"),
    ]
    assert len(links) == 8


def test_a_threads_pages_are_read_once_and_the_rumors_own_is_set_apart(find, web):
    rumor = "The harbour bridge in Wexmouth collapsed last night, insiders tell us."
    pages = {"/denial": STANDS, "/denial-copy": STANDS, "/rumor": rumor, "/rumor-copy": rumor}
    web.hosts["news.example"] = checks.site(pages)
    paths = ["denial", "denial-copy", "rumor?utm_source=a", "rumor-copy", "gone"]
    case = thread(
        *(f"Look https://news.example/{path}" for path in paths),
        "Look https://news.example:8080/inside",
        denials=[1],
        text=f"{BRIDGE} https://news.example/rumor",
        community_note="The picture is of another bridge.",
    )
    findings = find(case, sources=["links", "note"])
    assert {(own.found_by, own.text, own.enabled) for own in findings.evidence} == {
        ("denial-link", STANDS, True),
        ("note", "The picture is of another bridge.", True),
        ("own-page", rumor, False),
    }
    assert len(findings.evidence) == 3 and findings.case.posts == case.posts
    assert "HTTP 404" in said(findings)["links"] and "Port 8080" in said(findings)["links"]


def test_a_pasted_fact_check_brings_its_rating_but_not_another_sites_link(find, web):
    markup = checks.claim_review(CHECKS[0])
    web.hosts["blog.example"] = lambda _: (200, checks.page(STANDS, markup=markup))
    (piece,) = find(BRIDGE, links="blog.example/post", sources=[]).evidence
    assert (piece.url, piece.text, piece.rating) == ("https://blog.example/post", STANDS, "False")
    assert piece.found_by is None and piece.rating_means


def test_wikipedia_gives_credited_excerpts_of_related_pages(find):
    (piece,) = find(BRIDGE, sources=["wikipedia"]).evidence
    assert piece.text == "The harbour bridge in Wexmouth opened in 1932."
    assert piece.url == "https://en.wikipedia.org/wiki/Wexmouth_Harbour_Bridge"
    assert "CC BY-SA" in piece.publisher and piece.date == "2026-02-01"


def test_wikipedia_is_asked_in_the_claims_language_and_within_its_limit(find, web):
    web.hosts["de.wikipedia.org"] = checks.wikipedia({})
    claim = "Die Hafenbrücke ist gestern Abend eingestürzt, sagt die Polizei. "
    findings = find(claim * 3 + " ".join(f"Brücke{n}" for n in range(90)), sources=["wikipedia"])
    assert said(findings) == {"wikipedia": "Wikipedia: Nothing found."}
    assert set(web.asked()) == {"de.wikipedia.org/w/api.php"}


def test_google_is_asked_only_with_a_key_which_never_shows(find, web, monkeypatch):
    web.hosts[GOOGLE] = checks.google([CHECKS[3], CHECKS[0], CHECKS[1]])
    assert find(BRIDGE, sources=["google"]).outcomes == [] and not web.requests
    monkeypatch.setenv("RUMORCORE_GOOGLE_KEY", KEY)
    findings = find(BRIDGE, sources=["google"])
    assert [(own.url, own.enabled) for own in findings.evidence] == [(CHECKS[0]["url"], True)]
    assert len(web.requests) == 2 and KEY not in repr(findings)
    assert len(find(BRIDGE, sources=["google", "library"]).evidence) == 1
    monkeypatch.setenv("RUMORCORE_GOOGLE_KEY", "wrong-key")
    refused = find(BRIDGE, sources=["google"])
    assert "refused the key" in said(refused)["google"] and "wrong-key" not in repr(refused)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, {"error": {"code": "maxlag"}}), "maxlag"),
        ((429, b"", {"Retry-After": 60}), "in 60 seconds"),
        ((200, b"<html>"), "other than its data"),
        ((200, {"query": {"search": [7]}}), "could not be read"),
        (None, "could not be reached"),
    ],
)
def test_a_source_that_fails_says_so_and_the_others_stay(find, web, reply, words):
    web.hosts[WIKIPEDIA] = lambda _: reply
    findings = find(BRIDGE)
    assert words in said(findings)["wikipedia"] and "Nothing" not in said(findings)["wikipedia"]
    assert [piece.found_by for piece in findings.evidence] == ["library"]


def test_a_source_that_hangs_is_left_behind(find, web, monkeypatch):
    monkeypatch.setattr(gathering, "SECONDS", 0.1)
    release = threading.Event()
    web.hosts[WIKIPEDIA] = lambda _: release.wait(20) and None
    findings = find(BRIDGE)
    release.set()
    assert "not finished" in said(findings)["wikipedia"] and len(findings.evidence) == 1


def test_with_fetching_off_nothing_is_sent(find, web, monkeypatch):
    monkeypatch.setenv("RUMORCORE_FETCH", "off")
    monkeypatch.setenv("RUMORCORE_GOOGLE_KEY", KEY)
    findings = find(thread("No https://news.example/a"), links=["https://news.example/b"])
    assert not web.requests and len(findings.evidence) == 1
    assert sum("turned off" in words for words in said(findings).values()) == 4


def test_an_edit_made_during_the_search_is_kept(library):
    before, after = Claim(claim=BRIDGE, evidence=[]), Claim(claim=BRIDGE, evidence=["Typed since."])
    findings = find_in(Search(before, library, load_settings()), ["library"], latest=lambda: after)
    assert [piece.found_by for piece in findings.case.evidence] == [None, "library"]


def test_a_full_case_keeps_what_it_has(find):
    case = Claim(claim=BRIDGE, evidence=[f"Note {n}" for n in range(100)])
    findings = find(case, sources=["library"])
    assert findings.case == case and "100 pieces" in said(findings)["library"]


def test_check_reads_a_link_and_finds_more(cli, library, web, tmp_path):
    web.hosts["news.example"] = checks.site({"/a": STANDS})
    own = ["--find", "--library", library.path, "--save", tmp_path / "case.json"]
    run = cli("check", BRIDGE, "--evidence", "https://news.example/a", *own, "--format", "jsonl")
    assert run.code == 0 and json.loads(run.out)["label"] == "false"
    assert "Same claim" in run.err and "could not be reached" in run.err
    assert [piece.found_by for piece in read(own[-1])[0].evidence] == [None, "library"]
    nothing = cli("check", "Ticket prices will rise.", *own)
    assert (nothing.code, nothing.out) == (2, "") and "says nothing" in nothing.err
