"""Twitter15 and Twitter16 as the RvNN and EBGCN papers used them: word counts, with no text."""

from collections import defaultdict
from pathlib import Path

from rumorcore.core import Cascade, Post

_TREES = "data.TD_RvNN.vol_5000.txt"
_LABEL_SPELLINGS = {"news": "non-rumor"}


def load_bags(labels_file: Path) -> tuple[list[Cascade], dict[str, int]]:
    """Word 17 becomes the token "w17", so that the usual featurisers can count it.

    The trees are beside the labels, and `nfold` is beside the folder of both.
    """
    folder, corpus = labels_file.parent, labels_file.name.split("_")[0]
    labelled = {row[2]: row[:2] for row in _rows(labels_file)}
    posts: dict[str, list[Post]] = defaultdict(list)
    for tree, parent, node, _, _, *counts in _rows(folder / _TREES):
        if tree in labelled:
            pairs = (pair.split(":") for pair in " ".join(counts).split())
            text = "".join(f"w{word} " * int(float(count)) for word, count in pairs)
            posts[tree].append(
                Post(id=node, parent=None if parent == "None" else parent, text=text)
            )
    cascades = [
        Cascade(
            id=tree,
            label=_LABEL_SPELLINGS.get(labelled[tree][0], labelled[tree][0]),
            event=labelled[tree][1],
            platform="twitter",
            posts=nodes,
        )
        for tree, nodes in posts.items()
    ]
    folds = {
        row[0]: fold
        for fold in range(5)
        for row in _rows(folder.parent / "nfold" / f"RNNtestSet_{corpus}{fold}_tree.txt")
        if row[0] in posts
    }
    return cascades, folds


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if line.strip()]
