"""The pages that a thread cites, those of the rumor itself, and the links that the user gives."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice

from rumorcore.core import Cascade, Post, limits
from rumorcore.core.errors import RumorcoreError
from rumorcore.core.text.links import LINK
from rumorcore.core.text.wording import counted
from rumorcore.evidence.items import page_key
from rumorcore.evidence.origins import OWN_PAGE
from rumorcore.evidence.pages import each_page, read_page
from rumorcore.evidence.sources.base import Lead, Search, Source
from rumorcore.evidence.sources.local import note_of
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.ingest.links import is_thread_link
from rumorcore.web.addresses import is_within

MOST_PAGES = 8
_MOST_OWN_PAGES = 2
_HOSTS_NAMED = 8
_SHOW_NOTHING_TO_VISITORS = ("x.com", "twitter.com", "pic.twitter.com", "pic.x.com", "bsky.app")
_SHORTENERS = {"t.co", "bit.ly", "buff.ly", "ow.ly", "tinyurl.com", "goo.gl", "dlvr.it", "is.gd"}
_CITED_FIRST = ["note-link", "denial-link", "reply-link"]


def own_links(search: Search) -> list[str]:
    """What the rumor itself links to, and last where it was posted."""
    case = search.case
    links = LINK.findall(case.claim or "")
    if isinstance(case, Cascade):
        links = [*_links_in(case.source), *links, case.source.url]
    return list(dict.fromkeys(filter(None, links)))


def own_sites(search: Search) -> set[str]:
    """The sites that must not learn of the search, unless the user chose to open them."""
    hosts = {publisher_of(link) for link in own_links(search) if OWN.name not in search.chosen}
    return {host for host in hosts - _SHORTENERS if host}


def is_page(link: str) -> bool:
    site = publisher_of(link)
    return site is not None and site not in _SHOW_NOTHING_TO_VISITORS and not is_thread_link(link)


def read_pages(
    search: Search, links: Mapping[str, str | None], source: str = "links"
) -> Iterator[Lead | RumorcoreError]:
    """Each link with its `found_by`, which is None for one that the user gave."""
    wayback = WAYBACK.name in search.chosen and WAYBACK.is_allowed(search.settings)
    avoided = own_sites(search) if any(links.values()) else set()
    read = partial(
        read_page, source=source, settings=search.settings, avoided=avoided, wayback=wayback
    )
    for link, found in each_page(links, read):
        yield found if isinstance(found, RumorcoreError) else Lead(found, links[link], cited=True)


def cited_links(search: Search) -> dict[str, str]:
    """Each page once, with its `found_by`: the note's first, then denials', then the most cited."""
    replies = search.case.posts[1:] if isinstance(search.case, Cascade) else []
    citations = [(link, "note-link") for link in LINK.findall(note_of(search) or "")]
    citations += [
        (link, "denial-link" if search.stances.get(post.id) == "deny" else "reply-link")
        for post in replies
        for link in _links_in(post)
    ]
    pages: dict[str | None, list[tuple[str, str]]] = {}
    for link, found_by in sorted(citations, key=lambda citation: _CITED_FIRST.index(citation[1])):
        if is_page(link):
            pages.setdefault(page_key(link), []).append((link, found_by))
    for link in own_links(search):
        pages.pop(page_key(link), None)
    ranked = sorted(pages.values(), key=lambda own: (_CITED_FIRST.index(own[0][1]), -len(own)))
    return dict(cited[0] for cited in ranked)


def elsewhere(search: Search, links: Iterable[str]) -> list[str]:
    """The links that do not lead to `own_sites`."""
    sites = own_sites(search)
    return [link for link in links if not is_within(publisher_of(link) or "", sites)]


def _cited(search: Search) -> Iterator[Lead | RumorcoreError]:
    cited = cited_links(search)
    links = elsewhere(search, cited)
    yield from read_pages(search, {link: cited[link] for link in links[:MOST_PAGES]})
    if len(links) > MOST_PAGES:
        yield RumorcoreError(f"Only the first {MOST_PAGES} of {len(links):,} pages were opened.")
    if left := len(cited) - len(links):
        yield RumorcoreError(f"Not opened: {counted(left, 'page')} of the rumor's own site.")


def _own_pages(search: Search) -> list[str]:
    return list(islice(filter(is_page, own_links(search)), _MOST_OWN_PAGES))


def _pasted_links(search: Search) -> list[str]:
    """An address bar hides the scheme, so people leave it out."""
    typed = dict.fromkeys(filter(None, map(str.strip, search.links)))
    return [link if re.match(r"\w+://", link) else f"https://{link}" for link in typed]


def _pasted(search: Search) -> Iterator[Lead | RumorcoreError]:
    limits.PASSAGES.check(len(links := _pasted_links(search)))
    return read_pages(search, dict.fromkeys(links))


def _links_in(post: Post) -> list[str]:
    from rumorcore.verify.threads.replies import links_in  # which imports torch

    return links_in(post)


def _hosts(links: Iterable[str]) -> str:
    hosts = list(dict.fromkeys(publisher_of(web_link(link)) or link for link in links))
    more = f" and {len(hosts) - _HOSTS_NAMED:,} more" * (len(hosts) > _HOSTS_NAMED)
    return ", ".join(hosts[:_HOSTS_NAMED]) + more


def _cited_sends(search: Search) -> str:
    hosts = _hosts(elsewhere(search, cited_links(search)))
    return f"Opens the linked pages at {hosts}." if hosts else ""


CITED = Source("links", "Linked pages", _cited, cited_links, "links", _cited_sends)
OWN = Source(
    "own",
    "The rumor's own site",
    lambda search: read_pages(search, dict.fromkeys(_own_pages(search), OWN_PAGE)),
    applies=_own_pages,
    outside="links",
    sends=lambda search: f"Shows this computer's address to {_hosts(_own_pages(search))}.",
    by_default=False,
)
PASTED = Source(
    "pasted",
    "Your links",
    _pasted,
    applies=_pasted_links,
    outside="links",
    sends=lambda search: f"Opens your links at {_hosts(_pasted_links(search))}.",
)
WAYBACK = Source(
    "wayback",
    "The Wayback Machine, for dead links",
    None,
    applies=lambda search: (
        search.settings.searxng
        or search.settings.brave_key
        or any(source.applies(search) for source in (PASTED, OWN, CITED))
    ),
    outside="wayback",
    sends=lambda search: f"Sends dead links to {publisher_of(search.settings.wayback_api)}.",
)
