"""Who reaches the real server, and who gets a desk."""

import os
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import httpx
import psutil
import pytest
from joserfc.jwk import RSAKey
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.browser.launch import printed, served
from tests.support.pages import APP
from tests.support.provider import StandInProvider
from tests.support.server import serving

RUMORCORE = [sys.executable, "-m", "rumorcore", "app", "--no-browser"]
STREAMLIT = [sys.executable, "-m", "streamlit", "run", str(APP / "Home.py")]
ROUTES = ["", "cascade", "media/a.csv", "_stcore/host-config", "_stcore/metrics", "favicon.png"]
KEPT, NOT_KEPT = "Every edit is saved", "Cases are not kept"
PROXIED = {"X-Forwarded-For": "192.0.2.7"}
SECRETS = """[auth]
redirect_uri = "http://127.0.0.1:{{port}}/oauth2callback"
cookie_secret = "a demo secret that is long enough to sign with"
client_id = "demo-app"
client_secret = "demo"
server_metadata_url = "{provider}/.well-known/openid-configuration"
"""


def elsewhere(folder, **variables):
    """The options for a process that starts outside the checkout."""
    own = {"XDG_DATA_HOME": str(folder), "PYTHONPATH": str(APP.parent)}
    return {"cwd": folder, "env": os.environ | own | variables}


@contextmanager
def app(folder, *flags, **variables):
    command = [*RUMORCORE, *flags, "--port"]
    with (
        served(command, **elsewhere(folder, **variables)) as (address, server),
        httpx.Client(base_url=address, trust_env=False, timeout=120) as client,
    ):
        yield client, server


def home_page(client, headers=()):
    """All that the server sends to draw Home, or None where it refuses the WebSocket."""
    address = f"ws://{client.base_url.netloc.decode()}/_stcore/stream"
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    headers = {"Cookie": cookies, **dict(headers)}
    try:
        with connect(address, additional_headers=headers, proxy=None, max_size=None) as socket:
            socket.send(BackMsg(rerun_script={}).SerializeToString())
            drawn = ""
            for message in map(ForwardMsg.FromString, socket):
                drawn += str(message)
                if message.HasField("script_finished"):
                    return drawn
    except InvalidStatus:
        return None


def is_shut_out(client, status):
    answers = [client.get(route) for route in ROUTES] + [client.put("_stcore/upload_file/a/b")]
    return {answer.status_code for answer in answers} == {status} and home_page(client) is None


@pytest.mark.parametrize(
    "command",
    [[*RUMORCORE, "--port"], [*STREAMLIT, "--server.headless=true", "--server.port"]],
    ids=["rumorcore app", "streamlit run"],
)
def test_only_this_computer_reaches_the_app_and_its_desk(command, tmp_path):
    with (
        served(command, **elsewhere(tmp_path)) as (address, server),
        httpx.Client(base_url=address, trust_env=False, timeout=120) as client,
    ):
        assert str(tmp_path) in printed(server, "Cases are")
        listening = psutil.Process(server.pid).net_connections()
        assert {own.laddr.ip for own in listening} == {"127.0.0.1"}
        assert KEPT in home_page(client)
        for header in (PROXIED, {"Forwarded": "for=192.0.2.7"}, {"X-Forwarded-Proto": "https"}):
            assert NOT_KEPT in home_page(client, header)
        for route in ROUTES:
            assert client.get(route, headers={"Host": "other.example"}).status_code == 403


@pytest.mark.parametrize("flags", [["--no-desk"], ["--allow-host", "desk.example"]])
def test_no_desk_is_kept_when_refused_or_when_others_can_come(flags, tmp_path):
    with app(tmp_path, *flags) as (client, _):
        assert NOT_KEPT in home_page(client)
        named = client.get("", headers={"Host": "desk.example"})
        assert named.is_success == ("desk.example" in flags)
    assert list(tmp_path.rglob("desk.sqlite*")) == []


def test_a_shared_desk_needs_the_token(tmp_path):
    with app(tmp_path, "--desk", "team.sqlite", "--allow-host", "desk.example") as (client, server):
        token = printed(server, "?token=").split("=")[1].strip()
        assert is_shut_out(client, 401) and client.get("_stcore/health").is_success
        for wrong in ("", token[:-1], "é" * 48):
            assert "wrong" in client.get("", params={"token": wrong}).text
        assert is_shut_out(client, 401)
        answer = client.get("cascade", params={"case": "a", "token": token})
        assert answer.headers["Location"] == "/cascade?case=a"
        assert token not in answer.headers["Set-Cookie"]
        assert KEPT in home_page(client) and "Your name" in home_page(client)


def test_a_desk_behind_an_unannounced_proxy_needs_the_token_too(tmp_path):
    with app(tmp_path, "--desk", "own.sqlite") as (client, _):
        assert KEPT in home_page(client)
        assert home_page(client, PROXIED) is None
        # A proxy that adds no header of its own still passes on the page's origin.
        assert client.get("", headers={"Origin": "https://desk.example"}).status_code == 401


@pytest.fixture(scope="module")
def with_provider(tmp_path_factory):
    folder, provider = tmp_path_factory.mktemp("sign-in"), StandInProvider()
    (folder / ".streamlit").mkdir()
    users = "demo_ana@desk.example,@team.example,subject-7"
    with serving(provider) as address:
        (folder / ".streamlit" / "secrets.toml").write_text(SECRETS.format(provider=address))
        variables = {"RUMORCORE_USERS": users, "NO_PROXY": "*"}
        with app(folder, "--desk", "team.sqlite", **variables) as (client, _):
            yield client, provider


def sign_in(client, provider, **account):
    client.cookies.clear()
    provider.account = {"sub": "someone", "email_verified": True} | account
    assert is_shut_out(client, 401)
    return client.get("?sign-in", follow_redirects=True)


@pytest.mark.parametrize(
    "account",
    [{"email": "Demo_Ana@desk.example"}, {"email": "demo_bo@team.example"}, {"sub": "subject-7"}],
)
def test_those_on_the_list_enter(with_provider, account):
    answer = sign_in(*with_provider, **account)
    assert answer.is_success and urlsplit(str(answer.url)).path == "/"
    page = home_page(with_provider[0])
    assert KEPT in page and "Your name" not in page


@pytest.mark.parametrize(
    "account",
    [
        {"email": "demo_stranger@desk.example"},
        {"email": "demo_bo@not-team.example"},
        {"email": "demo_ana@desk.example", "email_verified": False},
        {"name": "demo_ana@desk.example"},
    ],
)
def test_a_stranger_stays_out(with_provider, account):
    assert "not on this app's list" in sign_in(*with_provider, **account).text
    assert is_shut_out(with_provider[0], 403)


def test_a_token_that_the_provider_did_not_sign_is_refused(with_provider, monkeypatch):
    client, provider = with_provider
    monkeypatch.setattr(provider, "signing_key", RSAKey.generate_key())
    sign_in(client, provider, email="demo_ana@desk.example")
    assert is_shut_out(client, 401)


@pytest.mark.parametrize(
    ("variable", "value", "words"),
    [("RUMORCORE_USERS", "@team.example", "secrets.toml"), ("RUMORCORE_TOKEN", "short", "16")],
)
def test_a_sign_in_that_cannot_work_stops_the_start(tmp_path, variable, value, words):
    command = [*STREAMLIT, "--server.headless=true", "--server.port=0"]
    options = elsewhere(tmp_path, **{variable: value})
    ended = subprocess.run(command, capture_output=True, text=True, timeout=120, **options)
    assert ended.returncode and words in ended.stderr and "Traceback" not in ended.stderr
