import networkx
from bs4 import BeautifulSoup

import rumorcore
from rumorcore.core import Cascade
from tests.support.cases import HOSTILE, example, tree


def test_a_report_keeps_users_text_as_text(predictor):
    posts = [
        {"id": "</script>", "text": HOSTILE, "user": HOSTILE, "url": "javascript:alert(1)"},
        {"id": "2", "parent": "</script>", "text": "ok", "url": "https://social.example/2"},
    ]
    page = BeautifulSoup(
        rumorcore.report(Cascade(posts=posts), predictor, conclusion=HOSTILE, appendix=True),
        "html.parser",
    )
    assert (
        page.select_one("#conclusion").text
        == page.select_one("tr[data-post] .rc-text").text
        == HOSTILE
    )
    assert {link["href"] for link in page("a")} == {"https://social.example/2"}
    assert len(page("script")) == 2 and not page.select("[src], link")


def test_pseudonyms_reach_mentions_and_links(predictor):
    cascade = Cascade(
        posts=[
            {
                "id": "at://zelda/1",
                "text": "Hello",
                "user": "u-zelda",
                "url": "https://x.com/zelda/1",
            },
            {
                "id": "2",
                "parent": "at://zelda/1",
                "text": "@Zelda Ask Zelda Demo or @quincy: x.com/zelda/2",
            },
        ],
        users=[
            {"id": "u-zelda", "handle": "zelda", "name": "Zelda Demo", "description": "I am zelda"}
        ],
    )

    def exported(pseudonyms):
        graphs = [
            rumorcore.graphml(cascade, graph=g, pseudonyms=pseudonyms) for g in ("posts", "users")
        ]
        return [
            text.lower()
            for text in (rumorcore.report(cascade, predictor, pseudonyms=pseudonyms), *graphs)
        ]

    assert all("zelda" in text for text in exported(False))
    assert all(
        "account-1" in text and "zelda" not in text and "quincy" not in text
        for text in exported(True)
    )


def test_graphml_opens_with_every_post_and_tie(predictor):
    cascade = tree([0, 1], ["a\x00", HOSTILE, "c"], follows=[("demo_1", "demo_0")])
    posts = networkx.parse_graphml(rumorcore.graphml(cascade, predictor.predict(cascade)))
    assert list(posts.edges) == [("1", "0"), ("2", "1")]
    assert posts.nodes["1"]["text"] == HOSTILE and "stance" in posts.nodes["1"]
    users = networkx.parse_graphml(rumorcore.graphml(cascade, graph="users"))
    assert users.edges["demo_1", "demo_0"] == {"weight": 2, "follow": 1, "reply": 1}


def test_the_account_graph_has_stances_and_the_same_ties_under_pseudonyms(predictor):
    texts = ["The bridge fell", "No", "Really, @demo_1?", "ok", "ok", "ok", "Is it?"]
    stances = {"1": "deny", "2": "query", "6": "query"}
    cascade = tree([0] * 6, texts, review={"stances": stances})
    real, masked = (
        networkx.parse_graphml(
            rumorcore.graphml(cascade, predictor.predict(cascade), graph="users", pseudonyms=own)
        )
        for own in (False, True)
    )
    for node in (real.nodes["demo_1"], masked.nodes["account-2"]):
        assert (node["stance"], node["deny"], node["query"]) == ("deny", 1, 1)
    assert masked.edges["account-3", "account-2"] == {"weight": 1, "mention": 1}
    assert len(masked.edges) == len(real.edges)


def test_a_notebook_shows_the_chart_and_the_tree(predictor, bridge):
    for case, has_tree in ((bridge, True), (example("ferry-claim"), False)):
        frame = BeautifulSoup(
            rumorcore.show(case, predictor.predict(case))._repr_html_(), "html.parser"
        )
        page = BeautifulSoup(frame.iframe["srcdoc"], "html.parser")
        assert page.select(".rc-bars") and bool(page.select("#tree-data")) == has_tree


def test_a_threads_report_names_the_version_of_the_stance_reader(predictor):
    page = rumorcore.report(tree([0, 0]), predictor)
    assert predictor.versions(["stance"])["stance"] in page
