"""Two promises to users of the first release (commit 10aca15) and the second (ab88548).

What they stored opens whole, and a program written against their manuals keeps working. When one
of these tests fails, mend the code and not the test.
"""

from pathlib import Path

STORED = Path(__file__).parent / "stored"
SECOND = STORED / "0.2"


def assert_kept(old, new):
    """Every old value but the format's version is still there. New keys may stand beside them."""
    if isinstance(old, dict):
        for key in old.keys() - {"version"}:
            assert_kept(old[key], new[key])
    elif isinstance(old, list):
        for before, after in zip(old, new, strict=True):
            assert_kept(before, after)
    else:
        assert new == old
