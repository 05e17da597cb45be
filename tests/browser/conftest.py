"""The real app, in a real browser."""

import os

import pytest

from tests.browser.launch import chromium, chromium_path, served
from tests.browser.visitor import Visitor


@pytest.fixture(scope="package")
def browser():
    if not chromium_path():
        pytest.skip("Chromium is neither on the PATH nor named by CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def app_folder(tmp_path_factory):
    """The app's working, temporary and cache folder."""
    return tmp_path_factory.mktemp("app")


@pytest.fixture(scope="package")
def address(browser, command, app_folder):
    folders = dict.fromkeys(("TMPDIR", "TEMP", "RUMORCORE_CACHE"), str(app_folder))
    arguments = [*command, "app", "--no-browser", "--no-desk", "--port"]
    with served(arguments, cwd=app_folder, env=os.environ | folders) as (address, _):
        yield address


@pytest.fixture
def visit(browser, address):
    """Opens a page as a new visitor. Afterwards, none has met an error or another host."""
    visitors = []

    def opened(path="", **options):
        visitors.append(Visitor(browser, address, path, **options))
        return visitors[-1]

    yield opened
    for visitor in visitors:
        assert visitor.elsewhere == [] and visitor.errors == []
        assert visitor.page.get_by_test_id("stException").all_inner_texts() == []
        visitor.page.context.close()
