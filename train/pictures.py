"""Scores the reading of pictures, and their recognition once they are resized or recompressed.

The memes and their words are from Dimitrov et al. (2021). The screenshots are drawn by Chromium,
from the model-written messages.
"""

import io
import json
import random
import tarfile
from collections import Counter
from collections.abc import Iterator
from itertools import combinations, groupby, product
from pathlib import Path
from typing import Any

import jinja2
from PIL.Image import Image

from rumorcore.core.picture import decode, hash_of, same_picture
from rumorcore.core.settings import load_settings
from rumorcore.core.text.words import forms_of
from rumorcore.ingest.media.pictures import read_picture
from tests.browser.launch import chromium
from train.common import write_result

DATA = Path(__file__).parent / "data"
NAMES = ("Millbrook Watch", "Aunt Example", "Harbour Gossip", "Eastport Daily Whisper")
FONTS = ("Liberation Sans", "Noto Sans", "DejaVu Sans")
SCREENSHOTS_A_KIND = 4
COPIES = [(0.25, "PNG", 0), (0.5, "JPEG", 70), (1, "JPEG", 20), (0.75, "WEBP", 40), (2, "JPEG", 85)]
"""Each one's scale, format and quality."""

Labelled = tuple[bytes, str]


def memes() -> Iterator[Labelled]:
    with tarfile.open(load_settings().data / "memes.tar.xz") as archive:
        files = {
            Path(own.name).name: file.read()
            for own in archive
            if (file := archive.extractfile(own))
        }
    for row in map(json.loads, files["index.jsonl"].splitlines()):
        yield files[row["image"]], row["text"]


def screenshots() -> dict[str, list[Labelled]]:
    lines = (DATA / "messages" / "kept-out.txt").read_text("utf-8").splitlines()
    runs = groupby(lines, lambda line: line.startswith(("+ ", "- ")))
    messages = ([line[2:] for line in run] for is_message, run in runs if is_message)
    page = jinja2.Template((DATA / "screenshot.html.jinja").read_text("utf-8"), autoescape=True)
    drawn: dict[str, list[Labelled]] = {"light": [], "dark": []}
    chance = random.Random(0)
    with chromium() as browser:
        tab = browser.new_page(viewport={"width": 390, "height": 700}, device_scale_factor=2)
        for _, theme, app in product(range(SCREENSHOTS_A_KIND), drawn, ("post", "feed", "chat")):
            sentences = next(messages)
            details = {
                "name": chance.choice(NAMES),
                "font": chance.choice(FONTS),
                "clock": f"{chance.randint(1, 12)}:{chance.randint(10, 59)}",
                "count": chance.randint(100, 999),
            }
            tab.set_content(
                page.render(details, app=app, dark=theme == "dark", sentences=sentences)
            )
            drawn[theme].append((tab.screenshot(), " ".join(sentences)))
    return drawn


def copies_of(image: Image) -> Iterator[Image]:
    for scale, kind, quality in COPIES:
        file, size = io.BytesIO(), (round(image.width * scale), round(image.height * scale))
        image.resize(size).save(file, kind, quality=quality, compress_level=1)
        yield decode(file.getvalue())


def scores(pictures: list[Labelled]) -> dict[str, Any]:
    """Words count where they are offered as the claim, whatever their case and punctuation."""
    seen = [read_picture(content) for content, _ in pictures]
    right = [Counter(forms_of(text)) for _, text in pictures]
    offered = [Counter(forms_of(own.post)) for own in seen]
    shared = sum((own & other).total() for own, other in zip(right, offered, strict=True))
    hashes = [own.picture.hash for own in seen]
    matches = [
        same_picture(original, hash_of(copy))
        for (content, _), original in zip(pictures, hashes, strict=True)
        for copy in copies_of(decode(content))
    ]
    return {
        "count": len(seen),
        "words_read": shared / sum(own.total() for own in right),
        "words_right": shared / sum(own.total() for own in offered),
        "copies_matched": sum(matches) / len(matches),
        "others_matched": sum(same_picture(*pair) for pair in combinations(hashes, 2)),
    }


if __name__ == "__main__":
    sets = {"memes": list(memes()), **screenshots()}
    write_result("pictures", {name: scores(own) for name, own in sets.items()})
