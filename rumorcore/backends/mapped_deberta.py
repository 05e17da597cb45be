"""Loads a DeBERTa stored as float16, and leaves its table of words in the mapped file.

The table is most of the weights, and only the rows in use are then read into memory.
"""

from pathlib import Path
from typing import Any

from safetensors.torch import load_file
from torch import nn

_WORDS = "deberta.embeddings.word_embeddings.weight"


def load_mapped_deberta(folder: Path, **options: Any) -> tuple[Any, Any]:
    """Stands in for `from_pretrained` with `output_loading_info`."""
    from transformers import DebertaV2Config, DebertaV2ForSequenceClassification

    weights = load_file(folder / "model.safetensors")
    words = nn.Embedding.from_pretrained(weights[_WORDS])
    words.register_forward_hook(lambda _module, _tokens, rows: rows.float())
    # Asking for float16 would change torch's default type under other threads. So the model is
    # built in float32 around one row, and given the table afterwards.
    model, loading = DebertaV2ForSequenceClassification.from_pretrained(
        None,
        config=DebertaV2Config.from_pretrained(folder, vocab_size=1),
        state_dict=weights | {_WORDS: weights[_WORDS][:1]},
        **options,
    )
    model.set_input_embeddings(words)
    model.config.vocab_size = words.num_embeddings
    return model, loading
