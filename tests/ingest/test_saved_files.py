"""Files as people save and type them."""

import bz2
import gzip
import io
import lzma
import unicodedata
import zipfile
from pathlib import Path

import openpyxl
import pytest

from rumorcore import read
from rumorcore.core.errors import ColumnsError, InputError, LimitError
from rumorcore.ingest import Failure, Import, Options, Upload
from tests.support.cases import START, imported, shape, tree, upload

FOLDER = Path(__file__).parent / "files" / "saved"
BRIDGE = [("id", "parent", "text"), (1, None, "The bridge fell"), (2, 1, "Not true")]
FERRY = [("id", "parent", "text"), (1, None, "The ferry sank"), (2, 1, "Source?"), (3, 2, "Me")]
TABLE = "id,parent,text\n1,,Le pont a cédé\n2,1,Not true\n"


def saved(name, **options):
    return imported(upload((FOLDER / name).read_bytes(), name), **options)


def workbook(sheets, hidden=()):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.active = len(sheets) - 1
    book.save(content)
    return content.getvalue()


def with_rows(xml):
    """The bridge's workbook, with more rows written into its sheet."""
    content = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook({"Posts": BRIDGE}))) as plain,
        zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as changed,
    ):
        for name in plain.namelist():
            changed.writestr(name, plain.read(name).replace(b"</sheetData>", xml + b"</sheetData>"))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("ids-per-thread.csv", ["1(2)", "1(2)"]),
        ("nested-comments.json", ["1(2 3)"]),
        ("stray-quote.tsv", ["1(2 3 4 5)"]),
    ],
)
def test_every_post_is_read(name, shapes):
    assert [shape(cascade) for cascade in saved(name)[0]] == shapes


def test_labels_stay_with_their_threads_and_a_blank_is_no_label():
    labelled = [(case.id, case.label) for case in saved("ids-per-thread.csv")[0]]
    assert labelled == [("bridge", "false"), ("ferry", "true")]
    posts, _ = saved("na-labels.csv", columns={"rows": "posts"})
    assert [case.label for case in posts] == ["true", None, None]


@pytest.mark.parametrize(
    ("name", "cause", "setting"),
    [
        ("dupid.csv", "Rows 3 and 4 are different posts with the same id", "column"),
        ("half.csv", "'Answers' seems to hold each post's parent", "column"),
        ("blankhead.csv", "The columns are: Column 1, Answers, What they wrote", "column"),
        ("date-order.json", "could be day first or month first", "date_order"),
    ],
)
def test_a_question_carries_its_remedy_as_data(name, cause, setting):
    (failure,), _ = saved(name)
    assert cause in failure.error.cause and "--" not in failure.error.cause
    assert failure.error.remedy.setting == setting
    assert f"(--{setting.replace('_', '-')} " in str(failure)


def test_an_answer_settles_its_question():
    (cascade,), _ = saved("half.csv", columns={"id": "Ref", "parent": "Answers"})
    assert shape(cascade) == "A1(A2(A7) A3(A4(A5)) A6)"
    (flat,), _ = saved("half.csv", columns={"parent": "", "time": "", "rows": "thread"})
    assert max(flat.depths()) == 1
    (dated,), _ = saved("date-order.json", date_order="dmy")
    assert (dated.source.time.day, dated.source.time.month) == (2, 1)


def test_each_file_can_have_its_own_columns():
    texts = {"blankhead.csv": "What they wrote", "second.csv": "Beitrag"}
    uploads = [
        Upload(
            name,
            (FOLDER / name).read_bytes(),
            Options({"text": text, "parent": "", "time": "", "rows": "thread"}),
        )
        for name, text in texts.items()
    ]
    assert [case.text[:7] for case in Import(uploads)] == ["The dam", "2nd The"]


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("one-bad-count.csv", "Row 3: '#VALUE!' is not a number"),
        ("nan-count.json", "User a: 'nan' is not a number"),
        ("zones.csv", "Row 2: The time zone CST is ambiguous"),
    ],
)
def test_a_bad_cell_costs_that_value_only(name, note):
    _, report = saved(name)
    assert report.posts == report.records > 0 and note in report.notes[0]


def test_offsets_and_a_date_in_its_own_column_give_the_right_moment():
    times = {post.id: post.time for post in saved("zones.csv")[0][0].posts}
    assert [times[name] and f"{times[name]:%H:%M}" for name in "1234"] == [
        *(None, None, "07:05", "14:05")
    ]
    assert saved("date-time.csv")[0][0].source.time == START


def test_a_bad_item_is_named():
    assert "a header but no rows" in str(saved("hdr-claims.csv")[0][0])
    before, failure, after = saved("surrogate-label.jsonl")[0]
    assert (before.id, failure.place, after.id) == ("a", "surrogate-label.jsonl, line 2", "c")


@pytest.mark.parametrize("text", ["Too Many Requests", "429 Too Many Requests\nTry again later"])
def test_a_servers_refusal_is_no_thread(text):
    with pytest.raises(InputError, match="does not look like a thread"):
        read(upload(text))


@pytest.mark.parametrize("pack", [gzip.compress, lzma.compress, bz2.compress])
@pytest.mark.parametrize("text", [TABLE, f"{tree([0]).to_json()}\n" * 2])
def test_a_compressed_file_equals_the_plain_one_and_a_cut_one_is_named(pack, text):
    assert read(upload(pack(text.encode()))) == read(upload(text))
    with pytest.raises(InputError, match="damaged or cut off"):
        read(upload(pack(text.encode())[:30]))


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-8"])
def test_a_byte_order_mark_settles_the_encoding(encoding):
    content = f"\ufeff{TABLE}".encode(encoding)
    assert read(upload(content)) == read(upload(content), encoding="cp1252") == read(upload(TABLE))


def test_without_a_mark_nothing_is_guessed():
    with pytest.raises(InputError, match="--encoding"):
        read(upload(TABLE.encode("utf-16-le")))


def test_every_visible_sheet_is_read_and_the_others_are_named():
    sheets = {"Draft": BRIDGE, "Bridge": BRIDGE, "Costs": [("a", "b"), (1, 2)], "Ferry": FERRY}
    cascades, report = imported(workbook(sheets, hidden=["Draft"]))
    assert [shape(cascade) for cascade in cascades] == ["1(2)", "1(2(3))"]
    assert "1 hidden sheet: Draft" in report.notes[0] and "Costs: Skipped" in report.notes[1]


@pytest.mark.parametrize(
    "cell", [b'<row r="1048576"><c r="A1048576"/></row>', b'<row r="9"><c r="XFD9"/></row>']
)
def test_a_formatted_cell_far_from_the_table_changes_nothing(cell):
    assert read(upload(with_rows(cell))) == read(upload(workbook({"Posts": BRIDGE})))


def test_a_workbook_that_is_far_larger_inside_is_refused():
    content = with_rows(b"<row/>" * 10_000_000)
    assert len(content) < 1_000_000
    with pytest.raises(LimitError, match="50 MB unpacked from a workbook"):
        read(upload(content))


def test_a_folders_files_are_read_or_named(tmp_path):
    (tmp_path / "a.json").write_text(tree([0]).to_json())
    (tmp_path / "b.xlsx").write_bytes(workbook({"Posts": FERRY}))
    (tmp_path / "c.txt").write_text("@demo: It fell\n  Source?\n")
    (tmp_path / "d.csv").symlink_to(tmp_path / "gone.csv")
    (tmp_path / "e.png").write_bytes(b"\x89PNG")
    (tmp_path / "notes.txt").write_text("Ring the council\nBuy milk\n")
    reading = Import([tmp_path])
    *cascades, failure = reading
    assert [cascade.size for cascade in cascades] == [2, 3, 2]
    assert isinstance(failure, Failure) and "d.csv: It is a broken link" in str(failure)
    assert "Skipped 2 files of another kind: e.png, notes.txt" in reading.report.notes[0]


def test_json_of_an_unknown_shape_takes_columns_as_a_table_does():
    records = [
        {"ref": "a", "under": None, "said": {"words": "It fell"}},
        {"ref": "b", "under": "a", "said": {"words": "It did not"}},
    ]
    with pytest.raises(ColumnsError, match=r"The keys are: ref, under, said\.words"):
        read(upload(records))
    columns = {"id": "ref", "parent": "under", "text": "said.words"}
    assert shape(read(upload(records), columns=columns)[0]) == "a(b)"


@pytest.mark.parametrize(
    "text", [tree([0]).to_json(), f"{tree([0]).to_json()}\n" * 2, TABLE, "A\n  B"]
)
def test_a_code_fence_copied_with_the_text_changes_nothing(text):
    assert read(upload(f"```json\n{text}\n```\n")) == read(upload(text))


def test_accents_as_macos_stores_them_change_nothing():
    assert read(upload(unicodedata.normalize("NFD", TABLE))) == read(upload(TABLE))


def test_a_count_with_an_exponent_is_read():
    assert (
        read(upload("text,user,followers\nIt fell,demo,1.25E+04\n"))[0].users[0].followers == 12_500
    )


@pytest.mark.parametrize(
    ("written", "kept"),
    [
        *(
            (day, "2026-03-14")
            for day in ("14/03/2026", "14 Mar 2026", "46095", "2026-03-14 00:00:00")
        ),
        *((vague, vague) for vague in ("2019", "May 2019", "last spring")),
    ],
)
def test_the_date_of_evidence_has_one_spelling_unless_it_is_in_doubt(written, kept):
    (claim,) = read(upload(f"claim,evidence,date\nIt fell,It stands,{written}\n"))
    assert claim.evidence[0].date == kept


def test_a_date_of_evidence_that_could_be_either_way_round_is_asked_about():
    content = upload("claim,evidence,date\nIt fell,It stands,02/03/2026\n")
    with pytest.raises(InputError, match="--date-order"):
        read(content)
    assert read(content, date_order="dmy")[0].evidence[0].date == "2026-03-02"
