"""Starting vectors for GET's vocabulary."""

from pathlib import Path

import numpy as np

from rumorcore.backends.encoder import Encoder
from rumorcore.core.errors import InputError
from rumorcore.models.shared.featurizer import FeatureSettings


def word_vectors(words: list[str], settings: FeatureSettings, encoder: Encoder) -> np.ndarray:
    """[1 + words, word_width], reduced by PCA. Row 0 is the unknown word's."""
    vectors = (
        _glove(Path(settings.glove), words) if settings.glove else encoder.encode(words).vectors
    )
    known = np.count_nonzero(vectors, axis=1) > 0
    centred = (vectors - vectors[known].mean(0)) * known[:, None]
    _, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ axes[:, ::-1][:, : settings.word_width]
    rows = np.zeros((1 + len(words), settings.word_width), dtype=np.float32)
    rows[1:, : reduced.shape[1]] = reduced / (2 * reduced.std() + 1e-9)
    return rows


def _glove(path: Path, words: list[str]) -> np.ndarray:
    wanted, found = set(words), {}
    try:
        with path.open(encoding="utf-8") as lines:
            width = len(next(lines).split()) - 1
            lines.seek(0)
            for line in lines:
                word, *numbers = line.rstrip().rsplit(" ", width)
                if word in wanted:
                    found[word] = np.array(numbers, dtype=np.float32)
    except (OSError, ValueError, StopIteration) as error:
        raise InputError(f"{path} cannot be read as a GloVe text file: {error}") from error
    if not found:
        raise InputError(f"{path} has none of the training data's words.")
    return np.stack([found.get(word, np.zeros(width, dtype=np.float32)) for word in words])
