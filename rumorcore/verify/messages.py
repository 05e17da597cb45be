"""Picks out the sentences of a message that assert something checkable.

A logistic regression reads each sentence's embedding. `python -m train.messages` fits it.
"""

import json
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import regex

from rumorcore.core import Case, Claim
from rumorcore.core.review import SeparateClaim
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.links import LINK
from rumorcore.core.text.sentences import sentences_of

if TYPE_CHECKING:
    from rumorcore.backends.encoder import Encoder

WEIGHTS = Path(__file__).with_suffix(".json")
MOST_TICKED = 8
_TAG = regex.compile(r"[#@][\w.@-]+")
_LIST_MARK = regex.compile(r"^(?:[-*•–]|\d{1,2}[.)/])\s+")
_SIGNS = [regex.compile(sign) for sign in (r"\d", r"[?？؟]\W*$", r"[!！]\W*$", r"^.{0,15}$")]


def claims_of(case: Case) -> list[SeparateClaim]:
    """The claims that a post makes, as the reviewer left them or else as they are offered.

    Empty for a case that is judged whole.
    """
    return (case.review and case.review.claims) or offered_claims(case.wording)


def claims_to_check(case: Case) -> list[Claim]:
    """What gets a verdict: each ticked claim of a post, or else the case's one claim.

    A post of several claims is never judged as one, so with none ticked this is empty.

    Args:
        case: A claim or a post, or a thread, whose source post is split.
    """
    whole = case.to_claim()
    if not (claims := claims_of(case)):
        return [whole]
    return [whole.separate(own.text) for own in claims if own.enabled and own.text.strip()]


def offered_claims(message: str) -> list[SeparateClaim]:
    """A message's sentences, each once, with the checkable ones ticked.

    Empty where the message is to be judged whole: it is one sentence, or none of its sentences
    is checkable alone. One sentence loads no model.
    """
    sentences = list(dict.fromkeys(claims_in(message)))
    ticked = _ticked(tuple(sentences)) if len(sentences) > 1 else set()
    claims = [SeparateClaim(text=text, enabled=at in ticked) for at, text in enumerate(sentences)]
    return claims if ticked else []


def claims_in(message: str) -> list[str]:
    """Its sentences, less those of nothing but links, tags or emoji."""
    sentences = (_LIST_MARK.sub("", sentence) for sentence in sentences_of(message))
    return [own for own in sentences if any(map(str.isalpha, _TAG.sub("", LINK.sub("", own))))]


@lru_cache(1_024)
def _ticked(sentences: tuple[str, ...]) -> set[int]:
    head = head_for(sentences)
    weights = json.loads(WEIGHTS.read_bytes())[head]
    logits = features(sentences, _encoder(head)) @ weights["weights"] + weights["bias"]
    return {int(at) for at in np.argsort(-logits, kind="stable")[:MOST_TICKED] if logits[at] > 0}


def head_for(sentences: Sequence[str]) -> str:
    """English needs only the small encoder that the other models use."""
    return "multilingual" if language_unless({"en"}, " ".join(sentences)) else "english"


@cache
def _encoder(head: str) -> "Encoder":
    from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, Encoder

    return Encoder(DEFAULT_ENCODER if head == "english" else MULTILINGUAL_ENCODER)


def features(sentences: Sequence[str], encoder: "Encoder") -> np.ndarray:
    """Each sentence's embedding, and whether it has a number, asks, exclaims or is very short."""
    texts = [LINK.sub("", own).replace("#", "").strip() for own in sentences]
    texts = [text.capitalize() if text.isupper() else text for text in texts]
    signs = [[bool(sign.search(text)) for sign in _SIGNS] for text in texts]
    return np.column_stack([encoder.encode(texts).vectors, 0.25 * np.array(signs)])
