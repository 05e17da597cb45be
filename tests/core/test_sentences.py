import pytest

from rumorcore.core.text.sentences import LONGEST_SENTENCE, sentences_of


@pytest.mark.parametrize(
    "sentences",
    [
        ["The pool is open from Jan. 3 until the spring.", "Dr. Example runs it."],
        ["Sen. Example, R-S.C., denied it on Monday.", "The clip was edited."],
        ["Das Schreiben vom 27. November ist eine Fälschung.", "Die Stadt hat es nie verschickt."],
        ["यह खबर सच नहीं है।", "पुल आज भी खुला हुआ है।"],
        ["هل أغلق الجسر هذا الصباح؟", "قالت الشرطة إن الجسر مفتوح."],
    ],
)
def test_sentences_stay_whole(sentences):
    assert sentences_of(" ".join(sentences)) == sentences


def test_a_wrapped_line_continues_and_a_title_ends():
    text = "No arsenic found\nThe water was tested\ntwice, and is\r\nsafe to drink."
    assert sentences_of(text) == [
        "No arsenic found",
        "The water was tested twice, and is safe to drink.",
    ]


def test_text_with_no_full_stop_is_cut_at_spaces_and_loses_nothing():
    text = " ".join(f"word{n}" for n in range(600))
    sentences = sentences_of(text)
    assert " ".join(sentences) == text and max(map(len, sentences)) <= LONGEST_SENTENCE
