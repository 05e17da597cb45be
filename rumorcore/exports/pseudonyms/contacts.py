"""Phone numbers and street addresses in text.

Posts give no country, so a number is judged by its shape. In doubt it is taken for a phone number.
"""

from collections.abc import Iterator
from typing import Literal

import regex

Contact = Literal["phone", "address"]

_NUMBER = regex.compile(
    r"(?<![\p{Sc}\d]|\d[.,:/])[+＋]?(?:\(\+?\d{1,4}\)|\d)"
    r"(?:(?:[\p{Zs}.\p{Pd}]| \p{Pd} |(?<=\b0\d{2,4})/)?(?:\(\d{1,4}\)|\d)){2,40}+"
    r"(?![%\p{Sc}]|[:/]\d)"
)
_DATES_OR_FIGURE = regex.compile(
    r"(?:(?:(?:19|20)\d\d(?:[-.]\d\d?){2}|(?:\d\d?[-.]){2}(?:(?:19|20)\d\d)|(?:19|20)\d\d"
    r"|[012]?\d\.[0-5]\d)(?:[\s\p{Pd}]+|$))+"  # dates, years and times of day
    r"|\d{1,2}(?:[.\s]\d{3}){2}|[1-9][\d.\s]*000|\d+\.\d+|\d{7}"
)
_FEWEST_DIGITS = 7

_HOUSE = r"\d{1,5}(?:[-/]\d{1,4})?(?:[a-zA-Z]\b)?"
_FLAT = r"(?i:flat|apt\.?|apartment|unit|suite) \w{1,5}"
_LINKING = r"(?i:the|a|an|of|on|in|at|to|by|for|from|and|or|is|are|this|that|my|our|per|down|up)\b"
_ANY_WORD = rf"(?!{_LINKING})[\p{{L}}\d'’.-]{{1,30}}"
_PROPER_WORD = r"(?:\p{Lu}[\p{L}'’.-]{0,30}|\d{1,3}(?:st|nd|rd|th))"
_PARTICLE = r"(?:d[aeiou]s?|del|della|las?|l[eo]s?) |[dl]['’]"
_STREET_NAME = (
    rf"(?:{_PARTICLE}){{0,2}}[\p{{L}}'’-]{{2,30}}(?: (?:{_PARTICLE})*{_PROPER_WORD}){{0,3}}"
)
_AFTER_NAME = "street|st|road|rd|lane|ln|avenue|ave|boulevard|blvd|terrace|crescent"
# Everyday words too, so they count only after a capitalised name.
_AFTER_PROPER_NAME = "close|court|ct|drive|dr|gardens|grove|hill|mews|place|row|square|walk|way"
_BEFORE_NAME = (
    r"rue|avenue|boulevard|chemin|impasse|allée|quai|calle|avenida|avda\.|av\.|carrera|paseo|plaza"
    r"|carrer|rua|travessa|viale|piazza|corso|(?-i:Via)|ulica|ul\.|jalan|jl\.|улица|ул\.|вул\."
    r"|проспект|شارع|خیابان|רחוב"
)
_ENDING = "straße|strasse|str\\.|weg|gasse|platz|allee|straat|laan|gracht|gatan|vägen|gade|vej|katu"
_ADDRESS = regex.compile(
    "|".join(
        [
            rf"\b(?:{_FLAT},? )?{_HOUSE},? (?:(?:{_ANY_WORD} ){{1,3}}(?i:{_AFTER_NAME})"
            rf"|(?:{_PROPER_WORD} ){{1,3}}(?i:{_AFTER_PROPER_NAME}))\b(?:,? {_FLAT})?",
            rf"\b{_HOUSE},? (?i:{_BEFORE_NAME}) {_STREET_NAME}",
            rf"\b(?i:{_BEFORE_NAME}) {_STREET_NAME},? (?:(?i:n[oº°]?\.?|д\.|#) ?)?{_HOUSE}\b",
            rf"\b(?:{_PROPER_WORD} |[\p{{L}}-]{{2,30}})(?i:{_ENDING}) {_HOUSE}\b",
            rf"\b{_PROPER_WORD} (?i:caddesi|cad\.|sokak|sokağı|sk\.) (?i:no[:.]? ?)?{_HOUSE}",
            r"\p{Han}{1,4}[路街道巷]\d{1,5}[号號]|\p{Han}{1,4}\d{1,2}丁目[\d番地号-]*",
            r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b",  # a British postcode is a few houses
        ]
    )
)
_DIGIT = regex.compile(r"\d")


def contacts_in(text: str) -> Iterator[tuple[int, int, Contact]]:
    """Where each starts and ends, left to right."""
    if not _DIGIT.search(text):
        return
    found: list[tuple[int, int, Contact]] = [
        (number.start(), number.end(), "phone")
        for number in _NUMBER.finditer(text)
        if len(_DIGIT.findall(number[0])) >= _FEWEST_DIGITS
        and not _DATES_OR_FIGURE.fullmatch(number[0])
    ]
    found += [(address.start(), address.end(), "address") for address in _ADDRESS.finditer(text)]
    at = 0
    for start, end, kind in sorted(found):
        if end > at:
            yield max(start, at), end, kind
            at = end
