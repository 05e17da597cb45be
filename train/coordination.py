"""Measures the search for coordination, on rings planted among PHEME's real posts and times."""

import random
from collections.abc import Iterator
from itertools import count
from typing import Any

from rumorcore.ingest.actions import Action, actions_of
from rumorcore.stories.coordination.search import groups_in

RINGS, SHUFFLES = 40, 5
TAKING_PART, SECONDS = 0.85, 50
KINDS = ("the same text", "nearly the same text", "the same link", "the same repost")


def ring_posts(
    members: list[str], kind: str, real: list[Action], ids: Iterator[int], chance: random.Random
) -> Iterator[Action]:
    """Three to ten bursts, each at the time of a real post, and about another real post."""
    for _ in range(chance.randint(3, 10)):
        start, model = chance.choice(real).time or 0, chance.choice(real)
        for member in members:
            if chance.random() > TAKING_PART:
                continue
            words, other = model.text.split(), chance.choice(real).text
            if kind == "nearly the same text":
                words[chance.randrange(len(words))] = chance.choice(other.split())
            elif kind == "the same link":
                words = [other, f"https://news.example/{model.id}?utm_source={member}"]
            reposted = model.id if kind == "the same repost" else None
            time = start + chance.uniform(0, SECONDS)
            yield Action(f"planted-{next(ids)}", member, None, time, " ".join(words), (), reposted)


def named(actions: list[Action]) -> set[str]:
    return {account for group in groups_in(actions) for account in group.account_ids}


def measure(real: list[Action]) -> dict[str, Any]:
    """Every other ring of a kind is made of real accounts, which keep their real posts."""
    chance, ids = random.Random(0), count()
    worded = [own for own in real if own.time and len(own.text.split()) >= 10]
    accounts = sorted({own.account for own in real if own.account})
    spare = iter(chance.sample(accounts, len(accounts)))
    planted: dict[str, set[str]] = {kind: set() for kind in KINDS}
    posts = list(real)
    for ring in range(RINGS):
        kind, is_real = KINDS[ring % len(KINDS)], ring // len(KINDS) % 2
        size = chance.randint(3, 15)
        members = [next(spare) if is_real else f"ring-{ring}-{at}" for at in range(size)]
        planted[kind] |= set(members)
        posts += ring_posts(members, kind, worded, ids, chance)
    found, times = named(posts), [own.time for own in real]
    shuffled = []
    for _ in range(SHUFFLES):
        chance.shuffle(times)
        shuffled.append(len(named([a._replace(time=t) for a, t in zip(real, times, strict=True)])))
    groups = groups_in(real)
    for group in groups:  # to be looked at, and not kept: these are real accounts
        print(
            group.accounts, group.in_words, *(own.posts[0].text for own in group.bursts), sep="\n"
        )
    return {
        "posts": len(real),
        "accounts": len(accounts),
        "planted": {kind: [len(own & found), len(own)] for kind, own in planted.items()},
        "others_named": len(found.difference(*planted.values())),
        "unplanted": [len(group.accounts) for group in groups],
        "shuffled": shuffled,
    }


if __name__ == "__main__":
    from train.common import corpus, write_result

    write_result("coordination", measure(list(dict.fromkeys(actions_of(corpus("pheme").cases)))))
