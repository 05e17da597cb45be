"""Uploaded articles, as evidence. One that cannot be read costs the others nothing."""

from collections.abc import Sequence

import streamlit as st
from state.claim_view import ClaimView
from state.open_items import OpenCase

from components import intake
from components.frame import show_error
from components.intake import opening
from rumorcore.core import Evidence
from rumorcore.core.errors import InputError
from rumorcore.ingest import Upload

_CASE_ENDINGS = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".xlsx", ".zip", ".gz", ".xz")
_ARTICLE_ENDINGS = (".html", ".htm", ".mhtml", ".mht", ".pdf", ".docx")


def is_article(upload: Upload) -> bool:
    """Beyond doubt. Plain text may be an article or a thread."""
    return upload.name.lower().endswith(_ARTICLE_ENDINGS)


def is_case_file(upload: Upload) -> bool:
    return upload.name.lower().endswith(_CASE_ENDINGS)


def article_uploader(opened: OpenCase) -> None:
    view = opened.view(ClaimView)
    uploads = intake.dropped(
        "Add articles, or open a saved case",
        "articles",
        "Articles as text, saved HTML, PDF or Word. Cases as rumorcore's JSON, or as a table with "
        "one row for each piece of evidence.",
    )
    if uploads:
        if case_files := add_articles(opened, uploads):
            opening.take_files("claim", case_files)
        st.rerun()
    for error in view.article_errors:
        show_error(error)
    if view.article_errors:
        st.button("Dismiss", on_click=view.article_errors.clear, type="tertiary")


def add_articles(opened: OpenCase, uploads: Sequence[Upload]) -> list[Upload]:
    """Returns the files that hold cases, and are not articles."""
    from rumorcore.ingest.articles import SavedCaseError, read_article

    errors: list[Exception] = []
    case_files = [upload for upload in uploads if is_case_file(upload)]
    with st.spinner("Reading…"):
        for upload in [upload for upload in uploads if upload not in case_files]:
            try:
                _add(opened, read_article(upload))
            except SavedCaseError:
                case_files.append(upload)
            except InputError as error:
                errors.append(error)
    opened.view(ClaimView).article_errors = errors
    return case_files


def _add(opened: OpenCase, article: Evidence) -> None:
    """It fills a passage that has no text yet, and what was typed for that one stands."""
    evidence = opened.case.evidence
    empty = (at for at, piece in enumerate(evidence) if not (piece.text.strip() or piece.found_by))
    if (index := next(empty, None)) is not None:
        typed = evidence[index].model_dump(exclude_defaults=True, exclude={"text"})
        opened.edit_passage(index, **dict(article) | typed)
    elif all(piece.text != article.text for piece in evidence):
        opened.add_evidence([article])
