import pytest

from rumorcore.exports.viz.shown import as_shown
from tests.support.cases import tree


def reply(text, platform="reddit"):
    return as_shown(tree([0], ["The zoo has closed", text], platform=platform)).posts[1]


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("It is **not** *closed*, `2*3*4`", "It is not closed, 2*3*4"),
        ("> It closed\n> today\n\nNo", "│ It closed\n│ today\n\nNo"),
        ("&gt;It closed\n\nNo &amp; &#3232;\\_", "│ It closed\n\nNo & ಠ_"),
        ("It is ~~shut~~ open", "It is [struck out: shut] open"),
        ("# Why\n\n* one\n* two\n\n---\n\n3. three", "Why\n\n• one\n• two\n\n3. three"),
        (">!It is open!< ^really ^(I think) 2^8", "It is open really I think 2^8"),
        ("<img src=x onerror=alert(1)> demo_a_b", "<img src=x onerror=alert(1)> demo_a_b"),
    ],
)
def test_reddits_markdown_becomes_the_text_that_its_readers_saw(written, shown):
    assert reply(written).text == shown
    assert reply(written, "bluesky").text == written


def test_a_links_address_leaves_the_text_and_stays_with_the_post():
    post = reply("See [this](https://zoo.example/a_(b)) and https://zoo.example/c")
    assert post.text == "See this and https://zoo.example/c"
    assert [own.url for own in post.attachments] == [
        "https://zoo.example/a_(b)",
        "https://zoo.example/c",
    ]
