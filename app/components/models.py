"""The models, loaded once for all visitors. Only whoever runs the app chooses them."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING

import streamlit as st
from cachetools import cached
from state.settings import current_settings

import rumorcore  # its names load on first use, which is after the first paint
from rumorcore.core.settings import Settings

if TYPE_CHECKING:
    from rumorcore.verify.predictor import Predictor

DEFAULTS = "The default models"
_FIRST_PAINT_SECONDS = 1.0
_LOADING = threading.Lock()


def own_checkpoints() -> tuple[str, ...]:
    return current_settings().models


@cached({}, key=attrgetter("device", "nli_model", "reader", "reader_model"))
def _defaults(settings: Settings) -> "Predictor":
    from rumorcore.service.readers import predictor_of

    return predictor_of(settings)


@cache
def _using(defaults: "Predictor", names: tuple[str, ...]) -> "Predictor":
    return defaults.using(names)


def loader(*names: str) -> Callable[[], "Predictor"]:
    """A function that any thread may call. It gives the same object for the same names."""
    settings = current_settings()

    def load() -> "Predictor":
        with _LOADING:
            return _using(_defaults(settings), names)

    return load


def predictor(*names: str) -> "Predictor":
    with st.spinner("Loading the models…"):
        return loader(*names)()


def every_name() -> tuple[str, ...]:
    """No names stand for the defaults, which need not be loaded to say so."""
    return (*predictor().models, *own_checkpoints()) if own_checkpoints() else ()


def every_model() -> "Predictor":
    return predictor(*every_name())


def chosen_names(kind: str) -> tuple[str, ...]:
    """The visitor's choice among the checkpoints on offer. Without any, nothing is asked."""
    own = predictor(*own_checkpoints()).models_for(kind) if own_checkpoints() else []
    if not own:
        return ()
    choice = st.selectbox(
        "Verdict from", [*own, DEFAULTS], key=f"{kind}-models", width=320, persist_state="session"
    )
    return (choice,) if choice in own else ()


def chosen(kind: str) -> "Predictor":
    return predictor(*chosen_names(kind))


@cache
def load_in_background() -> None:
    defaults = loader()

    def load() -> None:
        # A page that needs the models meets the same error, and shows it.
        with suppress(rumorcore.RumorcoreError):
            defaults().warm_up()

    timer = threading.Timer(_FIRST_PAINT_SECONDS, load)
    timer.daemon = True
    timer.start()
