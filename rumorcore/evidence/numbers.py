"""Whether two wordings of a claim give different numbers."""

import regex

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
fifteen sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split())}
_WORDS |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9}
_SCALES |= {"trillion": 10**12}
_SUFFIXES = {"k": 10**3, "m": 10**6, "bn": 10**9}
_NUMBER = regex.compile(
    r"(?<![\w.,])(?:(?P<grouped>\d{1,3}(?:[,. ]\d{3})+(?!\d))(?:[.,](?P<fraction>\d+))?"
    r"|(?P<plain>\d{1,15}(?:[.,]\d+)?))"
    rf"(?:(?P<suffix>{'|'.join(_SUFFIXES)})\b)?(?:\s+(?P<scale>{'|'.join(_SCALES)})\b)*"
    rf"|\b(?P<word>{'|'.join(_WORDS)})\b(?:[\s-](?P<word>{'|'.join(_SMALL.split()[1:10])})\b)?"
    rf"(?:\s+(?P<scale>{'|'.join(_SCALES)})\b)*"
)


def numbers_in(text: str) -> set[float]:
    """Digits in any script and grouping, and English number words."""
    found = set()
    for match in _NUMBER.finditer(text.casefold()):
        if match["grouped"]:
            value = float(f"{regex.sub(r'[,. ]', '', match['grouped'])}.{match['fraction'] or 0}")
        elif match["plain"]:
            value = float(match["plain"].replace(",", "."))
        elif match[0] == "one":  # mostly a pronoun, as in "no one"
            continue
        else:
            value = sum(_WORDS[word] for word in match.captures("word"))
        for scale in match.captures("scale"):
            value *= _SCALES[scale]
        found.add(round(value * _SUFFIXES.get(match["suffix"], 1), 6))
    return found


def numbers_differ(first: str, second: str) -> bool:
    """Each has a year, or each a quantity, that the other lacks.

    One that only adds or omits a number may agree.
    """
    ours, theirs = numbers_in(first), numbers_in(second)
    return bool(set(map(_is_year, ours - theirs)) & set(map(_is_year, theirs - ours)))


def _is_year(number: float) -> bool:
    return 1900 < number < 2100 and number != 2000
