"""Graphs can be read at the first zoom. These need no app and no model."""

import json
import random
from itertools import combinations

import pytest

from rumorcore.exports.viz.folding import fold
from rumorcore.exports.viz.networks import heaviest, reply_tree, user_graph
from rumorcore.exports.viz.picture import drawing_script, template_text
from rumorcore.models.shared.network import View
from rumorcore.verify.threads.explanation import Weighting
from tests.support.cases import tree

CHANCE = random.Random(0)
SHAPES = {
    "chain": list(range(57)),
    "star": [0] * 45,
    "bush": [CHANCE.choice([0, CHANCE.randint(0, at), at]) for at in range(485)],
}
WIDTH, HEIGHT = 860, 620
LABELS = "root => root.labels.map(({box, mark}) => ({...box, key: root.targets[mark.id][1]}))"


def weighted(keys, on):
    chance = random.Random(1)
    return Weighting(View(on, on, "Attention", ""), {key: chance.random() ** 4 for key in keys}, 1)


def reply_picture(thread):
    weighting = weighted([post.id for post in thread.posts], "post")
    picture = reply_tree(thread, fold(thread, {}, heaviest(weighting)), {}, weighting)
    return picture, {"0", *heaviest(weighting)}


def account_picture(thread):
    posts = [
        post.model_copy(update={"user": f"demo_{int(post.id) % 200}"}) for post in thread.posts
    ]
    thread = thread.replace(posts=posts)
    weighting = weighted(thread.account_names(), "account")
    return user_graph(thread, weighting), {"demo_0", *heaviest(weighting)}


@pytest.mark.parametrize("make", [reply_picture, account_picture])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_heaviest_have_labels_and_no_label_covers_another(browser, shape, make):
    texts = [f"The reply with the number {at} says more" for at in range(486)]
    picture, wanted = make(tree(SHAPES[shape], texts))
    with browser.new_page(viewport={"width": WIDTH, "height": HEIGHT}) as page:
        page.set_content(f"<style>{template_text('picture.css')}</style><main></main>")
        page.add_script_tag(content=drawing_script())
        root = page.locator("main")
        root.evaluate(
            "(root, data) => drawPicture(root, JSON.parse(data))", json.dumps(picture.data())
        )
        page.wait_for_function("document.querySelector('main').labels?.length")
        labels = root.evaluate(LABELS)
    assert wanted <= {label["key"] for label in labels}
    assert all(0 < box["left"] < box["right"] < WIDTH and box["top"] > 0 for box in labels)
    for first, second in combinations(labels, 2):
        apart_across = first["right"] <= second["left"] or second["right"] <= first["left"]
        assert apart_across or first["bottom"] <= second["top"] or second["bottom"] <= first["top"]
