"""Starts a Streamlit server and Chromium."""

import os
import shutil
import subprocess
from contextlib import contextmanager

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
    with subprocess.Popen(
        [*command, str(port)], stdout=subprocess.PIPE, text=True, **options
    ) as server:
        try:
            printed(server, "URL:")
            yield f"http://127.0.0.1:{port}", server
        finally:
            server.kill()


def printed(server, words):
    """Waits for the next line with these words."""
    return next(line for line in server.stdout if words in line)
