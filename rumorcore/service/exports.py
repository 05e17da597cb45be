"""What leaves rumorcore, for the app, the commands and Python alike.

An export holds what the screen showed. It leaves out switched-off passages and other cases'
conclusions and, under pseudonyms, whatever names an account. The models read the real case.
"""

from typing import Literal, get_args

from rumorcore.core import Cascade, Case, Evidence, Prediction
from rumorcore.core.errors import InputError
from rumorcore.core.passage import statement_of
from rumorcore.desk import edits
from rumorcore.exports import claim_review as markup
from rumorcore.exports import graphml as graphs
from rumorcore.exports.finding import finding_of, summary_of
from rumorcore.exports.pseudonyms import Pseudonyms
from rumorcore.exports.report import Readings, report_page
from rumorcore.exports.viz.networks import ties_of
from rumorcore.exports.viz.shown import as_shown
from rumorcore.verify.messages import claims_of, claims_to_check
from rumorcore.verify.predictor import Predictor
from rumorcore.verify.threads.explanation import on_posts

Graph = Literal["posts", "users"]


def report(
    case: Case,
    predictor: Predictor | None = None,
    *,
    conclusion: str = "",
    pseudonyms: bool = False,
    appendix: bool = False,
) -> str:
    """The HTML of a page that opens offline and prints.

    A reviewed case gives its finding and sources, fit to publish. One with no rating or conclusion
    gives the models' reading, headed as unreviewed.

    Args:
        case: A thread or a claim. A reviewed claim needs no evidence.
        predictor: The models to read it with. By default, the default ones.
        conclusion: Takes the place of the review's own.
        pseudonyms: Mask accounts, phone numbers and addresses, and leave out pictures.
        appendix: Add the models' reading, every post and the evidence to a reviewed report.
    """
    case = with_conclusion(case, conclusion)
    is_reviewed, shown = edits.review_of(case).has_finding, _Shown(case, pseudonyms)
    can_be_read = isinstance(case, Cascade) or (
        case.claim.strip() and any(piece.in_use for piece in case.evidence)
    )
    readings = Readings()
    if not is_reviewed or (appendix and can_be_read):
        readings = _readings(case, predictor or Predictor(), shown)
    return report_page(shown.case, readings, appendix or not is_reviewed, pseudonyms)


def with_conclusion(case: Case, conclusion: str) -> Case:
    """A new conclusion dates the review today. An empty one changes nothing."""
    if conclusion.strip() in ("", edits.review_of(case).conclusion.strip()):
        return case
    return edits.with_review(case, conclusion=conclusion)


def summary(case: Case, *, pseudonyms: bool = False) -> str:
    """The reviewer's finding and its sources, as prose."""
    return summary_of(finding_of(_Shown(case, pseudonyms).case))


def claim_review(case: Case, *, pseudonyms: bool = False) -> str:
    """A rated case as schema.org JSON-LD. Under pseudonyms it does not say who made the claim."""
    return markup.claim_review(_Shown(case, pseudonyms).case, with_origin=not pseudonyms)


def case_file(case: Case, *, pseudonyms: bool = False) -> str:
    """The case in our own format."""
    return (Pseudonyms([case]).threads[0].case if pseudonyms else case).to_json()


def graphml(
    cascade: Cascade,
    prediction: Prediction | None = None,
    *,
    graph: Graph = "posts",
    pseudonyms: bool = False,
) -> str:
    """A thread's graph, as the text of a GraphML file.

    Edges run from a reply to its parent, or from an account to one it answers, mentions or follows.

    Args:
        cascade: The thread.
        prediction: If given, replies and accounts carry their stances.
        graph: "posts" or "users".
        pseudonyms: Mask accounts, phone numbers and addresses.
    """
    if graph not in get_args(Graph):
        raise InputError(f"There is no graph '{graph}'. Choose posts or users.")
    shown = _Shown(cascade, pseudonyms)
    assert isinstance(shown.case, Cascade)
    stances = (prediction and shown.prediction(prediction).stances) or {}
    if graph == "posts":
        return graphs.reply_graph(shown.case, stances)
    alias = {real.user: own.user for real, own in zip(cascade.posts, shown.case.posts, strict=True)}
    ties = {(alias[a], alias[b], kind): count for (a, b, kind), count in ties_of(cascade).items()}
    return graphs.account_graph(shown.case, stances, ties)


class _Shown:
    """One case and its predictions, as an export may show them."""

    def __init__(self, case: Case, pseudonyms: bool) -> None:
        self._real = case = as_shown(case) if isinstance(case, Cascade) else case
        self._mask = Pseudonyms([case]) if pseudonyms else None
        self.case = public_case(self._mask.threads[0].case if self._mask else case)

    def prediction(self, prediction: Prediction) -> Prediction:
        public = public_findings(self._real, prediction)
        return self._mask.prediction(public) if self._mask else public

    def text(self, text: str) -> str:
        return self._mask.text(text) if self._mask else text


def public_case(case: Case) -> Case:
    """Passages keep their places, by which a review and a prediction refer to them."""
    evidence, review = list(map(_public_passage, case.evidence)), case.review
    withheld = {at for at, piece in enumerate(case.evidence) if evidence[at].text != piece.text}
    if review:
        quotes = [
            quote.model_copy(update={"text": ""}) if quote.passage in withheld else quote
            for quote in review.quotes
            if quote.passage is None or evidence[quote.passage].enabled
        ]
        review = review.unbound().model_copy(update={"quotes": quotes})
    return case.model_copy(update={"evidence": evidence, "review": review})


def _public_passage(piece: Evidence) -> Evidence:
    """A passage from the desk may hold a colleague's draft, so only what they rated is shown."""
    if not piece.enabled:
        return Evidence(text="", enabled=False)
    if piece.found_by != "desk":
        return piece
    rated = piece.checked.claim if piece.checked else "A claim on this desk"
    return piece.model_copy(update={"text": statement_of(piece.publisher, rated, piece.rating)})


def public_findings(case: Case, prediction: Prediction) -> Prediction:
    passages = prediction.passages and [
        found.model_copy(update={"sentence": _public_passage(piece).text, "reasons": None})
        if (piece := case.evidence[found.index]).found_by == "desk"
        else found
        for found in prediction.passages
    ]
    claim = prediction.claim and public_findings(case, prediction.claim)
    parts = prediction.parts and {
        wording: public_findings(case, own) for wording, own in prediction.parts.items()
    }
    return prediction.model_copy(update={"passages": passages, "claim": claim, "parts": parts})


def _readings(case: Case, predictor: Predictor, shown: _Shown) -> Readings:
    prediction = shown.prediction(predictor.predict(case))
    check = prediction.claim if isinstance(case, Cascade) else prediction
    used = [*prediction.models, *(check.models if check else ())]
    readings = Readings()
    if check and claims_of(case):  # a post of several claims is never judged as one
        checker = predictor if predictor.models_for("claim") else predictor.using(None)
        readings.checks = [
            (shown.text(claim.claim), shown.prediction(checker.predict(claim, split=False)))
            for claim in claims_to_check(case)
        ]
    elif check:
        readings.checks = [(shown.case.wording, check)]
    if isinstance(case, Cascade):
        used.append(predictor.stance_reader)
        readings.thread, readings.influence = prediction, predictor.influence(case)
        readings.drawn_by = predictor.most_telling(case)
        readings.weighting = on_posts(predictor.explain(case, readings.drawn_by))
        readings.post_ids = [post.id for post in case.posts]
    readings.versions = predictor.versions(used)
    return readings
