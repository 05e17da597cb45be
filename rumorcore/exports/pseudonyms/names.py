"""Accounts' names in running text, where a name can also be an ordinary word."""

import math
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import regex

from rumorcore.core.text.language import likeliest_language
from rumorcore.core.text.words import STOP_WORDS
from rumorcore.exports.pseudonyms.patterns import UNSPACED

# How common a word is, on the Zipf scale: 3 is once in a million words, 6 once in a thousand.
_UNKNOWN, _SURNAME, _COMMON = 1.5, 3.5, 4.3
_SHORTEST_NAME_BYTES, _SHORTEST_NUMBER = 3, 7
_PARTICLES = frozenset(["al", "bin", "da", "de", "del", "der", "di", "la", "van", "von"])

# A capital begins a new piece, so that #MartaQuill has the pieces of "Marta Quill".
_PIECE = regex.compile(
    rf"{UNSPACED}\p{{M}}*|(?:[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}](?<!\p{{Ll}}\p{{Lu}}))+"
    rf"|\p{{Lu}}(?:[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED}](?<!\p{{Ll}}\p{{Lu}}))*",
    regex.V1,
)
_JOINER = regex.compile(r"[^\S\n]?|[_.·・'’+@-]{1,2}|\. ")
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ACCENT = regex.compile(r"(?<=\p{Latin})[\u0300-\u036f]+")
_TAGLINE = regex.compile(r"[|•,(\[/\p{So}]| [-–—·] ")
_IS_UNSPACED = regex.compile(UNSPACED)
_NEXT_IS_CAPITALISED = regex.compile(r" \p{Lu}\p{Ll}")


@dataclass(frozen=True)
class Name:
    alias: str
    is_whole: bool = True
    """A handle or a display name, and not one word or a tagline of it."""
    is_personal: bool = False
    """One word of what looks like a person's name."""
    is_given: bool = False
    """The user asked for it, so it is never too short to look for."""


@dataclass(frozen=True)
class Found:
    start: int
    end: int
    name: Name


@lru_cache(maxsize=50_000)
def _folded(piece: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", piece)).casefold()


def key_of(name: str) -> str:
    """The same for a name however it is spaced, capitalised or accented."""
    return "".join(map(_folded, _PIECE.findall(name)))


class Names:
    """Finds known names in a case's texts, and says which cannot be anything but a name.

    `subject` is what the case is about: its words are likelier places and things than accounts.
    """

    def __init__(self, subject: str, texts: Sequence[str]) -> None:
        self._subject = set(map(_folded, _WORD.findall(subject)))
        self._texts = texts
        self._names: dict[str, Name] = {}
        self._beginnings: set[str] = set()

    def add(self, written: str, name: Name) -> None:
        """The first account to have a name keeps it, but a whole name displaces a part of one."""
        key = key_of(written)
        shortest = _SHORTEST_NUMBER if key.isdigit() else _SHORTEST_NAME_BYTES
        if len(key.encode()) < (1 if name.is_given else shortest):
            return
        if key not in self._names or (name.is_whole and not self._names[key].is_whole):
            self._names[key] = name
            self._beginnings.update(key[:end] for end in range(1, len(key)))

    def add_account(self, written: str, alias: str) -> None:
        """A handle or a display name, such as "Marta Quill | Harbour News", with its parts."""
        first, *taglines = [part for part in _TAGLINE.split(written) if key_of(part)] or [""]
        self.add(first, Name(alias))
        for tagline in taglines:
            self.add(tagline, Name(alias, is_whole=False))
        words = [word for word in first.split() if word.casefold() not in STOP_WORDS]
        if len(first.split()) > 1 and words:
            is_personal = len(words) in (2, 3) and self.frequency(words[-1]) < _SURNAME
            for word in words:
                self.add(word, Name(alias, is_whole=False, is_personal=is_personal))

    def get(self, written: str) -> Name | None:
        return self._names.get(key_of(written))

    def find(self, text: str) -> Iterator[Found]:
        """Left to right. Of the names that begin at one place, the longest comes first."""
        pieces = list(_PIECE.finditer(text))
        for first in range(len(pieces)):
            key, found = "", []
            for last in range(first, len(pieces)):
                gap = text[pieces[last - 1].end() : pieces[last].start()] if last > first else ""
                if gap and not _JOINER.fullmatch(gap):
                    break
                key += _folded(pieces[last][0])
                if key in self._names:
                    found.append(Found(pieces[first].start(), pieces[last].end(), self._names[key]))
                if key not in self._beginnings:
                    break
            yield from reversed(found)

    def is_surely_a_name(self, text: str, found: Found) -> bool:
        written = text[found.start : found.end]
        words = _WORD.findall(written)
        if not found.name.is_whole:
            begins_another_name = _NEXT_IS_CAPITALISED.match(text, found.end)
            return found.name.is_personal and not begins_another_name and self._is_proper(written)
        if _IS_UNSPACED.match(written):
            return len(written) > 2 and self._is_unknown(written)
        if "_" in written or key_of(written).isdigit() or any(map(self._is_unknown, words)):
            return True
        if len(words) == 1:
            return False
        words = [word for word in words if word not in _PARTICLES] or words
        return all(map(self._is_capitalised_as_a_name, words))

    def is_worth_asking(self, text: str, found: Found) -> bool:
        """Of an account called Harbour News, "News" may be a trace, but not "news"."""
        written = text[found.start : found.end]
        return found.name.is_whole or not (written.islower() and self.is_common(written))

    def is_common(self, word: str) -> bool:
        return self.frequency(word) >= _COMMON

    def frequency(self, word: str) -> float:
        """In English or the case's language, whichever uses it more."""
        word = unicodedata.normalize("NFKC", word).casefold()
        return 9 + math.log10(max(words.get(word, 1e-9) for words in self._word_lists))

    def _is_unknown(self, word: str) -> bool:
        """With no word list for its language or script, only its form can tell."""
        if word.isdigit() or self.frequency(word) >= _UNKNOWN:
            return False
        has_digits = any(map(str.isdigit, word))
        if has_digits or len(_PIECE.findall(word)) > 1:
            return not has_digits or len(word) > 4
        return self._language_is_listed and (word.isascii() or len(self._word_lists) > 1)

    def _is_proper(self, word: str) -> bool:
        return word.istitle() and not self.is_common(word) and _folded(word) not in self._subject

    def _is_capitalised_as_a_name(self, word: str) -> bool:
        """Where a thread speaks of the news, "Fake News" is taken for no name."""
        if word.islower() or word.isupper():
            return (len(word) == 1 and word.isupper()) or not self.is_common(word)
        lower = word.lower()
        is_ordinary = lower in STOP_WORDS or (self.is_common(word) and lower in self._words_used)
        return not is_ordinary

    @cached_property
    def _words_used(self) -> set[str]:
        return {word for text in self._texts for word in _WORD.findall(text)}

    @cached_property
    def _language(self) -> str:
        return likeliest_language(" ".join(self._texts[:20])) or "en"

    @cached_property
    def _language_is_listed(self) -> bool:
        return self._language == "en" or len(self._word_lists) > 1

    @cached_property
    def _word_lists(self) -> list[dict[str, float]]:
        import wordfreq

        listed = {"en", self._language} & wordfreq.available_languages().keys()
        return [wordfreq.get_frequency_dict(language) for language in sorted(listed)]
