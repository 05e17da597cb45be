"""Ids made from content, which depend on neither order nor other files."""

import hashlib
import json


def digest(*parts: object) -> str:
    """Sixteen hex digits for these values. White space does not count, and None is empty."""
    words = [" ".join(str(part).split()) if part is not None else "" for part in parts]
    return hashlib.blake2b(json.dumps(words).encode(), digest_size=8).hexdigest()
