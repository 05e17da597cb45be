"""The sentences of a passage that the backbone reads.

A short passage is read whole. In a long one, a sentence encoder looks at every sentence, and a
linear selector scores how likely each is to decide the claim. The best are read together and in
their order, so that a finding or a correction is read beside what it overturns.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import regex
from scipy.special import expit

from rumorcore.backends.encoder import Encoder
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import stems_of
from rumorcore.models.evidence.protocol import Passage
from rumorcore.models.evidence.sentences import Sentence, closeness_of, sentences_in

EXTRACT_CHARACTERS = 1_300
MOST_SENTENCES = 1_000
"""Of a longer passage, the encoder sees only this many: those that share most with the claim."""
_MAY_DECIDE = 0.5
_CONTEXT_SHARE = 0.4  # "That is false" needs the sentence before it
_WIDE = regex.compile(r"[\p{Han}\p{Hangul}\p{Hiragana}\p{Katakana}]")


class Extract(NamedTuple):
    claim: str
    sentences: list[Sentence]
    language: str
    share_read: float = 1.0

    @classmethod
    def whole(cls, passage: Passage) -> "Extract":
        """Its language is English, unless the passage or the claim surely is not."""
        claim, sentences = " ".join(passage.claim.split()), sentences_in(passage.evidence)
        text = " ".join(sentence.text for sentence in sentences[:50])
        language = language_unless(["en"], text) or language_unless(["en"], claim) or "en"
        return cls(claim, sentences, language)

    @property
    def texts(self) -> list[str]:
        return [sentence.text for sentence in self.sentences]

    def quoted(self, sentence: Sentence) -> str:
        """With the sentence before it if, like "That is false", it has no word of the claim."""
        at = self.sentences.index(sentence)
        stands_alone = not at or stems_of(sentence.text) & stems_of(self.claim)
        return " ".join(own.quote for own in self.sentences[at - (not stands_alone) : at + 1])

    def only(self, places: Sequence[int], is_complete: bool) -> "Extract":
        share = 1 if is_complete else len(places) / len(self.sentences)
        sentences = [self.sentences[at] for at in sorted(places)]
        return self._replace(sentences=sentences, share_read=self.share_read * share)


def _size(text: str) -> int:
    """A Chinese, Japanese or Korean character takes about as many tokens as three letters."""
    return len(text) + 2 * len(_WIDE.findall(text))


def shortened(extract: Extract, encoder: Encoder, selector: np.ndarray, room: int) -> Extract:
    """The first and last sentences, the closest to the claim and the likeliest to decide.

    `selector` holds a weight for each column of `selector_rows`, and then a bias. `room` is in
    characters.
    """
    if sum(map(_size, extract.texts)) <= room:
        return extract
    extract = extract._replace(sentences=list(dict.fromkeys(extract.sentences)))
    if len(extract.sentences) > MOST_SENTENCES:
        ranked = np.argsort(np.negative(closeness_of(extract.claim, extract.texts)), kind="stable")
        extract = extract.only(ranked[:MOST_SENTENCES].tolist(), is_complete=False)
    chances = expit(selector_rows(extract, encoder) @ selector[:-1] + selector[-1])
    priority = np.maximum(chances, _CONTEXT_SHARE * np.append(chances[1:], 0))
    closest = np.argmax(closeness_of(extract.claim, extract.texts))
    order = [chances.argmax(), 0, len(chances) - 1, closest, *np.argsort(-priority, kind="stable")]
    chosen: list[int] = []
    for at in dict.fromkeys(map(int, order)):
        if (size := _size(extract.sentences[at].text)) <= room or not chosen:
            chosen.append(at)
            room -= size
    return extract.only(chosen, is_complete=not (np.delete(chances, chosen) > _MAY_DECIDE).any())


def selector_rows(extract: Extract, encoder: Encoder) -> np.ndarray:
    """One row a sentence: what it says, how close that is to the claim, and where it stands."""
    encoded = encoder.encode([extract.claim, *extract.texts]).vectors
    claim, vectors = encoded[0], encoded[1:]
    cosines = vectors @ claim
    closeness = np.array(closeness_of(extract.claim, extract.texts))
    closeness /= max(closeness.max(), 1e-6)
    places = np.arange(len(vectors))
    facts = [
        *(np.roll(values, step) for values in (cosines, closeness) for step in (-1, 0, 1)),
        cosines - cosines.max(),
        places == 0,
        places / len(places),
        0.5 ** places[::-1],
        np.log([len(text) for text in extract.texts]) / 5,
    ]
    return np.column_stack([vectors, 10 * vectors * claim, *facts]).astype(np.float32)
