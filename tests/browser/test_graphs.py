"""Graphs can be read at the first zoom. These need no app and no model."""

import json
import random
from itertools import combinations

import pytest

from rumorcore.models.base import View
from rumorcore.threads.explanation import Weighting
from rumorcore.viz.folding import fold
from rumorcore.viz.networks import heaviest, reply_tree
from rumorcore.viz.picture import drawing_script, template_text
from tests.support.cases import tree

CHANCE = random.Random(0)
SHAPES = {
    "chain": list(range(57)),
    "star": [0] * 45,
    "bush": [CHANCE.choice([0, CHANCE.randint(0, at), at]) for at in range(485)],
}
LABELS = "root => root.labels.map(({box, mark}) => ({...box, post: root.targets[mark.id][1]}))"


@pytest.mark.parametrize("shape", SHAPES)
def test_the_heaviest_posts_have_labels_and_no_label_covers_another(browser, shape):
    chance, parents = random.Random(1), SHAPES[shape]
    thread = tree(parents, [f"The reply with the number {at} says more" for at in range(486)])
    weights = {post.id: chance.random() ** 4 for post in thread.posts}
    weighting = Weighting(View("posts", "post", "Attention", ""), weights, 1.0)
    picture = reply_tree(thread, fold(thread, {}, heaviest(weighting)), {}, weighting)
    with browser.new_page(viewport={"width": 860, "height": 620}) as page:
        page.set_content(f"<style>{template_text('picture.css')}</style><main></main>")
        page.add_script_tag(content=drawing_script())
        root = page.locator("main")
        root.evaluate(
            "(root, data) => drawPicture(root, JSON.parse(data))", json.dumps(picture.data())
        )
        page.wait_for_function("document.querySelector('main').labels?.length")
        labels = root.evaluate(LABELS)
    assert {"0", *heaviest(weighting)} <= {label["post"] for label in labels}
    assert all(0 < box["left"] < box["right"] < 860 and box["top"] > 0 for box in labels)
    for first, second in combinations(labels, 2):
        apart_across = first["right"] <= second["left"] or second["right"] <= first["left"]
        assert apart_across or first["bottom"] <= second["top"] or second["bottom"] <= first["top"]
