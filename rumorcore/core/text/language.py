"""Which language a case is in, where its text is enough to tell."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from rumorcore.core import Case, Claim
from rumorcore.core.text.links import LINK, MENTION

_CHARACTERS_READ = 500
_FEWEST_BYTES = 18
# Names and short texts are often taken for another language, so ruling one out needs certainty.
_RULED_OUT = 0.002
_MAIN_SHARE = 0.1
_CASES_SAMPLED = 500


@cache
def identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)


def _chances(texts: Sequence[str]) -> dict[str, float]:
    """By ISO 639 code, likeliest first. Empty where there is too little to go on."""
    sample = " ".join(text[:_CHARACTERS_READ] for text in texts)[: 2 * _CHARACTERS_READ]
    sample = MENTION.sub("", LINK.sub("", sample))[:_CHARACTERS_READ].lower()
    if len("".join(filter(str.isalpha, sample)).encode()) < _FEWEST_BYTES:
        return {}
    ranked = identifier().rank(sample)
    return dict(ranked) if ranked[0][0] != "zxx" and ranked[0][1] >= 0.3 else {}


def _rest(case: Case) -> list[str]:
    if isinstance(case, Claim):
        return [piece.text for piece in case.evidence if piece.in_use]
    return [post.text for post in case.posts[1:20]]


def likeliest_language(text: str) -> str | None:
    return next(iter(_chances([text])), None)


def language_unless(known: Collection[str], *texts: str) -> str | None:
    """The language of these texts together, if it is surely not one of those known."""
    chances = _chances(texts)
    if known and chances and sum(chances.get(code, 0) for code in known) < _RULED_OUT:
        return next(iter(chances))
    return None


def other_language(case: Case, known: Collection[str]) -> str | None:
    """The language of the claim or source, or else of the rest, if it is surely not one known."""
    return language_unless(known, case.text) or language_unless(known, *_rest(case))


def main_languages(cases: Sequence[Case]) -> list[str]:
    """The languages of at least a tenth of the cases, commonest first."""
    sample = cases[:: max(1, len(cases) // _CASES_SAMPLED)]
    counts = Counter(next(iter(_chances([case.text, *_rest(case)])), "") for case in sample)
    return [code for code, n in counts.most_common() if code and n >= _MAIN_SHARE * len(sample)]
