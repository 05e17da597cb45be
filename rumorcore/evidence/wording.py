"""A post or a claim, as the words that are searched for."""

import html
import unicodedata
from functools import lru_cache

import regex

from rumorcore.core import limits
from rumorcore.core.text.language import language_unless
from rumorcore.core.text.links import LINK
from rumorcore.core.text.words import STOP_WORDS, forms_of

# What copying an embedded post leaves: "pic.twitter.com/… — Name (@handle) March 1, 2026".
_PICTURE = regex.compile(r"pic\.(?:twitter|x)\.com/\w+")
_SIGNATURE = regex.compile(r"—\s*([^—]{0,80}?)\s*\(@\w+\)\s+(\w+ \d{1,2}, \d{2,4})\s*$")
_TAG = regex.compile(r"[#@](\w+)")
_WORD_BREAK = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})|(?<=\p{L})(?=\d)|_")


def query_of(text: str) -> str:
    """Without links, with hashtags as words, and of a signature only the name: checks give it."""
    text = _SIGNATURE.sub(r"— \1", text[: limits.CLAIM_CHARACTERS.most])
    text = unicodedata.normalize("NFKC", html.unescape(text))
    text = LINK.sub(" ", _PICTURE.sub(" ", text))
    text = _TAG.sub(lambda tag: f" {_WORD_BREAK.sub(' ', tag[1])}", text)
    return " ".join(text.split())


@lru_cache(maxsize=4_096)
def is_english(text: str) -> bool:
    """True also where the text is too short to tell."""
    return language_unless(["en"], text) is None


def keywords_of(text: str) -> list[str]:
    """Each content word once. They are letters and digits, so no search takes one for syntax."""
    return list(dict.fromkeys(form for form in forms_of(text) if form not in STOP_WORDS))
