"""Sentences, in any language."""

import textwrap

import regex
import sentencex

from rumorcore.core.text.language import likeliest_language

LONGEST_SENTENCE = 1_000
# Text copied from a PDF or an email breaks its lines in mid-sentence. A title's line ends one.
_PARAGRAPH_END = regex.compile(r"\n\s*\n|(?<![,;]\s*)\n(?![^\S\n]*\p{Ll})")


def sentences_of(text: str) -> list[str]:
    """Whole sentences with single spaces. One past `LONGEST_SENTENCE` is cut at a space."""
    language = likeliest_language(text) or "en"
    sentences: list[str] = []
    for paragraph in _PARAGRAPH_END.split(text):
        before = ""
        for segment in sentencex.segment(language, " ".join(paragraph.split())):
            # A full stop with no space after it is inside a name, such as "R-S.C." or "Yahoo.Com".
            if before.endswith(".") and segment[:1].isalnum():
                sentences[-1] += segment
            else:
                sentences.append(segment)
            before = segment
    return [part for sentence in sentences for part in _within_limit(sentence.strip()) if part]


def _within_limit(sentence: str) -> list[str]:
    if len(sentence) <= LONGEST_SENTENCE:
        return [sentence]
    return textwrap.wrap(sentence, LONGEST_SENTENCE, break_on_hyphens=False)
