"""Claims paired with evidence about something else, whose right verdict is `unverified`."""

import random
from collections.abc import Sequence

from rumorcore.schema import Claim


def with_other_evidence(claims: Sequence[Claim], count: int, seed: int = 0) -> list[Claim]:
    """A sample of the claims, each given the evidence of one with which it shares none."""
    chance = random.Random(seed)
    mismatched = []
    for claim in chance.sample(list(claims), min(count, len(claims))):
        own = {piece.text for piece in claim.evidence}
        others = [
            other
            for other in claims
            if other.claim != claim.claim and own.isdisjoint(p.text for p in other.evidence)
        ]
        evidence = chance.choice(others).evidence
        mismatched.append(claim.model_copy(update={"evidence": evidence, "label": "unverified"}))
    return mismatched
