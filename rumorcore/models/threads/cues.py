"""Features of a post's wording that carry no topic."""

import math
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rumorcore.backends.cache import REMEMBERED_TEXTS
from rumorcore.core.text.words import STOP_WORDS

# Tokens as `normalize` leaves them: "isn't" is "isn ' t", so "t" is a negation.
_CUE_WORDS = {
    "question": "?",
    "exclamation": "!",
    "link": "url",
    "hashtag": "#",
    "mention": "@",
    "quotation": '"',
    "colon": ":",
    "stop": ".",
    "negation": "no not t never nothing nobody none nope dont isnt didnt doesnt cant wasnt",
    "denial": "fake false hoax lie lies lying liar untrue wrong debunked bullshit bs nonsense "
    "photoshop photoshopped satire misleading incorrect propaganda snopes",
    "doubt": "really sure seriously doubt real true joke kidding believe",
    "sourcing": "source sources proof evidence link verify verified confirm confirmation facts",
    "hedge": "reportedly unconfirmed allegedly alleged apparently rumor rumour rumors rumours "
    "may might possibly possible appears believed claims claim suspected",
    "attribution": "says say said according reports report reported reporting tells told via",
    "confirmation": "confirmed confirms official officially statement announces announced",
    "urgency": "breaking update urgent developing alert live latest",
    "asking": "who what when where why how",
    "self": "i me my we our us",
    "addressing": "you your u ur",
    "feeling": "sad love pray prayers praying thoughts hope rip awful terrible horrible happy "
    "thanks thank beautiful great good",
    "surprise": "wow omg wtf whoa unbelievable",
    "laughter": "lol lmao haha hahaha 😂",
    "swearing": "fuck fucking shit damn stupid idiot idiots",
}
_CUE_OF = {word: at for at, words in enumerate(_CUE_WORDS.values()) for word in words.split()}
WORDING_WIDTH = len(_CUE_WORDS) + 4
LIKENESS_WIDTH = 4


class Wording(NamedTuple):
    cues: np.ndarray
    content_words: frozenset[str]


@lru_cache(maxsize=REMEMBERED_TEXTS)
def wording_of(normalized: str) -> Wording:
    """Counts are capped, so that a long post on another platform stays in the trained range."""
    tokens = normalized.split()
    cues = np.zeros(WORDING_WIDTH, dtype=np.float32)
    for at, count in Counter(_CUE_OF[token] for token in tokens if token in _CUE_OF).items():
        cues[at] = math.log2(1 + min(count, 3))
    if tokens:
        cues[-4:] = (
            math.log1p(min(len(tokens), 40)) - 2.5,
            any(token.isdigit() for token in tokens),
            tokens[-1] == "?",
            any(token[0] >= "\U0001f300" for token in tokens),
        )
    return Wording(cues, frozenset(t for t in tokens[:256] if t.isalnum()) - STOP_WORDS)


def likeness(vectors: np.ndarray, wordings: list[Wording], parent: np.ndarray) -> np.ndarray:
    """Each reply's cosine and word overlap with its parent and with the source."""

    def overlap(post: int, other: int) -> float:
        own = wordings[post].content_words
        return len(own & wordings[other].content_words) / max(len(own), 1)

    rows = np.zeros((len(parent), LIKENESS_WIDTH), dtype=np.float32)
    rows[:, 0] = np.einsum("ij,ij->i", vectors, vectors[parent])
    rows[:, 1] = vectors @ vectors[0]
    rows[:, 2:] = [(overlap(at, above), overlap(at, 0)) for at, above in enumerate(parent.tolist())]
    rows[0] = 0
    return rows
