"""The guard on addresses, with a fake resolver and a fake transport: nothing is connected to."""

import httpx
import pytest

from rumorcore.core.errors import InputError, NetworkError
from rumorcore.core.settings import load_settings
from rumorcore.web import addresses, client
from tests.support.web import PUBLIC

NOT_PUBLIC = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.9 192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.9
224.0.0.1 240.0.0.1 ::1 :: fe80::1 fd00::1 ff02::1 ::ffff:127.0.0.1 ::10.0.0.1 64:ff9b::a00:1
2002:a00:1::1 2001:0:a00:1::1 fec0::1"""


class Fake:
    def __init__(self):
        self.names = {"news.example": [PUBLIC]}
        self.looked_up, self.sent, self.proxies = [], [], []
        self.redirects = {}
        self.down = set()

    def resolve(self, host):
        self.looked_up.append(host)
        return self.names.get(host, [host])

    def transport(self, proxy):
        self.proxies.append(proxy)
        return httpx.MockTransport(self.answer)

    def answer(self, request):
        self.sent.append(request)
        if request.url.host in self.down:
            raise httpx.ConnectError("down")
        if target := self.redirects.get(request.url.path):
            return httpx.Response(302, headers={"Location": target})
        return httpx.Response(200, stream=httpx.ByteStream(b"page"))


@pytest.fixture
def fake(monkeypatch):
    fake = Fake()
    monkeypatch.setattr(addresses, "resolve", fake.resolve)
    monkeypatch.setattr(client, "transport", fake.transport)
    monkeypatch.setenv("RUMORCORE_FETCH", "on")
    return fake


def get(address, **options):
    return client.send(client.Request("links", address, **options), load_settings())


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_a_name_with_any_address_that_is_not_public_is_refused(fake, address):
    fake.names["news.example"] = [PUBLIC, address]
    with pytest.raises(InputError, match="not a public address"):
        get("https://news.example/")
    assert not fake.sent


@pytest.mark.parametrize("address", [PUBLIC, "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_it_connects_to_the_address_that_it_checked(fake, address):
    fake.names["news.example"] = [address]
    page = get("https://news.example/a?b=%20c")
    (sent,) = fake.sent
    assert (sent.url.host, sent.url.raw_path) == (address, b"/a?b=%20c")
    assert sent.headers["Host"] == sent.extensions["sni_hostname"] == "news.example"
    assert fake.looked_up == ["news.example"]
    assert (page.content, page.url.host) == (b"page", "news.example")


def test_the_next_address_is_tried(fake):
    fake.names["news.example"] = ["2606:2800:220:1::1", PUBLIC]
    fake.down = {"2606:2800:220:1::1"}
    assert get("https://news.example/").content == b"page"
    fake.down.add(PUBLIC)
    with pytest.raises(NetworkError, match="could not be reached"):
        get("https://news.example/")


REFUSED = {
    "http://10.0.0.1/": "not a public address",
    "http://[::1]/": "not a public address",
    "http://news.example:8080/": "Port 8080",
    "https://news.example:80/": "Port 80",
    "https://ann:secret@news.example/": "name or password",
    "ftp://news.example/": "not a web address",
    "file:///notes.txt": "not a web address",
    "http://news.example:port/": "not a web address",
}


@pytest.mark.parametrize(("link", "cause"), REFUSED.items())
def test_a_link_is_refused(fake, link, cause):
    with pytest.raises(InputError, match=cause):
        get(link)
    assert not fake.sent


@pytest.mark.parametrize("configured", [False, True])
@pytest.mark.parametrize(("link", "cause"), REFUSED.items())
def test_a_redirect_is_checked_again_even_from_a_configured_address(fake, link, cause, configured):
    fake.redirects["/moved"] = link
    with pytest.raises(InputError, match=cause):
        get("https://news.example/moved", configured=configured)
    assert len(fake.sent) == 1


def test_a_configured_address_may_be_private_and_on_any_port(fake):
    assert get("http://10.0.0.1:8080/api", configured=True).content == b"page"


@pytest.fixture
def proxied(fake, monkeypatch):
    monkeypatch.setenv("https_proxy", "proxy.example:3128")
    monkeypatch.setenv("http_proxy", "")
    monkeypatch.setenv("no_proxy", "")
    return fake


@pytest.mark.parametrize("scheme", ["http", "https"])
def test_a_proxy_is_never_bypassed_unasked(proxied, scheme):
    proxied.redirects["/moved"] = f"{scheme}://news.example/"
    for link, configured in [
        ("https://news.example/moved", True),
        (f"{scheme}://a.example", False),
    ]:
        with pytest.raises(InputError, match="RUMORCORE_LINKS_VIA"):
            get(link, configured=configured)
    assert proxied.proxies == ["http://proxy.example:3128"] and not proxied.looked_up


@pytest.mark.parametrize(
    ("name", "value", "proxy", "host"),
    [
        ("RUMORCORE_LINKS_VIA", "proxy", "http://proxy.example:3128", "news.example"),
        ("RUMORCORE_LINKS_VIA", "direct", None, PUBLIC),
        ("no_proxy", "news.example", None, PUBLIC),
    ],
)
def test_the_operator_chooses_the_way(proxied, monkeypatch, name, value, proxy, host):
    monkeypatch.setenv(name, value)
    get("https://news.example/")
    assert (proxied.proxies, proxied.sent[0].url.host) == ([proxy], host)
    assert bool(proxied.looked_up) == (proxy is None)


@pytest.mark.parametrize("link", [*REFUSED, "http://intranet/", "http://a.local./", "http://10.1/"])
def test_a_proxy_is_given_no_link_that_is_plainly_private(proxied, monkeypatch, link):
    monkeypatch.setenv("RUMORCORE_LINKS_VIA", "proxy")
    with pytest.raises(InputError):
        get(link)
    assert not proxied.sent


@pytest.mark.parametrize("setting", [{"FETCH": "off"}, {"SOURCES": "bluesky, wikipedia"}])
def test_a_source_that_is_off_does_not_even_look_up_a_name(fake, monkeypatch, setting):
    for name, value in setting.items():
        monkeypatch.setenv(f"RUMORCORE_{name}", value)
    with pytest.raises(InputError, match="turned off"):
        get("https://news.example/")
    assert not fake.looked_up and not fake.sent
