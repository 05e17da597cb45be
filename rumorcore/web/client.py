"""GET and POST, within limits on addresses, time, redirects and unpacked size.

Messages name a host and never a whole address, which may hold a key.
"""

import json
import ssl
import time
import urllib.request
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any, NamedTuple

import httpx
from socksio import SOCKSError

from rumorcore.core import limits
from rumorcore.core.errors import InputError, NetworkError
from rumorcore.core.settings import Settings
from rumorcore.version import __version__
from rumorcore.web import addresses, permissions
from rumorcore.web.deadline import Deadline

TIMEOUT_SECONDS = 30.0
MOST_REDIRECTS = 5
_SECONDS_AFTER_A_WAIT = 5.0
_WHOLE_ANSWERS = (200, 203)
_CHUNK_BYTES = 1 << 16

Query = Mapping[str, str | int | Sequence[str]]


class StatusError(NetworkError):
    """An answer other than success. `body` is its JSON object, if it sent one."""

    def __init__(self, message: str, status: int, body: dict[str, Any]) -> None:
        super().__init__(message)
        self.status = status
        self.body = body


@dataclass(frozen=True)
class Request:
    source: str | None
    """Which of `permissions.SOURCES` it serves, if any."""
    address: str
    query: Query | None = field(default=None, repr=False)
    configured: bool = False
    """The operator chose the address, so it may be private or on any port. A redirect may not."""
    follows_redirects: bool = True
    """One with `headers` or a `body` never does, so that these reach no other address."""
    seconds: float | None = None
    """For all of it, including one wait that the server asks for."""
    size: limits.Limit = limits.DOCUMENT_BYTES
    avoided: Collection[str] = ()
    """Sites that are not opened, even by a redirect."""
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Such as a key."""
    body: Mapping[str, Any] | None = field(default=None, repr=False)
    """Makes it a POST of this JSON."""


@dataclass(frozen=True)
class Response:
    url: httpx.URL
    """Where the answer came from, after any redirects."""
    headers: httpx.Headers
    content: bytes

    def json(self) -> dict[str, Any]:
        if (body := _json_object(self.content)) is None:
            raise NetworkError(f"{self.url.host} answered with something other than its data.")
        return body


def send(request: Request, settings: Settings) -> Response:
    with opened(request, settings) as (url, headers, chunks):
        return Response(url, headers, b"".join(chunks))


@contextmanager
def opened(
    request: Request, settings: Settings
) -> Iterator[tuple[httpx.URL, httpx.Headers, Iterator[bytes]]]:
    """The final address, the headers and the unpacked body of a success, as it arrives."""
    permissions.check_allowed(settings, request.source)
    url = addresses.parse(request.address)
    if request.query:
        url = url.copy_merge_params(request.query)
    follows = request.follows_redirects and not request.headers and request.body is None
    redirects, retried = 0, False
    with Deadline(request.seconds or TIMEOUT_SECONDS) as deadline:
        while True:
            if addresses.is_within(url.host, request.avoided):
                raise InputError(f"It leads to {url.host}, which was not chosen to be opened.")
            route = _route(url, request.configured and not redirects, settings)
            with _reported(url.host, deadline), _sent(request, route, settings, deadline) as answer:
                if answer.status_code in _WHOLE_ANSWERS:
                    yield url, answer.headers, _unpacked(answer, request.size, deadline)
                    return
                wait = _retry_after(answer)
                if answer.has_redirect_location and follows:
                    if (redirects := redirects + 1) > MOST_REDIRECTS:
                        raise NetworkError(f"{url.host} redirects over {MOST_REDIRECTS} times.")
                    url = addresses.parse(str(url.join(answer.headers["Location"])))
                elif not retried and wait <= deadline.left - _SECONDS_AFTER_A_WAIT:
                    retried = True
                    time.sleep(wait)
                else:
                    body = b"".join(_unpacked(answer, request.size, deadline))
                    raise _refusal(url.host, answer.status_code, wait, body)


def _user_agent(settings: Settings) -> str:
    about = "; ".join(filter(None, ["a fact-checking tool", " ".join(settings.contact.split())]))
    return f"rumorcore/{__version__} ({about})".encode("ascii", "replace").decode()


def transport(proxy: str | None) -> httpx.BaseTransport:
    """A bare transport keeps no cookies and logs no addresses, which a client would."""
    try:
        return httpx.HTTPTransport(verify=_tls(), proxy=proxy)
    except (ValueError, httpx.InvalidURL):  # whose text may hold the proxy's password
        raise InputError(
            "The proxy's address cannot be used. It must begin with http, https or socks5."
        ) from None


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


class _Route(NamedTuple):
    url: httpx.URL
    hosts: list[str]
    """What to connect to, in turn."""
    proxy: str | None


def _route(url: httpx.URL, configured: bool, settings: Settings) -> _Route:
    """A link goes to the address that was checked, which a proxy would look up again.

    So where a proxy is set, the operator has to choose between the two.
    """
    bypassed = urllib.request.proxy_bypass(url.netloc.decode("ascii"))
    proxies = {} if bypassed else urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not configured:  # or a link or a redirect could step round it by its scheme
        proxy = proxy or proxies.get("https") or proxies.get("http")
    proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
    if configured:
        return _Route(url, [url.host], proxy)
    if not proxy or settings.links_via == "direct":
        return _Route(url, addresses.public_addresses(url), None)
    if settings.links_via != "proxy":
        raise InputError(
            f"{url.host} was not opened: a proxy is set, and a link could lead it to a private "
            "address. Set RUMORCORE_LINKS_VIA=proxy to use it anyway, or =direct to let sites "
            "see this computer's address."
        )
    addresses.check_as_written(url)
    return _Route(url, [url.host], proxy)


@contextmanager
def _sent(
    request: Request, route: _Route, settings: Settings, deadline: Deadline
) -> Iterator[httpx.Response]:
    url, hosts, proxy = route
    if not all(value.isascii() and value.isprintable() for value in request.headers.values()):
        raise InputError(f"The key for {url.host} holds a character that no key has. Set it again.")
    headers = {
        "Host": url.netloc.decode("ascii"),
        "User-Agent": _user_agent(settings),
        "Accept": "*/*",
        "Accept-Encoding": "gzip",
        **request.headers,
    }
    with ExitStack() as stack:
        carrier = stack.enter_context(transport(proxy))
        for tried, host in enumerate(hosts):
            extensions = deadline.extensions(attempts=len(hosts) - tried)
            if host != url.host:
                extensions["sni_hostname"] = url.raw_host.decode("ascii")
            sent = httpx.Request(
                "GET" if request.body is None else "POST",
                url.copy_with(host=host),
                headers=headers,
                json=request.body,
                extensions=extensions,
            )
            try:
                answer = carrier.handle_request(sent)
                break
            except (httpx.ConnectError, httpx.ConnectTimeout):
                if tried == len(hosts) - 1:
                    raise
        yield stack.enter_context(closing(answer))


@contextmanager
def _reported(host: str, deadline: Deadline) -> Iterator[None]:
    try:
        yield
    except httpx.TransportError as error:
        if isinstance(error, httpx.TimeoutException) or deadline.left <= 0:
            raise NetworkError(f"{host} timed out before it had answered. Try again.") from None
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            raise NetworkError(f"The certificate of {host} could not be verified.") from None
        raise NetworkError(f"{host} could not be reached. Check the connection.") from None
    except SOCKSError:  # which httpx lets through
        raise NetworkError(f"The proxy gave no way to {host}. Check its address.") from None
    except zlib.error:
        raise NetworkError(f"{host} sent an answer that cannot be unpacked.") from None
    except httpx.InvalidURL:
        raise InputError(f"{host} redirects to something that is not a web address.") from None


def _unpacked(answer: httpx.Response, size: limits.Limit, deadline: Deadline) -> Iterator[bytes]:
    packed = answer.headers.get("Content-Encoding", "identity").lower() in ("gzip", "deflate")
    total = 0
    for chunk in _inflated(answer.iter_raw()) if packed else answer.iter_raw():
        size.check(total := total + len(chunk))
        deadline.check()
        yield chunk
    deadline.check()  # where no length was stated, a connection that was shut looks like the end


def _inflated(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """In small pieces, since a few kilobytes can unpack to gigabytes."""
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    for chunk in chunks:
        while chunk:
            yield inflater.decompress(chunk, _CHUNK_BYTES)
            if inflater.eof:
                return
            chunk = inflater.unconsumed_tail
    yield inflater.flush()
    if not inflater.eof:
        raise zlib.error("cut off")


def _retry_after(answer: httpx.Response) -> float:
    """Seconds, or infinity where the answer invites no second try."""
    stated = answer.headers.get("Retry-After", "").strip()
    if answer.status_code not in (httpx.codes.TOO_MANY_REQUESTS, httpx.codes.SERVICE_UNAVAILABLE):
        return float("inf")
    # Brave states the seconds left of each of its periods, the shortest first.
    if not stated and len(resets := answer.headers.get("X-RateLimit-Reset", "").split(",")) > 1:
        stated = resets[0].strip()
    if stated.isdecimal():
        return float(stated)
    try:
        return max(parsedate_to_datetime(stated).timestamp() - time.time(), 0)
    except (ValueError, OverflowError):
        return float("inf")


def _refusal(host: str, status: int, wait: float, body: bytes) -> StatusError:
    when = f"in {wait:,.0f} seconds" if 1 < wait < float("inf") else "in a few minutes"
    if status == httpx.codes.TOO_MANY_REQUESTS:
        message = f"The rate limit of {host} was reached. Try again {when}."
    elif httpx.codes.is_success(status):  # such as the 202 with which a firewall sets a puzzle
        message = f"{host} sent no page (HTTP {status}). It may block programs: use a browser."
    else:
        phrase = httpx.codes.get_reason_phrase(status).lower() or "unknown"
        advice = f" Try again {when}." if httpx.codes.is_server_error(status) else ""
        message = f"{host} answered with HTTP {status} ({phrase}).{advice}"
    return StatusError(message, status, _json_object(body) or {})


def _json_object(content: bytes) -> dict[str, Any] | None:
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        return None
    return body if isinstance(body, dict) else None
