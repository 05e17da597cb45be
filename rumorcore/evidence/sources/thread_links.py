"""The pages that a thread links to: its note's first, then the denials', then the most cited."""

from collections.abc import Iterator
from itertools import islice

from rumorcore.core import Cascade, Post
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.text.links import LINK
from rumorcore.evidence.items import page_key
from rumorcore.evidence.origins import OWN_PAGE
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.evidence.sources.note import note_of
from rumorcore.evidence.sources.pages import hosts_of, read_pages
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.ingest.links import is_thread_link

MOST_PAGES = 8
_MOST_OWN_PAGES = 2
_SHOW_NOTHING_TO_VISITORS = ("x.com", "twitter.com", "pic.twitter.com", "pic.x.com", "bsky.app")


def own_links(search: Search) -> list[str]:
    """What the rumor itself links to."""
    case = search.case
    in_post = _links_in(case.source) if isinstance(case, Cascade) else []
    return list(dict.fromkeys([*in_post, *LINK.findall(case.claim or "")]))


def cited_links(search: Search) -> dict[str, str]:
    """Each page once, with its `found_by`, in the order in which they are read."""
    replies = search.case.posts[1:] if isinstance(search.case, Cascade) else []
    citations = [(link, "note-link") for link in LINK.findall(note_of(search) or "")]
    citations += [
        (link, "denial-link" if search.stances.get(post.id) == "deny" else "reply-link")
        for post in replies
        for link in _links_in(post)
    ]
    order = ["note-link", "denial-link", "reply-link"]
    pages: dict[str | None, list[tuple[str, str]]] = {}
    for link, found_by in sorted(citations, key=lambda citation: order.index(citation[1])):
        if _is_page(link):
            pages.setdefault(page_key(link), []).append((link, found_by))
    for link in own_links(search):
        pages.pop(page_key(link), None)
    ranked = sorted(pages.values(), key=lambda cited: (order.index(cited[0][1]), -len(cited)))
    return dict(cited[0] for cited in ranked)


def chosen_links(search: Search) -> dict[str, str]:
    rumors = islice(filter(_is_page, own_links(search)), _MOST_OWN_PAGES)
    return dict(islice(cited_links(search).items(), MOST_PAGES)) | dict.fromkeys(rumors, OWN_PAGE)


def gather(search: Search) -> Iterator[Lead | RumorcoreError]:
    yield from read_pages(search, chosen_links(search))
    if (cited := len(cited_links(search))) > MOST_PAGES:
        yield RumorcoreError(f"Only the first {MOST_PAGES} of {cited:,} cited pages were opened.")


def _links_in(post: Post) -> list[str]:
    from rumorcore.verify.threads.replies import (
        links_in,  # with torch, which a claim's form can't await
    )

    return links_in(post)


def _is_page(link: str) -> bool:
    return not is_thread_link(link) and publisher_of(web_link(link)) not in (
        None,
        *_SHOW_NOTHING_TO_VISITORS,
    )


SOURCE = Source(
    "links",
    "Linked pages",
    gather,
    applies=chosen_links,
    outside="links",
    sends=lambda search: f"Opens the linked pages at {hosts_of(chosen_links(search))}.",
)
