"""Accounts' names in running text, where a name can also be an ordinary word."""

import math
import unicodedata
from collections import ChainMap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import regex

from rumorcore.core.text.language import likeliest_language
from rumorcore.exports.pseudonyms.patterns import UNSPACED

# How common a word is, on the Zipf scale: 3 is once in a million words, 6 once in a thousand.
_KNOWN, _COMMON, _FUNCTION_WORD = 3.5, 4.3, 6.3
_SHORTEST_NAME_BYTES, _SHORTEST_NUMBER = 3, 7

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
_SENTENCE_START = regex.compile(r"(?<=(?:^|[.!?:\n])\W*)")


@dataclass(frozen=True)
class Name:
    alias: str
    is_whole: bool = True
    """A handle or a display name, and not one word or a tagline of it."""
    is_given: bool = False
    """The user asked for it, so it is masked however short or ordinary it is."""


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
    """Finds known names in some texts. Names in `shared` are found too, unless these hide them."""

    def __init__(self, texts: Sequence[str], shared: "Names | None" = None) -> None:
        self._texts = texts
        self._own: dict[str, Name] = {}
        self._names: ChainMap[str, Name] = ChainMap(self._own, shared._own if shared else {})
        self._beginnings: set[str] = shared._beginnings if shared else set()

    def add(self, written: str, name: Name) -> None:
        """The first account to have a name keeps it, but a whole name displaces a part of one."""
        key = key_of(written)
        shortest = _SHORTEST_NUMBER if key.isdigit() else _SHORTEST_NAME_BYTES
        if not key or (not name.is_given and (len(key.encode()) < shortest or len(key) < 2)):
            return
        if key not in self._own or (name.is_whole and not self._own[key].is_whole):
            self._own[key] = name
            self._beginnings.update(key[:end] for end in range(1, len(key)))

    def add_account(self, written: str, alias: str) -> None:
        """A handle or a display name, such as "Marta Quill | Harbour News", with its parts."""
        first, *taglines = _parts(written)
        self.add(first, Name(alias))
        for part in [*taglines, *first.split()]:
            self.add(part, Name(alias, is_whole=False))

    def add_if_distinctive(self, written: str, alias: str) -> None:
        """For use in other threads. Among thousands of accounts, most words are someone's name."""
        if self.frequency(first := _parts(written)[0]) < _KNOWN:
            self.add(first, Name(alias))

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

    def is_ordinary(self, text: str, found: Found) -> bool:
        """Whether a name is plainly an everyday word here. In doubt it is taken for a name."""
        written, is_whole = text[found.start : found.end], found.name.is_whole
        if found.name.is_given:
            return False
        if " " in written:  # such as "the truth"
            rarest, *_, commonest = sorted(map(self.frequency, written.split(" ")))
            return written[1:].islower() and rarest >= _COMMON and commonest >= _FUNCTION_WORD
        frequency = self.frequency(written)
        if frequency >= _FUNCTION_WORD:  # "Not so", but "ask Will"
            return not written.istitle() or bool(_SENTENCE_START.match(text, found.start))
        if is_whole:
            return written.islower() and frequency >= _COMMON
        in_lower_case = written.istitle() and written.lower() in self._words_used
        return frequency >= _KNOWN and (written.islower() or written.isupper() or in_lower_case)

    def is_function_word(self, word: str) -> bool:
        return self.frequency(word) >= _FUNCTION_WORD

    def is_common(self, word: str) -> bool:
        return self.frequency(word) >= _COMMON

    def frequency(self, word: str) -> float:
        """In English or the texts' language, whichever uses it more."""
        word = unicodedata.normalize("NFKC", word).casefold()
        return 9 + math.log10(max(words.get(word, 1e-9) for words in self._word_lists))

    @cached_property
    def _words_used(self) -> set[str]:
        return {word for text in self._texts for word in _WORD.findall(text)}

    @cached_property
    def _word_lists(self) -> list[dict[str, float]]:
        return _word_lists(likeliest_language(" ".join(self._texts[:20])) or "en")


def _parts(name: str) -> list[str]:
    return [part.strip() for part in _TAGLINE.split(name) if key_of(part)] or [""]


@cache
def _word_lists(language: str) -> list[dict[str, float]]:
    import wordfreq

    listed = {"en", language} & wordfreq.available_languages("small").keys()
    return [wordfreq.get_frequency_dict(own, "small") for own in sorted(listed)]
