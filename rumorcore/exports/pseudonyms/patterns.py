"""What names an account by its form alone: a mention, an email address or a link.

These are wider than `text.links`, whose patterns stored checkpoints depend on.
"""

from urllib.parse import unquote

import regex

UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
"""A character of a script that puts no spaces between its words."""
_SPACED = rf"[\w--{UNSPACED}]"
_HOST = rf"(?:[{_SPACED}-]{{1,63}}\.){{1,6}}[\p{{L}}--{UNSPACED}]{{2,24}}"

# Unspaced text belongs to a link only where a part of its path begins.
_PATH = rf"""(?:(?<=[/@=#]){UNSPACED}+|[^\s<>"{UNSPACED}\u3000-\u303f\uff00-\uff65])*(?<=[\w/])"""
_LINK = (
    rf"(?:https?://|at://|(?<!{_SPACED})www\.){_PATH}"
    rf"|(?<![{_SPACED}.-])(?:{_HOST}(?=/[\w@~+]){_PATH}|[{_SPACED}-]{{1,63}}\.bsky\.social\b)"
    r"|\bdid:(?:plc|web):[\w.:-]*\w"
)
_EMAIL = rf"(?<![{_SPACED}.+-])[{_SPACED}.+-]{{1,64}}@{_HOST}"
_HANDLE = (
    rf"(?:{UNSPACED}[\w-]{{0,29}}|{_SPACED}+(?:[.·-]+{_SPACED}+)*(?:(?<=_){UNSPACED}\w*)?)"
    rf"(?:@{_HOST})?"
)
_SIGN = rf"(?<![{_SPACED}--_])[@＠]|(?<![{_SPACED}/])/?u/"
ADDRESS = regex.compile(
    rf"(?P<link>{_LINK})|(?P<sign>{_SIGN})(?P<handle>{_HANDLE})|(?P<email>{_EMAIL})",
    regex.IGNORECASE | regex.V1,
)
TIME_OR_PRICE = regex.compile(r"\d{1,4}(?:[.-]\d+)?(?:am|pm|h)?", regex.IGNORECASE)
"""After an @ that means "at"."""

_SOCIAL_SITES = (
    "twitter.com x.com t.co twimg.com reddit.com redd.it facebook.com fb.com fb.me fb.watch m.me "
    "instagram.com threads.net threads.com tiktok.com douyin.com bsky.app bsky.social t.me "
    "telegram.me wa.me whatsapp.com linkedin.com lnkd.in vk.com vk.ru ok.ru weibo.com weibo.cn "
    "snapchat.com pinterest.com tumblr.com twitch.tv truthsocial.com gab.com gettr.com github.com "
    "patreon.com linktr.ee substack.com"
)
_SITE = "|".join(map(regex.escape, _SOCIAL_SITES.split()))
# A link to a post leads to its author, whether or not it spells the name.
_LEADS_TO_AN_ACCOUNT = regex.compile(
    rf"(?<![\w-])(?:{_SITE})(?![\w.-])|^at://|did:|/[@~]"
    r"|/(?:users?|u|profiles?|members?|status|statuses)/|youtube\.com/(?!watch|shorts|embed|live)",
    regex.IGNORECASE,
)


def leads_to_an_account(link: str) -> bool:
    return bool(_LEADS_TO_AN_ACCOUNT.search(unquote(link)))
