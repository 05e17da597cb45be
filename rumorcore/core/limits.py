"""The stated limits on input."""

from dataclasses import dataclass

from rumorcore.core.errors import LimitError

MB = 1024 * 1024


@dataclass(frozen=True)
class Limit:
    most: int
    wording: str
    remedy: str

    def refusal(self) -> LimitError:
        return LimitError(f"Past the limit of {self.wording}. {self.remedy}")

    def check(self, amount: int) -> None:
        if amount > self.most:
            raise self.refusal()


DOCUMENT_BYTES = Limit(
    50 * MB, "50 MB a document or line", "Split it, or save it as JSON Lines with one item a line."
)
COLLECTION_BYTES = Limit(1_000 * MB, "1,000 MB a collection", "Load its files into Triage instead.")
UNPACKED_BYTES = Limit(200 * MB, "200 MB unpacked", "Pack fewer threads at a time.")
WORKBOOK_BYTES = Limit(50 * MB, "50 MB unpacked from a workbook", "Save it as CSV, or split it.")
CELLS = Limit(
    100_000_000, "100 million cells, filled or not", "Copy the filled cells to a new file."
)
POSTS = Limit(20_000, "20,000 posts a cascade", "Keep the earliest posts, or one branch.")
NESTING = Limit(
    1_000, "1,000 levels of nesting", "List the posts flat, each with the id of its parent."
)
PASSAGES = Limit(100, "100 pieces of evidence", "Keep those that bear on the claim.")
PASSAGE_CHARACTERS = Limit(
    100_000, "100,000 characters a piece of evidence", "Split it, or keep the part that matters."
)
CLAIM_CHARACTERS = Limit(2_000, "2,000 characters a claim", "State one claim at a time.")

_KEEP_PART = "Keep the part that matters, or paste its words."
ARTICLE_BYTES = Limit(50 * MB, "50 MB an article", _KEEP_PART)
PAGE_TAGS = Limit(50_000, "50,000 tags a web page", _KEEP_PART)
WORD_MARKUP_BYTES = Limit(20 * MB, "20 MB of text and markup inside a Word document", _KEEP_PART)
PDF_MEMORY_BYTES = Limit(400 * MB, "400 MB unpacked from a PDF", _KEEP_PART)
PDF_SECONDS = Limit(20, "20 seconds to read a PDF", _KEEP_PART)
SCANNED_PAGES = Limit(20, "20 scanned pages a PDF", _KEEP_PART)
PICTURE_PIXELS = Limit(52_000_000, "52 million pixels a picture", "Make it smaller, or crop it.")
RECORDING_SECONDS = Limit(15 * 60, "15 minutes a recording", _KEEP_PART)
ATTACHMENTS = Limit(20, "20 attachments an email", "Save those that matter, and give them alone.")
FEED_BYTES = Limit(2_000 * MB, "2,000 MB a feed", "Download it, and add it as a file.")
