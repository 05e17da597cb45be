"""Where a piece of evidence came from, in words."""

from rumorcore.core import Evidence

OWN_PAGE = "own-page"
DISPUTING = ("note", "note-link", "denial-link")
ORIGINS = {
    "library": "From the library",
    "desk": "Rated on this desk",
    "note": "The post's Community Note",
    "note-link": "Cited by the Community Note",
    "denial-link": "Cited by a denial",
    "reply-link": "Cited by a reply",
    OWN_PAGE: "The rumor's own page",
    "search": "From a web search",
    "wikipedia": "From Wikipedia",
    "google": "From Google's Fact Check Tools",
}


def origin_of(piece: Evidence) -> str | None:
    """None for what the user gave."""
    return ORIGINS.get(piece.found_by, piece.found_by) if piece.found_by else None
