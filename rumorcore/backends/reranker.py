"""A frozen cross-encoder that scores how well a text answers a query."""

import json
from collections.abc import Iterator, Sequence

import numpy as np

from rumorcore.backends.cache import cached_rows
from rumorcore.backends.lazy import LazyModel
from rumorcore.backends.transformer import Pretrained, Transformer

DEFAULT_RERANKER = Pretrained(
    name="cross-encoder/ms-marco-MiniLM-L6-v2",
    revision="233902d25c440f23af6f7d6e94d2946bac0bee0a",
)
_MOST_TOKENS = 320
_BATCH_TOKENS = 1024


class Reranker(LazyModel[Transformer]):
    def _build(self) -> Transformer:
        return Transformer(self.source, "AutoModelForSequenceClassification", self.device)

    def score(self, pairs: Sequence[tuple[str, str]]) -> np.ndarray:
        """A logit for each (query, text): about -11 for an unrelated text, and up to about 10."""
        keys = [json.dumps(pair) for pair in pairs]
        rows = cached_rows(self.cache, str(self.source), keys, self._rows)
        return np.array([row[0] for row in rows])

    def _rows(self, keys: list[str]) -> Iterator[tuple[list[int], np.ndarray]]:
        transformer = self.load()
        queries, texts = zip(*map(json.loads, keys), strict=True)
        tokens = transformer.tokenize(queries, texts, max_length=_MOST_TOKENS)
        for positions, output, _ in transformer.run(tokens, _BATCH_TOKENS, None):
            yield positions, output.logits.cpu().numpy()
