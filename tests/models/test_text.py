import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore.core import Claim
from rumorcore.core.text.words import words_of
from rumorcore.models.get.featurizer import claim_forms, excerpts_of
from rumorcore.models.threads.normalisation import normalize

FILLER = "The weather was mild and the market was busy that week. "


@pytest.mark.parametrize(
    "written",
    [
        "Isn't it DOWN, @Ann? https://t.co/AbC",
        "isn’t it down , @bob.bsky.social ? URL",
        "@carl Isn&#39;t it down,u/dee?\nwww.news.example/a?b=1",
    ],
)
def test_typography_does_not_show(written):
    assert normalize(written) == "isn ' t it down , @ user ? url"


def test_spanish_and_chinese_stay_whole():
    assert normalize("¿El puente se cayó, señor?") == "¿ el puente se cayó , señor ?"
    assert normalize("大桥倒塌了吗？") == "大桥倒塌了吗 ?"


@given(st.text("aB é'.,\n桥"))
def test_a_word_keeps_its_place_in_the_original(text):
    for word in words_of(text):
        assert text[word.start : word.end].lower().replace("'", "") == word.form


def test_a_claim_loses_its_stop_words_but_not_its_negation():
    claim = Claim(claim="The bridge did NOT fall.", evidence=["x"])
    assert claim_forms(claim) == ["bridge", "not", "fall"]


def test_the_end_of_a_long_article_is_searched():
    article = FILLER * 1_500 + "The harbour bridge is open."
    (excerpt,) = excerpts_of(Claim(claim="The harbour bridge collapsed", evidence=[article]))
    assert excerpt.forms[-1] == "open"
