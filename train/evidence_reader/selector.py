"""Fits the selector, which chooses the sentences of an article that the backbone reads.

It learns from the first model-written passages alone. So it has seen no real set, and further
examples change no extract that has already been read.
"""

from collections.abc import Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression

from rumorcore.backends.encoder import Encoder
from rumorcore.models.evidence.extract import Extract, selector_rows
from train.evidence_reader.examples import Example

_FEWEST_SENTENCES = 7
_INVERSE_PENALTY = 0.3


def fit_selector(examples: Sequence[Example], encoder: Encoder) -> np.ndarray:
    marked = [
        (example, extract)
        for example in examples
        if example.deciding
        if len((extract := Extract.whole(example.passage)).sentences) >= _FEWEST_SENTENCES
    ]
    encoder.encode([text for _, extract in marked for text in (extract.claim, *extract.texts)])
    rows = np.concatenate([selector_rows(extract, encoder) for _, extract in marked])
    marks = [example.decides(own.quote) for example, extract in marked for own in extract.sentences]
    fitted = LogisticRegression(C=_INVERSE_PENALTY, max_iter=500).fit(rows, marks)
    # Rounded, so that the last digits of a solver do not change which sentences are chosen.
    return np.append(fitted.coef_, fitted.intercept_).round(2).astype(np.float32)
