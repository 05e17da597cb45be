"""A table's mapping is shown, tested against the data, and never changes the threads in silence."""

import csv
import io
import json
import random
from pathlib import Path

import pandas as pd
import pytest

from rumorcore import read
from rumorcore.core.errors import ColumnsError
from rumorcore.ingest import Failure, Options
from rumorcore.ingest.actions import Actions, actions_of
from rumorcore.ingest.tables.files import read_sheets
from rumorcore.service.files import Intake
from tests.support.cases import START, imported, shape, upload

FILES = Path(__file__).parent / "files"
TABLES = [
    path
    for path in sorted(FILES.glob("*/*.csv"))
    if not any(isinstance(item, Failure) for item in imported(path.read_bytes())[0])
]
ADDED = {
    "author_display_name": lambda at: "Demo",
    "Notes": lambda at: "ring the council about this one" * (at % 2),
    "row": lambda at: at + 1,
    "likes": lambda at: at % 3,
    "id": lambda at: 900 + at,
    "Link": lambda at: "https://news.example/a",
}


def changes(columns, chance):
    """Each change's name, whether it loses a column, and the columns that it leaves."""
    for name in columns:
        yield f"drop {name}", True, {own: columns[own] for own in columns if own != name}
        yield (
            f"rename {name}",
            False,
            {"Z" if own == name else own: columns[own] for own in columns},
        )
    rows = range(len(next(iter(columns.values()))))
    for name, cell in ADDED.items():
        if name.lower() not in map(str.lower, columns):
            yield f"add {name}", False, columns | {name: list(map(cell, rows))}
    for _ in range(3):
        yield "shuffle", False, dict(chance.sample(list(columns.items()), len(columns)))


def threads_of(columns):
    """Each post's text with its parent's, by thread. None where the import asks."""
    text = io.StringIO()
    csv.writer(text).writerows([list(columns), *zip(*columns.values(), strict=True)])
    items, _ = imported(upload(text.getvalue(), "table.csv"))
    if failures := [item for item in items if isinstance(item, Failure)]:
        assert all(failure.error.remedy for failure in failures), (list(columns), failures)
        return None
    texts = [{post.id: post.text for post in case.posts if not post.missing} for case in items]
    return {
        frozenset((own[p.id], own.get(p.parent)) for p in case.posts if not p.missing)
        for case, own in zip(items, texts, strict=True)
    }


def without_parents(threads):
    return {frozenset(text for text, _ in thread) for thread in threads}


@pytest.mark.parametrize("path", TABLES, ids=lambda path: path.name)
def test_changed_columns_give_the_same_threads_or_a_question(path):
    (sheet,) = read_sheets(path, Options())
    columns = {name: sheet.column(at) for at, name in enumerate(sheet.header)}
    expected = threads_of(columns)
    assert expected
    wrong = []
    for change, loses, changed in changes(columns, random.Random(0)):
        # A table that has lost its parents can still say which thread each row is in.
        kept = without_parents if loses else set
        if (found := threads_of(changed)) is not None and kept(found) != kept(expected):
            wrong.append(change)
    assert wrong == []


@pytest.mark.parametrize(
    ("content", "column", "answer", "shapes"),
    [
        (
            "id,Nr,parent,user,text\n7,1,,a,It fell\n8,2,1,b,No\n7,3,1,a,Yes\n",
            "id",
            {"id": "Nr"},
            ["1(2 3)"],
        ),
        (
            "thread_id,id,user,text\n70,1,a,It fell\n80,2,b,No\n70,3,a,Yes\n",
            "thread_id",
            {"thread": "", "rows": "posts"},
            ["1", "2", "3"],
        ),
        (
            "id,reply_to,user,text\n1,,a,It fell\n2,a,b,No\n3,b,a,Yes\n",
            "reply_to",
            {"parent": "", "rows": "thread"},
            ["1(2 3)"],
        ),
        (
            "id,parent,text,Said\n1,,,It fell\n2,1,,No\n3,1,Yes,Yes\n",
            "text",
            {"text": "Said"},
            ["1(2 3)"],
        ),
        ("id,parent,title,text\n1,,It fell,It fell\n2,1,No,No\n", "title", {"title": ""}, ["1(2)"]),
        ("id,Under,text\na,,It fell\nb,a,No\n", "Under", {"parent": "Under"}, ["a(b)"]),
        (
            "id,Story,Headline,text\n1,a,The harbour bridge fell today,No\n"
            "2,a,The harbour bridge fell today,Yes\n",
            "Headline",
            {"source_text": "Headline", "text": "text"},
            ["*(1 2)"],
        ),
        (
            "id,thread,When,text\n1,a,2026-03-01 09:05,No\n2,a,2026-03-01 09:00,It fell\n",
            "When",
            {"time": "When"},
            ["2(1)"],
        ),
    ],
)
def test_a_mapping_that_the_data_contradicts_is_a_question(content, column, answer, shapes):
    with pytest.raises(ColumnsError, match=rf"'{column}'.*\(--column "):
        read(upload(content, "a.csv"))
    assert [shape(case) for case in read(upload(content, "a.csv"), columns=answer)] == shapes


@pytest.mark.parametrize("link", ["https://social.example/p/{}", "https://x.com/demo/status/{}"])
def test_rows_with_links_of_their_own_are_separate_posts_though_one_link_is_blank(link):
    rows = "".join(f"Post {at},{link.format(at) if at else ''}\n" for at in range(38))
    cases = read(upload(f"text,url\n{rows}"))
    assert sorted(case.text for case in cases) == sorted(f"Post {at}" for at in range(38))


def test_a_collectors_table_that_has_lost_its_texts_is_a_question():
    with pytest.raises(ColumnsError, match="'Hit Sentence', which is empty in every row"):
        read(
            upload(
                "Date,URL,Hit Sentence,Opening Text,Source\n,https://a.example/1,,,Demo\n", "a.csv"
            )
        )


def test_a_column_of_html_is_read_as_it_was_shown_and_typed_text_stays():
    rows = "id,parent,text\n1,,It&#x27;s down<p>Look\n2,1,No<br>way\n"
    assert [post.text for post in read(upload(rows))[0].posts] == ["It's down\n\nLook", "No\nway"]
    assert read(upload(f"{rows}3,1,Q&A\n"))[0].posts[1].text == "No<br>way"


def test_a_mapping_is_shown_saved_and_used_again(cli, tmp_path):
    table, saved = tmp_path / "a.csv", tmp_path / "mapping.json"
    table.write_text("id,parent,Said,Mood\n1,,It fell,sad\n2,1,No,calm\n")
    first = cli("convert", table, "--column", "text=Said", "--save-mapping", saved)
    assert "text from 'Said'" in first.err and "Left out: Mood." in first.err
    assert json.loads(saved.read_text()) == {"id": "id", "parent": "parent", "text": "Said"}
    assert cli("convert", table, "--column", f"@{saved}").out == first.out


def test_a_data_frame_reads_as_its_table_and_keeps_its_other_columns():
    table = "id,parent,text,user,time\n1,,It fell,a,2026-03-01 09:00\n2,1,NA?,b,\n3,2,Yes,a,\n"
    frame = pd.read_csv(io.StringIO(table), parse_dates=["time"])
    assert frame.parent.dtype == float
    assert read(frame) == read(frame.set_index("id")) == read(upload(table))
    frame = frame.assign(coder=["a", None, "b"], followers=["3", "many", "5"])
    with pytest.warns(UserWarning, match="'many' is not a number"):
        (cascade,) = cases = read(frame)
    assert [post.columns for post in cascade.posts] == [{"coder": "a"}, {}, {"coder": "b"}]
    assert cases.notes[0] == "Read 3 posts in 1 thread." and "Left out: coder" in cases.notes[-1]


def test_a_streamed_table_gives_the_actions_of_its_threads(tmp_path):
    rows = "".join(f'm{at},u{at % 7},"Words\n{at}",{1772355600 + at},\n' for at in range(1_200))
    path = tmp_path / "a.csv"
    path.write_text(f"id,user,text,time,repost_id\n{rows}r1,u9,,1772355600,m0\n")
    streamed = list(Actions([path]))
    whole = list(actions_of(read(path, columns={"rows": "posts"})))
    assert len(streamed) == 1_201 and streamed[0].time == START.timestamp()
    assert {own._replace(id="") for own in streamed} == {own._replace(id="") for own in whole}


def test_files_join_only_where_one_completes_a_thread_of_the_other():
    def intake(text):
        return Intake.of([upload(text, text)])

    comments = intake("post_id,comment\naa,No\naa,Yes\n")
    assert comments.joins(intake("post_id,title\naa,It fell\n"))
    assert not comments.joins(intake("post_id,title\nbb,It rose\n"))
    assert not comments.joins(intake("Too Many Requests"))


def test_a_column_turned_down_as_the_author_is_not_the_name_shown():
    rows = "id,parent,user,nickname,text\n1,,demo_a,Ana,The dam broke\n2,1,demo_b,Bo,Oh dear\n"
    (thread,) = read(upload(rows, "dam.csv"), columns={"user": "nickname"})
    assert thread.account_names() == {"Ana": "Ana", "Bo": "Bo"}
