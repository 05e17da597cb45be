"""Removes teasers for other stories from an article's lines. They are no evidence on anything."""

from collections.abc import Collection, Iterator
from itertools import groupby

import regex

from rumorcore.core.text.words import forms_of, stems_of
from rumorcore.ingest.articles.article import SENTENCE_END

# A teaser with no link looks just like "Update: …" or "Verdict: …". Only its label tells.
_LABELS = (
    r"(?:related|recommended|trending|popular|sponsored|most (?:read|popular|viewed)|more|top)"
    r" (?:stor(?:y|ies)|articles?|news|posts?|links?|content|coverage|reading|videos?|now|for you)"
    r"|related|trending|sponsored|advertisement|most (?:read|popular|viewed)|more (?:on this|from"
    r" [\w ]{1,30})|(?:also )?read(?: (?:more|next|also))|also read|see (?:also|more)|up next"
    r"|don['’]t miss|you (?:may|might) (?:also )?like|in other news|(?:next|previous) (?:story"
    r"|article|post)|(?:lee|lea|leer) (?:también|más)|(?:también )?te puede interesar|relacionad"
    r"[oa]s?|(?:leia|veja) (?:também|mais)|(?:[àa] )?(?:lire|voir) (?:aussi|également)|lesen sie"
    r" auch|mehr zum thema|auch interessant|leggi anche|lees ook|czytaj (?:też|także)|baca juga"
    r"|ilgili haber(?:ler)?|читайте также|читайте також|اقرأ أيض(?:ا|اً|ًا)|بیشتر بخوانید"
    r"|(?:यह|ये) भी पढ़ें|相关(?:阅读|新闻)|延伸閱讀|関連記事|관련 ?기사"
)
_LABELLED = regex.compile(
    rf"(?:^|(?<=\p{{Sentence_Terminal}}))[^\w\"”’]{{0,4}}(?:{_LABELS}) ?(?:[:：|»>→]|[–—-] ).+",
    regex.IGNORECASE,
)
_LABEL_ALONE = regex.compile(rf"\W{{0,4}}(?:{_LABELS})\W{{0,4}}", regex.IGNORECASE)
_LABEL = regex.compile(r"^\W*(?:[^:：|»>→.]{1,40}[:：|»>→])?\W*")
_MENU_ITEM = regex.compile(r"\p{L}[\p{L}\p{M}&' ]{1,19}")
_SEPARATOR = regex.compile(r" [|•·»›] ")
_FEWEST_ITEMS = 3
_HEADLINE_WORDS = 4
_LONGEST_TEASER = 200


def without_teasers(lines: list[str], links: Collection[str] = ()) -> list[str]:
    """The lines, less "Related: …", lines that are only a link, and headlines inside a menu.

    Args:
        lines: An article's lines or paragraphs, which may be blank.
        links: The texts of a web page's links.
    """
    kept = list(_unlabelled([line for line in lines if not _is_link(line.strip(), links)]))
    story = stems_of(" ".join(filter(_is_prose, kept)))
    if story:
        runs = (list(run) for _, run in groupby(kept, _is_prose))
        introduced, kept = False, []
        for run in runs:
            kept += run if introduced or _is_prose(run[0]) else _outside_menu(run, story)
            introduced = run[-1].rstrip().endswith((":", "："))
    return kept if any(map(str.strip, kept)) else lines


def _is_prose(line: str) -> bool:
    line = line.strip()
    return bool(SENTENCE_END.search(line)) or line.endswith((":", "：")) or len(line) > 200


def _is_link(line: str, links: Collection[str]) -> bool:
    """Whether it is a linked headline, after at most a label. A linked "False" is too short."""
    if not links or len(line) > _LONGEST_TEASER:
        return False
    readings = {line, line.lstrip("-•*>» "), _LABEL.sub("", line, 1)}
    if not SENTENCE_END.search(line):
        readings |= {line.split(" ", count)[-1] for count in (1, 2)}  # a label with no colon
    return any(text in links and len(forms_of(text)) >= _HEADLINE_WORDS for text in readings)


def _unlabelled(lines: list[str]) -> Iterator[str]:
    """Drops what follows a teaser's label: the rest of its line, or the headlines below it."""
    under_label = False
    for line in lines:
        if _LABEL_ALONE.fullmatch(line.strip()):
            under_label = True
        elif under_label and line.strip() and not _is_prose(line) and not _is_wrapped(line):
            continue
        else:
            under_label = under_label and not line.strip()
            teaser = _LABELLED.search(line)
            if not teaser or len(teaser[0]) > _LONGEST_TEASER:
                yield line
            elif before := line[: teaser.start()].strip():
                yield before


def _is_wrapped(line: str) -> bool:
    """Whether a sentence ends inside it, as in prose whose lines are broken at the margin."""
    return bool(regex.search(r"\p{Ll}{3}\. \p{Lu}", line))


def _outside_menu(run: list[str], story: set[str]) -> list[str]:
    """A run of unpunctuated lines, less its headlines if it is a menu.

    One at the menu's edge stays if it is on the story's subject, since it may be its own. The
    menu's single words stay too: they assert nothing, and "Rating", "False" look just the same.
    """
    is_table = sum(bool(_SEPARATOR.search(line)) for line in run) > 1
    parts = [[line] if is_table else _SEPARATOR.split(line) for line in run]
    flat = [part.strip() for own in parts for part in own]
    items = [
        at
        for at, part in enumerate(flat)
        if _MENU_ITEM.fullmatch(part) and len(forms_of(part)) < _HEADLINE_WORDS - 1
    ]
    if len(items) < _FEWEST_ITEMS:
        return run
    teasers = {
        part
        for at, part in enumerate(flat)
        if len(forms_of(part)) >= _HEADLINE_WORDS
        and not (_is_wrapped(part) or regex.search(r"\t|  |\||^\p{Ll}|,$", part))
        and not regex.match(r"\p{Ll}", "".join(flat[at + 1 : at + 2]))
        and (items[0] < at < items[-1] or 3 * len(stems_of(part) & story) < len(stems_of(part)))
    }
    left = [[part for part in own if part.strip() not in teasers] for own in parts]
    return [" | ".join(own) for own in left if own]
