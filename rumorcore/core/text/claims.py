"""A post of several sentences, as the separate claims that it may make."""

import regex

from rumorcore.core.review import SeparateClaim
from rumorcore.core.text.links import LINK
from rumorcore.core.text.sentences import sentences_of
from rumorcore.core.text.words import forms_of

TICKED_AT_FIRST = 8
_FEWEST_WORDS = 3
_TAG = regex.compile(r"[#@][\w.@-]+")
_QUESTION = regex.compile(r"[?？؟]\W*$")
_LIST_MARK = regex.compile(r"^(?:[-*•–]|\d{1,2}[.)/])\s+")


def claims_in(post: str) -> list[str]:
    """Its sentences, less those of nothing but links, tags or emoji."""
    sentences = (_LIST_MARK.sub("", sentence) for sentence in sentences_of(post))
    return [sentence for sentence in sentences if any(map(str.isalpha, _own_words(sentence)))]


def offered_claims(post: str) -> list[SeparateClaim]:
    """Nothing for a post of one sentence. Questions and cries like "Share this!" start unticked."""
    sentences = claims_in(post)
    if len(sentences) < 2:
        return []
    ticked = [at for at, sentence in enumerate(sentences) if _is_statement(sentence)]
    ticked = ticked[:TICKED_AT_FIRST]
    return [SeparateClaim(text=text, enabled=at in ticked) for at, text in enumerate(sentences)]


def _own_words(sentence: str) -> str:
    return _TAG.sub("", LINK.sub("", sentence))


def _is_statement(sentence: str) -> bool:
    words = forms_of(LINK.sub("", sentence))
    # Scripts with no spaces, such as Thai, make one long word of a sentence.
    is_long = len(words) >= _FEWEST_WORDS or any(len(word) > 15 for word in words)
    return is_long and not _QUESTION.search(_own_words(sentence))
