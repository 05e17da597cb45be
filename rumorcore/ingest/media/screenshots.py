"""Separates a post's words from the clock, buttons and counts around it in a screenshot."""

from dataclasses import replace

import regex

from rumorcore.ingest.articles.article import SENTENCE_END
from rumorcore.ingest.articles.ocr import Row, continues, text_of

_BUTTONS = (
    r"likes?|repl(?:y|ies)|(?:re)?posts?|(?:re)?tweets?|quotes?|shares?|comments?|views?|"
    r"bookmarks?|reactions?|follow(?:ing|ers)?|subscribe(?:rs)?|send|save|forwarded|edited|"
    r"sponsored|online|translat(?:e|ion)|thread|message|me gusta|comenta(?:r|rios?|ários?)|"
    r"compart(?:ir|idos?|ilhar|ilhamentos)|responder|respuestas|curti(?:r|das)|seguir|"
    r"reenviado|encaminhada|visualiza(?:ciones|ções)|j['’]aime|commenter|commentaires|"
    r"partage[rs]|répondre|suivre|transféré|vues|gefällt mir|kommentare?|kommentieren|teilen|"
    r"antworten|folgen|weitergeleitet|suka|komentar|bagikan|diteruskan|转发|评论|点赞|赞|关注"
)
_BESIDE_BUTTONS = (
    r"many times|muchas veces|com frequência|(?:see|show|read) (?:more|all)|(?:post|write|add|type)"
    r" (?:your|a)|see|most relevant|and \S+ others|(?:twitter )?for (?:iphone|android)|twitter web "
    r"app|today|yesterday|just now|at|ago|hace|há|il y a|vor|mil|lte|wi-?fi|[ap]\.?m\.?|"
    r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|"
    r"ember)?|(?:hour|hr|minute|min|day|week)s?"
)
_CLOCK = r"\b\d{1,2}:\d\d"
_COUNT = r"\d[\d.,:/]*\s?(?:[kmbhdwsg%万]|min)?"
# An icon is often read as a letter or two.
_CONTROL = regex.compile(
    rf"(?<!\p{{L}})(?:{_BESIDE_BUTTONS}|{_BUTTONS}|{_COUNT}|@[\w.]+|[\p{{Latin}}]{{1,2}}|"
    r"\p{Han})(?!\p{L})",
    regex.IGNORECASE,
)
_AGE = r"\b\d+ ?(?:[smhdw]|min|hrs?)\b"
_BYLINE = regex.compile(
    rf"(?:[^\s.!?@]+ ){{0,5}}\W?@[\w.]+\W*(?:{_AGE}|\w{{3}} \d+|Follow)?\W*|Replying to @.+"
    rf"|(?:[^\s.!?]+ ){{1,5}}[·•] ?(?:{_AGE}|Follow)\W*"
)
_SIGN = regex.compile(rf"{_CLOCK}|{_AGE}|@\w|(?<!\p{{L}})(?:{_BUTTONS})(?!\p{{L}})", regex.I)
_STAMP = regex.compile(rf"{_CLOCK}(?: ?[ap]m)?\W*[vV√]*$", regex.IGNORECASE)


def own_words(rows: list[Row]) -> list[Row]:
    """The lines of the post itself. A picture with under two signs of an app keeps all of its."""
    rows = [_without_stamp(row) for row in rows]
    controls: set[int] = set()
    for at, row in enumerate(rows):
        above = rows[at - 1] if at and at - 1 not in controls else None
        is_open = above and not SENTENCE_END.search(text_of(above))
        if above and is_open and len(text_of(above)) > 28 and continues(above, row):
            continue  # the end of a sentence, even if it is only "at 10:30"
        if _is_control(row) or (at == 0 and len(row) > 1 and regex.search(_CLOCK, text_of(row))):
            controls.add(at)
            is_name = above and is_open and len(text_of(above).split()) <= 4
            if is_name and regex.match(rf"@|{_AGE}|online|Yesterday|Sponsored", text_of(row)):
                controls.add(at - 1)
    signs = sum(len(_SIGN.findall(text_of(rows[at]))) for at in controls)
    kept = [row for at, row in enumerate(rows) if at not in controls]
    return kept if signs >= 2 else rows


def _is_control(row: Row) -> bool:
    text = text_of(row)
    is_toolbar = len(row) >= 3 and all(len(box.text.split()) <= 2 for box in row)
    rest = _CONTROL.sub("", text)
    only_controls = not any(map(str.isalpha, rest)) and not regex.search(r"\p{L}{3}[!?]", text)
    return only_controls or bool(_BYLINE.fullmatch(text)) or (is_toolbar and not text.isupper())


def _without_stamp(row: Row) -> Row:
    """A chat prints a message's time at the end of its last line."""
    *words, last = row
    if not (stamp := _STAMP.search(last.text)):
        return row
    before = last.text[: stamp.start()].strip()
    if not before and words and (len(text_of(words)) > 8 or SENTENCE_END.search(text_of(words))):
        return words
    if SENTENCE_END.search(before):
        return [*words, replace(last, text=before)]
    return row
