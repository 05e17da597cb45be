"""An app that others can reach fetches little."""

from state.settings import is_shared

from rumorcore.web import settings


def limit_fetching() -> None:
    if is_shared():
        settings.limit_for_sharing()
