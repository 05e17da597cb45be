"""Transcribes speech on this machine, with OpenAI's Whisper (https://arxiv.org/abs/2212.04356)."""

import threading
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import regex

from rumorcore.core.errors import NetworkError
from rumorcore.core.loading import LOADING, import_transformers
from rumorcore.ingest.articles.article import Progress
from rumorcore.ingest.media.sound import RATE

MODEL = ("openai/whisper-small", "973afd24965f72e36ca33b3055d56a652f456b4d")

_WINDOW = 30 * RATE
_FRAME = RATE // 50
_QUIETEST_SPEECH = 0.001
_LEAST_SWING = 2.0
"""Speech is at least this many times louder in its syllables than between them. A hum is not."""
_NO_SPEECH = 0.6
_LOOP = regex.compile(r"(.{2,100}?)\1{4,}")
_SOUND_NAME = regex.compile(r"\[[^\]]*\]|[♪♫]+|^\s*\([^)]*\)\s*$")
_ONE_AT_A_TIME = threading.Lock()


class Heard(NamedTuple):
    text: str
    language: str | None
    """The English name of the language that most of it is in. None if nothing was said."""


def transcribe(samples: np.ndarray, progress: Progress | None = None) -> Heard:
    """`progress` is told the seconds done and their total. Silence loads no model."""
    parts, languages = [], Counter[str]()
    total = -(-len(samples) // RATE)
    for start, end in _windows(samples):
        if progress:
            progress(start // RATE, total)
        if _may_be_speech(samples[start:end]):
            with _ONE_AT_A_TIME:
                text, language = _transcribe_window(samples[start:end])
            if text and language:
                parts.append(text)
                languages[language] += len(text)
    if progress:
        progress(total, total)
    return Heard(" ".join(parts), max(languages, key=languages.__getitem__, default=None))


def _loudness(samples: np.ndarray) -> np.ndarray:
    return samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME).std(axis=1)


def _windows(samples: np.ndarray) -> Iterator[tuple[int, int]]:
    """Stretches of at most 30 seconds, each cut at the quietest moment of its last ten."""
    start = 0
    while len(samples) - start > _WINDOW:
        earliest = start + 2 * _WINDOW // 3
        smoothed = np.convolve(_loudness(samples[earliest : start + _WINDOW]), np.ones(10), "valid")
        end = earliest + (int(smoothed.argmin()) + 5) * _FRAME
        yield start, end
        start = end
    yield start, len(samples)


def _may_be_speech(samples: np.ndarray) -> bool:
    """Whisper writes words for silence and steady noise, so it is never given them."""
    loudness = np.sort(_loudness(samples))
    if len(loudness) < 10:
        return False
    loud, quiet = loudness[-5], loudness[len(loudness) // 10]
    return bool(loud > _QUIETEST_SPEECH and loud > _LEAST_SWING * quiet)


@cache
def _whisper(name: str, revision: str) -> tuple[Any, Any]:
    from huggingface_hub import hf_hub_download

    try:
        # Outside the lock, so that the download holds up no other model.
        hf_hub_download(name, "model.safetensors", revision=revision)
        with LOADING:
            transformers = import_transformers()
            return (
                transformers.WhisperProcessor.from_pretrained(name, revision=revision),
                transformers.WhisperForConditionalGeneration.from_pretrained(
                    name, revision=revision, use_safetensors=True
                ),
            )
    except Exception as error:  # the client's failures share no base class
        raise NetworkError(
            f"The speech model {name} (1 GB) could not be downloaded ({type(error).__name__}). "
            "Check the connection."
        ) from error


def _transcribe_window(samples: np.ndarray) -> Heard:
    import torch

    processor, model = _whisper(*MODEL)
    from transformers.models.whisper.tokenization_whisper import LANGUAGES

    tokens = model.generation_config
    features = processor(samples, sampling_rate=RATE, return_tensors="pt").input_features
    with torch.inference_mode():
        encoded = model.get_encoder()(features)
        # The first token that Whisper would write names the language, or says that nobody speaks.
        start = torch.tensor([[tokens.decoder_start_token_id]])
        first = model(encoder_outputs=encoded, decoder_input_ids=start).logits[0, -1].softmax(-1)
        if first[tokens.no_timestamps_token_id - 1] > _NO_SPEECH:
            return Heard("", None)
        language = max(tokens.lang_to_id, key=lambda own: first[tokens.lang_to_id[own]])
        written = model.generate(
            encoder_outputs=encoded, language=language, task="transcribe", max_new_tokens=440
        )
    text = processor.batch_decode(written, skip_special_tokens=True)[0]
    text = _LOOP.sub(lambda loop: loop[0] if loop[1].strip(" ,.").isdigit() else loop[1], text)
    return Heard(
        " ".join(_SOUND_NAME.sub("", text).split()), LANGUAGES[language.strip("<|>")].title()
    )
