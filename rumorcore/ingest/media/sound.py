"""Decodes a recording, or a video's sound, to the 16 kHz mono that Whisper takes."""

import io
import re
from typing import Any

import numpy as np

from rumorcore.core import limits
from rumorcore.core.errors import InputError

RATE = 16_000
# What libsndfile reads: WAV, Ogg with Opus or Vorbis, FLAC, MP3 and AIFF. The rest needs FFmpeg.
_PLAIN = re.compile(
    rb"R(?:IFF|F64).{4}WAVE|OggS.{24}(?:OpusHead|\x01vorbis)|fLaC|ID3|FORM|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    re.DOTALL,
)
# Containers that hold their own data. A playlist would make FFmpeg open other files.
_CONTAINERS = "mov,mp4,m4a,3gp,matroska,webm,ogg,avi,aac,amr,caf,asf"
_BLOCK_SECONDS = 10
_HIGHEST_RATE = 384_000


def samples_of(content: bytes) -> np.ndarray:
    """The stated length is checked before decoding, and the real one as it goes."""
    try:
        samples = _plain(content) if _PLAIN.match(content) else _from_container(content)
    except InputError:
        raise
    except Exception as error:  # each decoder has errors of its own
        raise _damaged() from error
    if not len(samples):
        raise _damaged()
    return np.nan_to_num(samples).clip(-1, 1).astype(np.float32)


def _damaged() -> InputError:
    return InputError("The recording is damaged or cut off. Save it again, as MP3, Opus or WAV.")


def _plain(content: bytes) -> np.ndarray:
    import soundfile
    from scipy.signal import resample_poly

    with soundfile.SoundFile(io.BytesIO(content)) as file:
        if file.samplerate > _HIGHEST_RATE:
            raise _damaged()
        limits.RECORDING_SECONDS.check(file.frames // file.samplerate)
        blocks = file.blocks(max(1, _BLOCK_SECONDS * RATE // file.channels), always_2d=True)
        mono = np.concatenate([block.mean(axis=1, dtype=np.float32) for block in blocks])
        return resample_poly(mono, RATE, file.samplerate)


def _from_container(content: bytes) -> np.ndarray:
    try:
        import av
    except ImportError as error:
        raise InputError(
            'M4A and video need the "video" extra: run pip install av. '
            "Or save the sound as MP3, Opus or WAV."
        ) from error

    options = {"format_whitelist": _CONTAINERS}
    with av.open(io.BytesIO(content), "r", container_options=options) as file:
        if not file.streams.audio:
            raise InputError("The video has no sound. Give a screenshot of its words.")
        limits.RECORDING_SECONDS.check((file.duration or 0) // av.time_base)
        resampler = av.AudioResampler("flt", "mono", RATE)
        blocks: list[Any] = []
        count = 0
        for frame in file.decode(audio=0):
            for resampled in resampler.resample(frame):
                blocks.append(resampled.to_ndarray()[0])
                count += resampled.samples
            limits.RECORDING_SECONDS.check(count // RATE)
        return np.concatenate(blocks + [own.to_ndarray()[0] for own in resampler.resample(None)])
