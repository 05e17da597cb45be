import pytest

from rumorcore.core import Claim
from rumorcore.verify import messages
from rumorcore.verify.messages import claims_to_check, offered_claims


def ticked(message):
    return [own.text for own in offered_claims(message) if own.enabled]


@pytest.mark.parametrize(
    ("before", "claim", "after"),
    [
        (
            "Morning, neighbours!",
            "The harbour bridge has collapsed.",
            "Please tell all your friends.",
        ),
        ("I think our mayor is a fool.", "He spent 40,000 on a statue.", "What a joke he is."),
        ("Hola a todas, queridas.", "El puente del puerto se ha caído.", "Pásalo a tus contactos."),
    ],
)
def test_only_the_claim_is_ticked_and_judged(before, claim, after):
    case = Claim(claim=f"{before} {claim} {after}", evidence=[])
    assert [own.enabled for own in offered_claims(case.claim)] == [False, True, False]
    assert [own.claim for own in claims_to_check(case)] == [claim]


def test_one_sentence_is_judged_whole_and_loads_no_model(monkeypatch):
    monkeypatch.delattr(messages, "_encoder")
    case = Claim(claim="It is open from Jan. 3 to all. #news https://a.example/b", evidence=[])
    assert claims_to_check(case) == [case]


def test_no_more_than_eight_start_ticked():
    assert len(ticked(" ".join(f"Ward {at} has closed two schools." for at in range(12)))) == 8
