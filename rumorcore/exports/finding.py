"""What a report's first page says, and the same as a summary to copy."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rumorcore.core import Cascade, Case, Evidence, Post, Prediction, Quote, Review
from rumorcore.core.text.wording import rating_words, shortened
from rumorcore.evidence.origins import OWN_PAGE
from rumorcore.ingest.articles import publisher_of, web_link
from rumorcore.ingest.articles.article import SENTENCE_END
from rumorcore.verify.threads.replies import links_in, strongest

Checks = Sequence[tuple[str, Prediction]]
"""Each claim that was checked against the evidence, with its verdict."""

_EXCERPT_CHARACTERS = 500
_MACHINE_QUOTES = 3
_RATED = {"mixed": "as a mix of true and false", "missing-context": "as missing context"}


@dataclass(frozen=True)
class Quotation:
    text: str
    source: str
    date: str
    """In words, or "undated"."""
    link: str | None = None
    title: str | None = None
    cited: tuple[str, ...] = ()
    """The links that a post gives for what it says."""
    note: str = ""


@dataclass(frozen=True)
class Finding:
    claim: Quotation
    """With whoever made it, which may be nobody known."""
    review: Review
    date: str
    as_of: str | None
    quotations: list[Quotation]
    consulted: list[Quotation]
    """The sources of the other passages, without their text."""
    machine_chose: bool
    """The quotations are the models' choice, for want of a person's."""

    @property
    def is_reviewed(self) -> bool:
        return self.review.has_finding

    @property
    def rating(self) -> str | None:
        return rating_words(self.review.rating) if self.review.rating else None

    @property
    def signature(self) -> str:
        return ", ".join(filter(None, [self.review.author, self.review.organisation]))


def day_in_words(day: datetime.date) -> str:
    return f"{day.day} {day:%B} {day.year}"


def date_of(piece: Evidence) -> str:
    """A date that is not a whole day, such as "2019", stays as its source wrote it."""
    try:
        return day_in_words(datetime.date.fromisoformat((piece.date or "")[:10]))
    except ValueError:
        return piece.date or "undated"


def finding_of(case: Case, checks: Checks = (), thread: Prediction | None = None) -> Finding:
    review = case.review or Review()
    quotations = [
        _quotation(case, own) for own in review.quotes if own.post or own.passage is not None
    ]
    machine_chose = not quotations and not review.has_finding
    if machine_chose:
        quotations = list(_machines_choice(case, checks, thread))
    day = review.date if review.has_finding else None
    return Finding(
        claim=_claim(case),
        review=review,
        date=day_in_words(day or datetime.date.today()),
        as_of=day_in_words(case.as_of) if case.as_of else None,
        quotations=quotations,
        consulted=_consulted(case, review),
        machine_chose=machine_chose,
    )


def summary_of(finding: Finding, checks: Checks = (), thread: Prediction | None = None) -> str:
    """The reviewer's finding as plain prose, with none of the models' doubts.

    With no finding it is the models' reading, and says so.
    """
    claim = _closing_quote(finding.claim.text)
    if not finding.is_reviewed:
        opening = f"This is an unreviewed machine reading, made on {finding.date}, of: {claim}"
        return "\n\n".join([opening, *_readings(checks, thread)])
    review, speaker = finding.review, finding.claim.source
    opening = f"We checked {f'a claim by {speaker}' if speaker else 'this claim'}: {claim}"
    if review.rating:
        rated = _RATED.get(review.rating) or f"as {rating_words(review.rating).lower()}"
        opening += f" We rate it {rated}{f', as of {finding.as_of}' if finding.as_of else ''}."
    sources = dict.fromkeys(map(_citation, [*finding.quotations, *finding.consulted]))
    signature = f"Checked by {finding.signature} on" if finding.signature else "Checked on"
    paragraphs = [
        opening,
        review.conclusion.strip(),
        "\n".join(["Sources:", *sources]) if sources else "",
        f"{signature} {finding.date}.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _closing_quote(text: str) -> str:
    """A quotation that ends a sentence, with one full stop."""
    text = " ".join(text.split())
    return f"“{text}”" if SENTENCE_END.search(text) else f"“{text}”."


def _readings(checks: Checks, thread: Prediction | None) -> Iterator[str]:
    for wording, check in checks:
        yield _reading(f"The evidence on “{wording}”" if len(checks) > 1 else "The evidence", check)
    if thread and thread.dispute:
        yield f"The replies: {thread.dispute.headline}. {thread.dispute.record}"
        yield _reading("The thread models", thread)


def _reading(basis: str, prediction: Prediction) -> str:
    caveat = "" if prediction.conclusive or prediction.abstains else " This is not conclusive."
    return f"{basis}: {prediction.headline}.{caveat} {prediction.record}"


def _citation(quotation: Quotation) -> str:
    title = quotation.title and f"“{quotation.title}”"
    named = ", ".join(filter(None, [quotation.source, title, quotation.date]))
    return f"{named}: {quotation.link}" if quotation.link else named


def _claim(case: Case) -> Quotation:
    """A claim is whole. A long source post is cut."""
    text = (case.claim or "").strip() or shortened(case.text, _EXCERPT_CHARACTERS)
    if not isinstance(case, Cascade):
        return Quotation(text, case.speaker or "", "")
    post = _of_post(case, case.source, text)
    author = case.account_names().get(case.source.user or "", "")
    reworded = case.claim and case.claim.split() != case.text.split()
    return Quotation(
        text or "The post that began this thread is not in the file.",
        case.speaker or author,
        post.date if case.source.time else "",
        post.link,
        note="reworded from the post" if reworded else "",
    )


def _quotation(case: Case, quote: Quote) -> Quotation:
    if quote.passage is not None:
        piece = case.evidence[quote.passage]
        text = quote.text or shortened(piece.text.strip(), _EXCERPT_CHARACTERS)
        note = _note_if_absent(quote.text, f"{piece.title or ''}\n{piece.text}")
        return _of_passage(piece, quote.passage, text, note)
    assert isinstance(case, Cascade) and quote.post
    post = case.post(quote.post)
    note = _note_if_absent(quote.text, f"{post.full_text}\n{post.community_note or ''}")
    return _of_post(case, post, quote.text or post.text or post.full_text, note)


def _consulted(case: Case, review: Review) -> list[Quotation]:
    """Not what the reviewer found irrelevant, the rumor's own page, or an unpublished check."""
    left_out = {quote.passage for quote in review.quotes}
    left_out |= {at for at, bearing in review.bearings.items() if bearing == "neither"}
    sources = (
        _of_passage(piece, at, "", "")
        for at, piece in enumerate(case.evidence)
        if piece.in_use and at not in left_out and piece.found_by != OWN_PAGE
        if web_link(piece.url) or (piece.publisher and piece.found_by != "desk")
    )
    return list(dict.fromkeys(sources))


def _note_if_absent(quoted: str, whole: str) -> str:
    """A case file can quote any words."""
    is_there = "".join(quoted.split()) in "".join(whole.split())
    return "" if is_there else "these words are not in the text kept with the case"


def _of_passage(piece: Evidence, index: int, text: str, note: str) -> Quotation:
    source = piece.publisher or publisher_of(piece.url) or f"Passage {index + 1}"
    return Quotation(text, source, date_of(piece), web_link(piece.url), piece.title, note=note)


def _of_post(cascade: Cascade, post: Post, text: str, note: str = "") -> Quotation:
    author = cascade.account_names().get(post.user or "")
    kind = "Reply" if post.parent else "Post"
    return Quotation(
        text,
        f"{kind} by {author}" if author else f"{kind} with no known author",
        day_in_words(post.time.date()) if post.time else "undated",
        web_link(post.url),
        cited=tuple(link for link in links_in(post) if link not in text),
        note=note,
    )


def _machines_choice(case: Case, checks: Checks, thread: Prediction | None) -> Iterator[Quotation]:
    """The deciding sentences, with the surest of each side first; or else the surest denials."""
    passages = (checks[0][1].passages or []) if len(checks) == 1 else []
    sides = [
        sorted(
            (found for found in passages if found.bearing == bearing),
            key=lambda found: -found.probabilities[found.bearing],
        )
        for bearing in ("refutes", "supports")
    ]
    deciding = [found for side in sides for found in side[:1]]
    deciding += [found for side in sides for found in side[1:]]
    for found in deciding[:_MACHINE_QUOTES]:
        note = f"{'corrected to' if found.basis == 'review' else 'read as'}: {found.bearing} it"
        yield _of_passage(case.evidence[found.index], found.index, found.sentence, note)
    if isinstance(case, Cascade) and thread:
        for post in strongest(case, thread, "deny", max(0, _MACHINE_QUOTES - len(deciding))):
            text = shortened(post.full_text, _EXCERPT_CHARACTERS)
            yield _of_post(case, post, text, "read as: denies it")
