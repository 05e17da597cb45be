"""Sentences, in any language."""

import textwrap

import regex
import sentencex

from rumorcore.text.language import likeliest_language

LONGEST_SENTENCE = 1_000
# Text copied from a PDF or an email breaks its lines in mid-sentence. A title's line ends one.
_PARAGRAPH_END = regex.compile(r"\n\s*\n|(?<![,;]\s*)\n(?![^\S\n]*\p{Ll})")


def sentences_of(text: str) -> list[str]:
    """Whole sentences with single spaces. One past `LONGEST_SENTENCE` is cut at a space."""
    language = likeliest_language(text) or "en"
    sentences = (
        sentence.strip()
        for paragraph in _PARAGRAPH_END.split(text)
        for sentence in sentencex.segment(language, " ".join(paragraph.split()))
    )
    return [part for sentence in sentences if sentence for part in _within_limit(sentence)]


def _within_limit(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST_SENTENCE:
        return [sentence]
    return textwrap.wrap(sentence, LONGEST_SENTENCE, break_on_hyphens=False)
