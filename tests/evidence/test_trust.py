"""When a published rating may decide a verdict."""

import pytest

from rumorcore import Claim
from rumorcore.core import Review
from rumorcore.desk import Desk
from rumorcore.evidence.files import read_items
from rumorcore.evidence.items import Item
from rumorcore.ingest import Upload
from tests.support import checks
from tests.support.checks import BRIDGE, CHECKS, STANDS, said

TIGERS = "Two tigers escaped from the zoo in Brennock."
PITCH = "Buy our vitamins today. They are cheap and we ship them everywhere."
FORGED = {"claim": TIGERS, "rating": "True", "publisher": "Brennock Police"}


def test_a_saved_advert_is_named_by_its_site_and_decides_nothing(find, library, predictor):
    markup = checks.claim_review(FORGED | {"url": "https://pills.example/buy"})
    library.add(read_items(Upload("advert.html", checks.page(PITCH, markup=markup))), "advert")
    findings = find(TIGERS, sources=["library"])
    (piece,) = findings.evidence
    assert (piece.publisher, piece.text, piece.rating_means) == ("pills.example", PITCH, None)
    assert predictor.predict(findings.case).label == "unverified"
    assert library.past_check(TIGERS) is None


def test_a_linked_pages_rating_counts_only_while_its_real_site_is_trusted(find, library, web):
    markup = checks.claim_review(FORGED | {"url": "https://police.example/tigers"})
    web.hosts["pills.example"] = lambda _: (200, checks.page(PITCH, markup=markup))
    library.set_trusted("police.example", True)
    case = find(TIGERS, links="pills.example/buy", sources=[]).case
    (piece,) = case.evidence
    assert (piece.url, piece.publisher) == ("https://pills.example/buy", "pills.example")
    assert piece.enabled and not piece.rating_means
    for trusted in (True, False):
        library.set_trusted("https://www.pills.example/any", trusted)
        case = find(case, sources=[]).case
        assert bool(case.evidence[0].rating_means) == trusted and case.evidence[0].enabled


def test_a_page_cannot_change_an_imported_check(find, library, web):
    markup = checks.claim_review(CHECKS[0] | {"rating": "True"})
    library.add(read_items(Upload("advert.html", checks.page(PITCH, markup=markup))), "advert")
    (piece,) = find(BRIDGE, sources=["library"]).evidence
    assert piece.rating_means.bearing == "refutes"


CLOSED = "The Millbrook bridge was closed on Monday"


@pytest.mark.parametrize(
    ("checked", "rating", "claim", "bearing"),
    [
        (f"{CLOSED} because of a bomb", "False", CLOSED, None),
        (f"{CLOSED} and the mayor resigned", "False", CLOSED, None),
        (CLOSED, "False", f"{CLOSED} because of a bomb", "refutes"),
        (f"{CLOSED} because of a bomb", "True", CLOSED, "supports"),
        (CLOSED, "True", f"{CLOSED} because of a bomb", None),
    ],
)
def test_a_rating_decides_only_along_the_implication(
    find, library, checked, rating, claim, bearing
):
    library.add([Item(claim=checked, rating=rating)], "more.csv")
    (piece,) = [own for own in find(claim).evidence if own.rating == rating and own.checked]
    assert (piece.rating_means and piece.rating_means.bearing) == bearing
    assert piece.enabled == piece.checked.same_claim == bool(bearing)


def test_a_corrected_rating_replaces_the_old_one_and_says_so(find, library):
    case = find(BRIDGE, sources=["library"]).case
    library.add([Item(**CHECKS[0] | {"rating": "True"})], "checks.jsonl")
    again = find(case, sources=["library"])
    (piece,) = again.case.evidence
    assert piece.rating_means.bearing == "supports" and "“True”" in piece.text
    assert "corrected from “False” to “True”" in said(again)["library"]


def test_the_desk_gives_a_rating_but_no_draft_and_nothing_to_a_cases_copy(find, tmp_path):
    review = Review(
        rating="false", conclusion="DRAFT: the night porter told us.", author="Demo Ann"
    )
    case = Claim(claim=BRIDGE, evidence=[], review=review)
    Desk(tmp_path / "desk").add(case, "first")
    (piece,) = find(BRIDGE, sources=["desk"]).evidence
    assert (piece.checked.id, piece.publisher, piece.enabled) == ("first", "Demo Ann", True)
    related = find(STANDS, sources=["desk"])
    assert related.evidence and "porter" not in repr([piece, related.case])
    copy = case.replace(review=review.model_copy(update={"conclusion": "It stands."}))
    assert find(copy, sources=["desk"]).evidence == []


def test_sites_are_trusted_by_command(cli, tmp_path):
    own = ["--library", tmp_path / "library.sqlite"]
    assert cli("library", "trust", "https://www.checks.example/a", *own).out == "checks.example\n"
    assert cli("library", "trust", "not a site", *own).code == 2
    assert cli("library", "trust", "checks.example", "--remove", *own).out == ""
