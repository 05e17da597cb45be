"""A post's words without what differs between copies of it: links, addressees and alarms."""

import html
import unicodedata

import regex

from rumorcore.core.text.links import LINK, MENTION

_MOST_CHARACTERS = 1_000
_REPOST_MARK = regex.compile(r"\b[RM]T\s+(?=@)|\bvia\s+(?=@)", regex.IGNORECASE)
_LINK_PLACEHOLDER = regex.compile(r"\$?\bURL\b\$?")
_ALARM = regex.compile(r"^\W*(?:breaking(?: news)?|update|just in|urgent)\b!*", regex.IGNORECASE)
# Marks that only set the words off from a name or link. A number's sign or point is not one.
_LEADING = regex.compile(r"^(?:[ :,|]|\.{2,}|[-–—]{2,}|[-–—.](?!\p{Sc}?\.?\d))+")
_TRAILING = regex.compile(r"(?r)(?:[ :|]|(?<= )[-–—]+)+$")
_ADDRESSEES = regex.compile(rf"^(?:\s*(?:[RM]T\s+)?(?:{MENTION.pattern}):?)+", MENTION.flags)
_WHOLLY_QUOTED = regex.compile(r'["“]([^"“”]*)["”]')
_HASHTAG = regex.compile(r"#(\w+)")
_WORD_START = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{L})(?=\d)|_")


def claim_wording(text: str) -> str:
    """Empty for a post with no words of its own."""
    text = unicodedata.normalize("NFKC", html.unescape(text[:_MOST_CHARACTERS]))
    text = text[:_MOST_CHARACTERS]  # one character can normalise to eighteen
    for noise in (LINK, _LINK_PLACEHOLDER, _REPOST_MARK, MENTION):
        text = noise.sub(" ", text)
    text = _HASHTAG.sub(lambda tag: _WORD_START.sub(" ", tag[1]), text)
    worded = (own for own in (_ALARM.sub("", text), text) if any(map(str.isalnum, own)))
    return _LEADING.sub("", " ".join(next(worded, "").split()))


def title_wording(text: str) -> str:
    """For people to read, so its hashtags and the accounts within its sentences stay."""
    text = LINK.sub(" ", html.unescape(text[:_MOST_CHARACTERS]))
    text = _ADDRESSEES.sub("", _LINK_PLACEHOLDER.sub(" ", text))
    if quotation := _WHOLLY_QUOTED.fullmatch(text.strip()):
        text = _ADDRESSEES.sub("", quotation[1])
    return _TRAILING.sub("", _LEADING.sub("", " ".join(text.split())))
