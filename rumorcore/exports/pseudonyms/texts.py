"""Masks accounts and contact details in text, and lists what it masked or left."""

import copy
import unicodedata
from collections import ChainMap
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal, get_args
from urllib.parse import unquote

import regex

from rumorcore.exports.pseudonyms.contacts import contacts_in
from rumorcore.exports.pseudonyms.names import Found, Name, Names
from rumorcore.exports.pseudonyms.patterns import (
    ADDRESS,
    TIME_OR_PRICE,
    UNSPACED,
    leads_to_an_account,
)

Kind = Literal["column", "phone", "address", "name", "mention", "link"]
Accounts = Iterable[tuple[str, str]]
"""Each id, handle and display name, with its account's alias."""

LINK_REMOVED = "[link removed]"
_CONTEXT_CHARACTERS = 40
_IS_UNSPACED = regex.compile(UNSPACED)


@dataclass
class Detail:
    """Something that may identify a person."""

    written: str
    kind: Kind
    masked: bool
    """False if it stays anywhere as it was written."""
    context: str
    """One place where it stands."""
    count: int = 0


def _handle_key(handle: str) -> str:
    return unicodedata.normalize("NFKC", handle).casefold().lstrip("@")


class TextMask:
    """Mentions become `@alias`. Every other change is in square brackets.

    Args:
        accounts: Of all the cases that are masked together.
        texts: All that they say, in the order in which other mentioned accounts are numbered.
        choices: Words as written, and whether the user wants them masked.
    """

    def __init__(self, accounts: Accounts, texts: Sequence[str], choices: Mapping[str, bool]):
        self._choices = choices
        self._strangers = count(1)
        self._details: dict[str, Detail] = {}
        self._handles: ChainMap[str, str] = ChainMap()
        self._names = Names(texts)
        self._learn(accounts, texts, self._names.add_if_distinctive)
        for number, words in enumerate(filter(choices.get, choices), 1):
            self._names.add(words, Name(f"name-{number}", is_given=True))

    def within(self, accounts: Accounts, texts: Sequence[str]) -> "TextMask":
        """The mask for one of the cases, in which single words of its accounts' names count too."""
        mask = copy.copy(self)
        mask._handles, mask._names = self._handles.new_child(), Names(texts, self._names)
        mask._learn(accounts, texts, mask._names.add_account)
        return mask

    def _learn(
        self, accounts: Accounts, texts: Sequence[str], add: Callable[[str, str], None]
    ) -> None:
        for written, alias in accounts:
            # "@ann" is how others on her server write ann@example.social.
            for form in dict.fromkeys([written, written.lstrip("@").partition("@")[0]]):
                self._handles.maps[0].setdefault(_handle_key(form), alias)
                add(form, alias)
        # A name can stand in a post before the one that mentions it.
        for address in (address for text in texts for address in ADDRESS.finditer(text)):
            if address["handle"] and self._choices.get(address[0], True):
                known, end = self._mention(address)
                if known and end == address.end():
                    add(address["handle"], known)

    def alias_of(self, name: str) -> str | None:
        return self._handles.get(_handle_key(name))

    def text(self, text: str) -> str:
        pieces, at = [], 0
        while address := ADDRESS.search(text, at):
            shown, end = self._address(address)
            pieces += [self._prose(text[at : address.start()]), shown]
            at = end
        return "".join([*pieces, self._prose(text[at:])])

    def link(self, address: str) -> str | None:
        """None for a link that would give an account away."""
        spelled = unquote(address)
        names = (found for found in self._names.find(spelled) if found.name.is_whole)
        is_telling = leads_to_an_account(address) or any(self._masks(spelled, n) for n in names)
        return None if is_telling and self.note("link", address) else address

    def note(
        self, kind: Kind, text: str, span: tuple[int, int] | None = None, masked: bool = True
    ) -> bool:
        """List a detail, and return whether it is masked once the user has had their say."""
        start, end = span or (0, len(text))
        written = text[start:end]
        masked = self._choices.get(written, masked)
        around = text[max(0, start - _CONTEXT_CHARACTERS) : end + _CONTEXT_CHARACTERS]
        context = " ".join(around.split()) if span else ""
        detail = self._details.setdefault(written, Detail(written, kind, masked, context))
        detail.count += 1
        if detail.masked and not masked:
            detail.masked, detail.context = False, context
        return masked

    def details(self) -> list[Detail]:
        """Of the texts masked so far, by kind."""
        return sorted(self._details.values(), key=lambda own: get_args(Kind).index(own.kind))

    def _address(self, address: regex.Match[str]) -> tuple[str, int]:
        """What takes the place of a link, an email address or a mention, and where that ends."""
        text, (start, end) = address.string, address.span()
        if address["link"]:
            return self.link(address[0]) or LINK_REMOVED, end
        if address["email"]:
            is_masked = self.note("address", text, (start, end))
            return "[address removed]" if is_masked else address[0], end
        alias, end = self._mention(address)
        is_author = alias and alias.startswith("account")
        if is_author or (alias and self.note("mention", text, (start, end))):
            return f"@{alias}", end
        return text[start:end], end

    def _mention(self, mention: regex.Match[str]) -> tuple[str | None, int]:
        handle, start = mention["handle"], mention.start("handle")
        # A mention can be a display name with spaces, or run on into the sentence.
        rest = mention.string[start : start + 80]
        for found in self._names.find(rest):
            if found.start > 0:
                break
            if found.name.is_whole and self._ends_the_mention(rest, found, handle):
                return found.name.alias, start + found.end
        if alias := self.alias_of(handle):
            return alias, mention.end()
        if TIME_OR_PRICE.fullmatch(handle):
            return None, mention.end()
        alias = self._handles.maps[-1][_handle_key(handle)] = f"mentioned-{next(self._strangers)}"
        return alias, mention.end()

    def _ends_the_mention(self, rest: str, found: Found, handle: str) -> bool:
        if found.end > len(handle):
            return rest[: found.end].istitle() or self._masks(rest, found)
        if self.alias_of(handle):
            return False
        tail = handle[found.end :]
        is_next_sentence = tail.startswith(".") and self._names.is_common(tail[1:])
        return is_next_sentence or bool(_IS_UNSPACED.match(tail))

    def _prose(self, text: str) -> str:
        pieces, at = [], 0
        for start, end, kind in contacts_in(text):
            is_masked = self.note(kind, text, (start, end))
            pieces.append(self._with_aliases(text[at:start]))
            pieces.append(f"[{kind} removed]" if is_masked else text[start:end])
            at = end
        return "".join([*pieces, self._with_aliases(text[at:])])

    def _with_aliases(self, text: str) -> str:
        pieces, at, kept_until = [], 0, 0
        for found in self._names.find(text):
            # Once the user restores a whole name, its words stay too.
            if found.start < at or (found.start < kept_until and not found.name.is_given):
                continue
            masked, written = self._masks(text, found), text[found.start : found.end]
            if masked or found.name.is_whole or not self._names.is_function_word(written):
                self.note("name", text, (found.start, found.end), masked)
            if masked:
                pieces += [text[at : found.start], f"[{found.name.alias}]"]
                at = found.end
            else:
                kept_until = found.end
        return "".join([*pieces, text[at:]])

    def _masks(self, text: str, found: Found) -> bool:
        written = text[found.start : found.end]
        return self._choices.get(written, not self._names.is_ordinary(text, found))
