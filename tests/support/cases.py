"""Invented cases."""

import json
import random
import re
from datetime import UTC, datetime, timedelta

from rumorcore import examples, read
from rumorcore.core import Cascade, Claim
from rumorcore.ingest import Import, Options, Upload

START = datetime(2026, 3, 1, 9, tzinfo=UTC)
HOSTILE = '<img src=x onerror="window.hacked=1"> **bold** [a](http://x.example) </script> href $x$'
THINGS = ("bridge", "school", "ferry", "market", "stadium", "museum", "hospital", "airport")
HAPPENINGS = ("has closed", "is on fire", "was sold", "is flooded", "opens today", "was robbed")
CHATTER = ("wow", "thanks for sharing", "when was this?", "I live near there", "stay safe all")
TELLING = {
    "Hoax": ("this is fake", "not true at all", "a hoax, it was debunked", "false, ignore it"),
    "Real": ("confirmed by police", "yes this is true", "I saw it myself", "officials confirm it"),
}


def example(name):
    return read(examples.path_of(name))[0]


def upload(content, name="file"):
    if not isinstance(content, str | bytes):
        content = json.dumps(content)
    return Upload(name, content.encode() if isinstance(content, str) else content)


def imported(*contents, **options):
    """The items in these files, and the import's report."""
    files = [own if isinstance(own, Upload) else upload(own) for own in contents]
    reading = Import(files, Options(**options))
    return list(reading), reading.report


def parents_of(cascade):
    return {post.id: post.parent for post in cascade.posts}


def shape(cascade, width=99):
    """The tree as `1(2(3) 4)`, by each id's last characters. A stand-in has a question mark.

    An id that was made from the post's content is a star.
    """

    def written(post):
        replies = " ".join(written(reply) for reply in cascade.posts if reply.parent == post.id)
        is_made = re.fullmatch(r"(.+-)?[0-9a-f]{16}(-\d+)?", post.id)
        name = "?" * post.missing + ("*" if is_made else post.id[-width:])
        return f"{name}({replies})" if replies else name

    return written(cascade.source)


def tree(parents, texts=None, **fields):
    """Post 0 is the source, and `parents` gives each reply's."""
    posts = [
        {
            "id": str(at),
            "parent": None if parent is None else str(parent),
            "text": texts[at] if texts else f"{CHATTER[at % len(CHATTER)]} {at % 7}",
            "user": f"demo_{at % 5}",
            "time": START + timedelta(minutes=at),
        }
        for at, parent in enumerate([None, *parents])
    ]
    return Cascade(posts=posts, **fields)


def _story(chance):
    return f"The {chance.choice(THINGS)} {chance.choice(HAPPENINGS)}"


def labelled_threads(count, seed=0, events=10):
    """Threads in which some replies state the label, and nothing else gives it away."""
    chance, threads = random.Random(seed), []
    for number in range(count):
        label = chance.choice(sorted(TELLING))
        replies = chance.choices(TELLING[label], k=2) + chance.choices(CHATTER, k=3)
        chance.shuffle(replies)
        parents = [chance.choice([0, 0, at]) for at in range(len(replies))]
        event = f"event-{number % events}" if events else None
        about = {"id": f"t{seed}-{number}", "label": label, "event": event}
        threads.append(tree(parents, [_story(chance), *replies], **about))
    return threads


def labelled_claims(count, seed=0):
    chance, claims = random.Random(seed), []
    for number in range(count):
        label, story = chance.choice(sorted(TELLING)), _story(chance)
        evidence = [f"{story}: {chance.choice(TELLING[label])}", chance.choice(CHATTER)]
        claims.append(Claim(id=f"c{number}", claim=story, evidence=evidence, label=label))
    return claims


def write_lines(path, cases):
    path.write_text("".join(f"{case.to_json()}\n" for case in cases), "utf-8")
    return path
