import pytest

from rumorcore.core import Claim, Review
from rumorcore.core.picture import Picture, decode
from rumorcore.core.settings import load_settings
from rumorcore.desk import Desk
from rumorcore.evidence.files import read_items
from rumorcore.evidence.library import Library
from rumorcore.ingest import Upload
from rumorcore.service.arrivals import holds_cases, seen_before, take
from rumorcore.service.cases import claims_to_check
from rumorcore.service.files import Intake
from tests.support.media import photo, saved

RUMOR = "The harbour bridge has collapsed."
FIGURES = "Town,Cases,Deaths\nMillbrook,12,0\nEastport,7,1\n"
POSTS = f"id,parent,text\n1,,{RUMOR}\n2,1,No it has not\n"


def taken(text="", **files):
    contents = (own.encode() if isinstance(own, str) else own for own in files.values())
    names = (name.replace("_", ".") for name in files)
    return take(text, list(map(Upload, names, contents)), load_settings())


def test_a_caption_a_photo_and_figures_make_one_case_whatever_else_is_damaged():
    found = taken(RUMOR, a_png=saved(photo(1)), b_png=b"\x89PNG", c_csv=FIGURES)
    assert (found.case.claim, len(found.case.pictures)) == (RUMOR, 1)
    assert [own.text[:26] for own in found.case.evidence] == ["Town: Millbrook; Cases: 12"]
    assert [str(error)[:6] for error in found.errors] == ["b.png:"]


def test_a_photo_or_figures_alone_wait_for_their_claim_and_a_damaged_file_opens_nothing():
    assert taken(a_png=saved(photo(1))).case.claim == ""
    assert taken(a_csv=FIGURES).case.evidence[0].in_use
    assert taken(a_png=b"\x89PNG").case is None


def test_a_text_file_is_the_claim_unless_one_was_typed():
    assert taken(a_txt=f"{RUMOR}\nTell everyone.").case.claim == f"{RUMOR}\nTell everyone."
    assert taken(RUMOR, a_txt="It stands.").case.evidence[0].text == "It stands."


@pytest.mark.parametrize("text", ["", RUMOR])
def test_threads_and_saved_cases_are_opened_as_they_are(text):
    case = Claim(claim=RUMOR, evidence=["It stands."]).to_json()
    for files in ({"a_csv": POSTS}, {"a_txt": f"{RUMOR}\n  No"}, {"a_txt": case}, {"a_json": case}):
        assert isinstance(found := taken(text, **files), Intake) and len(found.cases) == 1
    assert holds_cases(Upload("a.csv", POSTS.encode()))
    assert not holds_cases(Upload("a.csv", FIGURES.encode()))


def test_a_claim_at_the_end_of_a_long_message_is_ticked():
    case = taken("Please share this with everyone that you know. " * 50 + RUMOR).case
    assert [own.claim for own in claims_to_check(case)] == [RUMOR]


def test_a_smaller_copy_of_a_picture_finds_its_case_and_its_check(tmp_path, predictor):
    def case_of(image, claim, **fields):
        return Claim(claim=claim, evidence=[], pictures=[Picture.of(image)], **fields)

    desk, library = (
        Desk(tmp_path / "desk.sqlite"),
        Library(tmp_path / "lib.sqlite", predictor.bases),
    )
    earlier = desk.add(case_of(photo(1), RUMOR, review=Review(rating="false")))
    desk.add(case_of(photo(2), RUMOR))
    (tmp_path / "flood.png").write_bytes(saved(photo(1)))
    (tmp_path / "checks.csv").write_text("claim,rating,picture\nA flood,Miscaptioned,flood.png\n")
    _, check = read_items(tmp_path / "checks.csv")
    library.add([check], "checks.csv")

    copy = decode(saved(photo(1).resize((200, 150)), "JPEG", quality=40))
    fresh = desk.add(case_of(copy, "Eastport is under water."))
    assert [
        (own.claim, own.rating, own.case_key)
        for own in seen_before(fresh.item, fresh.key, desk, library)
    ] == [(RUMOR, "false", earlier.key), ("A flood", "Miscaptioned", None)]
