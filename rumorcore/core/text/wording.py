"""Counts and excerpts, as a reader expects them."""


def counted(count: int, noun: str) -> str:
    """Such as "1 post" or "1,200 replies"."""
    if count == 1:
        return f"1 {noun}"
    after_consonant = noun.endswith("y") and noun[-2:-1] not in "aeiou"
    return f"{count:,} {noun[:-1]}ies" if after_consonant else f"{count:,} {noun}s"


def shortened(text: str, most: int) -> str:
    """At most so many characters and an ellipsis, cut between words where that loses little."""
    if len(text) <= most:
        return text
    space = text.rfind(" ", most * 2 // 3, most + 1)
    return text[: most if space < 0 else space].rstrip() + "…"


def rating_words(rating: str) -> str:
    """Such as "Mostly true"."""
    return rating.replace("-", " ").capitalize()
