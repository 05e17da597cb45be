"""Writes `stored/0.2/`: what a user of the second release could have kept, and what it predicted.

It must run with that release's code, so there is no reason to run it again:

    git worktree add ../second-release ab88548
    cd ../second-release && pip install .
    PYTHONPATH=app:. python PATH/TO/tests/release/write_second.py
"""

import json
import tempfile
from datetime import date
from pathlib import Path

from rumorcore.checkpoints.store import READER_FILES, Checkpoint, save
from rumorcore.schema import Claim, Evidence, Quote, Review
from rumorcore.schema.review import SeparateClaim
from state.open_items import OpenCase, OpenCollection
from state.triage import Load, Work

import rumorcore
from rumorcore.cli import main
from rumorcore.desk import Collection, Desk, edits
from rumorcore.desk.json_lines import export_lines
from rumorcore.stories.finder import StoryFinder
from tests.support.cases import example, labelled_threads, write_lines

STORED = Path(__file__).resolve().parent / "stored" / "0.2"
PACKAGE = Path(rumorcore.__file__).parent
SIGNED = {"author": "Demo Checker", "date": date(2026, 3, 2)}

# Both tables number their threads from 1.
TABLES = {
    "north.csv": [
        ("The Millbrook bridge has collapsed into the river", "Not true, I just drove over it"),
        ("Millbrook's bridge collapsed this morning", "Source?"),
        ("Wolves have escaped from the city zoo", "The zoo says that this is false"),
        ("All schools are closed on Monday", "Confirmed by the council"),
    ],
    "south.csv": [
        ("The tap water in Eastport is poisoned", "The utility denies it"),
        ("The night ferry has sunk off Eastport", "I am on it, we are fine"),
        ("A passenger boat went down in the storm", "When was this?"),
        ("The mayor has resigned", "Good riddance"),
    ],
}
CHECKS = """id,claim,rating,publisher,date,url,text
1,The Millbrook bridge has collapsed.,False,Demo Checks,2026-03-01,https://checks.example/1,It stands.
2,Wolves escaped from the city zoo.,False,Demo Checks,2026-02-11,https://checks.example/2,None did.
3,Schools are closed on Monday.,True,Demo Checks,2026-02-20,https://checks.example/3,They are.
"""  # noqa: E501
ARTICLE = """Ferry timetable changes for the winter

The night ferry from Eastport will leave an hour earlier from November, the port office said.
"""


def command(*arguments):
    try:
        main(list(map(str, arguments)))
    except SystemExit as ending:
        assert not ending.code


def on_desk(desk, key, item, kind=OpenCase):
    opened = kind(desk, key, item)
    opened.save()
    return opened


def write_claims(desk):
    passages = [
        "This passage is removed after the others are corrected.",
        "A viral post says that the Millbrook bridge has collapsed.",
        {
            "text": "Engineers found no damage. The Millbrook bridge is open.",
            "publisher": "Millbrook Roads",
            "url": "https://roads.example/bridge",
            "date": "2026-03-01",
        },
        {"text": "The Millbrook bridge is gone.", "enabled": False},
        {"text": "The bridge is shut.", "publisher": "Demo Herald"},
        {"text": "The bridge is shut.", "publisher": "Demo Gossip"},
    ]
    bridge = Claim(claim="The Millbrook bridge has collapsed.", evidence=passages)
    claim = on_desk(desk, "claim", bridge)
    for index, bearing in {1: "reports", 2: "refutes", 3: "neither", 5: "reports"}.items():
        claim.correct_bearing(index, bearing)
    claim.set_quoted(Quote(passage=2, text="Engineers found no damage."), True)
    claim.update(edits.without_passage(claim.case, 0))
    claim.edit(speaker="Demo Alerts", as_of="2026-03-02")
    claim.edit_review(
        rating="false", conclusion="It is open.", url="https://checks.example/bridge", **SIGNED
    )
    (STORED / "claim.json").write_text(claim.case.to_json() + "\n", "utf-8")

    wording = "The zoo has closed. Its wolves were sold. Share this!"
    post = on_desk(desk, "split", Claim(claim=wording, evidence=["The zoo is open as usual."]))
    post.correct_bearing(0, "refutes")
    parts = [SeparateClaim(text=text) for text in ("The zoo has closed.", "The zoo sold wolves.")]
    parts.append(SeparateClaim(text="Share this!", enabled=False))
    post.edit_review(claims=parts, rating="mixed", **SIGNED)
    on_desk(desk, "unworded", Claim(claim="", evidence=[ARTICLE], review=Review()))


def write_thread(desk):
    thread = on_desk(desk, "thread", example("bridge"))
    replies = thread.cascade.posts[1:]
    thread.correct_stance(replies[0].id, "deny")
    thread.correct_stance(replies[4].id, "query")
    thread.set_quoted(Quote(post=replies[4].id), True)
    thread.edit(claim="The harbour bridge fell down.")
    thread.add_evidence([Evidence(text="It rained."), Evidence(text="The bridge is standing.")])
    thread.correct_bearing(len(thread.case.evidence) - 1, "refutes")
    thread.edit_review(rating="false", conclusion="An old photo.", names={"Demo": True}, **SIGNED)
    (STORED / "thread.json").write_text(thread.case.to_json() + "\n", "utf-8")


def write_collection(desk, predictor):
    loads = []
    for name, threads in TABLES.items():
        rows = ["id,parent,user,text"]
        for number, (source, reply) in enumerate(threads, 1):
            rows.append(f'{number},,demo_{name[0]}{number},"{source}"')
            rows.append(f'{number}0,{number},demo_reader,"{reply}"')
        (STORED / name).write_text("\n".join(rows) + "\n", "utf-8")
        loads.append(Load(name, [name], rumorcore.read(STORED / name)))
    first = Collection(name="north.csv", cases=loads[0].cases)
    work = Work(on_desk(desk, "collection", first, OpenCollection))
    work.set_loads(loads)
    finder = StoryFinder(work.cases(), predictor)

    def key(words):
        return next(thread.key for thread in finder.threads if words in thread.case.text)

    def story(words):
        stories = finder.stories(work.threshold, work.story_edits)
        return next(own for own in stories if key(words) in own.threads)

    work.edit_stories(work.story_edits.merged([story("night ferry"), story("passenger boat")]))
    work.edit_stories(work.story_edits.renamed(story("night ferry"), "The ferry"))
    work.edit_stories(work.story_edits.with_moved([key("mayor")], story("schools")))
    work.add_label_file("labels.csv", {key("Wolves"): {"label": "false", "event": "zoo"}})
    work.label([key("into the river")], "false")
    work.label([key("tap water")], "unverified")
    work.label([key("schools")], "true")
    shown = {
        case.text: {"label": case.label, "event": case.event, "story": story(case.text).id}
        for case in work.labelled(finder.threads).values()
    }
    (STORED / "collection-as-shown.json").write_text(json.dumps(shown, indent=1) + "\n", "utf-8")


def write_library(scratch):
    (scratch / "checks.csv").write_text(CHECKS, "utf-8")
    (scratch / "ferry.txt").write_text(ARTICLE, "utf-8")
    files = [scratch / "checks.csv", scratch / "ferry.txt"]
    command("library", "add", *files, "--library", STORED / "library.sqlite")


def write_checkpoint(scratch):
    threads = write_lines(scratch / "threads.jsonl", labelled_threads(80))
    (scratch / "recipe.toml").write_text("[network]\nwidth = 8\ntext_width = 8\n")
    out = STORED / "checkpoint"
    recipe = ["--epochs", 3, "--recipe", scratch / "recipe.toml"]
    command("train", "ebgcn", threads, *recipe, "--out", out)
    assert all((out / name).exists() for name in READER_FILES)


def write_probabilities(predictor):
    def answers(prediction):
        models = {name: own.probabilities for name, own in prediction.models.items()}
        return {"all": prediction.probabilities, "models": models, "stances": prediction.stances}

    examples = sorted(path.stem for path in (PACKAGE / "examples").glob("*.json"))
    found = {name: answers(predictor.predict(example(name))) for name in examples}
    own = answers(predictor.using(STORED / "checkpoint").predict(example("bridge")))
    expected = json.dumps({"defaults": found, "checkpoint": own}, indent=1)
    (STORED / "probabilities.json").write_text(expected + "\n", "utf-8")
    read = predictor.predict(example("bridge")).model_dump_json(
        include={"stances", "stance_probabilities"}
    )
    (STORED / "stances.json").write_text(read + "\n", "utf-8")


def write_evidence_reader(predictor):
    """The default, cut to two hidden units so that it is small enough to keep."""
    default = predictor.member("nli").checkpoint
    network = default.network
    cut = type(network)(network.shape, network.settings.model_copy(update={"hidden": 2}))
    weights, shapes = network.state_dict(), cut.state_dict().items()
    cut.load_state_dict({name: weights[name][tuple(map(slice, w.shape))] for name, w in shapes})
    recipe = default.config.recipe | {"network": cut.settings.model_dump()}
    config = default.config.model_copy(update={"recipe": recipe, "scores": {}})
    save(Checkpoint(config, cut, default.featurizer), STORED / "nli")
    claim = Claim(claim="The zoo has closed.", evidence=["It rained. The zoo is open as usual."])
    found = predictor.using(STORED / "nli").predict(claim).probabilities
    expected = {"claim": json.loads(claim.to_json()), "probabilities": found}
    (STORED / "nli.json").write_text(json.dumps(expected) + "\n", "utf-8")


if __name__ == "__main__":
    STORED.mkdir()
    predictor, desk = rumorcore.Predictor(device="cpu"), Desk(STORED / "desk.sqlite")
    write_claims(desk)
    write_thread(desk)
    write_collection(desk, predictor)
    (STORED / "desk.jsonl").write_text("".join(export_lines(desk)), "utf-8")
    desk.close()
    with tempfile.TemporaryDirectory() as scratch:
        write_library(Path(scratch))
        write_checkpoint(Path(scratch))
    write_probabilities(predictor)
    write_evidence_reader(predictor)
