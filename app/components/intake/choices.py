"""Asks how a file is to be parsed, beside a preview of what each table would give."""

from dataclasses import replace

import streamlit as st

from components import column_form
from components.frame import plain
from rumorcore.core import Case
from rumorcore.core.errors import ColumnsError
from rumorcore.ingest import Options, Upload
from rumorcore.ingest.report import counted
from rumorcore.ingest.tables.columns import CLAIM_FIELDS
from rumorcore.ingest.tables.preview import Preview, preview_of
from rumorcore.ingest.tables.table import Table
from rumorcore.service.files import Intake, in_words

_NOT_OF_CLAIMS = ("text", "parent", "thread", "user", "source_text", "rows")
_CASES_SHOWN, _POSTS_SHOWN = 4, 8


def as_last_read(upload: Upload) -> Upload:
    """With the options that this visitor last chose for the same file."""
    chosen = st.session_state.get("reading-options", {})
    return replace(upload, options=chosen.get((upload.name, hash(upload.content))))


def _read_again(intake: Intake, upload: Upload, options: Options) -> Intake:
    st.session_state.setdefault("reading-options", {})[upload.name, hash(upload.content)] = options
    with st.spinner("Reading…"):
        return intake.choosing(upload, options)


def file_questions(intake: Intake) -> Intake | None:
    """Asks for a file's encoding or date order, and keeps showing an answer, to be changed."""
    for at, upload in enumerate(intake.uploads):
        options = upload.options or Options()
        asked = {
            failure.error.remedy.setting: failure
            for own, failure in intake.questions
            if own is upload and failure.error.remedy
        }
        for setting, (_, answers) in column_form.SETTINGS.items():
            now = getattr(options, setting)
            if failure := asked.get(setting):
                st.warning(plain(f"{failure.place}: {in_words(failure.error)}"))
            elif now not in answers:
                continue
            choice = column_form.choose_setting(setting, now, upload.name, f"{intake.key}-{at}")
            if choice and choice != now:
                return _read_again(intake, upload, replace(options, **{setting: choice}))
    return None


def table_columns(intake: Intake) -> Intake | None:
    """One table at a time, starting with the first that has a question."""
    if not intake.tables:
        return None
    asking = {own.place for own in intake.failures if isinstance(own.error, ColumnsError)}
    names = [table.name for _, table in intake.tables]
    first = next((at for at, name in enumerate(names) if name in asking), None)
    title = "Columns and preview" if first is None else "Which column is which?"
    panel = st.expander(title, first is not None, key=f"columns-{intake.key}", on_change="rerun")
    if not panel.open:
        return None
    with panel:
        at = first or 0
        if names[1:]:
            titles = [f"{name} (not read yet)" if name in asking else name for name in names]
            at = st.selectbox(
                "Table", range(len(names)), at, titles.__getitem__, key=f"table-{intake.key}"
            )
        return _table_form(intake, *intake.tables[at], key=f"{intake.key}-{at}")


def _table_form(intake: Intake, upload: Upload, table: Table, key: str) -> Intake | None:
    drafted = replace(table.options, columns=column_form.as_drafted(table.columns, key).chosen)
    hidden = _NOT_OF_CLAIMS if replace(table, options=drafted).is_of_claims else CLAIM_FIELDS
    form, shown = st.columns([3, 2])
    with form:
        st.text(table.name)
        chosen = column_form.choose_columns(table.columns, key, hidden)
    with shown:
        preview, order = preview_of(table, drafted), None
        remedy = preview.error and preview.error.remedy
        if remedy and remedy.setting == "date_order":
            order = column_form.choose_setting("date_order", None, "this table", f"form-{key}")
            preview = preview_of(table, replace(drafted, date_order=order)) if order else preview
        # The whole table can raise a question that its first rows do not.
        asked = (own.error for own in intake.failures if own.place == table.name)
        is_unchanged = drafted.columns == table.options.columns
        whole = next((own for own in asked if is_unchanged and isinstance(own, ColumnsError)), None)
        if error := whole or preview.error:
            column_form.show_question(error, table.columns, key)
        _show_preview(preview, len(table.sheet.rows))
        if st.button("Read again", key=f"again-{key}", type="primary"):
            options = upload.options or Options()
            columns = {**options.table_columns, table.name: chosen}
            options = replace(
                options, table_columns=columns, date_order=order or options.date_order
            )
            return _read_again(intake, upload, options)
    return None


def _show_preview(preview: Preview, rows: int) -> None:
    if not preview.cases:
        return
    st.caption(f"Preview, from {counted(rows, 'row')}: {preview.summary}.")
    largest_first = sorted(preview.cases, key=lambda own: -own.size if own.kind == "cascade" else 0)
    with st.container(border=True, height=330):
        for case in largest_first[:_CASES_SHOWN]:
            st.code(_outline(case), language=None)


def _outline(case: Case) -> str:
    if case.kind == "claim":
        lines = [case.claim, *(f"  {piece.text}" for piece in case.evidence[:_POSTS_SHOWN])]
        return "\n".join(line[:120].replace("\n", " ") for line in lines)
    names, depths = case.account_names(), case.depths()
    paths: list[tuple[int, ...]] = []
    for at, parent in enumerate(case.parent_positions()):
        paths.append((*paths[parent], at) if parent >= 0 else ())
    lines = []
    for at in sorted(range(len(paths)), key=paths.__getitem__)[:_POSTS_SHOWN]:
        post = case.posts[at]
        author = f"{names[post.user]}: " if post.user else ""
        words = "(a post that is not in the file)" if post.missing else author + post.text
        lines.append("  " * depths[at] + " ".join(words.split())[:120])
    if len(paths) > _POSTS_SHOWN:
        lines.append(f"… and {len(paths) - _POSTS_SHOWN:,} more")
    return "\n".join(lines)
