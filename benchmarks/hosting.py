"""The real app in Chromium: its first paint, and its memory under use."""

import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import psutil

from benchmarks import data
from benchmarks.measure import Row, costs, holds, memory_ratio, seconds, watched
from rumorcore import examples
from rumorcore.verify.predictor import Predictor
from tests.browser.launch import chromium, served
from tests.browser.visitor import Visitor

APP = (sys.executable, "-m", "rumorcore", "app", "--no-browser", "--no-desk", "--port")
VISITORS, UPLOADS, POSTS_AN_UPLOAD = 8, 200, 20
GERMAN = (
    "Die Brücke am Hafen ist heute Morgen eingestürzt, sagt mein Nachbar.",
    "Das stimmt nicht, ich bin gerade mit dem Fahrrad darüber gefahren.",
)


def _first_paint(browser: Any, command: tuple[str, ...], words: str) -> float:
    page, start = browser.new_page(), time.perf_counter()
    with served(command) as (address, _):
        page.goto(address)
        page.wait_for_function("words => document.body.innerText.includes(words)", arg=words)
        taken = time.perf_counter() - start
    page.close()
    return taken


def first_paint() -> Iterator[Row]:
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        (script := Path(folder, "one.py")).write_text(
            'import streamlit; streamlit.write("One line")'
        )
        flags = ("--server.headless=true", "--server.address=127.0.0.1", "--server.port")
        plain = (sys.executable, "-m", "streamlit", "run", str(script), *flags)
        pairs = [
            (
                _first_paint(browser, APP, "How far to trust it"),
                _first_paint(browser, plain, "One line"),
            )
            for _ in range(6)
        ]
    yield costs("Home's first paint, from launch", "a one-line page", pairs[1:], 1.3)


def _uploads(visitors: list[Any], pid: int) -> Iterator[Row]:
    cascades = [
        data.shaped("bushy tree", data.texts(POSTS_AN_UPLOAD, at * POSTS_AN_UPLOAD))
        for at in range(UPLOADS)
    ]
    expected, right, sizes = Predictor().predict(cascades), 0, []
    for start in range(0, UPLOADS, VISITORS):
        for at, visitor in enumerate(visitors, start):
            visitor.send(f"{at}.json", cascades[at].to_json())
        for at, visitor in enumerate(visitors, start):
            visitor.expect_source(cascades[at].text)
            right += visitor.probabilities() == {
                k: f"{p:.0%}" for k, p in expected[at].probabilities.items()
            }
        sizes.append(psutil.Process(pid).memory_info().rss)
    work = f"The app, {UPLOADS} uploads by {VISITORS} visitors at once"
    yield Row(work, "one process's predictions", f"{right} the same", "all", right == UPLOADS)
    yield memory_ratio(work, "half-way", sizes[-1], sizes[len(sizes) // 2], 1.05)


def app_in_use() -> Iterator[Row]:
    with chromium() as browser, served(APP) as (address, server):
        with watched(server.pid) as memory:
            visitor = Visitor(browser, address, "claim")
            visitor.press(examples.TITLES["claim"]["bridge-claim"])
            visitor.go("Explore a thread")
            visitor.press(examples.TITLES["cascade"]["bridge"])
        yield holds("The app, with every English model loaded", memory.peak, 2.5)
        # Or the first upload in another language would look like a leak.
        with watched(server.pid) as memory:
            visitor.send("german.json", data.shaped("chain", list(GERMAN)).to_json())
            visitor.expect_source(GERMAN[0])
            visitor.settle()
        yield holds("The app, with the multilingual reader too", memory.peak, 3)
        visitors = [Visitor(browser, address, "cascade") for _ in range(VISITORS)]
        yield from _uploads(visitors, server.pid)
        for other in visitors:
            other.page.context.close()

        large = data.shaped("bushy tree", data.texts(20_000))
        visitor.page.set_default_timeout(1_200_000)  # its tree shows long before it is read
        with watched(server.pid) as memory:
            visitor.send("large.json", large.to_json())
            visitor.expect_source(large.text, timeout=600_000)
            visitor.settle()
            click = seconds(
                lambda: (visitor.click_node("post", "1"), visitor.expect_selected(0, ["post", "1"]))
            )
        yield holds("The app, with a thread of 20,000 posts after all that", memory.peak, 3)
        yield Row("A click on that thread's tree", "", f"{click:.1f} s", "", None)


BENCHMARKS = (first_paint, app_in_use)
