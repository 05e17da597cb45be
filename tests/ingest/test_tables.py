import io
from pathlib import Path

import openpyxl
import pytest

from rumorcore import read
from rumorcore.core.errors import ColumnsError, InputError
from rumorcore.ingest.tables.labels import LabelTable
from tests.support import exports
from tests.support.cases import START, imported, tree, upload
from tests.support.exports import TWEET_IDS, table

CLEAN = table()


def read_table(content, **options):
    return read(upload(content, "posts.csv"), **options)


def workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


AS_SAVED = {
    "byte-order mark": "\ufeff" + CLEAN,
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "semicolons": table(separator=";"),
    "tabs": table(separator="\t"),
    "title": "Replies, saved on Sunday\n\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,,,\n\n"),
    "a total": CLEAN + "Total,,,,\n",
    "padded cells": table(separator=" , "),
    "other names": table("Post ID,Reply To,COMMENT,Author,Date"),
    "dates": CLEAN.replace("2026-03-01T", "1 March 2026 ").replace(".000Z", ""),
    "xlsx": workbook(line.split(",") for line in CLEAN.splitlines()),
}


@pytest.mark.parametrize("how", AS_SAVED)
def test_a_table_as_people_save_it_equals_the_clean_one(how):
    assert read_table(AS_SAVED[how]) == read_table(CLEAN)


def test_flags_and_platform_columns_read_however_they_are_spelt():
    (cascade,) = read_table("Id,To Tweetid,Text,User,Verified\n1,,Hi,a,1.0\n2,1,Oh,b,0.0\n")
    assert [user.verified for user in cascade.users] == [True, False]
    assert cascade.platform is None  # one column's name never decides it


def test_long_ids_stay_strings_and_na_is_a_text():
    (cascade,) = read_table(CLEAN.replace("Source?", "NA"))
    assert [post.id for post in cascade.posts] == TWEET_IDS
    assert cascade.posts[1].text == "NA"


@pytest.mark.parametrize(
    "content", ["id,text\n1.23E+18,words\n", workbook([["id", "text"], [1.23e18, "words"]])]
)
def test_rounded_ids_are_named_as_the_cause(content):
    with pytest.raises(InputError, match=r"Row 2: The id 1\.23E\+18 was rounded by a spreadsheet"):
        read_table(content)


def test_unknown_columns_are_asked_for():
    content = table("a,b,c,d,e")
    with pytest.raises(ColumnsError, match="--column text=NAME") as asked:
        read_table(content)
    assert "a, b, c, d, e" in asked.value.cause and "--" not in asked.value.cause
    columns = dict(zip(("id", "parent", "text", "user", "time"), "ABCDE", strict=True))
    assert read_table(content, columns=columns) == read_table(CLEAN)


def test_an_ambiguous_date_is_settled_by_the_option_or_by_another_row():
    content = "id,parent,text,time\n1,,a,01/03/2026 09:00\n"
    with pytest.raises(InputError, match="--date-order"):
        read_table(content)
    assert read_table(content, date_order="dmy")[0].source.time == START
    assert read_table(content + "2,1,b,25/03/2026 09:00\n")[0].source.time == START


def test_other_bytes_than_utf8_need_their_encoding():
    content = "id,text\n1,café\n".encode("cp1252")
    with pytest.raises(InputError, match="--encoding"):
        read_table(content)
    assert read_table(content, encoding="cp1252")[0].text == "café"


def test_a_table_of_claims_has_a_row_for_each_piece_of_evidence():
    first, second = read_table(
        "Claim,Evidence,Publisher,Label\nIt fell,It stands,a.example,FALSE\n,Cars cross it,,\n"
        "It rained,It was wet,,true\n"
    )
    assert [piece.text for piece in first.evidence] == ["It stands", "Cars cross it"]
    assert (first.label, first.evidence[0].publisher, second.claim) == (
        "false",
        "a.example",
        "It rained",
    )


def test_labels_join_by_id_or_link_and_the_unmatched_are_named():
    (linked,), _ = imported(exports.page_v2())
    labels = LabelTable.read(
        upload(
            "ID;URL;Label;Event\nt1;;Hoax;storm\n"
            f";https://twitter.com/demo0/status/{TWEET_IDS[0]}?s=20;Real;flood\nt9;;Real;\n"
        )
    )
    joined = [labels.apply(case) for case in (tree([], id="t1"), linked, tree([], id="t2"))]
    assert [(case.label, case.event) for case in joined] == [
        ("Hoax", "storm"),
        ("Real", "flood"),
        (None, None),
    ]
    assert labels.notes() == ["1 label matched no case: t9"]


def test_a_field_that_is_switched_off_matches_no_empty_cell():
    columns = {"text": "Said", "url": "", "thread": "", "label": "", "event": "", "claim": ""}
    assert read_table(table("id,parent,Said,user,time"), columns=columns) == read_table(CLEAN)


def test_our_own_verdicts_are_never_taken_for_labels():
    header = "id,label,confidence,conclusive,p(true),given_label,text\n"
    with pytest.raises(InputError, match="rumorcore's own verdicts"):
        LabelTable.read(upload(f"{header}t1,true,0.9,True,0.9,,It fell\n"))
    checked = f"{header}t1,true,0.9,True,0.9,false,It fell\nt2,true,0.9,True,0.9,,It rose\n"
    labels = LabelTable.read(upload(checked))
    assert [labels.apply(tree([], id=name)).label for name in ("t1", "t2")] == ["false", None]
    assert [case.label for case in read_table(checked)] == ["false", None]


def test_the_lines_that_predict_writes_are_neither_cases_nor_labels():
    verdicts = Path(__file__).parents[1] / "release" / "stored" / "predictions.jsonl"
    with pytest.raises(InputError, match="rumorcore's verdicts"):
        read(verdicts)
    with pytest.raises(InputError):
        LabelTable.read(verdicts)
