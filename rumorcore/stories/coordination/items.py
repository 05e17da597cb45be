"""The items that posts share: a text or nearly that text, a link, or a reposted post."""

import re
import unicodedata
from array import array
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple
from zlib import crc32

import numpy as np
from scipy import sparse

from rumorcore.core.text.links import LINK, MENTION, plain_link
from rumorcore.ingest.actions import Action
from rumorcore.stories.linkage import components

Kind = Literal["text", "link", "repost"]
KINDS: tuple[Kind, ...] = ("text", "link", "repost")

_LEAST_JACCARD = 2 / 3
_BANDS, _HASHES_A_BAND = 9, 3
_PAIRS_AT_ONCE = 200_000
_HASHED_WORDS = 1 << 28
_MOST_CHARACTERS = 2_000
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W_{_HAN}]+")


class Shares(NamedTuple):
    """One entry for each item in each post. An item's number modulo 3 is its place in `KINDS`."""

    post: np.ndarray
    item: np.ndarray


def shares_of(actions: Sequence[Action]) -> Shares:
    """Give the actions in order of time, so that each text is compared with the latest like it."""
    numbers: dict[Kind, dict[str, int]] = {kind: {} for kind in KINDS}
    posts, items = array("q"), array("q")

    def add(post: int, kind: int, name: str) -> None:
        known = numbers[KINDS[kind]]
        posts.append(post)
        items.append(3 * known.setdefault(name, len(known)) + kind)

    for at, action in enumerate(actions):
        if action.reposted:
            add(at, 2, action.reposted)
            continue
        text = action.text[:_MOST_CHARACTERS]
        add(at, 0, text)
        if action.links or "/" in text or "www." in text:
            for link in sorted({*map(plain_link, chain(action.links, _links_in(text)))}):
                add(at, 1, link)
    post, item = np.array(posts), np.array(items)
    is_text = item % 3 == 0
    item[is_text] = 3 * _like_texts(list(numbers["text"]))[item[is_text] // 3]
    return Shares(post, item)


def _links_in(text: str) -> Iterator[str]:
    for part in text.split():
        if "." in part and ("/" in part or "www." in part):
            yield from LINK.findall(part)


@lru_cache(1 << 16)
def _hashed_words(part: str) -> tuple[int, ...]:
    """The words in a run of text with no spaces, without links, mentions, case or punctuation."""
    if "/" in part or "www." in part:
        part = LINK.sub(" ", part)
    if "@" in part:
        part = MENTION.sub(" ", part)
    words = _WORD.findall(unicodedata.normalize("NFKC", part).casefold())
    return tuple(crc32(word.encode()) % _HASHED_WORDS for word in words)


def _like_texts(texts: Sequence[str]) -> np.ndarray:
    """A number for each text, shared by those with nearly its words. One with none has its own."""
    hashes, ends = array("i"), array("q", [0])
    for text in texts:
        hashes.extend(chain.from_iterable(map(_hashed_words, text.split())))
        ends.append(len(hashes))
    _hashed_words.cache_clear()  # it holds users' text
    words = sparse.csr_array(
        (np.ones(len(hashes), bool), np.array(hashes), np.array(ends, np.int32)),
        shape=(len(texts), _HASHED_WORDS),
    )
    words.sum_duplicates()
    sizes = np.diff(words.indptr)
    candidates = np.unique(np.concatenate([np.zeros(0, int), *_candidates(words)]))
    joined = []
    for part in np.array_split(candidates, 1 + len(candidates) // _PAIRS_AT_ONCE):
        first, second = np.divmod(part, max(len(texts), 1))
        common = np.diff(words[first].multiply(words[second]).indptr)
        is_like = common >= _LEAST_JACCARD * (sizes[first] + sizes[second] - common)
        joined.append(np.column_stack([first, second])[is_like])
    return components(len(texts), np.concatenate(joined))


def _candidates(words: sparse.csr_array) -> Iterator[np.ndarray]:
    """Pairs of texts that may be alike, each as one number: neighbours in a MinHash bucket."""
    worded = np.flatnonzero(np.diff(words.indptr))
    if not len(worded):
        return
    hashes, starts = words.indices.astype(np.uint32), words.indptr[worded]
    multipliers = np.random.default_rng(0).integers(2**32, size=(_BANDS, _HASHES_A_BAND)) | 1
    buckets = [np.add.reduceat(hashes, starts, dtype=np.uint64)]  # the very same words
    for band in multipliers.astype(np.uint32):
        bucket = np.zeros(len(worded), np.uint64)
        for multiplier in band:
            bucket = bucket * np.uint64(2**21 + 17) + np.minimum.reduceat(
                hashes * multiplier, starts
            )
        buckets.append(bucket)
    for bucket in buckets:
        order = np.argsort(bucket, kind="stable")
        same = np.flatnonzero(np.diff(bucket[order]) == 0)
        yield worded[order[same]] * words.shape[0] + worded[order[same + 1]]
