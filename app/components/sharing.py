"""An app that others can reach fetches little."""

import os

from state.settings import is_shared

from rumorcore.core.settings import load_settings
from rumorcore.web import permissions


def limit_fetching() -> None:
    if is_shared():
        os.environ["RUMORCORE_SOURCES"] = ",".join(permissions.for_sharing(load_settings()).sources)
