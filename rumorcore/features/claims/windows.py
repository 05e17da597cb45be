"""Finds the parts of the evidence that are worth reading against a claim."""

from collections.abc import Sequence
from dataclasses import dataclass

import regex

from rumorcore.features.version_1.normalisation import normalize
from rumorcore.runtime.encoder import Encoder
from rumorcore.text.words import stems_of

WINDOW_CHARACTERS = 700
WINDOWS_A_PASSAGE = 3
MOST_WINDOWS = 24
"""Beyond each passage's closest window, more are read only up to this total."""
_SHORTLIST = 240

_SENTENCE_END = regex.compile(
    r"""(?<=[.!?]["'”’)]?)(?<!\b(?:\p{Lu}|Mr|Mrs|Ms|Dr|Prof|St|Jr|Sen|Rep|Gov|No|vs)\.)"""
    r"""\s+(?=["'“‘(]?[\p{Lu}\p{N}])|(?<=[。！？])|\n\s*\n|\n(?=\p{Lu})"""
)
_HEARSAY = regex.compile(
    r"\b(?:viral|claim(?:s|ed|ing)?|rumou?r(?:s|ed)?|alleg(?:e|es|ed|edly|ing|ations?)"
    r"|purport\w*|supposedly|reportedly|circulat(?:es|ed|ing)|posts?|posted|tweets?|tweeted|memes?"
    r"|blog(?:s|gers?)?|social media|facebook|tiktok|whatsapp|instagram|shared|hoax|myth"
    r"|unconfirmed|speculat\w+|conspiracy|headlines?|you may have heard)\b",
    regex.IGNORECASE,
)
_SAYING = regex.compile(
    r"\b(?:says?|said|saying|according to|assert(?:s|ed|ing)?|insist(?:s|ed|ing)?"
    r"|suggest(?:s|ing)?|reported that|reports that|states that|stating|wrote that|believes?)\b",
    regex.IGNORECASE,
)
_AUTHORITY = regex.compile(
    r"\b(?:police|officials?|office|authorit\w+|ministry|minister|department|agency|council|court"
    r"|government|spokes\w+|scientists?|researchers?|experts?|engineers?|doctors?|stud(?:y|ies)"
    r"|data|records|statistics|figures|statement|confirm\w*|service|company|organi[sz]ation)\b",
    regex.IGNORECASE,
)
_VERDICT = regex.compile(
    r"(?:\b(?:this|that|it|claims?|story|rumou?rs?|posts?|message|reports?)"
    r"(?:['’]s| is| was| are| were| has been| have been)|\b(?:verdict|rating):)"
    r"(?: (?:an?|all|just|simply|\w+ly))* (?:false|untrue|not true|myth|hoax|fake|fabricat\w+"
    r"|made up|baseless|unfounded|debunked|incorrect|wrong|nonsense|satire)\b|\bno truth\b",
    regex.IGNORECASE,
)
_DOUBT = regex.compile(
    r"\b(?:not?|never|false(?:ly)?|untrue|wrong(?:ly)?|incorrect(?:ly)?|mistaken(?:ly)?|baseless\w*"
    r"|unfounded|fake|hoax|myth|bogus|debunk\w*|den(?:y|ie[sd])|refut\w+|reject\w*|dismiss\w*"
    r"|misleading|fabricat\w+|contrary|despite|but|although|however|while)\b|n['’]t\b",
    regex.IGNORECASE,
)


@dataclass(frozen=True)
class Window:
    """Consecutive sentences of one passage."""

    passage: int
    sentences: tuple[str, ...]
    similarity: float
    """The cosine of its embedding with the claim's."""
    coverage: float
    """The share of the claim's content words that it has."""
    preface: str = ""

    @property
    def text(self) -> str:
        return " ".join((self.preface, *self.sentences)).strip()

    @property
    def closeness(self) -> float:
        return (self.similarity + self.coverage) / 2


def sentences_of(text: str) -> list[str]:
    """Sentences, with any that is longer than a window cut at a space."""
    fitting = regex.compile(rf".{{1,{WINDOW_CHARACTERS}}}(?= |$)|.{{{WINDOW_CHARACTERS}}}")
    return [
        part.strip()
        for sentence in _SENTENCE_END.split(text)
        for part in fitting.findall(" ".join(sentence.split()))
    ]


def coverage(claim_stems: set[str], text: str) -> float:
    return len(claim_stems & stems_of(text)) / max(len(claim_stems), 1)


def _adds(pattern: regex.Pattern[str], claim: str, sentence: str) -> bool:
    own = {word.casefold() for word in pattern.findall(claim)}
    return any(word.casefold() not in own for word in pattern.findall(sentence))


def only_reports(claim: str, sentence: str) -> bool:
    """Whether a sentence repeats the claim as something that is being said.

    Words of the claim itself do not count, and neither does citing an authority.
    """
    hearsay = _adds(_HEARSAY, claim, sentence) or (
        _adds(_SAYING, claim, sentence)
        and not _adds(_AUTHORITY, claim, sentence)
        and not _SAYING.search(claim)
    )
    return hearsay and coverage(stems_of(claim), sentence) >= 0.5


def repeats_without_doubt(claim: str, text: str) -> bool:
    """Whether a text has all of the claim's words, and none of its own against them."""
    differs = _adds(_DOUBT, claim, text) or _adds(_DOUBT, text, claim)
    return coverage(stems_of(claim), text) == 1 and not differs


def passes_verdict(claim: str, text: str) -> bool:
    """Whether a text, in words that are not the claim's own, calls something false."""
    return bool(_VERDICT.search(text)) and not _VERDICT.search(claim)


def _spans(sentences: Sequence[str]) -> list[range]:
    """Windows that overlap by half, so that a quotation and its rebuttal share one."""
    spans: list[range] = []
    start = 0
    while start < len(sentences) and not (spans and spans[-1].stop == len(sentences)):
        stop, size = start + 1, len(sentences[start])
        while stop < len(sentences) and (size := size + len(sentences[stop])) <= WINDOW_CHARACTERS:
            stop += 1
        spans.append(range(start, stop))
        start += max(1, (stop - start) // 2)
    return spans


def closest_windows(
    claim: str, passages: dict[int, str], encoder: Encoder
) -> tuple[list[Window], bool]:
    """The windows to read, closest first, and whether any were passed over.

    Shared words shortlist windows from the whole of each passage, and the encoder ranks those.
    """
    claim_stems = stems_of(claim)
    shortlist: list[tuple[int, tuple[str, ...], float]] = []
    total = 0
    for index, text in passages.items():
        sentences = sentences_of(text)
        shared = [claim_stems & stems_of(sentence) for sentence in sentences]
        scored = [
            (index, tuple(sentences[span.start : span.stop]), len(found) / max(len(claim_stems), 1))
            for span in _spans(sentences)
            for found in [set().union(*shared[span.start : span.stop])]
        ]
        total += len(scored)
        scored.sort(key=lambda entry: -entry[2])
        shortlist += scored[: max(2, _SHORTLIST // len(passages))]

    texts = [claim, *(" ".join(sentences) for _, sentences, _ in shortlist)]
    vectors = encoder.encode([normalize(text) for text in texts]).vectors
    windows = [
        Window(index, sentences, round(float(similarity), 4), covered)
        for (index, sentences, covered), similarity in zip(
            shortlist, vectors[1:] @ vectors[0], strict=True
        )
    ]
    chosen: list[Window] = []
    spare = MOST_WINDOWS - len(passages)
    for window in sorted(windows, key=lambda window: (-window.closeness, window.text)):
        taken = sum(other.passage == window.passage for other in chosen)
        if not taken or (taken < WINDOWS_A_PASSAGE and spare > 0):
            chosen.append(window)
            spare -= bool(taken)
    return chosen, len(chosen) < total
