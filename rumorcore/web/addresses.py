"""The rule for links that come from users, posts and redirects: the public web only."""

import ipaddress
import socket
from collections.abc import Collection

import httpx

from rumorcore.core.errors import InputError, NetworkError

_USUAL_PORTS = {"http": 80, "https": 443}
_LOCAL_ENDINGS = ("localhost", "localdomain", "local", "internal", "lan", "home", "arpa")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ipaddress.ip_network("2000::/3")
# Older Pythons take the first for public. The second is the host agent of Azure's machines.
_NOT_PUBLIC = (ipaddress.ip_network("192.0.0.0/24"), ipaddress.ip_network("168.63.129.16/32"))


def parse(link: str) -> httpx.URL:
    try:
        url = httpx.URL(link.strip())
        is_web = url.scheme in _USUAL_PORTS and url.host
    except (httpx.InvalidURL, ValueError):
        is_web = False
    if not is_web:
        raise InputError("This is not a web address. Only http and https links are fetched.")
    return url


def is_within(host: str, sites: Collection[str]) -> bool:
    """Whether the host is one of these sites, a part of one, or the site that one is a part of."""
    dotted = f".{host.rstrip('.').removeprefix('www.')}"
    return any(dotted.endswith(f".{site}") or f".{site}".endswith(dotted) for site in sites)


def resolve(host: str) -> list[str]:
    found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def _check_parts(url: httpx.URL) -> None:
    if url.port not in (None, _USUAL_PORTS[url.scheme]):
        raise InputError(f"Port {url.port} of {url.host} is not fetched: only 80 and 443 are.")
    if url.userinfo:
        raise InputError(f"The link to {url.host} holds a name or password, so it is not fetched.")


def check_as_written(url: httpx.URL) -> None:
    """What can be checked without looking the name up, which would go round a proxy."""
    _check_parts(url)
    try:
        public = is_public(url.host)
    except ValueError:  # a name; or a number in another spelling, which has no such ending
        rest, _, ending = url.raw_host.decode("ascii").rstrip(".").rpartition(".")
        public = bool(rest) and ending[:1].isalpha() and ending not in _LOCAL_ENDINGS
    if not public:
        raise InputError(f"{url.host} is not a public address, so it is not fetched.")


def public_addresses(url: httpx.URL) -> list[str]:
    """The addresses to connect to. The name must not be looked up again, or it could change."""
    _check_parts(url)
    try:
        addresses = resolve(url.raw_host.decode("ascii"))
    except (OSError, UnicodeError):
        raise NetworkError(
            f"{url.host} could not be reached. Check the link and the connection."
        ) from None
    if not all(map(is_public, addresses)):
        raise InputError(f"{url.host} is not a public address, so it is not fetched.")
    return addresses


def is_public(written: str) -> bool:
    address = ipaddress.ip_address(written)
    if isinstance(address, ipaddress.IPv6Address):
        if address in _NAT64:
            return is_public(str(ipaddress.IPv4Address(int(address) & 0xFFFFFFFF)))
        # The other ranges that carry an IPv4 address lead wherever that one does.
        if address not in _GLOBAL_UNICAST or address.sixtofour or address.teredo:
            return False
    special = address.is_multicast or any(address in network for network in _NOT_PUBLIC)
    return address.is_global and not special
