"""A table of past checks: its columns, and the questions that it raises."""

from collections.abc import Iterator, Sequence

from rumorcore.core.errors import InputError
from rumorcore.core.fields import DateOrder
from rumorcore.evidence.items import Item
from rumorcore.evidence.ratings import plain_meaning
from rumorcore.ingest import Failure
from rumorcore.ingest.tables.mapping import Collector, ColumnMap, TableKind
from rumorcore.ingest.validation import shaped_as
from rumorcore.ingest.values import Values

CHECKS = TableKind(
    "check",
    names={
        "id": "id",
        "claim": "claim claimReviewed claim_text statement",
        "title": "title headline",
        "url": "url link review_url fact_check_url",
        "rating": "rating reviewRating reviewRating.alternateName alternateName textualRating "
        "verdict ruling label",
        "date": "date datePublished reviewDate published",
        "publisher": "publisher publisher.name fact_checker organisation organization",
        "text": "text body reviewBody article",
        "from_page": "from_page",
        "picture": "picture",
    },
    labels={
        "claim": "Claim",
        "rating": "Rating",
        "publisher": "Publisher",
        "date": "Date",
        "url": "Link",
        "title": "Title",
        "text": "Article",
        "id": "Id",
    },
    collectors=[
        Collector(
            "Meedan Check",
            "",
            "Claim Item_page_URL Status Submitted_at",
            {"url": "Item_page_URL", "rating": "Status", "date": "Report_Published_at"},
        ),
        Collector(
            "Meedan Check's shared feed",
            "",
            "Fact-check_title Fact-check_summary Fact-check_URL Workspace",
            {
                "claim": "Fact-check_title",
                "text": "Fact-check_summary",
                "publisher": "Workspace",
                "date": "Updated_at",
            },
        ),
        Collector(
            "Google's Fact Check Tools",
            "",
            "text textualRating reviewDate|text claimReview.0.textualRating claimReview.0.url",
            {
                "claim": "claim text",
                "rating": "textualRating claimReview.0.textualRating",
                "url": "url claimReview.0.url",
                "title": "title claimReview.0.title",
                "date": "reviewDate claimReview.0.reviewDate",
                "publisher": "publisher.name publisher claimReview.0.publisher.name",
            },
        ),
        Collector(
            "ClaimReview",
            "",
            "claimReviewed datePublished author|claimReviewed datePublished author.name",
            {"publisher": "publisher publisher.name author.name author"},
        ),
    ],
)
_MOST_RATINGS, _LONGEST_RATING = 20, 40


def has_ratings(columns: ColumnMap) -> bool:
    return any(columns.column("rating"))


def items_in(
    columns: ColumnMap, order: DateOrder | None, places: Sequence[str]
) -> Iterator[Item | Failure]:
    """One result a row. A question about the whole table is raised at once."""
    _ask(columns)
    written = columns.column("date")
    days = list(map(Values(order, written).day, written))
    return map(_item, places, (cells for _, cells in columns.rows()), days)


def _item(place: str, cells: dict[str, str], day: str | None) -> Item | Failure:
    try:
        with shaped_as("a fact-check"):
            if "rating" in cells and "claim" not in cells:
                raise InputError("It has a rating but no claim. Give the claim that was checked.")
            return Item.model_validate(cells | {"date": day})
    except InputError as error:
        return Failure(place, error)


def _ask(columns: ColumnMap) -> None:
    sheet = columns.sheet
    # Texts alone may be false claims. They are articles if the user or `library list` says so.
    is_listed = sheet.from_json and set(sheet.header) <= Item.model_fields.keys() - {"rating"}
    are_articles = "text" in columns and (is_listed or "claim" in columns.chosen)
    if "claim" not in columns and not are_articles:
        advice = "Name that column, or none if the rows are articles"
        raise sheet.ask("No column holds the claims.", advice, "claim=NAME")
    if has_ratings(columns) or "rating" in columns.settled or "claim" not in columns:
        return
    unused = columns.unused()
    likely = [name for name, cells in unused.items() if any(map(plain_meaning, set(cells)))]
    if name := next(iter(likely or [own for own in unused if _is_a_scale(unused[own])]), None):
        cause = f"The checks have no ratings, but '{name}' may hold them."
        raise sheet.ask(cause, "Name the ratings' column, or none", f'"rating={name}"')


def _is_a_scale(cells: list[str]) -> bool:
    """Whether a column has a few short values that recur."""
    filled = list(filter(None, cells))
    values = set(filled)
    is_few = 1 < len(values) <= min(_MOST_RATINGS, len(filled) - 1)
    return is_few and max(map(len, values)) <= _LONGEST_RATING
