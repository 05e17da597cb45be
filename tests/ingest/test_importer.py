import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rumorcore import read
from rumorcore.core.errors import InputError, LimitError, RumorcoreError
from rumorcore.ingest import Failure
from tests.support import exports
from tests.support.cases import imported, parents_of, tree, upload

LINE = tree([0, 1]).to_json()
FILES = [
    *map(json.dumps, (exports.bluesky(), exports.reddit(), exports.page_v2(), exports.context())),
    *(json.dumps(exports.web_response()), exports.table(), LINE),
]


def nested(depth):
    return '{"text": "a", "replies": [' * depth + '{"text": "a"}' + "]}" * depth


def test_one_object_an_array_and_one_a_line_read_alike():
    assert (
        read(upload(f"[{LINE},{LINE}]"))
        == read(upload(f"{LINE}\n{LINE}"))
        == read(upload(LINE)) * 2
    )


def test_hand_written_replies_and_a_pasted_thread_give_the_same_tree():
    written = {"text": "A", "replies": [{"text": "B", "replies": ["C"]}, {"text": "D"}]}
    (cascade,) = read(upload(written))
    assert parents_of(cascade) == {"1": None, "2": "1", "3": "2", "4": "1"}
    assert read(upload("A\n  B\n\t\tC\n\n  D\n")) == [cascade]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "empty"),
        (LINE[:-20], "cut off"),
        ('{"posts": [],}', "not valid JSON"),
        ("{'posts': []}", "not valid JSON"),
        ("<!DOCTYPE html>\n<html><body>Log in</body></html>", "HTML web page"),
        ({"error": "NotFound"}, "error message"),
        ({"weather": "fine"}, "no format"),
        ({"posts": [{"id": "1"}]}, r"'posts\[0\].text' is missing"),
        (b"PK\x03\x04 and no more", "damaged"),
    ],
)
def test_a_bad_file_is_refused_by_its_cause(content, cause):
    with pytest.raises(InputError, match=f"^file: .*{cause}"):
        read(upload(content))


@pytest.mark.parametrize("place", [0, 1, 2])
@pytest.mark.parametrize("bad", [LINE[:30].encode(), b'{"claim": "caf\xe9", "evidence": "x"}'])
def test_a_bad_line_costs_that_line_only(place, bad):
    lines = [LINE.encode()] * 2
    lines.insert(place, bad)
    items, report = imported(b"\n".join(lines))
    assert [item.place for item in items if isinstance(item, Failure)] == [
        f"file, line {place + 1}"
    ]
    assert report.threads == 2


def test_replies_nest_to_the_limit_and_no_further():
    assert read(upload(nested(1_000)))[0].depths()[-1] == 1_000
    for content in (nested(1_001), "[" * 100_000 + "]" * 100_000):
        with pytest.raises(LimitError, match="1,000 levels"):
            read(upload(content))


def test_a_document_past_the_limit_is_refused(tmp_path):
    (tmp_path / "large.json").write_text(json.dumps({"claim": "x" * 60_000_000}))
    with pytest.raises(LimitError, match="50 MB"):
        read(tmp_path / "large.json")


def test_a_zip_that_unpacks_past_the_limit_is_refused():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for at in range(5):
            archive.writestr(f"{at}.json", bytes(45_000_000))
    with pytest.raises(LimitError, match="200 MB"):
        read(upload(content.getvalue()))


@given(
    st.lists(st.tuples(st.integers(1, 9), st.integers(0, 9), st.text('ab ,"\n')), min_size=1),
    st.randoms(),
)
def test_shuffling_rows_and_converting_twice_change_nothing(posts, chance):
    def converted(rows):
        return [item.to_json() for item in imported(rows)[0] if not isinstance(item, Failure)]

    rows = [
        {
            "id_str": str(10 * own),
            "in_reply_to_status_id_str": f"{own // 2}0" if reply % 3 and own > 1 else None,
            "text": text,
        }
        for own, reply, text in posts
    ]
    once = converted(rows)
    chance.shuffle(rows)
    assert once and converted(rows) == once
    assert converted("\n".join(once)) == once


@given(st.sampled_from(FILES), st.data())
def test_a_mutated_file_ends_in_a_result_or_one_of_our_errors(content, data):
    start = data.draw(st.integers(0, len(content)))
    stop = start + data.draw(st.integers(0, 30))
    patch = data.draw(
        st.sampled_from([b"", b"null", b'"', b"[]", b"{}", b"-1e999", b"\xff", b"\n"])
    )
    items, _ = imported(content.encode()[:start] + patch + content.encode()[stop:])
    assert items
    for item in items:
        assert (
            isinstance(item.error, RumorcoreError) if isinstance(item, Failure) else item.to_json()
        )


@given(st.sampled_from(FILES[:5]), st.data())
def test_a_field_of_the_wrong_kind_ends_in_a_result_or_one_of_our_errors(content, data):
    record = inner = json.loads(content)
    while True:
        key = data.draw(
            st.sampled_from(list(inner) if isinstance(inner, dict) else range(len(inner)))
        )
        if not (
            isinstance(inner[key], dict | list) and inner[key] and data.draw(st.integers(0, 5))
        ):
            break
        inner = inner[key]
    inner[key] = data.draw(st.sampled_from([None, 7, "x", [], {}, [7], {"a": 1}, True]))
    items, report = imported(record)
    assert len(items) == report.threads + report.failures > 0
