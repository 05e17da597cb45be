"""One normalisation for every corpus and for users' text.

Corpora differ in case, in how they spell links and mentions, and in their spacing. A model that
could see those differences would learn the corpus instead of the rumor.
"""

import html
import unicodedata
from functools import lru_cache

import regex

_ENDINGS = "com|org|net|edu|gov|info|io|co|uk|ly|me|tv|be|gl|de|fr|es|app|social|news|example"
_LINK_START = rf"https?://|\bwww\.|\b(?:[a-z0-9-]{{1,63}}\.){{1,4}}(?:{_ENDINGS})(?=/\w)"
_LINK_BODY = r"""[^\s<>"\p{Han}\p{Hiragana}\p{Katakana}]*(?<=[\w/])"""
LINK = regex.compile(rf"(?:{_LINK_START}){_LINK_BODY}", regex.IGNORECASE)
_LINK_PLACEHOLDER = regex.compile(r"(?:https? ?: ?/ ?/ ?)?\$ ?url ?\$")

# A single dot continues a handle only before a known ending: "@ann.thanks" is a sentence.
_HANDLE = (
    r"[\w.-]{1,64}@(?:[\w-]{1,63}\.){1,4}[a-z]{2,}"
    r"|(?:[\w-]{1,63}\.){2,4}[a-z]{2,}"
    rf"|[\w-]{{1,63}}\.(?:{_ENDINGS})\b"
    r"|\w+"
)
MENTION = regex.compile(
    rf"(?<![\w@])@({_HANDLE})|(?<![\w/])/?u/([\w-]+)", regex.IGNORECASE | regex.ASCII
)
_ADDRESSEES = regex.compile(r"^(?:\s*@user\b)+")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}\x00]")
_TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_PLAIN_PUNCTUATION = str.maketrans("‘’‚`“”„–—", "''''\"\"\"--")

# Enough for the posts and profiles of the largest cascade, so that a what-if redoes none.
REMEMBERED_TEXTS = 50_000


@lru_cache(maxsize=REMEMBERED_TEXTS)
def normalize(text: str) -> str:
    """Lower-case words and single punctuation marks, with one space between each two."""
    text = unicodedata.normalize("NFKC", html.unescape(text)).casefold()
    text = _INVISIBLE.sub("", text).translate(_PLAIN_PUNCTUATION)
    text = _LINK_PLACEHOLDER.sub(" url ", LINK.sub(" url ", text))
    # Only Twitter and Mastodon start a reply with the accounts that it answers.
    text = _ADDRESSEES.sub("", MENTION.sub(" @user ", text))
    return " ".join(_TOKEN.findall(text))


def mentioned_handles(text: str) -> list[str]:
    """The accounts that a text names, in lower case."""
    if "@" not in text and "u/" not in text.lower():
        return []
    return [(at or reddit).casefold() for at, reddit in MENTION.findall(text)]
