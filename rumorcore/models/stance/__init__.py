"""The stance reader: whether a reply supports, denies or questions the source post."""

STANCES = ("support", "deny", "query", "comment")
SUPPORT, DENY, QUERY, COMMENT = range(len(STANCES))
