"""Ways in: files, pasted text, links and examples."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from uuid import uuid4

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from components.frame import plain, show_error
from rumorcore import examples
from rumorcore.readers import Failure, Import, Options, Upload, links, read
from rumorcore.readers.tables.columns import CHOOSABLE, find_columns
from rumorcore.schema import Case
from rumorcore.schema.errors import ColumnsError

_ENCODINGS = ("utf-8", "cp1252", "utf-16", "mac-roman", "cp1251", "gb18030", "shift-jis")
_DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first"}
_FAILURES_SHOWN = 3


@dataclass(eq=False)
class Intake:
    """Some files, and what was read from them."""

    items: list[Case | Failure]
    notes: list[str]
    uploads: Sequence[Upload] = ()
    options: Options = field(default_factory=Options)
    known: frozenset[int] = frozenset()
    """The marks of the cases that the uploader held before the latest files were added."""
    key: str = field(default_factory=lambda: uuid4().hex)

    @classmethod
    def of(cls, uploads: Sequence[Upload], options: Options | None = None) -> "Intake":
        reading = Import(uploads, options)
        with st.spinner("Reading…"):
            items = list(reading)
        return cls(items, reading.report.lines() if uploads else [], uploads, reading.options)

    @classmethod
    def of_text(cls, text: str) -> "Intake":
        return cls.of([Upload("The pasted text", text.encode(errors="replace"))])

    def adding(self, uploads: Sequence[Upload]) -> "Intake":
        fresh = Intake.of([*self.uploads, *uploads], self.options)
        return replace(fresh, known=frozenset(self.marks))

    def without(self, upload: Upload) -> "Intake":
        return Intake.of([own for own in self.uploads if own is not upload], self.options)

    @property
    def cases(self) -> list[Case]:
        return [item for item in self.items if not isinstance(item, Failure)]

    @cached_property
    def marks(self) -> list[int]:
        return [hash(case.to_json()) for case in self.cases]

    @property
    def to_open(self) -> int | None:
        """Where among the cases the largest new one is."""
        sizes = [case.size if case.kind == "cascade" else 0 for case in self.cases]
        new = (at for at, mark in enumerate(self.marks) if mark not in self.known)
        return max(new, key=sizes.__getitem__, default=None)

    @property
    def failures(self) -> list[Failure]:
        return [item for item in self.items if isinstance(item, Failure)]


def as_upload(file: UploadedFile) -> Upload:
    return Upload(file.name, file.getvalue())


def uploaded(label: str, key: str, description: str) -> Intake | None:
    """All the files, whenever they change, since a thread can span several. None is written."""
    files = st.file_uploader(label, accept_multiple_files=True, key=key, help=description)
    ids = [file.file_id for file in files]
    earlier, marks = st.session_state.get(f"{key}-read", ([], []))
    if ids == earlier:
        return None
    fresh = replace(Intake.of([as_upload(file) for file in files]), known=frozenset(marks))
    st.session_state[f"{key}-read"] = (ids, fresh.marks)
    return fresh


def dropped(label: str, key: str, description: str) -> list[Upload]:
    """The files that have just arrived. The uploader then empties, ready for more."""
    turn = st.session_state.get(f"{key}-turn", 0)
    files = st.file_uploader(
        label, accept_multiple_files=True, key=f"{key}-{turn}", help=description
    )
    st.session_state[f"{key}-turn"] = turn + bool(files)
    return [as_upload(file) for file in files]


def pasted(key: str) -> Intake | None:
    label = "Or paste a thread" + " or a Bluesky link" * links.fetching_allowed()
    hint = "The source post\n  A reply, indented under it\n    A reply to that reply"
    text = st.text_area(label, key=key, placeholder=hint, height=118, persist_state="session")
    if not st.button("Read the pasted text"):
        return None
    return Intake.of_text(text)


def example(kind: str) -> Case | None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption("Invented examples:", width="content")
        clicked = [name for name, title in examples.TITLES[kind].items() if st.button(title)]
    return read(examples.path_of(clicked[0]))[0] if clicked else None


def review(intake: Intake, *, removable: bool = False) -> Intake | None:
    """Shows what was read and what failed. Returns a new intake when the user changes a choice."""
    show_failures(intake)
    st.text(" ".join(intake.notes))
    for at, upload in enumerate(intake.uploads if removable else ()):
        if st.button(f"Remove {plain(upload.name)}", key=f"remove-{intake.key}-{at}"):
            return intake.without(upload)
    return mended(intake)


def show_failures(intake: Intake) -> None:
    for failure in intake.failures[:_FAILURES_SHOWN]:
        if not isinstance(failure.error, ColumnsError):
            show_error(failure)
    if intake.failures[_FAILURES_SHOWN:]:
        st.caption(f"And {len(intake.failures) - _FAILURES_SHOWN:,} more that could not be read.")


def mended(intake: Intake) -> Intake | None:
    """Asks for what would settle a failure, and reads the files again with the answers."""
    errors = [failure.error for failure in intake.failures]
    table = next((error for error in errors if isinstance(error, ColumnsError)), None)
    asks = {flag for flag in ("--encoding", "--date-order") for e in errors if flag in str(e)}
    if not (table or asks):
        return None
    options = intake.options
    with st.form(f"mend-{intake.key}"):
        if table:
            options = replace(options, columns=_columns(table, options))
        if "--encoding" in asks:
            options = replace(options, encoding=st.selectbox("Encoding", _ENCODINGS, index=1))
        if "--date-order" in asks:
            order = st.selectbox("Date order", ("dmy", "mdy"), format_func=_DATE_ORDERS.__getitem__)
            options = replace(options, date_order="dmy" if order == "dmy" else "mdy")
        again = st.form_submit_button("Read again", type="primary")
    return replace(Intake.of(intake.uploads, options), known=intake.known) if again else None


def _columns(table: ColumnsError, options: Options) -> dict[str, str]:
    st.warning(f"Which column is which? {plain(str(table).split('. ')[0])}.")
    names = [f"{at}. {name}" for at, name in enumerate(table.header, 1)]
    st.dataframe([dict(zip(names, row, strict=False)) for row in table.rows])
    known, chosen = find_columns(table.header, options.columns), {}
    with st.container(horizontal=True):
        for name in CHOOSABLE:
            column = st.selectbox(
                name.capitalize(), table.header, known.get(name), placeholder="None", width=150
            )
            chosen[name] = column or ""
    return chosen


def pick(intake: Intake) -> Case | None:
    """The case that was just picked among several."""
    cases, key = intake.cases, f"pick-{intake.key}"
    if len(cases) < 2:
        return None

    def title(at: int, case: Case) -> str:
        size = f"{case.size:,} post(s)" if case.kind == "cascade" else "claim"
        return f"{at + 1}. ({size}) {case.text[:110] or case.id}"

    at = st.selectbox(
        f"{len(cases):,} cases were read. Pick one",
        range(len(cases)),
        intake.to_open,
        [title(*own) for own in enumerate(cases)].__getitem__,  # Streamlit would keep the cases
        key=key,
        on_change=st.session_state.update,
        kwargs={"picked": key},
        persist_state="session",
    )
    return cases[at] if st.session_state.pop("picked", None) == key and at is not None else None
