"""Converts what earlier releases stored. The rest of the code knows only today's shape.

Each function takes the fields of version 1, and returns today's.
"""

from typing import Any

Fields = dict[str, Any]


def case(fields: Fields) -> Fields:
    """A claim or a thread.

    Its review did not record what it judged. It needs no step here: a review with no such record
    is taken as made on the case as it stands, as a hand-written one is.
    """
    if fields.get("as_of") == "1970-01-01":  # a bare year, which was taken for seconds
        fields = fields | {"as_of": None}
    return fields


def collection(fields: Fields) -> Fields:
    """A Triage collection, whose `cases` have already been converted and built."""
    return fields
