import io

import pytest
from pypdf import PdfWriter
from pypdf.generic import ContentStream, DictionaryObject, NameObject

from rumorcore.readers.article import read_article
from rumorcore.schema.errors import InputError
from tests.support.cases import upload


def pdf(text):
    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    writer, file = PdfWriter(), io.BytesIO()
    page = writer.add_blank_page(300, 300)
    font = named(Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica"))
    page[NameObject("/Resources")] = named(Font=named(F=font))
    stream = ContentStream(None, writer)
    stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
    page.replace_contents(stream)
    writer.write(file)
    return file.getvalue()


def test_a_saved_page_gives_its_article_and_its_link():
    page = (
        '<html><head><link rel="canonical" href="https://www.news.example/a"></head><body>'
        "<nav>Menu</nav><article><h1>Bridge</h1><p>It <b>stands</b>.</p><script>x()</script>"
    )
    piece = read_article(upload(page))
    assert (piece.text, piece.publisher) == ("Bridge\n\nIt stands.", "news.example")
    assert piece.url == "https://www.news.example/a"


@pytest.mark.parametrize("content", [pdf("The bridge stands."), "\ufeffThe bridge stands.\r\n"])
def test_a_pdf_and_a_text_file_give_their_words(content):
    assert read_article(upload(content)).text == "The bridge stands."


@pytest.mark.parametrize(("content", "cause"), [(pdf(""), "no text"), (b"%PDF-1.7 x", "damaged")])
def test_an_unreadable_article_is_refused_by_its_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read_article(upload(content))
