"""Fits the choice of a message's checkable sentences, and scores it.

It is fitted on model-written messages and on real claims. It is scored on other model-written
messages, and on the tweets of CheckThat! 2020, task 1 (Shaar et al., 2020), which it never sees.
"""

import json
import lzma
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, recall_score, roc_auc_score
from sklearn.model_selection import GroupKFold

from rumorcore.backends.cache import DiskCache
from rumorcore.backends.encoder import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, Encoder
from rumorcore.core.settings import load_settings
from rumorcore.core.text.words import forms_of
from rumorcore.verify.messages import WEIGHTS, claims_in, features, head_for
from train.common import write_result

MESSAGES = Path(__file__).parent / "data" / "messages"
ENCODERS = {"english": DEFAULT_ENCODER, "multilingual": MULTILINGUAL_ENCODER}
REAL_CLAIMS = ("headlines", "fact-checks", "climate-fever", "fever-symmetric", "es-web")
CLAIMS_A_SET = 60
PENALTIES = (3, 10, 30, 100)


class Sentence(NamedTuple):
    text: str
    checkable: bool
    message: int
    language: str


def written(name: str) -> list[Sentence]:
    _, *messages = (MESSAGES / f"{name}.txt").read_text("utf-8").strip().split("\n\n")
    return [
        Sentence(line[2:], line[0] == "+", number, message[:2])
        for number, message in enumerate(messages)
        for line in message.split("\n")[1:]
    ]


def rows_of(name: str) -> list[dict[str, Any]]:
    with lzma.open(load_settings().data / f"{name}.jsonl.xz") as lines:
        return list(map(json.loads, lines))


def real_claims(name: str) -> list[Sentence]:
    claims = sorted(
        {row["claim"]: row.get("language", "en") for row in rows_of(f"claims-{name}")}.items()
    )
    sample = random.Random(0).sample(claims, CLAIMS_A_SET)
    return [Sentence(text, True, -at, code) for at, (text, code) in enumerate(sample, 1)]


def fit(sentences: Sequence[Sentence], encoder: Encoder) -> LogisticRegression:
    """The penalty is the one that does best on written messages that were held out in turn."""
    rows = features([own.text for own in sentences], encoder)
    labels, groups = np.array([(own.checkable, own.message) for own in sentences]).T

    def fitted(penalty: float, at: Any) -> LogisticRegression:
        model = LogisticRegression(C=penalty, class_weight="balanced", max_iter=1_000)
        return model.fit(rows[at], labels[at])

    def accuracy(penalty: float) -> float:
        right = np.zeros(len(rows))
        for train, test in GroupKFold(5).split(rows, groups=groups):
            right[test] = fitted(penalty, train).predict(rows[test]) == labels[test]
        return right[groups >= 0].mean()

    return fitted(max(PENALTIES, key=accuracy), slice(None))


def is_statement(sentence: str) -> bool:
    """The baseline: three words or more, and no question."""
    return len(forms_of(sentence)) >= 3 and not sentence.rstrip().endswith(("?", "？", "؟"))


def scores(labels: Sequence[bool], logits: Sequence[float], rule: Sequence[bool]) -> dict[str, Any]:
    ticked = np.array(logits) > 0
    return {
        "count": len(labels),
        "macro_f1": f1_score(labels, ticked, average="macro"),
        "claims_ticked": recall_score(labels, ticked),
        "others_unticked": recall_score(labels, ticked, pos_label=0),
        "auc": roc_auc_score(labels, logits),
        "rule_macro_f1": f1_score(labels, rule, average="macro"),
    }


def main() -> None:
    cache = DiskCache()
    encoders = {head: Encoder(source, cache=cache) for head, source in ENCODERS.items()}
    training = written("training") + [own for name in REAL_CLAIMS for own in real_claims(name)]
    english = [own for own in training if own.language == "en"]
    models = {
        head: fit(english if head == "english" else training, encoders[head]) for head in ENCODERS
    }
    heads = (
        f'"{head}": '
        + json.dumps(
            {"bias": round(own.intercept_[0], 4), "weights": own.coef_[0].round(4).tolist()}
        )
        for head, own in models.items()
    )
    WEIGHTS.write_text("{\n" + ",\n".join(heads) + "\n}\n", "utf-8")

    def logits(sentences: list[str]) -> list[float]:
        head = head_for(sentences)
        return models[head].decision_function(features(sentences, encoders[head])).tolist()

    def on_written(sentences: list[Sentence]) -> dict[str, Any]:
        messages: dict[int, list[str]] = {}
        for own in sentences:
            messages.setdefault(own.message, []).append(own.text)
        found = [logit for message in messages.values() for logit in logits(message)]
        rule = [is_statement(own.text) for own in sentences]
        return scores([own.checkable for own in sentences], found, rule)

    kept_out, posts = written("kept-out"), rows_of("posts-check-worthy")
    split = [claims_in(post["text"]) or [post["text"]] for post in posts]
    features([own for post in split for own in post], encoders["english"])  # in full batches
    best = [max(logits(post)) for post in split]
    rule = [any(map(is_statement, post)) for post in split]
    result = {
        "fitted_on": {"written": len(written("training")), "real": CLAIMS_A_SET * len(REAL_CLAIMS)},
        "written_english": on_written([own for own in kept_out if own.language == "en"]),
        "written_other": on_written([own for own in kept_out if own.language != "en"]),
        **{
            key: scores([post[key] for post in posts], best, rule)
            for key in ("has_claim", "worth_checking")
        },
    }
    write_result("messages", result)


if __name__ == "__main__":
    main()
