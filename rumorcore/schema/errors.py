"""Failures that a user can remedy. Each message names the cause and what to do."""


class RumorcoreError(Exception):
    """The base of every error that rumorcore raises on purpose."""


class InputError(RumorcoreError):
    """A file, case, recipe or option that cannot be used as given."""


class LimitError(InputError):
    """Input past one of the stated limits."""


class ColumnsError(InputError):
    """A table whose columns the user has to name. Carries its first rows, for a preview."""

    def __init__(self, message: str, header: list[str], rows: list[list[str]]) -> None:
        super().__init__(message)
        self.header = header
        self.rows = rows


class CheckpointError(RumorcoreError):
    """A checkpoint that cannot be found, read or written."""


class NetworkError(RumorcoreError):
    """A download, fetch or upload that failed."""
