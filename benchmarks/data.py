"""What the benchmarks work on: the corpora where they are at hand, and otherwise invented text."""

import random
from collections.abc import Callable
from functools import cache

from rumorcore import examples, read
from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError
from rumorcore.training.corpora import load_corpus
from rumorcore.training.corpora.catalog import locate

CORPORA = ("twitter-threads", "twitter15", "snopes", "news-articles")
SHAPES: dict[str, Callable[[int], int]] = {
    "chain": lambda at: at - 1,
    "star": lambda at: 0,
    "bushy tree": lambda at: (at - 1) // 3,
}


def is_real() -> bool:
    try:
        return all(locate(name) for name in CORPORA)
    except InputError:
        return False


@cache
def words() -> list[str]:
    return [
        word for case in read(examples.FOLDER) for word in case.to_json().split() if word.isalpha()
    ]


def invented(chance: random.Random, count: int) -> str:
    return " ".join(chance.choices(words(), k=count))


def shaped(shape: str, texts: list[str]) -> Cascade:
    parents = [None, *map(SHAPES[shape], range(1, len(texts)))]
    posts = [
        {"id": at, "parent": parent, "text": text, "user": f"demo_{at % (len(texts) // 2 + 1)}"}
        for at, (parent, text) in enumerate(zip(parents, texts, strict=True))
    ]
    return Cascade.model_validate({"posts": posts})


@cache
def threads(corpus: str = "twitter-threads") -> list[Cascade]:
    chance = random.Random(0)
    if is_real():
        cases = [case for case in load_corpus(corpus).cases if isinstance(case, Cascade)]
        return chance.sample(cases, len(cases))
    return [
        shaped("bushy tree", [invented(chance, chance.randint(2, 30)) for _ in range(size)])
        for size in chance.choices(range(1, 45), k=1_200)
    ]


def texts(count: int, start: int = 0) -> list[str]:
    """Different posts."""
    every = dict.fromkeys(post.text for cascade in threads() for post in cascade.posts)
    return list(every)[start : start + count]


def claims(count: int) -> list[Claim]:
    chance = random.Random(0)
    if is_real():
        return chance.sample(
            [c for c in load_corpus("snopes").cases if isinstance(c, Claim)], count
        )
    return [
        Claim.model_validate({"claim": invented(chance, 12), "evidence": evidence})
        for evidence in ([invented(chance, 100) for _ in range(7)] for _ in range(count))
    ]


def articles(count: int) -> list[Claim]:
    """Claims with one whole article each."""
    chance = random.Random(0)
    if is_real():
        cases = load_corpus("news-articles").cases
        return chance.sample([case for case in cases if isinstance(case, Claim)], count)
    bodies = (" ".join(f"A {invented(chance, 20)}." for _ in range(30)) for _ in range(count))
    return [Claim.model_validate({"claim": invented(chance, 12), "evidence": b}) for b in bodies]
