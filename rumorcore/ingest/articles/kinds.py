"""Tells a file's kind from its first bytes, whatever its name."""

import re
from typing import Literal

Kind = Literal["picture", "recording", "email", "pdf", "zip", "office", "page"]

START_BYTES = 16_384
"""How much of a file `kind_of` needs. An email's routing headers alone can fill kilobytes."""

# Formats that share a container differ in its second field. A signature that is also the start
# of a word ("BM", "ID3") is matched with the binary field after it.
_SIGNATURES: dict[Kind, bytes] = {
    "picture": (
        rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|BM.{4}\0{4}|RIFF.{4}WEBP"
        rb"|\0.{3}ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])"
    ),
    "recording": (
        rb"R(?:IFF|F64).{4}(?:WAVE|AVI )|OggS\0|fLaC[\0\x80]|ID3[\2-\4]|FORM.{4}AIF[FC]|caff\0"
        rb"|#!AMR|\0.{3}(?:ftyp|moov|mdat|wide)|\x1a\x45\xdf\xa3|\x30\x26\xb2\x75"
        rb"|\xff[\xe2\xe3\xf0-\xf3\xf8-\xfb]"
    ),
    "pdf": rb"\s*%PDF-",
    "zip": rb"PK\x03\x04",
    "office": rb"\xd0\xcf\x11\xe0|\{\\rtf",
    "page": (
        rb"(?i)(?:\xef\xbb\xbf)?\s*"
        rb"<(?:!doctype|!--|\?xml|(?:html|head|body|meta|title|article|div|h1|p|table)\b)"
    ),
}
_ENDINGS: dict[str, Kind] = {
    "pdf": "pdf",
    "docx": "zip",
    "html": "page",
    "htm": "page",
    "xhtml": "page",
}
_HEADER = re.compile(rb"([A-Za-z][\w-]*):.*\n(?:[ \t].*\n)*")
# Only a mail program writes these. "From:" and "Subject:" also head memos and pasted messages.
_MAIL_HEADERS = {b"mime-version", b"message-id", b"received", b"return-path", b"content-type"}
_SAVED_PAGE = re.compile(rb"(?im)^(?:snapshot-content-location:|from: .{0,2}saved by)")


def kind_of(start: bytes, name: str = "") -> Kind | None:
    """None is plain text, or a format that is not known. A name only decides what bytes do not."""
    start = start[:START_BYTES]
    for kind, signature in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return kind
    ending = name.lower().rpartition(".")[2]
    headers, end = set(), 0
    while header := _HEADER.match(start, end):
        headers.add(header[1].lower())
        end = header.end()
    if headers & _MAIL_HEADERS or (headers and ending == "eml"):
        is_related = b"multipart/related" in start[:end].lower()
        is_page = _SAVED_PAGE.search(start, 0, end) or (is_related and b"to" not in headers)
        return "page" if is_page and ending != "eml" else "email"
    return _ENDINGS.get(ending)
