"""The tables of the grouping into stories."""

from train.tables.markdown import result, table


def stories() -> str:
    found = result("stories")
    twitter, large, blocks = found["twitter-threads"], found["pheme_large"], found["blocks"]
    keys = ("f1", "without_times", "one_group")
    rows = [
        [
            "`twitter-threads`, all rumors",
            twitter["posts"],
            twitter["stories"],
            "",
            twitter["f1"],
            "",
        ],
        ["PHEME, mean of the seven events of 100 rumors or more", "", "", *map(large.get, keys)],
        *(
            [f"PHEME, {event}", own["posts"], own["stories"], *map(own.get, keys)]
            for event, own in found["pheme"].items()
        ),
    ]
    header = ["Source posts of", "Posts", "Stories", "With times", "Without", "All in one group"]
    return table(header, rows) + (
        f"\nAll {blocks['posts']:,} posts as one collection score {blocks['exact']:.3f} when "
        f"clustered exactly, and {blocks['f1']:.3f} in blocks of {blocks['block']}.\n"
    )


TABLES = (stories,)
