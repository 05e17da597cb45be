"""One visitor's claim, as typed. It outlives the widgets, which forget between pages."""

from dataclasses import dataclass, field
from uuid import uuid4

import streamlit as st

from rumorcore.schema import Cascade, Case, Claim, Evidence, Prediction
from state import cases
from state.study import Study, open_cascade


def _new_key() -> str:
    return uuid4().hex


@dataclass(eq=False)
class Passage:
    text: str = ""
    publisher: str = ""
    url: str = ""
    enabled: bool = True
    key: str = field(default_factory=_new_key)

    @classmethod
    def of(cls, piece: Evidence) -> "Passage":
        return cls(piece.text, piece.publisher or "", piece.url or "", piece.enabled)


@dataclass(eq=False)
class Draft:
    claim: str = ""
    speaker: str = ""
    passages: list[Passage] = field(default_factory=lambda: [Passage()])
    about: dict[str, str | None] = field(default_factory=dict)
    """The id, label and event that it came with."""
    study: Study | None = None
    """The cascade whose source post this is."""
    checking: bool = False
    """Once it has been checked, every change checks it again."""
    checked: tuple[object, Claim, Prediction] | None = None
    earlier: Prediction | None = None
    key: str = field(default_factory=_new_key)

    @classmethod
    def of(cls, case: Case) -> "Draft":
        passages = [Passage.of(piece) for piece in case.evidence]
        about = {"id": case.id, "label": case.label, "event": case.event}
        return cls(
            case.claim or case.text,
            case.speaker or "",
            passages or [Passage()],
            {} if isinstance(case, Cascade) else about,
            checking=bool(passages),
        )

    def evidence(self) -> list[Evidence]:
        return [
            Evidence(text=own.text, publisher=own.publisher, url=own.url, enabled=own.enabled)
            for own in self.passages
        ]

    def as_claim(self) -> Claim:
        typed = {"claim": self.claim, "speaker": self.speaker, "evidence": self.evidence()}
        return Claim.model_validate(typed | self.about)

    def keep_with_cascade(self) -> None:
        if self.study:
            evidence = [piece for piece in self.evidence() if piece.text.strip()]
            self.study.cascade = self.study.cascade.replace(
                claim=self.claim, speaker=self.speaker, evidence=evidence
            )


def current_draft() -> Draft:
    return st.session_state.setdefault("draft", Draft())


def open_draft(draft: Draft) -> None:
    st.session_state["draft"] = draft
    if draft.claim:
        cases.open_case(draft.as_claim())
    st.session_state["latest"] = "claim"


def open_case(case: Case) -> None:
    if isinstance(case, Cascade):
        open_cascade(case)
    else:
        open_draft(Draft.of(case))


def go_to(case: Case) -> None:
    open_case(case)
    st.switch_page(f"views/{case.kind}.py")
