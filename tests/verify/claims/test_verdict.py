import pytest

from rumorcore import Predictor
from rumorcore.backends.encoder import DEFAULT_ENCODER
from rumorcore.backends.pair_model import ENGLISH_BASE
from rumorcore.core import Claim
from rumorcore.core.errors import CheckpointError
from tests.support.cases import example
from train.tables.markdown import result

CLAIM = "The Exampleton zoo has closed."
SUPPORT = "The Exampleton zoo shut its gates for good on Monday, and its animals have been moved."
REFUTATION = "The Exampleton zoo is open as usual and has never closed."
REPORT = "A viral post says that the Exampleton zoo has closed."
UNRELATED = "Bananas are grown in over a hundred countries, and are rich in potassium."


def check(predictor, *evidence, claim=CLAIM):
    return predictor.predict(Claim(claim=claim, evidence=list(evidence)))


@pytest.mark.parametrize(
    ("evidence", "label"),
    [
        (SUPPORT, "true"),
        (REFUTATION, "false"),
        (UNRELATED, "unverified"),
        (REPORT, "unverified"),
        (f"{REPORT} That is false. The zoo is open every day.", "false"),
        (f"{REPORT} This is a hoax.", "false"),
    ],
)
def test_the_verdict_follows_the_evidence(predictor, evidence, label):
    prediction = check(predictor, evidence)
    assert (prediction.label, list(prediction.models)) == (label, ["nli", "get"])
    assert "real claims from sources that it never trained on" in prediction.record


def test_a_bare_allegation_is_not_taken_for_a_refutation(predictor):
    claim = "the city council banned dogs from all parks"
    assert check(predictor, f"Some residents allege {claim}.", claim=claim).label == "unverified"
    assert check(predictor, f"Posts falsely claim that {claim}.", claim=claim).label == "false"


CASH = "the government will ban cash payments from 2027"
DENIAL = "The finance ministry said that there is no plan to ban cash, in 2027 or at any time."


@pytest.mark.parametrize(
    "report",
    [
        f"A message forwarded on Telegram warns that {CASH}.",
        f"An opposition candidate told a rally that {CASH}.",
        f"A columnist argues that {CASH}.",
        f"Shoppers have been telling each other that {CASH}.",
    ],
)
def test_someones_say_so_only_reports(predictor, report):
    prediction = check(predictor, report, DENIAL, claim=f"{CASH.capitalize()}.")
    assert prediction.passages[0].only_reports
    assert (prediction.label, prediction.abstains) == ("false", False)


@pytest.mark.parametrize(
    ("claim", "evidence"),
    [
        (
            "A fire at the Acme plant killed 12 people.",
            "A fire at the Acme plant claimed the lives of 12 people.",
        ),
        ("Acme made a profit last year.", "Acme posted a profit last year."),
        (
            "Acme's chief has resigned.",
            "The Exampleton Post confirmed that Acme's chief has resigned.",
        ),
    ],
)
def test_a_word_of_hearsay_in_another_sense_still_supports(predictor, claim, evidence):
    assert check(predictor, evidence, claim=claim).label == "true"


def test_calling_something_else_wrong_refutes_nothing(predictor):
    evidence = f"{REPORT} One visitor said it is wrong to keep animals in cages."
    assert check(predictor, evidence).label == "unverified"


def test_a_debunks_deciding_sentence_is_not_its_quotation(predictor):
    article = (
        f"“{CLAIM}” That is what a post shared 9,000 times tells its readers, above a photo of "
        "locked gates. The photo was taken at night. We visited on Tuesday and found the zoo open "
        "and busy. The story is false."
    )
    (passage,) = check(predictor, article).passages
    assert passage.bearing == "refutes"
    assert passage.sentence.endswith(("open and busy.", "The story is false."))


def test_another_language_is_read_by_the_multilingual_base(predictor):
    claim = "El zoo de Villaejemplo ha cerrado para siempre."
    evidence = f"Una cadena de mensajes asegura: «{claim}» Es falso. El zoo sigue abierto cada día."
    prediction = check(predictor, evidence, claim=claim)
    assert prediction.label == "false"
    assert "other languages" in prediction.record


def test_short_passages_decide_together(predictor):
    evidence = ("Ada Example directs the Exampleton zoo.", "The zoo's director was born in Peru.")
    prediction = check(predictor, *evidence, claim="Ada Example was born in Peru.")
    assert prediction.label == "true"
    assert "supports" in [passage.bearing for passage in prediction.passages]


def test_editing_a_passage_reads_only_that_passage(predictor):
    claim = Claim(claim=CLAIM, evidence=[SUPPORT, UNRELATED, REPORT])
    assert list(predictor.read_passages(claim)) == predictor.predict(claim).passages
    read = []
    edited = claim.replace(evidence=[SUPPORT, f"{UNRELATED} So are dates.", REPORT])
    predictor.predict(edited, progress=lambda done, total: read.append(total))
    assert read == [1]


def test_another_inference_model_reads_with_its_own_outputs():
    other = Predictor("nli", nli_model=str(ENGLISH_BASE.folder()), device="cpu")
    prediction = check(other, REFUTATION)
    assert (prediction.label, prediction.calibrated, prediction.conclusive) == (
        "false",
        False,
        False,
    )
    assert prediction.versions == {"nli": str(ENGLISH_BASE.folder())}


def test_negating_a_claim_flips_its_verdict(predictor):
    negated = "The Exampleton zoo has not closed."
    assert [check(predictor, own, claim=negated).label for own in (SUPPORT, REFUTATION)] == [
        "false",
        "true",
    ]


def test_each_passage_has_a_bearing_and_conflict_is_reported(predictor):
    prediction = check(predictor, f"It rained. {SUPPORT}", UNRELATED, REFUTATION)
    found = [(own.bearing, own.sentence) for own in prediction.passages]
    assert found == [("supports", SUPPORT), ("neither", UNRELATED), ("refutes", REFUTATION)]
    assert "conflicting" in prediction.headline and not prediction.conclusive


def test_a_passage_that_is_switched_off_is_not_read(predictor):
    prediction = check(predictor, {"text": SUPPORT, "enabled": False}, REFUTATION)
    assert prediction.probabilities == check(predictor, REFUTATION).probabilities
    assert [own.index for own in prediction.passages] == [1]


def test_the_deciding_sentence_is_found_at_the_end_of_a_long_article(predictor):
    prediction = check(predictor, f"{UNRELATED} " * 600 + REFUTATION)
    assert (prediction.label, prediction.passages[0].sentence) == ("false", REFUTATION)


def test_a_correction_in_the_middle_of_an_article_outweighs_what_it_corrects(predictor):
    padding = [" ".join(f"Bus {n + start} ran on time." for n in range(70)) for start in (0, 70)]
    correction = "Update: we were wrong. The Exampleton zoo has closed, its director confirmed."
    article = "\n\n".join([REFUTATION, padding[0], correction, padding[1]])
    assert check(predictor, article).label == "true"


def test_the_accuseds_denial_in_a_story_refutes_nothing_and_an_authoritys_does(predictor):
    claim = "Acme Dairy sold expired milk to schools."
    denial = (
        "Parents accuse Acme Dairy of selling expired milk to schools. “That is completely "
        "untrue,” a spokesman for the company said. An inquiry opens next week."
    )
    finding = "Food inspectors found that Acme Dairy had sold no expired milk to any school."
    labels = [check(predictor, text, claim=claim).label for text in (denial, finding)]
    assert labels == ["unverified", "false"]


def test_a_post_of_several_claims_gets_a_verdict_on_each(predictor):
    second = "The Exampleton museum was robbed on Friday."
    robbed = "Police confirmed that thieves robbed the Exampleton museum on Friday."
    post = Claim(id="p", claim=f"{CLAIM} {second}", evidence=[REFUTATION, robbed])
    found = predictor.predict(post)
    assert {text: own.label for text, own in found.parts.items()} == {
        CLAIM: "false",
        second: "true",
    }
    assert (found.id, found.abstains, found.conclusive) == ("p", True, False)
    assert found.headline.startswith("2 claims: 1 l")
    assert predictor.predict(post, split=False).parts is None


def test_a_cascades_evidence_is_checked_beside_its_replies(predictor, bridge):
    prediction = predictor.predict(bridge.with_claim(example("bridge-claim")))
    assert prediction.claim.label == "false"
    assert prediction.probabilities == predictor.predict(bridge).probabilities


def test_attention_lands_on_the_passages_own_words(predictor):
    (excerpt,) = predictor.attention(Claim(claim=CLAIM, evidence=[SUPPORT]))
    assert [SUPPORT[word.start : word.end] for word in excerpt.words[:3]] == SUPPORT.split()[:3]
    assert sum({word.form: word.weight for word in excerpt.words}.values()) == pytest.approx(1)
    assert {word.weight for word in excerpt.words if not word.kept} == {0}


def test_a_model_that_does_no_inference_is_refused():
    with pytest.raises(CheckpointError, match="lacks weights"):
        check(Predictor(nli_model=str(DEFAULT_ENCODER), device="cpu"), SUPPORT)


def test_the_published_figures_are_the_shipped_readers(predictor):
    assert check(predictor, SUPPORT).versions["nli"] == result("claims")["digest"]
