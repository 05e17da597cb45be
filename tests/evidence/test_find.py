"""Finding evidence, against stand-ins."""

import json
import threading

import pytest

from rumorcore import Claim, read
from rumorcore.core.errors import InputError
from rumorcore.core.settings import load_settings
from rumorcore.evidence import gathering
from rumorcore.evidence.sources import wikipedia
from rumorcore.evidence.sources.base import Search
from rumorcore.evidence.sources.links import cited_links
from rumorcore.service.evidence import look_locally
from tests.support import checks
from tests.support.checks import BRIDGE, CHECKS, GOOGLE, KEY, STANDS, WIKIPEDIA, said, thread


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


def test_the_notes_and_denials_links_come_first(empty):
    replies = [f"See https://a.example/{n}" for n in [*range(10), 5]]
    replies += ["No: www.b.example/no?utm_source=x", "https://x.com/demo/status/1 b.example/no"]
    case = thread(*replies, denials=[12], community_note="Untrue. https://c.example/note")
    links = cited_links(Search(case, empty, load_settings(), stances=case.review.stances))
    assert list(links.items())[:3] == [
        ("https://c.example/note", "note-link"),
        ("www.b.example/no?utm_source=x", "denial-link"),
        ("https://a.example/5", "reply-link"),
    ]


@pytest.fixture
def linked(web):
    rumor = "The harbour bridge in Wexmouth collapsed last night, insiders tell us."
    web.hosts["news.example"] = checks.site({"/no": STANDS, "/no-copy": STANDS, "/copy": rumor})
    web.hosts["rumor.example"] = checks.site({"/story": rumor})
    web.hosts["short.example"] = lambda _: (302, b"", {"Location": "https://rumor.example/story"})
    return thread(
        *(f"Look https://news.example/{path}" for path in ["no", "no-copy", "copy", "gone"]),
        "Look https://rumor.example/story?utm_source=a and https://www.rumor.example/more",
        "Look https://short.example/1",
        denials=[1],
        text=f"{BRIDGE} https://rumor.example/story",
        community_note="The picture is of another bridge.",
    )


def test_the_rumors_own_site_is_not_opened_unasked_even_by_a_redirect(find, web, linked):
    findings = find(linked)
    assert "short.example/1" in web.asked() and "rumor.example" not in " ".join(web.asked())
    assert "1 page of the rumor's own site" in said(findings)["links"]


def test_a_threads_pages_are_read_once_and_the_rumors_own_is_set_apart(find, linked):
    findings = find(linked, sources=["links", "note", "own"])
    assert sorted((own.found_by, own.text[-9:], own.enabled) for own in findings.evidence) == [
        ("denial-link", STANDS[-9:], True),
        ("note", "r bridge.", True),
        ("own-page", " tell us.", False),
    ]
    assert findings.case.posts == linked.posts and "HTTP 404" in said(findings)["links"]


def test_wikipedia_gives_credited_excerpts_of_related_pages(find):
    (piece,) = find(BRIDGE, sources=["wikipedia"]).evidence
    assert piece.text == "The harbour bridge in Wexmouth opened in 1932."
    assert piece.url == "https://en.wikipedia.org/wiki/Wexmouth_Harbour_Bridge"
    assert "CC BY-SA 4.0, last edited 2026-02-01" in piece.publisher and piece.date is None


def test_wikipedia_is_asked_in_the_claims_language_and_within_its_limit(find, web):
    web.hosts["de.wikipedia.org"] = checks.wikipedia({})
    claim = "Die Hafenbrücke ist gestern Abend eingestürzt, sagt die Polizei. "
    findings = find(claim * 3 + " ".join(f"Brücke{n}" for n in range(90)), sources=["wikipedia"])
    assert said(findings) == {"wikipedia": "Wikipedia: Nothing found."}
    assert set(web.asked()) == {"de.wikipedia.org/w/api.php"}


@pytest.mark.parametrize("detected", ["zh", "wuu", "yue"])
def test_wikipedia_is_asked_for_chinese_by_pairs_of_characters(find, web, monkeypatch, detected):
    monkeypatch.setattr(wikipedia, "language_unless", lambda *_: detected)
    web.hosts["zh.wikipedia.org"] = checks.wikipedia({})
    find("大桥倒塌了。", sources=["wikipedia"])
    assert set(web.asked()) == {"zh.wikipedia.org/w/api.php"}
    assert web.requests[-1].query["srsearch"] == "大桥 OR 桥倒 OR 倒塌 OR 塌了"


def test_wikipedias_long_wait_is_kept_and_its_answers_are_not_asked_for_twice(
    library, web, monkeypatch
):
    waits, answers = [], [(429, b"", {"Retry-After": 39})]
    monkeypatch.setattr("rumorcore.web.client.time.sleep", waits.append)
    web.hosts[WIKIPEDIA] = lambda own: answers.pop() if answers else checks.wikipedia({})(own)
    search = Search(Claim(claim=BRIDGE, evidence=[]), library, load_settings())
    for _ in range(2):
        assert list(wikipedia.gather(search)) == [] and len(web.requests) == 3
    assert waits == [39]


def test_google_is_asked_only_with_a_key_which_never_shows(find, web, monkeypatch):
    web.hosts[GOOGLE] = checks.google([CHECKS[3], CHECKS[0], CHECKS[1]])
    assert find(BRIDGE, sources=["google"]).outcomes == [] and not web.requests
    monkeypatch.setenv("RUMORCORE_GOOGLE_KEY", KEY)
    findings = find(BRIDGE, sources=["google"])
    assert [(own.url, own.enabled) for own in findings.evidence] == [(CHECKS[0]["url"], False)]
    assert len(web.requests) == 2 and KEY not in repr(findings)
    (both,) = find(BRIDGE, sources=["google", "library"]).evidence
    assert both.found_by == "library" and both.rating_means
    monkeypatch.setenv("RUMORCORE_GOOGLE_KEY", "wrong-key")
    refused = find(BRIDGE, sources=["google"])
    assert "refused the key" in said(refused)["google"] and "wrong-key" not in repr(refused)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, {"error": {"code": "maxlag"}}), "maxlag"),
        (
            (429, b"", {"Retry-After": 60}),
            "RUMORCORE_CONTACT",
        ),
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
    findings = look_locally(Search(before, library, load_settings()), latest=lambda: after)
    assert [piece.found_by for piece in findings.case.evidence] == [None, "library"]


def test_looking_unasked_sends_nothing_and_brings_back_nothing_that_was_removed(find, library, web):
    def opened(case):
        return look_locally(Search(case, library, load_settings())).case

    found = opened(thread("No https://news.example/a"))
    assert [piece.found_by for piece in found.evidence] == ["library"] and not web.requests
    assert opened(found) is found
    emptied = found.replace(evidence=[])
    assert opened(emptied) is emptied and find(emptied, sources=["library"]).evidence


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
    web.requests.clear()
    bare = cli("check", BRIDGE, "--library", library.path)
    assert bare.code == 0 and "Rated False" in bare.err and not web.requests
    nothing = cli("check", "Ticket prices will rise.", *own[:3])
    assert (nothing.code, nothing.out) == (2, "") and "says nothing" in nothing.err
