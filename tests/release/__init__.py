"""Two promises to users of the first release (commit 10aca15).

What they stored opens whole, and a program written against its manual keeps working. These tests
use only the public names and the command line. When one fails, mend the code and not the test.
"""

from pathlib import Path

STORED = Path(__file__).parent / "stored"
