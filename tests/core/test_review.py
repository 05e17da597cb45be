import datetime
import json

import pytest

from rumorcore import Claim
from rumorcore.core.errors import InputError


def test_a_review_survives_a_round_trip():
    review = {
        "rating": "missing-context",
        "conclusion": "It fell in 2019.",
        "bearings": {"0": "reports"},
        "quotes": [{"passage": 0, "text": "It fell."}],
    }
    evidence = {"text": "It fell.", "title": "Gone", "date": "11 April 2019", "found_by": "library"}
    claim = Claim(claim="It fell", evidence=[evidence], review=review, as_of="2026-03-01")
    again = Claim(**json.loads(claim.to_json()))
    assert again == claim and again.review.bearings == {0: "reports"}
    assert (again.as_of, again.evidence[0].day) == (
        datetime.date(2026, 3, 1),
        datetime.date(2019, 4, 11),
    )


@pytest.mark.parametrize("other", [{"stars": 4}, ["a"], True])
def test_files_that_used_the_new_keys_for_something_else_still_open(other):
    evidence = {"text": "It fell.", "date": other, "rating": other, "title": other}
    claim = Claim(claim="It fell", evidence=[evidence], review=other, as_of=other)
    assert claim.evidence == Claim(claim="It fell", evidence="It fell.").evidence
    assert claim.as_of is None and not (claim.review and claim.review.rating)


@pytest.mark.parametrize("evidence", [[], [" "], [{"text": "It fell.", "enabled": False}]])
def test_an_unfinished_claim_is_kept_but_not_predicted(evidence, predictor):
    claim = Claim(**json.loads(Claim(claim="It fell", evidence=evidence).to_json()))
    with pytest.raises(InputError, match="no evidence"):
        predictor.predict(claim)
