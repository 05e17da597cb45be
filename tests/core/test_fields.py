import pytest

from rumorcore.core.errors import InputError
from rumorcore.core.fields import to_count, to_label, to_time
from tests.support.cases import START


@pytest.mark.parametrize(
    "written",
    [
        "2026-03-01T09:00:00Z",
        "2026-03-01 10:00:00+01:00",
        "2026/03/01 09:00",
        "1 March 2026 9:00 AM",
        "Mar 1, 2026 4:00 AM EST",
        "Sun Mar 01 09:00:00 +0000 2026",
        1772355600,
        "1772355600000",
        "46082.375",
    ],
)
def test_the_usual_spellings_of_a_time(written):
    assert to_time(written) == START


def test_a_date_that_reads_two_ways_needs_its_order():
    with pytest.raises(InputError, match="--date-order"):
        to_time("01/03/2026 09:00")
    assert to_time("01/03/2026 09:00", "dmy") == to_time("03/01/2026 09:00", "mdy") == START


@pytest.mark.parametrize("written", ["1200", "1,200", "1.200", "1 200", "1.2K", "1200.0"])
def test_the_usual_spellings_of_a_count(written):
    assert to_count(written) == 1_200


@pytest.mark.parametrize(
    ("written", "label"),
    [("Non Rumour", "non-rumor"), (" TRUE ", "true"), (False, "false"), ("Satire", "Satire")],
)
def test_our_labels_have_one_spelling_and_others_keep_theirs(written, label):
    assert to_label(written) == label
