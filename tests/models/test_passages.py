import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rumorcore.core import Evidence
from rumorcore.models.evidence.extract import EXTRACT_CHARACTERS, MOST_SENTENCES, Extract
from rumorcore.models.evidence.network import ENGLISH
from rumorcore.models.evidence.protocol import Passage
from rumorcore.models.evidence.sentences import sentences_in
from rumorcore.verify.claims.joining import snippets_among
from rumorcore.verify.claims.readers import reader_of

CLAIM = "The harbour bridge collapsed."


def filler(start, count):
    return " ".join(f"Stall {n} at the market was busy." for n in range(start, start + count))


@pytest.fixture(scope="module")
def extract_of(predictor):
    reader = reader_of(predictor.member("nli"))

    def extract(text, **fields):
        whole = Extract.whole(Passage(CLAIM, Evidence(text=text, **fields)))
        return reader.featurizer([whole], reader.encoder(ENGLISH))[0]

    return extract


def test_an_article_is_read_at_its_title_its_end_and_wherever_it_decides(extract_of):
    report = "The harbour bridge collapsed on Monday, police said."
    correction = "Update: we were wrong, and the bridge is still standing."
    text = f"{filler(0, 40)} {report} {filler(40, 60)} {correction} {filler(100, 60)}"
    extract = extract_of(text, title="Market day")
    assert (extract.texts[0], extract.texts[-1]) == ("Market day", filler(159, 1))
    assert extract.texts.index(report) < extract.texts.index(correction)
    assert extract.share_read == 1


@settings(max_examples=8, deadline=None)
@given(st.integers(1, 120))
def test_an_extract_fits_and_keeps_the_sentences_order(extract_of, count):
    texts = extract_of(filler(0, count)).texts
    numbers = [int(text.split()[1]) for text in texts]
    assert sum(map(len, texts)) <= EXTRACT_CHARACTERS and (np.diff(numbers) > 0).all()
    assert len(texts) == count or len(filler(0, count)) > EXTRACT_CHARACTERS


def test_sentences_past_the_limit_count_as_unread(extract_of):
    assert extract_of(filler(0, MOST_SENTENCES + 250)).share_read == pytest.approx(0.8)


def test_a_line_that_only_dates_the_page_is_not_read():
    (sentence,) = sentences_in(Evidence(text="Published 11 April 2019\n\nThe bridge fell."))
    assert sentence.text == "The bridge fell."


@pytest.mark.parametrize("gap", [" | ", "\t", ",", "    "])
def test_a_tables_row_is_read_with_its_headers_and_quoted_as_it_stands(gap):
    rows = [("Town", "2024", "2025"), ("Northby", "14", "9"), ("Southby", "3", "21")]
    found = sentences_in(Evidence(text="\n".join(gap.join(row) for row in rows)))
    assert found[1].text == "Town: Southby; 2024: 3; 2025: 21."
    assert found[1].quote == " ".join(gap.join(rows[2]).split())


def test_a_sentence_that_says_nothing_alone_is_quoted_with_the_one_before():
    text = "It rained. A post says the bridge collapsed. That is false. The bridge is open."
    whole = Extract.whole(Passage(CLAIM, Evidence(text=text)))
    quotes = [whole.quoted(sentence) for sentence in whole.sentences[2:]]
    assert quotes == ["A post says the bridge collapsed. That is false.", "The bridge is open."]


def test_only_short_passages_are_joined():
    short, long = Evidence(text="It fell."), Evidence(text=filler(0, 30))
    assert snippets_among({0: short, 1: long}) == {}
    assert list(snippets_among({0: short, 1: long, 2: short})) == [0, 2]
