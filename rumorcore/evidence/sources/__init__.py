"""The places that evidence comes from. Another is one file here, and one row."""

from rumorcore.evidence.sources import google, links, local, web_search, wikipedia

SOURCES = {
    source.name: source
    for source in (
        local.LIBRARY,
        local.DESK,
        local.NOTE,
        links.CITED,
        links.OWN,
        links.PASTED,
        web_search.SOURCE,
        links.WAYBACK,
        wikipedia.SOURCE,
        google.SOURCE,
    )
}
