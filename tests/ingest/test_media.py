import base64
import io
import json
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pytest
import soundfile
from PIL import Image
from scipy.signal import resample_poly

from rumorcore.core import Claim
from rumorcore.core.errors import InputError, LimitError, NetworkError
from rumorcore.core.loading import LOADING
from rumorcore.core.picture import decode, hash_of, same_picture
from rumorcore.ingest import Upload
from rumorcore.ingest.media import read_claim, read_evidence, sound, speech
from tests.support.media import drawn, mail, photo, recorded, saved

RUMOR = "The harbour bridge has collapsed."


def claim_in(content):
    return read_claim(Upload("file", content))


def texts_in(content, name="file"):
    found = read_evidence(Upload(name, content))
    return [str(own) if isinstance(own, Exception) else own.text for own in found]


def test_a_screenshot_offers_the_post_without_its_clock_buttons_and_counts():
    shot = drawn(
        ("9:41", 20, 8),
        ("5G 87%", 520, 8),
        ("Harbour Gossip", 20, 60),
        ("@harbour_gossip", 20, 90),
        ("The harbour bridge has collapsed, and the", 20, 150),
        ("ferry will not run until 10:30.", 20, 180),
        ("312 Reposts  1.2K Likes", 20, 260),
        ("Post your reply", 20, 320),
        dark=True,
    )
    claim = claim_in(saved(shot, "WEBP"))
    assert (
        claim.claim == "The harbour bridge has collapsed, and the ferry will not run until 10:30."
    )
    assert "312 Reposts" in claim.pictures[0].text


def test_a_photo_is_read_upright_by_columns_and_kept_without_its_location(cli, tmp_path):
    page = drawn(
        ("The bridge is shut for", 20, 20),
        ("three more weeks.", 20, 50),
        ("The ferry is running", 360, 20),
        ("as it always does.", 360, 50),
        size=(640, 120),
    )
    exif = Image.Exif()
    exif[0x0112], exif[0x8825] = 6, {1: "N", 2: (51.0, 30.0, 0.0)}  # orientation and GPS
    path = tmp_path / "photo.jpg"
    path.write_bytes(saved(page.rotate(90, expand=True), "JPEG", exif=exif))
    claim = Claim(**json.loads(cli("convert", path).out))
    assert claim.claim.split("\n\n") == [
        "The bridge is shut for three more weeks.",
        "The ferry is running as it always does.",
    ]
    kept = Image.open(io.BytesIO(base64.b64decode(claim.pictures[0].data)))
    assert kept.size == page.size and not kept.getexif()


@pytest.mark.parametrize(
    "line", ["Мост через реку рухнул сегодня утром", "הגשר מעל הנהר קרס הבוקר ללא נפגעים"]
)
def test_a_script_that_cannot_be_read_gives_a_message(line):
    with pytest.raises(InputError, match="script that cannot be read"):
        claim_in(saved(drawn(line, size=(640, 80))))


def test_the_engine_starts_with_its_telemetry_off():
    read_evidence(Upload("blank", saved(drawn(size=(64, 64)))))
    assert subprocess.check_output(["printenv", "ORT_DISABLE_TELEMETRY"]) == b"1\n"


def test_a_copy_has_the_same_hash_and_another_picture_has_not():
    original = hash_of(photo(1))
    copy = decode(saved(photo(1).resize((160, 120)), "JPEG", quality=30))
    assert same_picture(original, hash_of(copy))
    assert not same_picture(original, hash_of(photo(2)))
    assert not same_picture(hash_of(drawn()), hash_of(drawn()))


def test_two_screenshots_of_one_app_are_different_pictures():
    def shot(words):
        image = drawn("Harbour Gossip", (words, 20, 200), ("Like  Comment  Share", 20, 320))
        image.paste("teal", (0, 60, 640, 120))
        return hash_of(image)

    assert not same_picture(shot(RUMOR), shot("The school is closed until Monday."))


def test_a_scanned_pdf_is_read_across_its_pages():
    first = drawn("Engineers said that the harbour bridge", size=(1200, 100))
    second = drawn("has not collapsed.", size=(1200, 100))
    done = []
    scan = Upload("scan", saved(first, "PDF", save_all=True, append_images=[second]))
    (piece,) = read_evidence(scan, progress=lambda *count: done.append(count))
    assert piece.text == "Engineers said that the harbour bridge has not collapsed."
    assert piece.picture.text.startswith("Engineers") and done == [(0, 2), (1, 2)]


def png_stating(width, height):
    png = saved(drawn(size=(8, 8)))
    header = b"IHDR" + struct.pack(">II", width, height) + png[24:29]
    return png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:]


@pytest.mark.parametrize(
    ("content", "error", "cause"),
    [
        (lambda: png_stating(9_000, 9_000), LimitError, "million pixels"),
        (lambda: png_stating(90_000, 90_000), LimitError, "million pixels"),
        (lambda: saved(photo(1), "JPEG")[:2_000], InputError, "picture is damaged"),
        (lambda: saved(photo(1)), InputError, "No words"),
        (lambda: b"\0\0\0\x18ftypheic" + bytes(99), InputError, "HEIC"),
        (lambda: recorded(np.zeros(16 * 60 * 100), 100), LimitError, "15 minutes"),
        (lambda: b"RIFF\0\0\0\0WAVE" + bytes(99), InputError, "recording is damaged"),
        (lambda: b"\0\0\0\x18ftypM4A " + bytes(99), InputError, "recording is damaged"),
        (lambda: recorded(np.zeros(48_000)), InputError, "No speech"),
        (
            lambda: recorded(np.random.default_rng(0).normal(0, 0.1, 48_000)),
            InputError,
            "No speech",
        ),
        (lambda: mail("Hi", **{f"a{at}_txt": b"A" for at in range(21)}), LimitError, "attachments"),
        (
            lambda: saved(photo(1), "PDF", save_all=True, append_images=[photo(1)] * 20),
            LimitError,
            "20 scanned pages",
        ),
    ],
)
def test_a_file_that_cannot_be_read_gets_one_message_with_its_name(content, error, cause):
    (found,) = read_evidence(Upload("file", content()))
    assert isinstance(found, error) and str(found).startswith("file: ") and cause in str(found)


@pytest.fixture(scope="module")
def spoken():
    """At 16 kHz."""
    words = "The school is closed today, and the children are at home."
    command = ["espeak-ng", "--stdout", "-s", "140", words]
    samples, rate = soundfile.read(io.BytesIO(subprocess.check_output(command)))
    return resample_poly(samples, 16_000, rate) * 0.8


def as_m4a(samples):
    import av

    with av.open(file := io.BytesIO(), "w", "mp4") as container:
        stream = container.add_stream("aac", 16_000, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "fltp", "mono")
        frame.sample_rate = 16_000
        container.mux(stream.encode(frame) + stream.encode(None))
    return file.getvalue()


def test_a_voice_note_is_transcribed_with_its_language_and_progress(spoken, monkeypatch):
    monkeypatch.setattr(speech, "MODEL", ("openai/whisper-tiny", None))
    done = []
    note = Upload("note.opus", recorded(spoken, kind="OGG", subtype="OPUS"))
    claim = read_claim(note, lambda *count: done.append(count))
    assert "the children are at home" in claim.claim and "English" in claim.notes[0]
    assert done[0][0] == 0 and done[-1][0] == done[-1][1]


def test_the_speech_models_download_holds_up_no_other_model(spoken, monkeypatch):
    def is_free():
        if free := LOADING.acquire(blocking=False):
            LOADING.release()
        return free

    def cut_off(*arguments, **options):
        with ThreadPoolExecutor(1) as other:
            seen.append(other.submit(is_free).result())
        raise ConnectionResetError

    seen = []
    monkeypatch.setattr("huggingface_hub.hf_hub_download", cut_off)
    with pytest.raises(NetworkError, match=r"speech model .* could not be downloaded"):
        speech.transcribe(sound.samples_of(recorded(spoken, kind="WAV")))
    assert seen == [True]


@pytest.mark.parametrize("encode", [as_m4a, lambda samples: recorded(samples, kind="MP3")])
def test_each_format_decodes_to_the_same_sound(spoken, encode):
    samples = sound.samples_of(encode(spoken))
    assert len(samples) == pytest.approx(len(spoken), abs=3_000)
    assert samples.std() == pytest.approx(spoken.std(), rel=0.1)


def test_m4a_without_its_extra_names_the_extra(spoken, monkeypatch):
    content = as_m4a(spoken)
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(InputError, match='"video" extra'):
        claim_in(content)


def test_a_forwarded_email_gives_its_words_and_its_attachments():
    text = (
        "Is this real?\n\n---------- Forwarded message ---------\n"
        "From: Ann <ann@mail.example>\nDate: 2 March 2026\nSubject: Bridge\n\n"
        f"> {RUMOR}\n\n-- \nAnn\n"
    )
    content = mail(text, "Fwd: Bridge down", memo_txt=b"It fell at noon.", bad_png=b"\x89PNG")
    claim = claim_in(content)
    assert claim.claim == f"Bridge down\n\nIs this real?\n\n{RUMOR}"
    assert [(own.text, own.enabled) for own in claim.evidence] == [("It fell at noon.", False)]
    assert "bad.png: The picture is damaged" in claim.notes[-1]
    letter, memo, error = read_evidence(Upload("tip.eml", content))
    assert (letter.title, letter.date, memo.enabled) == ("Bridge down", "2026-03-03", True)
    assert str(error).startswith("tip.eml: bad.png: ")


def test_an_html_email_gives_text():
    content = mail(f"<style>p {{}}</style><p>{RUMOR}</p><p>Caf&eacute; too.</p>", "", "html")
    assert claim_in(content).claim == f"{RUMOR}\nCafé too."


def test_a_long_message_is_kept_whole_beside_its_claim():
    claim = claim_in(mail(text := " ".join([RUMOR] * 100), ""))
    assert len(claim.claim) <= 2_000 and claim.notes
    assert [(own.text, own.enabled) for own in claim.evidence] == [(text, False)]


@pytest.mark.parametrize(
    ("table", "lines"),
    [
        (
            "Cases by town\nTown;2024;2025\nMillbrook;12;15\nTotal;40;31\n",
            "Cases by town\nTown: Millbrook; 2024: 12; 2025: 15.\nTown: Total; 2024: 40; 2025: 31.",
        ),
        ("Road,State\nA1,open\n", "Road: A1; State: open."),
        ("Town,2025\nMillbrook,12\n", "Town: Millbrook; 2025: 12."),
        ('Homes,"1,200"\nSchools,3\n', "Homes: 1,200.\nSchools: 3."),
    ],
)
def test_each_row_of_a_table_has_its_headers(table, lines):
    assert texts_in(table.encode("utf-8-sig"), "table.csv") == [lines]


def test_a_workbook_gives_each_sheet_as_it_is_shown():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Town", "Out of work", "On"])
    book.active.append(["Millbrook", 0.039, openpyxl.utils.datetime.from_ISO8601("2026-03-01")])
    book.active["B2"].number_format = "0.0%"
    book.create_sheet("Notes").append(["Counted by the council"])
    book.save(file)
    assert texts_in(file.getvalue()) == [
        "Town: Millbrook; Out of work: 3.9%; On: 2026-03-01.",
        "Counted by the council.",
    ]
