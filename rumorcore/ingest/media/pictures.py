"""A picture's words, and the copy of it that a case keeps."""

from typing import NamedTuple

from rumorcore.core.picture import Picture, decode
from rumorcore.core.text.wording import counted
from rumorcore.ingest.articles import ocr
from rumorcore.ingest.media.screenshots import own_words


class Seen(NamedTuple):
    picture: Picture
    """With all of its words."""
    post: str
    """Its words, less a screenshot's clock, buttons and counts."""
    problem: str | None
    """Why there are no words, or that some are missing."""


def read_picture(content: bytes) -> Seen:
    """Raises `InputError` for a file that cannot be decoded, but not for one with no words."""
    image = decode(content)
    try:
        rows, unread = ocr.read_rows(image)
    except ocr.ScriptError as error:
        return Seen(Picture.of(image), "", str(error))
    text, post = ("\n\n".join(ocr.paragraphs_of(own)) for own in (rows, own_words(rows)))
    problem = None if post else "No words were found in the picture. Type what it is said to show."
    if post and unread:
        problem = f"{counted(unread, 'line')} in the picture could not be read."
    return Seen(Picture.of(image, text), post, problem)
