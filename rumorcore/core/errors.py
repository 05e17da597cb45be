"""Failures that a user can remedy. Each message names the cause and what to do."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Remedy:
    """A setting that would mend an error. A command names its flag, and a page shows a control."""

    setting: str
    """As the Python argument is called, such as `date_order`."""
    advice: str
    """What to do, with no full stop and no flag, such as "Give the order of day and month"."""
    example: str = ""
    """What follows the flag, such as "dmy or mdy"."""

    def __str__(self) -> str:
        flag = f"--{self.setting.replace('_', '-')} {self.example}".strip()
        return f"{self.advice} ({flag})."


class RumorcoreError(Exception):
    """The base of every error that rumorcore raises on purpose.

    Its text is `cause` and then the remedy, as the command line words it.
    """

    def __init__(self, cause: str = "", remedy: Remedy | None = None) -> None:
        super().__init__(f"{cause} {remedy}" if remedy else cause)
        self.cause = cause
        self.remedy = remedy


class InputError(RumorcoreError):
    """A file, case, recipe or option that cannot be used as given."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class ColumnsError(InputError):
    """A table whose columns the user has to name."""


class OutputError(RumorcoreError):
    """A file or folder that cannot, or must not, be written."""


class CheckpointError(RumorcoreError):
    """A checkpoint that cannot be found, read or written."""


class NetworkError(RumorcoreError):
    """A download, fetch or upload that failed."""
