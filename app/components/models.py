"""The models, loaded once for all visitors. Only whoever runs the app chooses them."""

import threading
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

import streamlit as st
from state.settings import current_settings

import rumorcore  # its names load on first use, which is after the first paint

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

DEFAULTS = "The default models"
_FIRST_PAINT_SECONDS = 1.0
_LOADING = threading.Lock()


def own_checkpoints() -> tuple[str, ...]:
    return current_settings().models


@cache
def _defaults(device: str, nli_model: str | None) -> "Predictor":
    from rumorcore.verify.predictor import Predictor

    return Predictor(device=device, nli_model=nli_model)


@cache
def _using(defaults: "Predictor", names: tuple[str, ...]) -> "Predictor":
    return defaults.using(names)


def predictor(*names: str) -> "Predictor":
    """Always the same object for the same names, so that a page can tell when they change."""
    settings = current_settings()
    with st.spinner("Loading the models…"), _LOADING:
        return _using(_defaults(settings.device, settings.nli_model), names)


def every_model() -> "Predictor":
    return predictor(*predictor().models, *own_checkpoints())


def chosen(kind: str) -> "Predictor":
    """The visitor's choice among the checkpoints on offer. Without any, nothing is asked."""
    own = predictor(*own_checkpoints()).models_for(kind) if own_checkpoints() else []
    if not own:
        return predictor()
    choice = st.selectbox(
        "Verdict from", [*own, DEFAULTS], key=f"{kind}-models", width=320, persist_state="session"
    )
    return predictor(choice) if choice in own else predictor()


@cache
def load_in_background() -> None:
    settings = current_settings()

    def load() -> None:
        # A page that needs the models meets the same error, and shows it.
        with suppress(rumorcore.RumorcoreError):
            with _LOADING:
                defaults = _defaults(settings.device, settings.nli_model)
            defaults.warm_up()

    timer = threading.Timer(_FIRST_PAINT_SECONDS, load)
    timer.daemon = True
    timer.start()
