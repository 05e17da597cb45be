import io
import quopri

import docx
import pytest

from rumorcore.core import Claim
from rumorcore.core.errors import InputError, LimitError
from rumorcore.ingest import Upload
from rumorcore.ingest.articles import read_article, web_link
from rumorcore.ingest.articles.article import dateline
from tests.support.pdfs import column, line, pdf

FINDING = (
    "Laboratory tests carried out this week found no arsenic in the Millbrook reservoir, the "
    "regional water authority said on Tuesday. Samples were taken at twelve points."
)
BACKGROUND = "The reservoir supplies about 90,000 homes. It was last drained for repairs in 2011."
RUMOR = "The Millbrook reservoir is contaminated with arsenic"
STORY = f"<h1>Water is safe</h1><p>{FINDING}</p><p>{BACKGROUND}</p>"


def read(content, name="article", **options):
    content = content.encode() if isinstance(content, str) else content
    return read_article(Upload(name, content), **options)


def page(body=f"<article>{STORY}</article>", head=""):
    return f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"


def word_file(write):
    document, file = docx.Document(), io.BytesIO()
    write(document)
    document.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "body",
    [
        f'<main><div class="story">{STORY}</div><section class="related"><h2>More stories</h2>'
        f'<article class="card"><a href="/a">{RUMOR}</a></article></section></main>',
        f'<main><article class="post">{STORY}</article><div id="comments"><ol><li><article>'
        f"<p>{f'{RUMOR}, wake up. ' * 9}</p></article></li></ol></div></main>",
        f'<header><div class="menu" role="navigation"><ul><li><a href="/t">{RUMOR}</a></li></ul>'
        f'</div></header><div id="content">{STORY}</div><div class="footer">Copyright</div>',
    ],
    ids=["teasers", "comments", "menu"],
)
def test_a_page_gives_its_own_article_alone(body):
    piece = read(page(body))
    assert piece.text == f"Water is safe\n\n{FINDING}\n\n{BACKGROUND}"
    assert (piece.title, piece.date) == ("Water is safe", None)


@pytest.mark.parametrize(
    "content",
    [
        page(f'<article>{STORY}<p>Related: <a href="/a">{RUMOR}</a></p></article>'),
        page(f'<article>{STORY}<p>Elsewhere <a href="/a">{RUMOR}</a></p></article>'),
        f"Water is safe\n{FINDING}\nRead more: {RUMOR}.\n{BACKGROUND}",
        f"Home\nNews\n{RUMOR}\nSport\nWeather\n\nWater is safe\n\n{FINDING}\n{BACKGROUND}",
    ],
    ids=["labelled link", "link", "label", "menu"],
)
def test_a_teaser_for_another_story_is_no_evidence(content):
    text = read(content).text
    assert FINDING in text and BACKGROUND in text and RUMOR not in text


def test_a_page_is_read_to_its_end_however_deep():
    assert FINDING in read(page(f"{'<div>' * 300}{STORY}{'</div>' * 300}")).text
    lines = [f"Pump {at} was tested this week, and its water is safe." for at in range(300)]
    text = read(page("".join(f"<div><font>{line}" for line in lines))).text
    assert [line for line in lines if line not in text] == []


def test_a_pages_table_gives_each_row_with_its_headers():
    table = "<table><tr><th>Pump<th>Arsenic<tr><td>North<td>none</table>"
    assert "Pump: North; Arsenic: none." in read(page(f"<article>{STORY}{table}</article>")).text


def test_a_page_gives_the_date_and_publisher_that_it_states():
    head = (
        '<meta property="og:site_name" content="The Courier">'
        '<meta property="article:modified_time" content="2024-01-05T10:00:00Z">'
        '<meta property="article:published_time" content="2019-04-11T10:00:00Z">'
    )
    piece = read(page(head=head))
    assert (piece.publisher, piece.date) == ("The Courier", "2019-04-11")


@pytest.mark.parametrize(
    ("canonical", "more", "origin", "link"),
    [
        ("https://www.news.example/a", "", None, "https://www.news.example/a"),
        ("/a", "", "https://news.example/amp/a?x=1", "https://news.example/a"),
        ("a", '<base href="https://news.example/b/">', None, "https://news.example/b/a"),
        (
            "/a",
            "<!-- saved from url=(0022)http://news.example/x -->",
            None,
            "http://news.example/a",
        ),
        ("/a", "", None, None),
        ("javascript:alert(1)", "", None, None),
        ("https://trusted.example/a", "", "https://news.example/z", "https://news.example/z"),
    ],
)
def test_a_link_is_whole_or_absent(canonical, more, origin, link):
    piece = read(page(head=f'{more}<link rel="canonical" href="{canonical}">'), url=origin)
    assert (piece.url, piece.publisher) == (link, "news.example" if link else None)


def test_a_link_typed_without_its_scheme_gets_one():
    assert web_link(" www.news.example/a ") == "https://www.news.example/a"


def test_a_page_reads_in_its_own_encoding_and_as_a_single_file():
    russian = page("<p>Мост открыт, сообщила полиция.</p>", '<meta charset="windows-1251">')
    assert read(russian.encode("cp1251")).text == "Мост открыт, сообщила полиция."
    single = (
        b'From: <Saved by Blink>\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
        b"Content-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n"
        b"Content-Location: https://news.example/a\n\n%s\n--b--\n"
    ) % quopri.encodestring(page().encode())
    piece = read(single)
    assert (piece.text, piece.url) == (read(page()).text, "https://news.example/a")


def test_a_pdf_keeps_sentences_whole_and_loses_menus_and_running_lines():
    def furniture(number):
        return line("The Gazette | Home News Sport", 770, 9) + line(f"Page {number} of 2", 20, 9)

    first = line(f"Trending: {RUMOR}", 745) + line("Water is safe, tests find", 715, 22)
    first += column(
        "Published 11 April 2019",
        "",
        "Three rounds of laboratory tests found no trace of arsenic in the",
        "Millbrook reservoir, the regional water authority said. The labora-",
        "tory took its samples at twelve points along the shore, close to",
        top=690,
    )
    second = column("Harbour Road and the lodge.", "", "It was built in 1962.")
    second += line(f"{RUMOR}, some fear.", 110)
    piece = read(pdf(furniture(1) + first, furniture(2) + second, link_box="30 100 500 125"))
    assert piece.text.split("\n\n") == [
        "Water is safe, tests find",
        "Published 11 April 2019",
        "Three rounds of laboratory tests found no trace of arsenic in the Millbrook reservoir, "
        "the regional water authority said. The laboratory took its samples at twelve points along "
        "the shore, close to Harbour Road and the lodge.",
        "It was built in 1962.",
    ]
    assert (piece.title, piece.date) == ("Water is safe, tests find", "2019-04-11")


def test_a_word_document_gives_its_title_paragraphs_and_tables():
    def write(document):
        document.sections[0].header.paragraphs[0].text = "Internal"
        document.add_heading("Water is safe", 0)
        document.add_paragraph("27. November 2020")
        cells = document.add_table(1, 2).rows[0].cells
        cells[0].text, cells[1].text = "Arsenic", "none"
        document.add_paragraph(FINDING)

    piece = read(word_file(write))
    assert piece.text == f"Water is safe\n\n27. November 2020\n\nArsenic: none.\n\n{FINDING}"
    assert (piece.title, piece.date) == ("Water is safe", "2020-11-27")


@pytest.mark.parametrize("text", ["The bridge stands.", "[1] It stands.", "Use <html> tags."])
def test_a_text_file_gives_its_words(text):
    assert read(f"\ufeff{text}\r\n").text == text


@pytest.mark.parametrize(
    ("written", "date"),
    [
        ("By A. Writer | March 3rd, 2021", "2021-03-03"),
        ("Updated on 2020-02-01", "2020-02-01"),
        ("The bridge fell on 3 March 2021.", None),
        ("Why the bridge fell on 3 March 2021", None),
        ("03/04/2021", None),
    ],
)
def test_only_a_dateline_dates_an_article(written, date):
    assert dateline(["A title", written]) == date


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (lambda: b" \n", InputError, "empty"),
        (lambda: pdf(b"0 0 99 99 re f"), InputError, "no text"),
        (lambda: b"\x89PNG\r\n", InputError, "picture"),
        (lambda: b"RIFF\0\0\0\0WAVEfmt ", InputError, "sound"),
        (lambda: page("<script>draw()</script>"), InputError, "no text"),
        (lambda: b"%PDF-1.7 x", InputError, "damaged"),
        (lambda: word_file(lambda document: None)[:900], InputError, "damaged"),
        (lambda: Claim(claim="A", evidence=["B"]).to_json(), InputError, "saved case"),
        (lambda: '{"data": []}', InputError, "JSON data"),
        (lambda: "word " * 30_000, LimitError, "100,000 characters"),
        (lambda: page("<p>a</p>" * 60_000), LimitError, "50,000 tags"),
        (lambda: pdf(*[column(*[FINDING[:80]] * 45)] * 60), LimitError, "100,000 characters"),
        (lambda: pdf(line("a", 700) * 2_000_000), LimitError, "PDF"),
        (lambda: word_file(lambda d: d.add_paragraph("a" * 200_000)), LimitError, "100,000"),
    ],
)
def test_an_unreadable_article_gets_one_message_with_its_name(content, error, cause):
    with pytest.raises(error, match=f"^article: .*{cause}"):
        read(content())
