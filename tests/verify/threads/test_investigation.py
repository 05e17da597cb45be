import pytest

from rumorcore import AddReply, RemoveAccount, RemoveBranch, RemovePost, observe
from rumorcore.core.errors import InputError
from rumorcore.verify.threads import influence
from rumorcore.verify.threads.influence import shift_between
from tests.support.cases import tree


def test_a_ranked_removal_is_what_the_what_if_finds(predictor, bridge):
    found = predictor.influence(bridge)
    assert found.tested == found.replies == bridge.size - 1
    assert found.posts[0].shift == max(own.shift for own in found.posts) > 0
    for removal, edit in ((found.posts[0], RemovePost), (found.branches[0], RemoveBranch)):
        _, before, after = predictor.what_if(bridge, edit(removal.post))
        assert removal.shift == pytest.approx(shift_between(before, after), abs=1e-5)


def test_a_picture_starts_with_what_moves_that_model(predictor, bridge):
    first = next(iter(predictor.explain(bridge, "ebgcn").values()))
    post = max(first.values, key=first.values.get)
    _, before, after = predictor.what_if(bridge, RemovePost(post))
    moved = shift_between(before.models["ebgcn"], after.models["ebgcn"])
    assert first.view.key == "influence" and first.values[post] == pytest.approx(moved, abs=1e-5)


def test_the_first_five_are_measured_together_and_do_not_cancel(predictor, bridge):
    found = predictor.influence(bridge)

    def shift_without(removals):
        _, before, after = predictor.what_if(bridge, *(RemovePost(own.post) for own in removals))
        return shift_between(before, after)

    assert found.together == pytest.approx(shift_without(found.posts[:5]), abs=1e-5)
    assert found.together > shift_without(sorted(found.posts, key=lambda own: -own.shift)[:5])


def test_a_large_thread_has_only_its_likeliest_replies_tested(predictor, monkeypatch):
    monkeypatch.setattr(influence, "_POSTS_IN_ALL", 1_000)
    found = predictor.influence(tree([0] * 99))
    assert (found.tested, found.replies) == (10, 99)


def test_investigating_encodes_nothing_again(predictor, encoder, bridge, monkeypatch):
    predictor.predict(bridge)
    bridge = bridge.replace(id="another")  # so that no measured influence is reused
    monkeypatch.setattr(encoder, "load", lambda: pytest.fail("a text was encoded again"))
    assert predictor.influence(bridge).posts and predictor.timeline(bridge).moments


def test_edits_add_up_and_leave_the_case_alone(predictor, bridge):
    result = predictor.what_if(bridge, RemoveAccount("demo_cabbie"), AddReply("1", "It is a hoax"))
    assert "demo_cabbie" in bridge.account_names().keys() - result.cascade.account_names().keys()
    assert result.after.stances["added-1"] == "deny"
    with pytest.raises(InputError, match="no post with the id 'x'"):
        predictor.what_if(bridge, RemovePost("x"))


def test_a_moment_uses_only_the_posts_made_by_then(predictor, bridge):
    timeline = predictor.timeline(bridge)
    moment = timeline.moments[4]
    early = bridge.replace(posts=[post for post in bridge.posts if post.time <= moment.time])
    assert timeline.by_time and moment.posts == early.size
    for own, cascade in ((moment, early), (timeline.moments[-1], bridge)):
        expected = predictor.predict(cascade).probabilities
        assert own.verdict.probabilities == pytest.approx(expected, abs=1e-5)


def test_without_times_the_timeline_goes_by_order(predictor):
    posts = [post.model_copy(update={"time": None}) for post in tree([0, 0]).posts]
    timeline = predictor.timeline(tree([]).replace(posts=posts))
    assert not timeline.by_time and [own.posts for own in timeline.moments] == [1, 2, 3]


def test_observations(predictor):
    copied = "Share this before they take the whole story down"
    texts = [
        "The zoo has closed",
        copied,
        f"{copied}!!",
        "Not true, see https://a.example/x",
        "Source?",
        "ok",
    ]
    seen = observe(cascade := tree([0] * 5, texts), predictor.predict(cascade))
    assert "3" in seen.possible_denials and "4" in seen.possible_questions
    assert (seen.links, seen.near_identical) == ({"https://a.example/x": ["3"]}, [["1", "2"]])
    assert seen.active_accounts == {"demo_0": ["0", "5"]}
    assert 0 < seen.precision["deny"] < 1


def test_weights_are_tied_to_posts_and_accounts(predictor, bridge):
    views = predictor.explain(bridge, "psin")
    assert list(views["posts"].values) == [post.id for post in bridge.posts]
    assert views["accounts"].values.keys() == bridge.account_names().keys()
    assert set(bridge.follows) <= views["ties"].values.keys()
    assert predictor.explain(bridge, "ebgcn")["top-down"].ceiling == 3 * 3
