"""Starts a Streamlit server and Chromium."""

import os
import shutil
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
from playwright.sync_api import sync_playwright

from tests.support.server import free_port

BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


def chromium_path():
    return os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium_path(), args=QUIET)


@contextmanager
def served(command, **options):
    """`command` ends with its flag for the port. Yields the address and the process."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    with (
        httpx.Client(trust_env=False) as client,
        subprocess.Popen([*command, str(port)], stdout=subprocess.DEVNULL, **options) as server,
    ):
        try:
            while server.poll() is None:
                with suppress(httpx.TransportError):
                    client.get(f"{address}/_stcore/health")
                    break
                time.sleep(0.02)
            yield address, server
        finally:
            server.kill()
