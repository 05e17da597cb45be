"""A make-believe web. Names resolve from a table, and every request ends at a stand-in on loopback.

As a module it runs the command line in that web: `python -m tests.support.web ADDRESS app …`.
"""

import socket
import sys
from contextlib import contextmanager

import httpx
import pytest

from rumorcore.web import addresses, client
from tests.support.server import serving

PUBLIC = "93.184.216.34"
"""What every name under .example resolves to. No connection is ever made to it."""


def resolve(host):
    if not host.endswith(".example"):
        raise socket.gaierror(f"{host} is not in the make-believe web")
    return [PUBLIC]


class ToStandIn(httpx.HTTPTransport):
    """Sends each request to the stand-in, whatever its address. The Host header stays."""

    def __init__(self, address):
        super().__init__(verify=False)
        self.stand_in = httpx.URL(address)

    def handle_request(self, request):
        own = self.stand_in
        request.url = request.url.copy_with(scheme=own.scheme, host=own.host, port=own.port)
        return super().handle_request(request)


def route_to(address, patch):
    patch.setattr(addresses, "resolve", resolve)
    patch.setattr(client, "transport", lambda proxy: ToStandIn(address))
    patch.setenv("RUMORCORE_FETCH", "on")


class Web:
    """`hosts` maps a host's name to a function that answers, as `serving` has it."""

    def __init__(self, hosts=()):
        self.hosts = dict(hosts)
        self.requests = []

    def __call__(self, request):
        self.requests.append(request)
        answer = self.hosts.get(request.headers["Host"])
        return answer(request) if answer else None

    def asked(self):
        return [request.headers["Host"] + request.path for request in self.requests]


@contextmanager
def make_believe_web():
    web = Web()
    with serving(web) as address, pytest.MonkeyPatch.context() as patch:
        route_to(address, patch)
        yield web


if __name__ == "__main__":
    from rumorcore.cli import main

    route_to(sys.argv[1], pytest.MonkeyPatch())
    main(sys.argv[2:])
