"""The manual's examples run, and its figures are those of the results files."""

import json
import re
import shlex
import shutil

import pytest

from rumorcore import examples, read
from rumorcore.ingest.native import json_schema
from tests.support.cases import labelled_threads, upload, write_lines
from train.tables import ROOT, pages

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if blocks(p, "python|console")], ids=lambda p: p.name
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(examples.FOLDER, tmp_path / "rumorcore" / "examples")
    monkeypatch.chdir(tmp_path)
    cases = labelled_threads(60)
    write_lines(tmp_path / "threads.jsonl", [case.replace(label=None) for case in cases])
    rows = "".join(f"{case.id},{case.label},{case.event}\n" for case in cases)
    (tmp_path / "labels.csv").write_text(f"id,label,event\n{rows}")
    (tmp_path / "story.txt").write_text("The bridge has not collapsed. The ferry is running.")
    write_lines(tmp_path / "cases.jsonl", cases[:2])
    names = {}
    for language, code in blocks(page, "python|console|toml"):
        if language == "python":
            exec(code, names)
        elif language == "toml":
            (tmp_path / "recipe.toml").write_text(code)
        else:
            for line in code.splitlines():
                run = cli(*shlex.split(line.removeprefix("$ rumorcore ")))
                assert run.code == 0, (line, run.err)


@pytest.mark.parametrize("block", blocks(ROOT / "docs" / "formats.md", "json|csv|thread"))
def test_each_formats_example_reads(block):
    (case,) = read(upload(block[1]))
    assert case.text == "The harbour bridge has collapsed"


def test_the_figures_and_the_schema_are_current():
    assert [path.name for path, text in pages().items() if text != path.read_text("utf-8")] == []
    assert json.loads((ROOT / "docs" / "schema.json").read_bytes()) == json_schema()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert heading in [title.lower().replace("'", "").replace(" ", "-") for title in titles]
