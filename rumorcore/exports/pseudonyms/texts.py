"""Replaces accounts in text, and keeps count of the names that it replaced or left."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import regex

from rumorcore.exports.pseudonyms.names import Found, Name, Names, key_of
from rumorcore.exports.pseudonyms.patterns import (
    ADDRESS,
    TIME_OR_PRICE,
    UNSPACED,
    leads_to_an_account,
)

_CONTEXT_CHARACTERS = 40
_IS_UNSPACED = regex.compile(UNSPACED)


@dataclass(frozen=True)
class NameInText:
    """Words in running text that match an account's name."""

    written: str
    replaced: bool
    """False for a possible leftover: it stays somewhere as it was written."""
    count: int
    context: str
    """One place where it stands."""


def _handle_key(handle: str) -> str:
    return unicodedata.normalize("NFKC", handle).casefold().lstrip("@")


class TextMask:
    """Mentions become `@alias`. Every other change is in square brackets.

    Args:
        accounts: Each id, handle and display name, with its account's alias.
        subject: The source post or the claim.
        texts: All that the case says, in the order in which strangers are numbered.
        choices: The user's word on names in running text: replace it, or leave it.
    """

    def __init__(
        self,
        accounts: Iterable[tuple[str, str]],
        subject: str,
        texts: Sequence[str],
        choices: Mapping[str, bool],
    ) -> None:
        self._names = Names(subject, texts)
        self._choices = choices
        self._handles: dict[str, str] = {}
        self._strangers = 0
        self._seen: dict[str, list[tuple[bool, str]]] = defaultdict(list)
        for written, alias in accounts:
            # "@ann" is how others on her server write ann@example.social.
            for form in dict.fromkeys([written, written.lstrip("@").partition("@")[0]]):
                self._handles.setdefault(_handle_key(form), alias)
                self._names.add_account(form, alias)
        # A stranger's name can stand in a post before the one that mentions them.
        for text in texts:
            for address in ADDRESS.finditer(text):
                if address["handle"]:
                    self._mention(address)
        added = [
            words for words, chosen in choices.items() if chosen and not self._names.get(words)
        ]
        self._added = {key_of(words) for words in added}
        for number, words in enumerate(added, 1):
            self._names.add(words, Name(f"name-{number}", is_given=True))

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
        # A link has no capitals to tell by, so a name of several words is enough.
        names_an_account = any(
            self._replaces(spelled, found) or regex.search(r"\W", spelled[found.start : found.end])
            for found in self._names.find(spelled)
            if found.name.is_whole
        )
        return None if names_an_account or leads_to_an_account(address) else address

    def names_in_text(self) -> list[NameInText]:
        """Of the texts masked so far, in order of appearance."""
        return [
            NameInText(written, min(places)[0], len(places), min(places)[1])
            for written, places in self._seen.items()
        ]

    def _address(self, address: regex.Match[str]) -> tuple[str, int]:
        """What takes its place, and where it ends."""
        if address["link"]:
            return self.link(address[0]) or "[link removed]", address.end()
        if address["email"]:
            return "[address removed]", address.end()
        alias, end = self._mention(address)
        return f"@{alias}" if alias else address[0], end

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
        self._strangers += 1
        alias = self._handles[_handle_key(handle)] = f"mentioned-{self._strangers}"
        self._names.add(handle, Name(alias))
        return alias, mention.end()

    def _ends_the_mention(self, rest: str, found: Found, handle: str) -> bool:
        if found.end > len(handle):
            return rest[: found.end].istitle() or self._replaces(rest, found)
        if self.alias_of(handle):
            return False
        tail = handle[found.end :]
        is_next_sentence = tail.startswith(".") and self._names.is_common(tail[1:])
        return is_next_sentence or bool(_IS_UNSPACED.match(tail))

    def _prose(self, text: str) -> str:
        pieces, at, asked_until = [], 0, 0
        for found in self._names.find(text):
            if found.start < at:
                continue
            replaced = self._replaces(text, found)
            is_new = found.start >= asked_until
            # Once the user keeps a whole name, its words stay too.
            if not is_new and not found.name.is_whole:
                continue
            if replaced or (is_new and self._names.is_worth_asking(text, found)):
                around = text[max(0, found.start - _CONTEXT_CHARACTERS) :]
                context = around[: found.end - found.start + 2 * _CONTEXT_CHARACTERS]
                written = text[found.start : found.end]
                self._seen[written].append((replaced, " ".join(context.split())))
                asked_until = found.end
            if replaced:
                pieces += [text[at : found.start], f"[{found.name.alias}]"]
                at = found.end
        return "".join([*pieces, text[at:]])

    def _replaces(self, text: str, found: Found) -> bool:
        written = text[found.start : found.end]
        if written in self._choices:
            return self._choices[written]
        return key_of(written) in self._added or self._names.is_surely_a_name(text, found)
