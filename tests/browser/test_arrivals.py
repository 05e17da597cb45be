import base64

from playwright.sync_api import expect

from rumorcore.ingest import Upload
from rumorcore.ingest.articles import read_article
from tests.support.media import drawn, photo, saved

PASTE = """(encoded) => {
  const clipboardData = new DataTransfer();
  const bytes = Uint8Array.from(atob(encoded), (letter) => letter.charCodeAt(0));
  clipboardData.items.add(new File([bytes], "image.png"));
  const event = new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true });
  return !document.activeElement.dispatchEvent(event); // true once the page has taken it
}"""


def paste(visitor, caption, image):
    visitor.settle()
    visitor.page.get_by_role("textbox", name="Paste a claim").fill(caption)
    visitor.page.wait_for_function(PASTE, arg=base64.b64encode(saved(image)).decode(), polling=500)
    expect(visitor.page.locator(".st-key-pictures-claim img")).to_be_visible()
    visitor.settle()


def test_a_pasted_picture_joins_its_caption_and_is_known_again(visit):
    picture = photo(1)
    picture.paste(drawn("The harbour bridge has collapsed.", size=(480, 70)))
    visitor = visit()
    paste(visitor, "Good morning, all!", picture)
    expect(visitor.field("Claim")).to_have_value(
        "Good morning, all!\n\nThe harbour bridge has collapsed."
    )
    expect(visitor.control("Claim 1", "checkbox")).not_to_be_checked()
    expect(visitor.control("Claim 2", "checkbox")).to_be_checked()
    visitor.type("Claim", "The old bridge has collapsed.")

    visitor.go("Home")
    paste(visitor, "", picture.resize((360, 270)))
    expect(visitor.page.locator(".rc-check")).to_contain_text("The old bridge has collapsed.")


def test_a_printed_page_in_arabic_or_hebrew_reads_in_logical_order(browser):
    lines = ["قالت الشرطة إن الجسر مفتوح، ولا صحة لخبر الانهيار.", "הגשר נפתח בשעה 10:30 הבוקר."]
    with browser.new_page() as page:
        page.set_content("".join(f'<p dir="rtl">{line}</p>' for line in lines))
        text = read_article(Upload("printed.pdf", page.pdf())).text
    assert text.split() == " ".join(lines).split()
