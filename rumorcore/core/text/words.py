"""Words as the claim corpora spell them: lower case, no punctuation, no apostrophes."""

import unicodedata
from typing import NamedTuple

import regex

_WORD = regex.compile(r"\p{Han}|(?:[[\p{L}\p{M}\p{N}]--\p{Han}]|(?<=\w)['’](?=\p{L}))+", regex.V1)

# Negations are not here: they are what a claim's truth can turn on.
STOP_WORDS = frozenset(
    """a about above after again against all also am an and any are as at be because been before
    being below between both but by can could did do does doing down during each few for from
    further had has have having he her here hers herself him himself his how i if in into is it
    its itself just me more most my myself now of off on once only or other our ours out over own
    s same she should so some such t than that the their theirs them themselves then there these
    they this those through to too under until up very was we were what when where which while
    who whom why will with would you your yours""".split()  # noqa: SIM905
)


class Word(NamedTuple):
    """A normalised word, and where it stands in the original text."""

    form: str
    start: int
    end: int


def _form(written: str) -> str:
    return unicodedata.normalize("NFKC", written).casefold().replace("'", "").replace("’", "")


def words_of(text: str) -> list[Word]:
    return [Word(_form(match[0]), *match.span()) for match in _WORD.finditer(text)]


def forms_of(text: str) -> list[str]:
    return [_form(written) for written in _WORD.findall(text)]


def stems_of(text: str) -> set[str]:
    """The first letters of each content word: enough to match "collapsed" with "collapse"."""
    return {form.removesuffix("s")[:5] for form in forms_of(text) if form not in STOP_WORDS}
