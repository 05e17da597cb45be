"""Field types that accept a value in the ways people write it."""

import re
from datetime import UTC, date, datetime
from email.utils import parsedate_to_datetime
from typing import Annotated, Any, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)
from pydantic_core import PydanticUseDefault

from rumorcore.core.errors import InputError, Remedy

FORMAT_VERSION = 2
NON_RUMOR = "non-rumor"
CLAIM_LABELS = ("true", "false", "unverified")
CASCADE_LABELS = (NON_RUMOR, *CLAIM_LABELS)

DateOrder = Literal["dmy", "mdy"]

_LABEL_SPELLINGS = {label: label for label in CLAIM_LABELS} | dict.fromkeys(
    ("nonrumor", "nonrumour", "nonrumors", "nonrumours", "notarumor", "notarumour"), NON_RUMOR
)
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d{2,3}", re.IGNORECASE)
_FEWEST_SECONDS = 1e8  # since 1970. No post is older than 1973
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_TWITTER_TIME = re.compile(r"\w{3} \w{3} \d\d \d\d:\d\d:\d\d \+0000 \d{4}")
_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d{1,2})[/.-](\d{1,2})[/.-](?:\d{4}|\d{2})(?!\d)")
_GROUPED_THOUSANDS = re.compile(r"\d{1,3}(?:[,.'’\s]\d{3})+|\d{1,2}(?:,\d\d)+,\d{3}")
_ABBREVIATED = re.compile(r"(\d+(?:[.,]\d+)?)\s?([km]?)", re.IGNORECASE)
_SURROGATE = re.compile("[\ud800-\udfff]")
_BLANKS = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none"})
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "BST": 1, "JST": 9}
_ZONE_HOURS |= {"UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "MSK": 3, "WAT": 1, "SAST": 2, "EAT": 3}
_ZONE_HOURS |= {"BRT": -3, "HKT": 8, "SGT": 8, "KST": 9, "AEST": 10, "AEDT": 11, "NZST": 12}
# dateutil reads "GMT+2" as POSIX does, two hours west. A browser adds the zone's name in brackets.
_NAMED_OFFSET = re.compile(r"(?:GMT|UTC) ?([+-]\d[\d:]*)(?: \(.*\))?")


def is_blank(value: Any) -> bool:
    """Whether a value is one of the ways in which tools write "nothing"."""
    return value is None or (isinstance(value, str) and value.strip().casefold() in _BLANKS)


def to_text(value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    # A text cut in the middle of an emoji leaves half of it, which no encoding can write.
    return _SURROGATE.sub("\ufffd", value) if isinstance(value, str) else value


def rounded_id(value: Any) -> InputError:
    return InputError(
        f"The id {value} was rounded by a spreadsheet, which keeps only 15 digits of a number. "
        "Export the file again, and import its id columns as text."
    )


def to_id(value: Any) -> Any:
    if isinstance(value, str) and value.isascii() and "+" not in value:
        return value.strip()  # nearly every id, and several for each post
    rounded = isinstance(value, float) and abs(value) >= 1e15
    if rounded or (isinstance(value, str) and _ROUNDED.fullmatch(value.strip())):
        raise rounded_id(value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    value = to_text(value)
    return value.strip() if isinstance(value, str) else value


def to_label(value: Any) -> str | None:
    """Our own labels in any spelling; other class names as they are."""
    label = "" if value is None else " ".join(str(value).split())
    if _SURROGATE.search(label):
        raise InputError(f"The label {label[:60]!a} is cut in the middle of a character. Mend it.")
    return _LABEL_SPELLINGS.get(re.sub(r"[\s_-]", "", label).casefold(), label) or None


def to_count(value: Any) -> Any:
    if is_blank(value):
        return None
    if isinstance(value, str):
        written = value.strip()
        if _GROUPED_THOUSANDS.fullmatch(written):
            return int(re.sub(r"\D", "", written))
        if match := _ABBREVIATED.fullmatch(written):
            scale = {"": 1, "k": 1e3, "m": 1e6}[match[2].lower()]
            return round(float(match[1].replace(",", ".")) * scale)
    # Mastodon writes -1 for a hidden count.
    return None if isinstance(value, int | float) and value < 0 else value


def to_flag(value: Any) -> Any:
    if is_blank(value):
        return None
    # pandas writes 1.0 and 0.0 in a column that has blanks.
    return value.removesuffix(".0") if isinstance(value, str) else value


def date_order_of(value: str) -> DateOrder | None:
    """The order of day and month, where this value alone settles it."""
    match = _DAY_AND_MONTH.search(value)
    if not match or max(int(match[1]), int(match[2])) <= 12:
        return None
    return "dmy" if int(match[1]) > 12 else "mdy"


def to_time(value: Any, order: DateOrder | None = None) -> datetime | None:
    """A moment in UTC. A time with no zone is taken as UTC."""
    if is_blank(value):
        return None
    try:
        moment = value if isinstance(value, datetime) else _parse_time(str(value).strip(), order)
        if moment.year < 1900:  # Bluesky writes the year 1 for "unknown"
            return None
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError, OSError) as error:
        raise InputError(
            f"'{str(value)[:60]}' is not a date. Write it like 2026-03-01T09:00:00Z."
        ) from error


def _parse_time(written: str, order: DateOrder | None) -> datetime:
    if _NUMBER.fullmatch(written) and len(written) not in (8, 14):
        number = float(written)
        if 20_000 < number < 80_000:  # a spreadsheet's days since 1899
            return datetime.fromtimestamp(round((number - 25_569) * 86_400), UTC)
        if number <= 0:
            return datetime.min
        if number < _FEWEST_SECONDS:
            raise ValueError("a year, a month or a count")
        return datetime.fromtimestamp(number / 1000 if number > 1e11 else number, UTC)
    if _TWITTER_TIME.fullmatch(written):  # ten times quicker than the general parser
        return parsedate_to_datetime(written)
    try:
        return datetime.fromisoformat(written)
    except ValueError:
        from dateutil import parser

    match = _DAY_AND_MONTH.search(written)
    settled = date_order_of(written) or order
    if match and not settled and int(match[1]) != int(match[2]):
        raise InputError(
            f"The date '{written}' could be day first or month first.",
            Remedy("date_order", "Give the order of day and month", "dmy or mdy"),
        )
    moment = parser.parse(
        _NAMED_OFFSET.sub(r"\1", written),
        dayfirst=bool(match) and settled == "dmy",
        default=datetime(1, 1, 1),
        tzinfos=_zone_offset,
    )
    if moment.year == 1:
        raise ValueError("no year")
    return moment


def _zone_offset(name: str | None, offset: int | None) -> int | None:
    if offset is not None or name is None:
        return offset
    if name not in _ZONE_HOURS:
        raise InputError(
            f"The time zone {name} is ambiguous or unknown. Write its offset, such as +05:30."
        )
    return _ZONE_HOURS[name] * 3600


def _known_version(version: int) -> int:
    if version > FORMAT_VERSION:
        raise InputError(
            f"This is format version {version}, and this rumorcore reads up to {FORMAT_VERSION}. "
            "Upgrade rumorcore."
        )
    return FORMAT_VERSION


def _optional_id(value: Any) -> Any:
    return None if (written := to_id(value)) == "" else written


def _optional_text(value: Any) -> Any:
    text = to_text(value)
    return text.strip() or None if isinstance(text, str) else text


def to_day(value: Any) -> date | None:
    """The day that a value names, or None where it names none beyond doubt."""
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    try:
        moment = to_time(value) if isinstance(value, str) else None
    except InputError:
        return None
    return moment.date() if moment else None


def _default_if_unfit(value: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(value)
    except (ValidationError, InputError):
        raise PydanticUseDefault from None


IGNORED_IF_UNFIT = WrapValidator(_default_if_unfit)
"""For an optional key that other tools also use, with another meaning."""

Text = Annotated[str, BeforeValidator(to_text)]
OptionalText = Annotated[str | None, BeforeValidator(_optional_text)]
Id = Annotated[str, BeforeValidator(_optional_id)]
OptionalId = Annotated[str | None, BeforeValidator(_optional_id)]
Label = Annotated[str | None, BeforeValidator(to_label)]
Count = Annotated[int | None, BeforeValidator(to_count)]
Flag = Annotated[bool | None, BeforeValidator(to_flag)]
Time = Annotated[datetime | None, BeforeValidator(lambda value: to_time(value))]
Day = Annotated[date | None, BeforeValidator(to_day)]
AddedText = Annotated[OptionalText, IGNORED_IF_UNFIT]
Version = Annotated[int, AfterValidator(_known_version)]


class Record(BaseModel):
    """Immutable. Unknown keys are ignored, and a null list or flag counts as absent."""

    model_config = ConfigDict(frozen=True, extra="ignore", defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key == "text"}
