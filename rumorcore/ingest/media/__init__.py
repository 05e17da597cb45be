"""Pictures, recordings, emails and tables, as a claim or as evidence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from rumorcore.core import Claim, Evidence, Review, limits
from rumorcore.core.errors import InputError, RumorcoreError
from rumorcore.core.picture import Picture
from rumorcore.core.text.wording import shortened
from rumorcore.ingest.articles import read_article
from rumorcore.ingest.articles.article import Progress
from rumorcore.ingest.articles.kinds import kind_of
from rumorcore.ingest.articles.rows import row_lines
from rumorcore.ingest.media.mail import read_mail
from rumorcore.ingest.media.pictures import read_picture
from rumorcore.ingest.sources import Options, Upload, open_source
from rumorcore.ingest.tables.files import read_grids

_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\b)[-$£€]?\d[\d,. ]*%?")
_TABLE_ENDINGS = {".csv", ".tsv", ".tab", ".xlsx", ".xlsm"}


def is_message(start: bytes, name: str) -> bool:
    """Whether a file that starts with these bytes is a picture, a recording or an email."""
    return kind_of(start, name) in ("picture", "recording", "email")


def is_table(upload: Upload) -> bool:
    kind = kind_of(upload.content)
    if kind == "zip":
        return b"xl/workbook." in upload.content
    return kind is None and not _TABLE_ENDINGS.isdisjoint(Path(upload.name.lower()).suffixes)


@dataclass
class Message:
    """The words and pictures of one rumor, gathered from the files that it arrived in."""

    texts: list[str] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n\n".join(dict.fromkeys(filter(None, self.texts)))

    def add(self, upload: Upload, progress: Progress | None = None) -> None:
        """Take a picture, a recording or an email. One that raises an error adds nothing."""
        limits.DOCUMENT_BYTES.check(len(upload.content))
        match kind_of(upload.content, upload.name):
            case "picture":
                seen = read_picture(upload.content)
                self.texts.append(seen.post)
                self.pictures.append(seen.picture)
                self.notes += filter(None, [seen.problem])
            case "recording":
                text, language = _heard(upload.content, progress)
                self.texts.append(text)
                self.notes.append(
                    f"The recording was heard as {language}. Check names and numbers by ear."
                )
            case _:
                self._add_mail(upload.content, progress)

    def _add_mail(self, content: bytes, progress: Progress | None) -> None:
        mail = read_mail(content)
        self.texts += [mail.subject * (mail.subject not in mail.text), mail.text]
        for file in mail.attachments:
            try:
                if is_message(file.content, file.name) and kind_of(file.content) != "email":
                    self.add(file, progress)
                    continue
                # It may be the rumor's own forged memo, which would confirm the rumor.
                for piece in _pieces(file, "utf-8", progress):
                    title = piece.title or file.name
                    self.evidence.append(
                        piece.model_copy(update={"enabled": False, "title": title})
                    )
                self.notes.append(
                    f"The attachment {file.name} came with the claim, so it is switched off. "
                    "Switch it on if it is independent evidence."
                )
            except RumorcoreError as error:
                self.notes.append(f"The attachment {named(file, error)}")

    def claim(self) -> Claim:
        """With no words, a claim that is still to be worded. Long ones are kept in a passage."""
        text, evidence, notes = self.text, self.evidence, self.notes
        if len(text) > limits.CLAIM_CHARACTERS.most:
            evidence = [Evidence(text=text, title="The whole message", enabled=False), *evidence]
            text = shortened(text, limits.CLAIM_CHARACTERS.most - 1)
            notes = [
                *notes,
                f"The message is past the limit of {limits.CLAIM_CHARACTERS.wording}, so the claim "
                "is its beginning. All of it is in passage 1, which is switched off.",
            ]
        review = None if text else Review()
        claim = Claim(claim=text, evidence=evidence, pictures=self.pictures, review=review)
        claim.notes.extend(notes)
        return claim


def read_claim(upload: Upload, progress: Progress | None = None) -> Claim:
    """The claim that a picture, recording or email makes: the words read or heard in it."""
    message = Message()
    message.add(upload, progress)
    if not message.text:
        raise InputError(" ".join(message.notes) or "The email holds no text.")
    return message.claim()


def read_evidence(
    source: Path | Upload, encoding: str = "utf-8", progress: Progress | None = None
) -> list[Evidence | RumorcoreError]:
    """The passages in a file of any kind. Each error names its file, and costs nothing else.

    An email gives its text and each attachment, and a workbook gives each sheet.
    """
    attachments: Sequence[Upload] = ()
    found: list[Evidence | RumorcoreError] = []
    try:
        with open_source(source) as stream:
            upload = Upload(source.name, stream.read(limits.ARTICLE_BYTES.most + 1))
        limits.ARTICLE_BYTES.check(len(upload.content))
        found += _pieces(upload, encoding, progress)
        if kind_of(upload.content, upload.name) == "email":
            attachments = read_mail(upload.content).attachments
        if not (found or attachments):
            raise InputError("It holds no text. Paste its words.")
    except RumorcoreError as error:
        return [named(source, error)]
    for file in attachments:
        try:
            found += _pieces(file, encoding, progress)
        except RumorcoreError as error:
            found.append(named(source, named(file, error)))
    return found


def named(file: Path | Upload, error: RumorcoreError) -> RumorcoreError:
    cause = error.cause.removeprefix(f"{file.name}: ")
    return type(error)(f"{file.name}: {cause}", error.remedy)


def _pieces(upload: Upload, encoding: str, progress: Progress | None) -> list[Evidence]:
    match kind_of(upload.content, upload.name):
        case "picture":
            picture, post, problem = read_picture(upload.content)
            if not post:
                raise InputError(problem or "")
            return [Evidence(text=picture.text, picture=picture)]
        case "recording":
            return [Evidence(text=_heard(upload.content, progress)[0])]
        case "email":
            mail = read_mail(upload.content)
            piece = Evidence(text=mail.text, title=mail.subject, date=mail.date)
            return [piece] if mail.text else []
    if is_table(upload):
        return list(_sheets(upload, encoding))
    return [read_article(upload, encoding, progress=progress)]


def _heard(content: bytes, progress: Progress | None) -> tuple[str, str]:
    from rumorcore.ingest.media import sound, speech

    text, language = speech.transcribe(sound.samples_of(content), progress)
    if not language:
        raise InputError("No speech was heard in the recording.")
    return text, language


def _sheets(upload: Upload, encoding: str) -> Iterator[Evidence]:
    for name, rows in read_grids(upload, Options(encoding=encoding)).items():
        width = max(map(len, rows))
        limits.PASSAGE_CHARACTERS.check(width * len(rows))
        rows = [row + [""] * (width - len(row)) for row in rows]
        # Two columns that begin with an amount are names and their values, with no header.
        is_pairs = width == 2 and _AMOUNT.fullmatch(rows[0][1])
        lines, characters = [], 0
        for line in row_lines(rows, header_rows=0 if is_pairs else 1):
            limits.PASSAGE_CHARACTERS.check(characters := characters + len(line))
            lines.append(line)
        yield Evidence(text="\n".join(lines), title=name or upload.name)
