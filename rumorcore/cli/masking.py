"""The options for pseudonyms, and the list of what they masked."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

from typer import Option

from rumorcore.cli.console import say

if TYPE_CHECKING:
    from rumorcore.exports.pseudonyms import Detail

Switch = Annotated[
    bool, Option("--pseudonyms", help="Mask accounts, phone numbers and addresses in every output.")
]
Mask = Annotated[
    list[str] | None, Option(metavar="WORDS", help="Mask these words too; repeat for several.")
]
Keep = Annotated[
    list[str] | None, Option(metavar="WORDS", help="Restore words that pseudonyms would mask.")
]

_LISTED = 30
_HEADINGS = {
    True: "Masked (--keep WORDS restores one)",
    False: "Left as written, though they may name an account (--mask WORDS masks one)",
}


def choices_of(pseudonyms: bool, mask: Mask, keep: Keep) -> dict[str, bool] | None:
    """None for real names. --mask and --keep imply --pseudonyms."""
    choices = dict.fromkeys(mask or (), True) | dict.fromkeys(keep or (), False)
    return choices if choices or pseudonyms else None


def list_details(details: Sequence["Detail"]) -> None:
    for masked, heading in _HEADINGS.items():
        if listed := [detail for detail in details if detail.masked == masked]:
            say(f"{heading}:")
            for detail in listed[:_LISTED]:
                say(f"  {detail.written}" + (f": “{detail.context}”" if detail.context else ""))
            if rest := [detail.written for detail in listed[_LISTED:]]:
                say(f"  Also: {', '.join(rest)}")
