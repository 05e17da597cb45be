"""One normalisation for every corpus and for users' text.

Corpora differ in case, in how they spell links and mentions, and in their spacing. A model that
could see those differences would learn the corpus instead of the rumor.
"""

import html
import unicodedata
from functools import lru_cache

import regex

from rumorcore.backends.cache import REMEMBERED_TEXTS
from rumorcore.core.text.links import LINK, MENTION

_LINK_PLACEHOLDER = regex.compile(r"(?:https? ?: ?/ ?/ ?)?\$ ?url ?\$")
_ADDRESSEES = regex.compile(r"^(?:\s*@user\b)+")
_INVISIBLE = regex.compile(r"[\p{Cf}\p{Cs}\p{Variation_Selector}\x00]")
_TOKEN = regex.compile(r"[\p{L}\p{M}\p{N}]+|\S")
_PLAIN_PUNCTUATION = str.maketrans("‘’‚`“”„–—", "''''\"\"\"--")


@lru_cache(maxsize=REMEMBERED_TEXTS)
def normalize(text: str) -> str:
    """Lower-case words and single punctuation marks, with one space between each two."""
    text = unicodedata.normalize("NFKC", html.unescape(text)).casefold()
    text = _INVISIBLE.sub("", text).translate(_PLAIN_PUNCTUATION)
    text = _LINK_PLACEHOLDER.sub(" url ", LINK.sub(" url ", text))
    # Only Twitter and Mastodon start a reply with the accounts that it answers.
    text = _ADDRESSEES.sub("", MENTION.sub(" @user ", text))
    return " ".join(_TOKEN.findall(text))
