"""How alike two posts are: in meaning, in their words and, a little, in time."""

from collections.abc import Sequence
from datetime import datetime

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfTransformer

from rumorcore.core.text.language import language_unless
from rumorcore.core.text.words import stems_of
from rumorcore.stories.linkage import Vectors

_MEANING = 0.7
_MEANING_IF_NOT_ENGLISH = 0.3  # to the encoder, any two posts in one other language are alike
_SAME_HOUR = 0.05
_HOUR_GRIDS = 4
_MOST_OFFSET = 0.05


def vectors_of(
    wordings: Sequence[str], meanings: np.ndarray, times: Sequence[datetime | None]
) -> Vectors:
    """`meanings` are the sentence encoder's vectors of the wordings."""
    foreign = [bool(language_unless(["en"], wording)) for wording in wordings]
    share = np.where(foreign, _MEANING_IF_NOT_ENGLISH, _MEANING).astype(np.float32)[:, None]
    stems = _columns([dict.fromkeys(stems_of(text) or [text], 1.0) for text in wordings])
    words = sparse.csr_array(TfidfTransformer().fit_transform(stems)).multiply(np.sqrt(1 - share))
    dense = meanings * np.sqrt(share)
    # A post that resembles the whole event ("Pray for Sydney") would tie its stories together.
    commonness = dense @ dense.mean(axis=0) + words @ words.mean(axis=0)
    offsets = np.clip(commonness - commonness.mean(), -_MOST_OFFSET, _MOST_OFFSET) / -2
    both = sparse.hstack([words, _columns(list(map(_hours, times)))], "csr", np.float32)
    return Vectors(dense, both, offsets.astype(np.float32))


def _hours(time: datetime | None) -> dict[str, float]:
    """Its hour in several staggered grids, of which two posts share fewer the further apart."""
    if time is None:
        return {"none": 0.0}
    hour, weight = time.timestamp() / 3600, (_SAME_HOUR / _HOUR_GRIDS) ** 0.5
    return {f"{grid} {(hour + grid / _HOUR_GRIDS) // 1}": weight for grid in range(_HOUR_GRIDS)}


def _columns(rows: list[dict[str, float]]) -> sparse.csr_array:
    return sparse.csr_array(DictVectorizer(dtype=np.float32).fit_transform(rows))
