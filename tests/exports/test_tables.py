import csv
import io
import json
import shutil
import subprocess
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import rumorcore
from rumorcore import examples
from rumorcore.core import Cascade, Claim
from rumorcore.core.errors import InputError, LimitError
from rumorcore.exports.files import as_csv, as_xlsx
from rumorcore.ingest.tables.labels import LabelTable
from tests.support.cases import example, tree, upload, write_lines

LONG_ID = "1540000000000000123"
TEXTS = ["=1+1", '=HYPERLINK("http://x.example")', " +2*3", "@SUM(1,2)", "-4", "<r><t>x</t></r>"]
TEXTS += ["الجسر مفتوح", "橋は開いています 🙂", 'a "quote", and; more']
POSTS = f"""id,parent,text,user,time,likes,stance,zip
{LONG_ID},,The harbour bridge has collapsed,demo_alerts,2026-03-01T09:00:00Z,12,,00123
007,{LONG_ID},"Not true, call 07700 900123",demo_cabbie,2026-03-01T09:01:00Z,,mine,
8,007,@demo_cabbie Are you sure?,demo_alerts,2026-03-01T09:02:00Z,3,,
"""


@pytest.fixture(scope="module")
def cases():
    return [*rumorcore.read(upload(POSTS, "posts.csv")), example("ferry-claim")]


@pytest.fixture(scope="module")
def tables(cases, predictor):
    stories = rumorcore.group_stories(cases, predictor=predictor)
    return rumorcore.tables(cases, predictor.predict(cases), stories=stories)


def test_the_tables_join_and_hold_the_models_answers(tables, cases, predictor):
    thread, claim = predictor.predict(cases)
    posts = tables.posts.merge(tables.threads[["thread", "story_title"]], on="thread")
    posts = posts.merge(tables.accounts[["account", "posts"]], on="account")
    assert list(posts.post) == [LONG_ID, "007", "8"] and list(posts.posts) == [2, 1, 2]
    assert set(posts.story_title) == {"The harbour bridge has collapsed"}
    replies = posts.iloc[1:].set_index("post")
    assert replies.stance.to_dict() == thread.stances
    assert replies.stance_probability.to_dict() == thread.stance_probabilities
    edges = tables.edges[["post", "parent", "account", "parent_account"]]
    assert edges.to_numpy().tolist() == [
        ["007", LONG_ID, "demo_cabbie", "demo_alerts"],
        ["8", "007", "demo_alerts", "demo_cabbie"],
    ]
    assert list(tables.passages.bearing) == [found.bearing for found in claim.passages]
    assert set(tables.passages.thread) == {tables.threads.thread[1]}
    for name, verdict in thread.models.items():
        assert tables.threads[f"label({name})"][0] == verdict.label


def test_the_users_columns_come_back_beside_ours(tables):
    assert tables.posts.likes.sum() == 15
    assert (tables.posts.zip[0], tables.posts["stance (yours)"][1]) == ("00123", "mine")


def test_every_column_is_explained_and_the_versions_are_given(tables, cases, predictor):
    for name, listed in tables.dictionary.groupby("table"):
        assert list(listed.column) == list(getattr(tables, name).columns)
    about = dict(tables.about.to_numpy())
    assert about["rumorcore"] == rumorcore.__version__
    assert about["model nli"] == predictor.predict(cases[1]).versions["nli"]


def test_without_predictions_the_columns_are_there_and_only_reviewed_stances_fill_them():
    made = rumorcore.tables([tree([0, 0], review={"stances": {"2": "deny"}})])
    assert made.posts.stance.dropna().to_dict() == {2: "deny"} and made.threads.label.isna().all()
    assert "bearing" in rumorcore.tables([]).passages


def test_threads_and_accounts_that_share_an_id_stay_apart():
    pair = [tree([0], [own, "ok"], id="1", platform=own) for own in ("reddit", "bluesky")]
    made = rumorcore.tables(pair)
    assert made.threads.thread.is_unique and not made.posts.duplicated(["thread", "post"]).any()
    assert list(made.accounts.account[::2]) == ["reddit:demo_0", "bluesky:demo_0"]


def test_predictions_of_other_cases_are_refused(cases, predictor):
    predictions = predictor.predict(cases)
    for wrong in (predictions[::-1], predictions[:1]):
        with pytest.raises(InputError, match="one prediction for each case"):
            rumorcore.tables(cases, wrong)


def test_no_table_gives_a_verdict_that_the_screen_withholds(cli, predictor, tmp_path):
    sides = ["The bridge has collapsed, police confirmed.", "The bridge has not collapsed."]
    review = {"bearings": {0: "supports", 1: "refutes"}}
    claim = Claim(claim="The bridge has collapsed.", evidence=sides, review=review)
    thread = tree([], [claim.claim], evidence=sides, review=review)
    shown = predictor.predict([claim, thread])
    assert shown[0].abstains and shown[1].abstains and shown[1].claim.abstains
    file = write_lines(tmp_path / "cases.jsonl", [claim, thread])
    rows = list(csv.DictReader(io.StringIO(cli("predict", file, "--format", "csv").out)))
    for table in (pd.DataFrame(rows), rumorcore.tables([claim, thread], shown).threads):
        assert [*table.label, table.claim_label[1]] == ["cannot tell"] * 3
        assert list(table.most_probable) == [own.label for own in shown]
        assert list(table.headline) == [own.headline for own in shown]


def test_the_command_writes_the_same_tables_in_each_format(cli, tables, cases, tmp_path):
    file = write_lines(tmp_path / "cases.jsonl", cases)
    for options in (["t.parquet"], ["t.xlsx"], ["t.csv", "--tables"]):
        assert cli("predict", file, "--out", tmp_path / options[0], *options[1:]).code == 0
    for name in ("posts", "accounts", "edges", "passages", "dictionary"):
        written = pd.read_parquet(tmp_path / f"t.{name}.parquet")
        pd.testing.assert_frame_equal(written, getattr(tables, name), atol=1e-3)
    for posts in (
        pd.read_csv(tmp_path / "t.posts.csv", dtype=str),
        pd.read_excel(tmp_path / "t.xlsx", "posts", dtype=str),
    ):
        assert list(posts.columns) == list(tables.posts.columns)
        assert list(posts.post) == list(tables.posts.post)
    assert list(pd.read_parquet(tmp_path / "t.parquet").label) == list(tables.threads.label)
    assert "stance reader" in (tmp_path / "t.about.csv").read_text("utf-8")

    (tmp_path / "t.csv").unlink()
    run = cli("predict", file, "--out", tmp_path / "t.csv", "--tables")
    assert run.code == 2 and "already exists" in run.err and not (tmp_path / "t.csv").exists()


@pytest.mark.parametrize(
    "command",
    [
        ["predict", "--out", "out/t.csv", "--tables"],
        ["predict", "--out", "out/t.jsonl"],
        ["stories", "--out", "out/s.jsonl", "--graphml", "out/s.graphml"],
    ],
)
def test_pseudonyms_cover_every_file_of_a_collection(cli, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("posts.csv").write_text(POSTS)
    run = cli(*command, "posts.csv", "--keep", "column:likes")
    assert run.code == 0 and "07700 900123" in run.err and "column:zip" in run.err
    written = "".join(path.read_text("utf-8") for path in Path("out").iterdir())
    assert "thread-1" in written and ("likes" in written) == ("--tables" in command)
    assert [own for own in ("demo_", LONG_ID, "900123", "00123") if own in written] == []


def test_labels_filled_in_under_pseudonyms_find_their_threads(cases, predictor):
    made = rumorcore.tables(cases, predictor.predict(cases), pseudonyms=True)
    book = openpyxl.load_workbook(io.BytesIO(made.xlsx()))
    book["threads"].cell(2, made.threads.columns.get_loc("given_label") + 1, "false")
    book.save(file := io.BytesIO())
    table = LabelTable.read(upload(file.getvalue(), "tables.xlsx"))
    assert table.apply(cases[0]).label == "false"


def test_a_workbook_cuts_no_text_and_drops_no_row():
    text = "🙂long " * 7_000
    sheet = openpyxl.load_workbook(
        io.BytesIO(as_xlsx({"T": pd.DataFrame({"text": [text]})}))
    ).active
    assert "".join(list(sheet.values)[1]) == text
    with pytest.raises(LimitError, match="Parquet"):
        as_xlsx({"posts": pd.DataFrame(index=range(2**20))})


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_runs_no_formula_rounds_no_id_and_garbles_no_script(tmp_path):
    posts = [{"id": LONG_ID, "text": "Hello", "columns": {"=2+2": "=3+3"}}]
    posts += [{"id": f"00{at}", "parent": LONG_ID, "text": own} for at, own in enumerate(TEXTS)]
    made = rumorcore.tables([Cascade(posts=posts)])
    (tmp_path / "book.xlsx").write_bytes(made.xlsx())
    (tmp_path / "plain.csv").write_bytes(as_csv(made.posts))
    (tmp_path / "quoted.csv").write_bytes(as_csv(made.posts))
    (tmp_path / "control.csv").write_text("text\n=1+1\n")

    def open_and_save(*arguments):
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "opened"]
        subprocess.run([*command, *arguments], cwd=tmp_path, check=True, timeout=300)

    def cells(name):
        book = openpyxl.load_workbook(tmp_path / "opened" / f"{name}.xlsx")
        sheet = book["posts"] if name == "book" else book.active
        formulas = [cell.value for row in sheet for cell in row if cell.data_type == "f"]
        formulas = [own for own in formulas if own != "=FALSE()"]  # its way to save a flag
        return {column[0]: list(column[1:]) for column in zip(*sheet.values, strict=True)}, formulas

    open_and_save("book.xlsx", "plain.csv", "control.csv")
    open_and_save("--infilter=CSV:44,34,76,1,,0,true", "quoted.csv")  # UTF-8, quoted as text
    assert cells("control")[1] == ["=1+1"]
    book, plain, quoted = map(cells, ("book", "plain", "quoted"))
    assert book[1] == plain[1] == quoted[1] == []
    assert book[0]["post"] == quoted[0]["post"] == [post["id"] for post in posts]
    assert book[0]["text"][1:] == TEXTS and book[0]["=2+2"][0] == "=3+3"
    assert [own.removeprefix("'") for own in quoted[0]["text"][1:]] == [*map(str.strip, TEXTS)]


def test_the_notebook_goes_from_a_csv_to_a_figure(monkeypatch, predictor):
    docs = examples.FOLDER.parents[1] / "docs"
    monkeypatch.chdir(docs)
    monkeypatch.setattr(rumorcore, "Predictor", lambda: predictor, raising=False)
    names = {}
    for cell in json.loads((docs / "dataset.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    (drawn,) = names["figure"].to_dict()["datasets"].values()
    assert sum(row["count"] for row in drawn) == names["frame"].parent.notna().sum()
    assert "deny" in {row["stance"] for row in drawn}
