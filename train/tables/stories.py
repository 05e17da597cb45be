"""The tables of stories and of coordination."""

from collections.abc import Sequence
from statistics import mean

from train.tables.markdown import result, table

_SETS = {
    "twitter": "`twitter-threads`' rumors",
    "twitter_among_written": "The same, among the translated rumors",
    "twitter_largest": "Its eight largest stories alone",
    "headlines": "News headlines on rumors",
    "written": "Model-written rumors in five languages each, four to a topic",
    "german": "PHEME's German posts on one event, among its English ones",
    "persian": "Persian news headlines",
}


def stories() -> str:
    found = result("stories")
    sets, blocks = found["sets"], found["blocks"]
    events = [sets[name] for name in found["events"]]
    scores = [own["f1"] for own in events]
    rows = [
        [
            f"PHEME, mean within {len(events)} events ({min(scores):.2f} to {max(scores):.2f})",
            *(sum(own[key] for own in events) for key in ("posts", "stories")),
            mean(scores),
        ],
        *([title, *sets[name].values()] for name, title in _SETS.items()),
    ]
    exact, in_blocks = blocks["f1"]
    return table(["Posts of", "Posts", "Stories", "F1"], rows) + (
        f"\nPHEME's events as one collection score {exact:.3f} when clustered exactly, and "
        f"{in_blocks:.3f} in blocks of {blocks['block']}.\n"
    )


def coordination() -> str:
    found = result("coordination")
    rows: list[Sequence[object]] = [
        *(
            [f"Planted accounts found, sharing {kind}", "{} of {}".format(*counts)]
            for kind, counts in found["planted"].items()
        ),
        [f"Others named, of {found['accounts']:,} real accounts", found["others_named"]],
        ["Named with no ring planted", sum(found["unplanted"])],
        [f"Named in {len(found['shuffled'])} shuffles of the real times", sum(found["shuffled"])],
    ]
    return table([f"Among {found['posts']:,} posts", "Accounts"], rows)


TABLES = (stories, coordination)
