"""How a file is read: its encoding, its dates, and each table's columns beside a preview."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from components.frame import plain
from rumorcore.core import Case
from rumorcore.core.errors import ColumnsError
from rumorcore.ingest import Failure, Options, Upload
from rumorcore.ingest.report import counted
from rumorcore.ingest.tables.matching import ROWS
from rumorcore.ingest.tables.preview import Preview, preview_of
from rumorcore.ingest.tables.table import Table
from rumorcore.service.files import Intake, in_words

_SETTINGS = {
    "encoding": (
        "Encoding",
        {
            "cp1252": "Western European, Windows (cp1252)",
            "mac-roman": "Western European, Mac",
            "cp1250": "Central European (cp1250)",
            "cp1251": "Cyrillic (cp1251)",
            "cp1256": "Arabic (cp1256)",
            "gb18030": "Chinese (GB 18030)",
            "shift-jis": "Japanese (Shift JIS)",
            "utf-16": "UTF-16",
        },
    ),
    "date_order": ("Date order", {"dmy": "Day first", "mdy": "Month first"}),
}
_POST_FIELDS = {
    "text": "Text",
    "id": "Id",
    "parent": "Replies to",
    "thread": "Thread",
    "user": "Author",
    "time": "Time",
    "url": "Link",
    "label": "Label",
    "event": "Event",
    "source_text": "Source's text",
    "claim": "Claim",
}
_CLAIM_FIELDS = {
    "claim": "Claim",
    "evidence": "Evidence",
    "id": "Id",
    "speaker": "Speaker",
    "publisher": "Publisher",
    "url": "Link",
    "label": "Label",
    "event": "Event",
}
_ROW_KINDS = {
    "posts": "Separate posts",
    "thread": "Replies to the earliest",
    "comments": "Comments on a post that has no row",
}
_ROWS_SHOWN, _CASES_SHOWN, _POSTS_SHOWN = 5, 4, 8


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
        for setting, (label, choices) in _SETTINGS.items():
            now = getattr(options, setting)
            if failure := asked.get(setting):
                st.warning(plain(f"{failure.place}: {in_words(failure.error)}"))
            elif now not in choices:
                continue
            choice: Any = st.selectbox(
                f"{label} of {plain(upload.name)}",
                choices,
                list(choices).index(now) if now in choices else None,
                choices.__getitem__,
                key=f"{setting}-{intake.key}-{at}",
                width=360,
            )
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
    chosen = _choices_so_far(table, key)
    preview = preview_of(table, chosen)
    form, shown = st.columns(2)
    with form:
        made_by = f", as {preview.collector} writes it" if preview.collector else ""
        st.text(f"{table.name}{made_by}")
        header = table.sheet.header
        rows = [dict(zip(header, own, strict=True)) for _, own in table.sheet.rows[:_ROWS_SHOWN]]
        # A collector writes dozens of columns, and those in use would be out of sight.
        in_use = [preview.columns.get(field) for field in _POST_FIELDS] if preview.collector else []
        order = [name for name in dict.fromkeys((*in_use, *header)) if name]
        st.dataframe(rows, hide_index=True, column_order=order)
        is_of_claims = preview.columns.get("claim") and not preview.columns.get("parent")
        with st.container(horizontal=True):
            for field, label in (_CLAIM_FIELDS if is_of_claims else _POST_FIELDS).items():
                _choice(label, dict(zip(header, header, strict=True)), preview, field, key, 190)
            if not is_of_claims:
                _choice("Rows that answer no other row are", _ROW_KINDS, preview, ROWS, key, 396)
    with shown:
        _show_preview(preview)
        if st.button("Read again", key=f"again-{key}", type="primary"):
            options = upload.options or Options()
            columns = {**options.table_columns, table.name: dict(preview.chosen)}
            return _read_again(intake, upload, replace(options, table_columns=columns))
    return None


def _choices_so_far(table: Table, key: str) -> Mapping[str, str]:
    """Kept for one table only, so that old forms do not pile up."""
    draft = st.session_state.get("columns-draft")
    if not draft or draft[0] != key:
        draft = st.session_state["columns-draft"] = (key, dict(table.options.columns))
    return draft[1]


def _choice(
    label: str, choices: dict[str, str], preview: Preview, field: str, key: str, width: int
) -> None:
    """Shows what the reader now takes, which another choice can change."""
    widget = f"column-{key}-{field}"

    def keep() -> None:
        st.session_state["columns-draft"][1][field] = st.session_state[widget] or ""

    st.session_state[widget] = preview.columns.get(field) or None
    st.selectbox(
        label, choices, None, choices.__getitem__, key=widget, on_change=keep, width=width,
        placeholder="None",
    )  # fmt: skip


def _show_preview(preview: Preview) -> None:
    cases = [item for item in preview.items if not isinstance(item, Failure)]
    for failure in [item for item in preview.items if isinstance(item, Failure)][:1]:
        cause = failure.error.cause.partition(" The columns are")[0].partition(" The keys are")[0]
        advice = f" {failure.error.remedy.advice}." if failure.error.remedy else ""
        st.warning(plain(cause + advice))
    if not cases:
        return
    st.caption(f"Preview, from {counted(preview.rows, 'row')}. {preview.summary}")
    with st.container(border=True, height=330):
        largest_first = sorted(cases, key=lambda own: -own.size if own.kind == "cascade" else 0)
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
