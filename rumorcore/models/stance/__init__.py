"""The stance reader: whether a reply supports, denies or questions the source post."""
