"""Links and mentions in a post.

The normalisation of stored checkpoints replaces what these match, so they must not change.
"""

import regex

_ENDINGS = "com|org|net|edu|gov|info|io|co|uk|ly|me|tv|be|gl|de|fr|es|app|social|news|example"
_LINK_START = rf"https?://|\bwww\.|\b(?:[a-z0-9-]{{1,63}}\.){{1,4}}(?:{_ENDINGS})(?=/\w)"
_LINK_BODY = r"""[^\s<>"\p{Han}\p{Hiragana}\p{Katakana}]*(?<=[\w/])"""
LINK = regex.compile(rf"(?:{_LINK_START}){_LINK_BODY}", regex.IGNORECASE)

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


def mentioned_handles(text: str) -> list[str]:
    """The accounts that a text names, in lower case."""
    if "@" not in text and "u/" not in text.lower():
        return []
    return [(at or reddit).casefold() for at, reddit in MENTION.findall(text)]


_LINK_PARTS = regex.compile(r"(?i)(?:https?://)?(?:www\.|m\.|mobile\.)?([^/?#]*)([^?#]*)\??([^#]*)")
_TRACKING = regex.compile(
    r"(?i)(?:(?:utm|mc|mtm|pk|at|ns|ref)_\w+|\w*clid|igsh(?:id)?|_ga|_gl|cmp(?:id)?|ocid|smid"
    r"|mibextid|si|feature)(?:=|$)"
)


def plain_link(link: str) -> str:
    """What two links to one page have in common: no scheme, `www.`, fragment or tracking."""
    parts = _LINK_PARTS.match(link.strip().replace("&amp;", "&"))
    assert parts
    host, path, query = parts[1].lower(), parts[2].rstrip("/"), parts[3].split("&")
    if host in ("twitter.com", "x.com") and "/status/" in path:
        return f"x.com{path}"
    kept = sorted(own for own in query if own and not _TRACKING.match(own))
    return f"{host}{path}?{'&'.join(kept)}"
