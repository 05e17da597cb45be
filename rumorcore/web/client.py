"""GET, within limits on addresses, time, redirects and unpacked size.

Messages name a host and never a whole address, which may hold a key.
"""

import json
import os
import ssl
import time
import urllib.request
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache
from importlib.metadata import version
from typing import Any

import httpx

from rumorcore.core import limits
from rumorcore.core.errors import InputError, NetworkError
from rumorcore.web import addresses, settings
from rumorcore.web.deadline import Deadline

TIMEOUT_SECONDS = 30.0
MOST_REDIRECTS = 5
LONGEST_RETRY_WAIT = 10.0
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
    source: str
    """Which of `settings.SOURCES` it serves."""
    address: str
    query: Query | None = None
    configured: bool = False
    """The operator chose the address, so it may be private or on any port. A redirect may not."""
    follows_redirects: bool = True
    seconds: float | None = None
    size: limits.Limit = limits.DOCUMENT_BYTES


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


def get(request: Request) -> Response:
    with opened(request) as (url, headers, chunks):
        return Response(url, headers, b"".join(chunks))


@contextmanager
def opened(request: Request) -> Iterator[tuple[httpx.URL, httpx.Headers, Iterator[bytes]]]:
    """The final address, the headers and the unpacked body of a success, as it arrives."""
    settings.check_allowed(request.source)
    url = addresses.parse(request.address)
    if request.query:
        url = url.copy_merge_params(request.query)
    configured, redirects, retried = request.configured, 0, False
    with Deadline(request.seconds or TIMEOUT_SECONDS) as deadline:
        while True:
            with _reported(url.host, deadline), _sent(url, configured, deadline) as answer:
                if answer.is_success:
                    yield url, answer.headers, _unpacked(answer, request.size, deadline)
                    return
                wait = _retry_after(answer)
                if answer.has_redirect_location and request.follows_redirects:
                    if (redirects := redirects + 1) > MOST_REDIRECTS:
                        raise NetworkError(f"{url.host} redirects over {MOST_REDIRECTS} times.")
                    url = addresses.parse(str(url.join(answer.headers["Location"])))
                    configured = False
                elif not retried and wait <= min(LONGEST_RETRY_WAIT, deadline.left - 1):
                    retried = True
                    time.sleep(wait)
                else:
                    body = b"".join(_unpacked(answer, request.size, deadline))
                    raise _refusal(url.host, answer.status_code, wait, body)


def user_agent() -> str:
    contact = " ".join(os.environ.get("RUMORCORE_CONTACT", "").split())
    about = "; ".join(filter(None, ["a fact-checking tool", contact]))
    return f"rumorcore/{version('rumorcore')} ({about})".encode("ascii", "replace").decode()


def transport(proxy: str | None) -> httpx.BaseTransport:
    """A bare transport keeps no cookies and logs no addresses, which a client would."""
    return httpx.HTTPTransport(verify=_tls(), proxy=proxy)


@cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


def _proxy_for(url: httpx.URL) -> str | None:
    proxies = {} if urllib.request.proxy_bypass(url.host) else urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


@contextmanager
def _sent(url: httpx.URL, configured: bool, deadline: Deadline) -> Iterator[httpx.Response]:
    """A link goes straight to the address that was checked: a proxy would look it up again."""
    hosts = [url.host] if configured else addresses.public_addresses(url)
    headers = {
        "Host": url.netloc.decode("ascii"),
        "User-Agent": user_agent(),
        "Accept": "*/*",
        "Accept-Encoding": "gzip",
    }
    with ExitStack() as stack:
        carrier = stack.enter_context(transport(_proxy_for(url) if configured else None))
        for tried, host in enumerate(hosts):
            extensions = deadline.extensions(attempts=len(hosts) - tried)
            if not configured:
                extensions["sni_hostname"] = url.raw_host.decode("ascii")
            sent = httpx.Request(
                "GET", url.copy_with(host=host), headers=headers, extensions=extensions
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
